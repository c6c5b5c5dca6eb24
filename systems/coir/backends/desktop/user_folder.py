"""Which user folder belongs to a game that has no `app.id`.

Each such folder holds a fingerprint of its game. Nothing is written to the game's own folder, which may be
read-only.
"""

import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from coir.backends.desktop.storage import FileStorage

RECORD = "coir-game.json"
FORMAT = 1
INHERITED = "inherited"
"""A copy of what a folder held before it had a record, when every game of its name shared it."""
_NOT_INHERITED = (RECORD, INHERITED, f"{INHERITED}.tmp", "*.lock", "cache", "crashes", "logs", "traces")
_SAMPLED_FOLDERS = ("client", "config", "scripts_lua", "assets")
_FILES_PER_FOLDER = 16
_BYTES_PER_FILE = 16_384


class Fingerprint(NamedTuple):
    format: int
    path: str
    """As a URI, which can hold any file name."""
    title: str
    inodes: list[str]
    """The inode and modification time of some of its files and folders. A move within a disk keeps both."""
    contents: list[str]
    """Hashes of some of its files."""


def claim_user_folder(root: Path, title: str, named: Path) -> Path:
    """Finds the game's user folder, or takes a free one. `named` is tried first: it has the game's name."""
    game = _fingerprint(root, title)
    # A folder that cannot be written still serves for reading, and each writer reports its own failure.
    with suppress(OSError):
        if (found := _find_folder(game, named)) is None:
            _claim(_free_folder(game, named), game, named)
        elif _read(found) == game:
            return found
        else:
            FileStorage().write(found / RECORD, _encoded(game))
    return _find_folder(game, named) or _free_folder(game, named)


def _claim(folder: Path, game: Fingerprint, named: Path) -> None:
    _inherit(named, folder)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with (folder / RECORD).open("xb") as record:
            record.write(_encoded(game))
    except FileExistsError:
        if _read(folder) is None:  # The record is damaged.
            FileStorage().write(folder / RECORD, _encoded(game))
        elif _find_folder(game, named) is None:  # Another game has just taken the folder.
            _claim(_free_folder(game, named), game, named)


def _fingerprint(root: Path, title: str) -> Fingerprint:
    folders = [root / name for name in _SAMPLED_FOLDERS]
    files = [file for folder in folders for file in islice(_files_in(folder), _FILES_PER_FOLDER)]
    inodes, contents = [], []
    for path in root, *folders, *files:
        with suppress(OSError):
            status = path.stat()
            inodes.append(f"{status.st_ino}:{status.st_mtime_ns}")
    for file in files:
        with suppress(OSError), file.open("rb") as content:
            if start := content.read(_BYTES_PER_FILE):
                contents.append(_hash(os.fsencode(file.name) + start))
    return Fingerprint(FORMAT, root.as_uri(), title, inodes, contents)


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] not in "._")
        files = (Path(parent, name) for name in sorted(names) if name[0] != ".")
        yield from filter(Path.is_file, files)


def _find_folder(game: Fingerprint, named: Path) -> Path | None:
    own = _read(named)
    if own == game:
        return named
    # Any folder may be the one, since a game's folder can be renamed as it is moved.
    folders: Iterable[Path] = ()
    with suppress(OSError):
        folders = sorted(named.parent.iterdir())
    scores = {folder: _similarity(game, known) for folder in folders if (known := _read(folder))}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] else None


def _similarity(game: Fingerprint, known: Fingerprint) -> float:
    """How sure it is that `known` is an earlier fingerprint of `game`. 0 means another game."""
    same_files = not set(game.inodes).isdisjoint(known.inodes)
    contents = set(game.contents), set(known.contents)
    shared = len(contents[0] & contents[1]) / max(*map(len, contents), 1)
    if game.path == known.path:
        is_replaced = not same_files and not shared and game.title != known.title
        return 0 if is_replaced else 5 if same_files else 3
    from urllib.request import url2pathname

    was_at = Path(url2pathname(known.path.removeprefix("file://")))
    is_there = os.access(was_at, os.X_OK) and was_at.is_dir()
    if same_files and not (is_there and set(_fingerprint(was_at, "").inodes) & set(known.inodes)):
        return 4
    if game.path.rpartition("/")[2] != known.path.rpartition("/")[2]:
        return 0
    # Players unpack a packed game's next version beside the last. A copy of a source folder is a new game.
    if getattr(sys, "frozen", False):
        is_same = game.title == known.title and (bool(game.title) or shared > 0.5)
    else:
        is_same = not is_there and shared > 0.5
    return 1 + shared if is_same else 0


def _free_folder(game: Fingerprint, named: Path) -> Path:
    folder = named
    while _read(folder):
        folder = named.with_name(f"{named.name}-{_hash(os.fsencode(game.path + folder.name))[:8]}")
    return folder


def _inherit(named: Path, folder: Path) -> None:
    """Copies data that predates the record. Any game of that name may own it, so each starts with it all."""
    if folder == named:
        source, copy = named, named / INHERITED
    else:
        source, copy = named / INHERITED, folder
    ignore = shutil.ignore_patterns(*_NOT_INHERITED)
    names = [path.name for path in source.iterdir()] if source.is_dir() and not copy.exists() else []
    if set(names) - ignore(source, names):
        temporary = copy.with_name(f"{copy.name}.tmp")
        shutil.copytree(
            source,
            temporary,
            ignore=lambda at, names: ignore(at, names) if Path(at) == source else (),
            dirs_exist_ok=True,
        )
        FileStorage().rename(temporary, copy)


def _read(folder: Path) -> Fingerprint | None:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        inodes, contents = (list(map(str, record[name])) for name in ("inodes", "contents"))
        return Fingerprint(record["format"], str(record["path"]), record["title"], inodes, contents)
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _encoded(game: Fingerprint) -> bytes:
    return json.dumps(game._asdict()).encode()


def _hash(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
