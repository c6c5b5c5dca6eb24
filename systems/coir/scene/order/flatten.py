"""Puts the whole tree in the order that painting_order.py defines, with array operations."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from coir.render import columns as c
from coir.render.draw_list import CLIP_QUAD, Instances, Pass
from coir.scene.order.painting_order import OWN_KEYS, sibling_key, sorted_by_key
from coir.scene.spatial.hits import is_shown
from coir.scene.store.node_store import MAX_NODES, TOP, NodeStore, Rows
from coir.scene.store.transform import parents_of


class _Spans(NamedTuple):
    """The slots that the subtree of each branch fills."""

    rows: Rows
    start: Rows
    stop: Rows


def quads_shown(store: NodeStore, rows: Rows) -> Rows:
    """How many quads each node shows, whether or not its ancestors are shown."""
    visible, enabled, lit, quads = store.columns[c.LISTING].take(rows, axis=0).T
    return (quads * (visible * enabled * lit != 0)).astype(np.intp)  # type: ignore[no-any-return]


def instances_of(rows: Rows, quads: Rows) -> Instances:
    """The instances of these nodes in this order. `quads` has the number of quads of each."""
    has_several = quads.max() > 1
    owners = rows.repeat(quads) if has_several else rows[quads > 0]
    instances = np.zeros((len(owners), 2), np.int32)
    instances[:, 0] = owners
    if has_several:
        instances[:, 1] = np.arange(len(owners)) - (quads.cumsum() - quads).repeat(quads)
    return instances


class Flattener:
    """Gives a slot to everything that is painted.

    A branch is a root, or a node with children or a clip. Its list holds its children and its own passes,
    sorted by key. A leaf or a pass takes one slot, and a branch takes as many as its list needs.
    """

    def __init__(self, store: NodeStore) -> None:
        self._store = store
        self._arrivals = 0.0
        self._last_sorted: Rows = np.zeros(0, np.intp)

    def sort(self) -> None:
        store, nodes = self._store, self._rows_in_tree()
        parents, clips = parents_of(store, nodes), nodes[store.channels[c.CLIP][nodes] != 0]
        is_branch = np.zeros(store.capacity, np.bool_)
        is_branch[parents] = is_branch[clips] = is_branch[nodes[parents == TOP]] = True
        [branches] = is_branch.nonzero()

        # The entries of all lists: first the nodes, and then the passes of the branches.
        passes = {Pass.DRAW: branches, Pass.OPEN_CLIP: clips, Pass.CLOSE_CLIP: clips}
        rows = np.concatenate((nodes, *passes.values()))
        holders = np.concatenate((parents, *passes.values()))
        own_keys = np.repeat([OWN_KEYS[kind] for kind in passes], list(map(len, passes.values())), axis=0).T
        keys = map(np.concatenate, zip(sibling_key(store.channels, nodes, np.fmin), own_keys, strict=True))
        sorting = sorted_by_key(*keys)
        self._last_sorted = nodes.take(sorting[sorting < len(nodes)])
        lists = store.channels[c.DEPTH][holders].astype(np.intp) * MAX_NODES + holders
        sorting = sorting.take(lists.take(sorting).argsort(kind="stable"))
        rows = rows.take(sorting)

        [nested] = (is_branch.take(rows) & (sorting < len(nodes))).nonzero()
        slots, sizes = self._lay_out(rows, lists.take(sorting), nested)
        self._spans = _Spans(rows[nested], slots[nested], slots[nested] + sizes[nested])
        self._clip_slots = slots[sorting >= len(nodes) + len(branches)]
        slots[nested] = -1  # A branch has no slot of its own, so these go to a spare one at the end.
        self._owners = np.zeros(len(rows) - len(nested) + 1, np.intp)
        self._owners[slots] = rows
        self._owners[-1] = TOP

    def instances(self) -> Instances:
        """The instances of everything that is shown, in the order of the last `sort`."""
        store, spans, clips = self._store, self._spans, self._clip_slots
        count = quads_shown(store, self._owners)
        count[clips] = 1
        if (hidden := ~is_shown(store.channels, spans.rows)).any():
            edges = np.zeros(len(count), np.intp)
            np.add.at(edges, spans.start[hidden], 1)
            np.add.at(edges, spans.stop[hidden], -1)
            count[edges.cumsum() > 0] = 0
        instances = instances_of(self._owners, count)
        if len(clips):
            instances[count.cumsum()[clips[count[clips] > 0]] - 1, 1] = CLIP_QUAD
        return instances

    def _lay_out(self, rows: Rows, lists: Rows, nested: Rows) -> tuple[Rows, Rows]:
        """The first slot and the number of slots of each sorted entry. `nested` indexes the branches."""
        bounds = np.concatenate(([0], (lists[1:] != lists[:-1]).nonzero()[0] + 1, [len(lists)]))
        firsts, lengths = bounds[:-1], bounds[1:] - bounds[:-1]
        holders, branches = lists[firsts] % MAX_NODES, rows[nested]
        depths, parents = np.divmod(lists[nested], MAX_NODES)
        levels = [slice(*ends) for ends in pairwise(depths.searchsorted(range(depths[-1] + 2)).tolist())]
        size, start = np.empty((2, self._store.capacity), np.intp)

        size[holders] = lengths
        for level in reversed(levels):
            np.add.at(size, parents[level], size[branches[level]] - 1)
        sizes = np.ones(len(rows), np.intp)
        sizes[nested] = size[branches]

        before = sizes.cumsum() - sizes
        offsets = before[nested] - before[lists.searchsorted(lists[nested])]
        start[TOP] = 0
        for level in levels:
            start[branches[level]] = start[parents[level]] + offsets[level]
        return before + (start[holders] - before[firsts]).repeat(lengths), sizes

    def _rows_in_tree(self) -> Rows:
        """Listed as they were last sorted, and then the new ones, which makes the next sort quicker."""
        arrival, seen = self._store.channels[c.ARRIVAL], self._arrivals
        known = arrival[self._last_sorted]
        rows = self._last_sorted[(known > 0) & (known <= seen)]
        self._arrivals = self._store.arrivals
        return rows if self._arrivals == seen else np.concatenate((rows, (arrival > seen).nonzero()[0]))
