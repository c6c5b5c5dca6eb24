"""Advances all the actions on one clock. Python runs only for a call, or when a run starts or ends."""

from __future__ import annotations

from array import array
from struct import Struct
from typing import TYPE_CHECKING

import numpy as np

from coir.core.clock import SLACK, Clock
from coir.core.errors import BadValueError
from coir.core.faults import Faults
from coir.scene.actions.action import Action
from coir.scene.actions.program import CALL, STEP, STEP_BYTES
from coir.scene.actions.property_proxies import PropertyProxies
from coir.scene.actions.run import Run
from coir.scene.actions.target import needs_of
from coir.scene.actions.tween_table import TweenTable
from coir.scene.store.node_store import NodeStore, Rows

if TYPE_CHECKING:
    from coir.scene.nodes.node import Node

_MOVES = needs_of(("position", "x", "y"))
_TRACK = np.dtype([("slot", "i4"), ("row", "i4"), ("bytes", "i4"), ("calls", "i4"), ("started", "f8")])
"""A track that waits to be admitted. `calls` is the length of `_calls` in all the runs before its own."""
_pack_track = Struct("=iiiid").pack


class Runner:
    def __init__(self, store: NodeStore, clock: Clock, faults: Faults, *, real_time: bool) -> None:
        self.count = 0
        self.busy = False
        """Whether `advance` has anything to do."""
        self.stand_ins = PropertyProxies(store, self._note)
        self._clock, self._real_time = clock, real_time
        self._advanced_to = clock.now(real_time)
        self._on_other_clock: set[int] = set()
        """The slots of runs whose nodes have moved into or out of a window since they started."""
        self._faults = faults
        self._failure: Exception | None = None
        self._lanes = TweenTable(store)

        # A run has a slot. Slot 0 belongs to the lanes that have ended.
        self._runs: list[Run | None] = [None] * 64
        self._speeds = array("d", [1.0] * 64)
        self._earliest = np.empty(64)
        """Scratch room for `_cross_boundaries`."""
        self._free_slots = list(range(63, 0, -1))
        self._ended_slots: list[int] = []
        self._speeds_changed = False

        self._unmet: dict[type, int] = {}
        """The needs that each class of node does not meet."""

        # The tracks of the runs that have started since the last advance, and their steps.
        self._new_tracks, self._new_steps, self._new_calls = bytearray(), bytearray(), 0

    def start(self, action: Action, node: Node) -> Run:
        if not isinstance(action, Action):
            raise BadValueError(f"{action!r} is not an action", "Run one such as MoveBy((10, 0), 1).")
        slot, now = (self._free_slots or self._more_slots()).pop(), self._clock.now(self._real_time)
        if not self.busy:
            self.busy, self._advanced_to = True, now
        self.count += 1
        run = Run(self, slot, node)
        if not run._alive:
            return run
        self._runs[slot] = run
        _, steps, calls, needs, sides = action._score or action._join()
        if needs & (self._unmet.get(type(node)) or self._learn_unmet(type(node))):
            try:
                _, steps, calls, needs, sides = action._scored(1.0, run)
            except BaseException:
                run.cancel()
                raise
        if needs & _MOVES:
            node._enter_bulk()
        self._new_tracks += _pack_track(slot, node._row, len(steps), self._new_calls, now)
        self._new_steps += steps
        for _, steps, more_calls, _, _ in sides:
            self._new_tracks += _pack_track(slot, node._row, len(steps), self._new_calls, now)
            self._new_steps += steps
            calls += more_calls
        run._calls = calls
        self._new_calls += len(calls)
        return run

    def set_clock(self, run: Run, real_time: bool) -> None:
        """The run keeps its place here, and its time passes by that clock."""
        if real_time == self._real_time:
            self._on_other_clock.discard(run._slot)
        else:
            self._on_other_clock.add(run._slot)

    def advance(self) -> None:
        now, lanes = self._clock.now(self._real_time), self._lanes
        if admitting := bool(self._new_tracks):
            self._admit()
        dt, self._advanced_to = now - self._advanced_to, now
        if not (admitting or self._ended_slots or self._on_other_clock or (dt and lanes.count)):
            return
        if self._speeds_changed:
            self._speeds_changed = False
            lanes.set_speeds(np.frombuffer(self._speeds))
        if self._on_other_clock:
            by_run = np.full(len(self._speeds), dt)
            by_run[list(self._on_other_clock)] = self._clock.dt if self._real_time else self._clock.real_dt
            lanes.pass_times(by_run)
        else:
            lanes.pass_time(dt)
        self.stand_ins.read()
        self._catch_up()
        due = lanes.due()
        while len(due):
            due = self._cross_boundaries(due)
        if lanes.ended * 4 > lanes.count:
            lanes.compact()
        if lanes.count:
            lanes.write_progress()
        self.stand_ins.write()
        self.busy = bool(lanes.count or self._new_tracks or self._ended_slots)
        if self._failure:
            failure, self._failure = self._failure, None
            self._faults.report(failure, "running an action")

    def _cross_boundaries(self, due: Rows) -> Rows:
        """Takes each run over the earliest end of a step that it has passed. Returns the lanes still due."""
        lanes = self._lanes
        slots, end, earliest = lanes.run[due].astype(np.intp), lanes.end[due], self._earliest
        earliest[slots] = np.inf
        np.minimum.at(earliest, slots, end)
        crossing = due[end == earliest[slots]]

        calling, calls = lanes.finish_steps(crossing)
        if len(calling):
            self.stand_ins.write()
            self._make_calls(lanes.run[calling].tolist(), calls.astype(np.intp).tolist())
            self.stand_ins.read()
            self._catch_up()
            crossing = crossing[lanes.run[crossing] > 0]

        if len(over := lanes.start_next_steps(crossing)):
            finished = lanes.run[over[lanes.leads[over]]].tolist()
            lanes.end_lanes(over)
            self.stand_ins.write()
            self._finish(finished)
            self._catch_up()
        return due[lanes.end[due] - lanes.time[due] <= SLACK]

    def _make_calls(self, slots: list[int], places: list[int]) -> None:
        for slot, place in zip(slots, places, strict=True):
            if run := self._runs[slot]:
                function, node = run._calls[place], run.node
                timed = node._stage.events.timed(
                    node.destroy if function is None else function, "action", node
                )
                try:
                    timed(*run._calls[place + 1])
                except Exception as error:
                    self._note(error)

    def _finish(self, slots: list[int]) -> None:
        for slot in slots:
            if run := self._runs[slot]:
                run.finished = True
                try:
                    run.cancel()
                except Exception as error:
                    self._note(error)

    def _catch_up(self) -> None:
        """Follows any call into the game, which may have made nodes or ended runs."""
        self._lanes.follow_store()
        if self._ended_slots:
            self._drop_ended_runs()

    def _admit(self) -> None:
        tracks, steps = np.frombuffer(self._new_tracks, _TRACK), np.frombuffer(self._new_steps, STEP)
        self._new_tracks, self._new_steps, self._new_calls = bytearray(), bytearray(), 0
        slots, lengths, places = tracks["slot"], tracks["bytes"] // STEP_BYTES, steps["place"]
        places += (4 * tracks["row"]).repeat(lengths) * (places < 4)  # Those in OWN_ROW.
        if len(calls := (steps["mode"] == CALL).nonzero()[0]):
            # Each is given its place in `Run._calls`, where a call takes two: function and arguments.
            of_earlier_runs = tracks["calls"].repeat(lengths)[calls]
            steps["values"][calls, 0] = 2 * np.arange(len(calls)) - of_earlier_runs
        speeds = np.frombuffer(self._speeds)[slots]
        self._lanes.add(steps, lengths, slots, (self._advanced_to - tracks["started"]) * speeds, speeds)

    def _learn_unmet(self, kind: type[Node]) -> int:
        self._unmet[kind] = ~needs_of(kind.channels)
        return self._unmet[kind]

    def _drop_ended_runs(self) -> None:
        ended = np.zeros(len(self._speeds), np.bool_)
        ended[self._ended_slots] = True
        self._lanes.end_lanes(ended.take(self._lanes.run).nonzero()[0])
        # A slot is reused only once no lane, admitted or waiting, can refer to it.
        if not self._new_tracks:
            self._free_slots += self._ended_slots
            self._ended_slots.clear()

    def _note(self, error: Exception) -> None:
        """A failure is raised only after the frame's actions are done, so that they are left whole."""
        self._faults.record(error, "running an action")
        self._failure = self._failure or error

    def _more_slots(self) -> list[int]:
        slots = len(self._speeds)
        self._speeds.fromlist([1.0] * slots)
        self._runs += [None] * slots
        self._earliest = np.empty(2 * slots)
        self._free_slots += range(2 * slots - 1, slots - 1, -1)
        return self._free_slots

    def _set_speed(self, slot: int, speed: float) -> None:
        self._speeds[slot], self._speeds_changed = speed, True

    def _forget(self, run: Run) -> None:
        self.count -= 1
        if self._on_other_clock:
            self._on_other_clock.discard(run._slot)
        self._runs[run._slot], self._speeds[run._slot] = None, 1.0
        # A finished run has no lanes left to look for.
        (self._free_slots if run.finished else self._ended_slots).append(run._slot)
