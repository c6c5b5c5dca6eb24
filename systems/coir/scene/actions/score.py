"""What an action compiles to: lanes that run side by side, each a list of steps on one number at a time.

Times are whole numbers of TICKs, which floats add without error. So lanes never drift apart, and giving
an instant action one tick is enough to keep it in its place among the others.

A game can start hundreds of actions in a frame, so all of this is plain lists and tuples.
"""

TICK = 2.0**-32

# How a step uses its value. The first three add to what else moves the cell; the others overrule it.
BY, TIMES, CALL, TO, TURN_TO, HOLD = range(6)

# A step's fields. They count from its end, so they also index the last step of a lane.
# FIRST and SECOND shape its path, or FIRST numbers its call. A loop goes BACK some steps, LAPS times.
STEP_FIELDS = 10
DURATION, ROW, CHANNEL, MODE, VALUE, CURVE, FIRST, SECOND, BACK, LAPS = range(-STEP_FIELDS, 0)

OWN_ROW = -1
"""Stands for the row of whichever node runs the step."""

Lane = list[float]
"""The fields of its steps, end to end."""
Score = tuple[float, list[Lane], list[float]]
"""The duration, the lanes, and when each ends. The first lane lasts to the end; the others may end early."""


def step(
    duration: float, row: int = 0, channel: int = 0, mode: int = BY, value: float = 0.0, curve: int = 0
) -> Lane:
    """The default is a rest: it adds nothing to a cell of no node."""
    return [duration, row, channel, mode, value, curve, 0.0, 0.0, 0.0, 0.0]


def in_ticks(seconds: float) -> float:
    return (round(seconds / TICK) or 1) * TICK


def of_step(only: Lane) -> Score:
    return only[DURATION], [only], [only[DURATION]]


def side_by_side(scores: list[Score]) -> Score:
    duration, lanes, ends = scores[0]
    for length, more_lanes, more_ends in scores[1:]:
        if length > duration:
            duration = length
        lanes += more_lanes
        ends += more_ends
    if ends[0] < duration:
        lanes[0] += step(duration - ends[0])
        ends[0] = duration
    return duration, lanes, ends


def one_after_another(scores: list[Score]) -> Score:
    duration, lanes, ends = scores[0]
    for length, next_lanes, next_ends in scores[1:]:
        for index, lane in enumerate(next_lanes):
            if index == len(lanes):
                lanes.append([])
                ends.append(0.0)
            if ends[index] < duration:
                lanes[index] += step(duration - ends[index])
            lanes[index] += lane
            ends[index] = duration + next_ends[index]
        duration += length
    return duration, lanes, ends


def looped(score: Score, times: float) -> Score:
    lap, lanes, ends = score
    for lane in lanes:
        if lane[LAPS]:  # A step can close only one loop, so this loop gets a step of its own.
            lap += TICK
            break
    for index, lane in enumerate(lanes):
        if ends[index] < lap:
            lane += step(lap - ends[index])
        lane[BACK], lane[LAPS] = len(lane) // STEP_FIELDS - 1, times - 1
    return lap * times, lanes, [lap * times] * len(lanes)
