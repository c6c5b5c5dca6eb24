"""What the debugger shows above the game: the card of errors and the panel."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coir.core.phases import EventPhase
from coir.debugger.badge import unit_of
from coir.debugger.router import OverlayRouter
from coir.debugger.time_controls import TimeControls
from coir.debugger.world import DebugWorld
from coir.render.viewport import Viewport

if TYPE_CHECKING:
    from coir.debugger.gauges import GaugeReadings
    from coir.debugger.shell import Shell
    from coir.engine.engine import EngineSystem
    from coir.gui.system import GUISystem

ASSETS = Path(__file__).with_name("assets")
LONGEST_ERROR = 400


class Overlay:
    def __init__(self, engine: EngineSystem, check: Callable[[], object]) -> None:
        self.engine = engine
        self.world = DebugWorld(engine, ASSETS, self._viewport())
        self.time_controls = TimeControls(engine, self.world, check)
        self.router = OverlayRouter(self.world, self.time_controls)
        engine.add_part(self.time_controls)
        self.shell: Shell | None = None
        self.memory: dict[str, dict[str, Any]] = {}
        """What each page keeps while it is out of sight."""
        self.errors: list[str] = []
        """The shell shows the first while it is open, and otherwise a card shows them."""
        self._card_errors: list[str] = []
        self._errors_read = 0
        self._shown: object = None
        self._fitted = engine.viewport, engine.variables["debugger.scale"]
        self.world.on_update(lambda _: self._fit(), phase=EventPhase.FIRST)

    @property
    def unread_errors(self) -> int:
        """The errors logged since the user last looked at the log. Every fault is logged too."""
        return self.engine.logger.errors - self._errors_read

    def mark_errors_read(self) -> None:
        self._errors_read = self.engine.logger.errors

    def show(self, settings: Mapping[str, Any], errors: list[str]) -> None:
        """Opens or closes the panel and the error card. It is cheap when nothing has changed."""
        visible = settings["visible"]
        self._fit()
        if (wanted := (visible, errors, self._fitted)) == self._shown:
            return
        self._shown, self.errors = wanted, [error[:LONGEST_ERROR] for error in errors]
        if visible and self.shell is None:
            self.shell = self._gui.open("shell", overlay=self)
        elif not visible and self.shell is not None:
            self._close_shell()
        if (card_errors := [] if visible else self.errors) != self._card_errors:
            self._show_card(card_errors)
        self.world.awake = bool(visible or errors)
        self.world.show()

    def open_errors(self) -> None:
        variables = self.engine.variables
        self.memory.setdefault("Events", {}).update(view="Errors", search="")
        variables.override("debugger.page", "Events")
        if variables["debugger.size"] == "strip":
            variables.override("debugger.size", "panel")

    def close(self) -> None:
        self.engine.remove_part(self.time_controls)
        self.world.close()

    @cached_property
    def readings(self) -> GaugeReadings:
        from coir.debugger.gauges import GaugeReadings

        return GaugeReadings(self.engine.debugger, self.engine.faults)

    @cached_property
    def _gui(self) -> GUISystem:
        from coir.debugger.shell import WIDGETS, Shell

        gui = self.world.gui
        gui.register("shell", Shell)
        for widget in WIDGETS:
            gui.register_widget(widget)
        return gui

    def _close_shell(self) -> None:
        """Closes the panel, and resumes the game, since nothing on screen would show that it is paused."""
        self.shell = None
        self.readings.curves.clear()
        self.world.input.cancel_held()
        for window in self._gui.windows:
            if window.name != "errors":
                window.root.transition = "none"
                window.close()
        self.time_controls.pause(False)
        self.engine.variables.override("debugger.speed", 1.0)

    def _show_card(self, errors: list[str]) -> None:
        self._card_errors = errors
        if errors:
            self._gui.open("errors").data.errors = [*errors, "", ""]
        else:
            self._gui.close("errors")

    def _fit(self) -> None:
        if (now := (self.engine.viewport, self.engine.variables["debugger.scale"])) != self._fitted:
            self._fitted = now
            self.world.stage.fit(self._viewport())

    def _viewport(self) -> Viewport:
        """The overlay's viewport, which covers the whole window, letterbox bars included."""
        game, variables = self.engine.viewport, self.engine.variables
        width, height = game.pixels
        scale = unit_of(self.engine)
        sides = "left", "bottom", "right", "top"
        left, bottom, right, top = (variables[f"app.safe_area.{side}"] * game.scale / scale for side in sides)
        size = width / scale, height / scale
        return Viewport.fit(game.pixels, size, "show_all", (left, bottom, right, top))
