import json
import os
import time
from dataclasses import dataclass

import pytest
from PIL import Image

from coir import Animate, AssetKind, NineSlice, Particles, Repeat, ResourceManager, Sprite, TileMap, column
from coir.core.protocols import FilesSaved
from tests.desktop import wait_for
from tests.tiled import BLUE, GREEN, RED, layer, write_map


def square(color, side=20):
    return Image.new("RGB", (side, side), color)


def atlas(**frames):
    return json.dumps(
        {"frames": {n: {"frame": dict(zip("xywh", box, strict=True))} for n, box in frames.items()}}
    )


def test_a_saved_file_is_noticed_with_no_help_and_not_when_that_is_off(studio):
    studio.write("assets/deep/down/a.png", square(RED))
    off, engine = (studio.start(repeatable=False, overrides={"app.hot_reload": on}) for on in (False, True))
    sprites = [Sprite("deep/down/a.png", parent=each.scene) for each in (off, engine)]
    studio.write("assets/deep/down/a.png", square(GREEN, 30))  # Before the watcher's thread has begun.
    wait_for(lambda: engine.step() or off.step() or sprites[1].width == 30, "the edit")
    assert [sprite.width for sprite in sprites] == [20, 30]


@pytest.mark.parametrize("side", [20, 300])
def test_everything_that_shows_an_image_follows_it(studio, side):
    studio.write("assets/a.png", square(RED))
    studio.write("assets/ui/w.xml", '<Window><Panel skin="a.png" width="30" height="30"/></Window>')
    engine = studio.start()
    sized = Sprite("a.png", parent=engine.scene, position=(60, 20), size=(10, 10))
    natural = Sprite("a.png", parent=engine.scene, visible=False)
    Sprite("a.png", parent=engine.scene, position=(80, 20), scale=0.05).run(Repeat(Animate(["a.png"], 1)))
    NineSlice("a.png", parent=engine.scene, position=(120, 20), size=(30, 30), insets=4)
    Particles(parent=engine.scene, image="a.png", position=(170, 20), speed=0, life=9, blend="normal").burst(
        1
    )
    engine.gui.open("w")
    engine.step()
    places = (60, 20), (120, 20), (170, 20), (15, 85)
    assert {studio.pixel(*place)[1] for place in places} == {0}
    before = engine.stats()
    studio.save("assets/a.png", square(GREEN, side))
    assert {studio.pixel(*place) for place in places} == {GREEN}
    assert (sized.size, natural.size, studio.faults) == ((10, 10), (side, side), [])
    for system, figure in ("render", "atlas_regions"), ("render", "meshes"):
        assert engine.stats()[system][figure] == before[system][figure]


def test_an_image_widget_takes_the_new_size(studio):
    studio.write("assets/a.png", square(RED))
    studio.write("assets/ui/w.xml", '<Window align="start"><Image id="i" src="a.png"/></Window>')
    picture = studio.start().gui.open("w")["i"]
    assert picture.size == (20, 20)
    studio.save("assets/a.png", square(RED, 40))
    assert picture.size == (40, 40)


def test_a_broken_image_keeps_the_old_one_and_a_missing_one_can_be_supplied(studio):
    studio.write("assets/a.png", square(RED))
    engine = studio.start(strict=False)
    Sprite("a.png", parent=engine.scene, position=(20, 20))
    Sprite("b.png", parent=engine.scene, position=(120, 50))
    studio.save("assets/a.png", "half a file")
    studio.save("assets/b.png", square(BLUE))
    assert (studio.pixel(20, 20), studio.pixel(120, 50)) == (RED, BLUE)
    assert studio.faults[-1].startswith("a.png: ")


def test_an_image_that_nothing_shows_is_read_anew(studio):
    studio.write("assets/a@2x.png", square(RED))
    engine = studio.start()
    Sprite("a.png", parent=engine.scene).destroy()
    studio.save("assets/a@2x.png", square(RED, 40))
    assert Sprite("a.png", parent=engine.scene).size == (20, 20)


def test_frames_follow_their_atlas_and_its_texture(studio):
    sheet = square(RED, 40)
    sheet.paste(square(BLUE), (20, 0))
    studio.write("assets/s.png", sheet)
    studio.write("assets/s.json", atlas(a=(0, 0, 20, 20), gone=(0, 0, 4, 4)))
    engine = studio.start(overrides={"app.unused_image_mb": 0})
    engine.atlases.acquire("s.json")
    for x, name in (20, "s.json#a"), (60, "a"), (100, "s.png#20x20/0"):
        Sprite(name, parent=engine.scene, position=(x, 20))
    studio.save("assets/s.json", atlas(a=(20, 0, 20, 20), new=(0, 0, 8, 8)))
    assert [studio.pixel(x, 20) for x in (20, 60, 100)] == [BLUE, BLUE, RED]
    assert Sprite("new", parent=engine.scene).size == (8, 8)
    studio.save("assets/s.png", square(GREEN, 40))
    assert ([studio.pixel(x, 20) for x in (20, 60, 100)], studio.faults) == ([GREEN] * 3, [])
    engine.scene.clear()
    engine.atlases.release("s.json")
    assert {kind["items"] for kind in engine.stats()["db"].values()} == {0}


@dataclass
class Monster:
    id: str
    speed: int
    drop: str = column(refers="items")


def test_a_table_stays_the_same_object_and_its_lists_follow(studio):
    studio.write("assets/tables/items.csv", "id\ngem\n")
    studio.write("assets/tables/monsters.csv", "id,speed,drop\nbat,5,gem\n")
    studio.write("assets/ui/w.xml", '<Window><Label id="l" text="{tables.monsters.bat.speed}"/></Window>')
    engine = studio.start(render=False)
    monsters = engine.tables.load("monsters", Monster)
    label = engine.gui.open("w")["l"]
    assert monsters.where(speed=5)
    studio.save("assets/tables/monsters.csv", "id,speed,drop\nbat,7,gem\n")
    assert (monsters["bat"].speed, monsters.where(speed=5), label.text) == (7, [], "7")
    studio.save("assets/tables/monsters.csv", "id,speed,drop\nbat,fast,gem\n")
    assert (monsters["bat"].speed, studio.faults[-1].split(" ")[0]) == (7, "monsters.csv:2:")
    studio.save("assets/tables/monsters.csv", "id,speed,drop\nbat,8,gem\n")
    studio.save("assets/tables/items.csv", "id\nruby\n")
    assert (monsters["bat"].speed, len(studio.faults), "gem" in studio.faults[-1]) == (8, 2, True)


@pytest.mark.parametrize(
    ("file", "form", "broken"),
    [("de.po", 'msgid "Buy"\nmsgstr "{}"\n', 'msgid "Buy"\nnonsense\n'), ("all.csv", "en,de\nBuy,{}\n", '"')],
)
def test_a_translation_changes_the_texts_on_screen(studio, file, form, broken):
    studio.write(f"assets/translations/{file}", form.format("Kauf"))
    studio.write("assets/ui/w.xml", '<Window><Label id="l" text="Buy"/></Window>')
    label = studio.start(render=False, overrides={"preferences.language": "de"}).gui.open("w")["l"]
    studio.save(f"assets/translations/{file}", form.format("Kaufen"))
    assert (label.text, studio.faults) == ("Kaufen", [])
    studio.save(f"assets/translations/{file}", broken)
    assert (label.text, [fault.split(":")[0] for fault in studio.faults]) == ("Kaufen", [file])


def objects(*places):
    listed = (
        f'<object id="{n}" name="o{n}" gid="1" x="{x}" y="50" width="10" height="10"/>' for n, x in places
    )
    return f'<objectgroup name="things">{"".join(listed)}</objectgroup>'


def filled(gid, name="ground", attributes=""):
    return layer([[gid] * 20] * 10, name, attributes)


def test_a_map_takes_its_new_tiles_and_keeps_what_the_game_did(studio):
    (assets := studio.folder / "assets").mkdir()
    write_map(assets, filled(1) + filled(1, "roof") + objects((1, 10), (2, 30), (3, 50), (4, 70)))
    studio.write("assets/hero.png", square("white", 4))
    engine = studio.start()
    level = TileMap("map.tmx", parent=engine.scene)
    ground, moved, edited = level["ground"], level.find("o1"), level.find("o2")
    ground[0, 9], level["roof"].visible, moved.x = 3, False, 100
    level.find("o3").destroy()
    hero = Sprite("hero.png", parent=level, position=(150, 20))
    engine.step()
    body = (
        filled(2, "floor")
        + filled(0, "new")
        + filled(1, "roof")
        + objects((1, 10), (2, 35), (3, 50), (5, 90))
    )
    studio.announce(write_map(assets, body))
    assert [studio.pixel(*place) for place in ((5, 5), (15, 5), (150, 20))] == [BLUE, GREEN, (255, 255, 255)]
    assert (level["floor"], hero.alive, studio.faults) == (ground, True, [])
    assert [each.name for each in level.layers] == ["floor", "new", "roof", "things"]
    assert {node.name: node.x for node in level["things"].children} == {"o1": 100, "o2": 35, "o5": 90}
    assert (moved.alive, edited.alive, studio.pixel(105, 55)) == (True, True, RED)


def test_a_broken_map_stays_and_still_follows_its_image(studio):
    (assets := studio.folder / "assets").mkdir()
    write_map(assets, filled(1))
    engine = studio.start()
    TileMap("map.tmx", parent=engine.scene)
    studio.save("assets/map.tmx", "<map>\n<layer>\n</map>")
    assert (studio.pixel(5, 5), studio.faults[0].split(" ")[0]) == (RED, "map.tmx:3:")
    studio.save("assets/tiles.png", square(BLUE, 400))
    assert studio.pixel(5, 5) == BLUE


@pytest.mark.parametrize("folder", ["assets", "assets/art"])
def test_a_folder_that_is_swapped_for_another_is_noticed(studio, folder):
    studio.write("assets/art/a.png", square(RED))
    engine = studio.start(repeatable=False, render=False)
    sprite = Sprite("art/a.png", parent=engine.scene)

    def width():
        engine.step()
        return sprite.width

    studio.write("assets/art/a.png", square(RED, 30))
    wait_for(lambda: width() == 30, "the watcher")
    studio.write(f"new/{'assets/art/a.png'.removeprefix(folder)}", square(RED, 40))
    (studio.folder / folder).rename(studio.folder / "old")
    (studio.folder / "new").rename(studio.folder / folder)
    assert wait_for(lambda: width() == 40)


def test_a_prefab_follows_the_one_it_builds_on_and_outlasts_a_broken_save(studio):
    studio.write("assets/prefabs/base.xml", '<Node x="1"/>')
    studio.write("assets/prefabs/bat.xml", '<Prefab source="base"/>')
    engine = studio.start(render=False)
    places = [engine.objects.spawn("bat", parent=engine.scene).x]
    for text in '<Node x="2"/>', '<Node x="3">\n<Nod/></Node>', '<Node x="4"/>':
        studio.save("assets/prefabs/base.xml", text)
        places.append(engine.objects.spawn("bat", parent=engine.scene).x)
    assert (places, [fault.split(" ")[0] for fault in studio.faults]) == ([1, 2, 2, 4], ["base.xml:2:"])


def test_a_tile_that_stood_in_for_a_prefab_does_not_come_back(studio):
    studio.write("assets/prefabs/bat.xml", "<Node/>")
    bat = objects((1, 10)).replace('gid="1"', 'gid="1" type="bat"')
    write_map(studio.folder / "assets", filled(1) + bat)
    engine = studio.start(render=False)
    level = TileMap("map.tmx", parent=engine.scene)
    spawned = engine.objects.spawn_map(level)
    for gid in 2, 3:
        studio.announce(write_map(studio.folder / "assets", filled(gid) + bat))
        assert level["things"].children == list(spawned.values())


def test_a_file_that_is_saved_while_a_group_loads_it_is_read_again(studio):
    read = []

    class NoteManager(ResourceManager):
        def read(self, name):
            return self.assets.find(name).read_text()

        def make_gradually(self, name, data):
            read.append(data)
            while data == "old":
                yield 1 << 30
            return data

    studio.write("assets/a.note", "old")
    engine = studio.start(repeatable=False, render=False, overrides={"app.hot_reload": False})
    engine.db.kinds.add(AssetKind("note", (".note",), manager=NoteManager))
    group = engine.db.load("a.note")
    wait_for(lambda: engine.step() or read)
    studio.save("assets/a.note", "new")
    wait_for(lambda: engine.step() or group.done)
    assert list(engine.db.get(NoteManager).listing()) == [("a.note", 1, 0)]
    assert engine.db.get(NoteManager).acquire("a.note") == "new"
    assert (group.status.loaded, group.status.total) == (1, 1)


def test_a_file_that_was_saved_before_the_start_is_not_reloaded(studio):
    old = studio.write("assets/old.png", square(RED))
    future = studio.write("assets/future.png", square(RED))
    os.utime(future, (time.time() + 3600,) * 2)
    wait_for(lambda: time.time() > future.stat().st_ctime + 0.1)
    engine, saved = studio.start(repeatable=False, render=False), []
    engine.events.on(FilesSaved, lambda event: saved.extend(event.paths))
    new = studio.write("assets/new.png", square(RED))
    wait_for(lambda: engine.step() or saved)
    assert (saved[0], old in saved, future in saved) == (new, False, False)
