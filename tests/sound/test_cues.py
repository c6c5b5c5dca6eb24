"""Cues, and the ways in which layouts and scripts reach sound."""

import pytest

from coir import AssetError, ConfigError, Node, Owner
from coir.script.stubs import annotations
from coir.testing import Pilot
from tests.cli.command import coir

CUES = """
    <cues>
      <cue name="click" file="blip.wav" bus="interface" play-on="gui.click"/>
      <cue name="coin" file="hit.ogg, tone.wav" volume="0,5" play-on="shop.buy, coin.found"/>
      <Cue Name="steps" FILE="tone.wav" loop="yes" positional="true" play_on="walk" stop-on="halt walk"/>
      <music name="theme" file="song.flac" fade="1" play-on="battle" stop-on="defeat"/>
    </cues>
"""


@pytest.fixture
def cued(open_engine, folder, game_folder):
    def make(**files):
        places = {"layout": "assets/ui/shop.xml", "script": "scripts_lua/shop.lua"}
        game_folder({"assets/sound/cues.xml": CUES} | {places[key]: text for key, text in files.items()})
        return open_engine(folder, render=False, size=(800, 600))

    return make


def names(engine):
    return [voice.name for voice in engine.sound.voices]


def test_a_cue_is_played_by_name_and_options_go_on_top(cued):
    game = cued()
    assert (game.sound.play("coin").volume, game.sound.play("coin", volume=1).volume) == (0.5, 1)
    game.sound.play("coin").volume = 0
    assert game.sound.play("coin").volume == 0.5
    for _ in range(20):
        game.sound.play("coin")
    assert game.stats()["sound"]["loaded"] == 2
    assert game.sound.play("theme") is game.sound.play_music("theme") is game.sound.music
    with pytest.raises(AssetError, match=r"no cue or file named 'cion'\. Did you mean 'coin'"):
        game.sound.play("cion")


def test_events_play_and_stop_cues(cued):
    game = cued()
    hero = Node(parent=game.scene)
    for event, payload in ("battle", None), ("walk", hero), ("walk", hero), ("sound.play", "coin"):
        game.events.emit(event, payload)
    game.step(0.1)
    assert names(game) == ["theme", "steps", "coin"]
    assert game.sound.voices[1].at is hero
    for event, payload in ("halt", None), ("defeat", None), ("sound.stop", "coin"):
        game.events.emit(event, payload)
    game.step(0.1)
    assert names(game) == ["theme"]
    game.step(1)
    assert names(game) == []


def test_a_click_plays_the_guis_cue_and_its_own(cued):
    button = '<Button id="buy" text="Buy" on-click="shop.buy" closes="true"/>'
    game = cued(layout=f"<Window><Column>{button}</Column></Window>")
    game.gui.open("shop")
    Pilot(game).wait(0.5)
    clicked = []
    game.events.on("shop.buy", lambda _: clicked.extend(names(game)))
    Pilot(game).tap("shop/buy")
    assert clicked == ["click", "coin"]


def test_more_cues_come_and_go_with_their_owner(game, game_folder):
    game_folder({"assets/level.xml": CUES})
    level = Owner()
    game.sound.load_cues("level.xml", owner=level)
    with pytest.raises(ConfigError, match=r"level\.xml:2: There is already a cue named 'click'"):
        game.sound.load_cues("level.xml")
    level.cancel_owned()
    game.events.emit("battle")
    assert (names(game), dict(game.sound.cues)) == ([], {})


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('<sound name="a" file="hit.ogg"/>', "Use <cue> or <music>"),
        ('<cue name="a" file="hit.ogg" pitch="nan"/>', "pitch cannot be"),
        ('<cue name="a" file="hit.ogg"/><cue name="a" file="blip.wav"/>', "already a cue named"),
        ('<cue name="a" file=" , "/>', "has no file"),
        ('<cue name="a">hit.ogg</cue>', "holds nothing"),
        ('<cue name="a" file="hti.ogg"/>', "Did you mean 'hit.ogg'"),
        ('<cue name="a" file="hit.ogg" playon="x"/>', "Did you mean 'play-on'"),
        ('<cue name="a" file="hit.ogg" volume="80%"/>', "volume cannot be"),
        ('<cue name="a" file="hit.ogg" pan="1" PAN="0"/>', "twice"),
        ('<music name="a" file="hit.ogg" pan="1"/>', "no attribute 'pan'"),
    ],
)
def test_a_mistake_is_an_error_when_its_cue_is_played(game, game_folder, line, words):
    root = game_folder(
        {"assets/sound/cues.xml": f'<cues>\n<cue name="good" file="hit.ogg"/>\n{line}\n</cues>'}
    )
    game.sound.load_cues("sound/cues.xml")
    assert game.sound.play("good").alive
    with pytest.raises(ConfigError, match=rf"cues\.xml:3: .*{words}"):
        game.sound.play("a")
    (finding,) = coir("check", root).stdout.splitlines()
    assert "cues.xml:3: " in finding
    assert words in finding


def test_a_player_hears_the_good_cues_and_each_bad_one_is_logged_once(open_engine, folder, game_folder):
    cues = CUES.replace('volume="0,5"', 'volume="loud"').replace("</cues>", '<cue file="hit.ogg"/></cues>')
    game_folder({"assets/sound/cues.xml": cues})
    game = open_engine(folder, render=False, strict=False)
    for event in "shop.buy", "coin.found", "battle":
        game.events.emit(event)
    assert names(game) == ["theme"]
    nameless, loud = game.faults.recent
    assert "has no name" in nameless
    assert "cues.xml:3: volume cannot be" in loud


def test_lua_plays_controls_and_waits_for_sounds(cued):
    script = """
        function on_open()
          sound.play_music("theme", { volume = 0.5 })
          local hum = sound.play("steps", { at = { 400, 300 }, pitch_variation = 0.1 })
          hum.volume = 0.25
          hum:pause()
          events.emit("seen", { hum.name, hum.paused, hum.volume })
          hum:resume()
          hum:fade_to(1, 0.1)
          sound.play("hit.ogg"):stop()
          wait(sound.play("blip.wav"))
          sound.play("song.flac")
          window:close()
        end
    """
    game, seen = cued(layout='<Window script="shop.lua"/>', script=script), []
    game.events.on("seen", seen.extend)
    game.gui.open("shop")
    assert (seen, names(game)) == (["steps", True, 0.25], ["theme", "steps", "blip.wav"])
    Pilot(game).wait(1)
    assert names(game) == ["theme", "song.flac"]
    assert game.sound.music.volume == 0.5


def test_lua_stops_sounds_and_music(cued):
    script = """
        sound.play("coin"); sound.play("click"); sound.play_music("theme")
        sound.stop_all("coin"); sound.stop_music()
    """
    game = cued(layout='<Window script="shop.lua"/>', script=script)
    game.gui.open("shop")
    assert names(game) == ["click"]


def test_editors_are_told_of_sound():
    text = annotations({})
    assert "---@return coir.Voice\nfunction sound.play(name, options) end" in text
    assert "function class:fade_to(volume, seconds) end" in text
