"""Keeps the draw list in step with the tree."""

import numpy as np

from coir.render import columns as c
from coir.render.draw_list import DrawList
from coir.render.table import BLOCK
from coir.scene.order.flatten import Flattener
from coir.scene.order.splice import runs_among, spliced
from coir.scene.store.node_store import Flags, NodeStore, Rows, rows_of_blocks
from coir.scene.store.transform import parents_of

_SPLICE_COST = 400
"""Splicing one node or run in costs about as much as flattening this many..."""
_FLATTEN_COST = 1600
"""...and any flattening as much as this many more."""


class DrawOrder:
    """A few changed nodes, with all below them, are spliced into the last list. More flatten it anew."""

    def __init__(self, store: NodeStore) -> None:
        self._store = store
        self._flattener = Flattener(store)
        self._is_sorted = False
        """Whether the flattener's order is still the tree's."""
        self._draw_list: DrawList | None = None
        self._seen = np.zeros((2, 0, BLOCK, 4))
        """The columns LISTING and ORDER as they last were, by block."""
        self._arrivals = 0.0
        """The store's count, when it was last seen."""
        self._parents: Rows = np.zeros(0, np.intp)
        self._has_had_children = np.zeros(0, np.bool_)
        """By row. It spares a change of leaves the search for what lies below them."""

    def draw_list(self) -> DrawList:
        if self._store.has_changes(c.LISTING, last=c.ORDER):
            self._follow_changes()
        if self._draw_list is None:
            if not self._is_sorted:
                self._flattener.sort()
                self._is_sorted = True
            self._draw_list = DrawList.of(self._flattener.instances())
        return self._draw_list

    def _follow_changes(self) -> None:
        """Splices them in, or else leaves no list."""
        if self._store.capacity != len(self._parents):
            self._start_afresh()
            return
        since = self._arrivals
        changed = self._changed_rows()
        if len(changed) and (last := self._draw_list):
            self._draw_list = None  # A new list can be refused, and the last one must not stand then.
            self._draw_list = self._spliced(last, changed, since)

    def _start_afresh(self) -> None:
        """The store has grown, and all of it is marked."""
        store = self._store
        store.marks[c.LISTING :] = 0
        self._draw_list, self._is_sorted, self._arrivals = None, False, store.arrivals
        self._seen = store.columns[c.LISTING :].reshape(2, -1, BLOCK, 4).copy()
        self._parents = (store.channels[c.PARENT] * (store.channels[c.ARRIVAL] > 0)).astype(np.intp)
        self._has_had_children = np.zeros(store.capacity, np.bool_)
        self._has_had_children[self._parents] = True

    def _changed_rows(self) -> Rows:
        """Some may come twice."""
        store, reordered = self._store, self._take_changes(c.ORDER)
        if len(reordered):
            self._is_sorted = False
        if store.arrivals != self._arrivals:
            joined = reordered[store.channels[c.ARRIVAL][reordered] > self._arrivals]
            self._arrivals = store.arrivals
            self._parents[joined] = parents = parents_of(store, joined)
            self._has_had_children[parents] = True
            store.marks[: c.ORDER, joined // BLOCK] = 1  # A new node does not mark its first values.
        return np.concatenate((reordered, self._take_changes(c.LISTING)))

    def _take_changes(self, column: int) -> Rows:
        """The rows that really differ. Actions mark a column in every frame that they run."""
        blocks: Rows = self._store.marks[column].nonzero()[0]
        if not len(blocks):
            return blocks
        self._store.marks[column] = 0
        seen = self._seen[column - c.LISTING]
        now = self._store.columns[column].reshape(seen.shape).take(blocks, axis=0)
        differs = now != seen.take(blocks, axis=0)
        seen[blocks] = now
        # A row's four bools are read as one number, since `any` is slow along so short an axis.
        return np.extract(differs.view(np.uint32) != 0, rows_of_blocks(blocks))

    def _spliced(self, last: DrawList, changed: Rows, since: float) -> DrawList | None:
        """None where flattening is quicker. Nodes that arrived after `since` are new."""
        store = self._store
        most = (min(len(last.instances), store.capacity) + _FLATTEN_COST) // _SPLICE_COST
        if (is_changed := self._with_descendants(changed, since, most)) is None:
            return None
        if (runs := runs_among(store, is_changed, since, most)) is None:
            return None
        return DrawList.of(spliced(store, last.instances, is_changed, runs))

    def _with_descendants(self, rows: Rows, since: float, most: int) -> Flags | None:
        """Flags these rows and all below them. None once more than `most` are old: each would be a run."""
        flagged, old = np.zeros(self._store.capacity, np.bool_), 0
        while True:
            flagged[rows] = True
            arrivals = self._store.channels[c.ARRIVAL][rows]
            old += int(np.count_nonzero((arrivals > 0) & (arrivals <= since)))
            if old > most:
                return None
            if not self._has_had_children[rows].any():
                return flagged
            [rows] = (flagged.take(self._parents) & ~flagged).nonzero()
