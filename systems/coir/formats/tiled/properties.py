"""Custom properties, as read-only Python values."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from types import MappingProxyType
from typing import Any

from coir.core.errors import AssetError
from coir.core.kinds import FLOAT, INT
from coir.formats.tiled.record import Record

Properties = Mapping[str, Any]
Beside = Callable[[str, str], str]
"""From an asset's name and a path that is relative to it, to the name of that other asset."""

NO_PROPERTIES: Properties = MappingProxyType({})


def read_properties(record: Record, beside: Beside, key: str = "properties") -> Properties:
    if isinstance(by_name := record.values.get(key), dict):  # As JSON had them before Tiled 1.2.
        types = record.child("propertytypes").values
        listed = [{"name": name, "value": value, "type": types.get(name)} for name, value in by_name.items()]
        record = record.nested({key: listed}, record.kind)
    found = {entry.text("name"): _value(entry, beside) for entry in record.children(key, "property")}
    return MappingProxyType(found) if found else NO_PROPERTIES


def merged(*sources: Properties) -> Properties:
    """Later ones win."""
    return MappingProxyType({name: value for source in sources for name, value in source.items()})


def _value(entry: Record, beside: Beside) -> Any:
    raw = entry.values.get("value")
    match entry.text("type"):
        case "bool":
            return entry.flag("value")
        case "int":
            return entry.value("value", INT, 0)
        case "float":
            return entry.value("value", FLOAT, 0.0)
        case "object":
            return entry.value("value", INT, 0) or None
        case "color":
            return entry.color("value")
        case "file" if raw:
            with suppress(AssetError):  # It need not be an asset.
                return beside(entry.asset, str(raw))
        case "class" | "" if isinstance(raw, dict):
            return read_properties(entry, beside, "value")
        case "class":
            return read_properties(entry, beside, "members")
        case "list" | "" if isinstance(raw, list):
            items = (item if isinstance(item, dict) and "value" in item else {"value": item} for item in raw)
            return tuple(_value(entry.nested(item, "item"), beside) for item in items)
        case "list":
            return tuple(_value(item, beside) for item in entry.children("items", "item"))
    return "" if raw is None else raw
