"""Actions that change a property over time.

Those named ...By add to whatever else moves the property, direct writes included. Those named ...To set
it outright while they run, and end exactly on their target.
"""

from __future__ import annotations

import copy
import math
from typing import TYPE_CHECKING, Any, Self

from coir.core.errors import BadValueError, UsageError
from coir.core.kinds import COLOR, ColorLike, Vector
from coir.core.properties import declaration_of
from coir.scene.actions.action import Action, checked_duration
from coir.scene.actions.easing import easing_number, mirrored
from coir.scene.actions.score import BY, TIMES, TO, TURN_TO, Score, in_ticks, step
from coir.scene.actions.stand_ins import tweenable
from coir.scene.row import Row, tint

if TYPE_CHECKING:
    from coir.scene.actions.program import Program

Numbers = tuple[float, ...]


class Change(Action):
    """The base of these actions: one step for each number in the property."""

    __slots__ = ("_curve", "_ease", "_mode", "_property", "_value")

    def __init__(self, name: str, mode: int, value: Any, duration: float, ease: str) -> None:
        self._property, self._mode = name, mode
        self._ease, self._curve = ease, easing_number(ease)
        self._value = as_numbers(value)
        self.duration = checked_duration(duration)

    def reversed(self) -> Action:
        if self._mode not in (BY, TIMES):
            return super().reversed()
        if self._mode == TIMES and not all(self._value):
            raise UsageError("Scaling by 0 cannot be reversed", "Use ScaleTo to grow back.")
        return self._retraced(tuple(-part if self._mode == BY else 1 / part for part in self._value))

    def _retraced(self, value: Numbers) -> Self:
        twin = copy.copy(self)
        twin._value, twin._ease = value, mirrored(self._ease)
        twin._curve, twin._program = easing_number(twin._ease), None
        return twin

    def _score(self, program: Program, pace: float) -> Score:
        row, channels = program.cells(self._property)
        values = self._target(program)
        if self._property == "scale" and len(values) == 1:
            values *= 2
        if len(values) != len(channels):
            cause = f"{self._property} cannot be changed with {self._value}"
            raise BadValueError(cause, f"It takes {len(channels)} number{'s' * (len(channels) > 1)}.")
        duration, lanes = in_ticks(self.duration * pace), []
        for index, channel in enumerate(channels):
            lanes.append(step(duration, row, channel, self._mode, values[index], self._curve))
        return duration, lanes, [duration] * len(lanes)

    def _target(self, program: Program) -> Numbers:
        return self._value


def as_numbers(value: Any) -> Numbers:
    try:
        numbers = tuple(map(float, value)) if hasattr(value, "__len__") else (float(value),)
        if math.isfinite(sum(numbers)) and not isinstance(value, str):
            return numbers
    except (TypeError, ValueError):
        pass
    raise BadValueError(f"An action cannot use {value!r}", "Give a number, or a pair such as (10, 20).")


class Tween(Change):
    """Takes any declared number, vector or colour `to` a value, or changes it `by` one."""

    __slots__ = ()

    def __init__(
        self, name: str, duration: float, *, to: Any = None, by: Any = None, ease: str = "linear"
    ) -> None:
        if (to is None) == (by is None):
            raise BadValueError(f"The tween of {name} needs one target", "Give either to= or by=.")
        if isinstance(to, str):
            to = declaration_of(Row, "color").check(name, to)
        super().__init__(name, BY if to is None else TO, by if to is None else to, duration, ease)

    def _target(self, program: Program) -> Numbers:
        declaration = tweenable(program.kind, self._property)
        if self._mode == BY:
            return self._value
        if declaration.kind is COLOR:
            color: Numbers = declaration.check(self._property, self._value)
            return tint(color) if self._property == "color" else color
        if len(self._value) == 1:
            declaration.check(self._property, self._value[0])
        return self._value


class MoveBy(Change):
    __slots__ = ()

    def __init__(self, offset: Vector, duration: float, *, ease: str = "linear") -> None:
        super().__init__("position", BY, offset, duration, ease)


class MoveTo(Change):
    __slots__ = ()

    def __init__(self, position: Vector, duration: float, *, ease: str = "linear") -> None:
        super().__init__("position", TO, position, duration, ease)


class Place(MoveTo):
    __slots__ = ()

    def __init__(self, position: Vector) -> None:
        super().__init__(position, 0)


class RotateBy(Change):
    __slots__ = ()

    def __init__(self, degrees: float, duration: float, *, ease: str = "linear") -> None:
        super().__init__("rotation", BY, degrees, duration, ease)


class RotateTo(Change):
    """Turns the shorter way round."""

    __slots__ = ()

    def __init__(self, degrees: float, duration: float, *, ease: str = "linear") -> None:
        super().__init__("rotation", TURN_TO, degrees, duration, ease)


class ScaleBy(Change):
    """Multiplies the scale that the node has when this starts."""

    __slots__ = ()

    def __init__(self, factor: float | Vector, duration: float, *, ease: str = "linear") -> None:
        super().__init__("scale", TIMES, factor, duration, ease)


class ScaleTo(Change):
    __slots__ = ()

    def __init__(self, scale: float | Vector, duration: float, *, ease: str = "linear") -> None:
        super().__init__("scale", TO, scale, duration, ease)


class FadeTo(Tween):
    __slots__ = ()

    def __init__(self, opacity: float, duration: float, *, ease: str = "linear") -> None:
        super().__init__("opacity", duration, to=opacity, ease=ease)


class FadeIn(FadeTo):
    """From the node's opacity to 1."""

    __slots__ = ()

    def __init__(self, duration: float, *, ease: str = "linear") -> None:
        super().__init__(1, duration, ease=ease)

    def reversed(self) -> Action:
        return FadeOut(self.duration, ease=mirrored(self._ease))


class FadeOut(FadeTo):
    """From the node's opacity to 0."""

    __slots__ = ()

    def __init__(self, duration: float, *, ease: str = "linear") -> None:
        super().__init__(0, duration, ease=ease)

    def reversed(self) -> Action:
        return FadeIn(self.duration, ease=mirrored(self._ease))


class TintBy(Change):
    __slots__ = ()

    def __init__(self, change: tuple[float, float, float], duration: float, *, ease: str = "linear") -> None:
        super().__init__("color", BY, change, duration, ease)


class TintTo(Change):
    __slots__ = ()

    def __init__(self, color: ColorLike, duration: float, *, ease: str = "linear") -> None:
        super().__init__("color", TO, tint(color), duration, ease)
