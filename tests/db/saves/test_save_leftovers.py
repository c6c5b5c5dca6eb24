"""Stored data that the class has no field for."""

from dataclasses import field, make_dataclass, replace

import pytest

from coir import SaveError


def version(gold, damage):
    item = make_dataclass("Item", [("name", str), (damage, int, field(default=0))])
    fields = [("hand", item), ("bag", list[item]), (gold, int, field(default=0))]
    return make_dataclass("Progress", fields), item


Old, OldItem = version("gold", "damage")
New, NewItem = version("coins", "power")
SAVED = Old(OldItem("axe", 1), [OldItem("bow", 2), OldItem("club", 3)], 50)


@pytest.fixture
def start(open_engine, tmp_path):
    def start():
        return open_engine(render=False, user_dir=tmp_path / "user").saves

    start().save("a", SAVED)
    return start


def test_renamed_fields_follow_their_objects_and_are_named_once(start, tmp_path):
    for _ in range(3):
        saves = start()
        progress = saves.load("a", New)
        progress.bag.reverse()
        saves.save("a", progress)
        saves.save("a", progress)
    log = (tmp_path / "user/logs/all.log").read_text()
    assert (log.count("$.gold"), log.count(".damage")) == (1, 1)
    assert start().load("a", Old) == replace(SAVED, bag=SAVED.bag[::-1])


def test_a_later_migration_gets_them(start):
    saves = start()
    saves.save("b", saves.load("a", New))
    saves = start()
    saves.migration(to=2)(lambda data: data.update(coins=data.pop("gold")))
    saves.save("b", saves.load("b", New))
    assert (saves.load("b", New).coins, "gold" in saves.load("b")) == (50, False)


@pytest.mark.parametrize("loads", [True, False])
def test_new_objects_take_them_over_by_place_and_the_rest_is_set_aside(start, loads):
    for coins in range(3):
        saves = start()
        if loads:
            saves.load("a", New)
        for _ in range(2):
            saves.save("a", New(NewItem("axe", coins), [NewItem("bow"), NewItem("dart")], coins))
    assert start().load("a", Old) == replace(SAVED, bag=[OldItem("bow", 2), OldItem("dart", 0)])
    assert start().set_aside("a") == [("$.bag[1].damage", 3)]


def test_they_are_set_aside_when_something_else_takes_the_slot(start):
    saves = start()
    saves.save("a", saves.load("a", New))
    start().save("a", 5)
    assert (start().load("a"), dict(start().set_aside("a"))["$.gold"]) == (5, 50)


def test_a_save_that_did_not_fit_is_set_aside_when_the_game_starts_afresh(start):
    saves, strict = start(), make_dataclass("Progress", [("coins", int)])
    with pytest.raises(SaveError, match="has no 'coins'"):
        saves.load("a", strict)
    saves.save("a", strict(0))
    saves.save("a", strict(1))
    [(path, whole)] = start().set_aside("a")
    assert (path, whole["gold"]) == ("$", 50)


def test_a_new_field_can_take_the_name_of_one_that_was_removed(start):
    saves = start()
    saves.save("a", saves.load("a", New))
    newest = make_dataclass("Progress", [("gold", str, field(default="none"))])
    saves = start()
    saves.save("a", saves.load("a", newest))
    assert (start().load("a", newest).gold, start().set_aside("a")) == ("none", [("$.gold", 50)])


def test_nothing_is_kept_of_data_that_the_class_knew_or_that_was_deleted(start):
    start().save("a", Old(OldItem("axe"), []))
    assert (start().load("a")["bag"], start().set_aside("a")) == ([], [])
    saves = start()
    progress = saves.load("a", New)
    saves.delete("a")
    saves.save("a", progress)
    assert "gold" not in saves.load("a")
