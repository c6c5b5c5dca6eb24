"""Finds the game's nodes under a finger, and outlines one."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from coir.core.input_events import Touch
from coir.core.kinds import Vector
from coir.debugger.inspector.tree import ancestry, is_internal
from coir.debugger.palette import BLUE
from coir.gui.widget import Widget
from coir.gui.windows.window_frame import WindowFrame
from coir.scene.access import has_quads, lineage_of, parent_of
from coir.scene.nodes.node import Node
from coir.scene.nodes.shapes import Circle, Line
from coir.scene.stage import Stage
from coir.scene.store.row_arrays import Listing


def nodes_at(stage: Stage, point: Vector) -> list[Node]:
    """The nodes at `point`, topmost first: those that draw something, then those that only have a box."""
    nodes = (node for root in (stage.scene, stage.interface) for node in root.subtree() if node is not root)
    ordered = stage.under(point, Listing.of(nodes))
    ordered.sort(key=lambda node: not (has_quads(node) and node.opacity))
    return list(dict.fromkeys(map(_selectable, ordered)))


def _selectable(node: Node) -> Node:
    """What a tap on `node` selects: the button for a button's text, and the window for its backdrop."""
    for above in lineage_of(node)[::-1]:
        if is_internal(above) and not isinstance(above, WindowFrame):
            node = parent_of(above) or node
            break
    if isinstance(node, Widget) and node.source is None and type(node).__module__.startswith("coir.gui"):
        made = (w for w in ancestry(node) if isinstance(w, Widget) and w.interactive and w.source)
        node = next(made, node)
    return node.root if isinstance(node, WindowFrame) else node


class TouchBlocker(Widget):
    """Covers the game, and keeps its touches from it."""

    is_control = True
    touched: Callable[[Vector], object]

    def touch_ended(self, touch: Touch) -> None:
        self.touched(touch.position)


class Outline(Node):
    """A box with a dark rim, which shows on any picture, and a dot for the origin."""

    def __init__(self, *, parent: Node) -> None:
        super().__init__(parent=parent, visible=False)
        self._sides = [
            [Line((0, 0), (0, 0), parent=self, thickness=thickness, fill=fill) for _ in range(4)]
            for thickness, fill in ((4, "#000000a0"), (2, BLUE))
        ]
        self._dot = Circle(4, parent=self, fill=BLUE, stroke="#000000", stroke_width=1)
        self._shown: object = None

    def show(self, corners: list[Vector], origin: Vector) -> None:
        self.visible = bool(np.isfinite([*corners, origin]).all())
        if self.visible and (corners, origin) != self._shown:
            self._shown, self._dot.position = (corners, origin), origin
            for sides in self._sides:
                for side, ends in zip(sides, pairwise([*corners, corners[0]]), strict=True):
                    side.ends = ends
