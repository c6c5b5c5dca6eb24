"""A transition while it plays."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from coir.core.clock import SLACK
from coir.core.input_events import KeyPressed, KeyRepeated, TextTyped, TouchBegan
from coir.core.lifetime import Finalizer, Handle, Owner
from coir.events import STOP
from coir.logic.transitions import FlowView, Transition
from coir.scene.nodes.shapes import Rectangle

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem

_HELD_BACK = TouchBegan, KeyPressed, KeyRepeated, TextTyped


class RunningTransition(Handle):
    """Shows `transition` from the moment that `ready()` is true, and keeps input from both flows."""

    def __init__(
        self,
        engine: EngineSystem,
        transition: Transition,
        pictures: Callable[[], tuple[FlowView, FlowView]],
        ready: Callable[[], bool],
        *,
        backwards: bool,
        owner: Owner,
    ) -> None:
        super().__init__(owner)
        self._engine, self._transition, self._pictures, self._ready = engine, transition, pictures, ready
        self._backwards = backwards
        self._elapsed = 0.0
        self._curtain = Rectangle((0, 0), parent=engine.stage.overlay, z=-1, opacity=0, name="curtain")
        Finalizer(self._curtain.destroy, self)
        for kind in _HELD_BACK:
            self._curtain.on(kind, lambda _: STOP)
        engine.on_update(self.advance, real_time=True, owner=self)

    def advance(self, dt: float = 0) -> None:
        seconds, screen = self._transition.seconds, self._engine.viewport.visible
        if ready := self._ready():
            # The frame that builds a flow is a long one, and must not use up its transition.
            self._elapsed += min(dt, self._engine.variables["app.max_dt"])
        if ready and self._elapsed + SLACK >= seconds:
            self.cancel()
            return
        self._curtain.position, self._curtain.size = screen.center, (screen.width, screen.height)
        (old, new), progress = self._pictures(), self._elapsed / seconds if seconds else 0
        try:
            if self._backwards:
                self._transition.show(1 - progress, new, old, self._curtain)
            else:
                self._transition.show(progress, old, new, self._curtain)
        except BaseException:
            self.cancel()
            raise
