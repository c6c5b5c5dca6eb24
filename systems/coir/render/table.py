"""An array that remembers where it has changed."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

BLOCK = 16
"""Rows that share one mark, which keeps the search for changes short."""

Span = tuple[int, int]
"""The first row, and the one after the last."""

_GAP = bytes(64)
"""Changed blocks closer together than this share one upload."""


class TrackedArray:
    def __init__(self, rows: int, width: int, dtype: DTypeLike) -> None:
        self.values: NDArray[Any] = np.zeros((rows, width), dtype)
        self.changed = bytearray(rows // BLOCK)
        """Whoever writes a row sets the byte of its block to 1."""
        self.marks = np.frombuffer(self.changed, np.uint8)
        """The same bytes, for marking many blocks at once."""

    def mark(self, start: int, stop: int) -> None:
        self.marks[start // BLOCK : -(-stop // BLOCK)] = 1

    def changes(self, start: int, stop: int) -> list[Span]:
        """Spans that cover the changed rows between those two."""
        changed, start, stop = self.changed, start // BLOCK, stop // BLOCK
        spans = []
        while (first := changed.find(1, start, stop)) >= 0:
            start = changed.find(_GAP, first, stop)
            if start < 0:
                start = changed.rfind(1, first, stop) + 1
            spans.append((first * BLOCK, start * BLOCK))
        return spans

    def take_changes(self, start: int, stop: int) -> list[Span]:
        """The same, and those rows then count as unchanged."""
        spans = self.changes(start, stop)
        for first, end in spans:
            self.changed[first // BLOCK : end // BLOCK] = bytes((end - first) // BLOCK)
        return spans
