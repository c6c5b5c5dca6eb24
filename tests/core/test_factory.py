from dataclasses import dataclass
from fractions import Fraction

import pytest

from coir import BadValueError, Factory, Manager, Model, Node, UnknownNameError, UsageError


@pytest.fixture
def factory():
    factory = Factory("thing")
    factory.register("table", dict)
    return factory


def test_any_argument_reaches_the_maker(factory):
    assert factory.create("table", name="x") == {"name": "x"}


def test_a_maker_given_as_text_is_imported_only_when_used(factory):
    factory.register("absent", "no_such_module:Thing")
    factory.register("ratio", "fractions:Fraction")
    assert factory.create("ratio", 1, 2) == Fraction(1, 2)
    assert list(factory) == ["table", "absent", "ratio"]


def test_names_are_checked(factory):
    with pytest.raises(UnknownNameError, match=r"no thing named 'tabel'. Did you mean 'table'"):
        factory.create("tabel")
    with pytest.raises(UsageError, match="already a thing"):
        factory.register("table", list)


def test_register_decorates_with_and_without_a_name(factory):
    @factory.register
    class Chest:
        pass

    @factory.register("coin")
    def make_coin(value):
        return value

    assert isinstance(factory.create("Chest"), Chest)
    assert factory.create("coin", 5) == make_coin(5) == 5


def test_names_can_be_unregistered_while_they_are_listed_and_twice(factory):
    factory.register("row", list)
    for name in factory:
        factory.unregister(name)
        factory.unregister(name)
    with pytest.raises(UnknownNameError, match="Register it first"):
        factory.create("table")


@pytest.mark.parametrize(("policy", "winner"), [("replace", list), ("keep", dict)])
def test_a_repeated_name_follows_the_policy_of_the_factory_or_the_call(factory, policy, winner):
    lenient = Factory("thing", repeated=policy)
    lenient.register("table", dict)
    lenient.register("table", list)
    factory.register("table", list, repeated=policy)
    assert lenient.maker("table") is factory.maker("table") is winner


def test_an_unknown_name_can_have_a_stand_in():
    factory = Factory("thing", unknown=lambda name, size: f"no {name} of {size}")
    assert factory.create("dragon", size=3) == "no dragon of 3"
    assert "dragon" not in factory


def test_what_cannot_make_the_right_thing_is_refused():
    factory = Factory("number", base=Fraction)
    factory.register("late", "collections:Counter")
    for mistake in (
        lambda: factory.register("table", dict),
        lambda: factory.register("half", Fraction(1, 2)),
        lambda: factory.register(Fraction, "half"),
        lambda: factory.register("half", "fractions.Fraction"),
        lambda: factory.register_prototype("row", []),
        lambda: factory.create("late"),
        lambda: Factory("thing", repeated="ignore"),
    ):
        with pytest.raises(BadValueError):
            mistake()
    assert list(factory) == ["late"]


def test_a_clone_shares_nothing_with_its_prototype(factory):
    potion, heard = Model(heals=20, tags=["drink"]), []
    potion.watch("heals", heard.append)
    factory.register_prototype("potion", potion)
    strong = factory.create("potion", heals=50)
    strong.tags.append("rare")
    assert (strong.heals, potion.heals, potion.tags, heard) == (50, 20, ["drink"], [])
    with pytest.raises(UnknownNameError, match="Did you mean 'heals'"):
        factory.create("potion", heal=1)


def test_a_subclass_that_would_be_cloned_as_its_base_is_an_error(factory):
    class Monster:
        def clone(self):
            return Monster()

    class Boss(Monster):
        pass

    factory.register_prototype("monster", Monster())
    factory.register_prototype("boss", Boss())
    assert type(factory.create("monster")) is Monster
    with pytest.raises(UsageError, match="A Boss would be cloned as a Monster"):
        factory.create("boss")


def test_a_node_is_not_copied_with_its_whole_engine(factory, engine):
    with pytest.raises(UsageError, match=r"clone\(\)"):
        factory.register_prototype("node", Node(parent=engine.scene))


def test_each_engine_has_factories_of_its_own(engine, open_engine):
    class Levels(Manager):
        pass

    @dataclass
    class Hello:
        text: str

    engine.db.managers.register("level", Levels)
    engine.net.register({1: Hello})
    engine.sound.devices.register("mine", engine.sound.devices.maker("null"))
    engine.variables["sound.device"] = "mine"
    assert engine.db.get("level") is engine.db.get(Levels)
    assert engine.net.messages.classes.create("Hello", "hi") == Hello("hi")
    other = open_engine(render=False)
    assert "level" not in other.db.managers
    assert "mine" not in other.sound.devices
    assert "Hello" not in other.net.messages.classes


def test_every_built_in_manager_goes_by_the_name_of_its_figures(engine):
    for name in engine.db.managers:
        engine.db.get(name)
    assert set(engine.db.managers) <= set(engine.stats()["db"])
