"""The frame rate and the work in recent frames, in one small line."""

from collections.abc import Callable, Sequence

import numpy as np

from coir.core.input_events import Touch
from coir.core.kinds import Vector
from coir.debugger.palette import AMBER, DIM, GREEN, INK, RED
from coir.debugger.widgets.curve import round_up
from coir.debugger.widgets.marks import Boxes, Text, format_number, text_style
from coir.gui.layout.box import Area
from coir.gui.widget import Widget

TEXT_WIDTH, BAR_WIDTH, BAR_HEIGHT = 130, 2, 26


class Pulse(Widget):
    """A bar is amber from 75% of the frame's budget, and red past it. Dragging this moves the overlay."""

    is_control = True
    dragged: Callable[[Vector], object]

    def build(self) -> None:
        self._bars = Boxes(parent=self)
        self._rate, self._work, self._cost = Text(parent=self), Text(parent=self), Text(parent=self)
        self._area = Area(0, 0, 0, 0)

    def measure(self, width: float, height: float) -> Vector:
        return min(TEXT_WIDTH, width), 36

    def yields(self, axis: int) -> bool:
        return axis == 0

    def arrange(self, area: Area) -> None:
        self._area = area
        middle = area.top + area.height / 2
        self._rate.position = self.point_at(area.left, middle - 7)
        self._work.position = self.point_at(area.left + 64, middle - 7)
        self._cost.position = self.point_at(area.left, middle + 9)
        self._bars.position = self.point_at(area.left + area.width - 4, middle + BAR_HEIGHT / 2)

    def touch_moved(self, touch: Touch) -> None:
        self.dragged(touch.position)

    def show(self, state: str, frame_ms: Sequence[float], own_ms: float, budget_ms: float) -> None:
        """`frame_ms` is the game's work in each frame, and `own_ms` the overlay's in an average one."""
        count = max(int((self._area.width - TEXT_WIDTH - 4) // BAR_WIDTH), 0)
        ordered, work = sorted(frame_ms) or [0], np.array(frame_ms[max(len(frame_ms) - count, 0) :])
        self._rate.write(state, text_style(14, INK if state.endswith("fps") else AMBER, 700))
        self._work.write(f"{format_number(ordered[len(ordered) // 2])} ms", text_style(14, INK, 500))
        self._cost.write(f"+ {format_number(own_ms)} ms for this overlay", text_style(10, DIM))
        ceiling = round_up(ordered[len(ordered) * 9 // 10] * 1.5) or 1
        lefts = np.arange(-len(work), 0) * BAR_WIDTH
        colors = np.array((GREEN, AMBER, RED))[np.digitize(work, (budget_ms * 0.75, budget_ms))]
        self._bars.show(lefts, np.minimum(work / ceiling, 1) * -BAR_HEIGHT, lefts + BAR_WIDTH, 0, colors)
