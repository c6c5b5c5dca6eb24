"""How a crowd keeps its distance, in time that grows only as its size does.

An array of vectors has two rows: every x, and every y.
"""

from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
CELL, SIDE = 54, 128
"""The grid repeats after SIDE cells, which must be a power of 2."""
SHOVE = 55


def length(vectors: Array) -> Array:
    """Never 0, so it can divide."""
    return np.asarray(np.sqrt(vectors[0] ** 2 + vectors[1] ** 2 + 1e-6))


def jostle(place: Array, heading: Array, chance: Random) -> tuple[Array, Array]:
    """Each one's share of its speed, which falls where the way is full, and the shove of its neighbours.

    Neighbours are those in the same cell of a grid. It lies elsewhere each frame, so its lines never show.
    """
    grid = place / CELL + [[SIDE + chance.random()], [SIDE + chance.random()]]
    here, ahead = _cells(grid), _cells(grid + heading)
    crowd = np.bincount(here, minlength=SIDE * SIDE)
    company = crowd[here]
    away = place - np.array([np.bincount(here, axis)[here] for axis in place]) / company
    return np.clip(1.5 - 0.55 * crowd[ahead], -0.3, 1), away * (SHOVE * (company - 1) / length(away))


def _cells(grid: Array) -> Array:
    across, up = grid.astype(np.intp) & (SIDE - 1)
    return np.asarray(across * SIDE + up)
