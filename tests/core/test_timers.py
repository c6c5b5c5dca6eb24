"""Compares the timer queue with a plain list, while callbacks cancel, start and fail."""

import pytest
from hypothesis import given, settings, strategies as st

from coir import EngineSystem, Owner
from coir.core.lifetime import set_suspended

UNIT = 1 / 512


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(1, 12), st.none() | st.integers(0, 9)), min_size=1, max_size=10),
    st.lists(st.integers(0, 20), max_size=8),
)
def test_timers_that_cancel_each_other_fire_as_a_plain_list_would(timers, frames):
    fired, handles = [], []

    def fire(age, victim):
        fired.append(age)
        if victim is not None:
            handles[victim % len(timers)].cancel()

    with EngineSystem(render=False) as engine:
        for age, (units, victim) in enumerate(timers):
            handles.append(engine.every(units * UNIT, lambda age=age, victim=victim: fire(age, victim)))
        for units in frames:
            engine.step(units * UNIT)

    expected, ended = [], set()
    for time in range(1, sum(frames) + 1):
        for age, (units, victim) in enumerate(timers):
            if time % units == 0 and age not in ended:
                expected.append(age)
                ended.add(None if victim is None else victim % len(timers))
    assert fired == expected


def test_the_timers_after_a_failing_one_fire_in_the_next_frame(engine):
    fired = []
    engine.every(0.25, lambda: fired.append("often"))
    engine.after(0.3, lambda: 1 / 0)
    engine.after(0.6, lambda: fired.append("late"))
    with pytest.raises(ZeroDivisionError):
        engine.step(0.75)
    engine.step(0)
    assert fired == ["often", "often", "late", "often"]


def test_a_crowd_of_timers_can_be_cancelled_from_a_callback(engine):
    fired = []
    many = [engine.after(0.5 + n / 100, lambda n=n: fired.append(n)) for n in range(300)]
    engine.after(0.1, lambda: [timer.cancel() for n, timer in enumerate(many) if n % 100])
    engine.step(1)
    engine.step(9)
    assert (fired, engine.stats()["engine"]["timers"]) == ([0, 100, 200], 0)


def test_a_timer_that_a_callback_resumes_takes_the_turn_of_its_new_time(engine):
    fired, covered = [], Owner()
    engine.after(0.125, engine.pause)
    engine.after(0.25, lambda: set_suspended(covered, False))
    engine.after(0.375, lambda: fired.append("put off by 0.25"), owner=covered)
    engine.after(0.5, lambda: fired.append("before it"))
    engine.after(0.75, lambda: fired.append("after it"))
    engine.step(1)
    set_suspended(covered, True)
    engine.resume()
    engine.step(0.25)
    assert fired == ["before it", "put off by 0.25", "after it"]


def test_a_timer_that_a_callback_starts_or_suspends_is_not_called_in_that_frame(engine):
    fired, covered = [], Owner()
    engine.after(0.25, lambda: (set_suspended(covered, True), engine.after(0, lambda: fired.append("new"))))
    engine.after(0.5, lambda: fired.append("covered"), owner=covered)
    engine.step(1)
    assert fired == []
    set_suspended(covered, False)
    engine.step(0)
    assert fired == ["covered", "new"]
