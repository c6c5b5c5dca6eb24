"""The part of a widget that measures and places it, and caches the results."""

from __future__ import annotations

import math
from collections.abc import Mapping
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from coir.core.bad_numbers import usable
from coir.core.kinds import Vector
from coir.gui.kinds import Edges, Length, Percent
from coir.gui.layout.anchors import pin
from coir.gui.layout.safe_area import safe_insets, unsafe_sides

if TYPE_CHECKING:
    from coir.gui.layout.queue import LayoutQueue
    from coir.gui.widget import Widget

ALIGNS = ("start", "center", "end", "stretch")
_CACHE_SIZE = 16
_EPSILON = 1e-9
_EMPTY: Mapping[Any, Any] = {}
"""Shared by all empty caches. Caches are replaced, never edited, so a box of fixed size allocates none."""
Constraints = tuple[float, float, float | None, float | None]
"""The arguments of `size_in`."""
_widths = itemgetter("min_width", "width", "max_width")
_heights = itemgetter("min_height", "height", "max_height")


class Area(NamedTuple):
    """A rectangle measured from a widget's top left, with y down."""

    left: float
    top: float
    width: float
    height: float


class LayoutBox:
    """Applies a widget's sizes, margin and padding round its `measure`, `arrange` and `yields` methods."""

    def __init__(
        self, widget: Widget, parent: LayoutBox | None, values: Mapping[str, Any], queue: LayoutQueue
    ) -> None:
        self.widget = widget
        self.parent = parent
        """None for the root of a window."""
        self.values = values
        self.size: Vector | None = None
        """None until the widget is first placed."""
        self.center: Vector = (0, 0)
        """The position that layout gave the widget. An action or the game may have moved it from there."""
        self.is_arranged = False
        self.takes_room = True
        self.is_stretched = False
        """True during a `measure` of which only the height is used, because the width is already known."""
        self._queue = queue
        self._unsafe_sides: tuple[bool, ...] = (False, False, False, False)
        self._sizes: Mapping[Constraints, tuple[Vector, bool]] = _EMPTY
        """The results of `size_in`, each with whether it depends on the available height."""
        self._sizes_overflowed = False
        """Whether `_sizes` has dropped entries, so that it cannot prove that the size is unchanged."""
        self._content_sizes: Mapping[tuple[float, bool], list[tuple[float, float, Vector]]] = _EMPTY
        """The results of `measure` by available width, each after the range of heights for which it holds."""
        self._yields: Mapping[int, bool] = _EMPTY
        """The result of `yields` by axis. Without this cache, the cost grows as the square of the depth."""

    # Measuring

    def size_in(self, constraints: Constraints) -> Vector:
        values, queue = self.values, self._queue
        if (
            type(values["width"]) is type(values["height"]) is float
            and values["max_width"] is values["max_height"] is None
        ):
            return values["width"], values["height"]
        if queue.needs_measure:
            queue.measure_pending()
        if self.widget in queue.needs_refresh:
            queue.refresh(self.widget)
        if cached := self._sizes.get(constraints):
            size, uses_height = cached
            queue.uses_of_height += uses_height
            return size
        uses = queue.uses_of_height
        size = self._compute_size(*constraints)
        if len(self._sizes) > _CACHE_SIZE:
            self._sizes, self._sizes_overflowed = _EMPTY, True
        self._sizes = {**self._sizes, constraints: (size, queue.uses_of_height != uses)}
        return size

    def can_shrink(self, axis: int) -> bool:
        if self.values["height" if axis else "width"] is not None:
            return False
        if (result := self._yields.get(axis)) is None:
            result = self.widget.yields(axis)
            self._yields = {**self._yields, axis: result}
        return result

    def has_percentage_width(self) -> bool:
        return Percent in map(type, _widths(self.values))

    def _compute_size(
        self, room_width: float, room_height: float, width: float | None, height: float | None
    ) -> Vector:
        values, margin, heights = self.values, self.values["margin"], _heights(self.values)
        least_width, width, most_width = _limits(_widths(values), width, room_width)
        least_height, height, most_height = _limits(heights, height, room_height)
        self._queue.uses_of_height += Percent in map(type, heights)
        if width is not None and height is not None:
            return width, height
        top, right, bottom, left = self._padding()
        across = min(room_width - margin.left - margin.right, most_width) if width is None else width
        down = min(room_height - margin.top - margin.bottom, most_height) if height is None else height
        content_width, content_height = self._content_size(
            max(across - left - right, 0), max(down - top - bottom, 0), width is not None
        )
        return (
            max(min(content_width + left + right, most_width), least_width) if width is None else width,
            max(min(content_height + top + bottom, most_height), least_height) if height is None else height,
        )

    def _content_size(self, across: float, down: float, stretched: bool) -> Vector:
        """Content that left height unused has the same size in less. That keeps nested layouts linear."""
        queue, known = self._queue, self._content_sizes.get((across, stretched), [])
        for least, most, size in known:
            if least - _EPSILON <= down <= most + _EPSILON:
                queue.uses_of_height += least == most
                return size
        uses, self.is_stretched = queue.uses_of_height, stretched
        try:
            size = self.widget.measure(across, down)
            if not usable(*size):
                self.widget.report_bad_number("measure", size)
                size = 0, 0
        except Exception as error:
            size = 0, 0
            queue.failed(self.widget, error)
        self.is_stretched = False
        if len(self._content_sizes) > _CACHE_SIZE:
            self._content_sizes = _EMPTY
        least = min(size[1], down) if queue.uses_of_height == uses else down
        known = [*known[-_CACHE_SIZE:], (least, down, size)]
        self._content_sizes = {**self._content_sizes, (across, stretched): known}
        return size

    def _padding(self) -> Edges:
        padding: Edges = self.values["padding"]
        if not self.values["safe_area"]:
            return padding
        sides = zip(padding, safe_insets(self.widget._gui.stage.viewport), self._unsafe_sides, strict=True)
        return Edges(*(own + inset * (unsafe or self.parent is None) for own, inset, unsafe in sides))

    # Placing

    def place(self, left: float, top: float, width: float, height: float) -> None:
        """Moves the widget by the change in its centre, so an offset from an action is kept."""
        widget = self.widget
        x, y = self.parent.widget.point_at(left + width / 2, top + height / 2)  # type: ignore[union-attr]
        if not math.isfinite(x + y):  # Since moves are relative, one NaN would stay for good.
            widget.report_bad_number("place", (left, top, width, height))
            (x, y), (width, height) = self.center, self.size or (0.0, 0.0)
        if (x, y) != self.center:
            (now_x, now_y), (old_x, old_y) = widget.position, self.center
            widget.position, self.center = (now_x - old_x + x, now_y - old_y + y), (x, y)
        self.resize(width, height)
        if not self.is_arranged:
            self.arrange()

    def resize(self, width: float, height: float) -> None:
        if (width, height) != self.size:
            self.size, self.is_arranged = (width, height), False
            self.widget._set_node_size(width, height)

    def arrange(self) -> None:
        """Has the widget arrange its content, and then pins its anchored children."""
        if self.size is None:
            return
        widget, queue = self.widget, self._queue
        if widget in queue.needs_refresh:
            queue.refresh(widget)
        self.is_arranged = True
        if self.values["safe_area"] and self.parent:
            queue.safe_area_widgets[widget] = None
        top, right, bottom, left = self._padding()
        area = Area(left, top, max(self.size[0] - left - right, 0), max(self.size[1] - top - bottom, 0))
        try:
            widget.arrange(area)
        except Exception as error:
            queue.failed(widget, error)
        for child in widget.laid_out():
            if (anchor := child._values["anchor"]) != "none":
                pin(child, area, anchor)

    def mark_arranged(self) -> None:
        """Counts this box and all inside it as arranged, whether or not they are."""
        self.is_arranged = True
        for child in self.widget.laid_out():
            child._layout_box.mark_arranged()

    # Following changes

    def invalidate(self) -> None:
        """Clears the caches of this box and its ancestors, up to the first that has a fixed size."""
        box = self
        while (box.is_arranged or box._content_sizes or box._sizes or box._yields) and box.widget.alive:
            box._clear_caches()
            if box.parent is None or type(box.values["width"]) is type(box.values["height"]) is float:
                self._queue.needs_arrange[box.widget] = None
                return
            box = box.parent

    def remeasure(self) -> None:
        """Repeats the cached calls of `size_in`, and tells the parent only if a result differs."""
        sizes, overflowed = self._sizes, self._sizes_overflowed
        self._clear_caches()
        self._queue.needs_arrange[self.widget] = None
        for constraints in sizes:
            self.size_in(constraints)
        if (overflowed or self._sizes != sizes) and self.parent:
            self.parent.widget._child_resized()

    def follow_safe_area(self) -> None:
        """Runs after a layout, because the safe-area padding depends on where the box was placed."""
        insets = safe_insets(self.widget._gui.stage.viewport)
        if not (self.values["safe_area"] and any(insets)):
            return
        if (sides := unsafe_sides(self, insets)) != self._unsafe_sides:
            self._unsafe_sides = sides
            self.invalidate()

    def _clear_caches(self) -> None:
        self.is_arranged = self._sizes_overflowed = False
        self._content_sizes = self._sizes = self._yields = _EMPTY


def _limits(
    lengths: tuple[Length, ...], given: float | None, room: float
) -> tuple[float, float | None, float]:
    """Resolves (minimum, size, maximum) to numbers. The size is None if the content must decide it."""
    least, size, most = lengths
    if type(least) is Percent or type(size) is Percent or type(most) is Percent:
        least, size, most = _resolved(least, room), _resolved(size, room), _resolved(most, room)
    # An exact size wins over a minimum, which is often only a default from the theme.
    if least is None or type(lengths[1]) is float:
        least = 0
    if most is None:
        most = math.inf
    if size is None:
        size = given
    return least, None if size is None else max(min(size, most), least), most


def _resolved(length: Length, room: float) -> float | None:
    if not isinstance(length, Percent):
        return length
    return length.share * room if room < math.inf else None
