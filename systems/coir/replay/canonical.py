"""Turns a game's data into text that is the same for equal data in every process."""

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
    """Reads at most `budget` items. Strings are not escaped, so that secrets can be found in the text.

    Fields with a secret's name are left out. An object that is not plain data gives only its class name.
    """

    def __init__(self, budget: int) -> None:
        self.budget = budget

    def text(self, value: Any, depth: int = 0) -> str:
        self.budget -= 1
        kind = type(value)
        if kind is str:
            return f"'{value}'"
        if kind is int:
            return str(value) if value.bit_length() < 1024 else hex(value)
        if kind is float:
            # Rounded, because functions such as sin() differ in their last bits between processors.
            return f"{value + 0.0:.9g}" if not value.is_integer() else f"{value + 0.0:.0f}"
        if value is None or kind is bool:
            return str(value)
        return self._compound(value, depth + 1) if depth < MAX_DEPTH else "..."

    def named(self, items: Collection[tuple[Any, Any]], depth: int = 0) -> str:
        """The text of key-value pairs, which does not depend on their order."""
        if len(items) > self.budget:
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
            items = takewhile(lambda _: self.budget > 0, value)
            return f"{len(value)}[{', '.join([self.text(each, depth) for each in items])}]"
        if isinstance(value, date | time | timedelta | Decimal | Fraction | UUID):
            return str(value)
        if names := _field_names(value):
            return self.named([(name, getattr(value, name, None)) for name in names], depth)
        return type(value).__name__

    def _set(self, members: Set[Any], depth: int) -> str:
        if len(members) > self.budget:
            return self._too_many(members)
        share = self.budget // max(len(members), 1)
        self.budget -= len(members)
        return f"{{{', '.join(sorted(Canonical(share).text(each, depth) for each in members))}}}"

    def _too_many(self, unordered: Collection[Any]) -> str:
        """Only the size is used: the first items of a set, or of a dict made from one, vary by process."""
        return f"{len(unordered)} items"

    def _array(self, array: Any, depth: int) -> str:
        if array.dtype.kind not in "biuf":
            return self.text(list(islice(array.flat, max(self.budget, 0))), depth)
        with np.errstate(over="ignore"):
            first = array.flat[: max(self.budget, 0) * _NUMBERS_PER_ITEM]
            numbers = first.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        self.budget -= len(numbers) // _NUMBERS_PER_ITEM
        return f"{array.shape}{crc32(numbers.data)}"


def _field_names(value: Any) -> Sequence[str]:
    if isinstance(value, Model):
        return [name for name in vars(value) if not name.startswith("_")]
    if is_dataclass(type(value)):
        return [field.name for field in fields(value)]
    return getattr(type(value), "__struct_fields__", ())
