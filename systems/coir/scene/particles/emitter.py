"""The node that emits particles."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any

import numpy as np

from coir.core.bad_numbers import all_usable, usable
from coir.core.clock import SLACK, Stopwatch
from coir.core.declaration import Declaration
from coir.core.errors import BadValueError
from coir.core.kinds import BOOL, FLOAT, STRING, VECTOR, Vector
from coir.core.properties import declarations, declare
from coir.render.atlas import Region
from coir.render.image import Image
from coir.render.meshes import Quad
from coir.render.particles import header
from coir.scene.checks import ImageName, checked_count, checked_image_name, checked_point, has_bad_number
from coir.scene.nodes.node import Node
from coir.scene.nodes.sprite import Sprite
from coir.scene.particles.births import Recipe, recipe_of
from coir.scene.particles.emitter_table import AT_REST, Burst
from coir.scene.particles.settings import EmitterSettings
from coir.scene.store.transform import from_parent, pose_of

_NUMBERS, _STREAM_GAP = 1 << 50, 1 << 32
_UNTINTED = {"start_color": (255, 255, 255, 255), "end_color": (255, 255, 255, 0), "blend": "normal"}
"""The defaults of an emitter that is given an image. They replace the default glow."""
_checked_skip = Declaration(FLOAT, 0.0, minimum=0, maximum=1e9).check
"""After a longer skip, a frame would be too short to add to the stream's progress."""


@dataclass(frozen=True, slots=True)
class Effect:
    """A particle file that is ready to use."""

    settings: Mapping[str, Any]
    texture: Region | None
    """The texture that the file embeds, if any."""


class Particles(EmitterSettings):
    """`effect` is a Particle Designer file under assets/. Keywords override its settings.

    It emits "finished" when its last particle has died and no more are to come.
    """

    filter = Sprite.filter

    def __init__(
        self, effect: ImageName | None = None, *, parent: Node, emitting: bool = True, **properties: Any
    ) -> None:
        self._index: int | None = None
        self._effect = self._image = ""
        self._texture: Region | None = None
        self._loaded: Image | None = None
        self._recipe: Recipe | None = None
        self._began = self._stopped = -math.inf
        super().__init__(parent=parent, blend="add")
        self._table = self._stage.particles[self._in_gui]
        self._watch = Stopwatch(self._stage.clock, self.suspended, self._in_gui)
        # A particle's number seeds all its random values.
        self._burst_number, self._stream_number = (self._table.random.randrange(_NUMBERS) for _ in range(2))
        with self._or_destroyed():
            plain = _UNTINTED if properties.get("image") else {}
            settings = plain if effect is None else self._open(effect)
            self._configure({**settings, **properties, "emitting": emitting})

    @property
    @declare(STRING, "")
    def image(self) -> str:
        """What every particle shows. Empty means the effect's embedded texture, or else a soft dot."""
        return self._image

    @image.setter
    def image(self, name: ImageName) -> None:
        if self._alive:
            name, images = checked_image_name(name), self._stage.images
            self._loaded = images.acquire(name) if name else None
            before, self._image = self._image, name
            if before:
                images.release(before)
            self._apply()

    @property
    @declare(BOOL, True)
    def emitting(self) -> bool:
        """Whether its stream is on. Setting it is `start` or `stop`. Bursts work either way."""
        return self._alive and self._now + SLACK < self._ends

    @emitting.setter
    def emitting(self, on: bool) -> None:
        if not on:
            self.stop()
        elif not self.emitting:
            self.start()

    @property
    def count(self) -> int:
        """Of the particles that are alive."""
        return self._table.count(self)

    def start(self) -> None:
        """Gives `first_burst`, and emits for `duration` from now. Living particles stay."""
        if not self._alive:
            return
        if self._index is not None and not self.emitting:
            self._table.resume(self)
        self._began, self._stopped = self._now, math.inf
        self._apply()
        self.burst(min(self.first_burst, self.limit))

    def stop(self) -> None:
        """Ends the stream. Living particles live on."""
        if self.emitting:
            self._stopped = self._now
            self._apply()

    def restart(self) -> None:
        """Removes the living particles, and starts."""
        self._table.deactivate(self)
        self.start()

    def skip(self, seconds: float) -> None:
        """Goes forward in time, so that snow is already falling when a level opens."""
        seconds = _checked_skip("seconds", seconds)
        self._table.flush(self)
        self._shift(-seconds)

    def burst(self, count: int, position: Vector | None = None) -> None:
        """Emits `count` particles at once, as if the emitter stood at `position` in its parent."""
        count = int(min(checked_count("count", count), self.limit))
        pose = pose_of(self._store.cells, self._row)
        if has_bad_number(position):
            self._stage.bad_numbers.report(self, "burst position", position)
            return
        x, y = pose[:2] if position is None else checked_point("position", position)
        if count and self._alive:
            if self.space == "emitter":
                (x, y), pose = from_parent(pose, x, y), list(AT_REST)
            values = count, self._burst_number, self._now, x, y, *pose[2:]
            self._burst_number += count
            self._table.activate(self)
            self._table.bursts.setdefault(self, []).append(Burst(self._current_recipe(), values))

    @property
    def _now(self) -> float:
        return self._watch.now

    @property
    def _ends(self) -> float:
        return min(self._began + self.duration, self._stopped) if self.duration else self._stopped

    def _open(self, effect: ImageName) -> Mapping[str, Any]:
        if not isinstance(effect, str | PathLike):
            raise BadValueError(f"{effect!r} does not name an effect", "Give a .plist file under assets/.")
        loaded: Effect = self._stage.resources("particle").acquire(fspath(effect))
        self._effect, self._texture = fspath(effect), loaded.texture
        return loaded.settings

    def _number_stream(self) -> int:
        """The first number of a new stream, far from the last one's."""
        self._stream_number = (self._stream_number + _STREAM_GAP) % _NUMBERS
        return self._stream_number

    def _current_recipe(self) -> Recipe:
        if self._recipe is None:
            self._recipe = recipe_of(self)
            if not (all_usable(self._recipe) and usable(self.aspect)):
                self._report_settings()
        return self._recipe

    def _report_settings(self) -> None:
        for name, declared in declarations(EmitterSettings).items():
            is_number = declared.kind in (FLOAT, VECTOR) and name not in Node.channels
            if is_number and not all_usable(np.array(value := getattr(self, name))):
                self._stage.bad_numbers.report(self, name, value)

    def _apply(self) -> None:
        self._recipe = None
        if self._index is not None or (self.emitting and self.rate):
            self._table.activate(self)
            self._table.outdated[self] = None

    def _shift(self, seconds: float) -> None:
        """Shifts the emitter's history, and the birth times of its particles, by `seconds`."""
        self._table.shift(self, seconds)
        self._began, self._stopped = self._began + seconds, self._stopped + seconds
        self._apply()

    def _follow_suspension(self) -> None:
        if self in self._table.bursts:
            self._table.flush(self)
        self._shift(self._watch.hold(self.suspended))

    def _follow_clock(self) -> None:
        super()._follow_clock()
        self._table.flush(self)
        before, self._table = self._table, self._stage.particles[self._in_gui]
        ahead = self._watch.switch(self._in_gui)
        self._began, self._stopped = self._began + ahead, self._stopped + ahead
        before.transfer(self, self._table, ahead)

    def _remove_particles(self) -> None:
        if self._index is not None:
            self._table.deactivate(self)
            self._table.activate(self)  # So that it still finishes.

    def _update_row(self, row: Any) -> None:
        """Copies the settings to the emitter's row of its `EmitterTable`."""
        longest_life = self.life + self.life_variance
        row["recipe"], row["longest_life"], row["limit"] = self._current_recipe(), longest_life, self.limit
        row["carries"], row["in_world"] = self.space == "emitter", self.space == "world"
        row["rate"], row["ends"], row["held_at"] = self.rate, self._ends, self._watch.held_at
        row["expected"] = self.emitting * self.rate * min(longest_life, self.duration or math.inf) + 1

    def _header(self) -> Quad:
        clock = self._table.real_time, self._watch.held_at - self._table.epoch
        if self._loaded is None:
            return header(self._texture, self.space, self.aspect, *clock)
        covers = self._stage.meshes.table.values[self._loaded.mesh, :4].tolist()
        return header(self._loaded.region, self.space, self.aspect, *clock, covers)

    def _finish(self) -> None:
        if self._alive:
            self.emit("finished", self)
            if self.auto_destroy and self._index is None:
                self.destroy()

    def _follow_reload(self, before: Mapping[Image, Image]) -> None:
        if self._loaded in before:
            self._apply()

    def _release(self) -> None:
        self._table.deactivate(self)
        if self._image:
            self._stage.images.release(self._image)
        if self._effect:
            self._stage.resources("particle").release(self._effect)
