"""The base of all actions, and the ways to combine them."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from math import inf
from typing import TYPE_CHECKING

from coir.core.awaiting import check_callback
from coir.core.errors import BadValueError, UsageError
from coir.core.kinds import NUMBERS
from coir.scene.actions.program import (
    TICK,
    Score,
    calling,
    in_ticks,
    joined,
    looped,
    one_after_another,
    rest,
    side_by_side,
)
from coir.scene.checks import checked_count, checked_number

if TYPE_CHECKING:
    from coir.scene.actions.run import Run

MAX_DURATION = 1e9
MIN_LAP = 0.001
MAX_QUICK_LAPS = 1000
MIN_SPEED = 1e-9
_LONG_CHAIN = 32
"""Each `+` or `|` copies the score. So a chain of more links than this has none until it is first used."""

_blank = object.__new__


class Action:
    """A description that never changes, so one action can run on many nodes at once."""

    __slots__ = ("_score", "duration")
    _score: Score | None
    """Read it as `action._score or action._join()`."""
    _links = 0
    """How many `+` and `|` have made it, since it was last joined as a whole."""
    duration: float
    """In seconds; infinite for one that repeats for ever."""

    def __add__(self, other: Action) -> Sequence:
        if not isinstance(other, Action):
            raise _not_an_action(other)
        if self.duration == inf:
            raise UsageError("Nothing can follow an action that never ends", "Run the two together, with |.")
        both = _blank(Sequence)
        both._given, both.duration = (self, other), self.duration + other.duration
        both._links = links = self._links + other._links + 1
        first, second = self._score, other._score
        both._score = one_after_another(first, second) if first and second and links < _LONG_CHAIN else None
        return both

    def __or__(self, other: Action) -> Parallel:
        if not isinstance(other, Action):
            raise _not_an_action(other)
        both = _blank(Parallel)
        both._given = self, other
        both.duration = other.duration if other.duration > self.duration else self.duration
        both._links = links = self._links + other._links + 1
        first, second = self._score, other._score
        both._score = side_by_side(first, second) if first and second and links < _LONG_CHAIN else None
        return both

    def __mul__(self, times: int) -> Repeat:
        return Repeat(self, times)

    def forever(self) -> Repeat:
        return Repeat(self)

    def reversed(self) -> Action:
        """The action that undoes this one, easing and all."""
        cause = f"{type(self).__name__} cannot be reversed, since it does not know where it starts"
        raise UsageError(cause, "Use an action whose name ends in By.")

    def _scored(self, pace: float, run: Run | None) -> Score:
        """Its score with every duration multiplied by `pace`, and fitted to the node of `run`."""
        return self._score or self._join()

    def _join(self) -> Score:
        """Gives a long chain its score."""
        raise NotImplementedError


class _Combination(Action):
    __slots__ = ("_given", "_links")
    _given: tuple[Action, ...]
    _join_scores: Callable[[Score, Score], Score]

    @property
    def parts(self) -> tuple[Action, ...]:
        """Flat: those of `a + b + c` are all three. A chain is too deep for recursion."""
        parts: list[Action] = []
        pending = list(self._given)
        while pending:
            if type(action := pending.pop()) is type(self):
                pending += action._given
            else:
                parts.append(action)
        return tuple(reversed(parts))

    def _combine(self, operator: Callable[[Action, Action], Action], actions: tuple[Action, ...]) -> None:
        if not actions:
            raise BadValueError(f"{type(self).__name__} has no actions", "Give it at least one.")
        if not isinstance(actions[0], Action):
            raise _not_an_action(actions[0])
        whole = reduce(operator, actions)
        self._given, self.duration = actions, whole.duration
        self._score, self._links = whole._score, whole._links
        if len(actions) > _LONG_CHAIN:  # Now, so that each chain that it becomes a part of need not.
            self._join()

    def _scored(self, pace: float, run: Run | None) -> Score:
        return joined(self._join_scores, [part._scored(pace, run) for part in self.parts])

    def _join(self) -> Score:
        self._given, self._links = self.parts, 0
        self._score = joined(self._join_scores, [part._score or part._join() for part in self._given])
        return self._score


class Sequence(_Combination):
    """One after another, also written `a + b`. Time left over from one goes to the next."""

    __slots__ = ()
    _join_scores = staticmethod(one_after_another)

    def __init__(self, *actions: Action) -> None:
        self._combine(Action.__add__, actions)

    def reversed(self) -> Action:
        return Sequence(*(part.reversed() for part in self.parts[::-1]))


class Parallel(_Combination):
    """Together, also written `a | b`. It ends with the longest."""

    __slots__ = ()
    _join_scores = staticmethod(side_by_side)

    def __init__(self, *actions: Action) -> None:
        self._combine(Action.__or__, actions)

    def reversed(self) -> Action:
        # What ended early now starts late.
        parts = self.parts
        waits = [self.duration - part.duration if self.duration < inf else 0 for part in parts]
        pairs = zip(waits, parts, strict=True)
        return Parallel(*(Delay(wait) + part.reversed() if wait else part.reversed() for wait, part in pairs))


class Repeat(Action):
    """`times` times, also written `a * times`, or else for ever."""

    __slots__ = ("action", "times")

    def __init__(self, action: Action, times: float = inf) -> None:
        if not ((type(times) is int and 0 <= times <= MAX_DURATION) or times == inf):
            times = checked_count("The number of repeats", times)
        if not isinstance(action, Action):
            raise _not_an_action(action)
        self.action, self.times = action, times
        self.duration = action.duration * times if action.duration and times else 0
        self._score = self._repeated(action._score or action._join(), action.duration)

    def reversed(self) -> Action:
        return Repeat(self.action.reversed(), self.times)

    def _scored(self, pace: float, run: Run | None) -> Score:
        if not self.times:
            return rest(TICK)
        return self._repeated(self.action._scored(pace, run), self.action.duration * pace)

    def _repeated(self, score: Score, lap: float) -> Score:
        if self.times > MAX_QUICK_LAPS and lap < MIN_LAP:
            cause = f"An action that repeats more than {MAX_QUICK_LAPS} times must last {MIN_LAP} seconds"
            raise UsageError(cause, "Add a Delay, or use engine.on_update.")
        if not self.times:
            return rest(TICK)
        return score if lap == inf else looped(score, self.times)


class Speed(Action):
    """`factor` times as fast. To change the speed while it runs, set the `speed` of its run."""

    __slots__ = ("action", "factor")

    def __init__(self, action: Action, factor: float) -> None:
        if (factor := checked_number("The speed", factor)) < MIN_SPEED:
            remedy = f"Give more than 0: at least {MIN_SPEED}."
            raise BadValueError(f"An action cannot run at {factor} times its speed", remedy)
        if not isinstance(action, Action):
            raise _not_an_action(action)
        self.action, self.factor = action, factor
        self.duration = action.duration / factor
        self._score = self._scored(1.0, None)

    def reversed(self) -> Action:
        return Speed(self.action.reversed(), self.factor)

    def _scored(self, pace: float, run: Run | None) -> Score:
        return self.action._scored(pace / self.factor, run)


def _not_an_action(given: object) -> BadValueError:
    return BadValueError(f"{given!r} is not an action", "To run a function, wrap it in Call.")


def checked_duration(seconds: float) -> float:
    if type(seconds) is float and 0.0 <= seconds <= MAX_DURATION:
        return seconds
    if not (isinstance(seconds, NUMBERS) and 0 <= seconds <= MAX_DURATION):
        cause = f"An action cannot last {seconds!r} seconds"
        raise BadValueError(cause, f"Give a number from 0 to {MAX_DURATION:,.0f}.")
    return float(seconds)


class Delay(Action):
    __slots__ = ()

    def __init__(self, duration: float) -> None:
        self.duration = checked_duration(duration)
        self._score = self._scored(1.0, None)

    def reversed(self) -> Action:
        return self

    def _scored(self, pace: float, run: Run | None) -> Score:
        return rest(in_ticks(self.duration * pace))


class Call(Action):
    """Calls `function(*args)`. The node is as the actions before it left it."""

    __slots__ = ()

    def __init__(self, function: Callable[..., object], *args: object) -> None:
        check_callback(function)
        self.duration, self._score = 0.0, calling(function, args)

    def reversed(self) -> Action:
        return self


class Destroy(Action):
    """Destroys the node."""

    __slots__ = ()

    def __init__(self) -> None:
        self.duration, self._score = 0.0, calling(None, ())
