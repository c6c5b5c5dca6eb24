"""What the arrows and the page keys do in a scrolling widget."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.clip_view import ClipView
from coir.gui.widgets.scrolling.controller import ScrollController

if TYPE_CHECKING:
    from coir.gui.widgets.scrolling.scroller import Scroller

ARROWS = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}
"""The axis and the sign of each direction."""
PAGE_KEYS = {"pageup": -0.9, "pagedown": 0.9, "home": -math.inf, "end": math.inf}
"""How far each key scrolls, in lengths of the view."""


class KeyNavigation:
    """Its methods return whether they used the key."""

    def __init__(self, widget: Scroller, controller: ScrollController, clip_view: ClipView) -> None:
        self._widget, self._controller, self._clip_view = widget, controller, clip_view

    def arrow(self, direction: str) -> bool:
        """Moves the focus to the next control inside, or scrolls if none is within reach."""
        (axis, sign), manager = ARROWS[direction], self._widget.window.root.focus_manager
        if (focused := manager.focused) is None:
            return False
        beyond = manager.neighbour(focused, direction, within=self._widget)
        scrolls = beyond is None or self._skips_content(focused, beyond, axis, sign)
        if scrolls and self._controller.push(axis, sign * self._widget.scroll_step):
            return True
        if beyond is not None:
            manager.move_to(beyond)
        return beyond is not None

    def page(self, key: str) -> bool:
        """Scrolls. If a control inside has the focus, the focus moves to one that is then in view."""
        widget, controller, position = self._widget, self._controller, self._controller.main
        if key not in PAGE_KEYS or not position.limit:
            return False
        views, has_focus = PAGE_KEYS[key], "focused" in widget.states
        goal = position.destination + views * (position.view or 1)
        controller.follow(controller.axis, lambda: goal, animate=has_focus)
        if not has_focus:
            widget._gui.settle()
            if in_view := [
                each for each in focusable_in(self._clip_view.content) if not widget.conceals(each)
            ]:
                in_view[0 if views < 0 else -1].focus()
        return True

    def _skips_content(self, focused: Widget, beyond: Widget, axis: int, sign: int) -> bool:
        """Whether moving the focus to `beyond` would scroll past content that the player has not seen."""
        position, (start, end) = self._controller.positions[axis], self._clip_view.span_of(beyond, axis)
        here_start, here_end = self._clip_view.span_of(focused, axis)
        if sign > 0:
            return start - max(here_end, position.destination) > position.view
        return min(here_start, position.destination + position.view) - end > position.view


def focusable_in(widget: Widget) -> Iterator[Widget]:
    """The visible widgets below it that can take the focus, in the order of the layout."""
    for child in widget.laid_out():
        if child.focusable:
            yield child
        yield from focusable_in(child)
