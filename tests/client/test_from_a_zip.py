import shutil
import tempfile

from tests.client.conftest import arrive


def tour(play, **settings):
    """Screenshots of the menus and of a battle, in German, and what the data managers then hold."""
    engine, pilot = play("lobby", render=True, size=(180, 320), preferences__language="de", **settings)
    screens = [engine.screenshot().tobytes()]
    pilot.tap("lobby/shop")
    engine.step(0.3)
    screens.append(engine.screenshot().tobytes())
    pilot.tap("shop/back")
    pilot.tap("lobby/play")
    arrive(engine, "battle")
    for _ in range(10):
        engine.step(0.2)
    screens.append(engine.screenshot().tobytes())
    assert engine.sound.music.alive
    assert engine.translations.language == "de"
    return engine, screens, engine.stats()["db"]


def test_the_demo_plays_from_a_zip_as_from_its_folder_and_unpacks_nothing(play, demo, tmp_path, monkeypatch):
    def files():
        return {path for path in demo.rglob("*") if "__pycache__" not in path.parts}

    engine, screens, held = tour(play)
    engine.close()
    shutil.make_archive(demo / "all", "zip", demo / "assets")
    shutil.rmtree(demo / "assets")
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    before = files()

    engine, packed_screens, packed_held = tour(play, app__asset_paths="all.zip")
    assert [packed == plain for packed, plain in zip(packed_screens, screens, strict=True)] == [True] * 3
    assert len(set(screens)) == 3
    assert packed_held == held
    assert (files(), [*temporary.rglob("*")]) == (before, [])
