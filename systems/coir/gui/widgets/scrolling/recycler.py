"""Works out which items are in view, and where their rows go."""

from __future__ import annotations

import math
from collections.abc import Iterable

from coir.core.kinds import BOOL, Vector
from coir.core.observable import ListChange
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.extents import Extents
from coir.gui.widgets.scrolling.list_row import ListRow
from coir.gui.widgets.scrolling.row_pool import RowPool, index_after
from coir.gui.widgets.scrolling.scroll_area import Span

SHORTEST_ROW = 8.0
MOST_PASSES = 200
NEAR_ORIGIN = 2048
"""Rows lie this near to their parent's origin, where a 32-bit float is exact to a thousandth of a pixel."""


class Recycler(RowPool):
    """It lays its rows in lines: one row to a line, or in a grid several."""

    uniform = Attribute(BOOL, True, "Whether all rows are as long as the first.", affects="content")
    stick_to_end = Attribute(BOOL, False, "Opens at the end, and follows new items while it is there.")

    def build(self) -> None:
        super().build()
        self._sheet.size = 0, 0  # A fixed size keeps the coming and going of rows out of the window's layout.
        self._extents = Extents()
        self._count, self._per_line = 0, 1
        self._breadth = self._natural_breadth = self._asked = 0.0
        self._measured_for: object = None
        self._in_view: Span = (0, 0)
        """While the view stays within this stretch of the content, the rows need no work."""
        self._placed = False
        self._anchor = 0
        """The item that stays where it is when others change."""
        self._anchored_at = 0.0
        """The offset for which the anchor was chosen."""
        self._kept: int | None = None
        """An item that needs a row, in view or not."""
        self._filling = False
        self._follow_items()

    def reload(self) -> None:
        """Reads the items again, after a change that they did not announce."""
        self._items_changed(ListChange(0, self._count, len(self.items)))

    # Changes of the data

    def _items_replaced(self) -> None:
        self.reload()

    def _items_changed(self, change: ListChange) -> None:
        _, removed, added = change
        if self._count + added - removed != len(self.items):  # Another watcher has edited them meanwhile.
            _, removed, added = change = ListChange(0, self._count, len(self.items))
        old_count = self._count
        for part in self._split(change):
            self._count += part.added - part.removed
            self._splice_lines(part)
            self._renumber(part)
        if removed == old_count:
            self._measured_for = None
        self._rework()
        self.invalidate_layout()
        self._items_moved(change, old_count)

    def _splice_lines(self, change: ListChange) -> None:
        """Keeps the anchor in its place. Only the lines that go are summed, since many edits may follow."""
        extents, track, per_line = self._extents, self._tracks[self._axis], self._per_line
        first, removed, added = change
        if per_line > 1:  # Later lines get other items, and their old lengths are the best guess.
            first = min(extents.count, self._line_count())
            removed, added = extents.count - first, self._line_count() - first
        if self.stick_to_end:
            track.keep_to_end()
        if track.position > 0 or self.stick_to_end:
            if track.position != self._anchored_at and extents.pitch:  # It has moved since its last layout.
                self._anchor_in(extents.line_at(track.position - self._area[self._axis]))
            old = self._anchor // per_line
            self._anchor = max(min(index_after(self._anchor, change), self._count - 1), 0)
            new = self._anchor // per_line
            if per_line > 1:
                gained = extents.excess(old, new) - extents.excess(new, old)
            else:
                gained = -extents.excess(min(first, new), min(first + removed, old))
            track.shift((new - old) * extents.pitch + gained)
        else:
            self._anchor = 0
        self._anchored_at = track.position
        extents.splice(first, removed, added)

    def _anchor_in(self, line: int) -> None:
        """An anchor that is in the line stays, so that an edit and its undoing leave a grid as it was."""
        if self._anchor // self._per_line != line:
            self._anchor = line * self._per_line

    def _items_moved(self, change: ListChange, old_count: int) -> None:
        """For a subclass that holds indices."""

    # Layout

    def measure(self, width: float, height: float) -> Vector:
        axis, room = self._axis, (width, height)
        if not self._extents.pitch:
            self._measure_rows(room[1 - axis])
        self._asked = self._wanted_length()
        length, breadth = min(self._asked, room[axis]), min(self._natural_breadth, room[1 - axis])
        return (breadth, length) if axis else (length, breadth)

    def yields(self, axis: int) -> bool:
        return True

    def _wanted_length(self) -> float:
        """No more than the screen, so that a list inside a ScrollView still recycles."""
        return min(self._content_length(), self._stage.viewport.visible[2 + self._axis])

    def _content_length(self) -> float:
        return max(self._extents.start(self._extents.count) - self._values["gap"], 0)

    def _line_count(self) -> int:
        return -(-self._count // self._per_line)

    def _cells_in(self, room: float, cell: float) -> int:
        return 1

    def _breadth_for(self, room: float, cell: float) -> float:
        return cell

    def _arrange_content(self, area: Area) -> None:
        self._sheet.place(area.left, area.top, 0, 0)
        self._measure_rows(area[3 - self._axis])
        self._in_view, self._placed = (0, 0), False

    def _measure_rows(self, room: float) -> None:
        """Works out the lines from one row: the first in view."""
        if len(self.items) != self._count:
            self.reload()
        axis, gap = self._axis, self.gap
        key = room, axis, gap, self.uniform, self._gui.theme, self._values.get("columns")
        if key == self._measured_for or not self._count:
            return
        self._measured_for = key
        row = self._rows.get(self._anchor) or self._take_row(self._anchor)
        cell = max(row.measure(math.inf, math.inf)[1 - axis], SHORTEST_ROW)
        before = self._extents.start(self._anchor // self._per_line)
        self._per_line = self._cells_in(room, cell)
        self._breadth = max((room + gap) / self._per_line - gap, 0) if room < math.inf else cell
        if (natural := self._breadth_for(room, cell)) != self._natural_breadth:
            self._natural_breadth = natural
            self.invalidate_layout()
        self._use_pitch(self._length_of(row), before)

    def _use_pitch(self, pitch: float, anchor_start: float) -> None:
        self._extents = Extents(self._line_count(), pitch)
        self._tracks[self._axis].shift(self._extents.start(self._anchor // self._per_line) - anchor_start)
        for row in self._rows.values():
            row.length = None

    def _length_of(self, row: ListRow) -> float:
        """With the gap."""
        return max(row.length_in(self._axis, self._breadth), SHORTEST_ROW) + self.gap

    def _row_changed(self, row: ListRow) -> None:
        """Equal rows take a new length when all those in view agree on it."""
        if self._filling or row.index < 0 or (length := self._length_of(row)) == row.length:
            return
        if not self.uniform:
            row.length = None
        elif all(self._length_of(other) == length for other in self._rows.values()):
            self._use_pitch(length, self._extents.start(self._anchor // self._per_line))
        self._rework()

    def _rework(self) -> None:
        self._in_view, self._placed = (0, 0), False
        self.invalidate()

    def _show(self) -> None:
        track = self._tracks[self._axis]
        if len(self.items) != self._count:
            self.reload()
            return
        start, end = self._in_view
        if not (start <= track.position < end):
            self._filling = True
            try:
                self._fill()
            finally:
                self._filling = False
        self._anchored_at = track.position
        super()._show()
        self._restore_focus()

    # Rows

    def _fill(self) -> None:
        """Measuring a line moves the others, so it goes on until the lines in view are all measured."""
        axis, extents, per_line = self._axis, self._extents, self._per_line
        track, lead, lines = self._tracks[axis], self._area[axis], range(0)
        focused = self._focused_row()
        for passes in range(MOST_PASSES):
            self._fit(axis, self._content_length(), sticky=self.stick_to_end)
            if not (self._count and extents.pitch):
                break
            top = track.position - lead
            lines = range(extents.line_at(top), extents.line_at(top + track.view) + 1)
            anchor_line = self._anchor // per_line
            # After an edit, the anchor's line may only seem to end above the view: its length is a guess.
            unsure = not (passes or self.uniform) and track.position == self._anchored_at
            if unsure := unsure and anchor_line < lines[0]:
                lines = range(anchor_line, lines.stop)
            elif anchor_line not in lines:
                self._anchor = lines[0] * per_line
            self._hold_lines(self._wanted_lines(lines, focused))
            if self.uniform or not (self._measure_lines() or unsure):
                break
        if lines:
            self._anchor_in(lines[0])
            starts = [
                extents.start(line) + lead for line in (lines[0], lines[0] + 1, lines[-1], lines[-1] + 1)
            ]
            self._in_view = max(starts[0], starts[2] - track.view), min(starts[1], starts[3] - track.view)
        self._place_rows(focused)
        if self._wanted_length() != self._asked:
            self._asked = self._wanted_length()
            self.invalidate_layout()

    def _wanted_lines(self, in_view: range, focused: ListRow | None) -> Iterable[int]:
        """The focus keeps its line and those beside it, so that a key always has somewhere to go."""
        kept = [
            self._kept,
            focused.index if focused else None,
            self._lost_focus[0] if self._lost_focus else None,
        ]
        if kept == [None, None, None]:
            return in_view
        near = (index // self._per_line + step for index in kept if index is not None for step in (-1, 0, 1))
        return sorted({*in_view, *(line for line in near if 0 <= line < self._extents.count)})

    def _hold_lines(self, lines: Iterable[int]) -> None:
        per_line = self._per_line
        wanted = [
            index
            for line in lines
            for index in range(line * per_line, min((line + 1) * per_line, self._count))
        ]
        self._hold_rows(wanted)

    def _measure_lines(self) -> bool:
        """Returns whether any had another length than was thought."""
        lengths: dict[int, float] = {}
        for index, row in self._rows.items():
            row.length = row.length or self._length_of(row)
            lengths[index // self._per_line] = max(lengths.get(index // self._per_line, 0), row.length)
        growths = {line: self._extents.measure(line, length) for line, length in lengths.items()}
        anchor = self._anchor // self._per_line
        self._tracks[self._axis].shift(sum(growth for line, growth in growths.items() if line < anchor))
        return any(growths.values())

    def _place_rows(self, focused: ListRow | None) -> None:
        axis, extents, gap, breadth = self._axis, self._extents, self.gap, self._breadth
        origin, position = self._origin[axis], self._tracks[axis].position
        if abs(position - origin) > NEAR_ORIGIN or not self._placed:
            origin, self._placed = self._snapped(position // NEAR_ORIGIN * NEAR_ORIGIN), False
            self._origin = (0, origin) if axis else (origin, 0)
        everything = not (self._placed and self.uniform)
        self._placed = True
        for index, row in self._rows.items():
            if everything or row.length is None:
                line, cell = divmod(index, self._per_line)
                along, across = extents.start(line) - origin, cell * (breadth + gap)
                length = extents.length(line)
                row.length = row.length or length
                self._mark(row)
                row.z = row is focused
                if axis:
                    row.place(across, along, breadth, length - gap)
                else:
                    row.place(along, across, length - gap, breadth)
        self._tidy_rows(len(self._rows) + self._per_line)

    def _mark(self, row: ListRow) -> None:
        """Gives a row that is being placed its states."""

    def _span_of_item(self, index: int) -> Span:
        line = max(min(index // self._per_line, self._extents.count - 1), 0)
        start = self._area[self._axis] + self._extents.start(line)
        return start, start + self._extents.length(line) - self.gap

    # The focus

    def reveal(self, widget: Widget) -> None:
        if row := self._focused_row():
            row.handled = True
        super().reveal(widget)
        self._rework()
