"""An array that remembers which of its rows have changed."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_GAP = bytes(1024)
"""Changed rows closer together than this share one upload."""


class Table:
    def __init__(self, rows: int, width: int, dtype: DTypeLike) -> None:
        self.values: NDArray[Any] = np.zeros((rows, width), dtype)
        self.changed = bytearray(rows)
        """Whoever writes a row sets its byte to 1."""
        self.marks = np.frombuffer(self.changed, np.uint8)
        """The same bytes, for marking many rows at once."""

    def has_changes(self, start: int, stop: int) -> bool:
        return self.changed.find(1, start, stop) >= 0

    def take_changes(self, start: int, stop: int) -> Iterator[slice]:
        """Spans that cover the changed rows from `start` to `stop`, which then count as unchanged."""
        while (first := self.changed.find(1, start, stop)) >= 0:
            start = self.changed.find(_GAP, first, stop)
            if start < 0:
                start = self.changed.rfind(1, first, stop) + 1
            self.marks[first:start] = 0
            yield slice(first, start)
