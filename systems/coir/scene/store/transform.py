"""Transforms between a node's space and its parent's, for one point or for arrays of them.

The shader quad.vert does the same arithmetic for drawing.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coir.render import columns as c
from coir.scene.store.node_store import TOP, NodeStore, Rows

Floats = NDArray[np.float64]
_POSE = (c.X, c.Y, c.ROTATION, c.SCALE_X, c.SCALE_Y)
_RADIANS = math.pi / 180
_TINY = 1e-100
quietly = np.errstate(invalid="ignore", over="ignore")
"""A decorator that silences NumPy's warnings in array work on nodes, which may hold bad numbers."""


def pose_of(channels: Sequence[Any], rows: Any) -> list[Any]:
    """X, y, rotation and both scales. Takes `store.cells` and one row, or `store.channels` and many."""
    return [channels[channel][rows] for channel in _POSE]


def to_parent(pose: Sequence[Any], x: Any, y: Any, trig: Any = math) -> tuple[Any, Any]:
    left, bottom, rotation, scale_x, scale_y = pose
    try:
        cos, sin = trig.cos(angle := rotation * _RADIANS), trig.sin(angle)
    except ValueError:  # Infinity has no sine.
        cos = sin = math.nan
    x, y = x * scale_x, y * scale_y
    return left + x * cos + y * sin, bottom - x * sin + y * cos


def from_parent(pose: Sequence[Any], x: Any, y: Any, trig: Any = math) -> tuple[Any, Any]:
    """A node that is scaled to nothing puts every other point very far away."""
    left, bottom, rotation, scale_x, scale_y = pose
    try:
        cos, sin = trig.cos(angle := rotation * _RADIANS), trig.sin(angle)
    except ValueError:  # Infinity has no sine.
        cos = sin = math.nan
    x, y = x - left, y - bottom
    return (x * cos - y * sin) / (scale_x + _TINY), (x * sin + y * cos) / (scale_y + _TINY)


def parents_of(store: NodeStore, rows: Rows) -> Rows:
    return store.channels[c.PARENT][rows].astype(np.intp)


@quietly
def to_world(
    store: NodeStore, rows: Rows, x: Floats, y: Floats, *, screen: bool = False
) -> tuple[Floats, Floats]:
    """Converts points from the spaces of `rows` to world or screen space. The last axis follows `rows`."""
    x, y = np.array(x), np.array(y)
    climbing = (rows if screen else store.channels[c.WORLD][rows] == 0).nonzero()[0]
    rows = rows[climbing]
    while len(climbing):
        x[..., climbing], y[..., climbing] = to_parent(
            pose_of(store.channels, rows), x[..., climbing], y[..., climbing], np
        )
        rows = parents_of(store, rows)
        below_world = rows != TOP if screen else store.channels[c.WORLD][rows] == 0
        climbing, rows = climbing[below_world], rows[below_world]
    return x, y


def world_positions(store: NodeStore, rows: Rows) -> tuple[Floats, Floats]:
    return to_world(store, parents_of(store, rows), store.channels[c.X][rows], store.channels[c.Y][rows])


@quietly
def world_bounds(store: NodeStore, rows: Rows, *, screen: bool = False) -> Floats:
    """Left, bottom, right and top of the upright rectangle round each node's box."""
    width, height, anchor_x, anchor_y = store.columns[c.BOX][rows].T
    across, up = np.array([[[0], [1], [0], [1]], [[0], [0], [1], [1]]])
    x, y = to_world(store, rows, (across - anchor_x) * width, (up - anchor_y) * height, screen=screen)
    return np.array([x.min(axis=0), y.min(axis=0), x.max(axis=0), y.max(axis=0)])


@quietly
def screen_scales(store: NodeStore, rows: Rows) -> Floats:
    """How much each node and its ancestors enlarge it, along the axis that they stretch most."""
    across, up = np.ones((2, len(rows)))
    while np.count_nonzero(rows):
        across *= store.channels[c.SCALE_X][rows]
        up *= store.channels[c.SCALE_Y][rows]
        rows = parents_of(store, rows)
    return np.maximum(abs(across), abs(up))
