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
from coir.gui.widgets.scrolling.navigation import ARROWS, PAGE_KEYS, focusable_in
from coir.gui.widgets.scrolling.page_controller import PageController
from coir.gui.widgets.scrolling.page_dots import PageDots
from coir.gui.widgets.scrolling.scroller import Scroller


class _Pages(ScrollContent):
    def measure(self, width: float, height: float) -> Vector:
        return largest(self.in_flow(), width, height)


class PageView(Scroller):
    """Each child is a page, and fills it. Hidden children do not count."""

    events: ClassVar[Mapping[str, str]] = {**Scroller.events, "change": "The player turned the page."}
    methods = (*Widget.methods, "scroll_to", "next_page", "previous_page")
    two_way = ("page",)
    _content_class = _Pages
    _controller_class = PageController
    _controller: PageController
    changes_fingers = False  # Two fingers that swipe together turn one page.

    direction = Attribute(
        STRING,
        "horizontal",
        "Which way the pages lie.",
        choices=("horizontal", "vertical"),
        affects="content",
    )
    bar = Attribute(BOOL, False, "Whether a scroll bar shows.")
    page = Attribute(
        INT, 0, "From 0. A number past the last page shows the last.", minimum=0, changed="_page_changed"
    )
    dots = Attribute(BOOL, True, "Whether dots show which page it is on.", affects="content")
    dots_size = Attribute(DISTANCE, 40.0, "The thickness of the dots' strip.", minimum=0, affects="content")

    def build(self) -> None:
        super().build()
        self._dots = PageDots(parent=self, width=0, height=0)
        self._dots.chosen = self._controller.choose
        self.container = self._content

    @property
    @declare(INT, 0)
    def page_count(self) -> int:
        """How many pages there are."""
        return len(self._content.in_flow())

    def next_page(self) -> None:
        """Turns to the next page, as the player would. It stops at the last."""
        self._controller.choose(self._controller.current + 1)

    def previous_page(self) -> None:
        """Turns to the previous page, as the player would. It stops at the first."""
        self._controller.choose(self._controller.current - 1)

    # Layout

    def measure(self, width: float, height: float) -> Vector:
        beside, below = self._dots_room()
        page_width, page_height = self._clip_view.size_in(max(width - beside, 0), max(height - below, 0))
        return page_width + beside, page_height + below

    def _arrange_content(self, area: Area) -> None:
        axis, pages, (beside, below) = self._controller.axis, self._content.in_flow(), self._dots_room()
        width, height = max(area.width - beside, 0), max(area.height - below, 0)
        pitch = self._controller.size[axis] + self.gap
        self._content.place(area.left, area.top, width, height)
        for number, page in enumerate(pages):
            left, top = (0, number * pitch) if axis else (number * pitch, 0)
            pin(page, Area(left, top, width, height))
        self._controller.fit_pages(len(pages), pitch)
        self._dots.visible = bool(beside or below)
        if axis:
            self._dots.place(area.left + width, area.top, beside, height)
        else:
            self._dots.place(area.left, area.top + height, width, below)

    def _dots_room(self) -> Vector:
        room = self.dots_size if self.dots and self.page_count > 1 else 0
        return (room, 0) if self._controller.axis else (0, room)

    def _update_view(self) -> None:
        super()._update_view()
        self._dots.show(self._controller.count, self._controller.nearest, self._controller.axis)

    # Turning

    def _page_changed(self) -> None:
        self._controller.glide_to_current()

    def _scroll_to_widget(self, widget: Widget, align: str, animate: bool) -> None:
        pages, controller = self._content.in_flow(), self._controller
        for page in widget.lineage():
            if page in pages:
                controller.go(controller.axis, pages.index(page) * controller.pitch, animate)

    def start_over(self) -> None:
        self._controller.restart()

    def catches_touch(self, touch: Touch) -> bool:
        return super().catches_touch(touch) and not self._dots.hit_test(touch.position)

    def touch_cancelled(self, touch: Touch) -> None:
        self._controller.cancel_drag()

    def handle_wheel(self, notches: Vector) -> bool:
        return self._controller.turn_by_wheel(-notches[1] if self._controller.axis else notches[0])

    # Keys

    @property
    def focusable(self) -> bool:
        """It takes the focus itself while the page has no control, so that keys can still turn it."""
        if "disabled" in self.states or self.page_count < 2:
            return False
        return "focused" in self.states or self._first_control() is None

    def nudge(self, direction: str) -> bool:
        (axis, step), manager = ARROWS[direction], self.window.root.focus_manager
        focused, page = manager.focused, self._current_page()
        if focused is None or page is None:
            return False
        if beyond := manager.neighbour(focused, direction, within=page):
            beyond.focus()
            return True
        return axis == self._controller.axis and self._turn_by_key(step)

    def handle_key(self, key: KeyPressed) -> bool:
        views = PAGE_KEYS.get(key.key, 0)
        step = math.copysign(self.page_count if math.isinf(views) else 1, views)
        return bool(views) and self._turn_by_key(int(step))

    def conceals(self, widget: Widget) -> bool:
        pages = self._content.in_flow()
        return any(page in pages and page is not self._current_page() for page in widget.lineage())

    def _turn_by_key(self, step: int) -> bool:
        turned = self._controller.choose(self._controller.current + step)
        if turned and self._alive:
            (self._first_control() or self).focus()
        return turned

    def _current_page(self) -> Widget | None:
        pages = self._content.in_flow()
        return pages[self._controller.current] if pages else None

    def _first_control(self) -> Widget | None:
        page = self._current_page()
        return page if page is None or page.focusable else next(focusable_in(page), None)
