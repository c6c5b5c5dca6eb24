"""Moves along a curve."""

from coir.core.kinds import Vector
from coir.scene.actions.action import Action
from coir.scene.actions.easing import BEZIER, JUMP
from coir.scene.actions.program import BY, TO
from coir.scene.actions.target import TweenTarget
from coir.scene.actions.tweens import Change
from coir.scene.checks import checked_count, checked_number, checked_point

_JUMP_BY, _JUMP_TO = TweenTarget("position", BY, JUMP), TweenTarget("position", TO, JUMP)
_BEZIER_BY, _BEZIER_TO = TweenTarget("position", BY, BEZIER), TweenTarget("position", TO, BEZIER)


def _jump(point: Vector, height: float, jumps: int) -> tuple[float, ...]:
    """The end, the height and the number of hops, each across and upwards."""
    x, y = checked_point("The end of the jump", point)
    return x, y, 0, checked_number("height", height), 0, checked_count("jumps", jumps)


def _curve(*points: Vector) -> tuple[float, ...]:
    return tuple(part for point in points for part in checked_point("A point of the curve", point))


class JumpBy(Change):
    __slots__ = ()

    def __init__(
        self, offset: Vector, duration: float, *, height: float, jumps: int = 1, ease: str = "linear"
    ) -> None:
        self._define(_JUMP_BY, _jump(offset, height, jumps), duration, ease)

    def reversed(self) -> Action:
        x, y, *hops = self._value
        return self._reversed_to((-x, -y, *hops))


class JumpTo(Change):
    __slots__ = ()

    def __init__(
        self, position: Vector, duration: float, *, height: float, jumps: int = 1, ease: str = "linear"
    ) -> None:
        self._define(_JUMP_TO, _jump(position, height, jumps), duration, ease)


class BezierBy(Change):
    """A cubic curve. The two controls and the end are offsets from where the node starts."""

    __slots__ = ()

    def __init__(
        self, first: Vector, second: Vector, end: Vector, duration: float, *, ease: str = "linear"
    ) -> None:
        self._define(_BEZIER_BY, _curve(end, first, second), duration, ease)

    def reversed(self) -> Action:
        x, y, first_x, first_y, second_x, second_y = self._value
        return self._reversed_to((-x, -y, second_x - x, second_y - y, first_x - x, first_y - y))


class BezierTo(Change):
    """A cubic curve. The two controls and the end are positions in the parent."""

    __slots__ = ()

    def __init__(
        self, first: Vector, second: Vector, end: Vector, duration: float, *, ease: str = "linear"
    ) -> None:
        self._define(_BEZIER_TO, _curve(end, first, second), duration, ease)
