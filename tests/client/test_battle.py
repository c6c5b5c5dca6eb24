import json
import math
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from coir import Group
from tests.client.conftest import arrive

QUIET = "Quiet,100,0,1,0,slime,"


def hero(engine):
    return engine.flows.stack[0].hero.node


def monsters(engine):
    return engine.get("horde").query


def playing(engine):
    return {voice.name for voice in engine.sound.voices}


def gather(engine, radius):
    """Puts every monster on a circle round the hero."""
    with monsters(engine).edit() as rows:
        angles = np.linspace(0, math.tau, len(rows), endpoint=False)
        rows.position = hero(engine).position + radius * np.c_[np.cos(angles), np.sin(angles)]


@pytest.mark.parametrize(
    "steer",
    [
        lambda pilot: pilot.press("d", hold=0.5),
        lambda pilot: pilot.press("l", hold=0.5),
        lambda pilot: pilot.drag((200, 600), (600, 600), 0.6),
        lambda pilot: pilot.drag("hud/stick", (400, pilot.find("hud/stick").to_screen((0, 0))[1]), 0.7),
    ],
    ids=["keys", "tilt", "drag", "stick"],
)
def test_the_hero_walks_and_stops_without_a_flare(play, steer):
    engine, pilot = play(waves=QUIET, preferences__joystick=True)
    x, y = hero(engine).position
    steer(pilot)
    pilot.wait(0.3)
    there = hero(engine).position
    pilot.wait(0.1)
    assert (there[0] > x + 90, there[1]) == (True, pytest.approx(y))
    assert (hero(engine).position, engine.facade["night"].charge) == (there, 1)


def test_the_hero_stops_at_the_hedge(play):
    engine, pilot = play(waves=QUIET)
    hero(engine).x = 38 * 64
    pilot.press("d", hold=0.5)
    assert hero(engine).x == pytest.approx(39 * 64 - 18, abs=0.1)


def test_a_pause_in_mid_drag_does_not_leave_the_hero_walking(play):
    engine, pilot = play(waves=QUIET)
    pilot.touch_down((200, 600))
    pilot.touch_move((400, 600))
    pilot.press("escape")
    pilot.tap("pause/resume")
    there = hero(engine).position
    pilot.wait(0.3)
    assert (engine.flows.current.name, hero(engine).position) == ("battle", there)


def test_the_lantern_banishes_a_monster_of_the_tables_whose_loot_is_gathered(play, demo):
    table = "id;Color;Speed;Health;Points;Tempo;Squash;Girth;Drops\nslime;red;0,5;1;7;9;0;22;gem\n"
    (demo / "assets" / "tables" / "monsters.csv").write_text(table)
    engine, pilot = play(waves="One,100,0,1,0,slime,slime")
    night = engine.facade["night"]
    monsters(engine)[0].position = hero(engine).x + 300, hero(engine).y
    pilot.wait_until(lambda: "shoot" in playing(engine))
    pilot.wait_until(lambda: night.kills)
    assert engine.gui["hud/score"].text == "7"
    assert "pop" in playing(engine)
    pilot.wait(0.2)
    assert night.embers == 0
    pilot.press("d", hold=1.1)
    assert night.embers == 4


def test_a_flare_fells_all_within_its_glare_and_must_recharge(play):
    engine, pilot = play(waves="Many,100,0,1,0,slime," + "|".join(["slime"] * 60))
    night = engine.facade["night"]
    night.sparks, night.needed = 0, 1000
    gather(engine, 250)
    monsters(engine)[0].x += 400
    pilot.tap((360, 500))
    pilot.wait(0.7)
    assert (night.kills, night.hearts) == (59, 5)
    charge = night.charge
    pilot.press("space")
    assert 0 < charge <= night.charge < 0.2


def test_a_crowd_keeps_its_distance_and_fallen_monsters_are_used_again(play):
    engine, _ = play(battle__crowd=1500)
    for _ in range(150):
        engine.step(1 / 30)
    alive = monsters(engine)
    made = sum(getattr(node, "image", "") in engine.tables["monsters"] for node in engine.scene.subtree())
    assert len(alive) > 1400
    assert engine.facade["night"].kills > 300
    assert made == 1500
    assert len(alive.collision_indices(Group(alive), distance=10)[0]) < 1.15 * len(alive)


def test_embers_bring_a_choice_of_three_upgrades_which_a_stray_tap_does_not_make(play):
    engine, pilot = play(waves=QUIET)
    night = engine.facade["night"]
    night.embers = night.needed + 1
    arrive(engine, "level_up")
    pilot.tap((360, 640))
    offers = engine.flows.current.offers
    before = getattr(night, offers[1].power)
    pilot.wait(0.5)
    pilot.tap(engine.gui["upgrades/cards"].row_at(1))
    arrive(engine, "battle")
    pilot.wait()
    assert len(set(offers)) == 3
    assert (night.level, night.embers, dict(night.ranks)) == (2, 1, {offers[1].id: 1})
    assert getattr(night, offers[1].power) == before + offers[1].amount


def test_each_lesson_stays_until_it_has_been_done(play):
    engine, pilot = play(waves=QUIET)
    hud, night, seen = engine.gui["hud"], engine.facade["night"], []
    for do in lambda: pilot.press("w"), night.rise, lambda: pilot.press("space"):
        engine.step(2)
        seen.append(hud.data.lesson)
        do()
    engine.step(2)
    assert (seen, hud["lesson"].visible) == (["walk", "gather", "flare"], False)


def test_the_pause_stops_the_battle_and_takes_its_input(play):
    engine, pilot = play()
    pilot.tap("hud/pause")
    night, nodes = engine.facade["night"], list(engine.flows.stack[0].scene.subtree())
    before = repr(night), [node.position for node in nodes]
    pilot.press("d", hold=0.2)
    pilot.tap((30, 900))
    engine.step(3)
    assert (repr(night), [node.position for node in nodes]) == before
    pilot.press("escape")
    arrive(engine, "battle")
    pilot.press("escape")
    pilot.tap("pause/leave")
    arrive(engine, "results")


def test_bites_end_the_night_which_is_saved_and_the_next_starts_afresh(play):
    engine, pilot = play(waves="Many,100,0,50,0,slime," + "|".join(["slime"] * 20))

    def held():
        stats = engine.stats()
        return stats["events"]["listeners"], stats["objects"], repr(engine.facade["night"])

    fresh, night = held(), engine.facade["night"]
    night.hearts, night.score, night.kills = 2, 1234, 1
    gather(engine, 30)
    pilot.wait(0.2)
    assert night.hearts == 1
    arrive(engine, "results")
    pilot.wait(1)
    results = engine.gui["results"]
    assert [results[name].text for name in ("score", "tally", "gold")] == [
        "1,234",
        "1 monster banished",
        "+12",
    ]
    assert results["record"].visible
    pilot.tap("results/again")
    arrive(engine, "battle")
    assert held() == fresh

    engine.close()
    engine, _ = play("lobby")
    assert [engine.gui[f"lobby/{name}"].text for name in ("best", "gold", "play")] == [
        "Best 1,234",
        "12",
        "Play night 1",
    ]


def test_the_dawn_wins_the_night_and_the_next_is_harder(play):
    engine, pilot = play(waves="Short,1,0,1,0,slime,king")
    first = monsters(engine).read("health")[0]
    arrive(engine, "results")
    assert (engine.gui["results/again"].text, engine.facade["player"].gold) == ("Play night 2", 100)
    pilot.tap("results/again")
    arrive(engine, "battle")
    assert monsters(engine).read("health").tolist() == [1.5 * first]


def test_autoplay_reaches_the_battle_at_once_and_restarts_after_a_defeat_with_nothing_earned(play):
    engine, pilot = play("loading", waves="Doom,100,200,99,0,bat,", features__autoplay=True)
    pilot.wait(59 / 60)
    first = engine.flows.current
    assert (first.name, engine.flows.in_transition) == ("battle", False)
    first.night.hearts = 1
    arrive(engine, "results", timeout=30)
    arrive(engine, "battle")
    assert (first.alive, first.night.hearts, engine.facade["player"].nights) == (False, 0, 0)


def test_a_first_night_lasts_two_minutes_and_brings_thousands(play):
    engine, _ = play(features__particles=False)
    night, most = engine.facade["night"], 0
    hearts = night.hearts
    engine.variables.override("features.autoplay", True)
    while "results" not in engine.gui:
        engine.step(0.1)
        most = max(most, night.monsters)
        night.hearts = hearts  # Left alone, the bot lives to see the dawn about every second night.
    assert night.seconds == 120
    assert most > 2000
    assert night.level > 6


def test_a_run_of_so_many_frames_gives_the_same_picture_every_time(demo, tmp_path):
    for run in "a", "b":
        options = f"--frames 150 --screenshot {run}.png --stats {run}.json --set app.window.width=180"
        command = f"--headless --set features.autoplay=true --set battle.crowd=300 {options}"
        subprocess.run(
            [sys.executable, "-m", "coir", "run", demo, *command.split()], cwd=tmp_path, check=True
        )
    first, second = Image.open(tmp_path / "a.png"), Image.open(tmp_path / "b.png")
    stats = json.loads((tmp_path / "a.json").read_text())

    assert first.size == (180, 320)
    assert first.tobytes() == second.tobytes()
    assert stats["flows"]["stack"] == ["battle"]
    assert stats["render"]["draw_calls"] == 1


@pytest.mark.parametrize("frames", range(4))
def test_a_battle_can_be_paused_and_left_while_it_is_set_up(play, frames):
    engine, pilot = play("lobby")
    engine.events.emit("game.play")
    pilot.wait_until(lambda: "night" in engine.facade)
    for _ in range(frames):
        engine.step()
    engine.events.emit("game.pause")
    arrive(engine, "pause")
    engine.gui["pause"].close("leave")
    arrive(engine, "results")
    assert [window.name for window in engine.gui.windows] == ["results"]
