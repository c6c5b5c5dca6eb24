"""Advances all the actions on one clock. Python runs only for a call, or when a run starts or ends."""

from __future__ import annotations

from collections.abc import Callable
from struct import pack
from typing import TYPE_CHECKING

import numpy as np

from coir.core.clock import SLACK
from coir.core.errors import BadValueError
from coir.core.faults import Faults
from coir.scene.actions.action import Action
from coir.scene.actions.lanes import Lanes
from coir.scene.actions.program import Program
from coir.scene.actions.run import Run
from coir.scene.actions.score import OWN_ROW, ROW, STEP_FIELDS
from coir.scene.actions.stand_ins import StandIns
from coir.scene.store import NodeStore, Rows
from coir.scene.transform import Floats

if TYPE_CHECKING:
    from coir.scene.node import Node

_MOST_WAITING = 1 << 17
"""Numbers of new steps. As a list they take several times the memory of an array."""


class Runner:
    def __init__(self, store: NodeStore, now: Callable[[], float], faults: Faults) -> None:
        self.count = 0
        self.busy = False
        """Whether `advance` has anything to do."""
        self.stand_ins = StandIns(store)
        self._now = now
        self._advanced_to = now()
        self._faults = faults
        self._failure: Exception | None = None
        self._lanes = Lanes(store)

        # A run has a slot. Slot 0 belongs to the lanes that have ended.
        self._runs: list[Run | None] = [None] * 64
        self._speeds = np.ones(64)
        self._free_slots = list(range(63, 0, -1))
        self._ended_slots: list[int] = []
        self._speeds_changed = self._admitted = False

        # Runs started since the last advance: each one's slot, row, lanes and start time, and those lanes.
        self._new_runs: list[float] = []
        self._new_lengths: list[int] = []
        self._new_steps: list[float] = []

    def start(self, action: Action, node: Node) -> Run:
        if not isinstance(action, Action):
            raise BadValueError(f"{action!r} is not an action", "Run one such as MoveBy((10, 0), 1).")
        slot, now = self._take_slot(), self._now()
        if not self.busy:
            self.busy, self._advanced_to = True, now
        self.count += 1
        run = Run(self, slot, node)
        if not run._alive:
            return run
        self._runs[slot] = run
        program = getattr(action, "_program", None)  # Unset until its first start.
        if program is None or program.kind is not type(node):
            try:
                program = Program(action, run)
            except BaseException:
                run.cancel()
                raise
            action._program = program if program.reusable else None
        if program.moves:
            node._enter_bulk()
        run._calls = program.calls or ()
        self._new_runs += slot, node._row, len(program.lengths), now
        self._new_lengths += program.lengths
        self._new_steps += program.steps
        if len(self._new_steps) > _MOST_WAITING:
            self._admit()
        return run

    def advance(self) -> None:
        now, lanes = self._now(), self._lanes
        if self._new_runs:
            self._admit()
        dt, self._advanced_to = now - self._advanced_to, now
        if not (self._admitted or self._ended_slots or (dt and lanes.count)):
            return
        self._admitted = False
        if self._speeds_changed:
            self._speeds_changed = False
            lanes.set_speeds(self._speeds)
        lanes.pass_time(dt)
        self.stand_ins.read(self._guard)
        self._catch_up()
        due = lanes.due()
        while len(due):
            due = self._cross_boundaries(due)
        if lanes.ended * 4 > lanes.count:
            lanes.compact()
        if lanes.count:
            lanes.write_progress()
        self.stand_ins.write(self._guard)
        self.busy = bool(lanes.count or self._new_runs or self._ended_slots)
        if self._failure:
            failure, self._failure = self._failure, None
            self._faults.report(failure, "running an action")

    def _cross_boundaries(self, due: Rows) -> Rows:
        """Takes each run over the earliest end of a step that it has passed. Returns the lanes still due."""
        lanes = self._lanes
        slots, end = lanes.run[due], lanes.end[due]
        earliest = np.full(len(self._speeds), np.inf)
        np.minimum.at(earliest, slots, end)
        crossing = due[end == earliest[slots]]

        calling, calls = lanes.finish_steps(crossing)
        if len(calling):
            self.stand_ins.write(self._guard)
            for slot, call in zip(lanes.run[calling].tolist(), calls.tolist(), strict=True):
                if run := self._runs[slot]:
                    function = run._calls[int(call)] or run.node.destroy
                    self._guard(run.node._stage.events.timed(function, "action", run.node))
            self.stand_ins.read(self._guard)
            self._catch_up()
            crossing = crossing[lanes.run[crossing] > 0]

        if len(over := lanes.start_next_steps(crossing)):
            finished = lanes.run[over[lanes.leads[over] > 0]].tolist()
            lanes.end_lanes(over)
            self.stand_ins.write(self._guard)
            for slot in finished:
                if run := self._runs[slot]:
                    run.finished = True
                    self._guard(run.cancel)
            self._catch_up()
        return due[lanes.end[due] - lanes.time[due] <= SLACK]

    def _catch_up(self) -> None:
        """Follows any call into the game, which may have made nodes or ended runs."""
        self._lanes.follow_store()
        if self._ended_slots:
            self._drop_ended_runs()

    def _admit(self) -> None:
        steps, runs = _as_rows(self._new_steps, STEP_FIELDS).copy(), _as_rows(self._new_runs, 4)
        lengths = np.array(self._new_lengths)
        self._new_runs, self._new_lengths, self._new_steps = [], [], []
        counts = runs[:, 2].astype(np.intp)
        slots, rows, _, started = runs.repeat(counts, axis=0).T
        np.copyto(steps[:, ROW], rows.repeat(lengths), where=steps[:, ROW] == OWN_ROW)
        leads = np.zeros(len(lengths), np.intp)
        leads[counts.cumsum() - counts] = 1
        speeds = self._speeds[slots := slots.astype(np.intp)]
        self._lanes.add(steps, slots, lengths, leads, (self._advanced_to - started) * speeds, speeds)
        self._admitted = True

    def _drop_ended_runs(self) -> None:
        ended = np.zeros(len(self._speeds), np.bool_)
        ended[self._ended_slots] = True
        self._lanes.end_lanes(np.flatnonzero(ended.take(self._lanes.run)))
        # A slot is reused only once no lane, admitted or waiting, can refer to it.
        if not self._new_runs:
            self._free_slots += self._ended_slots
            self._ended_slots.clear()

    def _guard(self, callback: Callable[[], object]) -> None:
        """A failure is raised only after the frame's actions are done, so that they are left whole."""
        try:
            callback()
        except Exception as error:
            self._faults.record(error, "running an action")
            self._failure = self._failure or error

    def _take_slot(self) -> int:
        if not self._free_slots:
            slots = len(self._speeds)
            self._speeds = np.concatenate((self._speeds, np.ones(slots)))
            self._runs += [None] * slots
            self._free_slots = list(range(2 * slots - 1, slots - 1, -1))
        slot = self._free_slots.pop()
        self._speeds[slot] = 1
        return slot

    def _set_speed(self, slot: int, speed: float) -> None:
        self._speeds[slot], self._speeds_changed = speed, True

    def _forget(self, run: Run) -> None:
        self.count -= 1
        self._runs[run._slot] = None
        # A finished run has no lanes left to look for.
        (self._free_slots if run.finished else self._ended_slots).append(run._slot)


def _as_rows(numbers: list[float], width: int) -> Floats:
    """`struct` converts a list several times as fast as NumPy."""
    return np.frombuffer(pack(f"{len(numbers)}d", *numbers)).reshape(-1, width)
