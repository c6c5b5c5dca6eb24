"""The geometry of two fingers."""

import math
from typing import TypeVar

from coir.core.input_events import Pinch, PinchBegan, PinchEnded
from coir.core.kinds import Vector
from coir.input.router import Receivers

P = TypeVar("P", PinchBegan, Pinch, PinchEnded)

LEAST_SPAN = 1.0
"""In design units. Fingers that meet would otherwise give a scale of zero, which no later zoom can undo."""


class FingerPair:
    """Two fingers that share a pinch listener. The pinch begins once one of them has moved."""

    def __init__(self, positions: dict[int, Vector], receivers: Receivers) -> None:
        self.starts = positions
        self.receivers = receivers
        self.begun = False
        self._start, self._first_span, self._angle = _shape(*positions.values())
        self._centre, self._span, self._rotation = self._start, self._first_span, 0.0

    def event(self, kind: type[P], positions: dict[int, Vector], velocity: Vector) -> P:
        """The event's deltas are measured from the previous event."""
        (x, y), span, angle = _shape(*positions.values())
        turn = (angle - self._angle + 180) % 360 - 180
        delta, growth = (x - self._centre[0], y - self._centre[1]), span / self._span
        self._centre, self._span, self._angle, self._rotation = (x, y), span, angle, self._rotation + turn
        first, scale = next(iter(positions)), span / self._first_span
        return kind(first, (x, y), self._start, delta, velocity, scale, self._rotation, growth, turn)


def _shape(one: Vector, other: Vector) -> tuple[Vector, float, float]:
    """The centre, the span, and the angle clockwise."""
    across, up = other[0] - one[0], other[1] - one[1]
    centre = one[0] + across / 2, one[1] + up / 2
    return centre, max(math.hypot(across, up), LEAST_SPAN), -math.degrees(math.atan2(up, across))
