"""An array that remembers where it has changed."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

BLOCK = 16
"""Rows that share one mark, which keeps the search for changes short."""

_GAP = bytes(64)
"""Changed blocks closer together than this share one upload."""


class Table:
    def __init__(self, rows: int, width: int, dtype: DTypeLike) -> None:
        self.values: NDArray[Any] = np.zeros((rows, width), dtype)
        self.changed = bytearray(rows // BLOCK)
        """Whoever writes a row sets the byte of its block to 1."""
        self.marks = np.frombuffer(self.changed, np.uint8)
        """The same bytes, for marking many blocks at once."""

    def mark(self, start: int, stop: int) -> None:
        self.marks[start // BLOCK : -(-stop // BLOCK)] = 1

    def has_changes(self, start: int, stop: int) -> bool:
        return self.changed.find(1, start // BLOCK, stop // BLOCK) >= 0

    def take_changes(self, start: int, stop: int) -> Iterator[slice]:
        """Spans that cover the changed rows from `start` to `stop`, which then count as unchanged."""
        start, stop = start // BLOCK, stop // BLOCK
        while (first := self.changed.find(1, start, stop)) >= 0:
            start = self.changed.find(_GAP, first, stop)
            if start < 0:
                start = self.changed.rfind(1, first, stop) + 1
            self.marks[first:start] = 0
            yield slice(first * BLOCK, start * BLOCK)
