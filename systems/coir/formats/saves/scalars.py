"""The standard types that hold no other values, and how each is stored."""

import os
from ast import literal_eval
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from operator import methodcaller
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr


class Scalar(NamedTuple):
    name: str
    store: Callable[[Any], object]
    """Raises ValueError, with what is wrong, for a value that could not be loaded again."""
    restore: Callable[[Any], Any]
    plain: Callable[[Any], object] = lambda value: value
    """What a migration is given."""


def scalar_for(kind: type) -> Scalar | None:
    return _NUMPY_SCALAR if issubclass(kind, np.generic) else _BY_TYPE.get(kind)


def restore_all(scalar: Scalar, stored: list[Any]) -> list[Any]:
    """NumPy numbers of one dtype are read as one array, which is many times faster."""
    if scalar is _NUMPY_SCALAR and len({each[0] for each in stored}) == 1:
        dtype = _dtype(stored[0][0])
        if dtype.kind in "biufc":
            return list(np.frombuffer(b"".join(each[3] for each in stored), dtype, len(stored)))
    return list(map(scalar.restore, stored))


def _through_msgpack(value: object) -> object:
    return msgspec.msgpack.decode(msgspec.msgpack.encode(value))


def _store_delta(delta: timedelta) -> list[int]:
    return [delta.days, delta.seconds, delta.microseconds]


def _store_clock(value: datetime | time) -> str | list[object]:
    if not value.fold and (value.tzinfo is None or value.tzinfo is UTC):
        return value.isoformat()
    stored: list[object] = [value.replace(tzinfo=None).isoformat(), value.fold]
    if (zone := value.tzinfo) is None:
        return stored
    offset = value.utcoffset() or timedelta()
    if type(zone) is timezone:
        name = zone.tzname(None)
        return [*stored, _store_delta(offset), None if name == timezone(offset).tzname(None) else name]
    if type(zone) is ZoneInfo and zone.key:
        return [*stored, _store_delta(offset), None, zone.key]
    raise ValueError("has a time zone that is neither a datetime.timezone nor a ZoneInfo with a key")


def _zone(offset: list[int] | None = None, name: str | None = None, key: str = "") -> tzinfo | None:
    if offset is None:
        return None
    if key:
        try:
            return ZoneInfo(key)
        except ZoneInfoNotFoundError:  # This computer lacks the zone. The offset keeps the moment.
            name = key
    return timezone(timedelta(*offset)) if name is None else timezone(timedelta(*offset), name)


def _clock(kind: type[datetime] | type[time]) -> Scalar:
    def restore(stored: str | list[Any]) -> object:
        if isinstance(stored, str):
            return kind.fromisoformat(stored)
        text, fold, *zone = stored
        return kind.fromisoformat(text).replace(fold=fold, tzinfo=_zone(*zone))

    def plain(value: datetime | time) -> object:
        return value if isinstance(value, datetime) and value.tzinfo else value.isoformat()

    return Scalar(kind.__name__, _store_clock, restore, plain)


def _store_array(array: Any) -> list[object]:
    if array.dtype.hasobject:
        raise ValueError(f"is an array of dtype {array.dtype}, which holds Python objects")
    order = "F" if np.isfortran(array) else "C"
    return [_description(array.dtype), array.shape, order, array.tobytes(order)]


@lru_cache(64)
def _description(dtype: np.dtype[Any]) -> str:
    return repr(dtype_to_descr(dtype))


@lru_cache(64)
def _dtype(description: str) -> np.dtype[Any]:
    dtype = descr_to_dtype(literal_eval(description))
    if dtype.hasobject:
        raise ValueError("an array cannot hold Python objects")
    return dtype


def _restore_array(stored: list[Any]) -> Any:
    description, shape, order, content = stored
    return np.ndarray(shape, _dtype(description), bytearray(content), order=order)


def _store_int(number: int) -> bytes:
    return number.to_bytes(number.bit_length() // 8 + 1, "big", signed=True)


def _restore_int(stored: bytes) -> int:
    return int.from_bytes(stored, "big", signed=True)


def _store_text(text: object) -> bytes:
    return str(text).encode("utf-8", "surrogatepass")


def _restore_text(stored: bytes) -> str:
    return stored.decode("utf-8", "surrogatepass")


def _path(name: str, kind: Any) -> Scalar:
    return Scalar(
        name, lambda path: _store_text(path.as_posix()), lambda text: kind(_restore_text(text)), os.fspath
    )


_TO_LIST = methodcaller("tolist")
_NUMPY_SCALAR = Scalar(
    "numpy", lambda value: _store_array(np.asarray(value)), lambda it: _restore_array(it)[()], _TO_LIST
)
_BY_TYPE: dict[type, Scalar] = {
    # Only for a column with an int beyond 64 bits, or with a lone surrogate.
    int: Scalar("int", _store_int, _restore_int),
    str: Scalar("str", _store_text, _restore_text),
    bytearray: Scalar("bytearray", bytes, bytearray, bytes),
    complex: Scalar("complex", lambda it: [it.real, it.imag], lambda it: complex(*it)),
    Decimal: Scalar("Decimal", str, Decimal, str),
    Fraction: Scalar(
        "Fraction",
        lambda it: list(map(_store_int, it.as_integer_ratio())),
        lambda it: Fraction(_restore_int(it[0]), _restore_int(it[1])),
    ),
    range: Scalar(
        "range",
        lambda it: list(map(_store_int, (it.start, it.stop, it.step))),
        lambda it: range(*map(_restore_int, it)),
    ),
    UUID: Scalar("UUID", str, UUID, str),
    date: Scalar("date", date.isoformat, date.fromisoformat, date.isoformat),
    datetime: _clock(datetime),
    time: _clock(time),
    timedelta: Scalar("timedelta", _store_delta, lambda it: timedelta(*it), _through_msgpack),
    type(Path()): _path("Path", Path),
    PurePosixPath: _path("PurePosixPath", PurePosixPath),
    PureWindowsPath: _path("PureWindowsPath", PureWindowsPath),
    np.ndarray: Scalar("ndarray", _store_array, _restore_array, _TO_LIST),
}
SCALARS = {scalar.name: scalar for scalar in (*_BY_TYPE.values(), _NUMPY_SCALAR)}
