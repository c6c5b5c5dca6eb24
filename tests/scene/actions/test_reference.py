"""Compares the tween table with a plain timeline, on which any moment can be computed directly."""

import math
import operator
from functools import reduce
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from coir import (
    FLOAT,
    BezierBy,
    Call,
    Delay,
    JumpBy,
    MoveBy,
    Node,
    Property,
    RotateBy,
    ScaleBy,
    Speed,
    Tween,
)

EASES = {
    "linear": lambda t: t,
    "in_quad": lambda t: t * t,
    "out_cubic": lambda t: 1 - (1 - t) ** 3,
    "in_out_sine": lambda t: (1 - math.cos(math.pi * t)) / 2,
    "out_back": lambda t: 1 + 2.70158 * (t - 1) ** 3 + 1.70158 * (t - 1) ** 2,
}
NOTHING = np.zeros(4)


class Ship(Node):
    fuel = Property(FLOAT, 0.0, "Lives outside the store.")


class Span(NamedTuple):
    start: float
    duration: float
    offset: object
    """From progress to x, y, rotation and fuel."""
    call: int | None = None


def leaf(kind, a, b, duration, ease, log):
    if kind == "call":
        return Call(log.append, a), 0, [Span(0, 0, lambda t: NOTHING, a)]
    action, path = {
        "delay": (Delay(duration), lambda t: NOTHING),
        "move": (MoveBy((a, b), duration, ease=ease), lambda t: (a * t, b * t, 0, 0)),
        "turn": (RotateBy(a, duration, ease=ease), lambda t: (0, 0, a * t, 0)),
        "fuel": (Tween("fuel", duration, by=a, ease=ease), lambda t: (0, 0, 0, a * t)),
        "jump": (
            JumpBy((a, 0), duration, height=b, jumps=2, ease=ease),
            lambda t: (a * t, 4 * b * (2 * t % 1) * (1 - 2 * t % 1), 0, 0),
        ),
        "curve": (
            BezierBy((a, 0), (0, b), (b, a), duration, ease=ease),
            lambda t: (3 * a * t * (1 - t) ** 2 + b * t**3, 3 * b * t * t * (1 - t) + a * t**3, 0, 0),
        ),
    }[kind]
    return action, duration, [Span(0, duration, lambda t: np.array(path(EASES[ease](t))))]


def shifted(spans, by):
    return [span._replace(start=span.start + by) for span in spans]


def build(program, log):
    """The action, and its duration and spans as the manual describes them."""
    kind, *arguments = program
    if kind in ("+", "|"):
        actions, durations, parts = zip(*(build(part, log) for part in arguments[0]), strict=True)
        if kind == "|":
            return reduce(operator.or_, actions), max(durations), [span for part in parts for span in part]
        spans = [span for n, part in enumerate(parts) for span in shifted(part, sum(durations[:n]))]
        return reduce(operator.add, actions), sum(durations), spans
    if kind not in ("*", "speed", "reversed"):
        return leaf(*program, log)
    (action, duration, spans), n = build(arguments[0], log), arguments[1]
    if kind == "*":
        return (
            action * n,
            duration * n,
            [span for repeat in range(n) for span in shifted(spans, repeat * duration)],
        )
    if kind == "speed":
        return (
            Speed(action, n),
            duration / n,
            [s._replace(start=s.start / n, duration=s.duration / n) for s in spans],
        )
    backwards = [
        s._replace(start=duration - s.start - s.duration, offset=lambda t, f=s.offset: f(1 - t) - f(1))
        for s in spans
    ]
    return action.reversed(), duration, backwards


def reached(span, time):
    return time >= span.start + span.duration - 1e-7


def offset_at(spans, time):
    started = [span for span in spans if time > span.start or reached(span, time)]
    return sum((s.offset(1 if reached(s, time) else (time - s.start) / s.duration) for s in started), NOTHING)


amounts = st.integers(-20, 20)
durations = st.sampled_from([0, 0.125, 0.25, 0.75, 1])
kinds = st.sampled_from(["move", "move", "turn", "fuel", "jump", "curve", "delay", "call", "call"])
programs = st.recursive(
    st.tuples(kinds, amounts, amounts, durations, st.sampled_from(list(EASES))),
    lambda inner: st.one_of(
        st.tuples(st.sampled_from("+|"), st.lists(inner, min_size=2, max_size=3)),
        st.tuples(st.just("*"), inner, st.integers(0, 3)),
        st.tuples(st.just("speed"), inner, st.sampled_from([0.5, 2])),
        st.tuples(st.just("reversed"), inner, st.none()),
    ),
    max_leaves=7,
)
frame_times = st.sampled_from([0, 0.01, 0.05, 0.125, 0.25, 0.33, 1, 1000])
meddling = st.sampled_from(["nothing", "nothing", "write", "cancel", "restart", "faster", "grow"])


def test_nested_relative_actions_match_a_plain_timeline(engine):
    @settings(max_examples=150)
    @given(
        st.lists(programs, min_size=1, max_size=3),
        st.lists(st.tuples(frame_times, meddling, st.integers(0, 9)), min_size=4, max_size=12),
    )
    def check(some, frames):
        engine.scene.clear()
        ship, written, runs = Ship(parent=engine.scene), np.zeros(4), []

        def start(program):
            log = []
            action, duration, spans = build(program, log)
            assert action.duration == pytest.approx(duration)
            runs.append(
                {"run": ship.run(action), "end": duration, "spans": spans, "log": log, "time": -1, "speed": 1}
            )

        for program in some:
            start(program)
        for dt, meddle, number in frames:
            engine.step(dt)
            for run in runs:
                if run["speed"]:
                    run["time"] = max(run["time"], 0) + dt * run["speed"]
                calls = [
                    span for span in run["spans"] if span.call is not None and reached(span, run["time"])
                ]
                assert sorted(run["log"]) == sorted(span.call for span in calls)
                made = iter(run["log"])
                for moment in sorted({span.start for span in calls}):
                    together = sorted(span.call for span in calls if span.start == moment)
                    assert sorted(next(made) for _ in together) == together
                assert run["run"].finished == (run["time"] >= run["end"] - 1e-7)
            expected = written + sum(offset_at(run["spans"], run["time"]) for run in runs)
            assert (*ship.position, ship.rotation, ship.fuel) == pytest.approx(expected, abs=1e-3)

            run = runs[number % len(runs)]
            if meddle == "write":
                ship.x, ship.fuel, written = ship.x + 7, ship.fuel - 3, np.add(written, (7, 0, 0, -3))
            elif meddle == "cancel":
                run["run"].cancel()
                run["speed"] = 0
            elif meddle == "restart":
                start(some[number % len(some)])
            elif meddle == "faster" and run["speed"]:
                run["run"].speed = run["speed"] = 2
            elif meddle == "grow":
                for _ in range(40 * number):
                    Node(parent=engine.scene)

    check()


def test_sequences_of_absolute_actions_start_each_from_where_the_last_ended(engine):
    @settings(max_examples=60)
    @given(
        st.lists(
            st.tuples(st.sampled_from(["to", "by", "times"]), amounts, durations), min_size=1, max_size=5
        ),
        st.lists(frame_times, min_size=3, max_size=8),
    )
    def check(steps, frames):
        engine.scene.clear()
        node, time = Node(parent=engine.scene), 0
        makers = {
            "to": lambda n, seconds: Tween("scale_x", seconds, to=n),
            "by": lambda n, seconds: Tween("scale_x", seconds, by=n),
            "times": lambda n, seconds: ScaleBy(n / 10, seconds),
        }
        node.run(reduce(operator.add, [makers[kind](n, seconds) for kind, n, seconds in steps]) * 2)
        for dt in frames:
            engine.step(dt)
            time += dt
            value, left = 1, time
            for kind, n, seconds in steps * 2:
                goal = {"to": n, "by": value + n, "times": value * n / 10}[kind]
                if left < seconds - 1e-7:
                    value += (goal - value) * left / seconds
                    break
                value, left = goal, left - seconds
            assert node.scale_x == pytest.approx(value, abs=1e-3)

    check()
