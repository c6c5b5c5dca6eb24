"""A plot of recent values."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from coir.core.kinds import INT, STRING, Color, Vector
from coir.debugger.palette import DIM, INK, SERIES, faded
from coir.debugger.widgets.marks import Boxes, Canvas, Text, format_number, text_style
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute

HEADER = 18
STROKE = 1.5


class Series(NamedTuple):
    values: ArrayLike
    """Oldest first."""
    name: str = ""
    color: Color | None = None


class Curve(Canvas):
    """Its scale follows the values. The newest of each series is written at the top, in its colour."""

    title = Attribute(STRING, "", "Shown at the top left.")
    samples = Attribute(INT, 120, "How many values fill its width.", minimum=2)

    def build(self) -> None:
        self._plot = Boxes(parent=self)
        self._title, self._ceiling = Text(parent=self), Text(parent=self)
        self._legends: list[Text] = []
        self._series: tuple[Series, ...] = ()
        self._spell: Callable[[float], str] = format_number

    def show(self, *series: Series | ArrayLike, spelled: Callable[[float], str] = format_number) -> None:
        """`spelled` formats a value with its unit."""
        self._series = tuple(each if isinstance(each, Series) else Series(each) for each in series)
        self._spell = spelled
        self.invalidate()

    def measure(self, width: float, height: float) -> Vector:
        return 120, HEADER + 48

    def paint(self, area: Area) -> None:
        lines = [np.asarray(each.values, float)[-self.samples :] for each in self._series]
        colors = [each.color or SERIES[index % len(SERIES)] for index, each in enumerate(self._series)]
        self._write_legends(area, lines, colors)
        lines = [np.nan_to_num(line, posinf=0, neginf=0).clip(-1e30, 1e30) for line in lines]
        floor = -round_up(-min((line.min(initial=0) for line in lines), default=0))
        ceiling = round_up(max((line.max(initial=0) for line in lines), default=0)) or (0 if floor else 1)
        self._ceiling.write(self._spell(ceiling) if area.height > 2.5 * HEADER else "", text_style(10, DIM))
        self._ceiling.position = self.point_at(area.left + 2, area.top + HEADER + 9)
        height = area.height - HEADER
        parts = [[[0, y, area.width, y + 1, *faded(INK, 18)] for y in (0, height / 2, height - 1)]]
        for line, color in zip(lines, colors, strict=True):
            levels = (ceiling - np.append(line, 0)) / (ceiling - floor) * (height - STROKE)
            parts.extend(self._boxes(levels[:-1], levels[-1] + STROKE, area.width, color))
        boxes = np.concatenate(parts)
        self._plot.position = self.point_at(area.left, area.top + HEADER)
        self._plot.show(boxes[:, 0], boxes[:, 1], boxes[:, 2], boxes[:, 3], boxes[:, 4:])

    def _boxes(self, levels: np.ndarray, zero: float, width: float, color: Color) -> np.ndarray:
        """The area down to zero, and then a stepped line. Both end at the right edge."""
        edges = width - np.arange(len(levels), -1, -1) * width / self.samples
        before = np.concatenate((levels[:1], levels[:-1]))
        boxes = np.empty((3, len(levels), 8))
        area, step, riser = boxes
        boxes[..., 0], boxes[..., 2], riser[:, 2] = edges[:-1], edges[1:], edges[:-1] + 1
        area[:, 1], area[:, 3] = np.minimum(levels, zero), np.maximum(levels, zero)
        area[:, 4:] = faded(color, 46)
        step[:, 1], step[:, 3], boxes[1:, :, 4:] = levels, levels + STROKE, color
        riser[:, 1], riser[:, 3] = np.minimum(levels, before), np.maximum(levels, before) + STROKE
        return boxes

    def _write_legends(self, area: Area, lines: list[np.ndarray], colors: list[Color]) -> None:
        while len(self._legends) > len(lines):
            self._legends.pop().destroy()
        while len(self._legends) < len(lines):
            self._legends.append(Text(parent=self, align=1))
        right, middle = area.left + area.width, area.top + HEADER / 2 - 2
        named = list(zip(self._legends, self._series, lines, colors, strict=True))
        for legend, series, line, color in reversed(named):
            newest = self._spell(line[-1]) if len(line) else ""
            legend.write(f"{series.name} {newest}".strip(), text_style(11, color, 600), right - area.left)
            legend.position = self.point_at(right, middle)
            right -= legend.width + 12
        self._title.write(self.title, text_style(11, INK, 600), right - area.left)
        self._title.position = self.point_at(area.left, middle)


def round_up(value: float) -> float:
    """Rounds up to 1, 2 or 5 times a power of ten, so that a scale seldom changes."""
    if value < 1e-9:
        return 0
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value * (1 - 1e-9))
