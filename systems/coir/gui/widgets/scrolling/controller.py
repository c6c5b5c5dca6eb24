"""Moves a scrolling widget: owns its two scroll positions, and advances them each frame."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coir.core.kinds import Vector
from coir.core.lifetime import Handle
from coir.gui.layout.box import Area
from coir.gui.widgets.scrolling.position import ScrollPosition, Target

if TYPE_CHECKING:
    from coir.gui.widgets.scrolling.scroller import Scroller

AXES = {"vertical": (1,), "horizontal": (0,), "both": (1, 0)}
"""The axes along which each direction scrolls, with the main axis first. 0 is x and 1 is y."""


class ScrollController:
    """It has a frame listener only while the content moves."""

    def __init__(self, widget: Scroller) -> None:
        self._widget = widget
        self._listener: Handle | None = None
        self.positions = ScrollPosition(), ScrollPosition()
        self.size: Vector = (0, 0)
        self.area = Area(0, 0, 0, 0)
        """The widget's box inside its padding, as of the last layout."""

    @property
    def axes(self) -> tuple[int, ...]:
        return AXES[self._widget.direction]

    @property
    def axis(self) -> int:
        return AXES[self._widget.direction][0]

    @property
    def main(self) -> ScrollPosition:
        return self.positions[self.axis]

    def settled(self, axis: int) -> ScrollPosition:
        """The position along an axis, after any pending layout."""
        self._widget._gui.settle()
        return self.positions[axis]

    def resize(self, size: Vector, area: Area) -> None:
        self.size, self.area = size, area
        for axis in {0, 1}.difference(self.axes):
            self.positions[axis].fit(size[axis], 0)

    def fit(self, axis: int, content_length: float, *, sticky: bool = False) -> None:
        """Takes the content's length. The padding scrolls with the content, so it is added."""
        view = self.size[axis]
        self.positions[axis].fit(view, content_length + view - self.area[2 + axis], sticky=sticky)

    def go(self, axis: int, offset: float, animate: bool) -> None:
        if self._widget._layout_box.is_arranged:
            self.settled(axis).go(offset, animate=animate)
            self._widget.invalidate()
        else:
            self.follow(axis, lambda: offset, animate)

    def follow(self, axis: int, target: Target, animate: bool) -> None:
        position = self.positions[axis]
        position.follow(target, animate=animate and position.view > 0)
        self._widget.invalidate()

    def push(self, axis: int, distance: float) -> bool:
        """Glides further by a distance. Returns False if it is at that end, or a finger holds it."""
        position = self.positions[axis]
        if moves := position.can_go(distance) and not position.held:
            self.go(axis, position.destination + distance, animate=True)
        return moves

    def grab(self) -> None:
        for axis in self.axes:
            self.positions[axis].grab()

    def release(self, velocity: Vector) -> None:
        for position, speed in zip(self.positions, velocity, strict=True):
            position.release(speed)
        self._widget.invalidate()

    def hidden(self, axis: int) -> Vector:
        """How much content is hidden before the view, and after it."""
        position = self.positions[axis]
        return position.offset, position.limit - position.offset

    def moved(self) -> None:
        self._widget.invalidate()
        self._widget.fire("scroll")

    def update_listener(self) -> None:
        moving = self.positions[0].moving or self.positions[1].moving
        if moving and self._listener is None:
            widget = self._widget
            self._listener = widget.window.engine.on_update(self._advance, real_time=True, owner=widget)
        elif not moving and self._listener is not None:
            self._listener.cancel()
            self._listener = None

    def _advance(self, dt: float) -> None:
        for position in self.positions:
            position.advance(dt)
        self.update_listener()
        self.moved()
