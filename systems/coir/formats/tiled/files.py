"""Opens Tiled's files, in either format."""

import re

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.files import head, read_json
from coir.core.reading.xml import read_xml
from coir.formats.tiled.element import SAVE_AGAIN, TiledElement
from coir.formats.tiled.tmx import as_json

MAX_JSON_BYTES = 64 << 20
_JSON_SUFFIXES = (".json", ".tmj", ".tsj", ".tj")
_XML_MAP = re.compile(rb"<map\s[^>]*\btilewidth\s*=")


def is_map(file: AssetFile) -> bool:
    """Tells a map from the other files that end in .json or .xml."""
    if (suffix := file.suffix.lower()) in (".tmx", ".tmj"):
        return True
    if suffix == ".json":
        data = head(file, MAX_JSON_BYTES)
        return b'"tilesets"' in data and b'"layers"' in data
    return bool(_XML_MAP.search(head(file)))


def open_element(name: str, file: AssetFile, kind: str) -> TiledElement:
    """`kind` is map, tileset or template."""
    if file.suffix.lower() in _JSON_SUFFIXES:
        values = read_json(file, MAX_JSON_BYTES, SAVE_AGAIN)
        found = values.get("type", kind) if isinstance(values, dict) else None
    else:
        root = read_xml(file, AssetError)
        values, found = as_json(root), root.tag
    if found != kind:
        raise AssetError(f"The file is not a Tiled {kind}", f"Give a {kind} that Tiled saved.", path=file)
    return TiledElement(values, kind, name, file)
