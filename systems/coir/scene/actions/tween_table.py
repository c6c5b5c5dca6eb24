"""The tweens of all running actions, as arrays, and the arithmetic that advances them."""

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
    "is_first": np.bool_,
}
_ALL = slice(None)
_NONE = np.zeros(0, np.intp)
_START_BATCH = 16384
_FAR = 1e9
"""Adding a larger change, or NaN, would destroy a tween's base. The tween then restarts from its cell."""


class _Plan(NamedTuple):
    """What `write_progress` precomputes. It is valid until a tween changes its cell or curve."""

    usual_curve: int
    tweens_by_other_curve: list[tuple[int, Rows]]
    tweens_that_share_a_cell: Rows
    marks_of_moving_blocks: NDArray[np.uint8]


class TweenTable:
    """A tween sets one cell (a float of the store) to `base + curve(progress) * amount`, with no drift.

    A track has one tween for each cell of its widest step, and they go through its steps together. An idle
    or ended tween points at cell 0 and adds nothing to it. `compact` drops the ended ones. Tweens stay in the
    order in which they started.
    """

    time: Floats
    """The run's own clock. `begin` and `end` bound the current step on it, and `rate` is 1 / duration."""
    begin: Floats
    end: Floats
    rate: Floats
    base: Floats
    amount: Floats
    written: Floats
    """What the tween last put in its cell. Any difference from that is a change by other code."""
    offset: Floats
    """The tween's own part of `written`. It is kept apart so that it survives a bad number in `base`."""
    relative: Floats
    """1 while those other changes are kept, and 0 while they are overwritten."""
    speed: Floats
    run: Rows
    """The run's slot, or 0 once the tween has ended."""
    cell: Rows
    curve: NDArray[np.uint8]
    part: NDArray[np.uint8]
    """Which of a step's cells it animates. It is idle during a step that has too few cells."""
    step: Rows
    """Index into `_steps`. Until the tween has started it is 0, which is an empty wait."""
    next_step: Rows
    first_step: Rows
    stop_step: Rows
    """One past the last step of its track."""
    is_first: NDArray[np.bool_]
    """True for the first tween of a run, which lasts as long as the run."""

    def __init__(self, store: NodeStore) -> None:
        self._store = store
        self._capacity = store.capacity
        self._arrays: dict[str, NDArray[Any]] = {name: np.zeros(0, kind) for name, kind in _FIELDS.items()}
        """The fields, with room to grow. Every element past `count` is zero."""
        self._steps = np.zeros(1, STEP)
        self._step_count = 1
        self._cell_users = np.zeros(0, np.int32)
        """Scratch space for `_sharing`, with an element for each cell of the store."""
        self._plan: _Plan | None = None
        self._curves: set[int] = set()
        """Every curve that is in use, and perhaps some that were."""
        self._speed_range = (1.0, 1.0)
        self._time_to_next_end = 0.0
        """No step ends within this time on the fastest run's clock."""
        self.count = self.ended = 0
        self._slice_fields()

    def add(self, steps: NDArray[np.void], lengths: Rows, run: Rows, time: Floats, speed: Floats) -> None:
        """Adds the steps of some tracks. The other arrays are per track, with a run's tracks adjacent."""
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
        self._slice_fields()

        self.next_step[new] = self.first_step[new] = firsts[track]
        self.stop_step[new] = (firsts + lengths)[track]
        self.part[new] = np.arange(len(track)) - track.searchsorted(track)
        self.run[new] = run = run[track]
        self.is_first[new.start], self.is_first[new][1:] = True, run[1:] != run[:-1]
        self.time[new], self.speed[new] = time[track], speed[track]
        self._note_speeds(speed, self._speed_range)
        self._time_to_next_end, self._plan = 0.0, None

    def set_speeds(self, by_run: Floats) -> None:
        self.speed[:] = by_run[self.run]
        self._note_speeds(self.speed, (1, 1))

    def pass_time(self, dt: float) -> None:
        self.time += dt if self._speed_range == (1, 1) else self.speed * dt
        self._time_to_next_end -= dt * self._speed_range[1]

    def pass_times(self, by_run: Floats) -> None:
        self.time += self.speed * by_run[self.run]
        self._time_to_next_end -= by_run.max() * self._speed_range[1]

    def due(self) -> Rows:
        """The tweens whose step has run out. The search is skipped while no step can have."""
        if self._time_to_next_end > 2 * SLACK:
            return _NONE
        left = self.end - self.time
        self._time_to_next_end = left.min(initial=np.inf)
        return (left <= SLACK).nonzero()[0]

    def follow_store(self) -> None:
        """Recomputes the cell indices if the store has grown."""
        if (capacity := self._store.capacity) != self._capacity:
            column, place = np.divmod(self.cell, 4 * self._capacity)
            self.cell[:] = column * 4 * capacity + place
            self._capacity, self._plan = capacity, None

    @quietly
    def finish_steps(self, tweens: Rows) -> tuple[Rows, Floats]:
        """Writes the final values. Returns the tweens whose step is a call, and which call each is."""
        step, cells = self.step[tweens], self.cell[tweens]
        mode, values = self._steps["mode"][step], self._steps["values"]
        if len(which := cells.nonzero()[0]):
            moving, cells = tweens[which], cells[which]
            offsets = self.amount[moving]
            if len(absolute := (mode[which] >= TO).nonzero()[0]):
                offsets[absolute], ending = 0, moving[absolute]
                self.base[ending] = values[self.step[ending], self.part[ending]]
            found = self._read_cells(moving)
            self.offset[moving], self.written[moving] = offsets, offsets + self.base[moving]
            self._write_cells(moving, found, self._sharing(cells))
            self._mark(self._store.table.marks, cells)
        calling = ((mode == CALL) & (self.part[tweens] == 0)).nonzero()[0]
        return tweens[calling], values[step[calling], 0]

    def start_next_steps(self, tweens: Rows) -> Rows:
        """Returns the tweens that had no step left, without ending them."""
        going_on = self.next_step[tweens] < self.stop_step[tweens]
        starting = tweens[going_on]
        for first in range(0, len(starting), _START_BATCH):  # Bounds the memory that this takes.
            self._start(starting[first : first + _START_BATCH])
        return tweens[~going_on]

    def end_tweens(self, tweens: Rows) -> None:
        self.run[tweens] = self.cell[tweens] = self.curve[tweens] = 0
        self.base[tweens] = self.amount[tweens] = self.written[tweens] = self.rate[tweens] = 0
        self.end[tweens] = np.inf
        self.ended += len(tweens)
        self._plan = None

    @quietly
    def write_progress(self) -> None:
        """The hot path: every tween's value at its present time."""
        if self._plan is None:
            self._plan = self._make_plan()
        usual, curved, shared, marks = self._plan
        found = self._read_cells(_ALL)
        progress = np.subtract(self.time, self.begin, out=self.offset)
        progress *= self.rate
        np.maximum(progress, 0, out=progress)
        curved_offsets = [self._offsets_on(curve, tweens, progress[tweens]) for curve, tweens in curved]
        np.multiply(easing.ease(usual, progress), self.amount, out=self.offset)
        for (_, tweens), offsets in zip(curved, curved_offsets, strict=True):
            self.offset[tweens] = offsets
        np.add(self.offset, self.base, out=self.written)
        self._write_cells(_ALL, found, shared)
        self._store.table.marks |= marks

    def compact(self) -> None:
        kept = self.run.nonzero()[0]
        for name, array in self._arrays.items():
            array[: len(kept)], array[len(kept) : self.count] = array.take(kept), 0
            self._arrays[name] = _trimmed(array, len(kept))
        self.count, self.ended, self._plan = len(kept), 0, None
        self._slice_fields()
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
        counts = {curve: count for curve, tweens in on.items() if (count := np.count_nonzero(tweens))}
        self._curves = set(counts)
        usual = next((curve for curve in counts if curve < JUMP and 2 * counts[curve] > self.count), LINEAR)
        marks = np.zeros(len(self._store.table.marks), np.uint8)
        self._mark(marks, self.cell)
        curved = [(curve, on[curve].nonzero()[0]) for curve in counts if curve != usual]
        return _Plan(usual, curved, self._sharing(self.cell), marks)

    def _mark(self, marks: NDArray[np.uint8], cells: Rows) -> None:
        marks[cells // (4 * BLOCK)] = 1
        marks[TOP] = 0  # Idle tweens must not cause a redraw.

    def _offsets_on(self, curve: int, tweens: Rows, progress: Floats) -> Floats:
        t, amount = easing.ease(curve, progress), self.amount[tweens]
        if curve < JUMP:
            return amount * t
        values, step, part = self._steps["values"], self.step[tweens], self.part[tweens]
        first, second = values[step, part + 2], values[step, part + 4]
        if curve < BEZIER:
            return amount * t + easing.hops(t, height=first, count=second)
        start = np.where(self.relative[tweens], 0, self.base[tweens])  # BezierTo's controls are positions.
        return easing.bezier(t, first - start, second - start, amount)

    @quietly
    def _start(self, tweens: Rows) -> None:
        index, part = self.next_step[tweens].astype(np.intp), self.part[tweens]
        steps = self._steps.take(index)
        self.step[tweens], self.next_step[tweens] = index, self._after(index, steps["repeats"])
        duration, moving = steps["duration"], part < steps["width"]
        self.begin[tweens] = begin = self.end[tweens]
        self.end[tweens], self.rate[tweens] = begin + duration, 1 / duration
        place = steps["column"] * np.intp(4 * self._capacity) + steps["place"]
        cell, curve = (place + part) * moving, steps["curve"] * moving
        # A loop often keeps the same cells and curves, and then the plan stays valid.
        if not self._plan or np.count_nonzero((self.cell[tweens] != cell) | (self.curve[tweens] != curve)):
            self.cell[tweens], self.curve[tweens], self._plan = cell, curve, None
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
            if not all_usable(amount):  # A bad number cannot be interpolated, so the value jumps.
                lost = ~np.where(mode >= TO, usable_each(amount), np.isfinite(amount))
                lost |= (mode == TIMES) & ~usable_each(current)
                base, amount = np.where(lost & (mode >= TO), value, base), np.where(lost, 0, amount)
        self.base[tweens] = base + 0.0  # Never -0.0, whose sign would show in a replay's checksum.
        self.amount[tweens], self.written[tweens] = amount, current
        self.relative[tweens], self.offset[tweens] = mode < TO, 0

    def _after(self, index: Rows, repeats: Floats) -> Rows:
        """The steps that will follow those that start now. Counts a repeat for each that closes a loop."""
        following = index + 1
        if len(closing := repeats.nonzero()[0]):
            loops, repeats_done = index[closing], self._steps["repeats_done"]
            done = repeats_done[loops]
            again = done < repeats[closing]
            repeats_done[loops] = (done + 1) * again
            following[closing] -= (self._steps["back"][loops] + 1) * again
        return following

    def _read_cells(self, tweens: Rows | slice) -> Floats:
        """The present values of their cells. Changes made by others since the last write are kept."""
        found = self._store.flat.take(self.cell[tweens], mode="wrap")  # Quicker than checking the indices.
        if np.count_nonzero(found != self.written[tweens]):
            self._keep_other_changes(tweens, found)
        return found

    def _write_cells(self, tweens: Rows | slice, found: Floats, shared: Rows) -> None:
        """Puts `written` in the cells, which held `found`. `shared` indexes the tweens that share a cell."""
        values, cells, offsets = self._store.flat, self.cell[tweens], self.written[tweens]
        values[cells] = offsets
        if len(shared):
            # Relative tweens add up, and then the newest absolute tween overwrites them all.
            cells, before, offsets = cells[shared], found[shared], offsets[shared]
            relative = self.relative[tweens][shared]
            values[cells] = before
            np.add.at(values, cells, (offsets - before) * relative)
            values[cells[relative == 0]] = offsets[relative == 0]

    def _keep_other_changes(self, tweens: Rows | slice, found: Floats) -> None:
        """Moves the base of each relative tween by as much as others have moved its cell."""
        base, relative = self.base[tweens], self.relative[tweens]
        moved = found - self.written[tweens]
        is_near = np.abs(moved) < _FAR
        moved *= relative
        moved += base
        if not is_near.all():
            moved = np.where(is_near, moved, np.where(relative, found - self.offset[tweens], base))
        self.base[tweens] = moved

    def _sharing(self, cells: Rows) -> Rows:
        """Indices of the cells that occur more than once, other than cell 0."""
        if len(self._cell_users) != len(self._store.flat):
            self._cell_users = np.empty(len(self._store.flat), np.int32)
        users, indices = self._cell_users, np.arange(len(cells), dtype=np.int32)
        users[cells] = indices
        repeated: Rows = cells[users.take(cells) != indices]
        if not np.count_nonzero(repeated):
            return repeated[:0]
        users[repeated], users[0] = -1, 0
        return (users.take(cells) < 0).nonzero()[0]

    def _slice_fields(self) -> None:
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
    """Frees the spare capacity of an array that is mostly unused."""
    return array[: 2 * used].copy() if len(array) > 8 * used + _START_BATCH else array
