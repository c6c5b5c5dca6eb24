"""Scrolls to a place: an offset, an end, or a widget."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

from coir.core.bad_numbers import usable
from coir.core.errors import BadValueError, suggest
from coir.core.kinds import FLOAT, VECTOR
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.scroll_area import ScrollArea, Span
from coir.gui.widgets.scrolling.track import Aim, far_end

ALIGNMENTS = {"nearest": None, "start": 0.0, "center": 0.5, "end": 1.0}


class AimedArea(ScrollArea):
    methods: ClassVar[tuple[str, ...]] = (*ScrollArea.methods, "scroll_to", "scroll_by")

    def scroll_to(self, target: Any, *, align: str = "nearest", animate: bool = True) -> None:
        """Goes to an offset, a pair of them, "start", "end", or a widget inside it."""
        if isinstance(target, Widget):
            if target is self or self not in target.lineage():
                raise BadValueError(f"{target!r} is not inside {self!r}", "Give one of its own widgets.")
            self._gui.settle()
            self._bring_widget(target, align, animate)
        elif isinstance(target, str) and target in ("start", "end"):
            self._follow(self._axis, far_end if target == "end" else float, animate)
        else:
            for axis, offset in self._offsets(target):
                self._go(axis, offset, animate)

    def scroll_by(self, distance: Any, *, animate: bool = True) -> None:
        """Goes on by a distance, or a pair of them, from where it is heading."""
        for axis, way in self._offsets(distance):
            self._go(axis, self._settled(axis).destination + way, animate)

    def start_over(self) -> None:
        self.scroll_to((0, 0), animate=False)

    def _bring_widget(self, widget: Widget, align: str, animate: bool) -> None:
        for axis in self._axes:
            span = self._span_of(widget, axis)
            if not usable(*span):  # A widget at a bad position is nowhere.
                continue
            if aim := self._aim_at(axis, lambda span=span: span, align):  # type: ignore[misc]
                self._go(axis, aim(), animate)
        self.invalidate()

    def _aim_at(self, axis: int, span: Callable[[], Span], align: str) -> Aim | None:
        """None if it is in view already, and nothing more is asked."""
        if align not in ALIGNMENTS:
            raise BadValueError(f"align cannot be {align!r}", suggest(str(align), ALIGNMENTS))
        track, share, margin = self._tracks[axis], ALIGNMENTS[align], 0.0
        if share is None:
            start, end = span()
            margin = max(min(self.scroll_step / 3, (track.view - end + start) / 2), 0)
            if start - margin < track.destination or end - start > track.view:
                share = 0
            elif end + margin > track.destination + track.view:
                share = 1
            else:
                return None

        def aim() -> float:
            start, end = span()
            return start - margin - (track.view - end + start - 2 * margin) * share

        return aim

    def _span_of(self, widget: Widget, axis: int) -> Span:
        """Along the content. One in a nested scroller counts as where that will bring it."""
        start, end = self._edges_of(widget, axis)
        for outer in widget.lineage():
            if outer is self:
                break
            if isinstance(outer, ScrollArea) and outer is not widget:
                least, most = self._edges_of(outer, axis)
                length = min(end - start, most - least)
                start = min(max(start, least), most - length)
                end = start + length
        return start, end

    def _edges_of(self, widget: Widget, axis: int) -> Span:
        width, height = widget._layout_box.size or (0, 0)
        sheet, shift = self._sheet, self._origin[axis] + self._size[axis] / 2
        corners = (sheet.from_screen(widget.to_screen((width * side, height * side))) for side in (-0.5, 0.5))
        first, second = (
            shift + (-y - sheet._layout_box.center[1] if axis else x + sheet._layout_box.center[0])
            for x, y in corners
        )
        return min(first, second), max(first, second)

    def _offsets(self, given: Any) -> list[tuple[int, float]]:
        try:
            if hasattr(given, "__len__"):
                return list(enumerate(VECTOR.coerce(given)))
            return [(self._axis, FLOAT.coerce(given))]
        except (TypeError, ValueError):
            remedy = 'Give a number or two. scroll_to also takes "start", "end" or a widget.'
            raise BadValueError(f"{given!r} is not a place to scroll to", remedy) from None
