"""Values on their way into and out of one Lua state. Data is copied; all else is a proxy."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import fields, is_dataclass
from datetime import date, time
from enum import Enum
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from coir.core.errors import BadValueError, RunawayError
from coir.core.lifetime import Owner
from coir.core.observable import Model
from coir.scene.actions.action import Action

if TYPE_CHECKING:
    from coir.core.protocols import LuaLocation
    from coir.script.machine import Machine

MAX_DEPTH = 32
SHARED = (Owner, Model, Action)
"""The classes that reach Lua as a proxy and not as a copy, even if they are also dataclasses."""
_SMALL_TEXT = 1024
_BYTES_PER_ENTRY = 128


class OutOfMemoryError(RunawayError):
    def __init__(self, limit: int) -> None:
        remedy = "Look for a table or text that keeps growing, or raise script.memory_mb."
        super().__init__(f"The script needs more than {limit / 2**20:g} MB", remedy)


class LuaCallback:
    """A Lua function or waiting coroutine. Lua releases it once Python has dropped this object."""

    __slots__ = ("_id", "_machine", "_released")

    def __init__(self, id: int, machine: Machine, released: list[int]) -> None:
        self._id, self._machine, self._released = id, machine, released

    def __call__(self, *arguments: object) -> object:
        """Does nothing once the script has ended."""
        return self._machine._call_back(self._id, *arguments)

    def lua_place(self) -> LuaLocation | None:
        return self._machine.place_of(self._id)

    def __del__(self) -> None:
        self._released.append(self._id)

    def __repr__(self) -> str:
        return "<Lua function>"


class Boxed:
    """Carries a value through Lua unchanged. `take` empties it, so Lua's garbage keeps no callback alive."""

    __slots__ = ("_value",)

    def __init__(self, value: object) -> None:
        self._value = value

    def take(self) -> object:
        value, self._value = self._value, None
        return value


def binary_from_lua(value: bytes) -> Boxed:
    """For a string that is stored, and is not UTF-8. `Heap.to_lua` gives the same bytes back."""
    return Boxed(value.decode("utf-8", "surrogateescape"))


def from_lua(values: Iterable[Any]) -> list[Any]:
    """Unboxes values and decodes strings, leniently, since string.sub can cut a character in two."""
    return [
        value.decode("utf-8", "replace")
        if (kind := type(value)) is bytes
        else value.take()
        if kind is Boxed
        else value
        for value in values
    ]


class Heap:
    """Makes values in one Lua state, within its memory limit.

    lupa cannot recover when one of its own allocations fails. So Lua's allocator is given twice the limit,
    and Python checks that there is room before it makes anything.
    """

    def __init__(self, lua: Any, limit: int, wrap: Callable[[object, int], object]) -> None:
        self._lua = lua
        self._limit = limit
        self._wrap = wrap
        self.used: Callable[[], int] = lua.get_memory_used
        self.gc_threshold = limit * 3 // 2

    def make_room(self, size: int = 0) -> None:
        if self.used() + size > self.gc_threshold:
            self._lua.gccollect()
            if self.used() + size > self._limit:
                raise OutOfMemoryError(self._limit)

    def to_lua(self, value: Any, depth: int = 0) -> Any:
        kind = type(value)
        if kind is float or kind is bool or value is None:
            return value
        if kind is int:
            return value if -(2**63) <= value < 2**63 else float(value)
        if isinstance(value, str):
            try:
                value, kind = value.encode("utf-8", "surrogateescape"), bytes
            except UnicodeEncodeError:
                value, kind = value.encode("utf-8", "replace"), bytes
        if kind is bytes:
            if len(value) > _SMALL_TEXT:
                self.make_room(len(value))
            return value
        if kind is dict or kind is list:
            return self._table(value, depth + 1)
        if isinstance(value, SHARED):
            return self._wrap(value, id(kind))
        if (data := _as_data(value)) is None:
            return self._wrap(value, id(kind))
        return self.to_lua(data, depth)

    def _table(self, data: dict[Any, Any] | list[Any], depth: int) -> Any:
        if depth > MAX_DEPTH:
            cause = f"A value for Lua holds itself, or is more than {MAX_DEPTH} levels deep"
            raise BadValueError(cause, "Give the script only the part that it needs.")
        to_lua = self.to_lua
        self.make_room(len(data) * _BYTES_PER_ENTRY)
        if isinstance(data, dict):
            # Lua has no nil or NaN keys.
            data = {to_lua(k, depth): to_lua(v, depth) for k, v in data.items() if k is not None and k == k}
            parts: Iterable[Any] = (*data, *data.values())
        else:
            parts = data = [to_lua(item, depth) for item in data]
        self.make_room(sum(_BYTES_PER_ENTRY + (len(part) if type(part) is bytes else 0) for part in parts))
        return self._lua.table_from(data)


def _as_data(value: Any) -> Any:
    """The dict, list, text or number that stands for `value`, or None."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytearray | memoryview):
        return bytes(value)
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return dict(value._asdict())
    if isinstance(value, Sequence):
        return list(value)
    if isinstance(value, Set):
        return sorted(value, key=lambda item: (0, item) if isinstance(item, Real) else (1, str(item)))
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if is_dataclass(value) and not isinstance(value, type):
        return {each.name: getattr(value, each.name) for each in fields(value) if each.name[0] != "_"}
    return value.tolist() if type(value).__module__ == "numpy" and hasattr(value, "tolist") else None
