"""Keeps the draw list in step with the tree."""

import numpy as np

from coir.render import columns as c
from coir.render.draw_list import DrawList
from coir.render.table import BLOCK
from coir.scene.flatten import Flattener
from coir.scene.splice import runs_among, spliced
from coir.scene.store import NodeStore, Rows
from coir.scene.transform import parents_of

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
        self._parents: Rows = np.zeros(0, np.intp)
        self._has_had_children = np.zeros(0, np.bool_)

    def draw_list(self) -> DrawList:
        if self._store.has_changes(c.LISTING, last=c.ORDER):
            if self._store.capacity != len(self._parents):
                self._start_afresh()
            since = self._arrivals
            if len(changed := self._changed_rows()):
                last, self._draw_list = self._draw_list, None
                self._draw_list = last and self._spliced(last, changed, since)
        if self._draw_list is None:
            if not self._is_sorted:
                self._flattener.sort()
                self._is_sorted = True
            self._draw_list = DrawList.of(self._flattener.instances())
        return self._draw_list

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
        self._is_sorted &= not len(reordered)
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
        rows: Rows = blocks[:, None] * BLOCK + np.arange(BLOCK)
        return np.extract(differs.view(np.uint32) != 0, rows)  # A row's four answers, as one.

    def _spliced(self, last: DrawList, changed: Rows, since: float) -> DrawList | None:
        """None where flattening is quicker. Nodes that arrived after `since` are new."""
        store, arrival = self._store, self._store.channels[c.ARRIVAL]
        most = (min(len(last.instances), store.capacity) + _FLATTEN_COST) // _SPLICE_COST
        is_changed, newest, old = np.zeros(store.capacity, np.bool_), changed, 0
        while True:
            is_changed[newest] = True
            arrivals = arrival[newest]
            old += int(np.count_nonzero((arrivals > 0) & (arrivals <= since)))
            if old > most:
                return None
            if not self._has_had_children[newest].any():
                break
            [newest] = (is_changed.take(self._parents) > is_changed).nonzero()
        runs = runs_among(store, is_changed, since, most)
        return None if runs is None else DrawList.of(spliced(store, last.instances, is_changed, runs))
