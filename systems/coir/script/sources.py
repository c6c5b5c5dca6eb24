"""Finds and reads the files of scripts_lua/."""

from os.path import islink, realpath
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from coir.core.errors import BadValueError, suggest
from coir.core.reading.files import read_utf8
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
            known = (file.relative_to(folder).as_posix() for file in folder.rglob("*.lua"))
            raise ScriptError(f"There is no script {name!r}", suggest(name, known, "Create it."), path=path)
    except OSError as error:
        raise ScriptError(f"The file cannot be read ({error.strerror})", path=path) from None
    return Source(given.as_posix(), path, read_utf8(path, MAX_BYTES, ScriptError))


def module_file(name: object) -> str:
    """The file that `require(name)` runs."""
    parts = name.replace("\\", "/").replace("/", ".").split(".") if isinstance(name, str) else [""]
    if not all(parts):
        remedy = 'require("lib.money") runs scripts_lua/lib/money.lua, and cannot leave that folder.'
        raise BadValueError(f"{name!r} is not the name of a module", remedy)
    return "/".join(parts) + ".lua"


def _stays_inside(folder: Path, parts: tuple[str, ...]) -> bool:
    """Resolving a path costs a third of loading a script, so it is done only where there is a link."""
    steps = (folder.joinpath(*parts[: count + 1]) for count in range(len(parts)))
    if ".." not in parts and not any(map(islink, steps)):
        return True
    return Path(realpath(folder.joinpath(*parts))).is_relative_to(realpath(folder))
