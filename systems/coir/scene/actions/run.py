"""One action running on one node."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coir.core.awaiting import Awaited
from coir.core.errors import BadValueError
from coir.core.lifetime import Handle
from coir.scene.actions.program import Calls
from coir.scene.checks import checked_number

if TYPE_CHECKING:
    from coir.scene.actions.runner import Runner
    from coir.scene.nodes.node import Node

MAX_SPEED = 1000


class Run(Handle, Awaited):
    """What `node.run` returns. `cancel()` stops it where it is. Awaiting it gives `finished`."""

    __slots__ = ("_calls", "_follows_node", "_paused", "_runner", "_slot", "_speed", "finished", "node")

    _follows_node: bool
    """Whether it changes clocks when its node moves into or out of a window."""

    def __init__(self, runner: Runner, slot: int, node: Node) -> None:
        self.node = node
        self.finished = False
        """Whether it ran to its end."""
        self._runner, self._slot = runner, slot
        self._speed, self._paused, self._follows_node = 1.0, False, False
        self._calls: Calls = ()
        Handle.__init__(self, node)

    @property
    def speed(self) -> float:
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        if not 0 <= (speed := checked_number("speed", speed)) <= MAX_SPEED:
            raise BadValueError(f"A run's speed cannot be {speed}", f"It runs from 0 to {MAX_SPEED}.")
        self._speed = speed
        self._apply_speed()

    def pause(self) -> None:
        self._paused = True
        self._apply_speed()

    def resume(self) -> None:
        self._paused = False
        self._apply_speed()

    def _apply_speed(self) -> None:
        if self._alive:
            self._runner.set_speed(self._slot, 0 if self._paused or self._suspensions else self._speed)

    _follow_suspension = _apply_speed

    def _outcome(self) -> bool:
        return self.finished

    def _release(self) -> None:
        self._calls = ()
        self._runner.forget(self)
