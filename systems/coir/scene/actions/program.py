"""What an action is to the runner: tracks that run side by side, each a row of steps.

A game can make hundreds of actions in a frame, so there is nothing to compile. A step is packed when its
action is made, combining actions joins bytes, and the runner reads all of a frame's bytes as one array.

Times are whole numbers of TICKs, which floats add without error. So tracks never drift apart, and giving
an instant action one tick is enough to keep it in its place among the others.
"""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from struct import Struct
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

TICK = 2.0**-32
_COARSE = TICK * 2**52
"""Floats of this size are a tick apart, so adding it rounds to ticks."""

# How a step uses its values. The first three add to what else moves the cells; the others overrule it.
BY, TIMES, CALL, TO, TURN_TO, HOLD = range(6)

OWN_ROW = 0
"""Stands for the row of whichever node runs the step."""

# A step moves `width` cells from `place` in a column of the store, with one of its values for each. Two
# more pairs of values shape a path. One that closes a loop goes `back` some steps, `laps` times.
STEP = np.dtype(
    [
        *[("place", "i4"), ("column", "u1"), ("width", "u1"), ("mode", "u1"), ("curve", "u1")],
        *[("duration", "f8"), ("values", "f8", 6), ("laps_done", "f8"), ("laps", "f8"), ("back", "i8")],
    ]
)
_FORM = Struct("=iBBB")
PACK_STEP = [Struct(f"={_FORM.size}sBd{values}d{8 * (9 - values)}x").pack for values in range(7)]
"""By the number of values. Each takes a `step_form`, the curve, the duration and those values."""
STEP_BYTES = STEP.itemsize
_LOOP = Struct("=dq")
_NO_LOOP, _BEFORE_LOOP = bytes(_LOOP.size), slice(-_LOOP.size)

Calls = tuple[Any, ...]
"""A function and then its arguments, for each step that calls. None in place of a function destroys."""
Score = tuple[float, bytes, Calls, int, tuple["Score", ...]]
"""A track's duration, steps and calls, then the needs, and any side tracks, which may end earlier.

The needs have a bit for each property that the steps take to be in the node's row.
"""

NEEDS_RUN = 1
"""A need that no node meets: the score must be made anew for each run."""
_SILENCE: Score = 0.0, b"", (), 0, ()


def in_ticks(seconds: float) -> float:
    return (seconds + _COARSE - _COARSE) or TICK


def step_form(mode: int, channels: Sequence[int] = (), row: int = OWN_ROW) -> bytes:
    column, first = divmod(channels[0], 4) if channels else (0, 0)
    return _FORM.pack(4 * row + first, column, len(channels), mode)


def holding(form: bytes, duration: float, values: tuple[float, ...] = ()) -> Score:
    """One step that does not change while it lasts."""
    return duration, PACK_STEP[len(values)](form, 0, duration, *values), (), 0, ()


def rest(duration: float) -> Score:
    return holding(_REST, duration)


def calling(function: Callable[..., object] | None, args: tuple[object, ...]) -> Score:
    return TICK, _CALL, (function, args), 0, ()


_REST = step_form(BY)
_CALL = holding(step_form(CALL), TICK)[1]
PUT_OFF: Score = TICK, rest(TICK)[1], (), NEEDS_RUN, ()
"""Holds the place of a score that depends on the node."""


def one_after_another(first: Score, second: Score) -> Score:
    duration, steps, calls, needs, sides = first
    more_time, more_steps, more_calls, more_needs, more_sides = second
    if more_sides:
        sides = _sides_after(duration, sides, more_sides)
    return duration + more_time, steps + more_steps, calls + more_calls, needs | more_needs, sides


def side_by_side(first: Score, second: Score) -> Score:
    more_time, more_steps, more_calls, more_needs, more_sides = second
    duration, steps, calls, needs, sides = _lasting(more_time, first)
    sides += ((more_time, more_steps, more_calls, 0, ()),)
    return duration, steps, calls, needs | more_needs, sides + more_sides


def joined(join: Callable[[T, T], T], parts: Sequence[T]) -> T:
    """By halves, so that a long row is not copied once for each part."""
    if len(parts) < 3:
        return join(*parts) if len(parts) == 2 else parts[0]
    return join(joined(join, parts[: len(parts) // 2]), joined(join, parts[len(parts) // 2 :]))


def looped(score: Score, times: float) -> Score:
    lap, steps, calls, needs, sides = score
    if not steps.endswith(_NO_LOOP) or (sides and _any_closes_a_loop(sides)):
        lap, steps = lap + TICK, steps + rest(TICK)[1]  # A step can close only one loop.
    if sides:
        sides = _sides_looped(lap, sides, times)
    steps = steps[_BEFORE_LOOP] + _LOOP.pack(times - 1, len(steps) // STEP_BYTES - 1)
    return lap * times, steps, calls, needs, sides


def _any_closes_a_loop(sides: tuple[Score, ...]) -> bool:
    return not all(side[1].endswith(_NO_LOOP) for side in sides)


def _sides_looped(lap: float, sides: tuple[Score, ...], times: float) -> tuple[Score, ...]:
    return tuple(looped(_lasting(lap, side), times) for side in sides)


def _sides_after(time: float, sides: tuple[Score, ...], more: tuple[Score, ...]) -> tuple[Score, ...]:
    """Those that come later go on in the same tracks, so a long sequence has no more of them."""
    pairs = zip_longest(sides, more, fillvalue=_SILENCE)
    return tuple(one_after_another(_lasting(time, a), b) if b is not _SILENCE else a for a, b in pairs)


def _lasting(duration: float, score: Score) -> Score:
    return one_after_another(score, rest(duration - score[0])) if score[0] < duration else score
