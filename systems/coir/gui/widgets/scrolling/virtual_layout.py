"""Lays out a list or grid of any length, with rows only for the items in view."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from coir.core.kinds import Vector
from coir.core.observable import ListChange
from coir.gui.widgets.scrolling.clip_view import ClipView
from coir.gui.widgets.scrolling.controller import ScrollController
from coir.gui.widgets.scrolling.lines import Lines
from coir.gui.widgets.scrolling.list_row import ListRow
from coir.gui.widgets.scrolling.position import Span
from coir.gui.widgets.scrolling.row_pool import RowPool
from coir.scene.access import stage_of

if TYPE_CHECKING:
    from coir.gui.widgets.scrolling.list_view import GridView, ListView

SHORTEST_ROW = 8.0
MOST_PASSES = 200
NEAR_ORIGIN = 2048
"""Rows lie this near to their parent's origin, where a 32-bit float is exact to a thousandth of a pixel."""


class VirtualList:
    """Lengths run along the direction of scrolling, and breadths across it."""

    def __init__(
        self, view: ListView, controller: ScrollController, clip_view: ClipView, pool: RowPool
    ) -> None:
        self._view, self._controller, self._clip_view, self._pool = view, controller, clip_view, pool
        self._lines = Lines()
        self._row_breadth = self._preferred_breadth = self._requested_length = 0.0
        self._measured_for: object = None
        self._valid_offsets: Span = (0, 0)
        """While the scroll offset stays in this range, the same rows are in view."""
        self._anchored_at = 0.0
        """The scroll offset at which the anchor was chosen."""
        self._placed = self._filling = False
        self.pinned: int | None = None
        """The index of an item that gets a row even if it is out of view."""

    @property
    def item_count(self) -> int:
        return self._lines.item_count

    @property
    def pitch(self) -> float:
        """The length of a line with its gap, or 0 until a row has been measured."""
        return self._lines.extents.pitch

    def span_of(self, index: int) -> Span:
        extents = self._lines.extents
        line = max(min(index // self._lines.per_line, extents.count - 1), 0)
        start = self._controller.area[self._controller.axis] + extents.start(line)
        return start, start + extents.length(line) - self._view.gap

    # Changes

    def invalidate(self) -> None:
        """Makes the next `update` choose and place the rows again."""
        self._valid_offsets, self._placed = (0, 0), False

    def invalidate_row_size(self) -> None:
        self._measured_for = None

    def splice(self, change: ListChange) -> None:
        """Follows an edit of the items. The rows in view stay in place, unless the list is at its start."""
        lines, position, sticky = self._lines, self._controller.main, self._view.stick_to_end
        if sticky:
            position.stick_if_at_end()
        if position.offset > 0 or sticky:
            if position.offset != self._anchored_at and self.pitch:  # It scrolled since its layout.
                padding = self._controller.area[self._controller.axis]
                lines.anchor_in(lines.extents.line_at(position.offset - padding))
            position.shift(lines.splice(change))
        else:
            lines.splice(change)
            lines.anchor = 0
        self._anchored_at = position.offset

    def row_changed(self, row: ListRow) -> None:
        """A uniform list takes a new row length only when all the rows in view have it."""
        if self._filling or row.index < 0 or (length := self._length_of(row)) == row.length:
            return
        if not self._view.uniform:
            row.length = None
        elif all(self._length_of(other) == length for other in self._pool.rows.values()):
            self._reset_lines(self._lines.per_line, length)
        self.invalidate()
        self._view.invalidate()

    # Measuring

    def measure(self, room: Vector) -> Vector:
        axis = self._controller.axis
        if not self.pitch:
            self.measure_row(room[1 - axis])
        self._requested_length = self._preferred_length()
        length, breadth = (
            min(self._requested_length, room[axis]),
            min(self._preferred_breadth, room[1 - axis]),
        )
        return (breadth, length) if axis else (length, breadth)

    def measure_row(self, room: float) -> None:
        """Sizes all the lines from the first row in view, given that much room across the list."""
        view, axis, gap = self._view, self._controller.axis, self._view.gap
        if len(view.items) != self.item_count:
            view.reload()
        key = room, axis, gap, view.uniform, view._gui.theme, self._columns
        if key == self._measured_for or not self.item_count:
            return
        self._measured_for = key
        row = self._pool.acquire(self._lines.anchor)
        cell = max(row.measure(math.inf, math.inf)[1 - axis], SHORTEST_ROW)
        per_line = self._columns or self._cells_that_fit(room, cell)
        self._row_breadth = max((room + gap) / per_line - gap, 0) if room < math.inf else cell
        if (breadth := self._breadth_for(cell)) != self._preferred_breadth:
            self._preferred_breadth = breadth
            view.invalidate_layout()
        self._reset_lines(per_line, self._length_of(row))

    @property
    def _columns(self) -> int:
        """0 means as many as fit."""
        return 1

    def _cells_that_fit(self, room: float, cell: float) -> int:
        gap = self._view.gap
        return max(int((room + gap) / (cell + gap) + 1e-6), 1) if room < math.inf else 1

    def _breadth_for(self, cell: float) -> float:
        return cell

    def _reset_lines(self, per_line: int, pitch: float) -> None:
        self._controller.main.shift(self._lines.reset(per_line, pitch))
        for row in self._pool.rows.values():
            row.length = None

    def _length_of(self, row: ListRow) -> float:
        """The gap is included."""
        return max(row.length_in(self._controller.axis, self._row_breadth), SHORTEST_ROW) + self._view.gap

    def _content_length(self) -> float:
        extents = self._lines.extents
        return max(extents.start(extents.count) - self._view.gap, 0)

    def _preferred_length(self) -> float:
        """At most one screen, so that a list inside a ScrollView still reuses its rows."""
        return min(self._content_length(), stage_of(self._view).viewport.visible[2 + self._controller.axis])

    # Choosing and placing rows

    def update(self) -> None:
        position, (start, end) = self._controller.main, self._valid_offsets
        if not start <= position.offset < end:
            self._filling = True
            try:
                focused = self._pool.focused_row()
                self._fill(focused)
                self._place_rows(focused)
                if (length := self._preferred_length()) != self._requested_length:
                    self._requested_length = length
                    self._view.invalidate_layout()
            finally:
                self._filling = False
        self._anchored_at = position.offset

    def _fill(self, focused: ListRow | None) -> None:
        """Gives rows to the lines in view. Measuring a line moves others, so it repeats until none moves."""
        controller, lines, extents, uniform = (
            self._controller,
            self._lines,
            self._lines.extents,
            self._view.uniform,
        )
        axis, in_view = controller.axis, range(0)
        position, padding = controller.positions[axis], controller.area[axis]
        for passes in range(MOST_PASSES):
            controller.fit(axis, self._content_length(), sticky=self._view.stick_to_end)
            if not (lines.item_count and extents.pitch):
                break
            top, anchor = position.offset - padding, lines.anchor_line
            in_view = range(extents.line_at(top), extents.line_at(top + position.view) + 1)
            # After an edit, the length of the anchor's line is an estimate, so it may still reach the view.
            unsure = not (passes or uniform) and position.offset == self._anchored_at and anchor < in_view[0]
            if unsure:
                in_view = range(anchor, in_view.stop)
            elif anchor not in in_view:
                lines.anchor_in(in_view[0])
            wanted = self._wanted_lines(in_view, focused)
            self._pool.keep_only([index for line in wanted for index in lines.items_in(line)])
            if uniform or not (self._measure_lines() or unsure):
                break
        if in_view:
            first, last = in_view[0], in_view[-1]
            lines.anchor_in(first)
            starts = [extents.start(line) + padding for line in (first, first + 1, last, last + 1)]
            self._valid_offsets = (
                max(starts[0], starts[2] - position.view),
                min(starts[1], starts[3] - position.view),
            )

    def _wanted_lines(self, in_view: range, focused: ListRow | None) -> Iterable[int]:
        """The focused line and its neighbours keep their rows, so that an arrow always has a row to go to."""
        kept = [self.pinned, focused.index if focused else None, self._pool.awaiting_focus]
        if kept == [None, None, None]:
            return in_view
        per_line, count = self._lines.per_line, self._lines.extents.count
        near = (index // per_line + step for index in kept if index is not None for step in (-1, 0, 1))
        return sorted({*in_view, *(line for line in near if 0 <= line < count)})

    def _measure_lines(self) -> bool:
        """Returns whether the length of any line has changed."""
        lengths: dict[int, float] = {}
        for index, row in self._pool.rows.items():
            row.length = row.length or self._length_of(row)
            line = index // self._lines.per_line
            lengths[line] = max(lengths.get(line, 0), row.length)
        moved, changed = self._lines.measure(lengths)
        self._controller.main.shift(moved)
        return changed

    def _place_rows(self, focused: ListRow | None) -> None:
        view, axis, extents, per_line = (
            self._view,
            self._controller.axis,
            self._lines.extents,
            self._lines.per_line,
        )
        gap, breadth = view.gap, self._row_breadth
        origin, offset = self._clip_view.origin[axis], self._controller.positions[axis].offset
        if abs(offset - origin) > NEAR_ORIGIN or not self._placed:
            origin, self._placed = self._clip_view.snapped(offset // NEAR_ORIGIN * NEAR_ORIGIN), False
            self._clip_view.origin = (0, origin) if axis else (origin, 0)
        everything = not (self._placed and view.uniform)
        self._placed = True
        for index, row in self._pool.rows.items():
            if everything or row.length is None:
                line, cell = divmod(index, per_line)
                along, across = extents.start(line) - origin, cell * (breadth + gap)
                length = extents.length(line)
                row.length = row.length or length
                row.set_selected(row.index == view.selected_index)
                row.z = row is focused
                if axis:
                    row.place(across, along, breadth, length - gap)
                else:
                    row.place(along, across, length - gap, breadth)
        self._pool.trim(len(self._pool.rows) + per_line)


class VirtualGrid(VirtualList):
    _view: GridView

    @property
    def _columns(self) -> int:
        return self._view.columns

    def _breadth_for(self, cell: float) -> float:
        gap = self._view.gap
        if self._columns or not self._controller.axis:
            return (self._columns or 1) * (cell + gap) - gap
        return min(self.item_count * (cell + gap) - gap, stage_of(self._view).viewport.visible.width)
