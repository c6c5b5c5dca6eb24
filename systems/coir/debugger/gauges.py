"""The counters and curves that a game has added."""

from collections import deque
from collections.abc import Callable
from typing import Any

from coir.core.faults import Faults
from coir.debugger.widgets.curve import Curve
from coir.debugger.widgets.figures import Figures
from coir.engine.debugging import Addition, Debugging
from coir.gui.widget import Widget
from coir.gui.widgets.containers import Grid

SAMPLES = 120


class GaugeReadings:
    """Reads the game's counters and curves. One whose function raises is reported and removed."""

    def __init__(self, added: Debugging, faults: Faults) -> None:
        self.curves: dict[Addition[Any], deque[float]] = {}
        self._added = added
        self._faults = faults
        self._frame = -1

    def __bool__(self) -> bool:
        return bool(self._added.counters or self._added.curves)

    def sample(self, frame: int) -> None:
        if frame == self._frame or not (self.curves or self._added.curves):
            return
        self._frame = frame
        self.curves = {
            added: self.curves.get(added) or deque(maxlen=SAMPLES) for added in self._added.curves.values()
        }
        for added, values in self.curves.items():
            values.append(self._read(added, float) or 0)

    def counters(self) -> dict[str, object]:
        return {added.name: self._read(added, lambda it: it) for added in list(self._added.counters.values())}

    def _read(self, added: Addition[Any], convert: Callable[[Any], Any]) -> Any:
        try:
            return convert(added.value()) if added.alive else None
        except Exception as error:
            added.cancel()
            self._faults.report(error, f"reading {added.name!r} for the debugger")
            return None


class Gauges:
    """Shows the readings: `small` for the strip, and otherwise for a page."""

    def __init__(self, parent: Widget, readings: GaugeReadings, *, small: bool) -> None:
        self.parent, self._readings, self._small = parent, readings, small
        self._look: dict[str, Any] = {"classes": "bare", "height": 44} if small else {}
        self._figures = Figures(parent=parent, classes="bare" if small else "")
        self._grid = Grid(parent=parent, gap=14 if small else 7)
        self._curves: dict[Addition[Any], Curve] = {}

    def show(self) -> None:
        counters, curves = self._readings.counters(), self._readings.curves
        for ended in [added for added in self._curves if added not in curves]:
            self._curves.pop(ended).destroy()
        for added, values in curves.items():
            if added not in self._curves:
                self._curves[added] = Curve(parent=self._grid, title=added.name, **self._look)
            self._curves[added].show(list(values))
        self._figures.show(counters)
        self._figures.visible, self._grid.visible = bool(counters), bool(curves)
        self._grid.columns = 2 if self._small and len(curves) > 1 else 1
