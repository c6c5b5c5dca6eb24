"""A transition while it plays."""

from __future__ import annotations

from collections.abc import Callable

from coir.core.clock import SLACK
from coir.core.input_events import KeyPressed, KeyRepeated, TextTyped, TouchBegan
from coir.core.lifetime import Finalizer, Handle, Owner
from coir.events import STOP
from coir.logic.scheduler import Scheduler
from coir.logic.transitions import FlowView, Transition
from coir.scene.nodes.shapes import Rectangle
from coir.scene.stage import Stage

_BLOCKED_INPUT = TouchBegan, KeyPressed, KeyRepeated, TextTyped


class RunningTransition(Handle):
    """Plays `transition` once `ready()` is true. Until it ends, neither flow gets input."""

    def __init__(
        self,
        scheduler: Scheduler,
        stage: Stage,
        transition: Transition,
        views: Callable[[], tuple[FlowView, FlowView]],
        ready: Callable[[], bool],
        *,
        backwards: bool,
        max_dt: Callable[[], float],
        owner: Owner,
    ) -> None:
        super().__init__(owner)
        self._stage, self._transition, self._views, self._ready = stage, transition, views, ready
        self._backwards, self._max_dt = backwards, max_dt
        self._elapsed = 0.0
        self._curtain = Rectangle((0, 0), parent=stage.overlay, z=-1, opacity=0, name="curtain")
        Finalizer(self._curtain.destroy, self)
        for kind in _BLOCKED_INPUT:
            self._curtain.on(kind, lambda _: STOP)
        scheduler.on_update(self.advance, real_time=True, owner=self)

    def advance(self, dt: float = 0) -> None:
        seconds, screen = self._transition.seconds, self._stage.viewport.visible
        if ready := self._ready():
            # The frame that builds a flow is a long one, and must not use up its transition.
            self._elapsed += min(dt, self._max_dt())
        if ready and self._elapsed + SLACK >= seconds:
            self.cancel()
            return
        self._curtain.position, self._curtain.size = screen.center, (screen.width, screen.height)
        (old, new), progress = self._views(), self._elapsed / seconds if seconds else 0
        try:
            if self._backwards:
                self._transition.show(1 - progress, new, old, self._curtain)
            else:
                self._transition.show(progress, old, new, self._curtain)
        except BaseException:
            self.cancel()
            raise
