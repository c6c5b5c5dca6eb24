"""Any value as one short line, with its secrets masked."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from inspect import getattr_static, unwrap
from itertools import islice
from numbers import Real
from pathlib import PurePath
from types import CoroutineType
from typing import Any

from coir.core.declaration import MASK, looks_secret
from coir.core.protocols import Relay

MOST_ITEMS, MOST_LEVELS, LONGEST = 12, 3, 2000


def describe(value: Any, masked: Callable[[str], str], level: int = 0) -> str:
    """Bytes show only their length. Secret fields are masked, and fields with no repr are left out."""
    try:
        if isinstance(value, bool) or value is None:
            return str(value).lower()
        if isinstance(value, Real):
            return f"{value:.6g}" if isinstance(value, float) else str(value)
        if isinstance(value, str):
            return repr(masked(value)[:LONGEST])
        if isinstance(value, bytes | bytearray | memoryview):
            return f"{len(value):,} bytes"
        if isinstance(value, set | frozenset):
            value = sorted(islice(value, MOST_ITEMS + 1), key=str)
        if (parts := _parts(value)) is None:
            is_bare = getattr_static(value, "__repr__") is object.__repr__
            return f"<{type(value).__name__}>" if is_bare else masked(repr(value))[:LONGEST]
        if level == MOST_LEVELS:
            return "…"
        texts = [_part(name, part, masked, level + 1) for name, part in islice(parts, MOST_ITEMS + 1)]
        inside = ", ".join(texts[:MOST_ITEMS] + ["…"] * (len(texts) > MOST_ITEMS))
        if not isinstance(value, Mapping | list | tuple):
            return f"{type(value).__name__}({inside})" if level else inside
        brackets = "{}" if isinstance(value, Mapping) else "[]" if isinstance(value, list) else "()"
        return inside.join(brackets)
    except Exception:  # Looking at a game's object must not break the game.
        return f"<{type(value).__name__}>"


def describe_callback(callback: Any) -> str:
    """A callback's name, file and line."""
    function = unwrap(callback)
    if isinstance(function, Relay):
        return ", ".join(map(describe_callback, function.targets))
    if isinstance(function, partial):
        return describe_callback(function.func)
    if locate := getattr(function, "lua_place", None):
        return "{}  {}:{}".format(*place) if (place := locate()) else "Lua"
    while isinstance(getattr(function, "cr_await", None), CoroutineType):
        function = function.cr_await
    name = getattr(function, "__qualname__", type(function).__name__).rpartition("<locals>.")[2]
    code = getattr(function, "__code__", None) or getattr(function, "cr_code", None)
    return f"{name}  {PurePath(code.co_filename).name}:{code.co_firstlineno}" if code else name


def _parts(value: Any) -> Iterable[tuple[object, Any]] | None:
    """The value's named parts, or None if it has none or defines its own repr."""
    if isinstance(value, Mapping):
        return value.items()
    names = getattr(value, "_fields", None) or getattr(type(value), "__struct_fields__", None)
    if dataclasses.is_dataclass(value) and hasattr(type(value).__repr__, "__wrapped__"):
        names = [field.name for field in dataclasses.fields(value) if field.repr]
    if isinstance(names, list | tuple):
        return ((name, getattr(value, name)) for name in names)
    return (("", item) for item in value) if isinstance(value, list | tuple) else None


def _part(name: object, value: object, masked: Callable[[str], str], level: int) -> str:
    text = MASK if looks_secret(str(name)) else describe(value, masked, level)
    return text if name == "" else f"{name}={text}"
