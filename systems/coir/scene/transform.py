"""Between a node's space and its parent's, for one point or for arrays of them.

render/quad.vert does the same sums for drawing.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coir.core.kinds import Vector
from coir.render import columns as c
from coir.scene.store import TOP, NodeStore, Rows

Floats = NDArray[np.float64]
_POSE = (c.X, c.Y, c.ROTATION, c.SCALE_X, c.SCALE_Y)
_RADIANS = math.pi / 180
_TINY = 1e-100


def pose_of(channels: Sequence[Any], rows: Any) -> list[Any]:
    """From `store.cells` and a row, or from `store.channels` and an array of rows."""
    return [channels[channel][rows] for channel in _POSE]


def to_parent(pose: Sequence[Any], x: Any, y: Any, trig: Any = math) -> tuple[Any, Any]:
    left, bottom, rotation, scale_x, scale_y = pose
    cos, sin = trig.cos(angle := rotation * _RADIANS), trig.sin(angle)
    x, y = x * scale_x, y * scale_y
    return left + x * cos + y * sin, bottom - x * sin + y * cos


def from_parent(pose: Sequence[Any], x: Any, y: Any, trig: Any = math) -> tuple[Any, Any]:
    """A node that is scaled to nothing puts every other point very far away."""
    left, bottom, rotation, scale_x, scale_y = pose
    cos, sin = trig.cos(angle := rotation * _RADIANS), trig.sin(angle)
    x, y = x - left, y - bottom
    return (x * cos - y * sin) / (scale_x + _TINY), (x * sin + y * cos) / (scale_y + _TINY)


def parents_of(store: NodeStore, rows: Rows) -> Rows:
    return store.channels[c.PARENT][rows].astype(np.intp)


def to_world(
    store: NodeStore, rows: Rows, x: Floats, y: Floats, *, screen: bool = False
) -> tuple[Floats, Floats]:
    """Points in the spaces of `rows`, one or more for each along the last axis, in world or screen units."""
    x, y = np.array(x), np.array(y)
    climbing = np.flatnonzero(rows if screen else store.channels[c.WORLD][rows] == 0)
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


def world_bounds(store: NodeStore, rows: Rows, *, screen: bool = False) -> Floats:
    """Left, bottom, right and top of the upright rectangle round each node's box."""
    width, height, anchor_x, anchor_y = store.columns[c.BOX][rows].T
    across, up = np.array([[[0], [1], [0], [1]], [[0], [0], [1], [1]]])
    x, y = to_world(store, rows, (across - anchor_x) * width, (up - anchor_y) * height, screen=screen)
    return np.array([x.min(axis=0), y.min(axis=0), x.max(axis=0), y.max(axis=0)])


def screen_scales(store: NodeStore, rows: Rows) -> Floats:
    """How much each node and its ancestors enlarge it, along the axis that they stretch most."""
    scales = np.ones((len(rows), 2))
    while rows.any():
        scales *= store.columns[c.STRETCH][rows, :2]
        rows = parents_of(store, rows)
    return np.abs(scales).max(axis=1)  # type: ignore[no-any-return]


def is_shown(store: NodeStore, rows: Any) -> NDArray[np.bool_]:
    """By the node's own switches, whatever its ancestors'."""
    channels = store.channels
    return channels[c.VISIBLE][rows] * channels[c.ENABLED][rows] * channels[c.LIT][rows] != 0  # type: ignore[no-any-return]


def is_shown_in_tree(store: NodeStore, row: int) -> bool:
    """By its ancestors' switches too."""
    while row and is_shown(store, row):
        row = int(store.parent[row])
    return not row


def hit_test(store: NodeStore, rows: Rows, point: Vector) -> NDArray[np.bool_]:
    """Which nodes have the screen point in their box, and are neither hidden nor clipped away there."""
    generations = [rows]
    links: list[Rows] = []
    while not links or generations[-1].any():
        parents, link = _distinct(parents_of(store, generations[-1]))
        generations.append(parents)
        links.append(link)
    top = len(generations.pop())
    x, y, reached = np.full(top, float(point[0])), np.full(top, float(point[1])), np.ones(top, np.bool_)
    with np.errstate(all="ignore"):
        while len(links) > 1:
            link = links.pop()
            x, y, reached, _ = _enter(store, generations.pop(), x[link], y[link], reached[link])
        [link] = links
        near = _within_reach(store, rows, x.take(link), y.take(link))
        link = link[near]
        _, _, reached, inside = _enter(store, rows[near], x[link], y[link], reached[link])
    hits = np.zeros(len(rows), np.bool_)
    hits[near] = reached & inside
    return hits


def _distinct(rows: Rows) -> tuple[Rows, Rows]:
    """The different rows, and where each of `rows` is among them. Siblings need no sorting."""
    if (rows == rows[:1]).all():
        return rows[:1], np.zeros(len(rows), np.intp)
    return np.unique(rows, return_inverse=True)


def _within_reach(store: NodeStore, rows: Rows, x: Floats, y: Floats) -> Rows:
    """Indices of the nodes whose box could cover its point in the parent's space, however it is turned."""
    width, height, anchor_x, anchor_y = np.abs(store.columns[c.BOX].take(rows, axis=0)).T
    scale_x, scale_y, _, _ = np.abs(store.columns[c.STRETCH].take(rows, axis=0)).T
    left, bottom, _, _ = store.columns[c.POSE].take(rows, axis=0).T
    reach = width * (anchor_x + 1) * scale_x + height * (anchor_y + 1) * scale_y
    return np.flatnonzero(np.maximum(np.abs(x - left), np.abs(y - bottom)) <= reach)


def _enter(store: NodeStore, rows: Rows, x: Floats, y: Floats, reached: Any) -> tuple[Any, ...]:
    """Takes points into the nodes' own spaces. Also gives whether each gets through, and is in the box."""
    pose = pose_of(store.channels, rows)
    x, y = from_parent(pose, x, y, np)
    width, height, anchor_x, anchor_y = store.columns[c.BOX][rows].T
    across, up = x + anchor_x * width, y + anchor_y * height
    inside = (across >= 0) & (across < width) & (up >= 0) & (up < height)
    unclipped = inside | (store.channels[c.CLIP][rows] == 0)
    return x, y, reached & is_shown(store, rows) & unclipped & (pose[3] * pose[4] != 0), inside
