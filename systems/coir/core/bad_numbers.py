"""Bad numbers: NaN, infinity, and finite ones that overflow the 32-bit floats of drawing and sound."""

from collections import Counter
from weakref import WeakKeyDictionary

from coir.core.protocols import Log

LARGEST = 3.4e38
"""The greatest magnitude that is not a bad number. NaN fails `abs(number) <= LARGEST` too."""
_LOGGED_IN_FULL = 10


def usable(*numbers: float) -> bool:
    """Whether none of them is a bad number."""
    return all(abs(number) <= LARGEST for number in numbers)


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
