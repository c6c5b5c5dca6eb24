import errno
import math
import os
import random
import subprocess
import sys
import time
from dataclasses import dataclass, field
from enum import Enum

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from coir import BadValueError, Model, NewerSaveError, ObservableList, SaveError
from coir.formats.saves.save import FORMAT, SaveHeader, encode_save


class Job(Enum):
    MAGE = "mage"


@dataclass
class Progress:
    gold: int
    job: Job = Job.MAGE
    stars: dict[int, tuple[float, float]] = field(default_factory=dict)
    bag: ObservableList[str] = field(default_factory=ObservableList)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "user" / "saves"


@pytest.fixture
def start(open_engine, folder):
    return lambda: open_engine(render=False, user_dir=folder.parent).saves


@pytest.fixture
def saves(start):
    return start()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}


def logged(folder):
    return (folder.parent / "logs" / "all.log").read_text()


def test_typed_data_comes_back_in_a_later_run(start):
    progress = Progress(5, stars={3: (1.5, math.inf)}, bag=ObservableList(["gem"]))
    start().save("one", progress)
    assert start().load("one", Progress) == progress
    assert start().load("one") == {"gold": 5, "job": "mage", "stars": {3: [1.5, math.inf]}, "bag": ["gem"]}


def test_a_model_loaded_with_no_class_is_plain_data(saves):
    saves.save("one", Model(place=np.array([1, 2]), hp=np.float32(0.5)))
    assert saves.load("one") == {"place": [1, 2], "hp": 0.5}


def test_any_name_and_plain_data_come_back_and_stay_in_the_folder(saves, folder):
    leaves = st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(allow_nan=False) | st.text()
    data = st.recursive(
        leaves,
        lambda inner: st.lists(inner) | st.dictionaries(st.text() | st.integers(0, 9), inner),
        max_leaves=6,
    )
    paths = st.sampled_from(["../x", "/x", "a/b", "C:\\x", "..", "CON", "a\0b", "é" * 200])

    @settings(max_examples=40)
    @given(paths | st.text(min_size=1, max_size=50).filter(str.strip), data)
    def check(name, data):
        saves.save(name, data)
        assert saves.load(name) == data
        assert len(list(folder.glob("*.save"))) == 1
        saves.delete(name)
        assert contents(folder) == {}

    check()


def test_slots_are_listed_newest_first_under_the_names_that_were_typed(saves):
    saves.save("Ada/1", 1, summary={"level": 3})
    saves.save("ada 1", 2)
    assert [(s.name, s.summary) for s in saves.slots()] == [("ada 1", None), ("Ada/1", {"level": 3})]
    saves.delete("ada 1")
    saves.delete("ada 1")
    assert ("ada 1" in saves, "Ada/1" in saves, saves.load("ada 1", default=7)) == (False, True, 7)
    with pytest.raises(SaveError, match="no good save named 'ada 1'"):
        saves.load("ada 1")


def test_listing_reads_no_saves_data_and_passes_over_one_that_is_cut_short(saves, folder, monkeypatch):
    saves.save("one", bytes(100_000), summary=(1, 2))
    with monkeypatch.context() as patch:
        patch.delattr("pathlib.Path.read_bytes")
        assert [(slot.name, slot.summary) for slot in saves.slots()] == [("one", (1, 2))]
    for file in list(folder.glob("*.save*")):
        file.write_bytes(file.read_bytes()[:-1])
    assert saves.slots() == []


@pytest.mark.parametrize("name", ["", " ", "x" * 201, "\ud800", None])
def test_what_cannot_name_a_slot_is_refused(saves, name):
    with pytest.raises(BadValueError, match="cannot name a save"):
        saves.save(name, 1)


def test_data_that_could_not_come_back_is_refused_and_the_slot_kept(saves):
    saves.save("one", 1)
    (loop := []).append(loop)
    for data in (object(), loop, Progress(1.5)):
        with pytest.raises(BadValueError):
            saves.save("one", data)
    assert saves.load("one") == 1


def test_migrations_run_in_order_and_leave_the_file_alone(start, folder):
    start().save("one", {"coins": 5})
    before, saves = contents(folder), start()
    saves.migration(to=3)(lambda data: data.update(gold=data["gold"] * 10))
    with pytest.raises(SaveError, match=r"Add @saves.migration\(to=2\)"):
        saves.load("one")
    saves.migration(to=2)(lambda data: {"gold": data["coins"]})
    assert saves.load("one", Progress) == Progress(50)
    assert contents(folder) == before
    saves.save("one", Progress(51))
    assert (saves.load("one", Progress), saves.slots()[0].version) == (Progress(51), 3)


def test_a_save_that_does_not_fit_its_class_names_the_field(saves):
    saves.save("one", {"gold": "many"})
    with pytest.raises(SaveError, match=r"\$\.gold"):
        saves.load("one", Progress)


@pytest.mark.parametrize("newer", ["version", "format", "backup alone"])
def test_a_save_from_a_newer_game_is_refused_and_left_untouched(start, folder, newer):
    older, later = start(), start()
    older.save("one", 1)
    later.migration(to=2)(lambda data: data)
    later.save("one", later.load("one") + 1)
    [file] = folder.glob("*.save")
    if newer == "format":
        file.write_bytes(encode_save(SaveHeader(FORMAT + 1, "one", 1, 0)))
    before = contents(folder)
    if newer == "backup alone":
        file.unlink()
    for attempt in (
        lambda: older.load("one", default=0),
        lambda: older.save("one", 3),
        lambda: older.delete("one"),
    ):
        with pytest.raises(NewerSaveError):
            attempt()
    assert [slot.is_newer for slot in older.slots()] == [True]
    assert contents(folder) == before
    older.delete("one", even_if_newer=True)
    assert older.slots() == []


def test_damage_to_any_byte_is_set_aside_and_the_backup_used(saves, folder):
    saves.save("one", {"gold": 5})
    [file] = folder.glob("*.save")
    good = file.read_bytes()
    flipped = [good[:at] + bytes([good[at] ^ 2]) + good[at + 1 :] for at in range(len(good))]
    for damaged in (b"", good[:-1], *flipped):
        file.write_bytes(damaged)
        assert saves.load("one") == {"gold": 5}
        [aside] = folder.glob("*.damaged-1")
        assert (aside.read_bytes(), file.read_bytes()) == (damaged, good)
        aside.unlink()
    assert "restored from the backup" in logged(folder)


def test_the_loss_of_both_copies_is_logged_and_the_slot_is_free(saves, folder):
    saves.save("one", 1)
    for file in list(folder.glob("*.save*")):
        file.write_bytes(b"\0" * 40)
    assert saves.load("one", default=None) is None
    assert "a save was lost" in logged(folder)
    saves.save("one", 2)
    assert (saves.load("one"), len(list(folder.glob("*.damaged-1")))) == (2, 2)


def fail_with(number):
    def fail(*args, **options):
        raise OSError(number, os.strerror(number))

    return fail


@pytest.mark.parametrize(("call", "number"), [("fsync", errno.ENOSPC), ("open", errno.EROFS)])
def test_a_full_or_read_only_disk_loses_nothing(saves, folder, monkeypatch, call, number):
    saves.save("one", 1)
    before = contents(folder)
    with monkeypatch.context() as patch:
        patch.setattr(os, call, fail_with(number))
        with pytest.raises(SaveError, match=os.strerror(number)):
            saves.save("one", 2)
        assert (saves.load("one"), contents(folder)) == (1, before)
        next(folder.glob("*.save")).write_bytes(b"damaged")
        assert saves.load("one") == 1
    saves.save("one", 3)
    assert saves.load("one") == 3


def test_what_another_copy_saved_meanwhile_is_kept(start):
    first, second = start(), start()
    first.save("auto", 1)
    second.save("auto", second.load("auto") + 1)
    assert len(first.slots()) == 1
    for _ in range(3):
        first.save("auto", "first")
        second.save("auto", "second")
    assert sorted(first.load(slot.name) for slot in first.slots()) == ["first", "second", "second"]


def test_with_no_folder_saves_last_as_long_as_the_engine(open_engine):
    engine = open_engine(render=False)
    engine.saves.save("one", 1)
    assert engine.saves.load("one") == 1
    assert open_engine(render=False).saves.slots() == []


SAVER = """
import sys
from contextlib import suppress
from coir import EngineSystem, SaveError
saves = EngineSystem(render=False, user_dir=sys.argv[1]).saves
count = saves.load(sys.argv[2], default=[0])[0]
while True:
    with suppress(SaveError):  # The other game may keep the lock for too long.
        saves.save(sys.argv[2], [count + 1, bytes([(count + 1) % 256]) * 500_000])
        count += 1
        print(count, flush=True)
"""


def test_killing_games_while_they_save_never_loses_a_finished_save(saves, folder):
    chance = random.Random(4)
    for _ in range(5):
        command = [sys.executable, "-c", SAVER, folder.parent]
        games = {slot: subprocess.Popen([*command, slot], stdout=subprocess.PIPE) for slot in "ab"}
        try:
            began = {slot: game.stdout.readline() for slot, game in games.items()}
            time.sleep(chance.uniform(0, 0.05))
        finally:
            for game in games.values():
                game.kill()
        for slot, game in games.items():
            with game:
                finished = int((began[slot] + game.stdout.read()).split()[-1])
            count, filler = saves.load(slot)
            assert count in (finished, finished + 1)
            assert filler == bytes([count % 256]) * 500_000
    assert not list(folder.glob("*.damaged-*"))


def test_scripts_save_load_list_and_delete(open_engine, game_folder):
    script = """
        function on_open()
          saves.save(1, { gold = 5, stars = { [3] = 2 } }, { summary = "Cave" })
          local slot, data = saves.slots()[1], saves.load(1)
          saves.delete(1)
          events.emit("said", { slot.name, slot.summary, type(slot.saved_at), data.stars[3], saves.exists(1),
            saves.load(1, "none"), saves.save("later", 1) })
        end"""
    folder = game_folder(
        {"assets/ui/menu.xml": '<Window script="menu.lua"/>', "scripts_lua/menu.lua": script}
    )
    engine, said = open_engine(folder, render=False), []
    engine.saves.version = 2
    engine.saves.save("later", 0)
    engine.saves.version = 1
    engine.events.on("said", said.extend)
    engine.gui.open("menu")
    assert said == ["1", "Cave", "string", 2, False, "none", False]
