"""The flexbox subset: children in a line along one axis, wrapped or not."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from coir.core.kinds import Vector
from coir.gui.layout.box import Area
from coir.gui.widget import Widget

JUSTIFICATIONS = ("start", "center", "end", "space-between", "space-around", "space-evenly")
_SHARE_BEFORE = {"start": 0.0, "center": 0.5, "end": 1.0, "stretch": 0.0}
_EPSILON = 1e-6


@dataclass(slots=True, eq=False, repr=False)
class _Item:
    """One child in a line. `along` and `across` are its main-axis and cross-axis sizes, without margins."""

    widget: Widget
    margins: tuple[float, float, float, float]
    """The margins before and after it on the main axis, and then on the cross axis."""
    along: float = 0
    across: float = 0
    stretch_to: float | None = None


class FlexLayout(NamedTuple):
    axis: int
    """0 for a row and 1 for a column."""
    gap: float
    align: str
    justify: str
    wrap: bool

    def measure(self, children: list[Widget], width: float, height: float, stretched: bool) -> Vector:
        """The content's size. A column that is `stretched` to `width` measures its children at that width."""
        room = self._swap_axes(width, height)
        lines = self._lines(children, room, stretch=stretched and self.axis == 1, grow=False)
        along = max((self._length(line) for line in lines), default=0)
        across = sum(map(_thickness, lines)) + self.gap * max(len(lines) - 1, 0)
        return self._swap_axes(along, across)

    def arrange(self, children: list[Widget], area: Area) -> None:
        room = self._swap_axes(area.width, area.height)
        start, edge = self._swap_axes(area.left, area.top)
        for line in self._lines(children, room, stretch=True, grow=True):
            thickness = _thickness(line) if self.wrap else room[1]
            lead, extra = _spacing(self.justify, max(room[0] - self._length(line), 0), len(line))
            cursor = start + lead
            for item in line:
                before, after, near, far = item.margins
                align, free = self._align_of(item.widget), max(thickness - near - far, 0)
                if align == "stretch" and self.wrap:
                    self._size(item, room, item.along, free)
                offset = edge + near + (free - item.across) * _SHARE_BEFORE[align]
                item.widget.place(
                    *self._swap_axes(cursor + before, offset), *self._swap_axes(item.along, item.across)
                )
                cursor += before + item.along + after + self.gap + extra
            edge += thickness + self.gap

    def _lines(self, children: list[Widget], room: Vector, *, stretch: bool, grow: bool) -> list[list[_Item]]:
        lines: list[list[_Item]] = []
        used = 0.0
        for widget in children:
            top, right, bottom, left = widget._values["margin"]
            item = _Item(widget, (top, bottom, left, right) if self.axis else (left, right, top, bottom))
            if stretch and not self.wrap and self._align_of(widget) == "stretch":
                item.stretch_to = max(room[1] - item.margins[2] - item.margins[3], 0)
            self._size(item, self._first_room(widget, room), None, item.stretch_to)
            length = item.along + item.margins[0] + item.margins[1]
            if not lines or (self.wrap and used + length > room[0] + _EPSILON):
                lines.append([])
                used = 0
            lines[-1].append(item)
            used += length + self.gap
        for line in lines:
            spare = room[0] - self._length(line)
            if spare < -_EPSILON:
                self._shrink(line, room)
            elif grow:
                self._grow(line, room, spare)
        return lines

    def _first_room(self, widget: Widget, room: Vector) -> Vector:
        """A row measures a shrinkable container at its full width, so the result is cached at every depth."""
        is_shrinkable = self.axis == 0 and widget.in_flow() and widget.can_shrink(0)
        if is_shrinkable and not widget._layout_box.has_percentage_width():
            return math.inf, room[1]
        return room

    def _grow(self, line: list[_Item], room: Vector, spare: float) -> None:
        """Shares the room in proportion to `grow`, except where a child's content or limits prevent that."""
        growers = [item for item in line if item.widget._values["grow"]]
        pool = spare + sum(item.along for item in growers)
        natural = {item: item.along for item in growers}
        while growers:
            unit = pool / sum(item.widget._values["grow"] for item in growers)
            excess = {}
            for item in growers:
                share = unit * item.widget._values["grow"]
                self._size(item, room, max(share, natural[item]), item.stretch_to)
                excess[item] = item.along - share
            # As in CSS, a round freezes the children above their share or those below it, never both.
            side = 1 if sum(excess.values()) >= 0 else -1
            free = [item for item in growers if excess[item] * side <= _EPSILON]
            if len(free) == len(growers):
                return
            pool -= sum(item.along for item in growers) - sum(item.along for item in free)
            growers = free

    def _shrink(self, line: list[_Item], room: Vector) -> None:
        """Shrinks children with `grow` first, and then the rest. In each group the longest go first."""
        shrinkable = [item for item in line if item.widget.can_shrink(self.axis)]
        for group in [item for item in shrinkable if item.widget._values["grow"]], shrinkable:
            pool = sum(item.along for item in group) + room[0] - self._length(line)
            for rank, item in enumerate(sorted(group, key=lambda item: item.along)):
                share = max(pool / (len(group) - rank), 0)
                if item.along > share + _EPSILON:
                    self._size(item, room, share, item.stretch_to)
                pool -= item.along

    def _size(self, item: _Item, room: Vector, along: float | None, across: float | None) -> None:
        if self.axis:
            item.across, item.along = item.widget.size_in(room[1], room[0], across, along)
        else:
            item.along, item.across = item.widget.size_in(room[0], room[1], along, across)

    def _length(self, line: list[_Item]) -> float:
        gaps = self.gap * (len(line) - 1)
        return sum(item.along + item.margins[0] + item.margins[1] for item in line) + gaps

    def _align_of(self, widget: Widget) -> str:
        own: str = widget._values["align_self"]
        return self.align if own == "auto" else own

    def _swap_axes(self, first: float, second: float) -> Vector:
        """Converts (x, y) to (along, across), or back."""
        return (second, first) if self.axis else (first, second)


def _thickness(line: list[_Item]) -> float:
    return max(item.across + item.margins[2] + item.margins[3] for item in line)


def _spacing(justify: str, spare: float, count: int) -> Vector:
    """The space before the first child, and the extra space after each."""
    if justify == "space-between":
        return 0, spare / max(count - 1, 1)
    if justify == "space-around":
        return spare / count / 2, spare / count
    if justify == "space-evenly":
        return spare / (count + 1), spare / (count + 1)
    return spare * _SHARE_BEFORE[justify], 0
