"""Brings a draw list up to date by taking out the nodes that changed, and putting each in at its place."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from coir.render import columns as c
from coir.render.draw_list import CLIP_QUAD, Instances, Pass, clip_passes
from coir.scene.order.flatten import instances_of, quads_shown
from coir.scene.order.painting_order import Place, place_of, sibling_key, sorted_by_key
from coir.scene.spatial.hits import is_shown, is_shown_in_tree
from coir.scene.store.node_store import Flags, NodeStore, Rows
from coir.scene.store.transform import parents_of


def runs_among(store: NodeStore, is_changed: Flags, since: float, most: int) -> list[Rows] | None:
    """Groups the living changed nodes into runs that are painted in one piece. None if over `most` runs.

    A run is one node, or leaves that have joined one parent at one z since the arrival `since`.
    """
    [rows] = is_changed.nonzero()
    rows = rows[store.channels[c.ARRIVAL][rows] > 0]
    if len(rows) < 2:
        return [rows] if len(rows) else []
    parents = parents_of(store, rows)
    z, arrival = sibling_key(store.channels, rows, np.fmin)
    is_parent = np.zeros_like(is_changed)
    is_parent[parents] = True
    alone = (arrival <= since) | (store.channels[c.CLIP][rows] != 0) | is_parent[rows]
    sorting = sorted_by_key(z, arrival)
    sorting = sorting[parents[sorting].argsort(kind="stable")]
    rows, parents, z, alone = rows[sorting], parents[sorting], z[sorting], alone[sorting]
    [lasts] = ((parents[1:] != parents[:-1]) | (z[1:] != z[:-1]) | alone[1:] | alone[:-1]).nonzero()
    if len(lasts) >= most:
        return None
    return [rows[before + 1 : last + 1] for before, last in pairwise([-1, *lasts.tolist(), len(rows)])]


def spliced(store: NodeStore, instances: Instances, is_changed: Flags, runs: list[Rows]) -> Instances:
    """Takes out the instances of the changed nodes, and puts in what their runs show now."""
    whole = instances.view(np.int64).reshape(-1)  # NumPy picks single numbers far faster than pairs.
    kept = whole[~is_changed.take(instances[:, 0])].view(np.int32).reshape(-1, 2)
    passes = clip_passes(kept)

    def place_at(index: int) -> Place:
        return place_of(store, kept.item(index, 0), passes.get(index, Pass.DRAW))

    pieces: list[Instances] = []
    start = 0
    for place, piece in sorted(each for run in runs for each in _pieces_of(store, run)):
        stop = bisect(range(len(kept)), place, start, key=place_at)
        pieces += kept[start:stop], piece
        start = stop
    return np.concatenate((*pieces, kept[start:]))


def _pieces_of(store: NodeStore, run: Rows) -> Iterator[tuple[Place, Instances]]:
    """The run's quads and the two ends of its clip, each with its place in the painting order."""
    row = run.item(0)
    if not is_shown_in_tree(store, int(store.parent[row])):
        return
    yield place_of(store, row), instances_of(run, quads_shown(store, run))
    if store.cells[c.CLIP][row] and is_shown(store.cells, row):
        for kind in Pass.OPEN_CLIP, Pass.CLOSE_CLIP:
            yield place_of(store, row, kind), np.array([[row, CLIP_QUAD]], np.int32)
