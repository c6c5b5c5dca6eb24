"""The bar of a scrolling widget."""

from collections.abc import Callable

from coir.core.input_events import Touch
from coir.gui.layout.box import Area
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.track import Track

SHORTEST = 2.5
"""In widths of the grip."""


class ScrollBar(Widget):
    """A grip that is wider than the thumb that it shows, so that a finger can find it."""

    is_control = True

    def attach(self, axis: int, track: Track, moved: Callable[[], object]) -> None:
        self._axis, self._track, self._moved = axis, track, moved
        self._thumb = Widget(parent=self, classes="scroll-thumb", blocks_touches=False)
        self._travel = self._grip = 0.0

    @property
    def focusable(self) -> bool:
        return False

    @property
    def acts_while_held(self) -> bool:
        return True

    def follow(self, rail: Area) -> None:
        """`rail` is the strip along which it slides."""
        track, axis = self._track, self._axis
        span, width = rail[2 + axis], rail[3 - axis]
        length = min(max(span * track.view / (track.view + track.limit), width * SHORTEST), span * 0.9)
        self._travel = span - length
        inside = track.clamped(track.position)
        length = max(length - abs(track.position - inside) / 2, min(width, length))
        start = (span - length) * inside / track.limit
        if axis:
            self.place(rail.left, rail.top + start, width, length)
        else:
            self.place(rail.left + start, rail.top, length, width)

    def arrange(self, area: Area) -> None:
        width, length = (area.width, area.height) if self._axis else (area.height, area.width)
        thickness = width * (0.5 if self.states & {"hover", "pressed"} else 0.3)
        edge = width * 0.85 - thickness
        if self._axis:
            self._thumb.place(edge, 0, thickness, length)
        else:
            self._thumb.place(0, edge, length, thickness)

    def refresh(self) -> None:
        for state in "hover", "pressed":
            self._thumb.set_state(state, state in self.states)
        if self._layout_box.size:
            self.arrange(Area(0, 0, *self._layout_box.size))

    def wants_drag(self, touch: Touch) -> bool:
        return True

    def touch_began(self, touch: Touch) -> None:
        self.set_state("pressed", True)
        track = self._track
        track.grab()
        self._grip = self._along(touch) - self._travel * track.clamped(track.position) / (track.limit or 1)

    def touch_moved(self, touch: Touch) -> None:
        if self._travel:
            self._track.go(
                (self._along(touch) - self._grip) / self._travel * self._track.limit, animate=False
            )
            self._moved()

    def touch_ended(self, touch: Touch) -> None:
        self.touch_cancelled(touch)

    def touch_cancelled(self, touch: Touch) -> None:
        self.set_state("pressed", False)
        self._track.release(0)
        self._moved()

    def _along(self, touch: Touch) -> float:
        x, y = (self._parent or self).from_screen(touch.position)
        return -y if self._axis else x
