import pytest
from click.testing import CliRunner

from coir.cli import main
from tests.client.conftest import arrive


def test_a_loading_screen_shows_until_the_assets_are_there(play):
    engine, pilot = play("loading")
    bar = engine.gui["loading/progress"]
    assert bar.value == 0
    pilot.wait_until(lambda: "welcome" in engine.gui, timeout=0.5)
    assert bar.value == 1
    assert engine.sound.music.alive


def test_what_is_bought_is_paid_for_worn_saved_and_taken_into_battle(play):
    engine, pilot = play("lobby")
    engine.facade["player"].gold = 400
    pilot.tap("lobby/shop")
    pilot.wait(0.3)
    felt, wool, moth = (engine.gui["shop/wares"].row_at(index)["buy"] for index in (0, 2, 3))
    pilot.tap(felt)
    pilot.tap(moth)
    assert (engine.gui["shop/gold"].text, felt.visible, wool.enabled) == ("90", False, False)
    for button in felt, wool:
        engine.events.emit("shop.buy", button)
    assert (engine.facade["player"].gold, engine.facade["player"].worn) == (90, {"boots": "moth_boots"})
    pilot.tap("shop/back")
    pilot.tap("lobby/bag")
    pilot.wait(0.3)
    pilot.tap(engine.gui["bag/owned"].row_at(0)["wear"])
    engine.close()

    engine, _ = play()
    assert engine.facade["player"].bag == ["felt_boots", "moth_boots"]
    assert (engine.facade["night"].speed, engine.facade["night"].magnet) == (300, 150)


def test_a_save_with_fewer_fields_or_an_item_that_is_gone_still_plays(play):
    engine, _ = play("lobby")
    engine.saves.save("progress", {"nights": 3, "kills": 1, "bag": ["hat"], "worn": {"boots": "hat"}})
    engine.close()
    engine, pilot = play("lobby")
    assert engine.gui["lobby/tally"].text == "1 monster banished"
    pilot.tap("lobby/play")
    arrive(engine, "battle")


@pytest.mark.parametrize("feature", ["shop", "leaderboard"])
def test_a_page_closes_and_its_button_goes_when_its_feature_is_switched_off(play, feature):
    engine, pilot = play("lobby")
    pilot.tap(f"lobby/{feature}")
    assert feature in engine.gui
    engine.variables.override(f"features.{feature}", False)
    assert (feature in engine.gui, engine.gui[f"lobby/{feature}"].visible) == (False, False)
    engine.variables.override(f"features.{feature}", True)
    pilot.tap(f"lobby/{feature}")
    assert feature in engine.gui


def test_particles_tilt_and_the_debugger_switch_in_mid_battle(play):
    engine, pilot = play()
    hero = engine.scene.find("hero")
    for on in False, True:
        for feature in "particles", "tilt", "debugger":
            engine.variables.override(f"features.{feature}", on)
        x = hero.x
        pilot.press("l", hold=0.2)
        particles = [engine.scene.find(name).shown for name in ("fireflies", "splashes")]
        assert [*particles, hero.x > x, "debugger" in engine.systems] == [on] * 4


def test_a_guests_leaderboard_has_the_players_own_scores(play):
    engine, pilot = play("lobby")
    engine.facade["player"].scores = [1200, 30]
    pilot.tap("lobby/leaderboard")
    pilot.wait()
    assert [engine.gui["leaderboard/own"].row_at(index)["points"].text for index in (0, 1)] == ["1,200", "30"]


def test_settings_made_in_lua_apply_at_once_and_persist(play):
    engine, pilot = play("lobby", preferences__language="en")
    engine.facade["player"].scores = [1200]
    pilot.tap("lobby/settings")
    pilot.tap("settings/de")
    assert engine.gui["lobby/play"].text == "Nacht 1 spielen"
    pilot.tap("settings/shake")
    pilot.tap("settings/forget")
    assert engine.gui["gui.confirm/text"].text == "Deine Rekorde löschen?"
    pilot.tap("gui.confirm/yes")
    pilot.tap("settings/name")
    pilot.type("{Åsa}")
    assert not engine.gui["lobby/best"].visible
    engine.close()

    engine, pilot = play("lobby")
    assert engine.gui["lobby/greeting"].text == "Guten Abend, {Åsa}"
    pilot.tap("lobby/settings")
    assert engine.gui["settings/de"].checked
    assert not engine.gui["settings/shake"].checked


def test_every_row_of_the_tables_has_its_picture_and_its_german(play):
    engine, _ = play("welcome", preferences__language="de")
    tables = engine.tables
    texts = [
        text for name in ("items", "upgrades") for row in tables[name].rows for text in (row.name, row.text)
    ]
    texts += [wave.title for wave in tables["waves"].rows]
    assert [text for text in texts if engine.translations.gettext(text) == text] == []
    with engine.atlases.holding("art/sprites.json") as atlas:
        assert {*tables["items"], *tables["upgrades"], *tables["drops"], *tables["monsters"]} < set(
            atlas.frames
        )


def test_coir_check_finds_nothing_not_even_a_text_without_german(demo):
    done = CliRunner().invoke(main, ["check", "--strict", str(demo)])
    assert (done.exit_code, done.stdout) == (0, "")
