"""A software driver gets only the parts of the shaders that a frame needs, and paints the same picture."""

import numpy as np
import pytest
from PIL import Image

from coir import Arc, Label, Node, Particles, Rectangle, Sprite
from coir.backends.opengl import program

ADDITIONS = (
    lambda **place: Label("Gold 120", **place),
    lambda **place: Sprite("veil", rotation=20, **place),
    lambda **place: Sprite("veil", blend="add", **place),
    lambda **place: Particles(**place),
    lambda **place: Particles(image="veil", **place),
    lambda **place: Sprite("veil", parent=Node(size=(30, 20), clip=True, rotation=30, **place)),
    lambda **place: Rectangle((50, 30), radius=8, fill="#3080ff90", stroke="red", stroke_width=2, **place),
    lambda **place: Arc(20, sweep=200, **place),
    lambda **place: Sprite("veil", blend="multiply", **place),
    lambda **place: Sprite("veil", blend="screen", **place),
)


def pictures(engine):
    """Each addition alone and then all together, on the background and on transparency."""
    engine.images.add("veil", Image.new("RGBA", (40, 40), (250, 120, 30, 140)))
    engine.variables["app.background"] = "#406080"
    for group in [*zip(ADDITIONS), ADDITIONS]:
        engine.scene.clear()
        for index, add in enumerate(group):
            add(parent=engine.scene, position=(50 + 15 * index, 50))
        engine.step(0.3)
        yield np.asarray(engine.screenshot())
        yield np.asarray(engine.screenshot((0, 0, 200, 100)).convert("RGBa"))


@pytest.fixture
def as_on_a_card(open_engine, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(program, "_SOFTWARE_DRIVERS", ())
        return open_engine(repeatable=True)


def test_the_lean_shaders_paint_what_the_whole_ones_do(open_engine, as_on_a_card):
    for lean, whole in zip(pictures(open_engine(repeatable=True)), pictures(as_on_a_card), strict=True):
        assert np.abs(lean.astype(int) - whole).max() <= 1


def test_a_graphics_card_compiles_nothing_during_the_game(as_on_a_card, monkeypatch):
    monkeypatch.setattr(program, "Program", None)
    assert len({each.tobytes() for each in pictures(as_on_a_card)}) > len(ADDITIONS)
