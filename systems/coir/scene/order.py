"""Flattens the tree into a draw list, with array operations and only after a change."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from coir.core.errors import UsageError
from coir.render import columns as c
from coir.render.draw_list import CLIP_QUAD, Batch, DrawList, Pass
from coir.render.table import BLOCK
from coir.scene.store import MAX_NODES, TOP, NodeStore, Rows
from coir.scene.transform import is_shown, parents_of

MAX_CLIPS = 255


class _Spans(NamedTuple):
    """Of the nodes that have children or a clip."""

    rows: Rows
    start: Rows
    stop: Rows


class DrawOrder:
    """Gives each node a slot in painting order, inside a span that holds its whole subtree.

    A span holds: the slot that opens its clip, if it has one; the children with a negative z; the node's
    own slot; the other children; the slot that closes the clip. Siblings go by z, and then by arrival.
    """

    def __init__(self, store: NodeStore) -> None:
        self._store = store
        self._draw_list: DrawList | None = None
        self._listed = np.zeros((0, 4))
        self._arrivals = 0.0
        self._by_arrival: Rows = np.zeros(0, np.intp)
        self._ranks: Rows | None = None

    def draw_list(self) -> DrawList:
        if self._store.has_changes(c.LISTING, last=c.ORDER):
            self._sort()
            if self._store.has_changes(c.LISTING) and self._listing_differs():
                self._draw_list = None
        if self._draw_list is None:
            self._draw_list = self._list()
        return self._draw_list

    def topmost_first(self, rows: Rows) -> Rows:
        """Indices that sort `rows`. A node that draws nothing lies below all its children."""
        self._sort()
        if self._ranks is None:
            self._ranks = np.zeros((2, self._store.capacity), np.intp)
            self._ranks[:, self._rows] = self._slots
            self._ranks[0, self._spans.rows] = self._spans.start
        draws = (self._store.channels[c.QUADS][rows] > 0).astype(np.intp)
        return np.lexsort((-self._store.channels[c.DEPTH][rows], -self._ranks[draws, rows]))

    def _sort(self) -> None:
        store = self._store
        if not store.has_changes(c.ORDER):
            return
        store.marks[c.ORDER] = 0
        self._draw_list = self._ranks = None
        rows = self._rows_by_arrival()
        z, _, depth, clip = store.columns[c.ORDER].take(rows, axis=0).T
        family = depth * MAX_NODES + store.channels[c.PARENT][rows]
        sorting = np.lexsort((z, family))
        has_span = np.zeros(store.capacity, np.bool_)
        has_span[rows[clip != 0]] = True
        rows, family, behind = rows.take(sorting), family.take(sorting), (z < 0).take(sorting)

        # Most nodes are leaves, and a run of them among siblings can be placed as one.
        starts_run = np.ones(len(rows) + 1, np.bool_)
        starts_run[1:-1] = (family[1:] != family[:-1]) | (behind[1:] != behind[:-1])
        has_span[parents_of(store, rows[starts_run[:-1]])] = True
        alone = np.flatnonzero(has_span.take(rows))
        starts_run[alone] = starts_run[alone + 1] = True
        bounds = np.flatnonzero(starts_run)
        firsts, lengths = bounds[:-1], bounds[1:] - bounds[:-1]

        start, span, slot = self._place_runs(rows[firsts], lengths, family[firsts], behind[firsts])
        self._rows, self._slot_count = rows, int(span[TOP])
        self._slots = np.arange(len(rows)) + (slot[rows[firsts]] - firsts).repeat(lengths)
        self._spans = _Spans(rows[alone], start[rows[alone]], start[rows[alone]] + span[rows[alone]])

    def _place_runs(self, rows: Rows, lengths: Rows, family: Any, behind: Any) -> tuple[Rows, Rows, Rows]:
        """Start, length and own slot of each run's span, at the index of the run's first row."""
        store = self._store
        depth, parent = np.divmod(family.astype(np.intp), MAX_NODES)
        levels = [slice(*ends) for ends in pairwise(depth.searchsorted(range(1, depth[-1] + 2)).tolist())]
        start, span, slot = np.empty((3, store.capacity), np.intp)
        clips = store.channels[c.CLIP][rows] != 0

        span[TOP], span[rows] = 1, lengths + 2 * clips
        for level in reversed(levels):
            np.add.at(span, parent[level], span[rows[level]])

        spans = span[rows]
        before = spans.cumsum() - spans
        before_eldest = before[family.searchsorted(family)]
        within_parent = before - before_eldest + (store.channels[c.CLIP][parent] != 0) + ~behind
        start[TOP] = 0
        for level in levels:
            start[rows[level]] = start[parent[level]] + within_parent[level]

        slot[rows] = start[rows] + clips
        np.add.at(slot, parent[behind], spans[behind])
        return start, span, slot

    def _rows_by_arrival(self) -> Rows:
        store, seen = self._store, self._arrivals
        arrival = store.channels[c.ARRIVAL].copy()
        is_new = arrival > seen
        newcomers = np.flatnonzero(is_new)
        # A new node writes its first values without marking them.
        blocks = np.zeros_like(store.marks[0])
        blocks[newcomers // BLOCK] = 1
        store.marks[: c.ORDER] |= blocks
        stayers = self._by_arrival[((arrival > 0) ^ is_new).take(self._by_arrival)]
        self._by_arrival = np.concatenate((stayers, newcomers[arrival[newcomers].argsort(kind="stable")]))
        self._arrivals = store.arrivals
        return self._by_arrival

    def _listing_differs(self) -> bool:
        """Actions mark a column on every frame that they run, whether or not its values change."""
        store = self._store
        listing, start = store.columns[c.LISTING], c.LISTING * store.capacity
        if differs := len(self._listed) != len(listing):
            self._listed = listing.copy()
        for first, stop in store.table.take_changes(start, start + store.capacity, store.capacity):
            rows = slice(first - start, stop - start)
            differs = differs or not np.array_equal(listing[rows], self._listed[rows])
            self._listed[rows] = listing[rows]
        return differs

    def _list(self) -> DrawList:
        store, spans = self._store, self._spans
        owner = np.zeros(self._slot_count, np.intp)
        owner[self._slots] = self._rows
        visible, enabled, lit, quads = store.columns[c.LISTING].take(owner, axis=0).T
        count = (quads * (visible * enabled * lit != 0)).astype(np.intp)

        clipping = store.channels[c.CLIP][spans.rows] != 0
        opens, closes = spans.start[clipping], spans.stop[clipping] - 1
        owner[opens] = owner[closes] = spans.rows[clipping]
        count[opens] = count[closes] = 1

        if (hidden := ~is_shown(store, spans.rows)).any():
            edges = np.zeros(len(count) + 1, np.intp)
            np.add.at(edges, spans.start[hidden], 1)
            np.add.at(edges, spans.stop[hidden], -1)
            count[edges[:-1].cumsum() > 0] = 0

        owners = owner.repeat(count)
        instances = np.zeros((len(owners), 2), np.int32)
        instances[:, 0] = owners
        if not len(opens) and count.max() <= 1:
            return DrawList(instances, _batches(len(instances), [], []), quads=len(instances))
        first = count.cumsum() - count
        instances[:, 1] = np.arange(len(instances)) - first.repeat(count)
        shown = count[opens] > 0
        opens, closes = first[opens[shown]], first[closes[shown]]
        instances[opens, 1] = instances[closes, 1] = CLIP_QUAD
        batches = _batches(len(instances), opens.tolist(), closes.tolist())
        return DrawList(instances, batches, quads=len(instances) - 2 * len(opens))


def _batches(instances: int, opens: list[int], closes: list[int]) -> tuple[Batch, ...]:
    """Only a clip breaks a batch."""
    if not opens:
        return (Batch(Pass.DRAW, 0, instances, 0),) if instances else ()
    breaks = dict.fromkeys(opens, Pass.OPEN_CLIP) | dict.fromkeys(closes, Pass.CLOSE_CLIP)
    batches, first, clips = [], 0, 0
    for index, kind in sorted(breaks.items()):
        batches += [Batch(Pass.DRAW, first, index - first, clips), Batch(kind, index, 1, clips)]
        first, clips = index + 1, clips + (1 if kind is Pass.OPEN_CLIP else -1)
    batches.append(Batch(Pass.DRAW, first, instances - first, clips))
    if max(batch.clips for batch in batches) > MAX_CLIPS:
        raise UsageError(f"More than {MAX_CLIPS} clips are nested", "Turn `clip` off on the outer nodes.")
    return tuple(batch for batch in batches if batch.length)
