import json
import math
import subprocess
import sys

import pytest
from coir import Group
from coir.testing import Pilot
from lxml import etree
from PIL import Image


@pytest.fixture
def play(demo, open_engine, tmp_path):
    def start(*, begin=True, loaded=True, **overrides):
        settings = {key.replace("__", "."): value for key, value in overrides.items()}
        options = {"render": False, "size": None, "repeatable": True, "user_dir": tmp_path / "user"}
        engine = open_engine(demo, overrides=settings, **options)
        engine.start_client()
        if loaded:
            Pilot(engine).wait_until(lambda: "loading" not in engine.gui, timeout=1)
        if begin and loaded:
            Pilot(engine).tap("title/play")
        return engine, Pilot(engine)

    return start


def nearest_slime(engine):
    slimes = Group(node for node in engine.scene.subtree() if node.name == "slime")
    return slimes.nearest(game(engine)["hero"])


def game(engine):
    status, hero = engine.facade["status"], engine.scene.find("hero")
    return vars(status) | {"hero": hero.position, "monsters": len(engine.flows.stack[0].monsters)}


def test_a_loading_screen_shows_until_the_assets_are_there(play):
    engine, pilot = play(loaded=False)
    bar = engine.gui["loading/progress"]
    assert bar.value == 0
    pilot.wait_until(lambda: "title" in engine.gui, timeout=0.5)
    assert bar.value == 1
    assert engine.sound.music.alive


def test_the_hero_stops_at_the_hedge(play):
    engine, pilot = play()
    pilot.press("d", hold=3)
    assert game(engine)["hero"][0] == pytest.approx(17 * 64 - 22, abs=0.1)


def test_monsters_and_their_loot_come_from_the_tables(play, demo):
    table = "id;Speed;Points;Color;Height;Weight;After;Drops;Drop chance\nslime;200,5;7;red;34;1;0;gem;1\n"
    (demo / "assets" / "tables" / "monsters.csv").write_text(table)
    engine, pilot = play()
    pilot.wait_until(
        lambda: (
            math.dist(nearest_slime(engine).position, game(engine)["hero"]) < 110
            if game(engine)["monsters"]
            else False
        )
    )
    pilot.press("space")
    pilot.wait(0.1)
    assert game(engine)["score"] == 7
    assert {"shoot", "pop"} <= {voice.name for voice in engine.sound.voices}
    engine.scene.find("hero").position = engine.scene.find("gem").position
    pilot.wait()
    assert game(engine)["score"] == 57


def test_tapping_a_monster_shoots_it_and_scores(play):
    engine, pilot = play()
    pilot.wait(3)
    pilot.tap(nearest_slime(engine))
    assert game(engine)["ammunition"] == 7
    pilot.wait(0.6)
    assert game(engine)["score"] == 10
    assert engine.gui["hud/score"].text == "10"


def test_ammunition_runs_out_and_refills(play):
    engine, pilot = play()
    for _ in range(10):
        pilot.press("space")
    assert (game(engine)["shots"], game(engine)["ammunition"]) == (8, 0)
    pilot.wait(3.3)
    assert game(engine)["ammunition"] == 8


@pytest.mark.parametrize(
    "steer",
    [
        lambda pilot: pilot.press("d", hold=0.5),
        lambda pilot: pilot.press("l", hold=0.5),
        lambda pilot: pilot.drag((200, 600), (600, 600), 0.6),
    ],
    ids=["keys", "tilt", "drag"],
)
def test_the_hero_walks_without_shooting(play, steer):
    engine, pilot = play()
    x, y = game(engine)["hero"]
    steer(pilot)
    assert game(engine)["hero"][0] > x + 120
    assert game(engine)["hero"][1] == y
    assert game(engine)["shots"] == 0


def test_a_defeat_saves_the_best_score_and_the_button_starts_afresh(play):
    engine, pilot = play()
    pilot.wait(0.5)
    fresh, first = engine.stats(), game(engine)
    pilot.wait(3)
    pilot.tap(nearest_slime(engine))
    pilot.wait_until(lambda: "defeat" in engine.gui, timeout=60)
    assert engine.gui["defeat/tally"].text == "1 monster banished"
    pilot.tap("defeat/again")
    pilot.wait(0.5)

    assert game(engine) == first
    assert engine.stats()["events"]["listeners"] == fresh["events"]["listeners"]
    assert engine.stats()["engine"]["timers"] == fresh["engine"]["timers"]
    engine.close()
    engine, _ = play(begin=False)
    assert engine.gui["title/best"].text == "Best 10"
    assert engine.gui["title/tally"].text == "1 monster banished"


def test_autoplay_scores_and_restarts_after_a_defeat_without_setting_a_record(play):
    engine, _ = play(begin=False, features__autoplay=True)
    Pilot(engine).wait(0.1)
    first, best = engine.flows.current, 0
    while first.alive and engine.clock.time < 300:
        best = max(best, game(engine)["score"])
        engine.step(1 / 20)
    assert (engine.flows.current.name, first.alive) == ("battle", False)
    assert best > 500
    assert engine.variables["account.best"] == 0


def test_the_pause_window_stops_the_game_and_takes_its_input(play):
    engine, pilot = play()
    pilot.tap("hud/pause")
    before = game(engine)
    pilot.press("d", hold=0.5)
    pilot.tap((100, 900))
    pilot.wait(3)
    assert game(engine) == before

    pilot.press("escape")
    pilot.wait()
    assert engine.flows.current.name == "battle"
    pilot.press("escape")
    pilot.tap("pause/leave")
    pilot.tap("gui.confirm/yes")
    pilot.wait()
    assert engine.stats()["gui"]["open"] == ["title"]
    assert not engine.paused


def test_settings_made_in_lua_apply_at_once_and_persist(play):
    engine, pilot = play(begin=False, preferences__language="en")
    engine.variables["account.best"] = 1200
    pilot.tap("title/settings")
    pilot.tap("settings/de")
    assert engine.gui["title/play"].text == "Spielen"
    pilot.tap("settings/shake")
    pilot.tap("settings/forget")
    assert engine.gui["gui.confirm/text"].text == "Deinen Rekord von 1200 löschen?"
    pilot.tap("gui.confirm/yes")
    pilot.tap("settings/name")
    pilot.type("{Åsa}")
    engine.close()

    engine, pilot = play(begin=False)
    assert engine.gui["title/greeting"].text == "Guten Abend, {Åsa}"
    assert not engine.gui["title/best"].visible
    pilot.tap("title/settings")
    assert engine.gui["settings/de"].checked
    assert not engine.gui["settings/shake"].checked


def test_the_on_screen_stick_steers(play):
    engine, pilot = play(preferences__joystick=True)
    pilot.wait(0.5)
    x, y = engine.gui["hud/stick"].to_screen((0, 0))
    start = game(engine)["hero"]
    pilot.drag((x, y), (x, y + 200), 0.6)
    assert game(engine)["hero"][1] > start[1] + 80


def test_every_text_of_the_layouts_has_a_german_one(play, demo):
    engine, _ = play(begin=False, preferences__language="de")
    layouts = [etree.parse(path) for path in (demo / "assets" / "ui").glob("*.xml")]
    texts = {
        text for layout in layouts for text in layout.xpath("//*[not(@text-plural)]/@text | //@placeholder")
    }
    same = {text for text in texts if engine.translations.gettext(text) == text and text[0] != "{"}
    assert len(texts) > 20
    assert same == {"English", "Deutsch"}


def test_features_switch_while_the_game_runs(play):
    engine, pilot = play()
    assert engine.scene.find("lantern").shown
    engine.variables.override("features.lantern", False)
    engine.variables.override("features.autoplay", True)
    assert not engine.scene.find("lantern").shown
    pilot.wait_until(lambda: game(engine)["score"] > 0)


def test_a_run_of_so_many_frames_gives_the_same_picture_every_time(tmp_path):
    for run in "a", "b":
        options = f"--frames 240 --screenshot {run}.png --stats {run}.json --set app.window.width=180"
        command = f"-m coir demo --headless --set features.autoplay=true {options}"
        subprocess.run([sys.executable, *command.split()], cwd=tmp_path, check=True)
    first, second = Image.open(tmp_path / "a.png"), Image.open(tmp_path / "b.png")
    stats = json.loads((tmp_path / "a.json").read_text())

    assert first.size == (180, 320)
    assert first.tobytes() == second.tobytes()
    assert stats["engine"]["frame"] == 240
    assert stats["flows"]["stack"] == ["battle"]
    assert stats["render"]["draw_calls"] == 1
