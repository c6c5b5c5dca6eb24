"""Finds and reads the files of scripts_lua/."""

from os.path import islink, realpath
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from coir.core.errors import suggest
from coir.script.errors import ScriptError

MAX_BYTES = 2**20


class Source(NamedTuple):
    name: str
    path: Path
    text: str


def read_source(folder: Path | None, name: str) -> Source:
    """`name` cannot lead out of `folder`, not even through a link."""
    if folder is None:
        raise ScriptError(f"There is no project to find {name!r} in", "Give the engine a game's folder.")
    given = PureWindowsPath(name)  # Takes both kinds of slash.
    path = folder.joinpath(*given.parts)
    if given.anchor or not name.isprintable() or not _stays_inside(folder, given.parts):
        raise ScriptError(f"{name!r} is not inside scripts_lua/", "Move the file there.")
    try:
        if not path.is_file():
            known = sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*.lua"))
            raise ScriptError(f"There is no script {name!r}", suggest(name, known, "Create it."), path=path)
        if path.stat().st_size > MAX_BYTES:
            raise ScriptError("The script is over 1 MB", "Split it, and use require.", path=path)
        return Source(given.as_posix(), path, path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ScriptError(f"The file cannot be read ({error.strerror})", path=path) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ScriptError("The text is not UTF-8", "Save it as UTF-8.", path=path, line=line) from None


def _stays_inside(folder: Path, parts: tuple[str, ...]) -> bool:
    """Resolving a path costs a third of loading a script, so it is done only where there is a link."""
    steps = (folder.joinpath(*parts[: count + 1]) for count in range(len(parts)))
    if ".." not in parts and not any(map(islink, steps)):
        return True
    return Path(realpath(folder.joinpath(*parts))).is_relative_to(realpath(folder))
