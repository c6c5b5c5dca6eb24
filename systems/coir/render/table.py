"""An array with a change log: the record of which rows were written, for any number of readers.

Writers set a dirty byte for each block of rows. Those bytes become one immutable entry of the log when a
reader first asks for them, which in a running game is once a frame. Every reader is given the same entry,
and keeps its own place in the log, so no reader can hide a change from another.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

BLOCK = 16
"""The number of rows that share one dirty byte, which keeps the search for changes short."""

Changes = bytes
"""One byte for each block of a table: 1 if the block was written. It is empty if none was."""
Span = tuple[int, int]
"""The first row, and the row after the last."""

_GAP = bytes(64)
"""Changed blocks that are closer together than this are joined into one span."""


class TrackedArray:
    def __init__(self, rows: int, width: int, dtype: DTypeLike) -> None:
        self.values: NDArray[Any] = np.zeros((rows, width), dtype)
        self.changed = bytearray(rows // BLOCK)
        """The dirty bytes. Code that writes a row sets the byte of its block to 1."""
        self.marks = np.frombuffer(self.changed, np.uint8)
        """The same bytes as an array, for marking many blocks at once."""
        self._readers: list[ChangeReader] = []

    def mark(self, start: int, stop: int) -> None:
        self.marks[start // BLOCK : -(-stop // BLOCK)] = 1

    def _publish(self) -> None:
        entry = bytes(self.changed)
        self.marks.fill(0)
        for reader in self._readers:
            unread = reader._unread
            reader._unread = _union(unread, entry) if unread and unread != entry else entry


class ChangeReader:
    """One reader's place in a change log. Every row of a table that is new to it counts as changed."""

    __slots__ = ("_table", "_unread")

    def __init__(self) -> None:
        self._table: TrackedArray | None = None
        self._unread: Changes = b""

    def take(self, table: TrackedArray) -> Changes:
        """The blocks that have been written since this reader's last `take`."""
        if 1 in table.changed:
            table._publish()
        if table is not self._table:
            if self._table is not None:
                self._table._readers.remove(self)
            self._table, self._unread = table, b"\1" * len(table.changed)
            table._readers.append(self)
        unread, self._unread = self._unread, b""
        return unread

    def has_changes(self, table: TrackedArray, start: int, stop: int) -> bool:
        """Whether `take` would report any of the rows from `start` up to `stop`."""
        start, stop = start // BLOCK, stop // BLOCK
        return (
            table is not self._table
            or self._unread.find(1, start, stop) >= 0
            or table.changed.find(1, start, stop) >= 0
        )


def spans_of(changes: Changes, start: int, stop: int) -> list[Span]:
    """Spans that cover the changed rows from `start` up to `stop`."""
    start, stop, spans = start // BLOCK, stop // BLOCK, []
    while (first := changes.find(1, start, stop)) >= 0:
        start = changes.find(_GAP, first, stop)
        if start < 0:
            start = changes.rfind(1, first, stop) + 1
        spans.append((first * BLOCK, start * BLOCK))
    return spans


def flags_of(changes: Changes) -> NDArray[np.bool_]:
    """The same bytes as a read-only array."""
    return np.frombuffer(changes, np.bool_)


def _union(some: Changes, others: Changes) -> Changes:
    return (flags_of(some) | flags_of(others)).tobytes()
