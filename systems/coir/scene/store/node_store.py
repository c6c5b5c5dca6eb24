"""The columns that hold every node of one engine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from coir.core.errors import UsageError
from coir.render import columns as c
from coir.render.table import BLOCK, ChangeReader, TrackedArray

Rows = NDArray[np.intp]
Flags = NDArray[np.bool_]

MAX_NODES = 1 << 21
MAX_DEPTH = 2048
TOP = 0
"""The row above the roots. It is never drawn or moved, and every climb up the tree ends there."""

_EVERY_COLUMN = bytearray([1] * c.COLUMNS)
_DEFAULTS = np.zeros((c.COLUMNS, 1, 4))
_DEFAULTS.flat[[c.SCALE_X, c.SCALE_Y, c.OPACITY, c.VISIBLE, c.ENABLED, c.LIT]] = 1
_DEFAULTS.flat[[c.RED, c.GREEN, c.BLUE]] = 255
_DEFAULTS.flat[[c.ANCHOR_X, c.ANCHOR_Y]] = 0.5


def rows_of_blocks(blocks: Rows) -> Rows:
    """The rows in those blocks, as one line of the array for each block."""
    return blocks[:, None] * BLOCK + np.arange(BLOCK)


class NodeStore:
    """Growing replaces every array and view here, so none may be kept across a call that makes a node.

    `table` has the change log. Code that writes a value marks its block, as `write` does, and code that
    depends on the values reads the log through a `ChangeReader` of its own.
    """

    def __init__(self) -> None:
        self.arrivals = 0.0
        self.released: list[int] = []
        """Rows whose nodes have been garbage collected. They are reset together when no row is free."""
        self.free_rows: list[int] = []
        self.capacity = 0
        self.columns: NDArray[np.float64] = np.zeros((c.COLUMNS, 0, 4))
        self._resize(256)
        # TOP has its block to itself, so that marking it never marks a node.
        del self.free_rows[-BLOCK:]
        self.write(c.WORLD, TOP, 1)

    @property
    def count(self) -> int:
        """The number of nodes in the tree, without its roots."""
        return int(np.count_nonzero(self.channels[c.ARRIVAL] * self.channels[c.PARENT]))

    def take_row(self) -> int:
        """A row with default values, outside the tree."""
        if not self.free_rows:
            self._replenish()
        return self.free_rows.pop()

    def attach(self, row: int, parent: int, depth: float) -> None:
        """Makes `row` the last child of `parent`. It marks every column, to cover a new node's values."""
        self.arrivals += 1.0
        self.arrival[row] = self.arrivals
        self.parent[row] = parent
        self.depth[row] = depth
        self.table.changed[row // BLOCK :: self._blocks] = _EVERY_COLUMN

    def is_in_tree(self, row: int) -> bool:
        """A row outside the tree can hold any values, even a chain of parents that loops."""
        return row == TOP or self.arrival[row] > 0

    def write(self, channel: int, row: int, value: float) -> None:
        self.cells[channel][row] = value
        self.table.changed[(channel // 4 * self.capacity + row) // BLOCK] = 1

    def has_changes(self, reader: ChangeReader, first: int = 0, last: int = c.COLUMNS - 1) -> bool:
        """Whether `reader` has unread changes in any column from `first` to `last`."""
        return reader.has_changes(self.table, first * self.capacity, (last + 1) * self.capacity)

    def _replenish(self) -> None:
        if len(self.released) < (self.capacity // 16 if self.capacity < MAX_NODES else 1):
            self._resize(self.capacity * 2)
            return
        # A handle can be collected at any moment, so the list is cut and never replaced.
        rows = self.released[:]
        del self.released[: len(rows)]
        self.columns[:, rows] = _DEFAULTS
        self.free_rows = sorted(rows, reverse=True)

    def _resize(self, capacity: int) -> None:
        if capacity > MAX_NODES:
            raise UsageError(f"There are {MAX_NODES:,} nodes", "Destroy the ones that are no longer needed.")
        old, kept = self.columns, self.capacity
        self.capacity, self._blocks = capacity, capacity // BLOCK
        self.table = TrackedArray(c.COLUMNS * capacity, 4, np.float64)
        self.columns = self.table.values.reshape(c.COLUMNS, capacity, 4)
        self.columns[:, :kept] = old
        self.columns[:, kept:] = _DEFAULTS
        self.flat: NDArray[np.float64] = self.columns.reshape(-1)
        self.marks = self.table.marks.reshape(c.COLUMNS, -1)
        self.channels: list[NDArray[np.float64]] = [column[:, n] for column in self.columns for n in range(4)]
        self.free_rows = list(range(capacity - 1, kept - 1, -1))

        # A memoryview reads or writes one value several times faster than NumPy, and a float fastest.
        self.cells: list[Any] = [channel.data for channel in self.channels]
        self.x, self.y, self.rotation, self.parent = self.cells[c.X : c.PARENT + 1]
        self.scale_x, self.scale_y = self.cells[c.SCALE_X], self.cells[c.SCALE_Y]
        self.visible = self.cells[c.VISIBLE]
        self.width, self.height = self.cells[c.WIDTH], self.cells[c.HEIGHT]
        self.mesh, self.quads = self.cells[c.MESH], self.cells[c.QUADS]
        self.z, self.arrival, self.depth = self.cells[c.Z : c.DEPTH + 1]
        self.moved = self.table.changed
        """The dirty bytes of the POSE column, which comes first, by block."""
        self.reordered = memoryview(self.table.changed)[c.ORDER * self._blocks :]
        """The dirty bytes of the ORDER column, by block."""
