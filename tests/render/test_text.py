import numpy as np
import pytest

from coir import Label, Node, ScaleTo, TextNode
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


def test_an_outline_lies_evenly_round_the_letters(screen):
    label = Label("H", parent=screen.scene, position=(100, 50), font_size=60, text_color="blue")
    plain, letters = ink(screen), picture(screen)[..., 2] == 255
    label.outline_width, label.outline_color = 5, "red"
    assert np.subtract(ink(screen), plain) == pytest.approx([-5, -5, 5, 5], abs=1)
    assert colors_in(picture(screen)[letters]) == {(0, 0, 255)}
    assert tuple(picture(screen)[plain[0] - 3, 50]) == (255, 0, 0)


def test_a_shadow_falls_by_its_offset_and_fades_by_its_blur(screen):
    label = Label("H", parent=screen.scene, position=(100, 50), font_size=60)
    plain = ink(screen)
    label.text_shadow_color, label.text_shadow_offset = "red", (4, 6)
    assert np.subtract(ink(screen), plain).tolist() == [0, -6, 4, 0]
    label.text_shadow_blur = 6
    assert ink(screen)[1] < plain[1] - 10


def test_the_alpha_of_the_text_colour_shows_what_is_behind(screen):
    Label("H", parent=screen.scene, position=(100, 50), font_size=60, text_color="#ff000080")
    assert picture(screen).max(axis=(0, 1)).tolist() == [128, 0, 0]


def test_labels_drawn_together_look_as_they_do_when_drawn_one_by_one(screen):
    def pictured(*, step):
        screen.scene.clear()
        for number, text in enumerate(["One", "", "漢 e\u0301\nאבג", " ", "Wavy 12"]):
            place = 25 + number * 35, 50
            Label(text, parent=screen.scene, position=place, font_size=12 + number, outline_width=number % 3)
            if step:
                screen.step()
        return picture(screen)

    assert np.array_equal(pictured(step=False), pictured(step=True))


def test_a_text_node_shows_a_block_as_a_label_does(screen):
    label = Label("Same", parent=screen.scene, position=(100, 50))
    expected, node = picture(screen), TextNode(parent=screen.scene, position=(100, 50))
    node.show(label.block)
    label.destroy()
    assert node.size == label.size
    assert np.array_equal(picture(screen), expected)
