"""A row of large numbers."""

import math
from collections.abc import Mapping

from coir.core.kinds import Color, Vector
from coir.debugger.palette import DIM, INK
from coir.debugger.widgets.marks import Canvas, Text, format_number, text_style
from coir.gui.layout.box import Area

LEAST_WIDTH, HEIGHT = 82, 42


class Figures(Canvas):
    """Each value is shown above its caption. They share the width, and wrap to more rows if need be."""

    def build(self) -> None:
        self._cells: list[tuple[Text, Text]] = []
        self._figures: Mapping[str, object] = {}
        self._colors: Mapping[str, Color] = {}

    def show(self, figures: Mapping[str, object], colors: Mapping[str, Color] | None = None) -> None:
        """Both mappings have the captions as keys."""
        if len(figures) != len(self._figures):
            self.invalidate_layout()
        self._figures, self._colors = figures, colors or {}
        self.invalidate()

    def measure(self, width: float, height: float) -> Vector:
        return LEAST_WIDTH, math.ceil(len(self._figures) / self._columns(width)) * HEIGHT

    def paint(self, area: Area) -> None:
        while len(self._cells) > len(self._figures):
            for text in self._cells.pop():
                text.destroy()
        while len(self._cells) < len(self._figures):
            self._cells.append((Text(parent=self, align=0.5), Text(parent=self, align=0.5)))
        columns = self._columns(area.width)
        width = area.width / columns
        for index, (caption, value) in enumerate(self._figures.items()):
            (above, below), (row, column) = self._cells[index], divmod(index, columns)
            above.write(format_number(value), text_style(15, self._colors.get(caption, INK), 700), width - 4)
            below.write(caption, text_style(11, DIM), width - 4)
            x, y = self.point_at(area.left + (column + 0.5) * width, area.top + row * HEIGHT)
            above.position, below.position = (x, y - 13), (x, y - 30)

    def _columns(self, width: float) -> int:
        """The number of columns that fills the rows most evenly."""
        count = max(len(self._figures), 1)
        most = max(int(min(width, 1e6) // LEAST_WIDTH), 1)
        return math.ceil(count / math.ceil(count / most))
