"""Advances all the actions on one clock. Python runs only for a call, or when a run starts or ends."""

from __future__ import annotations

from array import array
from struct import Struct
from typing import TYPE_CHECKING

import numpy as np

from coir.core.clock import SLACK, Clock
from coir.core.errors import BadValueError
from coir.core.faults import DeferredFaults, Faults
from coir.scene.actions.action import Action
from coir.scene.actions.program import CALL, STEP, STEP_BYTES
from coir.scene.actions.property_proxies import PropertyProxies
from coir.scene.actions.run import Run
from coir.scene.actions.target import requirements_of
from coir.scene.actions.tween_table import TweenTable
from coir.scene.store.node_store import NodeStore, Rows

if TYPE_CHECKING:
    from coir.scene.nodes.node import Node

_MOVES = requirements_of(("position", "x", "y"))
_TRACK = np.dtype([("slot", "i4"), ("row", "i4"), ("bytes", "i4"), ("calls", "i4"), ("started", "f8")])
"""A track that is not in the tween table yet. `calls` is the total length of `_calls` in earlier runs."""
_pack_track = Struct("=iiiid").pack


class Runner:
    def __init__(self, store: NodeStore, clock: Clock, faults: Faults, *, real_time: bool) -> None:
        self.count = 0
        self.busy = False
        """Whether `advance` has anything to do."""
        self._errors = DeferredFaults(faults, "running an action")
        self.proxies = PropertyProxies(store, self._errors)
        self._clock, self._real_time = clock, real_time
        self._advanced_to = clock.now(real_time)
        self._on_other_clock: set[int] = set()
        """The slots of runs whose nodes have moved into or out of a window since they started."""
        self._tweens = TweenTable(store)

        # Each run has a slot, which indexes these arrays. Slot 0 belongs to the tweens that have ended.
        self._runs: list[Run | None] = [None] * 64
        self._speeds = array("d", [1.0] * 64)
        self._earliest = np.empty(64)
        """Scratch space for `_finish_due_steps`."""
        self._free_slots = list(range(63, 0, -1))
        self._ended_slots: list[int] = []
        self._speeds_changed = False

        self._unmet: dict[type, int] = {}
        """For each class of node, the bits of the program requirements that it does not meet."""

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
        if not run.alive:
            return run
        self._runs[slot] = run
        _, steps, calls, requirements, branches = action._program or action._join()
        if requirements & (self._unmet.get(type(node)) or self._find_unmet(type(node))):
            try:
                _, steps, calls, requirements, branches = action._compile(1.0, run)
            except BaseException:
                run.cancel()
                raise
        if requirements & _MOVES:
            node._enter_bulk()
        self._new_tracks += _pack_track(slot, node._row, len(steps), self._new_calls, now)
        self._new_steps += steps
        for _, steps, more_calls, _, _ in branches:
            self._new_tracks += _pack_track(slot, node._row, len(steps), self._new_calls, now)
            self._new_steps += steps
            calls += more_calls
        run._calls = calls
        self._new_calls += len(calls)
        return run

    def set_clock(self, run: Run, real_time: bool) -> None:
        """Makes the run follow that clock. It stays in this runner."""
        if real_time == self._real_time:
            self._on_other_clock.discard(run._slot)
        else:
            self._on_other_clock.add(run._slot)

    def advance(self) -> None:
        now, tweens = self._clock.now(self._real_time), self._tweens
        if has_new := bool(self._new_tracks):
            self._add_new_tracks()
        dt, self._advanced_to = now - self._advanced_to, now
        if not (has_new or self._ended_slots or self._on_other_clock or (dt and tweens.count)):
            return
        if self._speeds_changed:
            self._speeds_changed = False
            tweens.set_speeds(np.frombuffer(self._speeds))
        if self._on_other_clock:
            by_run = np.full(len(self._speeds), dt)
            by_run[list(self._on_other_clock)] = self._clock.dt if self._real_time else self._clock.real_dt
            tweens.pass_times(by_run)
        else:
            tweens.pass_time(dt)
        self.proxies.read()
        self._sync_tweens()
        due = tweens.due()
        while len(due):
            due = self._finish_due_steps(due)
        if tweens.ended * 4 > tweens.count:
            tweens.compact()
        if tweens.count:
            tweens.write_progress()
        self.proxies.write()
        self.busy = bool(tweens.count or self._new_tracks or self._ended_slots)
        self._errors.report()

    def _finish_due_steps(self, due: Rows) -> Rows:
        """Finishes the earliest due step of each run and starts the next. Returns the tweens still due."""
        tweens = self._tweens
        slots, end, earliest = tweens.run[due].astype(np.intp), tweens.end[due], self._earliest
        earliest[slots] = np.inf
        np.minimum.at(earliest, slots, end)
        crossing = due[end == earliest[slots]]

        calling, calls = tweens.finish_steps(crossing)
        if len(calling):
            self.proxies.write()
            self._make_calls(tweens.run[calling].tolist(), calls.astype(np.intp).tolist())
            self.proxies.read()
            self._sync_tweens()
            crossing = crossing[tweens.run[crossing] > 0]

        if len(over := tweens.start_next_steps(crossing)):
            finished = tweens.run[over[tweens.is_first[over]]].tolist()
            tweens.end_tweens(over)
            self.proxies.write()
            self._finish(finished)
            self._sync_tweens()
        return due[tweens.end[due] - tweens.time[due] <= SLACK]

    def _make_calls(self, slots: list[int], places: list[int]) -> None:
        for slot, place in zip(slots, places, strict=True):
            if run := self._runs[slot]:
                function, node = run._calls[place], run.node
                timed = node._stage.events.timed(
                    node.destroy if function is None else function, "action", node
                )
                self._errors.call(timed, *run._calls[place + 1])

    def _finish(self, slots: list[int]) -> None:
        for slot in slots:
            if run := self._runs[slot]:
                run.finished = True
                try:
                    run.cancel()
                except Exception as error:
                    self._errors.record(error)

    def _sync_tweens(self) -> None:
        """Must follow any call to the game's code, which may have made nodes or ended runs."""
        self._tweens.follow_store()
        if self._ended_slots:
            self._drop_ended_runs()

    def _add_new_tracks(self) -> None:
        tracks, steps = np.frombuffer(self._new_tracks, _TRACK), np.frombuffer(self._new_steps, STEP)
        self._new_tracks, self._new_steps, self._new_calls = bytearray(), bytearray(), 0
        slots, lengths, places = tracks["slot"], tracks["bytes"] // STEP_BYTES, steps["place"]
        places += (4 * tracks["row"]).repeat(lengths) * (places < 4)  # Resolves OWN_ROW.
        if len(calls := (steps["mode"] == CALL).nonzero()[0]):
            # Each step gets its index in `Run._calls`, which holds a function and arguments for each call.
            of_earlier_runs = tracks["calls"].repeat(lengths)[calls]
            steps["values"][calls, 0] = 2 * np.arange(len(calls)) - of_earlier_runs
        speeds = np.frombuffer(self._speeds)[slots]
        self._tweens.add(steps, lengths, slots, (self._advanced_to - tracks["started"]) * speeds, speeds)

    def _find_unmet(self, kind: type[Node]) -> int:
        self._unmet[kind] = ~requirements_of(kind.channels)
        return self._unmet[kind]

    def _drop_ended_runs(self) -> None:
        ended = np.zeros(len(self._speeds), np.bool_)
        ended[self._ended_slots] = True
        self._tweens.end_tweens(ended.take(self._tweens.run).nonzero()[0])
        # A slot is reused only once no tween and no new track can refer to it.
        if not self._new_tracks:
            self._free_slots += self._ended_slots
            self._ended_slots.clear()

    def _more_slots(self) -> list[int]:
        slots = len(self._speeds)
        self._speeds.fromlist([1.0] * slots)
        self._runs += [None] * slots
        self._earliest = np.empty(2 * slots)
        self._free_slots += range(2 * slots - 1, slots - 1, -1)
        return self._free_slots

    def set_speed(self, slot: int, speed: float) -> None:
        self._speeds[slot], self._speeds_changed = speed, True

    def forget(self, run: Run) -> None:
        self.count -= 1
        if self._on_other_clock:
            self._on_other_clock.discard(run._slot)
        self._runs[run._slot], self._speeds[run._slot] = None, 1.0
        # A finished run has no tweens left to look for.
        (self._free_slots if run.finished else self._ended_slots).append(run._slot)
