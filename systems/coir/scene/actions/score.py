"""What an action compiles to: lanes that run side by side, each a list of steps on one number at a time.

Times are whole numbers of TICKs, which floats add without error. So lanes never drift apart, and giving
an instant action one tick is enough to keep it in its place among the others.
"""

from collections.abc import Iterable
from typing import NamedTuple

TICK = 2.0**-32

# How a step uses its `value`. The first three add to what else moves the cell; the others overrule it.
BY, TIMES, CALL, TO, TURN_TO, HOLD = range(6)


class Step(NamedTuple):
    """The default is a rest: it adds nothing to a cell of no node."""

    duration: float
    row: int = 0
    channel: int = 0
    mode: int = BY
    value: float = 0
    curve: int = 0
    first: float = 0
    second: float = 0
    back: int = 0
    """To loop, go this many steps back from here..."""
    laps: float = 0
    """...this many times."""


class Score(NamedTuple):
    """The first lane lasts the whole duration. The others may end early."""

    duration: float
    lanes: list[list[Step]]
    ends: list[float]


def in_ticks(seconds: float) -> float:
    return (round(seconds / TICK) or 1) * TICK


def of_steps(steps: list[Step]) -> Score:
    """Steps of one duration, side by side."""
    return Score(steps[0].duration, [[step] for step in steps], [steps[0].duration] * len(steps))


def side_by_side(scores: Iterable[Score]) -> Score:
    duration, lanes, ends = 0.0, [], []
    for score in scores:
        duration = max(duration, score.duration)
        lanes += score.lanes
        ends += score.ends
    _rest_until(duration, lanes[0], ends[0])
    ends[0] = duration
    return Score(duration, lanes, ends)


def one_after_another(scores: Iterable[Score]) -> Score:
    duration = 0.0
    lanes: list[list[Step]] = []
    ends: list[float] = []
    for score in scores:
        for index, (lane, end) in enumerate(zip(score.lanes, score.ends, strict=True)):
            if index == len(lanes):
                lanes.append([])
                ends.append(0.0)
            _rest_until(duration, lanes[index], ends[index])
            lanes[index] += lane
            ends[index] = duration + end
        duration += score.duration
    return Score(duration, lanes, ends)


def looped(score: Score, times: float) -> Score:
    # A step can close only one loop, so a loop that ends with another gets a step of its own.
    lap = score.duration + (TICK if any(lane[-1].laps for lane in score.lanes) else 0)
    for lane, end in zip(score.lanes, score.ends, strict=True):
        _rest_until(lap, lane, end)
        lane[-1] = lane[-1]._replace(back=len(lane) - 1, laps=times - 1)
    return Score(lap * times, score.lanes, [lap * times] * len(score.lanes))


def _rest_until(time: float, lane: list[Step], end: float) -> None:
    if end < time:
        lane.append(Step(time - end))
