"""Turns one finger's touch into scrolling."""

from enum import IntEnum

from coir.core.input_events import Touch
from coir.core.kinds import Vector
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.controller import ScrollController


class Claim(IntEnum):
    """How much use a scroller has for a drag."""

    NONE = 0
    OTHER_AXIS = 1
    AT_END = 2
    FOLLOWS = 3


class ScrollDrag:
    def __init__(self, widget: Widget, controller: ScrollController) -> None:
        self._widget, self._controller = widget, controller
        self._finger: Vector = (0, 0)
        self._dragged = False
        self.is_tap = False
        """Whether the touch has not become a drag, and did not begin by stopping a fling."""

    def claim(self, touch: Touch) -> Claim:
        start, now, positions = (
            self.local(touch.start),
            self.local(touch.position),
            self._controller.positions,
        )
        axis = int(abs(now[1] - start[1]) > abs(now[0] - start[0]))
        if positions[axis].limit:
            return Claim.FOLLOWS if positions[axis].can_go(start[axis] - now[axis]) else Claim.AT_END
        return Claim.OTHER_AXIS if positions[1 - axis].limit else Claim.NONE

    def recognize(self) -> None:
        """Notes that the finger has moved too far for a tap."""
        self._dragged, self.is_tap = True, False

    def begin(self, touch: Touch) -> None:
        self._finger = self.local(touch.start)
        self._dragged = touch.position != touch.start
        self.is_tap = not (self._dragged or self._widget.catches_touch(touch))
        self._controller.grab()
        if self._dragged:
            self._widget.touch_moved(touch)

    def move(self, touch: Touch) -> None:
        before, self._finger = self._finger, self.local(touch.position)
        for axis in self._controller.axes:
            self._controller.positions[axis].drag(before[axis] - self._finger[axis])
        self._controller.moved()

    def end(self, touch: Touch) -> None:
        (x, y), (across, up) = touch.position, touch.velocity
        here, ahead = self.local((x, y)), self.local((x + across, y + up))
        self._controller.release((here[0] - ahead[0], here[1] - ahead[1]) if self._dragged else (0, 0))

    def local(self, screen_point: Vector) -> Vector:
        """From the widget's middle, with y down."""
        x, y = self._widget.from_screen(screen_point)
        return x, -y
