"""The base of all actions, and the ways to combine them."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from coir.core.awaiting import check_callback
from coir.core.errors import BadValueError, UsageError
from coir.core.kinds import NUMBERS
from coir.scene.actions.score import (
    TICK,
    Score,
    in_ticks,
    looped,
    of_step,
    one_after_another,
    side_by_side,
    step,
)
from coir.scene.checks import checked_count, checked_number

if TYPE_CHECKING:
    from coir.scene.actions.program import Program

MAX_DURATION = 1_000_000_000
MIN_LAP = 0.001
MAX_QUICK_LAPS = 1000


class Action:
    """A description that never changes, so one action can run on many nodes at once."""

    __slots__ = ("_program", "duration")
    _program: Program | None
    duration: float
    """In seconds; infinite for one that repeats for ever."""

    def __add__(self, other: Action) -> Sequence:
        return Sequence(self, other)

    def __or__(self, other: Action) -> Parallel:
        return Parallel(self, other)

    def __mul__(self, times: int) -> Repeat:
        return Repeat(self, times)

    def forever(self) -> Repeat:
        return Repeat(self)

    def reversed(self) -> Action:
        """The action that undoes this one, easing and all."""
        cause = f"{type(self).__name__} cannot be reversed, since it does not know where it starts"
        raise UsageError(cause, "Use an action whose name ends in By.")

    def _score(self, program: Program, pace: float) -> Score:
        """Compiles a part of `program`, with every duration multiplied by `pace`."""
        raise NotImplementedError


class _Combination(Action):
    __slots__ = ("parts",)

    def __init__(self, *actions: Action) -> None:
        if not actions:
            raise BadValueError(f"{type(self).__name__} has no actions", "Give it at least one.")
        parts: list[Action] = []
        duration = 0.0
        for action in actions:
            if type(action) is type(self):  # Flat, so that a long chain of + needs no deep recursion.
                parts += action.parts
            else:
                parts.append(_checked(action))
            duration = self._joined(duration, action.duration)
        self.parts: tuple[Action, ...] = tuple(parts)
        self.duration = duration

    @staticmethod
    def _joined(so_far: float, duration: float) -> float:
        """How long it lasts with one more part."""
        raise NotImplementedError


class Sequence(_Combination):
    """One after another, also written `a + b`. Time left over from one goes to the next."""

    __slots__ = ()

    @staticmethod
    def _joined(so_far: float, duration: float) -> float:
        if so_far == math.inf:
            raise UsageError("Nothing can follow an action that never ends", "Run the two together, with |.")
        return so_far + duration

    def reversed(self) -> Action:
        return Sequence(*(part.reversed() for part in self.parts[::-1]))

    def _score(self, program: Program, pace: float) -> Score:
        return one_after_another([part._score(program, pace) for part in self.parts])


class Parallel(_Combination):
    """Together, also written `a | b`. It ends with the longest."""

    __slots__ = ()

    @staticmethod
    def _joined(so_far: float, duration: float) -> float:
        return duration if duration > so_far else so_far

    def reversed(self) -> Action:
        # What ended early now starts late.
        waits = [self.duration - part.duration if self.duration < math.inf else 0 for part in self.parts]
        pairs = zip(waits, self.parts, strict=True)
        return Parallel(*(Delay(wait) + part.reversed() if wait else part.reversed() for wait, part in pairs))

    def _score(self, program: Program, pace: float) -> Score:
        return side_by_side([part._score(program, pace) for part in self.parts])


class Repeat(Action):
    """`times` times, also written `a * times`, or else for ever."""

    __slots__ = ("action", "times")

    def __init__(self, action: Action, times: float = math.inf) -> None:
        if not ((type(times) is int and 0 <= times <= MAX_DURATION) or times == math.inf):
            times = checked_count("The number of repeats", times)
        self.action, self.times = _checked(action), times
        self.duration = action.duration * times if action.duration and times else 0
        self._check_lap(1)

    def reversed(self) -> Action:
        return Repeat(self.action.reversed(), self.times)

    def _score(self, program: Program, pace: float) -> Score:
        self._check_lap(pace)
        if not self.times:
            return of_step(step(TICK))
        score = self.action._score(program, pace)
        return score if self.action.duration == math.inf else looped(score, self.times)

    def _check_lap(self, pace: float) -> None:
        if self.times > MAX_QUICK_LAPS and self.action.duration * pace < MIN_LAP:
            cause = f"An action that repeats more than {MAX_QUICK_LAPS} times must last {MIN_LAP} seconds"
            raise UsageError(cause, "Add a Delay, or use engine.on_update.")


class Speed(Action):
    """`factor` times as fast. To change the speed while it runs, set the `speed` of its run."""

    __slots__ = ("action", "factor")

    def __init__(self, action: Action, factor: float) -> None:
        if not (factor := checked_number("The speed", factor)) > 0:
            raise BadValueError(f"An action cannot run at {factor} times its speed", "Give more than 0.")
        self.action, self.factor = _checked(action), factor
        self.duration = action.duration / factor

    def reversed(self) -> Action:
        return Speed(self.action.reversed(), self.factor)

    def _score(self, program: Program, pace: float) -> Score:
        return self.action._score(program, pace / self.factor)


def _checked(action: Action) -> Action:
    if not isinstance(action, Action):
        raise BadValueError(f"{action!r} is not an action", "To run a function, wrap it in Call.")
    return action


def checked_duration(seconds: float) -> float:
    if not (isinstance(seconds, NUMBERS) and 0 <= seconds <= MAX_DURATION):
        cause = f"An action cannot last {seconds!r} seconds"
        raise BadValueError(cause, f"Give a number from 0 to {MAX_DURATION:,}.")
    return float(seconds)


class Delay(Action):
    __slots__ = ()

    def __init__(self, duration: float) -> None:
        self.duration = checked_duration(duration)

    def reversed(self) -> Action:
        return self

    def _score(self, program: Program, pace: float) -> Score:
        return of_step(step(in_ticks(self.duration * pace)))


class Call(Action):
    """Calls `function(*args)`. The node is as the actions before it left it."""

    __slots__ = ("_function",)

    def __init__(self, function: Callable[..., object], *args: object) -> None:
        check_callback(function)
        self.duration, self._function = 0, partial(function, *args)

    def reversed(self) -> Action:
        return self

    def _score(self, program: Program, pace: float) -> Score:
        return program.call(self._function)


class Destroy(Action):
    """Destroys the node."""

    __slots__ = ()

    def __init__(self) -> None:
        self.duration = 0

    def _score(self, program: Program, pace: float) -> Score:
        return program.call(None)
