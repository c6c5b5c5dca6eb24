"""A button with a symbol made of strokes, so that it needs no font or image."""

from itertools import pairwise

from coir.core.kinds import STRING, Vector
from coir.gui.style.attribute import Attribute
from coir.gui.widgets.controls.button import Button
from coir.scene.nodes.node import Node
from coir.scene.nodes.shapes import Line

_FRAME = (-7, -6), (7, -6), (7, 6), (-7, 6), (-7, -6)
STROKES: dict[str, list[tuple[Vector, ...]]] = {
    "close": [((-5, -5), (5, 5)), ((-5, 5), (5, -5))],
    "pause": [((-3, -5), (-3, 5)), ((3, -5), (3, 5))],
    "play": [((-4, -6), (6, 0), (-4, 6), (-4, -6))],
    "step": [((-5, -5), (2, 0), (-5, 5), (-5, -5)), ((5, -5), (5, 5))],
    "strip": [((-6, 0), (6, 0))],
    "panel": [_FRAME, ((1, -6), (1, 6))],
    "full": [_FRAME],
    "up": [((-5, -2), (0, 3), (5, -2))],
    "down": [((-5, 2), (0, -3), (5, 2))],
}


class Icon(Button):
    symbol = Attribute(STRING, "close", "What it shows.", choices=(*STROKES,))

    _drawn = ""

    def build(self) -> None:
        super().build()
        self._strokes = Node(parent=self)

    def refresh(self) -> None:
        super().refresh()
        self._strokes.color = self.text_color[:3]
        if self.symbol != self._drawn:
            self._drawn = self.symbol
            self._strokes.clear()
            for stroke in STROKES[self.symbol]:
                for start, end in pairwise(stroke):
                    Line(start, end, parent=self._strokes, thickness=1.8)
