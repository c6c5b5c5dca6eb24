"""Custom properties, as read-only Python values."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from types import MappingProxyType
from typing import Any

from coir.core.errors import AssetError
from coir.core.kinds import FLOAT, INT
from coir.formats.entries import Entries, LimitError
from coir.formats.tiled.element import TiledElement

Properties = Mapping[str, Any]
Beside = Callable[[str, str], str]
"""Takes an asset's name and a path relative to it, and returns the name of that other asset."""

NO_PROPERTIES: Properties = MappingProxyType({})


class _PropertiesWithErrors(Mapping[str, Any]):
    """Reading a bad property raises its error, so it is never taken for one that is not set."""

    def __init__(self, entries: Entries[str, Any]) -> None:
        self.entries = entries

    def __getitem__(self, name: str) -> Any:
        self.entries.check(name)
        return self.entries[name]

    def __contains__(self, name: object) -> bool:
        return name in self.entries or name in self.entries.bad

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries.names)

    def __len__(self) -> int:
        return len(self.entries) + len(self.entries.bad)

    def __repr__(self) -> str:
        return repr({**self.entries, **self.entries.bad})


def read_properties(element: TiledElement, beside: Beside, key: str = "properties") -> Properties:
    if key not in element:
        return NO_PROPERTIES
    if isinstance(by_name := element.values.get(key), dict):  # As JSON had them before Tiled 1.2.
        types = element.child("propertytypes").values
        listed = [{"name": name, "value": value, "type": types.get(name)} for name, value in by_name.items()]
        element = element.nested({key: listed}, element.kind)
    found: Entries[str, Any] = Entries()
    for entry in element.children(key, "property"):
        try:
            found[entry.text("name")] = _value(entry, beside)
        except LimitError:
            raise
        except AssetError as error:
            found.mark_bad(entry.text("name"), error)
    return _read_only(found)


def merged(*sources: Properties) -> Properties:
    """Merges sets of properties. Later sources override earlier ones."""
    found: Entries[str, Any] = Entries()
    for source in sources:
        found.update(good := source.entries if isinstance(source, _PropertiesWithErrors) else source)
        found.bad = {name: error for name, error in found.bad.items() if name not in good}
        if isinstance(source, _PropertiesWithErrors):
            for name, error in source.entries.bad.items():
                found.mark_bad(name, error)
    return _read_only(found)


def problems_in(value: object) -> Iterator[AssetError]:
    """The errors of the bad properties among some properties, at any depth."""
    if isinstance(value, _PropertiesWithErrors):
        yield from value.entries.bad.values()
        value = value.entries
    for inner in value.values() if isinstance(value, Mapping) else value if isinstance(value, tuple) else ():
        yield from problems_in(inner)


def _read_only(found: Entries[str, Any]) -> Properties:
    if found.bad:
        return _PropertiesWithErrors(found)
    return MappingProxyType(dict(found)) if found else NO_PROPERTIES


def _value(entry: TiledElement, beside: Beside) -> Any:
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
