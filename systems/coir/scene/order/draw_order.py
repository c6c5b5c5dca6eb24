"""Keeps the draw list in step with the tree."""

import numpy as np

from coir.render import columns as c
from coir.render.draw_list import DrawList
from coir.render.table import BLOCK, ChangeReader, flags_of
from coir.scene.order.flatten import Flattener
from coir.scene.order.splice import runs_among, spliced
from coir.scene.store.node_store import Flags, NodeStore, Rows, rows_of_blocks
from coir.scene.store.transform import parents_of

_SPLICE_COST = 400
"""Splicing in one node, or one run of siblings, costs about as much as flattening this many nodes."""
_FLATTEN_COST = 1600
"""The fixed cost of flattening, in the same unit."""


class DrawOrder:
    """Splices a few changed subtrees into the last list. After more changes, it flattens the whole tree."""

    def __init__(self, store: NodeStore) -> None:
        self._store = store
        self._changes = ChangeReader()
        self._flattener = Flattener(store)
        self._is_sorted = False
        """Whether the flattener's order is still the tree's."""
        self._draw_list: DrawList | None = None
        self._seen = np.zeros((2, 0, BLOCK, 4))
        """The columns LISTING and ORDER as they last were, by block."""
        self._arrivals = 0.0
        """`store.arrivals` at the last update."""
        self._parents: Rows = np.zeros(0, np.intp)
        self._has_had_children = np.zeros(0, np.bool_)
        """By row. When only leaves have changed, this saves the search for their descendants."""

    def draw_list(self) -> DrawList:
        if self._store.has_changes(self._changes, c.LISTING, c.ORDER):
            self._follow_changes()
        if self._draw_list is None:
            if not self._is_sorted:
                self._flattener.sort()
                self._is_sorted = True
            self._draw_list = DrawList.of(self._flattener.instances())
        return self._draw_list

    def _follow_changes(self) -> None:
        """Splices the changed nodes into the list, or else drops the list so that it is rebuilt."""
        marks = flags_of(self._changes.take(self._store.table)).reshape(c.COLUMNS, -1)
        if self._store.capacity != len(self._parents):
            self._start_afresh()
            return
        since = self._arrivals
        changed = self._changed_rows(marks)
        if len(changed) and (last := self._draw_list):
            self._draw_list = None  # If building the list raises, the old one must not be used.
            self._draw_list = self._spliced(last, changed, since)

    def _start_afresh(self) -> None:
        """Forgets everything, after the store has grown."""
        store = self._store
        self._draw_list, self._is_sorted, self._arrivals = None, False, store.arrivals
        self._seen = store.columns[c.LISTING :].reshape(2, -1, BLOCK, 4).copy()
        self._parents = (store.channels[c.PARENT] * (store.channels[c.ARRIVAL] > 0)).astype(np.intp)
        self._has_had_children = np.zeros(store.capacity, np.bool_)
        self._has_had_children[self._parents] = True

    def _changed_rows(self, marks: Flags) -> Rows:
        """The rows whose order or visibility has changed. A row may be listed twice."""
        store, reordered = self._store, self._differing_rows(marks, c.ORDER)
        if len(reordered):
            self._is_sorted = False
        if store.arrivals != self._arrivals:
            joined = reordered[store.channels[c.ARRIVAL][reordered] > self._arrivals]
            self._arrivals = store.arrivals
            self._parents[joined] = parents = parents_of(store, joined)
            self._has_had_children[parents] = True
        return np.concatenate((reordered, self._differing_rows(marks, c.LISTING)))

    def _differing_rows(self, marks: Flags, column: int) -> Rows:
        """Compares the marked blocks with their last values, since a mark does not prove a change."""
        blocks: Rows = marks[column].nonzero()[0]
        if not len(blocks):
            return blocks
        seen = self._seen[column - c.LISTING]
        now = self._store.columns[column].reshape(seen.shape).take(blocks, axis=0)
        differs = now != seen.take(blocks, axis=0)
        seen[blocks] = now
        # A row's four bools are read as one number, since `any` is slow along so short an axis.
        rows: Rows = rows_of_blocks(blocks)[differs.view(np.uint32)[..., 0] != 0]
        return rows

    def _spliced(self, last: DrawList, changed: Rows, since: float) -> DrawList | None:
        """Returns None if flattening is quicker. Nodes that arrived after `since` are new."""
        store = self._store
        most = (min(len(last.instances), store.capacity) + _FLATTEN_COST) // _SPLICE_COST
        if (is_changed := self._with_descendants(changed, since, most)) is None:
            return None
        if (runs := runs_among(store, is_changed, since, most)) is None:
            return None
        return DrawList.of(spliced(store, last.instances, is_changed, runs))

    def _with_descendants(self, rows: Rows, since: float, most: int) -> Flags | None:
        """Flags these rows and their descendants. Returns None if over `most` of them are not new."""
        flagged, old = np.zeros(self._store.capacity, np.bool_), 0
        while True:
            arrivals = self._store.channels[c.ARRIVAL][rows]
            old += int(np.count_nonzero((arrivals > 0) & (arrivals <= since)))
            if old > most:
                return None
            flagged[rows] = True
            if not self._has_had_children[rows].any():
                return flagged
            [rows] = (flagged.take(self._parents) & ~flagged).nonzero()
