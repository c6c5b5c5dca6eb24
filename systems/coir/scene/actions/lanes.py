"""Every lane of every running action, as arrays, and the arithmetic that moves them."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coir.core.clock import SLACK
from coir.render.table import BLOCK
from coir.scene.actions import easing
from coir.scene.actions.score import (
    BACK,
    CALL,
    FIRST,
    HOLD,
    LAPS,
    MODE,
    STEP_FIELDS,
    TIMES,
    TO,
    TURN_TO,
    VALUE,
)
from coir.scene.store import TOP, NodeStore, Rows
from coir.scene.transform import Floats

_LAPS_DONE = 0
_FIELDS: dict[str, type] = {
    **dict.fromkeys(
        ("time", "begin", "end", "rate", "base", "amount", "written", "relative", "speed"), np.float64
    ),
    "cell": np.intp,
    **dict.fromkeys(("run", "curve", "step", "first_step", "last_step", "leads"), np.int32),
}
_ALL = slice(None)
_NONE = np.zeros(0, np.intp)
_STARTED_AT_ONCE = 16384


class _Plan(NamedTuple):
    """What the hot path needs to know, and that holds until a step starts or ends."""

    curved: list[tuple[int, Rows]]
    shared: Rows
    marks: NDArray[np.uint8]


class Lanes:
    """A lane moves one cell at a time: `base + curve(progress) * amount`, never by adding small steps.

    A lane that has ended rests on cell 0 until `compact` drops it. Lanes stay in the order that they started.
    """

    time: Floats
    """The run's own clock. `begin` and `end` bound the current step on it, and `rate` is 1 / duration."""
    begin: Floats
    end: Floats
    rate: Floats
    base: Floats
    amount: Floats
    written: Floats
    """What the lane last put in its cell. Whatever differs from that is somebody else's doing."""
    relative: Floats
    """1 while those other changes are kept, and 0 while they are overruled."""
    speed: Floats
    run: Rows
    """The run's slot, or 0 once the lane has ended."""
    cell: Rows
    curve: Rows
    step: Rows
    """Index into `steps`. A lane's own steps go from `first_step` to `last_step`; it starts before them."""
    first_step: Rows
    last_step: Rows
    leads: Rows
    """1 for the lane that lasts as long as its run."""

    def __init__(self, store: NodeStore) -> None:
        self._store = store
        self._capacity = store.capacity
        self._arrays: dict[str, NDArray[Any]] = {name: np.zeros(0, dtype) for name, dtype in _FIELDS.items()}
        self._steps = np.zeros((0, STEP_FIELDS + 1))
        """Each lane's own copy. An extra field, before the others, counts the laps done."""
        self._step_count = 0
        self._claims = np.zeros(0, np.int32)
        """Scratch room for `_sharing`, one for each cell of the store."""
        self._plan: _Plan | None = None
        self._curves: set[int] = set()
        """All that lanes are on, and perhaps more."""
        self._speed_range = (1.0, 1.0)
        self._calm = 0.0
        """No step ends within this time on the fastest run's clock."""
        self.count = self.ended = 0
        self._name_arrays()

    def add(self, steps: Floats, run: Rows, lengths: Rows, leads: Rows, time: Floats, speed: Floats) -> None:
        new = slice(self.count, self.count + len(run))
        for name, array in self._arrays.items():
            self._arrays[name] = array = _with_room(array, new.start, new.stop)
            array[new] = 0
            setattr(self, name, array[: new.stop])
        self.count = new.stop

        stored = slice(self._step_count, self._step_count + len(steps))
        self._steps = _with_room(self._steps, stored.start, stored.stop)
        self._steps[stored, 1:], self._steps[stored, _LAPS_DONE] = steps, 0
        self._step_count = stored.stop

        self.last_step[new] = stored.start + lengths.cumsum() - 1
        self.first_step[new] = self.last_step[new] - lengths + 1
        self.step[new] = self.first_step[new] - 1
        self.run[new], self.leads[new], self.time[new], self.speed[new] = run, leads, time, speed
        self._note_speeds(speed, self._speed_range)
        self._calm = 0.0

    def set_speeds(self, by_run: Floats) -> None:
        self.speed[:] = by_run[self.run]
        self._note_speeds(self.speed, (1, 1))

    def pass_time(self, dt: float) -> None:
        self.time += dt if self._speed_range == (1, 1) else self.speed * dt
        self._calm -= dt * self._speed_range[1]

    def due(self) -> Rows:
        """The lanes whose step has run out. They are looked for only once one can have."""
        if self._calm > 2 * SLACK:
            return _NONE
        left = self.end - self.time
        self._calm = left.min(initial=np.inf)
        return np.flatnonzero(left <= SLACK)

    def follow_store(self) -> None:
        """Finds the cells again if the store has grown."""
        if (capacity := self._store.capacity) != self._capacity:
            column, place = np.divmod(self.cell, 4 * self._capacity)
            self.cell[:] = column * 4 * capacity + place
            self._capacity, self._plan = capacity, None

    def finish_steps(self, lanes: Rows) -> tuple[Rows, Floats]:
        """Writes the final values. Returns the lanes whose step is a call, and which call each is."""
        lanes = lanes[self.step[lanes] >= self.first_step[lanes]]
        steps = self._steps.take(self.step[lanes], axis=0)
        absolute = steps[:, MODE] >= TO
        self.base[lanes[absolute]] = steps[absolute, VALUE]
        self._write(lanes, np.where(absolute, 0, self.amount[lanes]), self._sharing(self.cell[lanes]))
        self._mark(self._store.table.marks, self.cell[lanes])
        calling = steps[:, MODE] == CALL
        return lanes[calling], steps[calling, FIRST]

    def start_next_steps(self, lanes: Rows) -> Rows:
        """Returns the lanes that had no step left, without ending them."""
        step, steps = self.step[lanes], self._steps
        closing = (step >= self.first_step[lanes]) & (steps[step, LAPS] > 0)
        if closing.any():
            loops = step[closing]
            again = steps[loops, _LAPS_DONE] < steps[loops, LAPS]
            steps[loops, _LAPS_DONE] = (steps[loops, _LAPS_DONE] + 1) * again
            step[closing] -= (steps[loops, BACK].astype(np.intp) + 1) * again
        going_on = step < self.last_step[lanes]
        starting, step = lanes[going_on], step[going_on] + 1
        for part in range(0, len(starting), _STARTED_AT_ONCE):  # Bounds the memory that this takes.
            self._start(starting[part : part + _STARTED_AT_ONCE], step[part : part + _STARTED_AT_ONCE])
        return lanes[~going_on]

    def end_lanes(self, lanes: Rows) -> None:
        self.run[lanes] = self.cell[lanes] = self.curve[lanes] = 0
        self.base[lanes] = self.amount[lanes] = self.written[lanes] = self.rate[lanes] = 0
        self.end[lanes] = np.inf
        self.ended += len(lanes)
        self._plan = None

    def write_progress(self) -> None:
        """The hot path: every lane's value at its present time."""
        if self._plan is None:
            self._plan = self._make_plan()
        curved, shared, marks = self._plan
        progress = self.time - self.begin
        progress *= self.rate
        np.maximum(progress, 0, out=progress)
        bent = [self._offsets_on(curve, lanes, progress[lanes]) for curve, lanes in curved]
        progress *= self.amount
        for (_, lanes), offsets in zip(curved, bent, strict=True):
            progress[lanes] = offsets
        self._write(_ALL, progress, shared)
        self._store.table.marks |= marks

    def compact(self) -> None:
        kept = np.flatnonzero(self.run)
        first = self.first_step[kept]
        lengths = self.last_step[kept] - first + 1
        shift = first - (lengths.cumsum() - lengths)
        self._steps = self._steps.take(np.arange(lengths.sum()) + shift.repeat(lengths), axis=0)
        self._arrays = {name: array.take(kept) for name, array in self._arrays.items()}
        self.count, self.ended, self._step_count, self._plan = len(kept), 0, len(self._steps), None
        self._name_arrays()
        for index in self.step, self.first_step, self.last_step:
            index -= shift

    def _note_speeds(self, speeds: Floats, known: tuple[float, float]) -> None:
        self._speed_range = float(speeds.min(initial=known[0])), float(speeds.max(initial=known[1]))

    def _make_plan(self) -> _Plan:
        bent = ((curve, np.flatnonzero(self.curve == curve)) for curve in sorted(self._curves) if curve)
        curved = [(curve, lanes) for curve, lanes in bent if len(lanes)]
        self._curves = {curve for curve, _ in curved}
        marks = np.zeros_like(self._store.table.marks)
        self._mark(marks, self.cell)
        return _Plan(curved, self._sharing(self.cell), marks)

    def _mark(self, marks: NDArray[np.uint8], cells: Rows) -> None:
        marks[cells // (4 * BLOCK)] = 1
        marks[TOP] = 0  # Resting lanes must not cause a redraw.

    def _offsets_on(self, curve: int, lanes: Rows, progress: Floats) -> Floats:
        t, amount = easing.ease(curve, progress), self.amount[lanes]
        if curve < easing.JUMP:
            return amount * t
        first, second = self._steps[self.step[lanes], FIRST:BACK].T
        if curve < easing.BEZIER:
            return amount * t + easing.hops(t, height=first, count=second)
        start = self.base[lanes] * (1 - self.relative[lanes])  # BezierTo's controls are positions.
        return easing.bezier(t, first - start, second - start, amount)

    def _start(self, lanes: Rows, step: Rows) -> None:
        duration, row, channel, mode, value, curve = self._steps.take(step, axis=0)[:, 1:FIRST].T
        column, part = np.divmod(channel.astype(np.intp), 4)
        cell = (column * self._capacity + row.astype(np.intp)) * 4 + part
        base = current = self._store.flat[cell]
        absolute = mode >= TO
        amount = np.where(absolute, value - current, value)
        if mode.any():
            amount = np.where(mode == TIMES, current * (value - 1), amount)
            amount = np.where(mode == TURN_TO, 180 - (180 - amount) % 360, amount)
            amount[mode == HOLD] = 0
            base = np.where(mode > TO, value - amount, current)

        self.begin[lanes] = begin = self.end[lanes]
        self.end[lanes], self.rate[lanes] = begin + duration, 1 / duration
        self.step[lanes], self.cell[lanes], self.curve[lanes] = step, cell, curve
        self.base[lanes], self.amount[lanes], self.written[lanes] = base, amount, current
        self.relative[lanes] = ~absolute
        self._curves.update(np.bincount(curve.astype(np.intp)).nonzero()[0].tolist())
        self._plan = None

    def _write(self, lanes: Rows | slice, offsets: Floats, shared: Rows) -> None:
        """Puts `base + offsets` in the cells. `shared` picks those of `lanes` whose cell has several."""
        values, cells, relative = self._store.flat, self.cell[lanes], self.relative[lanes]
        drift = values.take(cells)
        before = drift[shared]
        drift -= self.written[lanes]
        drift *= relative
        self.base[lanes] += drift
        offsets += self.base[lanes]
        values[cells] = self.written[lanes] = offsets
        if len(shared):
            # Relative lanes add up, and then the newest absolute lane overrules them all.
            cells, relative, offsets = cells[shared], relative[shared], offsets[shared]
            values[cells] = before
            np.add.at(values, cells, (offsets - before) * relative)
            values[cells[relative == 0]] = offsets[relative == 0]

    def _sharing(self, cells: Rows) -> Rows:
        """Indices of the cells that occur more than once, rests aside."""
        if len(self._claims) != len(self._store.flat):
            self._claims = np.empty(len(self._store.flat), np.int32)
        claims, tickets = self._claims, np.arange(len(cells), dtype=np.int32)
        claims[cells] = tickets
        contested: Rows = cells[claims.take(cells) != tickets]
        if not contested.any():
            return contested[:0]
        claims[contested], claims[0] = -1, 0
        return np.flatnonzero(claims.take(cells) < 0)

    def _name_arrays(self) -> None:
        vars(self).update((name, array[: self.count]) for name, array in self._arrays.items())


def _with_room(array: NDArray[Any], used: int, length: int) -> NDArray[Any]:
    if length <= len(array):
        return array
    larger = np.empty((max(length, 2 * len(array)), *array.shape[1:]), array.dtype)
    larger[:used] = array[:used]
    return larger
