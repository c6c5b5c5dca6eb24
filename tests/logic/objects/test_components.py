import copy
import gc
import weakref
from dataclasses import dataclass

import pytest

from coir import (
    BOOL,
    FLOAT,
    INT,
    STRING,
    VECTOR,
    BadValueError,
    Column,
    Component,
    Flow,
    Model,
    MoveBy,
    Node,
    Property,
    Reference,
    System,
    UnknownNameError,
    UsageError,
)

HOOKS = "awake", "start", "update", "late_update", "on_pause", "on_resume", "on_destroy"


class Health(Component):
    points = Property(INT, 3, "Left.", minimum=0)


class Body(Component):
    velocity = Column(VECTOR, (1, 2), "Units a second.")
    mass = Column(FLOAT, 1, "Kilograms.", minimum=0)
    hits = Column(INT, 0, "So far.")
    awake_now = Column(BOOL, True, "Whether it moves.")


def _hook(name):
    def hook(self, *arguments):
        self.calls.append(name)
        self.reactions.get(name, lambda _: None)(self)

    return hook


Spy = type("Spy", (Component,), {"calls": None, "reactions": None} | {name: _hook(name) for name in HOOKS})


def spy(node, calls=None, **reactions):
    return Spy(node, calls=[] if calls is None else calls, reactions=reactions)


@pytest.fixture
def node(engine):
    return Node(parent=engine.scene)


def test_a_game_without_components_does_not_start_the_system(engine, node):
    engine.step()
    assert "objects" not in engine.systems
    assert Health(node).engine is engine
    assert engine.stats()["objects"] == {"objects": 1, "components": 1, "queries": 0}


def test_the_hooks_run_in_order_round_systems_and_callbacks(engine, node):
    calls = spy(node).calls

    class Rules(System):
        def update(self, dt):
            calls.append("system")

    engine.add(Rules)
    engine.step()
    engine.on_update(lambda dt: calls.append("callback"), priority=-1000)
    engine.step()
    node.destroy()
    engine.step()
    first, second = (
        ["start", "update", "system", "late_update"],
        ["update", "system", "callback", "late_update"],
    )
    assert calls == ["awake", *first, *second, "on_destroy", "system", "callback"]


@pytest.mark.parametrize("whole_node", [False, True])
@pytest.mark.parametrize("hook", HOOKS)
def test_one_that_ends_inside_a_hook_never_runs_again(engine, node, hook, whole_node):
    component = spy(node, **{hook: lambda it: (it.node if whole_node else it).destroy()})
    for happening in (
        engine.step,
        component.pause,
        component.resume,
        engine.step,
        component.destroy,
        engine.step,
    ):
        happening()
    assert component.calls[component.calls.index(hook) :] == list(dict.fromkeys([hook, "on_destroy"]))
    assert engine.stats()["objects"]["components"] == 0


def test_during_updates_the_removed_are_skipped_and_the_new_wait(engine, node):
    late = []

    def swap(_):
        if victim.alive:
            victim.node.destroy()
            spy(Node(parent=engine.scene), late)

    spy(node, update=swap)
    victim = spy(Node(parent=engine.scene))
    engine.step()
    assert (victim.calls, late) == (["awake", "start", "on_destroy"], ["awake"])
    engine.step()
    assert late == ["awake", "start", "update", "late_update"]


def test_pauses_overlap_and_each_hook_runs_once(engine, node):
    component = spy(node)
    engine.step()
    component.calls.clear()
    for happening in component.pause, component.pause, engine.pause, component.resume, engine.step:
        happening()
    assert component.calls == ["on_pause"]
    engine.resume()
    assert component.calls == ["on_pause", "on_resume"]


def test_pausing_the_system_stops_late_updates_too(engine, node):
    component = spy(node)
    engine.step()
    engine.systems.pause("objects")
    engine.step()
    assert component.calls[4:] == ["on_pause"]


def test_a_suspended_object_stands_still_with_all_that_it_owns(engine, node):
    child, ticks = Node(parent=node), []
    component = spy(child)
    engine.every(0.5, lambda: ticks.append(1), owner=component)
    child.run(MoveBy((10, 0), 1))
    first, second = engine.objects.suspend(node), engine.objects.suspend(child)
    newcomer = spy(Node(parent=node))
    first.cancel()
    engine.step(1)
    assert (component.calls, component.paused, ticks, child.x) == (["awake", "on_pause"], True, [], 0)
    assert newcomer.calls[:4] == ["awake", "on_pause", "on_resume", "start"]
    second.cancel()
    engine.step(0.5)
    assert (component.calls[2:], ticks, child.x) == (["on_resume", "start", "update", "late_update"], [1], 5)


def test_the_objects_of_a_covered_flow_pause_and_end_with_it(engine):
    calls, query = [], engine.objects.query(Spy)

    class Battle(Flow):
        def enter(self):
            spy(Node(parent=self.scene), calls)

    class Menu(Flow):
        pass

    flows = engine.flows
    for change, members in (lambda: flows.run(Battle), 1), (lambda: flows.push(Menu), 0), (flows.pop, 1):
        change()
        engine.step()
        assert len(query) == members
    flows.replace(Menu)
    engine.step()
    rare = [call for call in calls if "update" not in call]
    assert (rare, len(query)) == (["awake", "start", "on_pause", "on_resume", "on_destroy"], 0)


def test_a_failing_hook_holds_up_no_other(lenient):
    def fail(_):
        raise ValueError("broken")

    parent = Node(parent=lenient.scene)
    spies = [spy(Node(parent=parent), start=fail, update=fail, on_destroy=fail) for _ in range(2)]
    lenient.step()
    parent.destroy()
    assert [each.calls for each in spies] == [["awake", "start", "update", "late_update", "on_destroy"]] * 2
    assert lenient.faults.count == 6


def test_a_strict_engine_raises_a_failure_of_on_destroy_in_the_next_frame(engine, node):
    spy(node, on_destroy=lambda _: 1 / 0)
    node.destroy()
    with pytest.raises(ZeroDivisionError):
        engine.step()
    engine.step()


def test_a_failing_awake_leaves_nothing_behind(engine, node):
    calls = []
    with pytest.raises(ZeroDivisionError):
        spy(node, calls, awake=lambda _: 1 / 0)
    engine.step()
    assert (calls, Component.all_of(node)) == (["awake"], [])


def test_components_end_while_the_other_systems_still_run(engine, node):
    seen = []
    spy(node, on_destroy=lambda it: seen.append("sound" in it.engine.systems))
    engine.close()
    assert seen == [True]


def test_components_are_found_by_class_or_base(node):
    class Shield(Health):
        pass

    shield, health = Shield(node), Health(node, points=1)
    assert (Health.of(node), Health.all_of(node), Body.find(node)) == (shield, [shield, health], None)
    with pytest.raises(UnknownNameError, match="has no Body"):
        Body.of(node)


def test_a_node_cannot_have_two_that_would_share_values(node):
    class Ball(Body):
        pass

    Health(node), Body(node, mass=5)
    for kind in Health, Ball:
        with pytest.raises(UsageError, match="already has"):
            kind(node)
    assert Body.of(node).mass == 5


def test_columns_are_checked_and_give_python_values(node):
    body = Body(node, hits=2**60 + 1)
    body.velocity = 3, 4
    assert (
        repr((body.velocity, body.mass, body.hits, body.awake_now)) == f"((3.0, 4.0), 1.0, {2**60 + 1}, True)"
    )
    for name, value in ("mass", -1), ("hits", 0.5), ("hits", 2**70), ("velocity", 1):
        with pytest.raises(BadValueError, match=name):
            setattr(body, name, value)


def test_an_ended_component_keeps_its_values_and_reaches_no_other(engine, node):
    removed, dead = Body(node, mass=2), Body(Node(parent=engine.scene), mass=3)
    removed.destroy()
    dead.node.destroy()
    others = [Body(node), *(Body(Node(parent=engine.scene)) for _ in range(600))]
    assert (removed.mass, dead.mass) == (2, 3)
    removed.mass = dead.mass = 9
    assert {body.mass for body in others} == {1}


def test_each_component_gets_its_own_model(engine):
    class Sheet(Component):
        stats = Reference("Numbers.", make=Model)

    first, second = (Sheet(Node(parent=engine.scene)) for _ in range(2))
    assert isinstance(first.stats, Model)
    assert first.stats is not second.stats


def test_a_destroyed_object_is_freed_without_the_collector(engine):
    query = engine.objects.query(Body, Spy)
    node = Body(spy(Node(parent=engine.scene)).node).node
    engine.step()
    list(query.items()), query.read("mass")
    gc.disable()
    try:
        gone = weakref.ref(node)
        node.destroy()
        del node
        assert gone() is None
    finally:
        gc.enable()


def test_two_engines_keep_their_columns_apart(engine, lenient):
    bodies = [Body(Node(parent=each.scene), mass=mass) for mass, each in enumerate((engine, lenient))]
    assert [body.mass for body in bodies] == [0, 1]


def test_mistakes_name_their_remedy(engine, node):
    @dataclass
    class Data(Component):
        size: int = 0

    async def update(self, dt):
        pass

    for mistake, message in [
        (lambda: Health(node, point=1), "Did you mean 'points'"),
        (lambda: Health(3), "living node"),
        (lambda: copy.copy(Health(node)), "cannot be copied"),
        (lambda: engine.objects.query(Data), "awake"),
        (lambda: engine.objects.query(Node), "subclass of Component"),
        (lambda: type("Shot", (Component,), {"owner": Reference("Who fired.")}), "Rename it"),
        (lambda: type("Slow", (Component,), {"update": update}), "start_task"),
        (lambda: Column(STRING, "", "Text."), "Property"),
    ]:
        with pytest.raises((UsageError, BadValueError, UnknownNameError), match=message):
            mistake()


def test_a_default_that_all_would_share_is_refused():
    with pytest.raises(UsageError, match=r"Reference\(doc, make=list\)"):
        type("Bag", (Component,), {"__annotations__": {"items": list}, "items": []})


def test_objects_come_back_to_their_queries_in_the_order_of_the_tree(engine):
    scene, everything = engine.flows.run(Flow).scene, engine.objects.query(Component)
    nodes = [Component(Node(parent=scene)).node for _ in range(3)]
    engine.flows.push(Flow)
    engine.flows.pop()
    assert list(everything) == nodes
