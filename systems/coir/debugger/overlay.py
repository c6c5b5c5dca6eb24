"""All that the debugger shows: the badge, the card of errors and the panel."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coir.debugger.badge import Badge
from coir.debugger.router import Router
from coir.render.viewport import Viewport

if TYPE_CHECKING:
    from coir.debugger.gauges import Readings
    from coir.debugger.shell import Shell
    from coir.engine.annex import Annex
    from coir.engine.engine import EngineSystem
    from coir.gui.system import GUISystem

ASSETS = Path(__file__).with_name("assets")
LEAST_ROOM = (340, 300)
"""In a smaller window the whole overlay shrinks."""
COSTS_KEPT = 120


class Overlay:
    """It lives in an annex, whose unit is about a point on a phone whatever the game's design resolution."""

    def __init__(self, engine: EngineSystem, make_annex: Callable[[Path, Viewport], Annex]) -> None:
        self.engine = engine
        self.annex = make_annex(ASSETS, self._viewport())
        self.badge = Badge(parent=self.annex.stage.overlay, tapped=self._open_by_badge)
        self.router = Router(self.annex, self.badge)
        self.shell: Shell | None = None
        self.memory: dict[str, dict[str, Any]] = {}
        """What each page keeps while it is out of sight."""
        self.costs: deque[float] = deque(maxlen=COSTS_KEPT)
        """The milliseconds that it took in each recent frame while it was open, drawing included."""
        self._spent = 0.0
        self._errors: list[str] = []
        self._faults_read = 0
        self._shown: object = None
        self._fitted = engine.viewport, engine.variables["debugger.scale"]
        self.annex.on_update(self._begin_frame, priority=math.inf)

    @property
    def cost_ms(self) -> float:
        return sum(self.costs) / len(self.costs) if self.costs else 0.0

    @property
    def unread_faults(self) -> int:
        return self.engine.faults.count - self._faults_read

    def mark_faults_read(self) -> None:
        self._faults_read = self.engine.faults.count

    def show(self, errors: list[str], *, badge: bool) -> None:
        """Does next to nothing unless something has changed."""
        visible = self.engine.variables["debugger.visible"]
        self._fit()
        if (wanted := (visible, errors, badge, self.unread_faults, self.annex.viewport)) == self._shown:
            return
        self._shown = wanted
        self.badge.show(self.annex.viewport.safe, self.unread_faults, visible=badge and not visible)
        if visible != (self.shell is not None):
            self._open() if visible else self._close()
        if errors != self._errors:
            self._show_errors(errors)
        self.annex.keep_running(bool(visible or errors))
        self.annex.show()

    def close(self) -> None:
        self.annex.close()

    @cached_property
    def readings(self) -> Readings:
        from coir.debugger.gauges import Readings

        return Readings(self.engine.debugger, self.engine.faults)

    @cached_property
    def _gui(self) -> GUISystem:
        from coir.debugger.shell import WIDGETS, Shell

        gui = self.annex.gui
        gui.register("shell", Shell)
        for widget in WIDGETS:
            gui.register_widget(widget)
        return gui

    def _open_by_badge(self) -> None:
        if self.unread_faults:
            self.engine.variables.override("debugger.page", "Events")
            self.engine.variables.override("debugger.size", "panel")
        self.engine.variables.override("debugger.visible", True)

    def _open(self) -> None:
        self.shell = self._gui.open("shell", overlay=self)
        self._spent = self._all_seconds()

    def _close(self) -> None:
        self.shell = None
        self.costs.clear()
        self.readings.curves.clear()
        self.annex.input.cancel_held()
        for window in self.annex.gui.windows:
            if window.name != "errors":
                window.root.transition = "none"
                window.close()

    def _show_errors(self, errors: list[str]) -> None:
        self._errors = errors
        self._gui.close("errors")
        if errors:
            self._gui.open("errors", errors=[error[:400] for error in errors] + ["", ""])

    def _begin_frame(self, dt: float) -> None:
        self._fit()
        if self.shell is not None:
            before, self._spent = self._spent, self._all_seconds()
            self.costs.append((self._spent - before) * 1000)

    def _all_seconds(self) -> float:
        return self.annex.seconds + self.engine._display.seconds_above

    def _fit(self) -> None:
        if (now := (self.engine.viewport, self.engine.variables["debugger.scale"])) != self._fitted:
            self._fitted = now
            self.annex.stage.fit(self._viewport())

    def _viewport(self) -> Viewport:
        """It covers the whole window, the bars round the game included."""
        game, variables = self.engine.viewport, self.engine.variables
        width, height = game.pixels
        natural = max(math.floor(4 * (width / 440 if width < height else height / 720)) / 4, 1)
        scale = min(variables["debugger.scale"] or natural, width / LEAST_ROOM[0], height / LEAST_ROOM[1])
        left, bottom, right, top = (
            variables[f"app.safe_area.{side}"] * game.scale / scale
            for side in ("left", "bottom", "right", "top")
        )
        return Viewport.fit(
            game.pixels, (width / scale, height / scale), "show_all", (left, bottom, right, top)
        )
