"""The scene workloads, less what differs between libraries. Each mixes with a contender's sprite `Scene`."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate, islice
from math import dist, isqrt
from random import Random
from typing import Any

from benchmarks.sprites import picture, script
from benchmarks.sprites.script import DT, HEIGHT, WIDTH, Point
from benchmarks.sprites.workloads import Scene
from benchmarks.workload import PICTURE_FILE, WrongResultError

HALF = 4
"""Of a sprite's side."""
COLORS = [(255, 10 * (n % 20), 15 * (n // 20)) for n in range(300)]
GLOWS = [(20, 5 * n, 50 - 5 * n) for n in range(10)]
"""The colours of the images that are added to what lies behind them."""


def drifted(size: int, time: float) -> list[Point]:
    return [(x + vx * time, y + vy * time) for x, y, vx, vy, _ in islice(script.drifts(), size)]


class Trees(Scene):
    """`size` sprites in families of four: a body with a shadow, a bar and a name plate. Python moves each.

    A library with a tree replaces `make_parts`. One without moves every part itself.
    """

    offsets: tuple[Point, ...] = (0, -9), (0, 9), (0, 18)
    """Of the parts, from the body."""

    def populate(self) -> list[Any]:
        self.families = max(self.size // (len(self.offsets) + 1), 1)
        self.size = self.families * (len(self.offsets) + 1)
        return [self.make(x, y) for x, y in islice(self.places, self.families)]

    def start(self) -> None:
        self.drifting = script.paired(self.sprites, script.drifts())
        self.parts = [self.make_parts(body) for body in self.sprites]

    def make_parts(self, body: Any) -> list[tuple[Any, float, float]]:
        return [(self.make(0, 0), *offset) for offset in self.offsets]

    def centres(self) -> list[Point]:
        bodies = drifted(self.families, self.time)
        return [(x + dx, y + dy) for x, y in bodies for dx, dy in ((0, 0), *self.offsets)]


class DeepTrees(Trees):
    """Chains of fifty, each link a child of the one before."""

    link = 0.5, 0.4
    offsets = tuple(accumulate([link] * 49, lambda a, b: (a[0] + b[0], a[1] + b[1])))


class Sorted(Scene):
    """Drifting sprites of 310 images, one in ten of them added. The lower on the screen are in front."""

    def populate(self) -> list[Any]:
        images = {color: self.make_image(color, color in GLOWS) for color in COLORS + GLOWS}
        looks = zip(self.colors(), self.places, strict=False)
        return [self.make_from(images[color], color in GLOWS, x, y) for color, (x, y) in looks]

    def colors(self) -> list[tuple[int, int, int]]:
        choose = Random(3).choice
        return [choose(COLORS if n % 10 else GLOWS) for n in range(self.size)]

    def start(self) -> None:
        self.drifting = script.paired(self.sprites, script.drifts())

    def check(self) -> None:
        """Works out the pixel at some sprites' centres, where no edge or near tie leaves it in doubt."""
        pixels, centres = self.pixels(), drifted(self.size, self.time)
        picture.save(pixels, self.folder / PICTURE_FILE)
        back_to_front = sorted(zip(centres, self.colors(), strict=True), key=lambda look: -look[0][1])
        for x, y in ((int(x), int(y)) for x, y in centres[:200]):
            gaps = ((max(abs(at[0] - x - 0.5), abs(at[1] - y - 0.5)), color) for at, color in back_to_front)
            near = [(gap, color) for gap, color in gaps if gap < HALF + 1.5]
            if all(gap < HALF - 1.5 for gap, _ in near):
                wanted: Any = 0, 0, 0
                for _, color in near:
                    added = [min(sum(parts), 255) for parts in zip(wanted, color, strict=True)]
                    wanted = added if color in GLOWS else color
                if dist(pixels[3 * (y * WIDTH + x) :][:3], wanted) > 6:
                    raise WrongResultError(f"The sprites at ({x}, {y}) are not painted in order")


def hop(number: int, lap: int) -> tuple[float, float, float]:
    """A sprite's next offset, and how long each of its four legs takes. The whole is 12 to 36 frames."""
    mix = (number + 1) * (lap + 7) * 7919 % 10007
    return mix % 31 - 15, mix % 29 - 14, (12 + mix % 25) * DT / 4


class Flurry(Scene):
    """Each sprite hops out and back twice, eased, in about 0.4 s. A callback then starts a different hop.

    A library with actions replaces `begin`. One without keeps each sprite's state in `hops`.
    cocos2d is left out: it drops the time left over at each repeat, so its sprites fail the check.
    """

    warm_up_steps = 75  # By then, about as many end in each frame.

    def start(self) -> None:
        self.laps = [0] * self.size
        self.hops = [[sprite, *home] for sprite, home in zip(self.sprites, super().centres(), strict=True)]
        for number in range(self.size):
            self.begin(number, *hop(number, 0))

    def begin(self, number: int, dx: float, dy: float, leg: float) -> None:
        self.hops[number][3:] = dx, dy, leg, self.time, partial(self.landed, number)

    def landed(self, number: int) -> None:
        self.laps[number] += 1
        self.begin(number, *hop(number, self.laps[number]))

    def hopped(self) -> Iterator[tuple[Any, float, float]]:
        """Each sprite and its place: the code that a game writes when its library has no actions."""
        time = self.time
        for sprite, x, y, dx, dy, leg, began, landed in self.hops:
            t = (time - began) / leg
            if t > 3.999:
                landed()
            t %= 2
            part = t * t if t < 1 else 1 - (t - 1) * (t - 1)
            yield sprite, x + dx * part, y + dy * part

    def centres(self) -> list[Point]:
        centres = []
        for number, (x, y) in enumerate(super().centres()):
            lap, legs = self.progress(number)
            dx, dy, _ = hop(number, lap)
            part = t * t if (t := legs % 2) < 1 else 1 - (t - 1) ** 2
            centres.append((x + dx * part, y + dy * part))
        return centres

    def progress(self, number: int) -> tuple[int, float]:
        """The hops that a sprite should have ended, and the legs of the next."""
        lap, time = 0, self.time
        while time > 3.999 * (leg := hop(number, lap)[2]):
            lap, time = lap + 1, time - 4 * leg
        return lap, max(time, 0) / leg

    def check(self) -> None:
        super().check()
        due = sum(self.progress(number)[0] for number in range(self.size))
        if sum(self.laps) != due:
            raise WrongResultError(f"{sum(self.laps)} of {due} callbacks were made")


class OneMoving(Scene):
    """Python moves the middle sprite to and fro along the bottom, below all the others."""

    warm_up_steps = 3  # By then, a library that compares each frame with the last has one to compare with.

    def update(self) -> None:
        self.place(self.sprites[self.size // 2], *self.spot)

    def place(self, sprite: Any, x: float, y: float) -> None:
        sprite.position = x, y

    @property
    def spot(self) -> Point:
        return 20 + self.steps * 3 % 1200, 16

    def centres(self) -> list[Point]:
        centres = super().centres()
        centres[self.size // 2] = self.spot
        return centres

    def check(self) -> None:
        super().check()
        x, y = self.spot
        if self.pixels()[3 * int(y * WIDTH + x)] < 128:
            raise WrongResultError("The one sprite has not moved")


class World(Scene):
    """A thousand sprites to a screen, over as many screens as that takes, under a camera that moves."""

    def populate(self) -> list[Any]:
        return [self.make(x, y) for x, y in self.spread()]

    def spread(self) -> list[Point]:
        side = isqrt(self.size // 1000) + 1
        places = enumerate(islice(script.places(), self.size))
        return [(x + n % side * WIDTH, y + n // side % side * HEIGHT) for n, (x, y) in places]

    @property
    def corner(self) -> tuple[int, int]:
        """Of the world, at the screen's bottom left."""
        return 3 * self.steps, 2 * self.steps

    def centres(self) -> list[Point]:
        left, bottom = self.corner
        seen = ((x - left, y - bottom) for x, y in self.spread())
        return [(x, y) for x, y in seen if 0 <= x < WIDTH and 0 <= y < HEIGHT]


class Touches(Scene):
    """Every sprite can be tapped. Each frame has one tap, and the topmost sprite there goes in `tapped`."""

    def start(self) -> None:
        self.points = super().centres()
        self.tapped: list[Any] = []

    def update(self) -> None:
        self.tap(*self.points[self.steps * 37 % self.size])

    def tap(self, x: float, y: float) -> None:
        raise NotImplementedError

    def check(self) -> None:
        super().check()
        for step in range(1, min(self.steps, 20) + 1):
            x, y = self.points[step * 37 % self.size]
            under = [n for n, at in enumerate(self.points) if max(abs(at[0] - x), abs(at[1] - y)) < HALF]
            if self.tapped[step - 1 : step] != [self.sprites[under[-1]]]:
                raise WrongResultError(f"Tap {step} did not reach the topmost sprite")
