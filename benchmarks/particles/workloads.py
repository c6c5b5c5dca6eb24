"""The particle workloads, less what differs between libraries."""

from pathlib import Path
from random import Random

from benchmarks.sprites import picture
from benchmarks.sprites.script import DT, HEIGHT, WIDTH, Point
from benchmarks.sprites.workloads import IMAGE
from benchmarks.workload import PICTURE_FILE, Workload, WrongResultError

__all__ = [
    "DT",
    "HEIGHT",
    "IMAGE",
    "LIFE",
    "SIDE",
    "SPEED",
    "SPEED_VARIANCE",
    "WIDTH",
    "Fountain",
    "Sparklers",
]

LIFE = 2.0
SPEED, SPEED_VARIANCE = 100.0, 50.0
SIDE = 8


class Fountain(Workload):
    """One emitter sends particles in all directions. Each fades out over its life."""

    warm_up_steps = round(LIFE / DT) + 5

    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        self.open()
        places = self.places()
        self.emitters = [self.make(place, size // len(places)) for place in places]

    def places(self) -> list[Point]:
        return [(WIDTH / 2, HEIGHT / 2)]

    def open(self) -> None:
        """Makes the window and loads IMAGE."""
        raise NotImplementedError

    def make(self, place: Point, alive: int) -> object:
        raise NotImplementedError

    def alive(self) -> int:
        raise NotImplementedError

    def pixels(self) -> bytes:
        """The last frame as RGB, from y = 0 upwards."""
        return picture.read_framebuffer()

    def check(self) -> None:
        pixels = self.pixels()
        picture.save(pixels, self.folder / PICTURE_FILE)
        if abs(self.alive() - self.size) > 0.1 * self.size:
            raise WrongResultError(f"{self.alive()} particles are alive, not {self.size}")
        if (lit := WIDTH * HEIGHT - pixels[::3].count(0)) < min(4 * self.size, 50_000):
            raise WrongResultError(f"Only {lit} pixels are lit")


class Sparklers(Fountain):
    """The same particles, from emitters of 100 each, which all give birth in most frames."""

    def places(self) -> list[Point]:
        chance = Random(1)
        return [
            (chance.uniform(0, WIDTH), chance.uniform(0, HEIGHT)) for _ in range(max(self.size // 100, 1))
        ]
