"""Children that lie on top of each other, each pinned to a place in its parent."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coir.core.kinds import Vector

if TYPE_CHECKING:
    from coir.gui.layout.box import Area
    from coir.gui.widget import Widget

ANCHORS: dict[str, tuple[float | None, float | None]] = {
    "top-left": (0, 0),
    "top": (0.5, 0),
    "top-right": (1, 0),
    "left": (0, 0.5),
    "center": (0.5, 0.5),
    "right": (1, 0.5),
    "bottom-left": (0, 1),
    "bottom": (0.5, 1),
    "bottom-right": (1, 1),
    "fill": (None, None),
    "fill-top": (None, 0),
    "fill-bottom": (None, 1),
    "fill-left": (0, None),
    "fill-right": (1, None),
}
"""Each anchor's position across and down, as fractions of the parent. None stretches along that axis."""


def pin(child: Widget, area: Area, anchor: str = "fill") -> None:
    """Places a child at an anchor. Along an axis that stretches, one with a size of its own is centred."""
    top, right, bottom, left = child._values["margin"]
    room_width, room_height = max(area.width - left - right, 0), max(area.height - top - bottom, 0)
    across, down = ANCHORS[anchor]
    stretched = room_width if across is None else None, room_height if down is None else None
    width, height = child.size_in(area.width, area.height, *stretched)
    child.place(
        area.left + left + (room_width - width) * (0.5 if across is None else across),
        area.top + top + (room_height - height) * (0.5 if down is None else down),
        width,
        height,
    )


def largest(children: list[Widget], width: float, height: float) -> Vector:
    sizes = [_outer_size(child, width, height) for child in children]
    return max((size[0] for size in sizes), default=0), max((size[1] for size in sizes), default=0)


def _outer_size(child: Widget, width: float, height: float) -> Vector:
    """The child's size, including its margins."""
    top, right, bottom, left = child._values["margin"]
    own_width, own_height = child.size_in(width, height)
    return own_width + left + right, own_height + top + bottom
