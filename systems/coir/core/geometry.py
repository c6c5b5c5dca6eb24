"""Rectangles and vectors in design units: origin bottom left, y up."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from coir.core.kinds import Vector


def beyond_dead_zone(lean: Vector, dead_zone: float) -> Vector:
    """A stick's value: its length rises from 0 at the dead zone's edge to 1 at the rim, and no further."""
    length = math.hypot(*lean)
    if length <= dead_zone:
        return 0.0, 0.0
    share = (min(length, 1) - dead_zone) / (1 - dead_zone) / length
    return lean[0] * share, lean[1] * share


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, points: Iterable[Vector]) -> "Rect":
        """The smallest rectangle that contains all the points."""
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    @property
    def left(self) -> float:
        return self.x

    @property
    def bottom(self) -> float:
        return self.y

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def top(self) -> float:
        return self.y + self.height

    @property
    def center(self) -> Vector:
        return self.x + self.width * 0.5, self.y + self.height * 0.5

    def contains(self, point: Vector) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.top

    def inset(self, left: float, bottom: float, right: float, top: float) -> "Rect":
        width, height = self.width - left - right, self.height - bottom - top
        return Rect(self.x + left, self.y + bottom, max(width, 0), max(height, 0))

    def intersection(self, other: "Rect") -> "Rect":
        """The part that both cover. It has no area if they do not meet."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        return Rect(x, y, max(min(self.right, other.right) - x, 0), max(min(self.top, other.top) - y, 0))
