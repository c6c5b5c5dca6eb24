"""The folder that `coir pack` writes. It replaces nothing but its own files."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from coir.backends.desktop.storage import FileStorage
from coir.cli.errors import writing
from coir.core.errors import UsageError

RECORD = ".coir-pack.json"
"""Lists the files that were written."""
_VERSION = 1
_LEFT_BY_BROWSING = (".DS_Store", "Thumbs.db", "desktop.ini")


def refuse_foreign(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise UsageError("A file stands where the folder would go", "Give another --out.", path=out)
    own = _recorded(out)
    for name in _names_in(out):
        if name not in own and name.rpartition("/")[2] not in _LEFT_BY_BROWSING:
            cause = f"The folder holds {name}, which coir pack did not write"
            raise UsageError(cause, "Move that away, or give another --out.", path=out)


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """Yields a temporary path to build at, which replaces `out` only if the build finishes."""
    refuse_foreign(out)
    with writing(out), TemporaryDirectory(prefix=".coir-pack-", dir=out.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        yield new
        record = {"version": _VERSION, "files": [RECORD, *_names_in(new)]}
        (new / RECORD).write_text(json.dumps(record), encoding="utf-8")
        refuse_foreign(out)
        if out.exists():
            # Windows refuses this while the old game is running, which leaves the old pack intact.
            FileStorage().rename(out, old)
        try:
            FileStorage().rename(new, out)
        finally:
            if old.exists() and not out.exists():
                FileStorage().rename(old, out)


def _recorded(out: Path) -> set[str]:
    try:
        record = json.loads((out / RECORD).read_bytes())
        return set(record["files"]) if record["version"] == _VERSION else set()
    except (OSError, ValueError, LookupError, TypeError):
        return set()


def _names_in(folder: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        links = (name for name in folders if Path(parent, name).is_symlink())
        for name in sorted((*files, *links)):
            yield Path(parent, name).relative_to(folder).as_posix()
