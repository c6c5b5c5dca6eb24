import numpy as np
import pytest

from coir import Node, Sprite, TouchBegan
from coir.platform.messages import RawTouch
from coir.testing import Pilot
from tests.conftest import with_squares
from tests.render.pixels import ink, picture


def fitted(open_engine, fit, size):
    design = {"app.design.width": 100, "app.design.height": 100, "app.design.fit": fit}
    return with_squares(open_engine(size=size, overrides=design | {"app.background": "black"}))


@pytest.mark.parametrize(
    ("fit", "size", "square", "all_of_it"),
    [
        ("show_all", (100, 100), (90, 40, 110, 60), (50, 0, 150, 100)),
        ("no_border", (100, 100), (80, 30, 120, 70), (0, 0, 200, 100)),
        ("fixed_width", (100, 50), (80, 80, 120, 100), (0, 0, 200, 100)),
        ("fixed_height", (200, 100), (40, 40, 60, 60), (0, 0, 200, 100)),
    ],
)
def test_each_fit_policy_places_the_design_area(open_engine, fit, size, square, all_of_it):
    engine = fitted(open_engine, fit, (200, 100))
    sprite = Sprite("red", parent=engine.scene, position=(50, 50))
    assert engine.scene.size == size
    assert ink(engine) == square
    sprite.scale = 100
    assert ink(engine) == all_of_it


def test_resizing_leaves_nothing_in_the_bars(open_engine):
    engine = fitted(open_engine, "show_all", (200, 100))
    Sprite("red", parent=engine.scene, scale=100)
    engine.step()
    Pilot(engine).resize(80, 120)
    assert picture(engine).shape == (80, 120, 3)
    assert ink(engine) == (0, 20, 80, 100)


@pytest.mark.parametrize(("fit", "size"), [("show_all", (161, 125)), ("no_border", (137, 90))])
def test_drawing_and_input_agree_at_fractional_scales(open_engine, fit, size):
    engine = fitted(open_engine, fit, size)
    clip = Node(
        parent=engine.scene, position=(47.3, 52.1), rotation=21, scale=(1.3, 0.9), size=(22, 70), clip=True
    )
    sprite = Sprite("red", parent=clip, position=(3, 1), rotation=-50, anchor=(0.3, 0.6))
    touched = []
    sprite.on(TouchBegan, touched.append)
    lit = picture(engine)[..., 0] > 0
    row, column = np.argwhere(lit).mean(axis=0).astype(int)[::-1]
    for x, y in [(x, row) for x in range(size[0])] + [(column, y) for y in range(size[1])]:
        touched.clear()
        for phase in "down", "up":
            engine.inbox.put(RawTouch(phase, 0, (x + 0.5, y + 0.5)))
        engine.step()
        assert bool(touched) == lit[x, y], (x, y)
