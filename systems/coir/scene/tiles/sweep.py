"""When a moving rectangle first meets a convex outline, by the separating axis theorem."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from coir.core.geometry import Rect
from coir.core.kinds import Vector

SKIN = 1e-6
"""An overlap thinner than this is a touch, so a box slides over the joints of a floor."""


class Hit(NamedTuple):
    """Hits sort so that the one that stops the box comes first."""

    time: float
    """From 0 to 1."""
    on_corner: bool
    normal: Vector
    """Out of the obstacle."""


class Obstacle:
    """A convex polygon or one line, as its projections on the axes that can separate it from a rectangle."""

    __slots__ = ("_projections",)

    def __init__(self, points: Sequence[Vector]) -> None:
        axes = []
        for (ax, ay), (bx, by) in zip(points, [*points[1:], points[0]], strict=True):
            if min(abs(bx - ax), abs(by - ay)) > SKIN:
                length = math.copysign(math.hypot(bx - ax, by - ay), bx - ax)
                axes.append(((ay - by) / length, (bx - ax) / length))
        self._projections = []
        for across, up in dict.fromkeys([*axes, (0.0, 1.0), (1.0, 0.0)]):
            along = [x * across + y * up for x, y in points]
            self._projections.append((across, up, min(along), max(along)))

    def sweep(self, origin: Vector, box: Rect, by: Vector) -> Hit | None:
        """The hit, with the obstacle at `origin`. A box that already overlaps it can leave freely."""
        half_width, half_height = box.width / 2, box.height / 2
        x, y = box.x + half_width - origin[0], box.y + half_height - origin[1]
        enters, leaves, outside, contacts = -math.inf, math.inf, False, []
        for across, up, low, high in self._projections:
            middle, reach = x * across + y * up, half_width * abs(across) + half_height * abs(up)
            near, far, speed = low - reach - middle, high + reach - middle, by[0] * across + by[1] * up
            if not speed:
                if near > -SKIN or far < SKIN:
                    return None
                continue
            if speed < 0:
                near, far, speed, across, up = -far, -near, -speed, -across, -up
            enters, leaves = max(enters, (near + SKIN) / speed), min(leaves, (far - SKIN) / speed)
            outside = outside or near > -2 * SKIN
            contacts.append((near / speed, (-across, -up)))
        if not outside or enters > 1 or enters >= leaves or leaves <= 0:
            return None
        last = max(time for time, _ in contacts)
        normals = [normal for time, normal in contacts if time > last - 1e-9]
        return Hit(round(max(last, 0), 12), len(normals) > 1, normals[0])
