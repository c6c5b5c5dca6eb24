"""Actions that change a property over time.

Those named ...By add to whatever else moves the property, direct writes included. Those named ...To set
it outright while they run, and end exactly on their target.
"""

from __future__ import annotations

import copy
from functools import lru_cache
from math import isfinite
from typing import TYPE_CHECKING, Any, Self

from coir.core.errors import BadValueError, UsageError
from coir.core.kinds import COLOR, ColorLike, Vector
from coir.core.properties import declaration_of
from coir.scene.actions.action import Action, checked_duration
from coir.scene.actions.easing import mirrored
from coir.scene.actions.program import BY, TIMES, TO, TURN_TO, Program
from coir.scene.actions.property_proxies import tweenable
from coir.scene.actions.target import Numbers, TweenTarget
from coir.scene.store.row import NodeRow, tint

if TYPE_CHECKING:
    from coir.scene.actions.run import Run

_MOVE_BY, _MOVE_TO = TweenTarget("position", BY), TweenTarget("position", TO)
_ROTATE_BY, _ROTATE_TO = TweenTarget("rotation", BY), TweenTarget("rotation", TURN_TO)
_SCALE_BY, _SCALE_TO = TweenTarget("scale", TIMES), TweenTarget("scale", TO)
_TINT_BY, _TINT_TO = TweenTarget("color", BY), TweenTarget("color", TO)
_FADE_TO = TweenTarget("opacity", TO)
_PAIRS = tuple, list
_cached_target = lru_cache(256)(TweenTarget)


class Change(Action):
    """The base of these actions: one step, which animates each number in the property."""

    __slots__ = ("_ease", "_target", "_value")

    def _define(self, target: TweenTarget, value: Any, duration: float, ease: str) -> None:
        self._target, self._ease = target, ease
        self.duration = duration = checked_duration(duration)
        self._value = value = as_numbers(value)
        self._program = target.compile(value, duration, ease)

    def reversed(self) -> Action:
        if (mode := self._target.mode) not in (BY, TIMES):
            return super().reversed()
        if mode == TIMES and not all(self._value):
            raise UsageError("Scaling by 0 cannot be reversed", "Use ScaleTo to grow back.")
        return self._reversed_to(tuple(-part if mode == BY else 1 / part for part in self._value))

    def _reversed_to(self, value: Numbers) -> Self:
        reverse = copy.copy(self)
        reverse._define(self._target, value, self.duration, mirrored(self._ease))
        return reverse

    def _compile(self, time_scale: float, run: Run | None) -> Program:
        target, value = self._target, self._value
        if run and not (target.name in NodeRow.channels and target.name in run.node.channels):
            value = self._value_for(type(run.node))
            target = TweenTarget(
                target.name, target.mode, target.path, run._runner.proxies.borrow(run, target.name)
            )
        return target.compile(value, self.duration * time_scale, self._ease)

    def _value_for(self, kind: type) -> Numbers:
        return self._value


def as_numbers(value: Any) -> Numbers:
    try:
        if type(value) in _PAIRS and len(value) == 2:  # The fast path, for the commonest case.
            x, y = value
            if isfinite(x) and isfinite(y):
                return float(x), float(y)
        numbers = tuple(map(float, value)) if hasattr(value, "__len__") else (float(value),)
        if isfinite(sum(numbers)) and not isinstance(value, str):
            return numbers
    except (TypeError, ValueError, OverflowError):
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
            to = declaration_of(NodeRow, "color").check(name, to)
        target, value = (_cached_target(name, BY), by) if to is None else (_cached_target(name, TO), to)
        if name in NodeRow.channels:
            value = _checked_value(NodeRow, target, as_numbers(value))
        self._define(target, value, duration, ease)

    def _value_for(self, kind: type) -> Numbers:
        return _checked_value(kind, self._target, self._value)


def _checked_value(kind: type, target: TweenTarget, value: Numbers) -> Numbers:
    """Checks a tween against the declaration of its property."""
    declaration = tweenable(kind, target.name)
    if target.mode == BY:
        return value
    if declaration.kind is COLOR:
        color: Numbers = declaration.check(target.name, value)
        return tint(color) if target.name == "color" else color
    if len(value) == 1:
        declaration.check(target.name, value[0])
    return value


class MoveBy(Change):
    __slots__ = ()

    def __init__(self, offset: Vector, duration: float, *, ease: str = "linear") -> None:
        self._define(_MOVE_BY, offset, duration, ease)


class MoveTo(Change):
    __slots__ = ()

    def __init__(self, position: Vector, duration: float, *, ease: str = "linear") -> None:
        self._define(_MOVE_TO, position, duration, ease)


class Place(MoveTo):
    __slots__ = ()

    def __init__(self, position: Vector) -> None:
        super().__init__(position, 0)


class RotateBy(Change):
    __slots__ = ()

    def __init__(self, degrees: float, duration: float, *, ease: str = "linear") -> None:
        self._define(_ROTATE_BY, degrees, duration, ease)


class RotateTo(Change):
    """Turns the shorter way round."""

    __slots__ = ()

    def __init__(self, degrees: float, duration: float, *, ease: str = "linear") -> None:
        self._define(_ROTATE_TO, degrees, duration, ease)


class ScaleBy(Change):
    """Multiplies the scale that the node has when this starts."""

    __slots__ = ()

    def __init__(self, factor: float | Vector, duration: float, *, ease: str = "linear") -> None:
        self._define(_SCALE_BY, factor, duration, ease)


class ScaleTo(Change):
    __slots__ = ()

    def __init__(self, scale: float | Vector, duration: float, *, ease: str = "linear") -> None:
        self._define(_SCALE_TO, scale, duration, ease)


class FadeTo(Change):
    __slots__ = ()

    def __init__(self, opacity: float, duration: float, *, ease: str = "linear") -> None:
        self._define(_FADE_TO, _checked_value(NodeRow, _FADE_TO, as_numbers(opacity)), duration, ease)


class FadeIn(FadeTo):
    """From the node's opacity to 1."""

    __slots__ = ()

    def __init__(self, duration: float, *, ease: str = "linear") -> None:
        self._define(_FADE_TO, (1.0,), duration, ease)

    def reversed(self) -> Action:
        return FadeOut(self.duration, ease=mirrored(self._ease))


class FadeOut(FadeTo):
    """From the node's opacity to 0."""

    __slots__ = ()

    def __init__(self, duration: float, *, ease: str = "linear") -> None:
        self._define(_FADE_TO, (0.0,), duration, ease)

    def reversed(self) -> Action:
        return FadeIn(self.duration, ease=mirrored(self._ease))


class TintBy(Change):
    __slots__ = ()

    def __init__(self, change: tuple[float, float, float], duration: float, *, ease: str = "linear") -> None:
        self._define(_TINT_BY, change, duration, ease)


class TintTo(Change):
    __slots__ = ()

    def __init__(self, color: ColorLike, duration: float, *, ease: str = "linear") -> None:
        self._define(_TINT_TO, tint(color), duration, ease)
