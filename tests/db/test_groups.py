import json
import threading
import time
import zipfile

import numpy as np
import pytest
from PIL import Image

from coir import AssetError, AssetKind, LoadFinished, LoadProgressed, Owner, ResourceManager, Sprite


@pytest.fixture
def folder(game_folder):
    atlas = {"frames": {"gem": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}}}
    folder = game_folder({"assets/art/sheet.json": json.dumps(atlas), "assets/art/notes.psd": "no asset"})
    for name, side in ("a", 4), ("a@2x", 8), ("b", 4), ("sheet", 4):
        Image.new("RGB", (side, side), "red" if side == 4 else "lime").save(folder / f"assets/art/{name}.png")
    return folder


@pytest.fixture
def game(folder, open_engine):
    return open_engine(folder, overrides={"app.unused_image_mb": 0})


def frames_until(engine, condition):
    for frames in range(20_000):
        if condition():
            return frames
        engine.step()
        time.sleep(0.001)
    pytest.fail("It never happened")


def regions(engine):
    return engine.stats()["render"]["atlas_regions"]


def test_a_folder_loads_with_progress_and_is_held_until_its_owner_ends(game):
    seen, finished, owner = [], [], Owner()
    game.events.on(LoadProgressed, lambda event: seen.append(event.progress))
    game.events.on(LoadFinished, finished.append)
    group = game.db.load("art", owner=owner).then(finished.append)
    frames_until(game, lambda: group.status.done)
    assert seen == [n / 6 for n in range(1, 7)]
    assert finished == [group, LoadFinished(group)]
    assert regions(game) == 3  # Neither the other variant, nor the atlas's texture.
    Sprite("gem", parent=game.scene).destroy()
    owner.cancel_owned()
    assert regions(game) == 0


def test_a_repeatable_load_ends_on_the_next_frame(folder, open_engine):
    engine, groups = open_engine(folder, render=False, repeatable=True), []
    engine.after(0, lambda: groups.extend([engine.db.load("art/?.png"), engine.db.load()]))
    engine.step()
    assert [group.done for group in groups] == [False, False]
    engine.step()
    assert [(group.progress, group.status.loaded) for group in groups] == [(1, 2), (1, 0)]


def test_a_missing_file_in_a_group_fails_a_test(game):
    group = game.db.load("art/bb.png")
    with pytest.raises(AssetError, match="no such file"):
        frames_until(game, lambda: group.done)
    assert group.done


def test_a_missing_image_is_offered_the_nearest_file_or_frame(game):
    game.atlases.acquire("art/sheet.json")
    for wrong, right in ("gemm", "gem"), ("art/bb.png", "art/b.png"):
        with pytest.raises(AssetError, match=f"Did you mean '{right}'"):
            Sprite(wrong, parent=game.scene)


def test_an_error_inside_a_pack_names_the_pack(game, folder):
    pack(folder, {"art/c.png": "no picture"})
    game.db.assets.add_path("mod.zip")
    with pytest.raises(AssetError, match=r"^mod.zip.art.c.png: "):
        Sprite("art/c.png", parent=game.scene)


def test_failures_are_collected_and_the_rest_loads(game):
    game.faults.strict = False
    group = game.db.load(["art/bb.png", "art/notes.psd", "../x.png"], "art/a.png")
    frames_until(game, lambda: group.done)
    assert "Did you mean 'art/b.png'" in str(group.failures["art/bb.png"])
    assert (group.status.failed, game.faults.count, regions(game)) == (3, 3, 1)


@pytest.mark.parametrize("inline", [False, True])
def test_a_group_can_be_cancelled_from_its_own_progress(game, inline):
    group = game.db.load("art/*").then(lambda _: pytest.fail("It was cancelled"))
    group.status.watch("loaded", lambda loaded: loaded == 4 and group.cancel())
    group.finish() if inline else frames_until(game, lambda: not group.alive)
    game.step()
    assert (group.alive, group.done, regions(game)) == (False, False, 0)


def test_a_games_own_kind_is_read_on_a_worker_after_what_it_needs(game):
    class NoteManager(ResourceManager):
        def read(self, name):
            return threading.current_thread()

        def needs(self, data):
            return ["art/b.png", "art/notes.psd"]

        def make(self, name, data):
            return data is threading.current_thread(), "art/b.png" in game.images

    game.db.kinds.add(AssetKind("note", (".psd",), manager=NoteManager))
    group = game.db.load("art/notes.psd")
    frames_until(game, lambda: group.done)
    assert game.db.get(NoteManager).acquire("art/notes.psd") == (False, True)


def test_with_no_make_the_item_is_what_was_read(game):
    class NameManager(ResourceManager):
        def read(self, name):
            return name.upper()

    game.db.kinds.add(AssetKind("name", (".psd",), manager=NameManager))
    game.db.load("art/notes.psd").finish()
    names = game.db.get(NameManager)
    assert (names.acquire("art/notes.psd"), names.acquire("other")) == ("ART/NOTES.PSD", "OTHER")


@pytest.mark.parametrize("meanwhile", ["nothing", "cancel", "use"])
def test_a_large_image_goes_up_over_several_frames(game, folder, meanwhile):
    rows = np.repeat(np.arange(8, dtype=np.uint8) * 30 + 10, 256)
    Image.fromarray(np.tile(rows[:, None], 2048)).save(folder / "assets/big.png")
    group = game.db.load("big.png")
    frames_until(game, lambda: regions(game))
    if meanwhile == "cancel":
        group.cancel()
        assert regions(game) == 0
    elif meanwhile == "nothing":
        assert frames_until(game, lambda: group.done) >= 3
    Sprite("big.png", parent=game.scene, position=(100, 50), size=(80, 80))
    group.finish()
    assert [game.screenshot().getpixel((100, 15 + 10 * n))[0] for n in range(8)] == list(rows[::256])
    assert regions(game) == 1


def test_the_screen_chooses_a_variant_of_the_same_size(folder, open_engine):
    for design, color in (200, (255, 0, 0)), (100, (0, 255, 0)):
        engine = open_engine(folder, overrides={"app.design.width": design})
        assert Sprite("art/a.png", parent=engine.scene, position=(design / 2, design / 4)).size == (4, 4)
        assert engine.screenshot().getpixel((100, 50)) == color


def pack(folder, files):
    with zipfile.ZipFile(folder / "mod.zip", "w", zipfile.ZIP_DEFLATED) as packed:
        for name, data in files.items():
            packed.writestr(name, data)


@pytest.mark.parametrize("top", ["", "assets/"])
def test_a_pack_overrides_assets_and_gives_every_kind(folder, open_engine, top):
    files = {
        "art/a.png": (folder / "assets/art/a@2x.png").read_bytes(),
        "ui/shop.xml": "<Window><Price/></Window>",
        "ui/components/Price.xml": '<Component><Label text="5"/></Component>',
        "translations/de.po": 'msgid "Buy"\nmsgstr "Kaufen"\n',
    }
    pack(folder, {top + name: data for name, data in files.items()})
    settings = {"app.asset_paths": "mod.zip", "preferences.language": "de", "app.asset_density": 2}
    engine = open_engine(folder, render=False, overrides=settings)
    assert [Sprite(f"art/{name}.png", parent=engine.scene).size for name in "ab"] == [(8, 8), (4, 4)]
    assert engine.gui.open("shop").name == "shop"
    assert engine.translations.gettext("Buy") == "Kaufen"
    assert engine.db.assets.names("**/*.xml") == ["ui/components/Price.xml", "ui/shop.xml"]
    unpacked = engine.db.assets.find("ui/shop.xml")
    engine.close()
    assert not unpacked.exists()


@pytest.mark.parametrize("name", ["../a.png", "/a.png", "art\\..\\..\\a.png", "C:a.png"])
def test_a_pack_with_a_path_that_leads_out_is_refused(game, folder, name):
    pack(folder, {name: ""})
    with pytest.raises(AssetError, match=r"mod.zip.*leads out"):
        game.db.assets.add_path("mod.zip")


def test_a_pack_past_the_limit_is_refused_before_unpacking(game, folder, monkeypatch):
    monkeypatch.setattr("coir.db.sources.packs.MAX_PACK_BYTES", 100)
    pack(folder, {"zeros": bytes(101)})
    with pytest.raises(AssetError, match="holds more than"):
        game.db.assets.add_path("mod.zip")


def test_a_group_holds_an_added_image_too(engine):
    (group := engine.db.load("red")).finish()
    assert (group.failures, engine.stats()["db"]["image"]["references"]) == ({}, 1)


def test_a_folder_takes_json_for_a_table_only_among_the_tables(open_engine, game_folder):
    files = {"assets/maps/set.json": '{"type": "tileset"}', "assets/tables/items.json": '[{"id": 1}]'}
    engine = open_engine(game_folder(files), render=False)
    group = engine.db.load("maps", "tables")
    group.finish()
    assert (group.failures, engine.db.resources("table").stats()["items"]) == ({}, 1)
