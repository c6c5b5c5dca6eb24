"""All the emitters of one stage and one clock that have work to do, as the rows of one table."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from coir.core.bad_numbers import all_usable, usable_each
from coir.core.clock import SLACK
from coir.render import columns as c
from coir.render.particles import BIRTH, LIFE
from coir.scene.particles import births
from coir.scene.particles.births import Recipe
from coir.scene.particles.rings import RING, Rings
from coir.scene.store.node_store import TOP, NodeStore, Rows
from coir.scene.store.transform import Floats, parents_of, pose_of, quietly, to_parent, to_world

if TYPE_CHECKING:
    from coir.scene.particles.emitter import Particles
    from coir.scene.stage import Stage

EPOCH_SECONDS = 512
"""The shader's 32-bit times count from a moment that is never longer ago than this."""
AT_REST = (0.0, 0.0, 0.0, 1.0, 1.0)

_AXES = np.array([[[0.0], [1.0], [0.0]], [[0.0], [0.0], [1.0]]])
_EMITTER = np.dtype(
    [
        *RING,
        ("row", np.intp),
        ("recipe", np.float32, births.RECIPE_WIDTH),
        *((name, np.bool_) for name in ("carries", "in_world")),
        # Its stream is emitted up to `since`, and stops at `ends`. The last particle dies at `until`.
        *((name, np.float64) for name in ("since", "ends", "until", "rate", "longest_life")),
        # When it was suspended, or else infinity.
        ("held_at", np.float64),
        # A particle is born each time that `progress` passes a whole number.
        *((name, np.float64) for name in ("progress", "first_number", "last_x", "last_y")),
    ],
    align=True,
)


class Burst(NamedTuple):
    recipe: Recipe
    values: tuple[float, ...]
    """The count, the first particle's number, the time, and the pose that it comes from."""


class EmitterTable:
    """An emitter with nothing alive and nothing to come has no row here, and no mesh."""

    def __init__(self, stage: Stage, random: Random, *, real_time: bool) -> None:
        self.real_time = real_time
        self.random = random
        """Separate from `engine.random`, so that effects never change the course of a game."""
        self.rings = Rings(stage.meshes)
        self.bursts: dict[Particles, list[Burst]] = {}
        self.outdated: dict[Particles, None] = {}
        self._stage = stage
        self._active: list[Particles] = []
        self._table = np.zeros(16, _EMITTER)
        self.epoch = 0.0
        stage.before_drawing.append(self._advance)

    @property
    def _now(self) -> float:
        return self._stage.clock.now(self.real_time)

    def activate(self, emitter: Particles) -> None:
        if emitter._index is None:
            state = self._add_row(emitter)
            state["row"], state["first_number"] = emitter._row, emitter._number_stream()
            self.resume(emitter)

    def resume(self, emitter: Particles) -> None:
        """Continues the emitter's stream from its present place and time, and leaves no trail."""
        state = self._table[emitter._index]
        state["since"], state["last_x"] = emitter._now, np.nan

    def deactivate(self, emitter: Particles) -> None:
        """Removes the emitter's row and its particles."""
        if (index := emitter._index) is not None:
            self.rings.free(self._table[index], emitter)
            self._remove_row(emitter, index)

    def transfer(self, emitter: Particles, other: EmitterTable, ahead: float) -> None:
        """Moves the emitter and its particles to a table whose clock is that far `ahead` of this one's."""
        if (index := emitter._index) is not None:
            state = self._table[index : index + 1].copy()
            self._remove_row(emitter, index)
            other._add_row(emitter)
            other.rings.shift_births(state, ahead + self.epoch - other.epoch)
            state["since"] += ahead
            state["until"] += ahead
            other._table[emitter._index], other.rings.written = state[0], True

    def flush(self, emitter: Particles) -> None:
        """Makes the particles that are due."""
        if emitter._index is not None:
            self._emit()

    def shift(self, emitter: Particles, seconds: float) -> None:
        """Shifts the emitter's particles in time. After a shift into the past, its stream fills the gap."""
        if emitter._index is not None and seconds:
            own = self._table[emitter._index :][:1]
            self.rings.shift_births(own, seconds)
            own["since"] += seconds
            own["until"] += seconds

    def count(self, emitter: Particles) -> int:
        if emitter._index is None:
            return 0
        self._emit()
        return self.rings.living(self._table[emitter._index], emitter._now - self.epoch)

    def _add_row(self, emitter: Particles) -> Any:
        if not self._active:
            self.epoch = self._now
        if len(self._active) == len(self._table):
            self._table = np.concatenate([self._table, self._table])
        emitter._index = len(self._active)
        self._active.append(emitter)
        self._table[emitter._index], self.outdated[emitter] = 0, None
        return self._table[emitter._index]

    def _remove_row(self, emitter: Particles, index: int) -> None:
        last = self._active.pop()
        if last is not emitter:
            self._active[index], last._index = last, index
            self._table[index] = self._table[len(self._active)]
        emitter._index = None
        self.bursts.pop(emitter, None)
        self.outdated.pop(emitter, None)

    def _advance(self) -> None:
        if not self._active:
            return
        now, times, table = self._now, self._stage.meshes.times, self._table[: len(self._active)]
        self._emit()
        # While nothing is alive the shader's time stands still, and no frame is drawn for its sake.
        running = table["held_at"] == np.inf
        if self.rings.written or (running & (table["until"] > self.epoch + times[self.real_time])).any():
            times[self.real_time], self.rings.written = now - self.epoch, False
        done = running & (table["until"] <= now) & ((table["ends"] <= now + SLACK) | (table["rate"] == 0))
        finished = [self._active[index] for index in done.nonzero()[0].tolist()]
        for emitter in finished:
            self.deactivate(emitter)
        for emitter in finished:
            emitter._finish()

    def _emit(self) -> None:
        now, table = self._now, self._table[: len(self._active)]
        if now - self.epoch > EPOCH_SECONDS:
            self.rings.shift_births(table, self.epoch - now)
            self._stage.meshes.times[self.real_time] += self.epoch - now
            self.epoch = now
            self.outdated.update(dict.fromkeys(emitter for emitter in self._active if emitter.suspended))
        for emitter in self.outdated:
            emitter._update_row(table[emitter._index])
            self.rings.write_header(table[emitter._index], emitter)
        self.outdated.clear()
        self._stream(table, now)
        if self.bursts:
            self._burst(table)

    @quietly
    def _stream(self, table: Any, now: float) -> None:
        nows = np.minimum(table["held_at"], now)
        ends = np.minimum(table["ends"], nows)
        seconds = ends - table["since"]
        flowing = ((seconds > 0) & (table["rate"] > 0)).nonzero()[0]
        table["since"] = nows
        table["last_x"][table["rate"] == 0] = np.nan  # No trail leads to where a stream starts.
        if not len(flowing):
            return
        of, seconds, store = table.take(flowing), seconds[flowing], self._stage.store
        rate, ended = of["rate"], ends[flowing]
        progress = of["progress"] + seconds * rate
        pose = np.where(of["carries"], np.array(AT_REST)[:, None], pose_of(store.channels, of["row"]))
        x, y = _axes(store, of, pose)
        table["progress"][flowing], table["last_x"][flowing], table["last_y"][flowing] = progress, x[0], y[0]
        is_placed = usable_each(x[0]) & usable_each(y[0])
        table["last_x"][flowing[~is_placed]] = np.nan

        after = np.ceil(progress - SLACK)
        # After a long frame, only those that can still be alive are made.
        most = np.minimum(np.ceil(of["longest_life"] * rate), of["limit"]) * _enabled(store, of["row"])
        counts = np.minimum(after - np.ceil(of["progress"] - SLACK), most)
        job, serial = _numbered(counts, after - counts)
        if len(job):
            ago = (progress[job] - serial) / rate[job]
            # A moving emitter spreads them along its way, so that its trail has no clumps.
            back, has_trail = ago / seconds[job], is_placed & ~np.isnan(of["last_x"])
            x = x[:, job] + np.where(has_trail, of["last_x"] - x[0], 0)[job] * back
            y = y[:, job] + np.where(has_trail, of["last_y"] - y[0], 0)[job] * back
            numbers, times = of["first_number"][job] + serial, ended[job] - ago - self.epoch
            self._add(table, flowing[job], births.make(of["recipe"][job], numbers, times, x, y))

    @quietly
    def _burst(self, table: Any) -> None:
        waiting = sorted((emitter._index, bursts) for emitter, bursts in self.bursts.items())
        self.bursts.clear()
        indexes = np.array([index for index, bursts in waiting for _ in bursts])
        recipes, values = zip(*(burst for _, bursts in waiting for burst in bursts), strict=True)
        counts, firsts, times, *pose = np.array(values).T
        of, store = table.take(indexes), self._stage.store
        x, y = _axes(store, of, pose)
        job, numbers = _numbered(counts * _enabled(store, of["row"]), firsts)
        if len(job):
            times = times[job] - self.epoch
            self._add(
                table, indexes[job], births.make(np.array(recipes)[job], numbers, times, x[:, job], y[:, job])
            )

    def _add(self, table: Any, indexes: Rows, quads: Any) -> None:
        if not all_usable(quads):  # Such particles would be unseen, and push living ones out of the ring.
            kept = usable_each(quads).all(axis=1)
            indexes, quads = indexes[kept], quads[kept]
        nows = np.minimum(table["held_at"][indexes], self._now)
        self.rings.add(table, self._active, indexes, quads, nows - self.epoch)
        deaths = (quads[:, BIRTH] + quads[:, LIFE]).astype(np.float64)
        np.maximum.at(table["until"], indexes, deaths + self.epoch)


def _numbered(counts: Floats, firsts: Floats) -> tuple[Rows, Floats]:
    """For each particle of several jobs: its job, and its number, counting on from that job's first."""
    job = np.arange(len(counts)).repeat(counts.astype(np.intp))
    return job, np.arange(len(job)) + (firsts - (counts.cumsum() - counts))[job]


def _axes(store: NodeStore, emitters: Any, pose: Any) -> tuple[Floats, Floats]:
    """The origin and the tips of the axes of each pose, in the space that its particles live in."""
    parents = np.where(emitters["in_world"], parents_of(store, emitters["row"]), TOP)
    return to_world(store, parents, *to_parent(pose, _AXES[0], _AXES[1], np))


def _enabled(store: NodeStore, rows: Rows) -> Floats:
    """0 for each node whose feature, or an ancestor's, is switched off."""
    enabled = np.ones(len(rows))
    while np.count_nonzero(rows):
        enabled *= store.channels[c.ENABLED][rows]
        rows = parents_of(store, rows)
    return enabled
