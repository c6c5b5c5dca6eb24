"""A node's place in the painting order, as a key to sort by. flatten.py gives that order for a whole tree."""

from math import inf

from coir.render.draw_list import Pass
from coir.scene.store.node_store import NodeStore

Place = list[float]
"""The z and arrival of each node from the root down, and then a spot among the last one's children.

What is painted later compares greater.
"""

_SPOTS = {Pass.OPEN_CLIP: (-inf, 0.0), Pass.DRAW: (0.0, 0.0), Pass.CLOSE_CLIP: (inf, inf)}


def place_of(store: NodeStore, row: int, kind: Pass = Pass.DRAW) -> Place:
    place = [*_SPOTS[kind]]
    while row:
        z = store.z[row]
        place[:0] = z if z < inf else inf, store.arrival[row]  # NaN counts as the highest z.
        row = int(store.parent[row])
    return place


def touch_place_of(store: NodeStore, row: int) -> Place:
    """A node that draws nothing lies below all its children."""
    return place_of(store, row, Pass.DRAW if store.quads[row] else Pass.OPEN_CLIP)
