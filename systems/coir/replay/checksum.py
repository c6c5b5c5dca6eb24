"""Checksums of the game's nodes, by which a replay notices that it has diverged."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from coir.render import columns as c
from coir.scene import contents
from coir.scene.access import row_of
from coir.scene.nodes.node import Node
from coir.scene.stage import Stage
from coir.scene.store.node_store import Flags, Rows

_PART_NAMES = (
    *("position or rotation", "scale or flip", "colour or opacity", "size or anchor", "blend or filter"),
    *("visibility", "z, clip or place in the tree", "image", "shape or background", "tiles"),
)
"""What each CRC covers: the store's columns in order, then those that `NodeChecksum` adds."""
_INCIDENTAL = (c.PARENT, c.MESH, c.QUADS, c.ARRIVAL)
"""Not summed, since they depend on other allocations (the overlay's too) and on garbage collection."""
CHUNKS_A_FRAME = 128
"""A map with more chunks is summed less often, in proportion to its size."""


class ColumnChecksum:
    """Sums the store's columns in the order in which nodes joined the tree, so row numbers do not matter.

    A recording in format 1 has only this checksum.
    """

    def __init__(self, stage: Stage) -> None:
        self.rows: Rows = np.zeros(0, np.intp)
        self._stage = stage
        self._tree: object = None
        self._groups: list[Rows] = []
        self._end = 0
        self._seen = [b""] * c.COLUMNS
        self._sums: list[list[int]] = [[]] * c.COLUMNS

    def take(self, left_out: Iterable[Node]) -> list[list[int]]:
        """Each group's node count, then a CRC of each column. Skips `left_out` and the overlay."""
        store = self._stage.store
        roots = [row_of(node) for node in (self._stage.overlay, *left_out)]
        if (tree := (store.arrivals, np.count_nonzero(store.channels[c.ARRIVAL]), roots)) != self._tree:
            rows = np.flatnonzero((store.channels[c.ARRIVAL] != 0) & ~self._inside(roots))
            self._tree, self.rows = tree, rows[store.channels[c.ARRIVAL][rows].argsort(kind="stable")]
            self._end, self._seen = int(rows.max(initial=0)) + 1, [b""] * c.COLUMNS
            self._groups = self._grouped()
        for index, column in enumerate(store.columns[:, : self._end]):
            # Most columns are unchanged in most frames, and comparing is much cheaper than summing.
            if not self._seen[index].startswith(column.data):
                self._seen[index] = column.tobytes()
                self._sums[index] = [_sum(index, column, rows) for rows in self._groups]
        return [[len(rows), *sums] for rows, *sums in zip(self._groups, *self._sums, strict=True)]

    def _grouped(self) -> list[Rows]:
        return [self.rows]

    def _inside(self, roots: list[int]) -> Flags:
        channels = self._stage.store.channels
        above = channels[c.PARENT].astype(np.intp)
        inside = np.zeros(len(above), np.bool_)
        inside[roots] = True
        for _ in range(int(channels[c.DEPTH].max()).bit_length()):  # Each round doubles the distance.
            inside |= inside[above]
            above = above[above]
        return inside


class NodeChecksum(ColumnChecksum):
    """Adds images, shapes and tiles. Windows and texts are a second group, as fonts decide their layout."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.contents = contents.NodeContents(stage)
        self._drawn: list[_Drawn] = []

    def take(self, left_out: Iterable[Node]) -> list[list[int]]:
        sums = super().take(left_out)
        return [columns + drawn.take() for columns, drawn in zip(sums, self._drawn, strict=True)]

    def nodes(self, kind: int) -> list[Node]:
        return [self.contents.nodes[row] for row in self.contents.of_kind(kind, self.rows).tolist()]

    def _grouped(self) -> list[Rows]:
        self.contents.follow_tree()
        laid_out = self._inside([row_of(self._stage.interface)])[self.rows]
        laid_out |= self.contents.kinds[self.rows] == contents.TEXT
        groups = [self.rows[~laid_out], self.rows[laid_out]]
        self._drawn = self._drawn or [_Drawn(self._stage, self.contents) for _ in groups]
        for drawn, rows in zip(self._drawn, groups, strict=True):
            drawn.follow(rows)
        return groups


class _Drawn:
    """The CRCs of the images, shapes and tiles of one group of nodes."""

    def __init__(self, stage: Stage, shown: contents.NodeContents) -> None:
        self._stage, self._contents = stage, shown
        self._quads, self._shapes = b"", 0
        self._tiles = self._tiles_due = 0

    def follow(self, rows: Rows) -> None:
        self._sprites, self._others, self._layers = (
            self._contents.of_kind(kind, rows) for kind in (contents.SPRITE, contents.OTHER, contents.TILES)
        )

    def take(self) -> list[int]:
        pictured = self._sprites
        has_quads = self._stage.store.channels[c.QUADS][self._others] != 0
        if has_quads.any():
            quads, skinned = self._contents.shapes(self._others[has_quads])
            if (packed := quads.tobytes() + has_quads.tobytes()) != self._quads:
                self._quads, self._shapes = packed, crc32(packed)
            pictured = np.concatenate((pictured, skinned))
        else:
            self._quads, self._shapes = b"", 0
        images = crc32(self._contents.images(pictured).data) if len(pictured) else 0
        return [images, self._shapes, self._take_tiles() if len(self._layers) else 0]

    def _take_tiles(self) -> int:
        if (frame := self._stage.clock.frame) >= self._tiles_due:
            layers = [self._contents.nodes[row] for row in self._layers.tolist()]
            self._tiles = crc32(np.array(list(map(contents.tiles_crc, layers)), np.uint32).data)
            self._tiles_due = frame + 1 + sum(map(contents.chunk_count, layers)) // CHUNKS_A_FRAME
        return self._tiles


def _sum(index: int, column: NDArray[np.float64], rows: Rows) -> int:
    # Drawing uses single precision, which also hides the last bits that differ between processors.
    with np.errstate(over="ignore"):
        values = column.take(rows, axis=0).astype(np.float32)
    for channel in _INCIDENTAL:
        if channel // 4 == index:
            values[:, channel % 4] = 0
    return crc32(values.data)


def node_difference(recorded: list[list[int]], found: list[list[int]]) -> str:
    """Describes how two lists of as many groups differ, or returns "" if they are equal."""
    if recorded == found:
        return ""
    pairs = list(zip(recorded, found, strict=True))
    if any(was[:1] != now[:1] or len(was) != len(now) for was, now in pairs):
        had, has = (sum(sum(group[:1]) for group in groups) for groups in (recorded, found))
        if had == has:
            return "a node differs in its class or its place in the tree"
        return f"there are {has} nodes, and the recording had {had}"
    parts = enumerate(_PART_NAMES[: len(found[0]) - 1], 1)
    names = [name for index, name in parts if any(was[index] != now[index] for was, now in pairs)]
    return f"a node differs in its {', and one in its '.join(names)}"
