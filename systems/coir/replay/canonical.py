"""Spells a game's data so that equal data gives equal text in every process."""

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import fields, is_dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import islice, takewhile
from operator import itemgetter
from typing import Any
from uuid import UUID
from zlib import crc32

import numpy as np

from coir.core.observable import Model
from coir.core.secret_names import looks_secret

MAX_DEPTH = 12
_NUMBERS_PER_ITEM = 256


class Canonical:
    """Reads up to `room` items. Strings stay as they are, so that a secret can be found in the result.

    What has a secret's name is left out. An object that is not plain data counts by its class alone.
    """

    def __init__(self, room: int) -> None:
        self.room = room

    def text(self, value: Any, depth: int = 0) -> str:
        self.room -= 1
        kind = type(value)
        if kind is str:
            return f"'{value}'"
        if kind is int:
            return str(value) if value.bit_length() < 1024 else hex(value)
        if kind is float:
            # Processors' sines differ in their last bits.
            return f"{value + 0.0:.9g}" if not value.is_integer() else f"{value + 0.0:.0f}"
        if value is None or kind is bool:
            return str(value)
        return self._compound(value, depth + 1) if depth < MAX_DEPTH else "..."

    def named(self, items: Collection[tuple[Any, Any]], depth: int = 0) -> str:
        """The same in whatever order they come."""
        if len(items) > self.room:
            return self._too_many(items)
        keyed = [(self.text(key, depth), key, value) for key, value in items]
        parts = [
            f"{spelled}: {self.text(value, depth)}"
            for spelled, key, value in sorted(keyed, key=itemgetter(0))
            if not (type(key) is str and looks_secret(key))
        ]
        return f"{{{', '.join(parts)}}}"

    def _compound(self, value: Any, depth: int) -> str:
        if isinstance(value, Enum):
            return self.text(value.value, depth)
        if isinstance(value, str):
            return self.text(str.__str__(value))
        if isinstance(value, bytes | bytearray):
            return f"b'{value.decode('utf-8', 'backslashreplace')}'"
        if isinstance(value, np.generic):
            return self.text(value.item(), depth)
        if isinstance(value, np.ndarray):
            return self._array(value, depth)
        if isinstance(value, Mapping):
            return self.named(value.items(), depth)
        if isinstance(value, Set):
            return self._set(value, depth)
        if isinstance(value, Sequence):
            items = takewhile(lambda _: self.room > 0, value)
            return f"{len(value)}[{', '.join([self.text(each, depth) for each in items])}]"
        if isinstance(value, date | time | timedelta | Decimal | Fraction | UUID):
            return str(value)
        if names := _field_names(value):
            return self.named([(name, getattr(value, name, None)) for name in names], depth)
        return type(value).__name__

    def _set(self, members: Set[Any], depth: int) -> str:
        if len(members) > self.room:
            return self._too_many(members)
        share = self.room // max(len(members), 1)
        self.room -= len(members)
        return f"{{{', '.join(sorted(Canonical(share).text(each, depth) for each in members))}}}"

    def _too_many(self, unordered: Collection[Any]) -> str:
        """The first part of a set, or of a dict made from one, is another part in another process."""
        return f"{len(unordered)} items"

    def _array(self, array: Any, depth: int) -> str:
        if array.dtype.kind not in "biuf":
            return self.text(list(islice(array.flat, max(self.room, 0))), depth)
        with np.errstate(over="ignore"):
            first = array.flat[: max(self.room, 0) * _NUMBERS_PER_ITEM]
            numbers = first.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        self.room -= len(numbers) // _NUMBERS_PER_ITEM
        return f"{array.shape}{crc32(numbers.data)}"


def _field_names(value: Any) -> Sequence[str]:
    if isinstance(value, Model):
        return [name for name in vars(value) if not name.startswith("_")]
    if is_dataclass(type(value)):
        return [field.name for field in fields(value)]
    return getattr(type(value), "__struct_fields__", ())
