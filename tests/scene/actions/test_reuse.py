"""An action is packed once, and must still treat each node as its own."""

import gc
import weakref

import pytest

from coir import FLOAT, Blink, Call, Delay, Destroy, MoveBy, Node, Property, Tween, UnknownNameError


class Monster(Node):
    health = Property(FLOAT, 10.0, "Hits left.")


def test_a_kept_action_moves_calls_for_and_destroys_each_node_that_runs_it(engine):
    calls = []
    action = MoveBy((10, 0), 1) + Call(calls.append, "there") + Delay(1) + Destroy()
    first, second = (Node(parent=engine.scene, position=(0, y)) for y in (1, 2))
    first.run(action)
    engine.step(1.5)
    second.run(action)
    engine.step(0.75)
    assert (first.position, first.alive) == ((10, 1), False)
    assert (second.position, second.alive, calls) == (pytest.approx((7.5, 2)), True, ["there"])


def test_an_action_that_has_run_still_reverses(engine, node):
    there = MoveBy((10, 0), 1, ease="in_quad")
    node.run(there)
    engine.step(1)
    node.run(there.reversed())
    engine.step(0.5)
    assert node.x == pytest.approx(2.5)


def test_a_kept_tween_follows_each_nodes_own_property(engine, node):
    hurt = Tween("health", 1, by=-4)
    monsters = [Monster(parent=engine.scene, health=health) for health in (10, 20)]
    for monster in monsters:
        monster.run(hurt)
    engine.step(1)
    assert [monster.health for monster in monsters] == [6, 16]
    with pytest.raises(UnknownNameError):
        node.run(hurt)


def test_a_kept_blink_leaves_each_node_lit_when_it_is_stopped(engine):
    blink, nodes = Blink(1, 1), [Node(parent=engine.scene) for _ in range(2)]
    runs = [node.run(blink) for node in nodes]
    engine.step(0.25)
    assert not any(node.shown for node in nodes)
    runs[1].cancel()
    assert [node.shown for node in nodes] == [False, True]


def test_a_kept_action_keeps_no_node(engine):
    action, node = MoveBy((1, 0), 1) + Destroy(), Node(parent=engine.scene)
    node.run(action)
    engine.step(2)
    held = weakref.ref(node)
    del node
    gc.collect()
    assert held() is None


def test_time_in_which_nothing_ran_is_not_owed_to_the_next_action(engine, node):
    engine.step(100)
    node.run(MoveBy((10, 0), 1))
    engine.step(0.5)
    assert node.x == pytest.approx(5)
