"""The sprite workloads, less what differs between libraries.

A contender subclasses `Scene` once, and mixes that with each workload here.
"""

from itertools import islice, repeat
from pathlib import Path
from typing import Any

from benchmarks.sprites import picture, script
from benchmarks.sprites.script import Point
from benchmarks.workload import PICTURE_FILE, Workload

IMAGE = Path(__file__).with_name("sprite.png")


class Scene(Workload):
    """`size` sprites that stand still, unless a subclass moves them."""

    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        self.open()
        self.places = script.places()
        self.sprites = self.populate()
        self.start()

    def open(self) -> None:
        """Makes the window and loads IMAGE."""
        raise NotImplementedError

    def make(self, x: float, y: float) -> Any:
        raise NotImplementedError

    def destroy(self, oldest: list[Any]) -> None:
        raise NotImplementedError

    def frame(self) -> None:
        """The library's own part of a frame, drawing included."""
        raise NotImplementedError

    def pixels(self) -> bytes:
        """The last frame as RGB, from y = 0 upwards."""
        return picture.read_framebuffer()

    def populate(self) -> list[Any]:
        return [self.make(x, y) for x, y in islice(self.places, self.size)]

    def start(self) -> None:
        """Sets the sprites going. It is not timed."""

    def update(self) -> None:
        """The game's own part of a frame."""

    def centres(self) -> list[Point]:
        """Where the sprites should be now."""
        return list(islice(script.places(), self.size))

    @property
    def time(self) -> float:
        return self.steps * script.DT

    def step(self) -> None:
        self.update()
        self.frame()

    def check(self) -> None:
        pixels = self.pixels()
        picture.save(pixels, self.folder / PICTURE_FILE)
        picture.check(pixels, self.centres())


class Animated(Scene):
    """Each sprite moves and turns. A library with actions replaces `start`, and one without, `update`."""

    def start(self) -> None:
        self.drifting = script.paired(self.sprites, script.drifts())

    def centres(self) -> list[Point]:
        time = self.time
        return [(x + vx * time, y + vy * time) for x, y, vx, vy, _ in islice(script.drifts(), self.size)]


class Chained(Scene):
    """Each sprite shuttles to and fro, at a pace of its own."""

    warm_up_steps = 45  # By then, legs end and repeats begin in every frame.

    def start(self) -> None:
        self.shuttling = script.paired(self.sprites, script.shuttles())

    def centres(self) -> list[Point]:
        pairs = script.paired(repeat(None, self.size), script.shuttles())
        return [(x, y) for _, x, y in script.shuttled(pairs, self.time)]


class ReadThenSet(Scene):
    def update(self) -> None:
        nudge = script.NUDGE
        for sprite in self.sprites:
            x, y = sprite.position
            sprite.position = x + nudge, y

    def centres(self) -> list[Point]:
        return [(x + script.NUDGE * self.steps, y) for x, y in super().centres()]


class Churn(Scene):
    """The oldest twentieth is destroyed in every frame, and as many are made."""

    @property
    def turnover(self) -> int:
        return self.size // 20

    def update(self) -> None:
        count, make = self.turnover, self.make
        self.destroy(self.sprites[:count])
        del self.sprites[:count]
        self.sprites += [make(x, y) for x, y in self._next_places]

    def prepare(self) -> None:
        self._next_places = list(islice(self.places, self.turnover))

    def centres(self) -> list[Point]:
        destroyed = self.turnover * self.steps
        return list(islice(script.places(), destroyed, destroyed + self.size))
