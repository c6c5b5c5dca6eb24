"""Bad numbers: NaN, infinity, and finite ones that overflow the 32-bit floats of drawing and sound."""

from __future__ import annotations

from collections import Counter
from math import fabs
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from coir.core.protocols import Log

if TYPE_CHECKING:
    from numpy.typing import NDArray

LARGEST = 3.4e38
"""The greatest magnitude that is not a bad number. NaN fails `abs(number) <= LARGEST` too."""
_LOGGED_IN_FULL = 10


def usable(*numbers: float) -> bool:
    """Whether none of them is a bad number."""
    for number in numbers:  # noqa: SIM110 - a generator would take three times as long.
        if not fabs(number) <= LARGEST:
            return False
    return True


def holds_bad_number(value: Any) -> bool:
    """Whether a value of any type is a bad number or has one as a part, as a vector or a colour can."""
    if type(value) is float:
        return not abs(value) <= LARGEST
    if hasattr(value, "tolist"):  # An array or a scalar of NumPy.
        value = value.tolist()
    if isinstance(value, tuple | list):
        return any(map(holds_bad_number, value))
    return isinstance(value, int | float) and not abs(value) <= LARGEST


def all_usable(values: NDArray[Any]) -> bool:
    """Whether an array holds no bad number. It allocates no temporary array."""
    return not values.size or usable(values.min(), values.max())


def usable_each(values: NDArray[Any]) -> NDArray[Any]:
    """True for each element that is not a bad number."""
    return abs(values) <= LARGEST


class BadNumbers:
    """Logs a warning the first time that a property of an object is seen to hold a bad number."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._reported: WeakKeyDictionary[object, set[str]] = WeakKeyDictionary()
        self._repeats: Counter[tuple[str, str]] = Counter()

    def report(self, subject: object, name: str, value: object) -> None:
        """Safe to call in every frame. `subject` is held weakly, and its `repr` names it in the log."""
        names = self._reported.setdefault(subject, set())
        if name in names:
            return
        names.add(name)
        # A thousand bullets with one mistake must not push the first of them out of the log.
        kind = type(subject).__name__, name
        self._repeats[kind] += 1
        if (times := self._repeats[kind]) <= _LOGGED_IN_FULL or times.bit_count() == 1:
            self._log.warning("bad number", of=repr(subject), property=name, value=str(value), times=times)
