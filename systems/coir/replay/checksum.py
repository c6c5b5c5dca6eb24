"""A few numbers that stand for the game's nodes."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from coir.render import columns as c
from coir.scene.node import Node
from coir.scene.stage import Stage
from coir.scene.store import Rows

_COLUMN_NAMES = {
    c.POSE: "position or rotation",
    c.STRETCH: "scale or flip",
    c.TINT: "colour or opacity",
    c.BOX: "size or anchor",
    c.LOOK: "blend or filter",
    c.LISTING: "visibility",
    c.ORDER: "z, clip or place in the tree",
}
_INCIDENTAL = (c.PARENT, c.MESH, c.QUADS, c.ARRIVAL)
"""These follow from what else is allocated, by the overlay too, and from when garbage is collected."""


class Checksum:
    """Takes the nodes in the order that they joined the tree, whichever rows they have."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._tree: object = None
        self._rows: Rows = np.zeros(0, np.intp)
        self._end = 0
        self._seen, self._sums = [b""] * c.COLUMNS, [0] * c.COLUMNS

    def take(self, left_out: Iterable[Node]) -> list[int]:
        """The number of nodes, and a CRC for each column. The overlay is always left out."""
        store = self._stage.store
        roots = [self._stage.overlay._row, *(node._row for node in left_out)]
        if (tree := (store.arrivals, np.count_nonzero(store.channels[c.ARRIVAL]), roots)) != self._tree:
            self._tree, self._rows = tree, self._outside(roots)
            self._end, self._seen = int(self._rows.max(initial=0)) + 1, [b""] * c.COLUMNS
        for index, column in enumerate(store.columns[:, : self._end]):
            # Most columns rest in most frames, and comparing costs a fraction of summing.
            if not self._seen[index].startswith(column.data):
                self._seen[index], self._sums[index] = column.tobytes(), self._sum(index, column)
        return [len(self._rows), *self._sums]

    def _sum(self, index: int, column: NDArray[np.float64]) -> int:
        # Single precision is what is drawn, and hides the last bits in which processors' sines differ.
        with np.errstate(over="ignore"):
            values = column.take(self._rows, axis=0).astype(np.float32)
        for channel in _INCIDENTAL:
            if channel // 4 == index:
                values[:, channel % 4] = 0
        return crc32(values.data)

    def _outside(self, roots: list[int]) -> Rows:
        channels = self._stage.store.channels
        rows = np.flatnonzero(channels[c.ARRIVAL])
        above = channels[c.PARENT].astype(np.intp)
        inside = np.zeros(len(above), np.bool_)
        inside[roots] = True
        for _ in range(int(channels[c.DEPTH].max()).bit_length()):  # Each round looks twice as far up.
            inside |= inside[above]
            above = above[above]
        rows = rows[~inside[rows]]
        return rows[channels[c.ARRIVAL][rows].argsort(kind="stable")]


def difference(recorded: list[int], found: list[int]) -> str:
    if recorded[:1] != found[:1] or len(recorded) != len(found):
        return f"there are {found[0]} nodes, and the recording had {recorded[0] if recorded else 0}"
    names = [name for column, name in _COLUMN_NAMES.items() if recorded[column + 1] != found[column + 1]]
    return f"a node differs in its {', and one in its '.join(names)}"
