"""What part of a node's space is on screen."""

import math

from coir.core.geometry import Rect
from coir.render import columns as c
from coir.scene.node import Node
from coir.scene.transform import from_parent

_TOO_FAR = 1e15


def at_rest(node: Node) -> bool:
    """Whether it is visible, and its space is its parent's."""
    store, row = node._store, node._row
    if store.x[row] or store.y[row] or store.rotation[row]:
        return False
    cells = store.cells
    return bool(cells[c.SCALE_X][row] == cells[c.SCALE_Y][row] == cells[c.VISIBLE][row] == 1.0)


def view_from(node: Node) -> Rect | None:
    """The upright rectangle round the screen, in the node's space. None if nothing of the node can show."""
    screen = node._stage.viewport.visible
    # From the middle of the screen to its right edge, and to its top.
    right_x, top_y = screen.width * 0.5, screen.height * 0.5
    right_y = top_x = 0.0
    x, y = screen.x + right_x, screen.y + top_y
    store = node._store
    scales_x, scales_y, visible = store.cells[c.SCALE_X], store.cells[c.SCALE_Y], store.cells[c.VISIBLE]
    for above in reversed(node._lineage()):
        row = above._row
        scale_x, scale_y = scales_x[row], scales_y[row]
        x, y = x - store.x[row], y - store.y[row]
        if not visible[row]:
            return None
        if (degrees := store.rotation[row]) or scale_x != 1.0 or scale_y != 1.0:
            if not (scale_x and scale_y and math.isfinite(degrees)):
                return None
            pose = 0, 0, degrees, scale_x, scale_y
            x, y = from_parent(pose, x, y)
            right_x, right_y = from_parent(pose, right_x, right_y)
            top_x, top_y = from_parent(pose, top_x, top_y)
    reach_x, reach_y = abs(right_x) + abs(top_x), abs(right_y) + abs(top_y)
    if not abs(x) + abs(y) + reach_x + reach_y < _TOO_FAR:
        return None
    return Rect(x - reach_x, y - reach_y, 2.0 * reach_x, 2.0 * reach_y)


def squares_over(view: Rect, width: float, height: float) -> tuple[int, int, int, int]:
    """Left, bottom, right and top, in steps of that size from the origin. Small moves rarely change them."""
    left, bottom = view.x / width, view.y / height
    right, top = left + view.width / width, bottom + view.height / height
    return math.floor(left), math.floor(bottom), math.floor(right) + 1, math.floor(top) + 1
