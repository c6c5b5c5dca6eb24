import math

import pytest

from coir import (
    FLOAT,
    INT,
    CoirError,
    Column,
    Component,
    LogicSystem,
    Model,
    MoveBy,
    Node,
    ObservableList,
    Property,
    Reference,
)


class Health(Component):
    points = Property(INT, 3, "Left.")
    most = Property(INT, 3, "When whole.")
    heat = Column(FLOAT, 0, "Degrees.")
    gear = Reference("What it carries.", make=lambda: Model(bag=ObservableList(), hand=Model(edge=1)))
    plain = 0


class Mana(Component):
    points = Property(INT, 3, "Left.")


class Recorder(LogicSystem):
    observes = Health
    watches = "points", "heat", "gear.hand.edge", "gear.bag", "position"
    without = Mana

    def start(self):
        self.heard, self.react = [], lambda *report: None

    def hear(self, *report):
        self.heard.append(report)
        self.react(*report)

    def added(self, node, health):
        self.hear("added", health)

    def changed(self, node, health, names):
        self.hear("changed", health, *sorted(names))

    def removed(self, node, health):
        self.hear("removed", health)

    def frame(self):
        self.heard = []
        self.engine.step()
        return self.heard


def make(engine):
    return Health(Node(parent=engine.scene))


@pytest.fixture
def system(engine):
    return engine.add(Recorder)


@pytest.fixture
def health(engine, system):
    made = make(engine)
    system.frame()
    return made


def test_it_hears_of_what_was_there_before_it(engine):
    old = make(engine)
    old.points = 1
    system = engine.add(Recorder)
    assert (system.frame(), system.frame()) == ([("added", old)], [])


def test_a_frame_brings_removals_then_additions_then_changes_once_each(engine, system, health):
    doomed = make(engine)
    system.frame()
    health.points = 2
    health.points = health.heat = health.most = 1
    new = make(engine)
    new.points = doomed.points = 0
    doomed.node.destroy()
    make(engine).node.destroy()
    assert system.heard == [("added", doomed)]
    assert system.frame() == [("removed", doomed), ("added", new), ("changed", health, "heat", "points")]
    health.points, health.most = 1, 7
    assert system.frame() == []


def test_bulk_edits_and_actions_count_as_changes(engine, system, health):
    others = [make(engine) for _ in range(400)]
    system.frame()
    with system.query.edit() as rows:
        rows.heat[-1] = math.nan
    health.node.run(MoveBy((5, 0), 0.01))
    assert system.frame() == [("changed", others[-1], "heat"), ("changed", health, "position")]
    assert system.frame() == []


def test_a_nested_path_follows_each_link_that_is_replaced(system, health):
    edge, old_hand = [("changed", health, "gear.hand.edge")], health.gear.hand
    old_hand.edge = 2
    assert system.frame() == edge
    health.gear.hand = Model(edge=5)
    assert system.frame() == edge
    old_hand.edge = health.gear.hand.weight = 3
    assert system.frame() == []
    health.gear = Model(bag=ObservableList(), hand=None)
    assert system.frame() == [("changed", health, "gear.bag", "gear.hand.edge")]
    health.gear.bag.append("key")
    assert system.frame() == [("changed", health, "gear.bag")]


def test_a_shared_model_is_let_go_with_its_object(system, health):
    gear = health.gear
    health.node.destroy()
    system.frame()
    assert not gear.watchers.by_name
    assert not gear.hand.watchers.by_name


def test_a_replaced_or_excluded_component_is_a_removal_and_a_pause_is_not(system, health):
    health.destroy()
    heir = Health(health.node)
    assert system.frame() == [("removed", health), ("added", heir)]
    heir.pause()
    assert (system.frame(), len(system.query)) == ([], 0)
    Mana(heir.node)
    assert system.frame() == [("removed", heir)]


def test_within_a_report_the_removed_are_skipped_and_the_rest_waits(engine, system, health):
    first, second, made = make(engine), make(engine), []
    health.points = 1

    def react(*report):
        if not made:
            for each in first, second, health:
                each.node.destroy()
            made.append(make(engine))

    system.react = react
    assert system.frame() == [("added", first)]
    assert set(system.frame()) == {("removed", first), ("removed", health), ("added", made[0])}


def test_a_system_that_removes_itself_hears_no_more_and_starts_afresh(engine, system):
    made = make(engine), make(engine)
    system.react = lambda *report: engine.systems.remove(Recorder)
    system.process = lambda dt: system.heard.append("process")
    assert system.frame() == [("added", made[0])]
    engine.add(system)
    assert system.frame() == [("added", made[0]), ("added", made[1]), "process"]


def test_a_failing_report_loses_no_other(engine, system):
    made = make(engine), make(engine)
    system.react = lambda *report: 1 / 0
    with pytest.raises(ZeroDivisionError):
        system.frame()
    assert system.heard == [("added", each) for each in made]


def test_a_class_name_settles_which_property_is_meant(engine):
    class Both(Recorder):
        observes, watches, without = (Health, Mana), "Mana.points", ()

        def added(self, *item):
            pass

        def changed(self, node, health, mana, names):
            self.hear(*names)

    system, health = engine.add(Both), make(engine)
    mana = Mana(health.node)
    system.frame()
    health.points = 1
    assert system.frame() == []
    mana.points = 1
    assert system.frame() == [("Mana.points",)]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"watches": "pionts"}, "Did you mean 'points'"),
        ({"watches": "plain"}, "Declare it"),
        ({"watches": "heat.x"}, "as a whole"),
        ({"watches": "points", "observes": (Health, Mana)}, "'Health.points' or 'Mana.points'"),
        ({"observes": ()}, "needs a class"),
        ({"update": lambda self, dt: None}, "process"),
    ],
)
def test_mistakes_name_their_remedy(engine, members, message):
    def run():
        engine.add(type("Wrong", (Recorder,), members))
        engine.step()

    with pytest.raises(CoirError, match=message):
        run()


@pytest.mark.parametrize("name", ["added", "changed", "removed", "process"])
def test_its_methods_cannot_be_async(name):
    async def method(self, *_): ...

    with pytest.raises(CoirError, match="nothing would await it"):
        type("Wrong", (LogicSystem,), {name: method})
