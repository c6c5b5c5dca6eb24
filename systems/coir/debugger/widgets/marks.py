"""Plain nodes for drawing inside a widget. They change without a new layout, which keeps a page cheap."""

import math
from functools import lru_cache
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from coir.core.kinds import Color
from coir.debugger.palette import INK
from coir.gui.layout.box import Area
from coir.gui.widget import Widget
from coir.render.meshes import FILL, OFFSETS, panel_quad
from coir.scene.nodes.drawing import Drawing, set_quads
from coir.scene.nodes.text_node import TextNode
from coir.text.style import TextStyle

LONGEST = 300


@lru_cache(maxsize=256)
def text_style(size: float = 12, color: Color = INK, weight: int = 400) -> TextStyle:
    return TextStyle(size=size, color=color, weight=weight)


def format_number(value: object) -> str:
    """A number with separators and about three digits. Anything else as `str` gives it."""
    if isinstance(value, bool) or not isinstance(value, Real):
        return "" if value is None else str(value)
    if isinstance(value, Integral) or 100 <= abs(float(value)) < 1e15:
        return f"{value:,.0f}"
    return f"{float(value):.3g}" if abs(float(value)) >= 1 else f"{value:.2f}"


def format_bytes(count: float) -> str:
    power = min(int(math.log(count, 1024)), 3) if count >= 1 else 0
    return f"{format_number(count / 1024**power) if power else round(count)} {('B', 'kB', 'MB', 'GB')[power]}"


class Canvas(Widget):
    """Paints again after `invalidate`, and after each layout."""

    _area: Area | None = None

    def paint(self, area: Area) -> None:
        raise NotImplementedError

    def arrange(self, area: Area) -> None:
        self._area = area
        self.paint(area)

    def refresh(self) -> None:
        if self._area is not None:
            self.paint(self._area)


class Text(TextNode):
    """One line with its secrets masked. `align` 0 puts its left end at its position, and 1 its right."""

    def __init__(self, *, parent: Widget, align: float = 0) -> None:
        super().__init__(parent=parent, anchor=(align, 0.5))
        self._masked = parent.window.engine.logger.masked
        self._written: object = None

    def write(self, text: str, style: TextStyle, room: float = math.inf) -> None:
        """Text wider than `room` ends in an ellipsis."""
        if (text, style, room) != self._written:
            self._written = text, style, room
            line = self._masked(text)[:LONGEST]
            if not line.isprintable():
                line = " ".join("".join(part if part.isprintable() else " " for part in line).split())
            self.show(self._stage.lettering.lay_out(line, style, max(room, 0), math.inf, False, "ellipsis"))


class Boxes(Drawing):
    """Any number of plain rectangles in one mesh, measured from its position with y down."""

    def __init__(self, *, parent: Widget, radius: float = 0) -> None:
        super().__init__(parent=parent, size=(1, 1), anchor=(0, 0))
        self._blank = np.array(panel_quad(INK, INK, 0, radius), np.float32)

    def show(
        self, left: ArrayLike, top: ArrayLike, right: ArrayLike, bottom: ArrayLike, colors: ArrayLike
    ) -> None:
        """Each argument is one value for all the boxes, or one per box. Colours are RGBA from 0 to 255."""
        tints = np.asarray(colors, np.float32).reshape(-1, 4) / 255
        *edges, _ = np.broadcast_arrays(np.atleast_1d(left), bottom, right, top, tints[:, 0])
        quads = np.tile(self._blank, (len(edges[0]), 1))
        quads[:, OFFSETS] = np.stack(edges, axis=1) * (1, -1, 1, -1) - (0, 0, 1, 1)
        tints[:, :3] *= tints[:, 3:]
        quads[:, FILL] = tints
        set_quads(self, quads)
