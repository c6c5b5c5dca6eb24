"""Where the sprites start and how they move. It is seeded, so every contender plays the same scene."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any, NamedTuple

WIDTH, HEIGHT = 1280, 720
DT = 1 / 60
DRIFT_SECONDS = 30
"""Longer than any measurement, so no drift ends within one."""
NUDGE = 0.1
"""How far the read-then-set row moves a sprite to the right in a frame."""
_MARGIN = 40

Point = tuple[float, float]


class Drift(NamedTuple):
    """A steady move and a steady clockwise turn, both per second."""

    x: float
    y: float
    vx: float
    vy: float
    spin: float


class Shuttle(NamedTuple):
    """Moves by (dx, dy) in `out` seconds and returns in `back`, for ever. Both legs ease in, as t squared."""

    x: float
    y: float
    dx: float
    dy: float
    out: float
    back: float


def places(seed: int = 0) -> Iterator[Point]:
    between = Random(seed).uniform
    while True:
        yield between(_MARGIN, WIDTH - _MARGIN), between(_MARGIN, HEIGHT - _MARGIN)


def drifts() -> Iterator[Drift]:
    between = Random(1).uniform
    for (x, y), (end_x, end_y) in zip(places(), places(seed=2), strict=True):
        yield Drift(x, y, (end_x - x) / DRIFT_SECONDS, (end_y - y) / DRIFT_SECONDS, between(30, 180))


def shuttles() -> Iterator[Shuttle]:
    between = Random(1).uniform
    for x, y in places():
        yield Shuttle(x, y, between(-15, 15), between(-15, 15), between(0.2, 0.7), between(0.2, 0.7))


def paired(sprites: Iterable[Any], motions: Iterable[tuple[float, ...]]) -> list[tuple[Any, ...]]:
    """Flat, plain tuples, which are the fastest to unpack in a peer's loop."""
    return [(sprite, *motion) for sprite, motion in zip(sprites, motions, strict=False)]


def shuttled(pairs: Iterable[tuple[Any, ...]], time: float) -> Iterator[tuple[Any, float, float]]:
    """Each sprite and its place: the code that a game writes when its library has no actions."""
    for sprite, x, y, dx, dy, out, back in pairs:
        t = time % (out + back)
        if t < out:
            t /= out
            part = t * t
        else:
            t = (t - out) / back
            part = 1 - t * t
        yield sprite, x + dx * part, y + dy * part
