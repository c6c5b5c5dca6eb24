"""An action compiled for one class of node."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from coir.render import columns as c
from coir.scene.actions.score import CALL, FIRST, OWN_ROW, STEP_FIELDS, TICK, Score, of_step, step

if TYPE_CHECKING:
    from coir.scene.actions.action import Action
    from coir.scene.actions.run import Run

_POSITION = c.X, c.Y


class Program:
    """The action keeps it for its next start, unless a part of the action has asked for the run itself."""

    __slots__ = ("_run", "calls", "kind", "lengths", "moves", "reusable", "steps")

    def __init__(self, action: Action, run: Run) -> None:
        self._run, self.kind = run, type(run.node)
        self.calls: list[Callable[[], object] | None] = []
        """None destroys the node."""
        self.reusable = True
        self.moves = False
        """Whether it writes the node's position."""
        _, lanes, _ = action._score(self, 1.0)
        del self._run  # A program that is kept must not keep a node.
        self.steps: list[float] = []
        self.lengths: list[int] = []
        """How many of those steps each lane has."""
        for lane in lanes:
            self.steps += lane
            self.lengths.append(len(lane) // STEP_FIELDS)

    def only_run(self) -> Run:
        """For a part that depends on the node as it is now, or holds something until the run ends."""
        self.reusable = False
        return self._run

    def cells(self, name: str) -> tuple[int, tuple[int, ...]]:
        """The row and channels to move, to change the node's property `name`."""
        if (channels := self.kind.channels.get(name)) is None:
            run = self.only_run()
            return run._runner.stand_ins.borrow(run, name)
        if channels[0] in _POSITION:
            self.moves = True
        return OWN_ROW, channels

    def call(self, function: Callable[[], object] | None) -> Score:
        call = step(TICK, mode=CALL)
        call[FIRST] = len(self.calls)
        self.calls.append(function)
        return of_step(call)
