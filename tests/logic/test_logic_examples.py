from pathlib import Path

import pytest

from coir.testing import Pilot

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def start(open_engine):
    def start(name):
        engine = open_engine(EXAMPLES / name, size=(1280, 720), render=False, repeatable=True)
        engine.start_client()
        return engine, Pilot(engine)

    return start


def test_the_battle_stands_still_under_its_menu(start):
    engine, pilot = start("flows")
    pilot.tap("screen/next")
    pilot.tap("screen/next")
    battle = engine.flows.stack[0]
    turned = battle.hero.rotation
    pilot.wait(2)
    assert (battle.hero.rotation, battle.seconds) == (turned, 0)
    pilot.tap("gui.confirm/no")
    pilot.wait(1)
    assert engine.gui["screen/title"].text == "Battle, 1 s"
    pilot.tap("screen/next")
    pilot.tap("gui.confirm/yes")
    pilot.wait(1)
    assert (engine.stats()["flows"]["stack"], battle.hero.alive) == (["lobby"], False)


def test_the_shop_sells_until_the_gold_runs_out(start):
    engine, pilot = start("mvc")
    for answer in "yes", "no", "yes":
        pilot.tap("shop/buy")
        pilot.tap(f"gui.confirm/{answer}")
    assert (engine.gui["shop/purse"].text, engine.gui["shop/buy"].enabled) == ("Gold: 20, potions: 2", False)


def test_the_game_of_reaction_is_won_lost_and_left(start):
    engine, pilot = start("coroutines")
    pilot.wait_until(lambda: pilot.find("ball").scale == 1)
    pilot.tap("ball")
    for verdict, answer in ("0.03 seconds. Again?", "yes"), ("Too slow. Again?", "no"):
        pilot.wait_until(lambda: "gui.confirm" in engine.gui)
        assert engine.gui["gui.confirm"].data.text == verdict
        pilot.tap(f"gui.confirm/{answer}")
    assert pilot.find("label").text == "Thanks for playing"


def test_the_level_is_made_from_names(start):
    engine, _ = start("factory")
    made = [type(node).__name__ for node in engine.scene.children]
    assert made == ["Wall", "Circle", "Circle", "Rectangle", "Label", "Wall"]
