from PIL import Image

from coir import Sprite
from tests.files import write_silence


def test_each_managers_items_are_listed_with_their_references_and_bytes(play):
    hand = play({"assets/tables/items.csv": "id,name\n1,sword\n"})
    engine = hand.engine
    for name, side, uses in ("small", 16, 3), ("large", 64, 1):
        engine.images.add(name, Image.new("RGBA", (side, side)))
        for _ in range(uses):
            Sprite(name, parent=engine.scene)
    engine.tables["items"]
    hand.open("Data")
    assert hand.rows("managers")[0] == ("image", "2", "4", "17 kB")
    assert [row[0] for row in hand.rows("items")] == ["large", "small", "items"]
    hand.tap_row("managers", "image")
    hand.type("sm", into=hand["search"])
    assert hand.rows("items") == [("small", "3", "1 kB")]


def test_voices_are_listed_and_a_fader_lasts_for_this_run(hand, tmp_path):
    write_silence(tmp_path / "game/assets/hum.wav", 1)
    voice = hand.engine.sound.play("hum.wav", loop=True)
    hand.open("Data").choose("view", "Sound")
    hand.tap(hand["effects"])
    hand.refresh()
    [(name, bus, state, _, level)] = hand.rows("voices")
    assert (name, bus, state, level) == ("hum.wav", "effects", "loop", "50%")
    assert hand.shows("50%, 1 playing")
    assert hand.engine.variables.source("preferences.effects_volume") == "set"
    voice.stop()
    hand.engine.variables["systems.sound"] = False
    hand.refresh()
    assert hand.shows("The sound system is switched off")
