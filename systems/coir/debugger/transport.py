"""Pause, single step and time scale."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from coir.platform.messages import CloseRequested, WindowResized

if TYPE_CHECKING:
    from coir.engine.annex import Annex
    from coir.engine.engine import EngineSystem


class Transport:
    """It decides only whether the game gets a frame, and how long that is. So the game cannot tell, its own
    pause is left alone, and a recording or a replay stays true.
    """

    def __init__(self, engine: EngineSystem, annex: Annex, check: Callable[[], object]) -> None:
        """`check` does the debugger system's work in a frame that the game sits out."""
        self._engine, self._annex, self._check = engine, annex, check
        self._steps = 0
        self._window_waits = False
        self.follow(engine.variables.group("debugger"))

    def follow(self, settings: Mapping[str, Any]) -> None:
        self.paused: bool = settings["paused"]
        self.speed: float = settings["speed"]
        self._steps *= self.paused
        self._engine._steer = self._frame if self.paused or self.speed != 1 else None

    def pause(self, paused: bool = True) -> None:
        self._engine.variables.override("debugger.paused", paused)

    def step(self, frames: int = 1) -> None:
        """Pauses the game, after giving it that many frames."""
        self.pause()
        self._steps += frames

    def notice(self, message: object) -> None:
        """A window that is resized or closed cannot wait, so the game gets one frame of no length."""
        if isinstance(message, WindowResized | CloseRequested) and not self._engine.inbox.is_replay:
            self._window_waits = self.paused

    def _frame(self, dt: float, real_dt: float) -> None:
        engine = self._engine
        if not self.paused or self._steps:
            self._steps -= self.paused
            engine._frame(dt * self.speed, real_dt)
        elif self._window_waits:
            self._window_waits = False
            engine._frame(0, 0)
        else:
            self._annex.step_alone(real_dt)
            self._check()
