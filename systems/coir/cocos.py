"""`CoirLayer` brings Coir to a game that is written for cocos2d. Importing this module imports cocos2d."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from coir.backends.window_choice import cocos2d_problem
from coir.core.errors import UsageError
from coir.core.input_events import KeyPressed, TouchBegan, Wheel
from coir.core.kinds import Vector
from coir.core.phases import EventPhase
from coir.engine.engine import EngineSystem
from coir.platform import BACKENDS

if _problem := cocos2d_problem():
    raise _problem

from coir.backends.cocos2d.guest import GuestLayer, GuestWindow, design_size

_BACKEND = "cocos2d-layer"


class CoirLayer(GuestLayer):
    """Make it after `director.init()`, and add it to each scene that shows Coir's windows.

    It takes the arguments of `EngineSystem`, steps `engine` while a scene of its own runs, and closes
    the engine with the Director's window.
    """

    def __init__(
        self,
        folder: str | Path | None = None,
        *,
        overrides: Mapping[str, object] | None = None,
        strict: bool = False,
        **options: Any,
    ) -> None:
        if "size" in options or not options.get("render", True):
            raise UsageError("A CoirLayer draws in the Director's window", "Leave out size and render.")
        BACKENDS.register(_BACKEND, GuestWindow)
        try:
            overrides = {**(overrides or {}), "app.backend": _BACKEND}
            self.engine = EngineSystem(
                folder, size=design_size(), overrides=overrides, strict=strict, **options
            )
        finally:
            BACKENDS.unregister(_BACKEND)
        window = self.engine.display.window
        assert isinstance(window, GuestWindow)
        super().__init__(window, self.engine.inbox, _InputFilter(self.engine))

    def step(self, dt: float) -> None:
        self.engine.advance(dt)
        if self.engine.quitting:
            self.end_game()

    def on_exit(self) -> None:
        super().on_exit()
        if _takes_input(self.engine):
            self.engine.input.cancel_held()  # The layer will not receive their releases.

    def in_frame(self) -> bool:
        return self.engine.in_frame

    def close(self) -> None:
        self.engine.close()


class _InputFilter:
    def __init__(self, engine: EngineSystem) -> None:
        self._engine = engine

    def hover(self, pixel: Vector) -> bool:
        engine = self._engine
        return _takes_input(engine) and engine.input.swallows(engine.viewport.to_design(pixel))

    def press(self) -> bool:
        """cocos2d needs the answer now, so the press gets a frame of its own, in which no time passes."""
        engine = self._engine
        if not _takes_input(engine):
            return False
        unhandled: list[object] = []
        with ExitStack() as listening:
            for kind in KeyPressed, TouchBegan, Wheel:
                listening.callback(
                    engine.events.on(kind, unhandled.append, phase=EventPhase.UNHANDLED).cancel
                )
            engine.step(0)
        return not unhandled

    def text(self) -> bool:
        return _takes_input(self._engine) and not self._engine.input.drops_text


def _takes_input(engine: EngineSystem) -> bool:
    return not engine.closed and "input" in engine.systems
