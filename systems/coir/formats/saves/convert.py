"""Converts a value to a declared scalar type, as when text that a migration left becomes a date."""

from contextlib import suppress
from enum import Enum
from pathlib import PurePath
from typing import Any, get_args

import msgspec
import numpy as np

from coir.formats.saves.annotations import TypeUnion, UnionMember
from coir.formats.saves.scalars import scalar_for


def converted(value: Any, allowed: TypeUnion) -> Any:
    """Raises ValueError if no type of `allowed` can hold the value."""
    scalar = scalar_for(type(value))
    plain = scalar.plain(value) if scalar else value
    for option in allowed:
        with suppress(ValueError, TypeError, OverflowError, msgspec.ValidationError):
            result = _to(option, plain)
            if option.choices is None or result in option.choices:
                return result
    raise ValueError


def _to(option: UnionMember, plain: Any) -> Any:
    kind: Any = option.kind
    if issubclass(kind, Enum):
        return kind(tuple(plain) if isinstance(plain, list) else plain)
    if issubclass(kind, PurePath):
        return kind(plain)
    if kind in (bytes, bytearray) and isinstance(plain, str):  # A script's strings are stored as text.
        return kind(plain.encode("utf-8", "surrogateescape"))
    if kind is np.ndarray and isinstance(plain, list | tuple | int | float):
        array = np.array(plain, _declared_dtype(option))
        if array.dtype.hasobject or (not np.array_equal(array, plain) and array.dtype.kind != "f"):
            raise ValueError
        return array
    if issubclass(kind, np.number | np.bool_):
        return kind(msgspec.convert(plain, type(kind().item())))
    hint = kind[option.arguments] if option.arguments else kind
    return msgspec.msgpack.decode(msgspec.msgpack.encode(plain), type=hint)


def _declared_dtype(option: UnionMember) -> Any:
    """From `NDArray[np.uint8]`."""
    named = get_args(option.arguments[1]) if len(option.arguments) == 2 else ()
    return named[0] if named and named[0] in np.sctypeDict.values() else None
