"""The scroll controller of a PageView, which comes to rest only on whole pages."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from coir.core.kinds import Vector
from coir.gui.widgets.scrolling.controller import ScrollController
from coir.gui.widgets.scrolling.position import Target
from coir.scene.access import stage_of

if TYPE_CHECKING:
    from coir.gui.widgets.scrolling.page_view import PageView

FLICK_VIEWS = 0.35
"""A finger that lifts at this many views a second turns the page, however short its drag."""
LEAST_DRAG_PAGES = 0.05
"""After a drag shorter than this, the pages finish the turn that they were making."""
WHEEL_PAUSE = 0.25
"""The least seconds between two turns by the wheel. A touchpad sends many notches for one swipe."""


class PageController(ScrollController):
    _widget: PageView

    def __init__(self, widget: PageView) -> None:
        super().__init__(widget)
        self.pitch, self.count = 0.0, 0
        """The distance between pages and their number, as of the last layout."""
        self._clock = stage_of(widget).clock
        self._first_frame = self._clock.frame
        self._wheel_time, self._wheel_sign = -math.inf, 0
        self._grabbed = 0, 0.0
        """The current page and the offset when a finger took hold."""

    @property
    def current(self) -> int:
        """The page that is shown or being turned to."""
        return self._clamped(self._widget.page)

    @property
    def nearest(self) -> int:
        return round(self.main.clamped(self.main.offset) / self.pitch) if self.pitch else 0

    def fit_pages(self, count: int, pitch: float) -> None:
        self.main.fit(self.size[self.axis], count * pitch - self._widget.gap)
        if (pitch, count) != (self.pitch, self.count):
            self.pitch, self.count = pitch, count
            self._go_to_current(animate=False)

    def restart(self) -> None:
        """Turns in this frame jump instead of gliding, as they do in the widget's first frame."""
        self._first_frame = self._clock.frame
        self.glide_to_current()

    def glide_to_current(self) -> None:
        if not self.main.held:
            self.main.go(self.current * self.pitch, animate=self._clock.frame != self._first_frame)
        self._widget.invalidate()

    def choose(self, page: int) -> bool:
        """Turns as the player would, unless a binding refuses. Returns whether another page was asked for."""
        before = self.current
        if (page := self._clamped(page)) != before:
            self._widget.commit("page", page)
        self.glide_to_current()
        return page != before

    def turn_by_wheel(self, notches: float) -> bool:
        sign, now = (notches > 0) - (notches < 0), self._clock.real_time
        if sign and (sign != self._wheel_sign or now - self._wheel_time > WHEEL_PAUSE):
            self._wheel_time, self._wheel_sign = now, sign
            return self.choose(self.current + sign)
        return bool(sign)

    def go(self, axis: int, offset: float, animate: bool) -> None:
        position = self.settled(axis)
        if axis == self.axis and self.pitch:
            self.choose(round(position.clamped(offset) / self.pitch))
            self._go_to_current(animate)

    def follow(self, axis: int, target: Target, animate: bool) -> None:
        self.go(axis, target(), animate)

    def grab(self) -> None:
        self._grabbed = self.current, self.main.offset
        super().grab()

    def release(self, velocity: Vector) -> None:
        """A flick counts from the page that was being turned to, however far that glide had come."""
        position, speed, page = self.main, velocity[self.axis], self.current
        grabbed_page, grabbed_at = self._grabbed
        dragged = (position.offset - grabbed_at) / (self.pitch or 1)
        flicked = abs(speed) > position.view * FLICK_VIEWS
        super().release((0, 0))
        if flicked:
            page += math.floor(dragged) + 1 if speed > 0 else math.ceil(dragged) - 1
        elif abs(dragged) >= LEAST_DRAG_PAGES and page == grabbed_page:
            page = max(page, self.nearest) if dragged > 0 else min(page, self.nearest)
        self.choose(page)
        if flicked:
            position.boost(speed)

    def cancel_drag(self) -> None:
        super().release((0, 0))
        self.glide_to_current()

    def hidden(self, axis: int) -> Vector:
        if axis != self.axis:
            return 0, 0
        # The bleed must not uncover the neighbouring pages, which lie `gap` away.
        overlap = max(2 * self._widget.bleed - self._widget.gap, 0)
        hidden = abs(self.main.offset - self.nearest * self.pitch) + overlap / 8
        return hidden, hidden

    def _go_to_current(self, animate: bool) -> None:
        self.main.go(self.current * self.pitch, animate=animate)
        self._grabbed = self.current, self.main.offset

    def _clamped(self, page: int) -> int:
        return max(min(page, self._widget.page_count - 1), 0)
