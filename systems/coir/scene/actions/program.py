"""The compiled form of an action: a main track of steps, and branch tracks that run in parallel with it.

A game can make hundreds of actions in a frame, so compiling is cheap. A step is packed into bytes when its
action is made, combining actions joins bytes, and the runner reads all of a frame's bytes as one array.

Times are whole numbers of TICKs, which floats add without error. So tracks never drift apart, and giving
an instant action one tick is enough to keep it in order among the others.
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

# How a step uses its values. The first three modes keep other changes to a cell; the rest overwrite them.
BY, TIMES, CALL, TO, TURN_TO, HOLD = range(6)

OWN_ROW = 0
"""Stands for the row of whichever node runs the step."""

# A step animates `width` cells of a column of the store, starting at `place`, with one value for each cell.
# Two more pairs of values shape a path. The last step of a loop jumps `back` some steps, `repeats` times.
STEP = np.dtype(
    [
        *[("place", "i4"), ("column", "u1"), ("width", "u1"), ("mode", "u1"), ("curve", "u1")],
        *[("duration", "f8"), ("values", "f8", 6), ("repeats_done", "f8"), ("repeats", "f8"), ("back", "i8")],
    ]
)
_HEADER = Struct("=iBBB")
PACK_STEP = [Struct(f"={_HEADER.size}sBd{values}d{8 * (9 - values)}x").pack for values in range(7)]
"""Indexed by the number of values. Each takes a `step_header`, the curve, the duration and the values."""
STEP_BYTES = STEP.itemsize
_LOOP = Struct("=dq")
_NO_LOOP, _BEFORE_LOOP = bytes(_LOOP.size), slice(-_LOOP.size)

Calls = tuple[Any, ...]
"""A function and then its arguments, for each CALL step. None in place of a function destroys the node."""
Program = tuple[float, bytes, Calls, int, tuple["Program", ...]]
"""The main track's duration, steps and calls, the requirements, and the branches, which may end earlier.

The requirements have a bit for each property that the steps expect in the node's row of the store. For a node
that keeps one of them elsewhere, the action is compiled again.
"""

REQUIRES_RUN = 1
"""A requirement that no node meets. The action depends on its node, so it is compiled on every `run()`."""
_EMPTY: Program = 0.0, b"", (), 0, ()


def in_ticks(seconds: float) -> float:
    return (seconds + _COARSE - _COARSE) or TICK


def step_header(mode: int, channels: Sequence[int] = (), row: int = OWN_ROW) -> bytes:
    column, first = divmod(channels[0], 4) if channels else (0, 0)
    return _HEADER.pack(4 * row + first, column, len(channels), mode)


def hold_step(header: bytes, duration: float, values: tuple[float, ...] = ()) -> Program:
    """A program of one step, whose values stay constant."""
    return duration, PACK_STEP[len(values)](header, 0, duration, *values), (), 0, ()


def wait_step(duration: float) -> Program:
    return hold_step(_WAIT, duration)


def call_step(function: Callable[..., object] | None, args: tuple[object, ...]) -> Program:
    return TICK, _CALL, (function, args), 0, ()


_WAIT = step_header(BY)
_CALL = hold_step(step_header(CALL), TICK)[1]
PLACEHOLDER: Program = TICK, wait_step(TICK)[1], (), REQUIRES_RUN, ()
"""The program of an action that depends on its node, until it is run."""


def in_sequence(first: Program, second: Program) -> Program:
    duration, steps, calls, requirements, branches = first
    more_time, more_steps, more_calls, more_requirements, more_branches = second
    if more_branches:
        branches = _branches_after(duration, branches, more_branches)
    return (
        duration + more_time,
        steps + more_steps,
        calls + more_calls,
        requirements | more_requirements,
        branches,
    )


def in_parallel(first: Program, second: Program) -> Program:
    more_time, more_steps, more_calls, more_requirements, more_branches = second
    duration, steps, calls, requirements, branches = _padded(more_time, first)
    branches += ((more_time, more_steps, more_calls, 0, ()),)
    return duration, steps, calls, requirements | more_requirements, branches + more_branches


def joined(join: Callable[[T, T], T], parts: Sequence[T]) -> T:
    """Joins by halves, so that a long program is not copied once for each part."""
    if len(parts) < 3:
        return join(*parts) if len(parts) == 2 else parts[0]
    return join(joined(join, parts[: len(parts) // 2]), joined(join, parts[len(parts) // 2 :]))


def looped(program: Program, times: float) -> Program:
    period, steps, calls, requirements, branches = program
    if not steps.endswith(_NO_LOOP) or (branches and not all(b[1].endswith(_NO_LOOP) for b in branches)):
        period, steps = period + TICK, steps + wait_step(TICK)[1]  # A step can close only one loop.
    if branches:
        branches = tuple(looped(_padded(period, branch), times) for branch in branches)
    steps = steps[_BEFORE_LOOP] + _LOOP.pack(times - 1, len(steps) // STEP_BYTES - 1)
    return period * times, steps, calls, requirements, branches


def _branches_after(
    time: float, branches: tuple[Program, ...], more: tuple[Program, ...]
) -> tuple[Program, ...]:
    """Appends the later branches to the earlier ones, so that a long sequence does not pile up tracks."""
    pairs = zip_longest(branches, more, fillvalue=_EMPTY)
    return tuple(in_sequence(_padded(time, a), b) if b is not _EMPTY else a for a, b in pairs)


def _padded(duration: float, program: Program) -> Program:
    return in_sequence(program, wait_step(duration - program[0])) if program[0] < duration else program
