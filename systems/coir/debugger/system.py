"""Opens and closes the overlay, and keeps it fed."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from coir.core.faults import Faults
from coir.core.input_events import KeyPressed
from coir.core.system import System
from coir.events import STOP
from coir.platform.keys import parse_keys
from coir.scene.stage import Stage
from coir.variables import VariableSystem

if TYPE_CHECKING:
    from coir.debugger.overlay import Overlay

REFRESH = 0.1
FAULT_SECONDS = 8
"""How long a fault is shown while the overlay is closed."""


class DebuggerSystem(System):
    """While closed, with nothing wrong, it has no nodes."""

    name = "debugger"
    requires = ("variables", "scene")
    runs_while_paused = True

    def __init__(
        self,
        variables: VariableSystem,
        faults: Faults,
        stage: Stage,
        stats: Callable[[], Mapping[str, Any]],
    ) -> None:
        self._variables = variables
        self._faults = faults
        self._stage = stage
        self._stats = stats
        self._overlay: Overlay | None = None
        self._next_refresh = 0.0
        self._keys: tuple[str, ...] = ()
        self._faults_seen = 0
        self._fault_shown_until = 0.0

    def start(self) -> None:
        self._next_refresh = 0
        self._variables.follow("debugger.key", parse_keys, partial(setattr, self, "_keys"), owner=self)
        self._variables.watch("debugger.visible", self._refresh_soon, owner=self)
        self._stage.overlay.on(KeyPressed, self._toggle, owner=self)

    def update(self, dt: float) -> None:
        now = self._stage.clock.real_time
        if self._faults.count != self._faults_seen:
            self._faults_seen, self._fault_shown_until = self._faults.count, now + FAULT_SECONDS
        if now >= self._next_refresh:
            self._next_refresh = now + REFRESH
            self._refresh()

    def stop(self) -> None:
        if self._overlay:
            self._overlay.destroy()
            self._overlay = None

    def stats(self) -> dict[str, object]:
        return {"visible": self._variables["debugger.visible"], "errors": self._errors()}

    def _refresh_soon(self, _: object) -> None:
        self._next_refresh = 0

    def _toggle(self, pressed: KeyPressed) -> object:
        if pressed.key not in self._keys:
            return None
        self._variables.override("debugger.visible", not self._variables["debugger.visible"])
        return STOP

    def _refresh(self) -> None:
        visible, errors = self._variables["debugger.visible"], self._errors()
        if not (visible or errors):
            self.stop()
            return
        if self._overlay is None:
            from coir.debugger.overlay import Overlay

            self._overlay = Overlay(parent=self._stage.overlay)
        budget_ms = 1000 / self._variables["app.frame_rate"]
        self._overlay.show(self._stats() if visible else None, budget_ms, errors, self._stage.viewport)

    def _errors(self) -> list[str]:
        """Config files that are broken now, and then the latest faults."""
        errors = [problem.brief for problem in self._variables.problems]
        if self._variables["debugger.visible"] or self._stage.clock.real_time < self._fault_shown_until:
            errors += dict.fromkeys(reversed(self._faults.recent))
        return errors[:3]
