"""The user folder of a game that has no `app.id`."""

import errno
import os
import shutil
import sys

import pytest

from coir import EngineSystem

CONFIG = '<variables><string name="preferences.name"/></variables>'


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "coir.backends.desktop.storage.default_user_dir", lambda name: tmp_path / "data" / name
    )
    return tmp_path / "data"


@pytest.fixture
def make(tmp_path):
    def make(place, code="", title=None):
        folder = tmp_path / place
        (folder / "client").mkdir(parents=True), (folder / "config").mkdir()
        (folder / "client/main.py").write_text(f"def main(engine): pass  # {code}")
        titled = f'<string name="app.title">{title}</string></variables>' if title else "</variables>"
        (folder / "config/app.xml").write_text(CONFIG.replace("</variables>", titled))
        return folder

    return make


def play(folder, name=None, **options):
    """What the game finds, before it stores `name`."""
    with EngineSystem(folder, render=False, **options) as engine:
        found = engine.saves.load("auto", default="")
        assert engine.variables["preferences.name"] == found
        if name:
            engine.logger.get("game").info(name)
            engine.saves.save("auto", name)
            engine.variables["preferences.name"] = name
        return found


def move(folder, to, *, across_disks=False):
    to.parent.mkdir(exist_ok=True)
    if not across_disks:
        return folder.rename(to)
    shutil.copytree(folder, to, copy_function=shutil.copyfile)
    shutil.rmtree(folder)
    return to


def test_games_in_folders_of_one_name_keep_their_data_apart_and_their_folders_untouched(make, data):
    games = {name: make(f"{name}/game") for name in ("chess", "racer", "snake")}
    assert [play(folder, name) for name, folder in games.items()] == ["", "", ""]
    assert [play(folder) for folder in games.values()] == list(games)
    assert len(list(data.glob("game*/logs/all.log"))) == 3
    assert len(list(games["chess"].rglob("*"))) == 4


@pytest.mark.parametrize(("name", "across_disks"), [("game", False), ("game", True), ("renamed", False)])
def test_a_game_that_is_moved_keeps_its_own(make, tmp_path, name, across_disks):
    chess, racer = make("chess/game", "chess"), make("racer/game", "racer")
    play(chess, "chess"), play(racer, "racer")
    racer = move(racer, tmp_path / "a" / name, across_disks=across_disks)
    chess = move(chess, tmp_path / "b" / name, across_disks=across_disks)
    assert [play(racer), play(chess), play(make("new/game", "new"))] == ["racer", "chess", ""]


def test_games_that_swap_places_keep_their_own(make, tmp_path):
    chess, racer = make("chess/game"), make("racer/game")
    play(chess, "chess"), play(racer, "racer")
    aside = move(chess, tmp_path / "aside")
    move(racer, chess), move(aside, racer)
    assert [play(chess), play(racer)] == ["racer", "chess"]


def test_a_game_that_is_updated_in_place_keeps_its_own_and_another_game_there_does_not_get_it(make):
    play(folder := make("game", "one", "Chess"), "chess")
    shutil.rmtree(folder)
    assert play(make("game", "two", "Chess")) == "chess"
    shutil.rmtree(folder)
    assert play(make("game", "three", "Racer")) == ""


def test_a_packed_games_next_version_finds_the_data_of_the_one_beside_it(make, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    play(make("1.0/game", "one", "Chess"), "chess")
    assert [play(make("1.1/game", "two", "Chess")), play(make("other/game", "one", "Racer"))] == ["chess", ""]


def test_each_game_finds_what_was_stored_under_its_folders_name_before_it_was_claimed(make, data):
    chess, racer = make("chess/game"), make("racer/game")
    play(chess, "shared", user_dir=data / "game")
    assert [play(chess, "chess"), play(racer, "racer")] == ["shared", "shared"]
    assert [play(chess), play(racer)] == ["chess", "racer"]


def test_a_damaged_record_is_written_anew(make, data):
    games = {name: make(f"{name}/game") for name in ("chess", "racer")}
    for name, folder in games.items():
        play(folder, name)
    for name, folder in games.items():
        [record] = (it for it in data.glob("*/coir-game.json") if folder.as_uri() in it.read_text())
        record.write_bytes(b"")
        assert play(folder) == name


def test_a_read_only_user_folder_is_still_read(make, data, monkeypatch):
    play(folder := make("game"), "chess", user_dir=data / "game")

    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(os, "open", refuse)
    monkeypatch.setattr(os, "mkdir", refuse)
    assert play(folder) == "chess"
