"""Every lane of every running action, as arrays, and the arithmetic that moves them."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coir.core.bad_numbers import all_usable, usable_each
from coir.core.clock import SLACK
from coir.render.table import BLOCK
from coir.scene.actions import easing
from coir.scene.actions.easing import BEZIER, JUMP, LINEAR
from coir.scene.actions.program import CALL, HOLD, STEP, TIMES, TO, TURN_TO
from coir.scene.store.node_store import TOP, NodeStore, Rows
from coir.scene.store.transform import Floats, quietly

_FIELDS: dict[str, type] = {
    **dict.fromkeys(("time", "begin", "end", "rate", "speed"), np.float64),
    **dict.fromkeys(("base", "amount", "written", "offset", "relative"), np.float64),
    **dict.fromkeys(("run", "step", "next_step", "first_step", "stop_step"), np.int32),
    "cell": np.intp,
    "curve": np.uint8,
    "part": np.uint8,
    "leads": np.bool_,
}
_ALL = slice(None)
_NONE = np.zeros(0, np.intp)
_STARTED_AT_ONCE = 16384
_FAR = 1e9
"""Adding a longer distance, or NaN, to a lane's base would lose the base. The lane goes on from its cell."""


class _Plan(NamedTuple):
    """What the hot path needs to know. It holds until a lane changes its cell or curve."""

    usual_curve: int
    lanes_by_other_curve: list[tuple[int, Rows]]
    lanes_that_share_a_cell: Rows
    marks_of_moving_blocks: NDArray[np.uint8]


class TweenTable:
    """A lane moves one cell at a time: `base + curve(progress) * amount`, never by adding small steps.

    A track has a lane for each cell of its widest step. They share its steps, and cross them together.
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
    offset: Floats
    """The part of `written` that is the lane's own, which a bad number in `base` does not swallow."""
    relative: Floats
    """1 while those other changes are kept, and 0 while they are overruled."""
    speed: Floats
    run: Rows
    """The run's slot, or 0 once the lane has ended."""
    cell: Rows
    curve: NDArray[np.uint8]
    part: NDArray[np.uint8]
    """Which of a step's cells it moves. It rests through a step that has too few."""
    step: Rows
    """Index into `_steps`. Until the lane has started it is 0, which is a rest."""
    next_step: Rows
    first_step: Rows
    stop_step: Rows
    """One past the last of its track."""
    leads: NDArray[np.bool_]
    """True for the first lane of a run, which lasts as long as the run."""

    def __init__(self, store: NodeStore) -> None:
        self._store = store
        self._capacity = store.capacity
        self._arrays: dict[str, NDArray[Any]] = {name: np.zeros(0, kind) for name, kind in _FIELDS.items()}
        """The fields, with room to grow. All is zero past `count`."""
        self._steps = np.zeros(1, STEP)
        self._step_count = 1
        self._claims = np.zeros(0, np.int32)
        """Scratch room for `_sharing`, one for each cell of the store."""
        self._plan: _Plan | None = None
        self._curves: set[int] = set()
        """All that lanes are on, and perhaps more."""
        self._speed_range = (1.0, 1.0)
        self._calm = 0.0
        """No step ends within this time on the fastest run's clock."""
        self.count = self.ended = 0
        self._name_fields()

    def add(self, steps: NDArray[np.void], lengths: Rows, run: Rows, time: Floats, speed: Floats) -> None:
        """Takes the steps of some tracks. The other arrays are by track, with a run's tracks adjacent."""
        firsts = lengths.cumsum() - lengths
        widths = np.maximum(np.maximum.reduceat(steps["width"], firsts), 1).astype(np.intp)
        track = np.arange(len(widths)).repeat(widths)
        firsts += self._step_count

        stored = slice(self._step_count, self._step_count + len(steps))
        self._steps = _with_room(self._steps, stored.start, stored.stop)
        self._steps[stored] = steps
        new = slice(self.count, self.count + len(track))
        if new.stop > len(self._arrays["run"]):
            for name, array in self._arrays.items():
                self._arrays[name] = _with_room(array, new.start, new.stop)
        self._step_count, self.count = stored.stop, new.stop
        self._name_fields()

        self.next_step[new] = self.first_step[new] = firsts[track]
        self.stop_step[new] = (firsts + lengths)[track]
        self.part[new] = np.arange(len(track)) - track.searchsorted(track)
        self.run[new] = run = run[track]
        self.leads[new.start], self.leads[new][1:] = True, run[1:] != run[:-1]
        self.time[new], self.speed[new] = time[track], speed[track]
        self._note_speeds(speed, self._speed_range)
        self._calm, self._plan = 0.0, None

    def set_speeds(self, by_run: Floats) -> None:
        self.speed[:] = by_run[self.run]
        self._note_speeds(self.speed, (1, 1))

    def pass_time(self, dt: float) -> None:
        self.time += dt if self._speed_range == (1, 1) else self.speed * dt
        self._calm -= dt * self._speed_range[1]

    def pass_times(self, by_run: Floats) -> None:
        self.time += self.speed * by_run[self.run]
        self._calm -= by_run.max() * self._speed_range[1]

    def due(self) -> Rows:
        """The lanes whose step has run out. They are looked for only once one can have."""
        if self._calm > 2 * SLACK:
            return _NONE
        left = self.end - self.time
        self._calm = left.min(initial=np.inf)
        return (left <= SLACK).nonzero()[0]

    def follow_store(self) -> None:
        """Finds the cells again if the store has grown."""
        if (capacity := self._store.capacity) != self._capacity:
            column, place = np.divmod(self.cell, 4 * self._capacity)
            self.cell[:] = column * 4 * capacity + place
            self._capacity, self._plan = capacity, None

    @quietly
    def finish_steps(self, lanes: Rows) -> tuple[Rows, Floats]:
        """Writes the final values. Returns the lanes whose step is a call, and which call each is."""
        step, cells = self.step[lanes], self.cell[lanes]
        mode, values = self._steps["mode"][step], self._steps["values"]
        if len(which := cells.nonzero()[0]):
            moving, cells = lanes[which], cells[which]
            offsets = self.amount[moving]
            if len(absolute := (mode[which] >= TO).nonzero()[0]):
                offsets[absolute], ending = 0, moving[absolute]
                self.base[ending] = values[self.step[ending], self.part[ending]]
            self._write(moving, offsets, self._sharing(cells))
            self._mark(self._store.table.marks, cells)
        calling = ((mode == CALL) & (self.part[lanes] == 0)).nonzero()[0]
        return lanes[calling], values[step[calling], 0]

    def start_next_steps(self, lanes: Rows) -> Rows:
        """Returns the lanes that had no step left, without ending them."""
        going_on = self.next_step[lanes] < self.stop_step[lanes]
        starting = lanes[going_on]
        for first in range(0, len(starting), _STARTED_AT_ONCE):  # Bounds the memory that this takes.
            self._start(starting[first : first + _STARTED_AT_ONCE])
        return lanes[~going_on]

    def end_lanes(self, lanes: Rows) -> None:
        self.run[lanes] = self.cell[lanes] = self.curve[lanes] = 0
        self.base[lanes] = self.amount[lanes] = self.written[lanes] = self.rate[lanes] = 0
        self.end[lanes] = np.inf
        self.ended += len(lanes)
        self._plan = None

    @quietly
    def write_progress(self) -> None:
        """The hot path: every lane's value at its present time."""
        if self._plan is None:
            self._plan = self._make_plan()
        usual, curved, shared, marks = self._plan
        progress = self.time - self.begin
        progress *= self.rate
        np.maximum(progress, 0, out=progress)
        bent = [self._offsets_on(curve, lanes, progress[lanes]) for curve, lanes in curved]
        progress = easing.ease(usual, progress)
        progress *= self.amount
        for (_, lanes), offsets in zip(curved, bent, strict=True):
            progress[lanes] = offsets
        self._write(_ALL, progress, shared)
        self._store.table.marks |= marks

    def compact(self) -> None:
        kept = self.run.nonzero()[0]
        for name, array in self._arrays.items():
            array[: len(kept)], array[len(kept) : self.count] = array.take(kept), 0
            self._arrays[name] = _trimmed(array, len(kept))
        self.count, self.ended, self._plan = len(kept), 0, None
        self._name_fields()
        lengths = (self.stop_step - self.first_step) * (self.part == 0)
        shift = self.stop_step - 1 - lengths.cumsum()
        self._step_count = 1 + int(lengths.sum())
        sources = np.arange(1, self._step_count) + shift.repeat(lengths)
        self._steps[1 : self._step_count] = self._steps.take(sources)
        self._steps = _trimmed(self._steps, self._step_count)
        for index in self.step, self.next_step, self.first_step, self.stop_step:
            index -= shift

    def _note_speeds(self, speeds: Floats, known: tuple[float, float]) -> None:
        self._speed_range = float(speeds.min(initial=known[0])), float(speeds.max(initial=known[1]))

    def _make_plan(self) -> _Plan:
        on = {curve: self.curve == curve for curve in sorted(self._curves) if curve}
        counts = {curve: count for curve, lanes in on.items() if (count := np.count_nonzero(lanes))}
        self._curves = set(counts)
        usual = next((curve for curve in counts if curve < JUMP and 2 * counts[curve] > self.count), LINEAR)
        marks = np.zeros(len(self._store.table.marks), np.uint8)
        self._mark(marks, self.cell)
        curved = [(curve, on[curve].nonzero()[0]) for curve in counts if curve != usual]
        return _Plan(usual, curved, self._sharing(self.cell), marks)

    def _mark(self, marks: NDArray[np.uint8], cells: Rows) -> None:
        marks[cells // (4 * BLOCK)] = 1
        marks[TOP] = 0  # Resting lanes must not cause a redraw.

    def _offsets_on(self, curve: int, lanes: Rows, progress: Floats) -> Floats:
        t, amount = easing.ease(curve, progress), self.amount[lanes]
        if curve < JUMP:
            return amount * t
        values, step, part = self._steps["values"], self.step[lanes], self.part[lanes]
        first, second = values[step, part + 2], values[step, part + 4]
        if curve < BEZIER:
            return amount * t + easing.hops(t, height=first, count=second)
        start = np.where(self.relative[lanes], 0, self.base[lanes])  # BezierTo's controls are positions.
        return easing.bezier(t, first - start, second - start, amount)

    @quietly
    def _start(self, lanes: Rows) -> None:
        index, part = self.next_step[lanes].astype(np.intp), self.part[lanes]
        steps = self._steps.take(index)
        self.step[lanes], self.next_step[lanes] = index, self._after(index, steps["laps"])
        duration, moving = steps["duration"], part < steps["width"]
        self.begin[lanes] = begin = self.end[lanes]
        self.end[lanes], self.rate[lanes] = begin + duration, 1 / duration
        place = steps["column"] * np.intp(4 * self._capacity) + steps["place"]
        cell, curve = (place + part) * moving, steps["curve"] * moving
        # A loop often goes on in the same cells and on the same curves.
        if not self._plan or np.count_nonzero((self.cell[lanes] != cell) | (self.curve[lanes] != curve)):
            self.cell[lanes], self.curve[lanes], self._plan = cell, curve, None
            self._curves.update(np.bincount(curve).nonzero()[0].tolist())

        mode = steps["mode"] * moving
        amount = value = self._steps["values"][index, part] * moving
        base = current = self._store.flat.take(cell)
        if np.count_nonzero(mode):
            amount = np.where(mode >= TO, value - current, value)
            if np.count_nonzero(mode * (mode != TO)):
                amount = np.where(mode == TIMES, current * (value - 1), amount)
                amount = np.where(mode == TURN_TO, 180 - (180 - amount) % 360, amount)
                amount[mode == HOLD] = 0
                base = np.where(mode > TO, value - amount, current)
            if not all_usable(amount):  # From or to a bad number there is no way but a leap.
                lost = ~np.where(mode >= TO, usable_each(amount), np.isfinite(amount))
                lost |= (mode == TIMES) & ~usable_each(current)
                base, amount = np.where(lost & (mode >= TO), value, base), np.where(lost, 0, amount)
        self.base[lanes] = base + 0.0  # Never -0.0, whose sign would show in a replay's checksum.
        self.amount[lanes], self.written[lanes] = amount, current
        self.relative[lanes], self.offset[lanes] = mode < TO, 0

    def _after(self, index: Rows, laps: Floats) -> Rows:
        """The steps that will follow those that start now. Counts a lap for each that closes a loop."""
        following = index + 1
        if len(closing := laps.nonzero()[0]):
            loops, laps_done = index[closing], self._steps["laps_done"]
            done = laps_done[loops]
            again = done < laps[closing]
            laps_done[loops] = (done + 1) * again
            following[closing] -= (self._steps["back"][loops] + 1) * again
        return following

    def _write(self, lanes: Rows | slice, offsets: Floats, shared: Rows) -> None:
        """Puts `base + offsets` in the cells. `shared` picks those of `lanes` whose cell has several."""
        values, cells = self._store.flat, self.cell[lanes]
        found = values.take(cells)
        if np.count_nonzero(found != self.written[lanes]):
            self._keep_other_changes(lanes, found)
        self.offset[lanes] = offsets
        offsets += self.base[lanes]
        values[cells] = self.written[lanes] = offsets
        if len(shared):
            # Relative lanes add up, and then the newest absolute lane overrules them all.
            cells, before, offsets = cells[shared], found[shared], offsets[shared]
            relative = self.relative[lanes][shared]
            values[cells] = before
            np.add.at(values, cells, (offsets - before) * relative)
            values[cells[relative == 0]] = offsets[relative == 0]

    def _keep_other_changes(self, lanes: Rows | slice, found: Floats) -> None:
        """Moves the base of each relative lane by as much as others have moved its cell."""
        base, relative = self.base[lanes], self.relative[lanes]
        moved = found - self.written[lanes]
        is_near = np.abs(moved) < _FAR
        moved *= relative
        moved += base
        if not is_near.all():
            moved = np.where(is_near, moved, np.where(relative, found - self.offset[lanes], base))
        self.base[lanes] = moved

    def _sharing(self, cells: Rows) -> Rows:
        """Indices of the cells that occur more than once, rests aside."""
        if len(self._claims) != len(self._store.flat):
            self._claims = np.empty(len(self._store.flat), np.int32)
        claims, tickets = self._claims, np.arange(len(cells), dtype=np.int32)
        claims[cells] = tickets
        contested: Rows = cells[claims.take(cells) != tickets]
        if not np.count_nonzero(contested):
            return contested[:0]
        claims[contested], claims[0] = -1, 0
        return (claims.take(cells) < 0).nonzero()[0]

    def _name_fields(self) -> None:
        for name, array in self._arrays.items():
            setattr(self, name, array[: self.count])


def _with_room(array: NDArray[Any], used: int, length: int) -> NDArray[Any]:
    """The new room is zero."""
    if length <= len(array):
        return array
    larger = np.zeros(max(length, 2 * used), array.dtype)
    larger[:used] = array[:used]
    return larger


def _trimmed(array: NDArray[Any], used: int) -> NDArray[Any]:
    """Gives back the room that a crowd has left."""
    return array[: 2 * used].copy() if len(array) > 8 * used + _STARTED_AT_ONCE else array
