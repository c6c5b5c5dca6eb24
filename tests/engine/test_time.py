import math

import pytest
from hypothesis import given, strategies as st

from coir import BadValueError, EngineSystem, Node, PauseChanged, System, UsageError
from coir.testing import Pilot


def test_a_frame_runs_events_timers_ticks_systems_and_updates_in_that_order(engine):
    order = []
    engine.on_update(lambda _: order.append("update"))
    engine.add(type("Late", (), {"update": lambda self, dt: order.append("system")}))
    engine.on_tick(lambda _: order.append("tick"))
    engine.after(0, lambda: order.append("timer"))
    engine.events.on("e", order.append)
    engine.events.post("e", "event")
    engine.step()
    assert order == ["event", "timer", "tick", "system", "update"]


def test_time_scale_changes_game_time_alone(engine):
    game, real = [], []
    engine.on_update(game.append)
    engine.on_update(real.append, real_time=True)
    engine.clock.scale = 0.5
    engine.step(4)
    assert (game, real, engine.clock.time, engine.clock.real_time) == ([2], [4], 2, 4)


def test_ticks_are_fixed_carry_the_remainder_and_follow_the_rate(engine):
    ticks = []
    engine.variables["app.tick_rate"] = 10
    engine.on_tick(ticks.append)
    engine.step(0.25)
    assert (ticks, engine.clock.tick_fraction) == ([0.1, 0.1], pytest.approx(0.5))
    engine.step(0.05)
    assert ticks == [0.1] * 3


def test_sixty_steps_reach_one_second(engine):
    frames = []
    engine.after(1, lambda: frames.append(engine.clock.frame))
    Pilot(engine).wait(2)
    assert frames == [60]


@given(
    st.lists(st.tuples(st.integers(1, 16), st.none() | st.integers(0, 5)), max_size=6),
    st.lists(st.integers(0, 24), max_size=8),
)
def test_timers_fire_in_order_of_time_then_age_however_the_frames_fall(timers, frames):
    fired = []
    with EngineSystem(render=False) as engine:
        for age, (eighths, times) in enumerate(timers):
            engine.every(eighths / 8, lambda age=age: fired.append(age), times=times)
        for eighths in frames:
            engine.step(eighths / 8)
    due = [
        (time, age)
        for age, (eighths, times) in enumerate(timers)
        for time in range(eighths, sum(frames) + 1, eighths)[:times]
    ]
    assert fired == [age for _, age in sorted(due)]


def test_a_timer_cancelled_while_catching_up_fires_no_more(engine):
    fired = []
    own = engine.every(0.1, lambda: (fired.append("own"), own.cancel(), other.cancel()))
    other = engine.every(0.1, lambda: fired.append("other"))
    engine.step(5)
    assert fired == ["own"]
    assert engine.stats()["engine"]["timers"] == 0


def test_a_timer_made_by_a_timer_waits_for_the_next_frame(engine):
    frames = []

    def again():
        frames.append(engine.clock.frame)
        engine.after(0, again)

    engine.after(0, again)
    engine.step(1)
    engine.step(1)
    assert frames == [1, 2]


def test_callbacks_end_with_an_owner_that_one_of_them_destroys(engine):
    node, calls = Node(parent=engine.scene), []
    engine.on_tick(lambda _: (calls.append("tick"), node.destroy()), owner=node)
    engine.on_update(calls.append, owner=node)
    timer = engine.after(1.5, lambda: calls.append("timer"), owner=node)
    assert timer.remaining == 1.5
    engine.step(1)
    engine.step(1)
    assert (calls, timer.remaining) == (["tick"], 0)


def test_pausing_from_a_timer_holds_the_rest_of_the_frame_until_the_resume(engine):
    calls = []

    class Menu(System):
        runs_while_paused = True

        def update(self, dt):
            calls.append(("menu", dt))

    engine.add(Menu)
    engine.after(0.1, engine.pause)
    engine.after(0.2, lambda: calls.append("timer"))
    engine.on_update(lambda _: calls.append("update"))
    engine.step(1)
    assert calls == [("menu", 0)]
    engine.resume()
    engine.step(0.5)
    assert calls[1:] == ["timer", ("menu", 0.5), "update"]


def test_a_pause_lasts_until_every_reason_is_gone_and_real_time_runs_on(engine, pilot):
    changes, fired = [], []
    engine.events.on(PauseChanged, lambda change: changes.append(change.paused))
    engine.after(0.01, lambda: fired.append("real"), real_time=True)
    engine.after(0, lambda: fired.append("game"))
    engine.pause()
    pilot.background(True)
    pilot.background(False)
    assert (engine.paused, engine.clock.time, fired) == (True, 0, ["real"])
    engine.resume()
    assert changes == [True, False]


def test_a_game_can_run_on_in_the_background(engine, pilot):
    engine.variables["app.pause_in_background"] = False
    pilot.background(True)
    assert engine.platform.in_background
    assert not engine.paused


@pytest.mark.parametrize(
    ("interval", "callback", "times"),
    [
        *((interval, print, None) for interval in (0, -1, math.nan, math.inf)),
        *((1, print, times) for times in (-1, 1.5, math.inf, math.nan)),
        (1, None, None),
        (print, 1, None),
    ],
)
def test_an_impossible_timer_is_refused(engine, interval, callback, times):
    with pytest.raises(BadValueError):
        engine.every(interval, callback, times=times)


@pytest.mark.parametrize("seconds", [-1, math.nan, math.inf])
def test_an_impossible_frame_is_refused(engine, seconds):
    with pytest.raises(BadValueError, match="cannot last"):
        engine.step(seconds)
    with pytest.raises(BadValueError, match="cannot last"):
        engine.step(0, real_dt=seconds)


@pytest.mark.parametrize("call", ["step", "run"])
def test_the_loop_cannot_be_entered_from_inside_a_frame(engine, call):
    engine.after(0, getattr(engine, call))
    with pytest.raises(UsageError, match=rf"{call}\(\) was called from inside a frame"):
        engine.step()
    assert not engine.closed


def test_a_seed_repeats_the_chances_and_an_ordinary_run_picks_its_own(open_engine):
    def roll(**options):
        return open_engine(render=False, **options).random.random()

    assert roll(overrides={"app.seed": 7}) == roll(overrides={"app.seed": 7}) != roll(repeatable=True)
    assert roll(repeatable=True) == roll(repeatable=True)
    assert roll() != roll()
