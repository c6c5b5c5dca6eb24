"""Widgets that arrange others."""

import math
from typing import ClassVar

from coir.core.kinds import BOOL, FLOAT, INT, STRING, Vector
from coir.gui.kinds import DISTANCE
from coir.gui.layout.anchors import largest, pin
from coir.gui.layout.box import ALIGNS, Area
from coir.gui.layout.flex import JUSTIFICATIONS, FlexLayout
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget


class LayoutContainer(Widget):
    """A container that uses only its children's sizes, so it can stop a change from spreading upwards."""

    def _child_resized(self) -> None:
        self._gui.layout.request_measure(self)


class LinearContainer(LayoutContainer):
    """The base of Row and Column."""

    axis: ClassVar[int]

    gap = Attribute(
        DISTANCE, 0.0, "The space between children, and between lines.", minimum=0, affects="content"
    )
    align = Attribute(
        STRING, "stretch", "How the children are aligned across the flow.", choices=ALIGNS, affects="content"
    )
    justify = Attribute(
        STRING,
        "start",
        "How the children are spread along the flow.",
        choices=JUSTIFICATIONS,
        affects="content",
    )
    wrap = Attribute(BOOL, False, "Starts a new line when one is full.", affects="content")

    def measure(self, width: float, height: float) -> Vector:
        return self._flow().measure(self.in_flow(), width, height, self._layout_box.is_stretched)

    def arrange(self, area: Area) -> None:
        self._flow().arrange(self.in_flow(), area)

    def yields(self, axis: int) -> bool:
        return (self.wrap and axis == self.axis) or super().yields(axis)

    def _flow(self) -> FlexLayout:
        return FlexLayout(self.axis, self.gap, self.align, self.justify, self.wrap)


class Row(LinearContainer):
    """Children from left to right."""

    axis = 0
    align = Attribute(
        STRING, "center", "How the children are aligned across the flow.", choices=ALIGNS, affects="content"
    )


class Column(LinearContainer):
    """Children from the top down."""

    axis = 1


class Panel(Column):
    """A column on a card."""


class Stack(LayoutContainer):
    """Children on top of each other. It is as large as the largest, anchored or not."""

    def measure(self, width: float, height: float) -> Vector:
        return largest(self.laid_out(), width, height)


class Spacer(Widget):
    """Takes up the spare room of a row or column."""

    grow = Attribute(FLOAT, 1.0, "Its share of the spare room.", minimum=0, affects="box")


class Grid(LayoutContainer):
    """Columns of equal width, filled row by row. Each row is as high as its highest child."""

    columns = Attribute(INT, 2, "How many cells make a row.", minimum=1, affects="content")
    gap = Attribute(DISTANCE, 0.0, "The space between cells.", minimum=0, affects="content")

    def measure(self, width: float, height: float) -> Vector:
        children, room = self.in_flow(), self._cell_width(width)
        cell = room if self._layout_box.is_stretched else largest(children, room, math.inf)[0]
        heights = [self._row_height(row, cell) for row in self._rows(children)]
        across = cell * self.columns + self.gap * (self.columns - 1)
        return across, sum(heights) + self.gap * max(len(heights) - 1, 0)

    def arrange(self, area: Area) -> None:
        cell, top, gap = self._cell_width(area.width), area.top, self.gap
        for row in self._rows(self.in_flow()):
            height = self._row_height(row, cell)
            for column, child in enumerate(row):
                pin(child, Area(area.left + column * (cell + gap), top, cell, height))
            top += height + gap

    def yields(self, axis: int) -> bool:
        return axis == 0 and super().yields(axis)

    def _cell_width(self, width: float) -> float:
        return max((width - self.gap * (self.columns - 1)) / self.columns, 0)

    def _rows(self, children: list[Widget]) -> list[list[Widget]]:
        return [children[start : start + self.columns] for start in range(0, len(children), self.columns)]

    def _row_height(self, row: list[Widget], cell: float) -> float:
        heights = []
        for child in row:
            top, right, bottom, left = child.margin
            heights.append(child.size_in(cell, math.inf, max(cell - left - right, 0))[1] + top + bottom)
        return max(heights)
