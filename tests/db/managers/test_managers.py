import pytest
from PIL import Image

from coir import AssetError, Manager, ResourceManager, Sprite, UsageError


class WordManager(ResourceManager):
    unused_bytes = 4

    def __init__(self):
        self.log = []

    def load(self, name):
        self.log.append(f"+{name}")
        return name

    def unload(self, item):
        self.log.append(f"-{item}")

    def weigh(self, item):
        return len(item)


def test_an_item_is_loaded_once_and_counted(engine):
    words = engine.db.get(WordManager)
    assert words.acquire("large") == engine.db.get(WordManager).acquire("large")
    assert engine.stats()["db"]["word"] == {"items": 1, "unused": 0, "references": 2, "bytes": 5}
    words.release("large")
    assert words.log == ["+large"]
    words.release("large")
    assert words.log == ["+large", "-large"]
    with pytest.raises(UsageError, match="released more often"):
        words.release("large")


def test_the_longest_unused_goes_first_when_the_budget_is_passed(engine):
    words = engine.db.get(WordManager)
    for name in "aa", "bb", "aa", "cc":
        words.release(words.acquire(name))
    assert words.log == ["+aa", "+bb", "+cc", "-bb"]


def test_an_item_can_release_another_as_the_engine_closes(engine):
    class Phrases(WordManager):
        def load(self, name):
            return name if name == "word" else self.acquire("word") + "s"

        def unload(self, item):
            super().unload(item)
            if item == "words":
                self.release("word")

    phrases = engine.db.get(Phrases)
    phrases.acquire("phrase")
    engine.close()
    assert phrases.log == ["-words", "-word"]


def test_managers_update_while_paused_and_stop_newest_first_with_the_older_in_reach(engine):
    log = []

    class Old(Manager):
        def start(self):
            log.append("start old")

        def update(self, dt):
            log.append("update old")

        def stop(self):
            log.append("stop old")

    class New(Manager):
        def start(self):
            self.old = engine.db.get(Old)

        def stop(self):
            log.append(engine.db.get(Old) is self.old)

    engine.db.get(New)
    engine.pause()
    engine.step()
    with pytest.raises(UsageError, match="already"):
        engine.db.add(Old())
    engine.close()
    assert log == ["start old", "update old", True, "stop old"]


def test_managers_that_start_each_other_are_named(engine):
    hen = type("Hen", (Manager,), {"start": lambda _: engine.db.get(egg)})
    egg = type("Egg", (Manager,), {"start": lambda _: engine.db.get(hen)})
    with pytest.raises(UsageError, match="Hen -> Egg -> Hen"):
        engine.db.get(hen)


@pytest.fixture
def folder(game_folder):
    folder = game_folder({"assets/art/broken.png": "not a picture"})
    Image.new("RGB", (8, 4), "red").save(folder / "assets/art/hero.png")
    return folder


def test_an_image_is_found_by_either_slash_or_an_absolute_path(folder, open_engine):
    engine = open_engine(folder, render=False)
    for name in "art/hero.png", "art\\hero.png", str(folder / "assets/art/hero.png"):
        assert Sprite(name, parent=engine.scene).size == (8, 4)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("art/heor.png", "Did you mean 'art/hero.png'"),
        ("../a.png", "leads out of"),
        ("art/broken.png", "broken.png"),
    ],
)
def test_a_bad_image_fails_a_test_and_is_a_placeholder_for_a_player(folder, open_engine, name, message):
    with pytest.raises(AssetError, match=message):
        Sprite(name, parent=open_engine(folder, render=False).scene)
    engine = open_engine(folder, render=False, strict=False)
    assert [Sprite(name, parent=engine.scene).size for _ in range(2)] == [(64, 64)] * 2
    assert engine.faults.count == 1


def test_unused_images_leave_the_atlas_when_the_budget_falls(engine):
    Sprite("red", parent=engine.scene).destroy()
    kept = engine.stats()["render"]["atlas_regions"]
    engine.variables["app.unused_image_mb"] = 0
    assert engine.stats()["render"]["atlas_regions"] == kept - 1
    assert Sprite("red", parent=engine.scene).size == (20, 20)


def test_a_removed_image_stays_with_its_sprites_and_then_frees_its_name(screen):
    sprite = Sprite("red", parent=screen.scene, position=(100, 50))
    screen.images.remove("red")
    assert screen.screenshot().getpixel((100, 50)) == (255, 0, 0)
    with pytest.raises(UsageError, match="in use"):
        screen.images.add("red", Image.new("RGB", (2, 2)))
    sprite.destroy()
    assert Sprite(screen.images.add("red", Image.new("RGB", (2, 2))), parent=screen.scene).size == (2, 2)
