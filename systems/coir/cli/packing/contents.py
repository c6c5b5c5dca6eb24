"""What goes into a packed game."""

import ast
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from coir.core.errors import ConfigError, UsageError
from coir.core.kinds import comma_list
from coir.engine.engine import EngineSystem
from coir.net.endpoint import ENDPOINTS

_FOLDERS = ("client", "config", "assets", "scripts_lua")
_FOR_EDITORS = ("coir.xsd", "coir.d.lua")
_KEY_STORES = (".p12", ".pfx", ".jks", ".keystore", ".ppk")
_PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY")
_LARGEST_KEY_FILE = 1 << 20
_NEEDED = (".py", ".lua", ".xml")
"""A file of these types cannot be left out, since the packed game would not work without it."""
_REMEDY = "Move the key to server/."


def game_paths(engine: EngineSystem) -> list[Path]:
    """The game's four folders, and the asset paths and CA files that its configuration names."""
    assert engine.project is not None
    root, variables = engine.project.root, engine.variables
    places = [root / name for name in _FOLDERS if (root / name).is_dir()]
    named = [("app.asset_paths", name) for name in comma_list(variables["app.asset_paths"])]
    keys = ["network.ca_file", *(f"{ENDPOINTS}.{key}" for key in variables.group(ENDPOINTS))]
    named += [(key, variables[key]) for key in keys if key.endswith(".ca_file")]
    for key, name in named:
        if name:
            place = Path(os.path.normpath(root / name))
            if Path(name).is_absolute() or root not in place.parents or not place.exists():
                cause = f"{key} names {name!r}, which is not inside the game's folder"
                variable = variables.describe(key)
                path, line = (variable.path, variable.line) if variable else (None, None)
                raise ConfigError(cause, "Move it there, and give a relative path.", path=path, line=line)
            places.append(place)
    return places


def game_files(root: Path, places: Iterable[Path], leave_out: Callable[[Path, str], object]) -> list[Path]:
    """The files to pack. Links are followed, but not into server/. `leave_out` gets each skipped file."""
    server, files = (root / "server").resolve(), []
    for path in dict.fromkeys(file for place in places for file in files_under(place)):
        if path.resolve().is_relative_to(server):
            leave_out(path, "it belongs to the server")
        elif is_zipfile(path):
            _refuse_zipped_keys(path)
            files.append(path)
        elif _is_key(path.name, path.stat().st_size, path.read_bytes):
            if path.suffix.lower() in _NEEDED:
                raise UsageError("The file holds a private key, which players could read", _REMEDY, path=path)
            leave_out(path, "it holds a private key")
        elif path.name not in _FOR_EDITORS:
            files.append(path)
    return files


def files_under(place: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """The files at or below `place` in name order, without hidden files and Python's caches."""
    if place.is_file():
        yield place
    elif place.is_dir() and (real := place.resolve()) not in above:
        for path in sorted(place.iterdir()):
            if not path.name.startswith(".") and path.name != "__pycache__":
                yield from files_under(path, (*above, real))


def imports_of(sources: Iterable[Path]) -> list[ast.Import | ast.ImportFrom]:
    """The absolute imports anywhere in these files. Relative ones lead to files that are packed anyway."""
    found: list[ast.Import | ast.ImportFrom] = []
    for path in sources:
        try:
            nodes = ast.walk(ast.parse(path.read_bytes()))
        except SyntaxError as error:
            raise ConfigError(error.msg, "Mend the Python there.", path=path, line=error.lineno) from None
        for node in nodes:
            if isinstance(node, ast.Import) or (
                isinstance(node, ast.ImportFrom) and not node.level and node.module != "__future__"
            ):
                found.append(node)
    return found


def whole_package(name: str, without: Iterable[str] = ()) -> tuple[list[str], dict[str, str]]:
    """A package's modules, and its data files by their path in the pack. Only its parents are imported."""
    spec = find_spec(name)
    modules, data = [name] if spec else [], {}
    for folder in map(Path, (spec and spec.submodule_search_locations) or ()):
        for path in files_under(folder):
            parts = (*name.split("."), *path.relative_to(folder).parts)
            if any(f"{'.'.join(parts)}.".startswith(f"{skipped}.") for skipped in without):
                continue
            if path.suffix in (".py", ".so", ".pyd"):
                modules.append(".".join([*parts[:-1], path.name.partition(".")[0]]).removesuffix(".__init__"))
            else:
                data["/".join(parts)] = str(path)
    return modules, data


def _refuse_zipped_keys(path: Path) -> None:
    """A zip pack can have any name, and its hidden files ship with it."""
    try:
        with ZipFile(path) as pack:
            members = pack.infolist()
            keys = [m.filename for m in members if _is_key(m.filename, m.file_size, partial(pack.read, m))]
    except Exception as error:  # Each compression method fails in its own way.
        cause = f"The zip file cannot be searched for private keys ({error})"
        raise UsageError(cause, "Zip it again, with no password.", path=path) from None
    if keys:
        raise UsageError(f"{keys[0]} in it holds a private key, which players could read", _REMEDY, path=path)


def _is_key(name: str, size: int, read: Callable[[], bytes]) -> bool:
    if name.lower().endswith(_KEY_STORES):
        return True
    if size > _LARGEST_KEY_FILE:
        return False
    # Windows' tools may save a PEM file as UTF-16. A DER key has no mark but its name and its first byte.
    data = read()
    is_der = name.lower().endswith(".key") and data.startswith(b"\x30")
    return is_der or _PRIVATE_KEY.search(data.replace(b"\0", b"")) is not None
