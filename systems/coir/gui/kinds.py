"""The kinds of value that widget properties take, such as lengths and edges."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple, final

from coir.core.kinds import FLOAT, VECTOR, Kind, typed_numbers


@final
class Percent(NamedTuple):
    share: float

    def __str__(self) -> str:
        return f"{self.share * 100:g}%"


Length = float | Percent | None
"""None is "auto": the size of the content."""


class Edges(NamedTuple):
    top: float
    right: float
    bottom: float
    left: float


NO_EDGES = Edges(0, 0, 0, 0)


@lru_cache(maxsize=1024)
def _parse_length(text: str) -> Length:
    text = text.strip()
    if text.casefold() == "auto":
        return None
    number = _not_negative(FLOAT.parse(text.removesuffix("%")))
    return Percent(number / 100) if text.endswith("%") else number


def _to_length(value: Any) -> Length:
    if value is None or isinstance(value, Percent):
        return value
    return _parse_length(value) if isinstance(value, str) else _not_negative(FLOAT.coerce(value))


def _not_negative(number: float) -> float:
    if number < 0:
        raise ValueError
    return number


def _to_edges(value: Any) -> Edges:
    if isinstance(value, str):
        value = typed_numbers(value)
    parts = [FLOAT.coerce(part) for part in (value if hasattr(value, "__len__") else (value,))]
    if len(parts) not in (1, 2, 3, 4):
        raise ValueError
    return Edges(*([*parts, parts[1]] if len(parts) == 3 else (parts * 4)[:4]))


def _to_items(value: Any) -> Sequence[Any]:
    if isinstance(value, Mapping) and value:  # A script's empty table may come as either.
        raise TypeError
    if isinstance(value, str | bytes) or not hasattr(value, "__getitem__") or not hasattr(value, "__len__"):
        raise TypeError
    return value  # type: ignore[no-any-return]


def _parse_items(text: str) -> Sequence[str]:
    return tuple(part.strip() for part in text.split("|")) if text.strip() else ()


LENGTH: Kind[Length] = Kind("length", 'a size such as 200, "50%" or "auto"', _to_length, _parse_length)
EDGES = Kind("edges", "one to four numbers, clockwise from the top, as in CSS", _to_edges, _to_edges)
ITEMS = Kind("items", 'a list, or text such as "one | two"', _to_items, _parse_items)
ANY: Kind[Any] = Kind("any", "any value", lambda value: value, str)
DISTANCE = replace(FLOAT)
OFFSET = replace(VECTOR)
"""DISTANCE and OFFSET are a number and a vector in design units. A theme scales them, like lengths."""


def is_distance(kind: Kind[Any]) -> bool:
    return kind is DISTANCE or kind is LENGTH or kind is EDGES or kind is OFFSET


def scaled(kind: Kind[Any], value: Any, factor: float) -> Any:
    if kind is EDGES:
        return Edges(*(part * factor for part in value))
    if kind is OFFSET:
        return value[0] * factor, value[1] * factor
    return value * factor if (kind is DISTANCE or kind is LENGTH) and isinstance(value, float) else value
