import copy
import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, strategies as st

from coir import Model, ObservableList
from coir.core.errors import RunawayError
from coir.core.lifetime import Owner


@dataclass
class Player(Model):
    gold: int = 0


def watched(model, name):
    seen = []
    model.watch(name, seen.append)
    return seen


def test_a_watcher_hears_real_changes_of_its_name_and_a_star_hears_the_names():
    model = Model(gold=1)
    gold, names = watched(model, "gold"), watched(model, "*")
    model.gold = 1
    model.gold = 2
    model.gems = 3
    del model.gold
    assert (gold, names) == ([2, None], ["gold", "gems", "gold"])


@pytest.mark.parametrize(
    ("old", "new"),
    [(1, True), (1, 1.0), ([1], [1]), (Player(), Player()), ((Player(),), (Player(),)), (np.ones(2),) * 2],
)
def test_an_equal_value_of_another_type_or_one_that_can_be_edited_is_a_change(old, new):
    model = Model(value=old)
    seen = watched(model, "*")
    model.value = new
    assert seen == ["value"]


@pytest.mark.parametrize("value", [Player(), ObservableList([1]), float("nan"), (1, "a"), None])
def test_assigning_the_same_observable_or_plain_value_is_no_change(value):
    model = Model(value=value)
    seen = watched(model, "*")
    model.value = value
    assert seen == []


def test_a_watcher_that_is_removed_in_a_change_never_runs_and_a_new_one_waits():
    model, seen, owner = Model(), [], Owner()
    model.watch("a", lambda _: (owner.cancel_owned(), model.watch("a", lambda v: seen.append(("new", v)))))
    model.watch("a", seen.append, owner=owner)
    model.a = 1
    model.a = 2
    assert seen == [("new", 2)]


def test_nobody_is_left_with_a_value_that_an_earlier_watcher_corrected():
    player = Player()
    player.watch("gold", lambda gold: setattr(player, "gold", min(gold, 10)))
    seen = watched(player, "gold")
    player.gold = 99
    assert set(seen) == {10}


def test_a_watcher_that_keeps_changing_its_value_ends_in_one_error():
    player = Player()
    loop = player.watch("gold", lambda gold: setattr(player, "gold", gold + 1))
    with pytest.raises(RunawayError, match="'gold' keeps being changed"):
        player.gold = 1
    loop.cancel()
    seen = watched(player, "gold")
    player.gold = 0
    assert seen == [0]


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_has_its_own_data_and_no_watchers(clone):
    player, bag, seen = Player(3), ObservableList([1]), []
    player.watch("gold", seen.append)
    bag.watch(seen.append)
    other_player, other_bag = clone(player), clone(bag)
    other_player.gold += 1
    other_bag.append(2)
    assert (seen, player.gold, other_player.gold, bag, other_bag) == ([], 3, 4, [1], [1, 2])


def test_a_model_takes_any_name_and_shows_its_data():
    model = Model(self=1)
    model.me = model
    assert repr(model) == "Model(self=1, me=...)"


INDEX, ITEMS = st.integers(-7, 7), st.lists(st.integers(0, 5), max_size=4)
SLICE = st.builds(slice, st.none() | INDEX, st.none() | INDEX, st.sampled_from([None, 2, -1]))
EDITS = st.one_of(
    st.tuples(st.sampled_from(["append", "remove", "pop", "__delitem__"]), INDEX),
    st.tuples(st.sampled_from(["insert", "__setitem__"]), INDEX, INDEX),
    st.tuples(st.just("__setitem__"), SLICE, ITEMS),
    st.tuples(st.just("__delitem__"), SLICE),
    st.tuples(st.sampled_from(["extend", "__iadd__"]), ITEMS),
    st.tuples(st.sampled_from(["sort", "reverse", "clear"])),
)


@given(ITEMS, st.lists(EDITS, max_size=12))
def test_a_list_acts_as_a_plain_one_and_its_changes_are_enough_to_mirror_it(start, edits):
    observed, plain, mirror = ObservableList(start), list(start), list(start)

    def follow(change):
        first, removed, added = change
        mirror[first : first + removed] = observed[first : first + added]

    def outcome(items, method, *args):
        try:
            return getattr(items, method)(*args)
        except (IndexError, ValueError) as error:
            return type(error)

    observed.watch(follow)
    for edit in edits:
        assert outcome(observed, *edit) == outcome(plain, *edit)
        assert list(observed) == plain == mirror
