"""The frame rate and the work in recent frames, in one small line."""

import numpy as np
from numpy.typing import NDArray

from coir.core.kinds import Vector
from coir.debugger.palette import AMBER, DIM, GREEN, INK, RED
from coir.debugger.widgets.curve import round_up
from coir.debugger.widgets.marks import Boxes, Text, pen
from coir.gui.box import Area
from coir.gui.widget import Widget

TEXT_WIDTH, BAR_WIDTH = 132, 2


class Pulse(Widget):
    """A bar is amber from 75% of the frame's budget, and red past it."""

    def build(self) -> None:
        self._bars = Boxes(parent=self)
        self._rate, self._work, self._cost = Text(parent=self), Text(parent=self), Text(parent=self)
        self._area = Area(0, 0, 0, 0)

    def measure(self, width: float, height: float) -> Vector:
        return TEXT_WIDTH, 30

    def arrange(self, area: Area) -> None:
        self._area = area
        middle = area.top + area.height / 2
        self._rate.position = self.point_at(area.left, middle - 7)
        self._work.position = self.point_at(area.left + 62, middle - 7)
        self._cost.position = self.point_at(area.left, middle + 9)
        self._bars.position = self.point_at(area.left + area.width, middle + 13)

    def show(self, state: str, work: NDArray[np.float64], own_ms: float, budget_ms: float) -> None:
        """`work` is the game's milliseconds in each frame, and `own_ms` the overlay's in an average one."""
        self._rate.write(state, pen(14, INK if state.endswith("fps") else AMBER, 700))
        self._work.write(f"{np.median(work):.2f} ms" if len(work) else "", pen(14, INK, 500))
        self._cost.write(f"+ {own_ms:.2f} ms for this overlay", pen(10, DIM))
        work = work[len(work) - min(max(int((self._area.width - TEXT_WIDTH) // BAR_WIDTH), 0), len(work)) :]
        ceiling = round_up(float(np.sort(work)[len(work) * 9 // 10]) * 1.5) if len(work) else 0
        lefts = np.arange(-len(work), 0) * BAR_WIDTH
        colors = np.array((GREEN, AMBER, RED))[np.digitize(work, (budget_ms * 0.75, budget_ms))]
        self._bars.show(lefts, np.minimum(work / (ceiling or 1), 1) * -26, lefts + BAR_WIDTH, 0, colors)
