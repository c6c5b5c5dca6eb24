"""What part of a node's space is on screen."""

from __future__ import annotations

from math import floor, isfinite
from typing import TYPE_CHECKING

from coir.render.viewport import Viewport
from coir.scene.store.node_store import NodeStore
from coir.scene.store.transform import from_parent

if TYPE_CHECKING:
    from coir.scene.nodes.node import Node

View = tuple[float, float, float, float]
"""Left, bottom, right and top."""

_TOO_FAR = 1e15


def visible_area(node: Node) -> View | None:
    """Left, bottom, right and top of the screen in the node's own space, or None if the node is hidden."""
    return view_from(node._store, node._row, node._stage.viewport)


def view_from(store: NodeStore, row: int, viewport: Viewport, pixels: float = 0.0) -> View | None:
    """The upright rectangle round the screen and `pixels` more, in a node's space.

    None if the node is hidden or destroyed, or if its numbers give no such rectangle.
    """
    if not store.is_in_tree(row):
        return None
    x, y, width, height = viewport.visible
    x, y, margin = x + width * 0.5, y + height * 0.5, pixels / viewport.scale
    # From the middle of the screen to its right edge, and to its top.
    right_x, top_y = width * 0.5 + margin, height * 0.5 + margin
    right_y = top_x = 0.0
    lineage = [row]
    while row := int(store.parent[row]):
        lineage.append(row)
    for row in reversed(lineage):
        scale_x, scale_y = store.scale_x[row], store.scale_y[row]
        x, y = x - store.x[row], y - store.y[row]
        if not store.visible[row]:
            return None
        if (degrees := store.rotation[row]) or scale_x != 1.0 or scale_y != 1.0:
            if not (scale_x and scale_y and isfinite(degrees)):
                return None
            pose = 0, 0, degrees, scale_x, scale_y
            x, y = from_parent(pose, x, y)
            right_x, right_y = from_parent(pose, right_x, right_y)
            top_x, top_y = from_parent(pose, top_x, top_y)
    reach_x, reach_y = abs(right_x) + abs(top_x), abs(right_y) + abs(top_y)
    if not abs(x) + abs(y) + reach_x + reach_y < _TOO_FAR:
        return None
    return x - reach_x, y - reach_y, x + reach_x, y + reach_y


def squares_over(view: View, width: float, height: float) -> tuple[int, int, int, int]:
    """The view's edges, rounded outwards to a grid of that size, so that small moves rarely change them."""
    left, bottom, right, top = view
    return floor(left / width), floor(bottom / height), floor(right / width) + 1, floor(top / height) + 1
