"""Puts the whole tree in painting order, with array operations."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from coir.render import columns as c
from coir.render.draw_list import CLIP_QUAD, Instances
from coir.scene.spatial.hits import is_shown
from coir.scene.store.node_store import MAX_NODES, TOP, NodeStore, Rows
from coir.scene.store.transform import parents_of


class _Spans(NamedTuple):
    """Of the nodes that have children or a clip."""

    rows: Rows
    start: Rows
    stop: Rows


def quads_shown(store: NodeStore, rows: Rows) -> Rows:
    """By each node's own switches."""
    visible, enabled, lit, quads = store.columns[c.LISTING].take(rows, axis=0).T
    return (quads * (visible * enabled * lit != 0)).astype(np.intp)  # type: ignore[no-any-return]


def instances_of(rows: Rows, quads: Rows) -> Instances:
    """For nodes in this order, with that many quads each."""
    owners = rows.repeat(quads)
    instances = np.zeros((len(owners), 2), np.int32)
    instances[:, 0] = owners
    if quads.max() > 1:
        instances[:, 1] = np.arange(len(owners)) - (quads.cumsum() - quads).repeat(quads)
    return instances


class Flattener:
    """Gives each node a slot in painting order, inside a span that holds its whole subtree.

    A span holds: the slot that opens its clip, if it has one; the children with a negative z; the node's
    own slot; the other children; the slot that closes the clip. Siblings go by z, and then by arrival.
    """

    def __init__(self, store: NodeStore) -> None:
        self._store = store
        self._arrivals = 0.0
        self._by_arrival: Rows = np.zeros(0, np.intp)

    def sort(self) -> None:
        store = self._store
        rows = self._rows_by_arrival()
        z, _, depth, clip = store.columns[c.ORDER].take(rows, axis=0).T
        family = depth * MAX_NODES + store.channels[c.PARENT][rows]
        sorting = np.lexsort((np.fmin(z, np.inf), family))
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

    def instances(self) -> Instances:
        """Of all that is shown, in the order of the last `sort`."""
        store, spans = self._store, self._spans
        owner = np.zeros(self._slot_count, np.intp)
        owner[self._slots] = self._rows
        count = quads_shown(store, owner)

        clipping = store.channels[c.CLIP][spans.rows] != 0
        opens, closes = spans.start[clipping], spans.stop[clipping] - 1
        owner[opens] = owner[closes] = spans.rows[clipping]
        count[opens] = count[closes] = 1

        if (hidden := ~is_shown(store.channels, spans.rows)).any():
            edges = np.zeros(len(count) + 1, np.intp)
            np.add.at(edges, spans.start[hidden], 1)
            np.add.at(edges, spans.stop[hidden], -1)
            count[edges[:-1].cumsum() > 0] = 0

        instances = instances_of(owner, count)
        if len(opens):
            first, shown = count.cumsum() - count, count[opens] > 0
            instances[first[opens[shown]], 1] = instances[first[closes[shown]], 1] = CLIP_QUAD
        return instances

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
        """All that are in the tree. Only those that have arrived since the last call need sorting."""
        store, seen = self._store, self._arrivals
        arrival = store.channels[c.ARRIVAL].copy()
        is_new = arrival > seen
        newcomers = np.flatnonzero(is_new)
        stayers = self._by_arrival[((arrival > 0) & ~is_new).take(self._by_arrival)]
        self._by_arrival = np.concatenate((stayers, newcomers[arrival[newcomers].argsort(kind="stable")]))
        self._arrivals = store.arrivals
        return self._by_arrival
