"""Pause, single step and time scale."""

from collections.abc import Callable, Mapping
from typing import Any

from coir.core.phases import Phase
from coir.core.protocols import FilesSaved
from coir.debugger.world import DebugWorld
from coir.engine.engine import EngineSystem
from coir.engine.parts import EnginePart, FrameRunner
from coir.platform.messages import CloseRequested, WindowResized
from coir.platform.watching import ConfigEdited

EDITS = FilesSaved, ConfigEdited
"""These are delivered during a pause. That is safe, since a recorded or replayed run watches no files."""
MOST_HELD_BYTES, BYTES_TO_HOLD_ONE = 32 << 20, 64
EDITS_EVERY = 0.1


class TimeControls(EnginePart):
    """Decides only whether the game gets a frame, and how long that frame is.

    The game cannot observe either, so its own pause is untouched, and recordings and replays stay valid.
    """

    def __init__(self, engine: EngineSystem, world: DebugWorld, check: Callable[[], object]) -> None:
        """`check` does the debugger system's work while the game gets no frames."""
        self._engine, self._world, self._check = engine, world, check
        self.seconds_held = 0.0
        self._steps = self._held_bytes = 0
        self._window_waits = False
        self.follow(engine.variables.group("debugger"))

    def follow(self, settings: Mapping[str, Any]) -> None:
        self.paused: bool = settings["paused"]
        self.speed: float = settings["speed"]
        self._steps *= self.paused
        self._held_bytes *= self.paused

    def pause(self, paused: bool = True) -> None:
        self._engine.variables.override("debugger.paused", paused)

    def step(self, frames: int = 1) -> None:
        """Pauses the game, after giving it that many frames."""
        self.pause()
        self._steps += frames

    def notice(self, message: object) -> None:
        """Counts what waits in the inbox during a pause. A resize or close gives the game a frame of 0 s."""
        if not self.paused:
            return
        if isinstance(message, WindowResized | CloseRequested):
            self._window_waits = not self._engine.inbox.is_replay
        bodies = getattr(message, "bodies", ())
        self._held_bytes += sum(map(len, bodies)) + BYTES_TO_HOLD_ONE * (len(bodies) + 1)

    def run_frame(self, run: FrameRunner, dt: float, real_dt: float) -> None:
        if self.paused and not (self._steps or self._window_waits):
            self._hold(real_dt)
            return
        if self.paused and not self._steps:
            dt = real_dt = 0
        self._steps, self._held_bytes, self._window_waits = max(self._steps - 1, 0), 0, False
        run(dt * self.speed, real_dt)

    def _hold(self, real_dt: float) -> None:
        """Links stay up and files are reloaded. What arrives waits in the inbox for the game's next frame."""
        engine, before = self._engine, self.seconds_held
        self.seconds_held += real_dt
        engine.meter.interrupt()
        if self._held_bytes < MOST_HELD_BYTES:
            engine.schedule.run((Phase.RECEIVE, Phase.SEND))
            if self._held_bytes >= MOST_HELD_BYTES:
                engine.logger.get("debugger").warning("so much has arrived in this pause that the links wait")
        if before // EDITS_EVERY != self.seconds_held // EDITS_EVERY:
            for edit in engine.inbox.take(EDITS):
                engine.events.emit_guarded(edit)
        if not self._world.closed:  # An edit may have switched the debugger off.
            engine.schedule.run((Phase.POLL,))
            self._world.step(real_dt)
            engine.schedule.run((Phase.LAYOUT, Phase.DRAW, Phase.PRESENT))
            self._check()
