"""Moves along a curve."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coir.core.kinds import Vector
from coir.scene.actions.action import Action
from coir.scene.actions.easing import BEZIER, JUMP
from coir.scene.actions.score import BY, CURVE, FIRST, SECOND, TO, Score
from coir.scene.actions.tweens import Change
from coir.scene.checks import checked_count, checked_number, checked_point

if TYPE_CHECKING:
    from coir.scene.actions.program import Program


class _Jump(Change):
    __slots__ = ("_height", "_jumps")

    def __init__(
        self, mode: int, point: Vector, duration: float, height: float, jumps: int, ease: str
    ) -> None:
        super().__init__("position", mode, point, duration, ease)
        self._height, self._jumps = checked_number("height", height), checked_count("jumps", jumps)

    def _score(self, program: Program, pace: float) -> Score:
        duration, (across, up), ends = super()._score(program, pace)
        up[CURVE], up[FIRST], up[SECOND] = up[CURVE] + JUMP, self._height, self._jumps
        return duration, [across, up], ends


class JumpBy(_Jump):
    __slots__ = ()

    def __init__(
        self, offset: Vector, duration: float, *, height: float, jumps: int = 1, ease: str = "linear"
    ) -> None:
        super().__init__(BY, offset, duration, height, jumps, ease)


class JumpTo(_Jump):
    __slots__ = ()

    def __init__(
        self, position: Vector, duration: float, *, height: float, jumps: int = 1, ease: str = "linear"
    ) -> None:
        super().__init__(TO, position, duration, height, jumps, ease)


class _Bezier(Change):
    __slots__ = ("_controls",)

    def __init__(self, mode: int, points: tuple[Vector, Vector, Vector], duration: float, ease: str) -> None:
        first, second, end = (checked_point("A point of the curve", point) for point in points)
        super().__init__("position", mode, end, duration, ease)
        self._controls = first, second

    def _score(self, program: Program, pace: float) -> Score:
        duration, lanes, ends = super()._score(program, pace)
        for lane, first, second in zip(lanes, *self._controls, strict=True):
            lane[CURVE], lane[FIRST], lane[SECOND] = lane[CURVE] + BEZIER, first, second
        return duration, lanes, ends


class BezierBy(_Bezier):
    """A cubic curve. The two controls and the end are offsets from where the node starts."""

    __slots__ = ()

    def __init__(
        self, first: Vector, second: Vector, end: Vector, duration: float, *, ease: str = "linear"
    ) -> None:
        super().__init__(BY, (first, second, end), duration, ease)

    def reversed(self) -> Action:
        end_x, end_y = self._value
        twin = self._retraced((-end_x, -end_y))
        second, first = ((x - end_x, y - end_y) for x, y in self._controls)
        twin._controls = first, second
        return twin


class BezierTo(_Bezier):
    """A cubic curve. The two controls and the end are positions in the parent."""

    __slots__ = ()

    def __init__(
        self, first: Vector, second: Vector, end: Vector, duration: float, *, ease: str = "linear"
    ) -> None:
        super().__init__(TO, (first, second, end), duration, ease)
