"""Game code runs in the middle of the runner's work, in calls and in setters, and may do anything there."""

import pytest

from coir import FLOAT, Call, Delay, Destroy, FadeOut, MoveBy, Node, Property, Tween


class Gauge(Node):
    level = Property(FLOAT, 0.0, "Calls `react` after each change.", changed="react")


def through_a_call(engine, callback):
    Node(parent=engine.scene).run(Delay(0.5) + Call(callback))


def through_a_setter(engine, callback):
    gauge = Gauge(parent=engine.scene)
    gauge.react = callback
    gauge.run(Delay(0.5) + Tween("level", 0, to=1))


@pytest.fixture(params=[through_a_call, through_a_setter])
def midway(request, engine):
    """Has the runner make a callback half a second from now."""
    return lambda callback: request.param(engine, callback)


def test_a_call_sees_what_the_actions_before_it_left(engine, node):
    seen = []
    node.run((MoveBy((10, 0), 1) + Call(lambda: seen.append(node.x))) * 3)
    engine.step(100)
    assert seen == [10, 20, 30]


@pytest.mark.parametrize("end", [Node.destroy, Node.stop_actions])
def test_nothing_follows_a_call_that_ends_its_own_run(engine, node, end):
    later = []
    node.run((MoveBy((10, 0), 1) + (Call(end, node) | Call(later.append, 1))).forever())
    engine.step(100)
    engine.step(100)
    assert (node.x, later, engine.stats()["scene"]["actions"]) == (10, [], 0)


def test_a_run_that_another_ends_makes_no_call_in_the_same_frame(engine, node):
    later = []
    Node(parent=engine.scene).run(Delay(1) + Call(node.destroy))
    node.run(Delay(1) + Call(later.append, 1))
    engine.step(2)
    assert later == []


def test_what_a_callback_starts_waits_for_the_next_frame(engine, node, midway):
    midway(lambda: node.run(MoveBy((10, 0), 1)))
    engine.step(5)
    assert node.x == 0
    engine.step(0.5)
    assert node.x == 5


def test_an_action_that_restarts_itself_runs_once_a_frame(engine, node):
    runs = []

    def again():
        runs.append(node.run(Call(again)))

    again()
    for _ in range(3):
        engine.step()
    assert len(runs) == 4


def test_a_callback_can_grow_the_store_and_start_thousands_of_runs(engine, node, midway):
    many = []

    def multiply():
        many.extend(Node(parent=engine.scene) for _ in range(7000))
        for each in many:
            each.run(MoveBy((0, 4), 1))

    node.run(FadeOut(2) | MoveBy((6, 0), 0.75) + MoveBy((10, 0), 1.25))
    midway(multiply)
    engine.step(1)
    engine.step(0.5)
    assert (node.x, node.opacity) == pytest.approx((12, 0.25))
    assert {(each.position, each.opacity) for each in many} == {((0, 2), 1)}


def test_rows_freed_in_a_callback_are_not_moved_by_their_old_actions(engine, midway):
    old, new = Node(parent=engine.scene), []
    for _ in range(100):
        gauge = Gauge(parent=old)
        gauge.react = int
        gauge.run((MoveBy((9, 9), 0.3) | Tween("level", 0.3, by=5)).forever())

    def replace():
        old.destroy()
        new.extend(Node(parent=engine.scene) for _ in range(200))

    midway(replace)
    engine.step(1)
    engine.step(1)
    assert {node.position for node in new} == {(0, 0)}


def test_a_setter_can_destroy_its_own_node(engine):
    gauge = Gauge(parent=engine.scene)
    gauge.react = gauge.destroy
    gauge.run(Tween("level", 1, to=8) + Tween("level", 1, to=99))
    engine.step(0.5)
    engine.step(5)
    assert (gauge.level, engine.stats()["scene"]["actions"]) == (4, 0)


def test_an_ended_run_has_no_hold_on_the_next(engine, node):
    old = node.run(Delay(0))
    engine.step()
    node.run(MoveBy((10, 0), 1) + Destroy())
    old.pause()
    old.cancel()
    engine.step(1)
    assert (node.x, node.alive) == (10, False)


def test_a_runs_speed_ends_with_it(engine, node):
    node.run(Delay(1)).speed = 8
    engine.step(0.5)
    node.run(MoveBy((10, 0), 1))
    engine.step(0.5)
    assert node.x == 5


def test_a_failing_callback_is_raised_once_and_leaves_every_run_whole(engine, node, midway):
    calls = []
    midway(lambda: 1 / 0)
    node.run(MoveBy((5, 0), 0.5) + Call(calls.append, 1) + MoveBy((10, 0), 1))
    with pytest.raises(ZeroDivisionError):
        engine.step(1)
    assert (node.x, calls) == (pytest.approx(10), [1])
    engine.step(1)
    assert (node.x, engine.stats()["scene"]["actions"], engine.faults.count) == (pytest.approx(15), 0, 1)


def test_a_callback_can_close_the_engine(engine, node, midway):
    run = node.run(MoveBy((1, 0), 9))
    midway(engine.close)
    engine.step(1)
    assert (run.alive, node.alive) == (False, False)
