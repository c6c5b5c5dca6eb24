import json
import subprocess
import sys

import pytest
from PIL import Image

from coir.testing import Pilot


@pytest.fixture
def play(demo, open_engine, tmp_path):
    def start(**overrides):
        settings = {key.replace("__", "."): value for key, value in overrides.items()}
        options = {"render": False, "size": None, "repeatable": True, "user_dir": tmp_path / "user"}
        engine = open_engine(demo, overrides=settings, **options)
        engine.start_client()
        return engine, Pilot(engine)

    return start


def game(engine):
    return engine.stats()["game"]


def test_tapping_a_monster_shoots_it_and_scores(play):
    engine, pilot = play()
    pilot.wait(3)
    pilot.tap("slime")
    assert game(engine)["ammunition"] == 7
    pilot.wait(0.6)
    assert game(engine)["score"] == 10
    assert engine.scene.find("hud/score").text == "10"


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
    fresh = engine.stats()
    pilot.wait(3)
    pilot.tap("slime")
    pilot.wait_until(lambda: game(engine)["lives"] == 0, timeout=60)
    pilot.wait(1)
    pilot.tap("restart")

    assert game(engine) | {"monsters": 0} == fresh["game"] | {"rounds": 2}
    assert engine.stats()["events"]["listeners"] == fresh["events"]["listeners"]
    assert engine.stats()["engine"]["timers"] == fresh["engine"]["timers"]
    engine.close()
    assert play()[0].variables["account.best"] == 10


def test_autoplay_scores_and_restarts_after_a_defeat_without_setting_a_record(play):
    engine, _ = play(features__autoplay=True)
    best = 0
    while game(engine)["rounds"] == 1 and engine.clock.time < 300:
        best = max(best, game(engine)["score"])
        engine.step(1 / 20)
    assert game(engine)["rounds"] == 2
    assert best > 500
    assert engine.variables["account.best"] == 0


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
    assert stats["game"]["score"] > 0
    assert stats["render"]["draw_calls"] == 1
