"""What `save` accepts, `load` gives back equal and of the same types."""

import gc
import itertools
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import InitVar, dataclass, field, fields, is_dataclass
from datetime import date, datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from enum import Enum, Flag, IntEnum, auto
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Generic, Literal, NamedTuple, NewType, NotRequired, TypedDict, TypeVar
from uuid import UUID
from zoneinfo import ZoneInfo

import msgspec
import numpy as np
import pytest
from hypothesis import example, given, settings, strategies as st
from hypothesis.extra import numpy as arrays

from coir import BadValueError, Model, ObservableList, Rect, SaveError

T = TypeVar("T")


class Job(Enum):
    MAGE = "mage"
    THIEF = (1, 2)


class Level(IntEnum):
    LOW = 1


class Can(Flag):
    FLY = auto()
    SWIM = auto()


@dataclass(frozen=True)
class Item:
    name: str


@dataclass(frozen=True, slots=True)
class Sword(Item):
    damage: int = 0


@dataclass(frozen=True)
class Junk(Item):
    pass


class Point(NamedTuple):
    x: Any
    y: int = 0


class Packet(msgspec.Struct, rename="camel", kw_only=True):
    the_body: Any


class Options(TypedDict):
    weapon: Item
    at: "NotRequired[tuple[int, Job]]"


@dataclass
class Box(Generic[T]):
    value: T


class Hero(Model):
    def __init__(self, name):
        self.name, self.gold, self._hp = name, 0, 10


class Spy:
    """Records each instance that is made."""

    made = 0


@dataclass
class Trap(Spy):
    def __post_init__(self):
        Spy.made += 1


def exact(value):
    """Equal for two values only if all their types and contents are, NaN and the sign of zero included."""
    kind = type(value)
    if isinstance(value, np.ndarray | np.generic):
        writable = isinstance(value, np.generic) or value.flags.writeable
        return kind, value.dtype, value.shape, value.tobytes(), writable
    if isinstance(value, Mapping):
        pairs = [(exact(key), exact(item)) for key, item in value.items()]
        return kind, pairs, getattr(value, "default_factory", None)
    if isinstance(value, set | frozenset):
        return kind, sorted(map(repr, map(exact, value)))
    if isinstance(value, list | tuple | deque | ObservableList):
        return kind, list(map(exact, value)), getattr(value, "maxlen", None)
    if is_dataclass(value):
        names = [*(each.name for each in fields(value)), *getattr(value, "__dict__", ())]
        return kind, {name: exact(getattr(value, name, "unset")) for name in names}
    if isinstance(value, msgspec.Struct):
        return kind, exact(msgspec.structs.asdict(value))
    if isinstance(value, Model):
        return kind, {name: exact(each) for name, each in vars(value).items()}
    return kind, repr(value)


@pytest.fixture
def start(open_engine, tmp_path):
    return lambda: open_engine(render=False, user_dir=tmp_path / "user").saves


@pytest.fixture
def saves(start):
    return start()


def with_note(note):
    box = Box(None)
    box.note = note
    return box


def holder(hint):
    return dataclass(type("Holder", (), {"__annotations__": {"value": hint}}))


ZONES = st.sampled_from([None, timezone(timedelta(hours=-3, seconds=1), "odd"), ZoneInfo("Europe/Berlin")])
TEXT = st.text(st.characters(exclude_categories=()), max_size=4)
KEYS = st.one_of(
    *(st.none(), st.booleans(), st.integers(), st.integers(-(2**90), 2**90), st.floats(), TEXT, st.binary()),
    *(st.dates(), st.datetimes(timezones=ZONES), st.times(timezones=ZONES), st.timedeltas(), st.uuids()),
    *(st.decimals(allow_nan=False), st.fractions(), st.complex_numbers()),
    st.sampled_from([Path("a/b"), PureWindowsPath("C:/x"), range(1, 9, 2), np.float32(0.1), np.bool_(True)]),
)
DTYPES = arrays.scalar_dtypes() | arrays.unicode_string_dtypes() | arrays.array_dtypes(max_size=2)
ARRAYS = arrays.arrays(DTYPES, arrays.array_shapes(min_dims=0, min_side=0, max_side=2))
LEAVES = KEYS | st.binary().map(bytearray) | ARRAYS | ARRAYS.map(np.transpose)
OWN = st.sampled_from([*Job, Level.LOW, Can(0), Can.FLY | Can.SWIM, Item("a"), Sword("b", 2), Junk("c")])


def nested(own):
    """With `own`, it also holds the classes above."""
    keys = st.recursive(
        KEYS | OWN if own else KEYS,
        lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=2),
        max_leaves=3,
    )

    def around(inner):
        lists, dicts = st.lists(inner, max_size=3), st.dictionaries(keys, inner, max_size=3)
        standard = st.one_of(
            *(lists, lists.map(tuple), lists.map(ObservableList), lists.map(lambda it: deque(it, 5))),
            *(dicts, dicts.map(OrderedDict), dicts.map(lambda it: defaultdict(list, it))),
            *(st.sets(keys, max_size=3), st.lists(keys, max_size=3).map(Counter)),
        )
        makers = Box, Point, with_note, lambda it: Packet(the_body=it), lambda it: Model(held=it)
        return st.one_of(standard, *map(inner.map, makers)) if own else standard

    return st.recursive(LEAVES | keys, around, max_leaves=8)


def test_nested_standard_values_come_back_with_no_class(start):
    writer, reader = start(), start()

    @settings(max_examples=100, deadline=None)
    @given(nested(own=False))
    def check(data):
        writer.save("a", data, summary=data)
        assert exact(reader.load("a")) == exact(reader.slots()[0].summary) == exact(data)

    check()


def test_nested_objects_come_back_with_a_class_even_through_a_migration(start):
    writer, reader, later = start(), start(), start()
    later.migration(to=2)(lambda data: None)

    @settings(max_examples=150, deadline=None)
    @given(nested(own=True))
    @example([Job.THIEF, {Job.MAGE: 1, "mage": 2}, np.zeros((2, 0))])
    def check(value):
        writer.save("a", Box(value))
        assert exact(reader.load("a", Box)) == exact(later.load("a", Box)) == exact(Box(value))
        assert list(reader.load("a")) == ["value"]
        writer.save("a", data := {"box": Box(value), "job": Job.MAGE})
        assert exact(reader.load("a", dict[str, Any])) == exact(data)

    check()


DECLARED = [
    (list[Item], [Sword("a", 9), Item("b"), Junk("c")]),
    (dict[Item, Item | None], {Sword("a"): None, Item("a"): Junk("b")}),
    (frozenset[Item], frozenset([Sword("a", 1), Item("a")])),
    (list[Job | str | Level | int], [Job.MAGE, "mage", Level.LOW, 1, True]),
    (list[int] | list[Item], [Sword("a")]),
    (tuple[int, Item, date], (1, Sword("a"), date.min)),
    (Sequence[tuple[int, ...]], ((), (1, 2))),
    (Mapping[tuple[int, int], Can], OrderedDict({(1, 2): Can.FLY})),
    (Options, {"weapon": Sword("a"), "at": (1, Job.MAGE), "more": {2}}),
    (Box[Box[Trap]], Box(Box(Trap()))),
    (list[Point], [Point(Job.MAGE), Point((1,), 2)]),
    (list[Literal["a", 1, Job.MAGE]], ["a", 1, Job.MAGE]),
    (NewType("Gold", int), 2**100),
    (list[float], [1, 1.0, np.float32(2), True]),
    (np.ndarray, np.arange(6, dtype=">u2").reshape(2, 3)[:, ::2]),
    (np.typing.NDArray[np.bool_], np.ones(2, bool)),
    (Decimal, Decimal("1.10")),
    (datetime, datetime(2024, 10, 27, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Berlin"))),
    (ObservableList[Hero], ObservableList([Hero("Ada")])),
    (Model, Hero("Ada")),
    (object, Sword("a")),
    (list, [Sword("a"), Job.MAGE]),
    ("NotImported", (1, 2)),
    # These are not what the field declares, but could stand for it.
    (tuple[int, int], [1, 2]),
    (list[Item], (Sword("a"),)),
    (Job, "mage"),
    (str, Job.MAGE),
    (Item, {"name": "a"}),
    (list[int], np.arange(2)),
    (dict[str, int], Counter("aab")),
]


@pytest.mark.parametrize(("hint", "value"), DECLARED, ids=range(len(DECLARED)))
def test_a_declared_field_gives_back_what_it_held(saves, hint, value):
    kind = holder(hint)
    saves.save("a", kind(value))
    assert exact(saves.load("a", kind)) == exact(kind(value))


def test_any_value_in_any_field_is_refused_or_comes_back(saves):
    kinds, refused = [holder(hint) for hint, _ in DECLARED] + [holder(int), holder(set[int])], 0
    values = [value for _, value in DECLARED] + [None, 1.5, [], {}, [[1]], {1: 2}]
    for kind, value in itertools.product(kinds, values):
        try:
            saves.save("a", kind(value))
        except BadValueError:
            refused += 1
        else:
            assert exact(saves.load("a", kind)) == exact(kind(value)), kind.__annotations__
    assert 0 < refused < len(kinds) * len(values)


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        ([Sword("a", 1), Item("b")], list[Item]),
        (Sword("a", 1), Item),
        ({Job.MAGE: Hero("Ada")}, dict[Job, Hero]),
        ({"weapon": Junk("a")}, Options),
        (Can.SWIM, Can),
        (Model(job=Job.MAGE, area=Rect(0, 0, 1, 1), inner=Model()), Model),
        ({"at": (1, 2)}, dict),
        ({"item": Sword("a"), "job": Job.MAGE}, dict[str, Any]),
        ([Sword("a"), {Level.LOW}], list),
    ],
)
def test_the_class_given_to_load_may_be_any_annotation(saves, data, kind):
    saves.save("a", data)
    assert exact(saves.load("a", kind)) == exact(data)


class Zone(tzinfo):
    def utcoffset(self, _):
        return timedelta()


def tangle():
    parent = Box([])
    parent.value += [Box(parent) for _ in range(1000)]
    return parent


def chain(length):
    return Box(chain(length - 1)) if length else None


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (Box([1, {"a": [2, object()]}]), r"\$\.value\[1]\['a']\[1] is of type object"),
        (holder(list[Sword])([Sword("a"), Sword("b", None)]), r"\$\.value\[1]\.damage is None, where int"),
        (holder(dict[str, int])({"a": 1, "b": 1.5}), r"\$\.value\['b'] is of type float"),
        (holder(Item)(Box(1)), r"\$\.value is a Box, where Item is declared"),
        (holder(tuple[int, int])((1,)), "has 1 items, where 2"),
        (holder(Literal["a"])("b"), r"\$\.value is 'b'"),
        (holder(Annotated[int, msgspec.Meta(ge=0)])(-1), r"\$\.value is -1"),
        (holder(Options)({}), "has no 'weapon'"),
        (Box(Trap()), r"\$\.value is a Trap with a constructor.*Declare"),
        (Box(holder(int)(1)), "a class that cannot be found again"),
        ([type("Name", (str,), {})("a")], r"\$\[0] is of type Name"),
        ({"a": defaultdict(lambda: 0)}, r"\$\['a'] is a defaultdict"),
        ([1, np.array([None])], r"\$\[1] is an array of dtype object"),
        (np.ma.array([1]), "MaskedArray"),
        (datetime(2020, 1, 1, tzinfo=Zone()), "time zone"),
        (tangle(), r"\$\.value\[0]\.value.* holds itself"),
        (chain(150), "nested too deeply"),
    ],
    ids=range(17),
)
def test_what_would_not_come_back_is_refused_with_its_path(saves, data, message):
    with pytest.raises(BadValueError, match=message):
        saves.save("a", data)
    assert "a" not in saves


def test_deep_and_shared_data_comes_back(saves):
    shared = [Item("a")]
    saves.save("a", Box([chain(90), shared, shared]))
    assert saves.load("a", Box) == Box([chain(90), shared, shared])


def test_a_constructor_runs_but_does_not_undo_what_was_saved(saves):
    @dataclass
    class Unit:
        bag: list[str]
        most: int
        bonus: InitVar[int] = 1
        hp: int = field(init=False)
        unset: int = field(init=False)

        def __post_init__(self, bonus):
            self.bag.append("starter")
            self.hp, self.double = self.most + bonus, self.most * 2

    unit = Unit([], 10)
    unit.hp = 3
    saves.save("a", unit)
    assert vars(saves.load("a", Unit)) == {"bag": ["starter"], "most": 10, "hp": 3, "double": 20}


def test_a_constructor_of_a_later_game_can_still_adjust_what_is_loaded(saves):
    saves.save("a", holder(int)(500))
    clamped = holder(int)
    clamped.__post_init__ = lambda self: setattr(self, "value", min(self.value, 99))
    assert saves.load("a", clamped).value == 99


def test_attributes_that_no_field_declares_come_back_but_for_private_links(saves):
    class Ring(Box):
        def __init__(self):
            self.value, self.charges = 1, 3

    hero, ring = Hero("Ada"), Ring()
    hero.gold, hero._hp, hero._self, hero._lock, ring.charges = 5, [Job.MAGE], hero, object(), 1
    saves.save("a", (hero, ring))
    loaded = saves.load("a", tuple[Hero, Box])
    assert list(map(vars, loaded)) == [
        {"name": "Ada", "gold": 5, "_hp": [Job.MAGE]},
        {"value": 1, "charges": 1},
    ]


@dataclass
class Member:
    name: str

    def __post_init__(self):
        self.visited, self._keys, self.party, self._lock = [], set(), None, object()

    @cached_property
    def title(self):
        return self.name.title()


@dataclass
class Party(Model):
    members: list[Member]

    def __post_init__(self):
        self.by_name, self.log, self.mascot = {it.name: it for it in self.members}, [], Hero("Rex")
        for member in self.members:
            member.party = member._party = self


def test_a_dataclass_keeps_its_other_attributes_and_makes_its_links_and_caches_again(open_engine):
    engine = open_engine(render=False)
    party = Party([Member("ada"), Member("bo")])
    ada = party.members[0]
    ada.visited, ada._keys, ada.title, party.log = ["town"], {Job.MAGE}, "stale", [Item("a")]
    for _ in range(2):
        engine.saves.save("a", party)
        party = engine.saves.load("a", Party)
    ada, bo = party.members
    assert (ada.visited, ada._keys, ada.title, bo.visited) == (["town"], {Job.MAGE}, "Ada", [])
    assert (party.log, party.mascot.name, engine.saves.set_aside("a")) == ([Item("a")], "Rex", [])
    assert ada.party is ada._party is party
    assert party.by_name["ada"] is ada
    warned = [it.message.split()[0] for it in engine.logger.ring if it.level == "warning"]
    assert sorted(warned) == ["Member.party", "Party.by_name"]


def test_a_changed_attribute_whose_class_has_to_be_declared_is_refused(saves):
    party = Party([])
    party.mascot.gold = 5
    with pytest.raises(BadValueError, match=r"\$\.mascot is a Hero.*Declare"):
        saves.save("a", party)


def test_a_deleted_attribute_stays_deleted_and_a_new_one_gets_its_default(saves):
    def player(**defaults):
        return type("Player", (Model,), {"__init__": lambda self: Model.__init__(self, **defaults)})

    old, new = player(coupon=100, _link=object()), player(coupon=100, _link=1, gems=3)
    spent, unspent, member = old(), old(), Member("ada")
    del spent.coupon, member.visited
    saves.save("a", ([spent, unspent], member))
    players, member = saves.load("a", tuple[list[new], Member])
    assert list(map(vars, players)) == [{"_link": 1, "gems": 3}, {"coupon": 100, "_link": 1, "gems": 3}]
    assert not hasattr(member, "visited")


@pytest.mark.parametrize("is_migrated", [False, True])
@pytest.mark.parametrize("base", [Enum, Flag])
@pytest.mark.parametrize("names", ["SWORD WAND", "SWORD WAND AXE", "SWORD STAFF", "SWORD LONGBOW WAND"])
def test_a_removed_enum_member_is_refused_and_a_renamed_one_is_found(saves, base, names, is_migrated):
    old, new = base("Weapon", "SWORD BOW WAND"), base("Weapon", names)
    saves.save("a", [old.BOW])
    if is_migrated:
        saves.migration(to=2)(lambda data: None)
    if "LONGBOW" in names:
        assert saves.load("a", list[new]) == [new.LONGBOW]
    else:
        with pytest.raises(SaveError, match=r"\$\[0] is BOW, which is not in Weapon"):
            saves.load("a", list[new])


def test_a_migration_replaces_a_removed_enum_member(saves):
    old, new = Enum("Weapon", "SWORD BOW WAND"), Enum("Weapon", "SWORD WAND")
    saves.save("a", [old.BOW, old.WAND])
    saves.migration(to=2)(lambda bag: [new.SWORD if it == 2 else it for it in bag])
    assert saves.load("a", list[new]) == [new.SWORD, new.WAND]


@pytest.fixture
def in_lua(open_engine, game_folder, tmp_path):
    script = """function on_open(args)
      local s = saves.load("a")
      %s
      saves.save(args.slot, s)
    end"""
    folder = game_folder({"assets/ui/w.xml": '<Window script="w.lua"/>', "scripts_lua/w.lua": ""})

    def in_lua(code):
        """The saves of an engine, and a function that has Lua load, edit and save."""
        (folder / "scripts_lua/w.lua").write_text(script % code)
        engine = open_engine(folder, render=False, user_dir=tmp_path / "user")
        return engine.saves, lambda slot="a": engine.gui.open("w", slot=slot).close()

    return in_lua


def test_what_a_script_leaves_unchanged_keeps_its_types(in_lua):
    saves, edit = in_lua("s.y = s.y + 1; s = { value = s.value, y = s.y }")
    keys = st.text(max_size=2) | st.integers(-1, 3) | st.dates() | st.just(Job.MAGE)

    def around(inner):
        lists, dicts = st.lists(inner, max_size=3), st.dictionaries(keys, inner, max_size=3)
        makers = Box, Point, with_note, lambda it: Box(Model(held=it))
        return st.one_of(lists, lists.map(tuple), dicts, st.sets(keys), *map(inner.map, makers))

    @settings(max_examples=150, deadline=None)
    @given(st.recursive(KEYS | OWN | arrays.arrays("u1", (2, 1)), around, max_leaves=6))
    def check(value):
        saves.save("a", {"value": value, "y": 1})
        edit()
        assert exact(saves.load("a", dict[str, Any])) == exact({"value": value, "y": 2})

    check()


@dataclass
class Quest:
    steps: dict[int, str]
    flags: dict[str, bool]
    giver: str | None = "king"


class Journal(TypedDict):
    quests: list[Quest]
    hero: Member


@pytest.mark.parametrize("slot", ["a", "b"])
def test_what_a_script_changes_gets_the_types_that_it_had(in_lua, slot):
    saves, edit = in_lua("""
      table.remove(s.bag, 1); s.bag[2].damage = 5
      s.quests[1].giver = nil; s.quests[1].steps[2] = "b"; s.quests[3] = { steps = { "c" }, flags = {} }
      s.cash = "2.50"; s.fog[1] = 7; s.seen[3] = 9; s.slots[1] = "axe"; s.hero.visited[1] = "town"
    """)
    data = {"bag": [Item("a"), Junk("b"), Sword("c")], "cash": Decimal(1), "fog": np.zeros(2, "u1")}
    data |= {"quests": [Quest({1: "a"}, {}), Quest({}, {}, None)], "seen": {1, 2}, "slots": [None, 1, None]}
    saves.save("a", data | {"hero": Member("ada")})
    edit(slot)
    data = {"bag": [Junk("b"), Sword("c", 5)], "cash": Decimal("2.50"), "fog": np.array([7, 0], "u1")}
    data["quests"] = [Quest({1: "a", 2: "b"}, {}, None), Quest({}, {}, None), Quest({1: "c"}, {})]
    loaded = saves.load(slot, Journal)
    assert loaded.pop("hero").visited == ["town"]
    assert exact(loaded) == exact(data | {"seen": {1, 2, 9}, "slots": ["axe", 1, None]})


def test_a_script_gets_decimals_ids_and_times_as_text(in_lua):
    saves, edit = in_lua("""s.text = table.concat(s.values, " ") .. saves.slots()[1].summary[1]""")
    values = [Decimal("1.50"), UUID(int=1), timedelta(seconds=90), date(2020, 1, 2)]
    saves.save("a", {"values": values}, summary=values)
    edit()
    assert saves.load("a")["text"] == f"1.50 {UUID(int=1)} PT90S 2020-01-021.50"


RENAMED, REORDERED = Enum("Job", {"WIZARD": "mage"}), IntEnum("Level", ["NONE", "LOW"])


@pytest.mark.parametrize(
    ("was", "value", "now", "expected"),
    [
        (list[int], [1], set[int], {1}),
        (str, "mage", Job, Job.MAGE),
        (Job, Job.MAGE, str, "mage"),
        (Job, Job.MAGE, RENAMED, RENAMED.WIZARD),
        (Level, Level.LOW, REORDERED, REORDERED.LOW),
        (dict[str, str], {"name": "a"}, Item, Item("a")),
        (Item, Item("a"), dict[str, str], {"name": "a"}),
        (list[int], [1, 2], Point, Point(1, 2)),
        (list[int], [1, 2], np.typing.NDArray[np.uint8], np.array([1, 2], np.uint8)),
    ],
)
def test_a_value_is_converted_when_its_fields_annotation_has_changed(saves, was, value, now, expected):
    saves.save("a", holder(was)(value))
    loaded = saves.load("a", holder(now)).value
    assert exact(loaded) == exact(expected)


def test_a_migration_gets_plain_data_and_what_it_moves_or_copies_keeps_its_type(start):
    @dataclass
    class Old:
        things: list[Item]
        seen: set[Job]
        day: date

    @dataclass
    class New:
        bag: list[Item]
        seen: Any
        day: date

    start().save("a", Old([Junk("a"), Sword("b", 2)], {Job.MAGE}, date(2020, 1, 2)))
    saves = start()

    @saves.migration(to=2)
    def rename(data):
        things = [{"name": "a"}, {"name": "b", "damage": 2}]
        assert exact(data) == exact({"things": things, "seen": ["mage"], "day": "2020-01-02"})
        junk, sword = data["things"]
        return {
            "bag": [{**sword, "damage": 3}, junk, {"name": "c"}],
            "seen": data["seen"],
            "day": "2021-01-02",
        }

    assert saves.load("a", New) == New([Sword("b", 3), Junk("a"), Item("c")], {Job.MAGE}, date(2021, 1, 2))


def test_a_value_keeps_its_type_when_a_migration_gives_it_another_key(start):
    start().save("a", Box({"day": date.min, "level": Level.LOW, "inner": {}}))
    saves = start()

    @saves.migration(to=2)
    def move(data):
        data["value"]["inner"]["day"] = data["value"].pop("day")
        data["value"]["rank"] = data["value"].pop("level")

    assert exact(saves.load("a", Box)) == exact(Box({"inner": {"day": date.min}, "rank": Level.LOW}))


def test_a_models_constructor_converts_plain_data_that_it_takes(saves):
    class Party(Model):
        def __init__(self, names=()):
            self.names = ObservableList(names)

    saves.save("a", {"names": ["Ada"], "gold": 1})
    assert exact(vars(saves.load("a", Party))) == exact({"names": ObservableList(["Ada"]), "gold": 1})


GAME = {
    "client/items.py": "from dataclasses import dataclass\nfrom enum import Enum\nJob = Enum('Job', 'MAGE')\n"
    "@dataclass\nclass Item: name: str\n@dataclass\nclass Bag:\n items: list[Item]\n any: object = None",
    "client/swords.py": "from .items import *\n@dataclass\nclass Sword(Item): damage: int",
}


def test_each_engine_gets_its_own_classes_and_none_is_imported(open_engine, game_folder, tmp_path):
    folder = game_folder(GAME)
    first, second = (open_engine(folder, render=False, user_dir=tmp_path / "user") for _ in range(2))

    def bag_of(engine):
        module = engine.project.import_client("swords")
        return module.Bag([module.Sword("a", 1)], [module.Job.MAGE, module.Sword("b", 2)])

    first.saves.save("a", bag_of(first))
    bag = second.project.import_client("items").Bag
    modules = set(sys.modules)
    with pytest.raises(SaveError, match=r"\$\.items\[0] is a Sword.*Import its module"):
        second.saves.load("a", bag)
    assert set(sys.modules) == modules
    assert bag_of(second) == second.saves.load("a", bag) != bag_of(first)


def test_a_plain_model_keeps_the_games_own_classes(open_engine, game_folder):
    engine = open_engine(game_folder(GAME), render=False)
    job = engine.project.import_client("swords").Job.MAGE
    engine.saves.save("a", Model(job=job))
    assert engine.saves.load("a", Model).job is job


def test_an_undeclared_class_with_a_constructor_is_made_only_if_it_is_the_games_own(open_engine, game_folder):
    source = "from coir import Model\nclass Hero(Model):\n def __init__(self): self.hp = 1"
    engine = open_engine(game_folder({"client/hero.py": source}), render=False)
    (hero := engine.project.import_client("hero").Hero()).hp = 5
    engine.saves.save("a", {"hero": hero})
    assert exact(engine.saves.load("a", dict[str, Any])) == exact({"hero": hero})
    engine.saves.save("a", {"hero": Trap()})
    with pytest.raises(SaveError, match="constructor of its own"):
        engine.saves.load("a", dict[str, Any])


def test_a_save_cannot_have_a_constructor_run_that_no_field_declares(saves):
    saves.save("a", holder(Trap)(Trap()))
    made = Spy.made
    with pytest.raises(SaveError, match="constructor of its own"):
        saves.load("a", Box)
    assert (saves.load("a"), Spy.made) == ({"value": {}}, made)


def test_numpy_scalars_of_one_dtype_come_back_exactly(start):
    saves = start()

    @settings(max_examples=40, deadline=None)
    @given(arrays.arrays(arrays.scalar_dtypes(), st.integers(1, 4)))
    def check(array):
        saves.save("a", list(array))
        assert exact(saves.load("a")) == exact(list(array))

    check()


@pytest.mark.parametrize("switch", [gc.enable, gc.disable])
def test_a_failed_load_leaves_garbage_collection_as_it_was(start, request, switch):
    request.addfinalizer(gc.enable if gc.isenabled() else gc.disable)
    (saves := start()).save("a", "text")
    switch()
    with pytest.raises(SaveError):
        saves.load("a", Box)
    assert gc.isenabled() == (switch is gc.enable)
