import numpy as np
import pytest

from coir import Label, Node, ScaleTo
from tests.render.pixels import colors_in, ink, picture


def test_text_is_upright_inside_its_box_and_takes_its_colour(screen):
    label = Label("L", parent=screen.scene, position=(100, 50), font_size=60, color="red")
    (left, bottom, right, top), box = ink(screen), label.world_bounds
    assert box.x <= left < right <= box.right
    assert box.y <= bottom < top <= box.top
    red = picture(screen)[..., 0]
    assert red[right - 2, bottom + 1] == red[left + 2, top - 2] == 255
    assert red[right - 2, top - 2] == 0
    assert {color[1:] for color in colors_in(picture(screen))} == {(0, 0)}


@pytest.mark.parametrize("how", ["from the start", "by an action", "by a new parent"])
def test_scaled_text_is_as_sharp_as_text_of_that_size(screen, how):
    large = Label("Sharp", parent=screen.scene, position=(100, 50), font_size=60)
    expected = picture(screen)
    large.destroy()
    holder = Node(parent=screen.scene, position=(100, 50), scale=1 if how == "by an action" else 5)
    label = Label("Sharp", parent=screen.scene if how == "by a new parent" else holder, font_size=12)
    screen.step()
    label.parent = holder
    holder.run(ScaleTo(5, 0.1))
    for _ in range(9):
        screen.step()
    assert np.abs(picture(screen) - expected).max() <= 2


def test_text_is_as_sharp_on_a_dense_display(screen, open_engine):
    dense = open_engine(
        overrides={"app.design.width": 100, "app.design.height": 50, "app.background": "black"}
    )
    Label("Sharp", parent=dense.scene, position=(50, 25), font_size=20)
    Label("Sharp", parent=screen.scene, position=(100, 50), font_size=40)
    assert np.abs(picture(dense) - picture(screen)).max() <= 2


def test_text_between_pixels_is_not_blurred(screen):
    label = Label("Sharp", parent=screen.scene, position=(20, 20), anchor=(0, 0))
    expected = picture(screen)
    label.position = 20.3, 19.8
    assert np.abs(picture(screen) - expected).max() <= 1


def test_new_text_replaces_the_old(screen):
    label = Label("Wide text", parent=screen.scene, position=(100, 50))
    wide = ink(screen)
    label.text = "i"
    assert wide[0] + 30 < ink(screen)[0]
    label.text = " "
    assert ink(screen) is None


@pytest.mark.parametrize(("align", "third"), [("left", 0), ("center", 1), ("right", 2)])
def test_lines_align_to_each_other(screen, align, third):
    Label("mmmmmmm\ni", parent=screen.scene, position=(100, 50), align=align)
    assert np.nonzero(picture(screen)[:, :48, 0])[0].mean() // 67 == third
