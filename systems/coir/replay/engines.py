"""The engines that `--record` and `--replay` start."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from coir.backends.desktop.loops import UnpacedLoop
from coir.core.errors import DivergenceError, UsageError
from coir.engine.engine import EngineSystem
from coir.engine.parts import EnginePart
from coir.replay.player import Player
from coir.replay.recorder import Recorder

LONGEST_WAIT = 0.25
"""In seconds. A replay in a window shortens a longer stall of the recorded run to this."""


class RecordingEngine(EngineSystem):
    """An EngineSystem that records its input in `file`. A later write error ends only the recording."""

    def __init__(
        self,
        file: str | Path,
        folder: str | Path | None = None,
        *,
        parts: Sequence[EnginePart] = (),
        **options: Any,
    ) -> None:
        recorder = Recorder(file, size=options.get("size"), repeatable=bool(options.get("repeatable")))
        super().__init__(folder, parts=[recorder, *parts], **options)


class ReplayEngine(EngineSystem):
    """Plays `file` on the game in `folder`. Its user folder is a temporary one, and it opens no socket.

    `overrides` win over the recorded variables. Without `verify`, nothing is compared.
    """

    def __init__(
        self,
        file: str | Path,
        folder: str | Path | None = None,
        *,
        headless: bool = False,
        render: bool = True,
        overrides: Mapping[str, object] | None = None,
        verify: bool = True,
    ) -> None:
        self._player = player = Player(file, overridden=overrides or (), verify=verify)
        start = player.start_record
        try:
            super().__init__(
                folder,
                headless=headless,
                render=render,
                size=start.size,
                user_dir=player.user_dir,
                overrides=overrides,
                strict=start.strict,
                repeatable=start.repeatable,
                parts=[player],
            )
        except BaseException:
            player.stop()
            raise

    @property
    def divergence(self) -> DivergenceError | None:
        """The first frame that differed. It is raised once, and the replay can then go on."""
        return self._player.divergence

    @property
    def finished(self) -> bool:
        """Whether the last frame has been played."""
        return self._player.finished

    def step(self, dt: float = 0, *, real_dt: float | None = None) -> None:
        """Plays the next frame with its recorded length. The arguments are ignored."""
        self.check_idle("step")
        if self._player.damage:
            raise self._player.damage
        if (frame := self._player.inbox.frame).dt is None:
            raise UsageError("The recording has no more frames", "Check `finished` first.")
        strict, self.faults.strict = self.faults.strict, frame.strict
        try:
            super().step(frame.dt, real_dt=frame.real_dt)
        finally:
            self.faults.strict = strict

    def run(self, frames: int | None = None) -> None:
        """Plays the remaining frames, or that many: at the recorded pace in a window, otherwise unpaced."""
        last = math.inf if frames is None else self.clock.frame + frames

        def play(elapsed: float) -> bool:
            if self.finished or self.closed or self._player.inbox.was_closed or self.clock.frame >= last:
                return False
            self.step()
            return True

        on_screen = self.display.window.on_screen
        self.run_on(self.display.loop(self._recorded_frame_rate) if on_screen else UnpacedLoop(), play)

    def _recorded_frame_rate(self) -> float:
        speed: float = 1 if self.variables["debugger.paused"] else self.variables["debugger.speed"]
        return speed / min(max(self._player.inbox.frame.real_dt, 1e-3), LONGEST_WAIT)
