"""An array that remembers where it has changed."""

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

    def take_changes(self, start: int, stop: int, longest: int) -> list[tuple[int, int]]:
        """Spans of up to `longest` rows that cover the changed ones, which then count as unchanged."""
        changed, start, stop = self.changed, start // BLOCK, stop // BLOCK
        spans = []
        while (first := changed.find(1, start, stop)) >= 0:
            limit = first + longest // BLOCK
            if limit > stop:
                limit = stop
            start = changed.find(_GAP, first, limit)
            if start < 0:
                start = changed.rfind(1, first, limit) + 1
            changed[first:start] = bytes(start - first)
            spans.append((first * BLOCK, start * BLOCK))
        return spans
