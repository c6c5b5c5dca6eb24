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
    Program,
    call_step,
    in_parallel,
    in_sequence,
    in_ticks,
    joined,
    looped,
    wait_step,
)
from coir.scene.checks import checked_count, checked_number

if TYPE_CHECKING:
    from coir.scene.actions.run import Run

MAX_DURATION = 1e9
MIN_PERIOD = 0.001
MAX_QUICK_REPEATS = 1000
MIN_SPEED = 1e-9
_LONG_CHAIN = 32
"""Each `+` or `|` copies the program, so a chain of more operators than this is compiled at first use."""

_blank = object.__new__


class Action:
    """A description that never changes, so one action can run on many nodes at once."""

    __slots__ = ("_program", "duration")
    _program: Program | None
    """None for a long chain that is not compiled yet. Read it as `action._program or action._join()`."""
    _chain_length = 0
    """How many `+` and `|` have built it since it was last compiled as a whole."""
    duration: float
    """In seconds; infinite for one that repeats for ever."""

    def __add__(self, other: Action) -> Sequence:
        if not isinstance(other, Action):
            raise _not_an_action(other)
        if self.duration == inf:
            raise UsageError("Nothing can follow an action that never ends", "Run the two together, with |.")
        both = _blank(Sequence)
        both._given, both.duration = (self, other), self.duration + other.duration
        both._chain_length = length = self._chain_length + other._chain_length + 1
        first, second = self._program, other._program
        both._program = in_sequence(first, second) if first and second and length < _LONG_CHAIN else None
        return both

    def __or__(self, other: Action) -> Parallel:
        if not isinstance(other, Action):
            raise _not_an_action(other)
        both = _blank(Parallel)
        both._given = self, other
        both.duration = other.duration if other.duration > self.duration else self.duration
        both._chain_length = length = self._chain_length + other._chain_length + 1
        first, second = self._program, other._program
        both._program = in_parallel(first, second) if first and second and length < _LONG_CHAIN else None
        return both

    def __mul__(self, times: int) -> Repeat:
        return Repeat(self, times)

    def forever(self) -> Repeat:
        return Repeat(self)

    def reversed(self) -> Action:
        """The action that undoes this one, easing and all."""
        cause = f"{type(self).__name__} cannot be reversed, since it does not know where it starts"
        raise UsageError(cause, "Use an action whose name ends in By.")

    def _compile(self, time_scale: float, run: Run | None) -> Program:
        """Returns its program for the node of `run`, with every duration multiplied by `time_scale`."""
        return self._program or self._join()

    def _join(self) -> Program:
        """Compiles a long chain, and keeps the program."""
        raise NotImplementedError


class _Combination(Action):
    __slots__ = ("_chain_length", "_given")
    _given: tuple[Action, ...]
    _join_programs: Callable[[Program, Program], Program]

    @property
    def parts(self) -> tuple[Action, ...]:
        """The flattened parts: `a + b + c` has three. A chain can be too deep for recursion."""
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
        self._program, self._chain_length = whole._program, whole._chain_length
        if len(actions) > _LONG_CHAIN:  # Compiled once here, and not in every chain that includes it.
            self._join()

    def _compile(self, time_scale: float, run: Run | None) -> Program:
        return joined(self._join_programs, [part._compile(time_scale, run) for part in self.parts])

    def _join(self) -> Program:
        self._given, self._chain_length = self.parts, 0
        self._program = joined(self._join_programs, [part._program or part._join() for part in self._given])
        return self._program


class Sequence(_Combination):
    """One after another, also written `a + b`. Time left over from one goes to the next."""

    __slots__ = ()
    _join_programs = staticmethod(in_sequence)

    def __init__(self, *actions: Action) -> None:
        self._combine(Action.__add__, actions)

    def reversed(self) -> Action:
        return Sequence(*(part.reversed() for part in self.parts[::-1]))


class Parallel(_Combination):
    """Together, also written `a | b`. It ends with the longest."""

    __slots__ = ()
    _join_programs = staticmethod(in_parallel)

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
        self._program = self._repeated(action._program or action._join(), action.duration)

    def reversed(self) -> Action:
        return Repeat(self.action.reversed(), self.times)

    def _compile(self, time_scale: float, run: Run | None) -> Program:
        if not self.times:
            return wait_step(TICK)
        return self._repeated(self.action._compile(time_scale, run), self.action.duration * time_scale)

    def _repeated(self, program: Program, period: float) -> Program:
        if self.times > MAX_QUICK_REPEATS and period < MIN_PERIOD:
            cause = (
                f"An action that repeats more than {MAX_QUICK_REPEATS} times must last {MIN_PERIOD} seconds"
            )
            raise UsageError(cause, "Add a Delay, or use engine.on_update.")
        if not self.times:
            return wait_step(TICK)
        return program if period == inf else looped(program, self.times)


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
        self._program = self._compile(1.0, None)

    def reversed(self) -> Action:
        return Speed(self.action.reversed(), self.factor)

    def _compile(self, time_scale: float, run: Run | None) -> Program:
        return self.action._compile(time_scale / self.factor, run)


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
        self._program = self._compile(1.0, None)

    def reversed(self) -> Action:
        return self

    def _compile(self, time_scale: float, run: Run | None) -> Program:
        return wait_step(in_ticks(self.duration * time_scale))


class Call(Action):
    """Calls `function(*args)`. The node is as the actions before it left it."""

    __slots__ = ()

    def __init__(self, function: Callable[..., object], *args: object) -> None:
        check_callback(function)
        self.duration, self._program = 0.0, call_step(function, args)

    def reversed(self) -> Action:
        return self


class Destroy(Action):
    """Destroys the node."""

    __slots__ = ()

    def __init__(self) -> None:
        self.duration, self._program = 0.0, call_step(None, ())
