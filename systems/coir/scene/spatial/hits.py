"""Which nodes are shown, and which of them lie under a point of the screen.

NumPy costs more for each call than Python does for a few nodes, so the same code serves one row or many.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from coir.core.bad_numbers import LARGEST
from coir.core.kinds import Vector
from coir.render import columns as c
from coir.scene.store.node_store import TOP, NodeStore, Rows
from coir.scene.store.transform import Floats, from_parent, pose_of

if TYPE_CHECKING:
    from coir.scene.spatial.bounds_cache import BoundsCache
    from coir.scene.store.row_arrays import Listing

_FEW = 20
"""Up to this many nodes are quicker to test one by one."""
_MOST_DIRTY = 1 / 3
"""If more of the nodes than this share are dirty, testing them all is quicker than using the cache."""


def is_shown(channels: Sequence[Any], rows: Any) -> Any:
    """Ignores the ancestors. Takes `store.cells` and one row, or `store.channels` and an array of rows."""
    return channels[c.VISIBLE][rows] * channels[c.ENABLED][rows] * channels[c.LIT][rows] != 0


def is_shown_in_tree(store: NodeStore, row: int) -> bool:
    """Whether the node and all its ancestors are shown."""
    while row and is_shown(store.cells, row):
        row = int(store.parent[row])
    return not row


class HitTest:
    """Tests nodes against one point of the screen. It is valid only while no node changes."""

    def __init__(self, store: NodeStore, point: Vector) -> None:
        self._store = store
        self._entered = {TOP: (float(point[0]), float(point[1]), True, False)}
        """The result of `_enter` for each row so far, so that siblings share their ancestors' work."""

    def hits(self, row: int) -> bool:
        """Whether the node has the point in its box, and is neither hidden nor clipped away there."""
        _, _, reached, inside = self._descend(row)
        return reached and inside

    def hits_among(self, listing: Listing[Any], cache: BoundsCache | None) -> list[int]:
        """The indices in `listing` of the nodes that the point hits."""
        if cache is None or np.count_nonzero(cache.dirty[listing.picks]) > len(listing.rows) * _MOST_DIRTY:
            return self._hits_among(listing.rows, listing.picks)
        points = {space: self._descend(space)[:2] for space in cache.spaces()}
        flags = cache.maybe_in({space: (x, y, x, y) for space, (x, y) in points.items()})
        [near] = flags[listing.picks].nonzero()
        rows = listing.rows[near]
        return [near.item(index) for index in self._hits_among(rows, rows)]

    def _hits_among(self, rows: Rows, picks: Rows | slice) -> list[int]:
        if len(rows) <= _FEW:
            return [index for index, row in enumerate(rows.tolist()) if self.hits(row)]
        with np.errstate(all="ignore"):
            x, y, reached = self._in_parents(picks)
            [near] = (_within_reach(self._store, picks, x, y) & reached).nonzero()
            if len(near) <= _FEW:
                return [index for index in near.tolist() if self.hits(rows.item(index))]
            x, y = (np.broadcast_to(each, rows.shape)[near] for each in (x, y))
            *_, passes, inside = _enter(self._store.channels, rows[near], x, y, np)
        return near[passes & inside].tolist()  # type: ignore[no-any-return]

    def _descend(self, row: int) -> tuple[float, float, bool, bool]:
        """Applies `_enter` to each node from the root down to this one."""
        store, entered, lineage = self._store, self._entered, []
        while row not in entered:
            lineage.append(row)
            row = int(store.parent[row])
        x, y, passes, inside = entered[row]
        for row in reversed(lineage):
            if not passes:
                return x, y, False, False
            x, y, passes, inside = entered[row] = _enter(store.cells, row, x, y, math)
        return x, y, passes, inside

    def _in_parents(self, rows: Rows | slice) -> tuple[Any, Any, Any]:
        """The point in each node's parent's space, and whether no ancestor hides or clips it."""
        channels = self._store.channels
        links: list[tuple[Rows, Rows]] = []
        parents = channels[c.PARENT][rows]
        while (parents != parents[0]).any():
            generation, link = np.unique(parents.astype(np.intp), return_inverse=True)
            links.append((generation, link))
            parents = channels[c.PARENT][generation]
        answer: tuple[Any, Any, Any] = self._descend(int(parents[0]))[:3]
        for generation, link in reversed(links):
            x, y, reached = answer
            x, y, passes, _ = _enter(channels, generation, x, y, np)
            answer = x[link], y[link], (reached & passes)[link]
        return answer


def _within_reach(store: NodeStore, rows: Rows | slice, x: Floats, y: Floats) -> Any:
    """Whether each node's box could cover its point in the parent's space, however it is turned."""
    channels, reach = store.channels, np.zeros(1)
    for side, scale, anchor in (c.WIDTH, c.SCALE_X, c.ANCHOR_X), (c.HEIGHT, c.SCALE_Y, c.ANCHOR_Y):
        length = np.abs(channels[side][rows] * channels[scale][rows])
        reach = reach + length * (np.abs(channels[anchor][rows] - 0.5) + 0.5)
    return (np.abs(x - channels[c.X][rows]) <= reach) & (np.abs(y - channels[c.Y][rows]) <= reach)


def _enter(channels: Sequence[Any], rows: Any, x: Any, y: Any, trig: Any) -> tuple[Any, Any, Any, Any]:
    """Each point in its node's space, whether it reaches the children, and whether it is in the box."""
    _, _, rotation, scale_x, scale_y = pose = pose_of(channels, rows)
    x, y = from_parent(pose, x, y, trig)
    width, height = channels[c.WIDTH][rows], channels[c.HEIGHT][rows]
    across, up = x + channels[c.ANCHOR_X][rows] * width, y + channels[c.ANCHOR_Y][rows] * height
    inside = (across >= 0) & (across < width) & (up >= 0) & (up < height) & (width + height <= LARGEST)
    # An infinite scale would bring every point of the screen into the box.
    is_placed = (scale_x * scale_y != 0) & (abs(rotation) + abs(scale_x) + abs(scale_y) <= LARGEST)
    unclipped = inside | (channels[c.CLIP][rows] == 0)
    return x, y, is_shown(channels, rows) & unclipped & is_placed, inside
