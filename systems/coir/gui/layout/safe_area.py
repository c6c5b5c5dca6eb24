"""Finds where a widget reaches under a notch or a system bar."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coir.gui.kinds import Edges
from coir.render.viewport import Viewport

if TYPE_CHECKING:
    from coir.gui.layout.box import LayoutBox


def safe_insets(viewport: Viewport) -> Edges:
    """How much of each side of the screen a notch or bar covers."""
    screen, safe = viewport.visible, viewport.safe
    return Edges(screen.top - safe.top, screen.right - safe.right, safe.y - screen.y, safe.x - screen.x)


def unsafe_sides(box: LayoutBox, insets: Edges) -> tuple[bool, ...]:
    """For each side, clockwise from the top, whether the box reaches out of the safe area."""
    return tuple(gap < inset - 0.01 for gap, inset in zip(_gaps(box), insets, strict=True))


def _gaps(box: LayoutBox) -> Edges:
    """The distances from the box's margins to its window's edges, ignoring actions and transitions."""
    (width, height), (top, right, bottom, left) = box.size or (0, 0), box.values["margin"]
    width, height = width + left + right, height + top + bottom
    x, y = (right - left) / 2, (top - bottom) / 2
    while parent := box.parent:
        x, y, box = x + box.center[0], y + box.center[1], parent
        if box.widget.clip and box.size:  # Clipped content is only seen once it has scrolled inside.
            across, down = abs(box.size[0] - width) / 2, abs(box.size[1] - height) / 2
            x, y = min(max(x, -across), across), min(max(y, -down), down)
    room_width, room_height = box.size or (0, 0)
    across, down = (room_width - width) / 2, (room_height - height) / 2
    return Edges(down - y, across - x, down + y, across + x)
