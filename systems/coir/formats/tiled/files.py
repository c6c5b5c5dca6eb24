"""Opens Tiled's files, in either format."""

import json
import re
from pathlib import Path
from typing import Any

from coir.core.errors import AssetError, ConfigError
from coir.core.xml import read_xml
from coir.formats.tiled.record import SAVE_AGAIN, Record
from coir.formats.tiled.tmx import as_json

MAX_JSON_BYTES = 64 << 20
_JSON_SUFFIXES = (".json", ".tmj", ".tsj", ".tj")
_XML_MAP = re.compile(rb"<map\s[^>]*\btilewidth\s*=")


def is_map(path: Path) -> bool:
    """Tells a map from the other files that end in .json or .xml."""
    if (suffix := path.suffix.lower()) in (".tmx", ".tmj"):
        return True
    try:
        data = _start_of(path, MAX_JSON_BYTES if suffix == ".json" else 4096)
    except AssetError:
        return False
    return b'"tilesets"' in data and b'"layers"' in data if suffix == ".json" else bool(_XML_MAP.search(data))


def open_record(name: str, path: Path, kind: str) -> Record:
    """`kind` is map, tileset or template."""
    if path.suffix.lower() in _JSON_SUFFIXES:
        values = _read_json(path)
        found = values.get("type", kind) if isinstance(values, dict) else None
    else:
        try:
            root = read_xml(path)
        except ConfigError as error:
            raise AssetError(error.cause, error.remedy, path=path, line=error.line) from None
        values, found = as_json(root), root.tag
    if found != kind:
        raise AssetError(f"The file is not a Tiled {kind}", f"Give a {kind} that Tiled saved.", path=path)
    return Record(values, kind, name, path)


def _read_json(path: Path) -> Any:
    if len(data := _start_of(path, MAX_JSON_BYTES + 1)) > MAX_JSON_BYTES:
        remedy = "Choose a compressed tile layer format in the map's properties."
        raise AssetError(f"The file is larger than {MAX_JSON_BYTES >> 20} MB", remedy, path=path)
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise AssetError(
            f"The JSON is wrong: {error.msg}", SAVE_AGAIN, path=path, line=error.lineno
        ) from None
    except (ValueError, RecursionError) as error:
        raise AssetError(f"The JSON cannot be read ({error})", SAVE_AGAIN, path=path) from None


def _start_of(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise AssetError(f"The file cannot be read ({error.strerror})", path=path) from None
