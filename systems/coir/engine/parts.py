"""How recording, replay, the server and the debugger change the way an engine starts and steps."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from coir.core.errors import CoirError
from coir.core.inbox import Inbox

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem

FrameRunner = Callable[[float, float], None]
"""Runs one frame, given its game time and real time in seconds."""


class EnginePart:
    """A system runs within the frame. A part stands outside it, and decides what enters and whether it runs.

    Give parts to `EngineSystem(parts=...)`. Every method is optional, and they are listed in calling order.
    """

    def wrap_inbox(self, inbox: Inbox) -> Inbox:
        """Returns the inbox that the engine is to use."""
        return inbox

    def skips_config_error(self, error: CoirError) -> bool:
        """Returns whether the engine is to go on without the bad entry of config/ that `error` names."""
        return False

    def choose_user_dir(self, user_dir: Path | None) -> Path | None:
        """Returns the folder for saves and logs, given the one that the engine would use."""
        return user_dir

    def start(self, engine: EngineSystem) -> None:
        """The variables have their starting values, and only the logger has read them."""

    def ready(self) -> None:
        """The built-in systems have started, and the plugins are loaded."""

    def run_frame(self, run: FrameRunner, dt: float, real_dt: float) -> None:
        """Wraps each frame. It may change the frame's length, or leave the frame out by not calling `run`."""
        run(dt, real_dt)

    def stop(self) -> None:
        """Every system has stopped. This is also called if the engine fails to start."""
