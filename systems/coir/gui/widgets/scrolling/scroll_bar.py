"""The bars of a scrolling widget."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coir.core.input_events import Touch
from coir.gui.layout.box import Area
from coir.gui.widget import Widget

if TYPE_CHECKING:
    from coir.gui.widgets.scrolling.controller import ScrollController
    from coir.gui.widgets.scrolling.scroller import Scroller

SHORTEST = 2.5
"""The least length of a bar, in multiples of its width."""


class ScrollBars:
    """Creates the bar of an axis when there is first something to scroll, and keeps it in place."""

    def __init__(self, widget: Scroller, controller: ScrollController) -> None:
        self._widget, self._controller = widget, controller
        self.by_axis: dict[int, ScrollBar] = {}
        self._tracks: dict[int, Area] = {}

    def invalidate_tracks(self) -> None:
        self._tracks = {}

    def update(self, bleed: float) -> None:
        for axis, position in enumerate(self._controller.positions):
            wanted = bool(position.limit and position.view and self._widget.bar)
            if wanted and axis not in self.by_axis:
                self.by_axis[axis] = self._create(axis)
            if (bar := self.by_axis.get(axis)) is None:
                continue
            if bar._layout_box.takes_room != wanted:
                bar.visible = wanted
            if wanted:
                self._tracks[axis] = track = self._tracks.get(axis) or self._track(axis, bleed)
                bar.place_in(track)

    def _create(self, axis: int) -> ScrollBar:
        widget = self._widget
        container, widget.container = widget.container, widget  # A bar does not scroll with the children.
        try:
            bar = ScrollBar(parent=widget, width=0, height=0)  # With a fixed size, it causes no layout.
        finally:
            widget.container = container
        bar.attach(self._controller, axis)
        return bar

    def _track(self, axis: int, bleed: float) -> Area:
        """The strip that a bar slides in. It lies beside the content if an ancestor's padding has room."""
        widget, view = self._widget, self._controller.size
        size, side, outside = widget.bar_size, "right" if axis else "bottom", widget.bar_size * 0.6
        own, *outer = (getattr(each.padding, side) >= outside for each in widget.lineage())
        across = view[1 - axis] - size + outside * (bleed >= outside and not own and any(outer))
        end = max(size * 0.3, min(widget.radius, view[axis] / 4) * 0.6)
        corner = size / 2 if self._controller.positions[1 - axis].limit else 0
        length = max(view[axis] - 2 * end - corner, 0)
        return Area(across, end, size, length) if axis else Area(end, across, length, size)


class ScrollBar(Widget):
    """The part that a finger drags. It is wider than its visible thumb, so that it is easy to hit."""

    is_control = True

    def attach(self, controller: ScrollController, axis: int) -> None:
        self._controller, self._axis, self._scroll = controller, axis, controller.positions[axis]
        self._thumb = Widget(parent=self, classes="scroll-thumb", blocks_touches=False)
        self._travel = self._grabbed_at = 0.0

    @property
    def focusable(self) -> bool:
        return False

    @property
    def acts_while_held(self) -> bool:
        return True

    def place_in(self, track: Area) -> None:
        scroll, axis = self._scroll, self._axis
        span, width = track[2 + axis], track[3 - axis]
        length = min(max(span * scroll.view / (scroll.view + scroll.limit), width * SHORTEST), span * 0.9)
        self._travel = span - length
        inside = scroll.clamped(scroll.offset)
        length = max(length - abs(scroll.offset - inside) / 2, min(width, length))
        start = (span - length) * inside / scroll.limit
        if axis:
            self.place(track.left, track.top + start, width, length)
        else:
            self.place(track.left + start, track.top, length, width)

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
        scroll = self._scroll
        scroll.grab()
        self._grabbed_at = self._along(touch) - self._travel * scroll.clamped(scroll.offset) / (
            scroll.limit or 1
        )

    def touch_moved(self, touch: Touch) -> None:
        if self._travel:
            self._scroll.go(
                (self._along(touch) - self._grabbed_at) / self._travel * self._scroll.limit, animate=False
            )
            self._controller.moved()

    def touch_ended(self, touch: Touch) -> None:
        self.touch_cancelled(touch)

    def touch_cancelled(self, touch: Touch) -> None:
        self.set_state("pressed", False)
        self._scroll.release(0)
        self._controller.moved()

    def _along(self, touch: Touch) -> float:
        x, y = (self._parent or self).from_screen(touch.position)
        return -y if self._axis else x
