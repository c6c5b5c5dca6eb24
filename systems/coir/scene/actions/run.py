"""One action running on one node."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from coir.core.awaiting import Awaited
from coir.core.errors import BadValueError
from coir.core.lifetime import Handle
from coir.render import columns as c
from coir.scene.actions.score import CALL, TICK, Score, Step, of_steps
from coir.scene.checks import checked_number

if TYPE_CHECKING:
    from coir.scene.actions.runner import Runner
    from coir.scene.node import Node

MAX_SPEED = 1000


class Run(Handle, Awaited):
    """What `node.run` returns. `cancel()` stops it where it is. Awaiting it gives `finished`."""

    __slots__ = ("_calls", "_paused", "_runner", "_slot", "_speed", "finished", "node")

    def __init__(self, runner: Runner, slot: int, node: Node) -> None:
        self.node = node
        self.finished = False
        """Whether it ran to its end."""
        self._runner, self._slot = runner, slot
        self._speed, self._paused = 1.0, False
        self._calls: Sequence[Callable[[], object]] = ()
        super().__init__(node)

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
            self._runner._set_speed(self._slot, 0 if self._paused or self._suspensions else self._speed)

    _follow_suspension = _apply_speed

    def _outcome(self) -> bool:
        return self.finished

    def _cells(self, name: str) -> tuple[int, tuple[int, ...]]:
        """The row and channels to move, to change the node's property `name`."""
        if name in self.node.channels:
            if self.node.channels[name][0] <= c.Y:
                self.node._enter_bulk()
            return self.node._row, self.node.channels[name]
        return self._runner.stand_ins.borrow(self, name)

    def _call(self, function: Callable[[], object]) -> Score:
        if not isinstance(self._calls, list):  # Most runs make no call, and need no list.
            self._calls = []
        self._calls.append(function)
        return of_steps([Step(TICK, mode=CALL, first=len(self._calls) - 1)])

    def _release(self) -> None:
        self._calls = ()
        self._runner._forget(self)
