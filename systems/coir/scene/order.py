"""Flattens the tree into a draw list, with array operations and only after a change."""

from itertools import pairwise

import numpy as np

from coir.core.errors import UsageError
from coir.render import columns as c
from coir.render.draw_list import CLIP_QUAD, Batch, DrawList, Pass
from coir.render.table import BLOCK
from coir.scene.store import MAX_NODES, TOP, NodeStore, Rows
from coir.scene.transform import is_shown, parents_of

MAX_CLIPS = 255


class DrawOrder:
    """Gives each node a slot in painting order, inside a span that holds its whole subtree.

    A span holds: the slot that opens its clip, if it has one; the children with a negative z; the node's
    own slot; the other children; the slot that closes the clip. Siblings go by z, and then by arrival.
    """

    def __init__(self, store: NodeStore) -> None:
        self._store = store
        self._draw_list: DrawList | None = None
        self._listed = store.columns[c.LISTING].copy()
        self._arrivals = 0
        self._by_arrival: Rows = np.zeros(0, np.intp)

    def draw_list(self) -> DrawList:
        store = self._store
        self._sort()
        if store.has_changes(c.LISTING):
            # Actions mark a column on every frame that they run, whether or not its values change.
            listing, start = store.columns[c.LISTING], c.LISTING * store.capacity
            for span in store.table.take_changes(start, start + store.capacity):
                rows = slice(span.start - start, span.stop - start)
                if self._draw_list and not np.array_equal(listing[rows], self._listed[rows]):
                    self._draw_list = None
        if self._draw_list is None:
            self._listed = store.columns[c.LISTING].copy()
            self._draw_list = self._list()
        return self._draw_list

    def topmost_first(self, rows: Rows) -> Rows:
        """Indices that sort `rows`. A node that draws nothing lies below all its children."""
        self._sort()
        draws = self._store.channels[c.QUADS][rows] > 0
        slot = np.where(draws, self._slot[rows], self._start[rows])
        return np.lexsort((-self._store.channels[c.DEPTH][rows], -slot))

    def _sort(self) -> None:
        store = self._store
        if not store.has_changes(c.ORDER):
            return
        store.marks[c.ORDER] = 0
        self._draw_list = None
        rows = self._rows_by_arrival()
        z, parent = store.channels[c.Z][rows], parents_of(store, rows)
        family = store.channels[c.DEPTH][rows].astype(np.intp) * MAX_NODES + parent
        sorting = np.lexsort((z, family))
        rows, z, parent, family = rows[sorting], z[sorting], parent[sorting], family[sorting]
        depths = np.arange(1, family.max(initial=0) // MAX_NODES + 2)
        levels = [slice(*ends) for ends in pairwise(family.searchsorted(depths * MAX_NODES).tolist())]

        clips = (store.channels[c.CLIP] != 0).astype(np.intp)
        span = 1 + 2 * clips
        for level in reversed(levels):
            np.add.at(span, parent[level], span[rows[level]])

        spans = span[rows]
        before = spans.cumsum() - spans
        eldest = np.where(np.diff(family, prepend=-1) != 0, before, 0)
        behind = z < 0
        within_parent = before - np.maximum.accumulate(eldest) + clips[parent] + ~behind
        start = np.zeros(store.capacity, np.intp)
        for level in levels:
            start[rows[level]] = start[parent[level]] + within_parent[level]

        slot = start + clips
        np.add.at(slot, parent[behind], spans[behind])
        self._rows, self._start, self._span, self._slot = rows, start, span, slot

    def _rows_by_arrival(self) -> Rows:
        store, seen = self._store, self._arrivals
        arrival = store.channels[c.ARRIVAL]
        earlier = arrival[self._by_arrival]
        newcomers = np.flatnonzero(arrival > seen)
        # A new node writes its first values without marking them.
        store.marks[: c.DRAWN_COLUMNS, newcomers // BLOCK] = 1
        stayers = self._by_arrival[(earlier > 0) & (earlier <= seen)]
        self._by_arrival = np.concatenate((stayers, newcomers[arrival[newcomers].argsort(kind="stable")]))
        self._arrivals = store.arrivals
        return self._by_arrival

    def _list(self) -> DrawList:
        store, rows, slots = self._store, self._rows, self._span[TOP]
        owner, count = np.zeros(slots, np.int32), np.zeros(slots, np.intp)
        slot = self._slot[rows]
        owner[slot], count[slot] = rows, store.channels[c.QUADS][rows]

        clipping = rows[store.channels[c.CLIP][rows] != 0]
        opens = self._start[clipping]
        closes = opens + self._span[clipping] - 1
        owner[opens] = owner[closes] = clipping
        count[opens] = count[closes] = 1

        if len(hidden := rows[~is_shown(store, rows)]):
            edges = np.zeros(slots + 1, np.intp)
            np.add.at(edges, self._start[hidden], 1)
            np.add.at(edges, self._start[hidden] + self._span[hidden], -1)
            count[edges[:-1].cumsum() > 0] = 0

        first = count.cumsum() - count
        instances = np.empty((first[-1] + count[-1], 2), np.int32)
        instances[:, 0] = owner.repeat(count)
        instances[:, 1] = np.arange(len(instances)) - first.repeat(count)
        shown = count[opens] > 0
        opens, closes = first[opens[shown]], first[closes[shown]]
        instances[opens, 1] = instances[closes, 1] = CLIP_QUAD
        batches = _batches(len(instances), opens.tolist(), closes.tolist())
        return DrawList(instances, batches, quads=len(instances) - 2 * len(opens))


def _batches(instances: int, opens: list[int], closes: list[int]) -> tuple[Batch, ...]:
    """Only a clip breaks a batch."""
    breaks = dict.fromkeys(opens, Pass.OPEN_CLIP) | dict.fromkeys(closes, Pass.CLOSE_CLIP)
    batches, first, clips = [], 0, 0
    for index, kind in sorted(breaks.items()):
        batches += [Batch(Pass.DRAW, first, index - first, clips), Batch(kind, index, 1, clips)]
        first, clips = index + 1, clips + (1 if kind is Pass.OPEN_CLIP else -1)
    batches.append(Batch(Pass.DRAW, first, instances - first, clips))
    if max(batch.clips for batch in batches) > MAX_CLIPS:
        raise UsageError(f"More than {MAX_CLIPS} clips are nested", "Turn `clip` off on the outer nodes.")
    return tuple(batch for batch in batches if batch.length)
