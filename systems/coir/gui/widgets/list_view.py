"""Lists and grids that hold widgets only for the items in view."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from coir.core.errors import BadValueError
from coir.core.kinds import BOOL, INT, Vector
from coir.core.observable import ListChange
from coir.core.properties import declare
from coir.gui.box import Area
from coir.gui.kinds import ANY
from coir.gui.styled import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.extents import Extents
from coir.gui.widgets.item_source import ItemSource
from coir.gui.widgets.list_row import ListRow
from coir.gui.widgets.scroller import Scroller, Span, focusable_in

if TYPE_CHECKING:
    from coir.gui.markup.blueprint import Blueprint

SHORTEST_ROW = 8.0
MOST_PASSES = 200
NEAR_ORIGIN = 2048
"""Rows lie this near to their parent's origin, where a 32-bit float is exact to a thousandth of a pixel."""


class ListView(ItemSource, Scroller):
    """Shows its one child for each item. There, `item`, `index`, `ordinal` and `is_selected` can be bound."""

    events: ClassVar[Mapping[str, str]] = {
        **Scroller.events,
        "select": "The player chose a row: see `selected_item` and `selected_index`.",
        "change": "That row was not the selected one before.",
    }
    methods = (*Scroller.methods, "scroll_to_index", "focus_index", "row_at", "reload")
    two_way = ("selected_index",)
    takes_blueprints = True

    uniform = Attribute(BOOL, True, "Whether all rows are as long as the first.", affects="content")
    stick_to_end = Attribute(BOOL, False, "Opens at the end, and follows new items while it is there.")
    selectable = Attribute(BOOL, True, "Whether rows take taps and the focus.")
    selected_index = Attribute(INT, -1, "From 0, or -1 for none.", minimum=-1, changed="_note_selected")

    def build(self) -> None:
        super().build()
        self._sheet.size = 0, 0  # A fixed size keeps the coming and going of rows out of the window's layout.
        self._template: Blueprint | None = None
        self._rows: dict[int, ListRow] = {}
        self._spare: list[ListRow] = []
        self._extents = Extents()
        self._count, self._per_line = 0, 1
        self._breadth = self._natural_breadth = self._asked = 0.0
        self._measured_for: object = None
        self._in_view: Span = (0, 0)
        """While the view stays within this stretch of the content, the rows need no work."""
        self._placed = False
        self._anchor = 0
        """The item that stays where it is when others change."""
        self._kept: int | None = None
        """An item that needs a row, in view or not."""
        self._lost_focus: tuple[int, int] | None = None
        self._selected: object = None
        self._filling = False
        self._follow_items()

    def adopt_blueprints(self, blueprints: tuple[Blueprint, ...]) -> None:
        if len(blueprints) > 1:
            raise blueprints[1].place.error(
                f"A <{type(self).__name__}> holds one widget, its row", "Put these in a <Row> or a <Column>."
            )
        self._template = blueprints[0] if blueprints else None

    # For games

    @property
    @declare(ANY, None)
    def selected_item(self) -> Any:
        """The item at `selected_index`, if there is one."""
        return self.items[self.selected_index] if 0 <= self.selected_index < len(self.items) else None

    def row_at(self, index: int) -> Widget | None:
        """The template's copy for that item, if it has one now. Do not keep it: it is used again."""
        self._gui.settle()
        row = self._rows.get(index)
        return row.children[0] if row and row.children else None  # type: ignore[return-value]

    def scroll_to_index(self, index: int, *, align: str = "nearest", animate: bool = True) -> None:
        """Brings an item into view. Indices begin at 0, and -1 is the last."""
        index, opening = self._checked(index), not self._tracks[self._axis].view
        self._gui.settle()
        if aim := self._aim_at(self._axis, lambda: self._span_of_item(index), align):
            self._follow(self._axis, aim, animate and not opening)

    def focus_index(self, index: int) -> None:
        """Gives the focus to an item's row, or to the first control in it."""
        self._kept = index = self._checked(index)
        self._rework()
        self._gui.settle()
        self._focus_row(index, 0)
        self._kept = None

    def reload(self) -> None:
        """Reads the items again, after a change that they did not announce."""
        self._items_changed(ListChange(0, self._count, len(self.items)))

    def _checked(self, index: int) -> int:
        count = len(self.items)
        if isinstance(index, bool) or not isinstance(index, int) or not -count <= index < count:
            raise BadValueError(f"There is no item {index!r}", f"The list has {count:,}, counted from 0.")
        return index % count

    # Changes of the data

    def _items_replaced(self) -> None:
        self.reload()

    def _items_changed(self, change: ListChange) -> None:
        start, removed, added = change
        if self._count + added - removed != len(self.items):  # Another watcher has edited them meanwhile.
            start, removed, added = change = ListChange(0, self._count, len(self.items))
        extents, track, old_count = self._extents, self._tracks[self._axis], self._count
        before = extents.start(self._anchor // self._per_line)
        self._count = len(self.items)
        if self._per_line == 1:
            extents.splice(start, removed, added)
        else:
            first = start // self._per_line
            extents.splice(first, extents.count - first, self._line_count() - first)
        if track.position > 0 or self.stick_to_end:
            self._anchor = max(min(_index_after(self._anchor, change), self._count - 1), 0)
            track.shift(extents.start(self._anchor // self._per_line) - before)
        else:
            self._anchor = 0
        if removed == old_count:
            self._measured_for = None
        self._renumber(change)
        self._rework()
        self.invalidate_layout()
        if start <= self.selected_index < old_count:
            self._follow_selected(change)
        self._note_selected()

    def _renumber(self, change: ListChange) -> None:
        start, removed, added = change
        rows, self._rows, focused = self._rows, {}, self._focused_row()
        for index, row in rows.items():
            if not start <= index < start + removed:
                self._rows[_index_after(index, change)] = row
                row.number(_index_after(index, change))
            elif index < start + added and row.shown_item is self.items[index]:
                self._rows[index] = row
                row.show(index, self.items[index])
            else:
                if row is focused:
                    holder = self.window.root.focus_keeper.focused
                    self._lost_focus = index, [*focusable_in(row), holder].index(holder)
                self._retire(row)
            row.length = None

    def _follow_selected(self, change: ListChange) -> None:
        start, removed, added = change
        index, items = self.selected_index, self.items
        if index >= start + removed:
            index += added - removed
        elif not (removed == added == 1 or (index < start + added and items[index] is self._selected)):
            index = _find(self._selected, items, range(start, start + added))
        if index != self.selected_index:
            self.selected_index = index
            if write_back := self._write_backs.get("selected_index"):
                write_back(index)

    def _note_selected(self) -> None:
        self._selected = self.selected_item
        self._rework()

    def _choose(self, index: int) -> None:
        self.commit("selected_index", index)
        self.fire("select")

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
        cell = max(row.measure(*((room, math.inf) if axis else (math.inf, room)))[1 - axis], SHORTEST_ROW)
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
        super()._show()
        if self._lost_focus:
            (index, rank), self._lost_focus = self._lost_focus, None
            self._focus_row(min(index, self._count - 1), rank)

    # Rows

    def _fill(self) -> None:
        """Measuring a line moves the others, so it goes on until the lines in view are all measured."""
        axis, extents, per_line = self._axis, self._extents, self._per_line
        track, lead, lines = self._tracks[axis], self._area[axis], range(0)
        focused = self._focused_row()
        for _ in range(MOST_PASSES):
            self._fit(axis, self._content_length(), sticky=self.stick_to_end)
            if not (self._count and extents.pitch):
                break
            top = track.position - lead
            lines = range(extents.line_at(top), extents.line_at(top + track.view) + 1)
            if self._anchor // per_line not in lines:
                self._anchor = lines[0] * per_line
            self._hold_rows(self._wanted_lines(lines, focused))
            if self.uniform or not self._measure_lines():
                break
        if lines:
            self._anchor = lines[0] * per_line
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

    def _hold_rows(self, lines: Iterable[int]) -> None:
        per_line, rows = self._per_line, self._rows
        wanted = [
            index
            for line in lines
            for index in range(line * per_line, min((line + 1) * per_line, self._count))
        ]
        for index in sorted(rows.keys() - wanted):
            self._retire(rows.pop(index))
        self._rows = {index: rows.get(index) or self._take_row(index) for index in wanted}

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
        origin, position, selected = self._origin[axis], self._tracks[axis].position, self.selected_index
        if abs(position - origin) > NEAR_ORIGIN or not self._placed:
            origin, self._placed = self._snapped(position // NEAR_ORIGIN * NEAR_ORIGIN), False
            self._origin = (0, origin) if axis else (origin, 0)
        everything, self._placed = not (self._placed and self.uniform), True
        for index, row in self._rows.items():
            if everything or row.length is None:
                line, cell = divmod(index, self._per_line)
                along, across, length = (
                    extents.start(line) - origin,
                    cell * (breadth + gap),
                    extents.length(line),
                )
                row.length = row.length or length
                row.mark(index == selected)
                row.z = row is focused
                if axis:
                    row.place(across, along, breadth, length - gap)
                else:
                    row.place(along, across, length - gap, breadth)
        for row in self._spare[len(self._rows) + self._per_line :]:
            self._spare.remove(row)
            row.destroy()
        for row in self._spare:
            if row._takes_room:
                row.visible = False
        # Tab and `find` go by this order.
        self._sheet._children = dict.fromkeys([*self._rows.values(), *(self._sheet._children or ())])

    def _take_row(self, index: int) -> ListRow:
        item = self.items[index]
        while self._spare and (row := self._spare.pop()):
            if row.handled:
                row.destroy()
                continue
            if not row._takes_room:
                row.visible = True
            row.recycle()
            row.show(index, item)
            break
        else:
            row = ListRow(parent=self._sheet, classes=self._row_classes(), width=0, height=0)
            try:
                row.fill_from(self, self._template, index, item)
            except BaseException:
                row.destroy()
                raise
        self._rows[index] = row
        return row

    def _row_classes(self) -> str:
        return " ".join(["list-row", *(f"{name}-row" for name in self.classes.split())])

    def _retire(self, row: ListRow) -> None:
        hovered = self.window.root.pointer.hovered
        row.index = -1
        row.handled |= hovered is not None and row in hovered.lineage()
        self._spare.append(row)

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

    def _focused_row(self) -> ListRow | None:
        focused = self.window.root.focus_keeper.focused
        for widget in focused.lineage() if focused else ():
            if isinstance(widget, ListRow) and widget._parent is self._sheet and widget.index >= 0:
                return widget
        return None

    def _focus_row(self, index: int, rank: int) -> None:
        if row := self._rows.get(index):
            choices = [row] if row.focusable else list(focusable_in(row))
            for widget in choices[: rank + 1][-1:]:
                widget.focus()


class GridView(ListView):
    """A list with several items in each line. Its cells share the line equally."""

    columns = Attribute(
        INT, 0, "Cells in a line. With 0, as many as fit.", minimum=0, maximum=1000, affects="content"
    )

    def _cells_in(self, room: float, cell: float) -> int:
        fitting = int((room + self.gap) / (cell + self.gap) + 1e-6) if room < math.inf else 1
        return self.columns or max(fitting, 1)

    def _breadth_for(self, room: float, cell: float) -> float:
        if self.columns or not self._axis:
            return (self.columns or 1) * (cell + self.gap) - self.gap
        return min(self._count * (cell + self.gap) - self.gap, self._stage.viewport.visible.width)


def _index_after(index: int, change: ListChange) -> int:
    """Where an item is after a change. For one that has gone, where the gap is."""
    start, removed, added = change
    return index + added - removed if index >= start + removed else min(index, start + added)


def _find(item: object, items: Sequence[Any], indices: range) -> int:
    """The very item, or else its equal: a script's tables are copies."""
    same = next((index for index in indices if items[index] is item), -1)
    return same if same >= 0 else next((i for i in indices if (items[i] == item) is True), -1)
