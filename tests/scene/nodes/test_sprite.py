from pathlib import Path

import pytest
from PIL import Image

from coir import Animate, NineSlice, Node, Sprite, UsageError


@pytest.fixture
def sprite(engine):
    engine.images.keep_unused(0)
    engine.images.add("wide", Image.new("RGBA", (40, 10)))
    return Sprite("red", parent=engine.scene)


def test_a_new_image_brings_its_size_unless_the_sprite_has_its_own(sprite):
    sprite.image = "wide"
    assert sprite.size == (40, 10)
    sprite.size = 5, 5
    sprite.image = "red"
    assert sprite.size == (5, 5)


def test_a_path_and_its_text_are_one_image(engine, sprite, tmp_path):
    path = tmp_path / "hero.png"
    Image.new("RGB", (6, 6)).save(path)
    sprite.image = path
    Sprite(path, parent=engine.scene).run(Animate([path, str(path)], 1))
    NineSlice(path, parent=engine.scene)
    assert (sprite.image, engine.images.stats()["items"]) == (str(path), 1)
    assert Sprite(Path("red"), parent=engine.scene).size == (20, 20)


def test_an_animation_shows_each_frame_at_its_size_and_stays_on_the_last(engine, sprite):
    sprite.run(Animate(["lime", "wide", "blue"], [1, 2, 1]))
    shown = []
    for _ in range(5):
        engine.step(0.9)
        shown.append((sprite.image, sprite.width))
    assert shown == [("lime", 20), ("wide", 40), ("wide", 40), ("blue", 20), ("blue", 20)]
    assert engine.images.stats()["items"] == 1


@pytest.mark.parametrize("end", [Sprite.stop_actions, Sprite.destroy])
def test_an_animation_that_is_ended_leaves_the_frame_on_show_and_holds_no_other(engine, sprite, end):
    sprite.run((Animate(["wide", "lime"], 1) + Animate(["blue"], 1)).forever())
    engine.step(3.5)
    end(sprite)
    assert (sprite.image, sprite.size) == ("wide", (40, 10))
    assert engine.images.stats()["references"] == sprite.alive


def test_a_reversed_animation_runs_backwards(engine, sprite):
    sprite.run(Animate(["lime", "blue"], [1, 3]).reversed())
    engine.step(2.5)
    assert sprite.image == "blue"


def test_only_a_sprite_can_be_animated(engine):
    with pytest.raises(UsageError, match="on a Sprite"):
        Node(parent=engine.scene).run(Animate(["red"], 1))
