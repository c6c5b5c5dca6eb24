"""Pages that are swiped through, one at a time."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import ClassVar

from coir.core.input_events import KeyPressed, Touch
from coir.core.kinds import BOOL, INT, STRING, Vector
from coir.core.properties import declare
from coir.gui.kinds import DISTANCE
from coir.gui.layout.anchors import largest, pin
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.clip_view import ScrollContent
from coir.gui.widgets.scrolling.page_dots import PageDots
from coir.gui.widgets.scrolling.scroll_area import Span
from coir.gui.widgets.scrolling.scroller import PAGE_KEYS, WAYS, Scroller, focusable_in
from coir.gui.widgets.scrolling.track import Aim

FLICK_VIEWS = 0.35
"""A finger that leaves at this many views a second turns the page, however short its way."""
LEAST_DRAG_PAGES = 0.05
"""A finger that moves the pages less than this leaves them to finish the turn that they were making."""
WHEEL_PAUSE = 0.25
"""Seconds. A touchpad sends many notches for one swipe."""


class _Pages(ScrollContent):
    def measure(self, width: float, height: float) -> Vector:
        return largest(self.in_flow(), width, height)


class PageView(Scroller):
    """Each child is a page, and fills it. Hidden children do not count."""

    events: ClassVar[Mapping[str, str]] = {**Scroller.events, "change": "The player turned the page."}
    methods = (*Widget.methods, "scroll_to", "next_page", "previous_page")
    two_way = ("page",)
    sheet_class = _Pages
    changes_fingers = False  # Two fingers that swipe together turn one page.

    direction = Attribute(
        STRING,
        "horizontal",
        "Which way the pages lie.",
        choices=("horizontal", "vertical"),
        affects="content",
    )
    bar = Attribute(BOOL, False, "Whether a scroll bar shows.")
    page = Attribute(INT, 0, "From 0. One past the last shows the last.", minimum=0, changed="_turn")
    dots = Attribute(BOOL, True, "Whether dots show which page it is on.", affects="content")
    dots_size = Attribute(DISTANCE, 40.0, "Of the strip that the dots take.", minimum=0, affects="content")

    def build(self) -> None:
        super().build()
        self._dots = PageDots(parent=self, width=0, height=0)
        self._dots.chosen = self._choose
        self.container = self._sheet
        self._pitch, self._pages = 0.0, 0
        self._wheeled_at, self._wheel_way = -math.inf, 0
        self._grabbed = 0, 0.0
        """The page that it was on or turning to when a finger took hold, and its offset then."""
        self._built_in_frame = self._stage.clock.frame

    @property
    @declare(INT, 0)
    def page_count(self) -> int:
        """How many pages there are."""
        return len(self._sheet.in_flow())

    def next_page(self) -> None:
        """Turns on as the player would. It stops at the last."""
        self._choose(self._current() + 1)

    def previous_page(self) -> None:
        """Turns back as the player would. It stops at the first."""
        self._choose(self._current() - 1)

    # Layout

    def measure(self, width: float, height: float) -> Vector:
        beside, below = self._dots_room()
        page_width, page_height = self._viewport.size_in(max(width - beside, 0), max(height - below, 0))
        return page_width + beside, page_height + below

    def _arrange_content(self, area: Area) -> None:
        axis, pages, (beside, below) = self._axis, self._sheet.in_flow(), self._dots_room()
        width, height = max(area.width - beside, 0), max(area.height - below, 0)
        pitch = self._size[axis] + self.gap
        self._sheet.place(area.left, area.top, width, height)
        for number, page in enumerate(pages):
            left, top = (0, number * pitch) if axis else (number * pitch, 0)
            pin(page, Area(left, top, width, height))
        self._tracks[axis].fit(self._size[axis], len(pages) * pitch - self.gap)
        if (pitch, len(pages)) != (self._pitch, self._pages):
            self._pitch, self._pages = pitch, len(pages)
            self._tracks[axis].go(self._current() * pitch, animate=False)
            self._grabbed = self._current(), self._tracks[axis].position
        self._dots.visible = bool(beside or below)
        if axis:
            self._dots.place(area.left + width, area.top, beside, height)
        else:
            self._dots.place(area.left, area.top + height, width, below)

    def _dots_room(self) -> Vector:
        room = self.dots_size if self.dots and self.page_count > 1 else 0
        return (room, 0) if self._axis else (0, room)

    def _show(self) -> None:
        super()._show()
        self._dots.show(self._pages, self._nearest(), self._axis)

    def _hidden(self, axis: int) -> Span:
        if axis != self._axis:
            return 0, 0
        off = abs(self._tracks[axis].position - self._nearest() * self._pitch)
        hidden = off + max(2 * self.bleed - self.gap, 0) / 8
        return hidden, hidden

    # Turning

    def _current(self) -> int:
        return max(min(self.page, self.page_count - 1), 0)

    def _nearest(self) -> int:
        track = self._tracks[self._axis]
        return round(track.clamped(track.position) / self._pitch) if self._pitch else 0

    def _turn(self) -> None:
        track = self._tracks[self._axis]
        if not track.held:
            track.go(self._current() * self._pitch, animate=self._stage.clock.frame != self._built_in_frame)
        self.invalidate()

    def _choose(self, page: int) -> bool:
        """Returns whether it is another page. A binding may refuse it, so the glide goes by `page`."""
        before = self._current()
        if (page := max(min(page, self.page_count - 1), 0)) != before:
            self.commit("page", page)
        self._turn()
        return page != before

    def _go(self, axis: int, offset: float, animate: bool) -> None:
        """It rests only on whole pages."""
        track = self._settled(axis)
        if axis == self._axis and self._pitch:
            self._choose(round(track.clamped(offset) / self._pitch))
            track.go(self._current() * self._pitch, animate=animate)
            self._grabbed = self._current(), track.position

    def _follow(self, axis: int, aim: Aim, animate: bool) -> None:
        self._go(axis, aim(), animate)

    def _bring_widget(self, widget: Widget, align: str, animate: bool) -> None:
        pages = self._sheet.in_flow()
        for page in widget.lineage():
            if page in pages:
                self._go(self._axis, pages.index(page) * self._pitch, animate)

    def start_over(self) -> None:
        self._built_in_frame = self._stage.clock.frame
        self._turn()

    # Fingers and the wheel

    def touch_began(self, touch: Touch) -> None:
        self._grabbed = self._current(), self._tracks[self._axis].position
        super().touch_began(touch)

    def touch_cancelled(self, touch: Touch) -> None:
        super()._let_go((0, 0))
        self._turn()

    def _fixed_controls(self) -> list[Widget]:
        return [*super()._fixed_controls(), self._dots]

    def _let_go(self, velocity: Vector) -> None:
        """A flick counts from the page that it was turning to, however far the glide had come."""
        track, speed, page = self._tracks[self._axis], velocity[self._axis], self._current()
        grabbed_page, grabbed_at = self._grabbed
        dragged = (track.position - grabbed_at) / (self._pitch or 1)
        flicked = abs(speed) > track.view * FLICK_VIEWS
        super()._let_go((0, 0))
        if flicked:
            page += math.floor(dragged) + 1 if speed > 0 else math.ceil(dragged) - 1
        elif abs(dragged) >= LEAST_DRAG_PAGES and page == grabbed_page:
            page = max(page, self._nearest()) if dragged > 0 else min(page, self._nearest())
        self._choose(page)
        if flicked:
            track.hurry(speed)

    def handle_wheel(self, notches: Vector) -> bool:
        along, now = -notches[1] if self._axis else notches[0], self._stage.clock.real_time
        way = (along > 0) - (along < 0)
        if way and (way != self._wheel_way or now - self._wheeled_at > WHEEL_PAUSE):
            self._wheeled_at, self._wheel_way = now, way
            return self._choose(self._current() + way)
        return bool(way)

    # Keys

    @property
    def focusable(self) -> bool:
        """While the page has no control, so that keys can still turn it."""
        if "disabled" in self.states or self.page_count < 2:
            return False
        return "focused" in self.states or self._first_control() is None

    def nudge(self, direction: str) -> bool:
        (axis, way), keeper = WAYS[direction], self.window.root.focus_keeper
        focused, pages = keeper.focused, self._sheet.in_flow()
        if focused is None or not pages:
            return False
        page: Widget = pages[self._current()]  # type: ignore[assignment]
        if beyond := keeper.neighbour(focused, direction, within=page):
            beyond.focus()
            return True
        return axis == self._axis and self._turn_by_key(way)

    def handle_key(self, key: KeyPressed) -> bool:
        views = PAGE_KEYS.get(key.key, 0)
        way = math.copysign(self.page_count if math.isinf(views) else 1, views)
        return bool(views) and self._turn_by_key(int(way))

    def conceals(self, widget: Widget) -> bool:
        pages = self._sheet.in_flow()
        return any(page in pages and page is not pages[self._current()] for page in widget.lineage())

    def _turn_by_key(self, way: int) -> bool:
        turned = self._choose(self._current() + way)
        if turned and self._alive:
            (self._first_control() or self).focus()
        return turned

    def _first_control(self) -> Widget | None:
        pages = self._sheet.in_flow()
        if not (pages and isinstance(page := pages[self._current()], Widget)):
            return None
        return page if page.focusable else next(focusable_in(page), None)
