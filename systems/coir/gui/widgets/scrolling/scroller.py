"""The base of widgets that scroll: what fingers, the wheel and keys do to them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import ClassVar

from coir.core.input_events import KeyPressed, Touch
from coir.core.kinds import Vector
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.aimed_area import AimedArea

WAYS = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}
PAGE_KEYS = {"pageup": -0.9, "pagedown": 0.9, "home": -math.inf, "end": math.inf}
"""In lengths of the view."""


class Scroller(AimedArea):
    """The base of ScrollView, ListView, GridView and PageView."""

    changes_fingers: ClassVar[bool] = True

    _finger: Vector = (0, 0)
    _dragged = False
    """Whether the finger that holds it has moved too far for a tap."""
    _may_click = False

    # Fingers and the wheel

    @property
    def solid(self) -> bool:
        return self._values["blocks_touches"] or super().solid

    def catches_touch(self, touch: Touch) -> bool:
        flying = any(track.flying for track in self._tracks)
        return flying and not any(part.hit_test(touch.position) for part in self._fixed_controls())

    def wants_drag(self, touch: Touch) -> bool:
        """Of nested scrollers, the innermost of those with the best claim takes it."""
        claim, self._dragged, self._may_click = self._claim(touch), True, False
        return claim > 0 and all(claim >= outer._claim(touch) for outer in self._outer_scrollers())

    def yields_drag(self, touch: Touch) -> bool:
        return self._claim(touch) == 1

    def touch_began(self, touch: Touch) -> None:
        self._finger = self._local(touch.start)
        self._dragged = touch.position != touch.start
        self._may_click = not (self._dragged or self.catches_touch(touch))
        for axis in self._axes:
            self._tracks[axis].grab()
        if self._dragged:
            self.touch_moved(touch)

    def touch_moved(self, touch: Touch) -> None:
        before, self._finger = self._finger, self._local(touch.position)
        for axis in self._axes:
            self._tracks[axis].drag(before[axis] - self._finger[axis])
        self._moved()

    def touch_ended(self, touch: Touch) -> None:
        (x, y), (across, up) = touch.position, touch.velocity
        here, ahead = self._local((x, y)), self._local((x + across, y + up))
        self._let_go((here[0] - ahead[0], here[1] - ahead[1]) if self._dragged else (0, 0))
        if self._may_click and self.interactive:
            self.click()

    def touch_cancelled(self, touch: Touch) -> None:
        self._let_go((0, 0))

    def handle_wheel(self, notches: Vector) -> bool:
        ways = [notches[0], -notches[1]]
        if self._axes == (0,) and not any(outer._tracks[1].limit for outer in self._outer_scrollers()):
            ways[0] = ways[0] or ways[1]
        return self._push(0, ways[0] * self.scroll_step) | self._push(1, ways[1] * self.scroll_step)

    def _fixed_controls(self) -> list[Widget]:
        """Those that do not move with the content, and so can be aimed at while it flies."""
        return [*self._bars.values()]

    def _let_go(self, velocity: Vector) -> None:
        for track, speed in zip(self._tracks, velocity, strict=True):
            track.release(speed)
        self.invalidate()

    def _claim(self, touch: Touch) -> int:
        """3 if it can follow the drag, 2 if it is at that end, and 1 if it only scrolls the other way."""
        start, now = self._local(touch.start), self._local(touch.position)
        axis = int(abs(now[1] - start[1]) > abs(now[0] - start[0]))
        if self._tracks[axis].limit:
            return 3 if self._tracks[axis].can_go(start[axis] - now[axis]) else 2
        return int(self._tracks[1 - axis].limit > 0)

    def _push(self, axis: int, distance: float, *, animate: bool = True) -> bool:
        """Returns whether there was room to."""
        track = self._tracks[axis]
        if moves := track.can_go(distance) and not track.held:
            self._go(axis, track.destination + distance, animate)
        return moves

    def _local(self, screen_point: Vector) -> Vector:
        """With y down."""
        x, y = self.from_screen(screen_point)
        return x, -y

    def _outer_scrollers(self) -> Iterator[Scroller]:
        return (outer for outer in self.lineage() if isinstance(outer, Scroller) and outer is not self)

    # Keys and the focus

    @property
    def focusable(self) -> bool:
        if super().focusable:
            return True
        scrolls = (self._tracks[0].limit or self._tracks[1].limit) and "disabled" not in self.states
        return bool(scrolls) and ("focused" in self.states or next(focusable_in(self._sheet), None) is None)

    def nudge(self, direction: str) -> bool:
        (axis, way), keeper = WAYS[direction], self.window.root.focus_keeper
        if (focused := keeper.focused) is None:
            return False
        beyond = keeper.neighbour(focused, direction, within=self)
        scrolls = beyond is None or self._skips_content(focused, beyond, axis, way)
        if scrolls and self._push(axis, way * self.scroll_step):
            return True
        if beyond is not None:
            keeper.move_to(beyond)
        return beyond is not None

    def handle_key(self, key: KeyPressed) -> bool:
        track = self._tracks[self._axis]
        if key.key not in PAGE_KEYS or not track.limit:
            return False
        views = PAGE_KEYS[key.key]
        goal = track.destination + views * (track.view or 1)
        if "focused" in self.states:
            self._follow(self._axis, lambda: goal, animate=True)
            return True
        self._follow(self._axis, lambda: goal, animate=False)
        self._gui.settle()
        if in_view := [widget for widget in focusable_in(self._sheet) if not self.conceals(widget)]:
            in_view[0 if views < 0 else -1].focus()
        return True

    def reveal(self, widget: Widget) -> None:
        self._bring_widget(widget, "nearest", animate=self._tracks[self._axis].view > 0)

    def conceals(self, widget: Widget) -> bool:
        for axis in self._axes:
            track, (start, end) = self._tracks[axis], self._span_of(widget, axis)
            if end <= track.position + 0.5 or start >= track.position + track.view - 0.5:
                return True
        return False

    def _skips_content(self, focused: Widget, beyond: Widget, axis: int, way: int) -> bool:
        """Whether moving the focus there would scroll past something unseen."""
        track, (start, end) = self._tracks[axis], self._span_of(beyond, axis)
        here_start, here_end = self._span_of(focused, axis)
        if way > 0:
            return start - max(here_end, track.destination) > track.view
        return min(here_start, track.destination + track.view) - end > track.view


def focusable_in(widget: Widget) -> Iterator[Widget]:
    """The visible widgets below it that can take the focus, in the order of the layout."""
    for child in widget.laid_out():
        if isinstance(child, Widget):
            if child.focusable:
                yield child
            yield from focusable_in(child)
