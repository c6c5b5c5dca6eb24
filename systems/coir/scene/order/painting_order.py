"""The one definition of the painting order. Flattening, splicing and hit tests all sort by these keys.

The tree is painted depth first. A node's children and its own passes are painted in key order.
"""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any

import numpy as np

from coir.render import columns as c
from coir.render.draw_list import Pass
from coir.scene.store.node_store import NodeStore, Rows
from coir.scene.store.transform import Floats

Place = list[float]
"""The keys on the way from the root down to one pass of a node. What is painted later compares greater."""

OWN_KEYS = {Pass.OPEN_CLIP: (-inf, 0.0), Pass.DRAW: (0.0, 0.0), Pass.CLOSE_CLIP: (inf, inf)}
"""The keys of a node's own passes. Its clip encloses all children, and those below z = 0 are behind it."""


def sibling_key(channels: Sequence[Any], rows: Any, minimum: Callable[..., Any] = min) -> tuple[Any, Any]:
    """Siblings go by z, with NaN as the highest, and then by when they joined the parent.

    Takes `store.cells` and one row, or `store.channels`, an array of rows and `np.fmin`.
    """
    return minimum(inf, channels[c.Z][rows]), channels[c.ARRIVAL][rows]


def sorted_by_key(z: Floats, arrival: Floats) -> Rows:
    """The indices that sort many keys. It is quickest when they are nearly in order already."""
    keys = np.empty(len(z), np.complex128)  # NumPy orders complex numbers as Python orders pairs.
    keys.real, keys.imag = z, arrival
    return keys.argsort(kind="stable")


def place_of(store: NodeStore, row: int, kind: Pass = Pass.DRAW) -> Place:
    place = [*OWN_KEYS[kind]]
    while row:
        place[:0] = sibling_key(store.cells, row)
        row = int(store.parent[row])
    return place


def touch_place_of(store: NodeStore, row: int) -> Place:
    """For touches, a node that draws nothing lies below all its children."""
    return place_of(store, row, Pass.DRAW if store.quads[row] else Pass.OPEN_CLIP)
