import random

import numpy as np
import pytest

from coir import Camera, NineSlice, Node, Sprite
from tests.render.pixels import (
    BLACK,
    BLUE,
    LIME,
    RED,
    WHITE,
    add_image,
    add_plain,
    colors_at,
    colors_in,
    ink,
    picture,
)

CORNERS = (45, 55), (55, 55), (45, 45), (55, 45)


@pytest.fixture
def quarters(screen):
    image = add_image(screen, "quarters", [[RED, LIME], [BLUE, WHITE]])
    return Sprite(image, parent=screen.scene, position=(50, 50), size=(20, 20), filter="nearest")


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("rotation", 0, [RED, LIME, BLUE, WHITE]),
        ("rotation", 90, [BLUE, RED, WHITE, LIME]),
        ("rotation", -450, [LIME, WHITE, RED, BLUE]),
        ("flip_x", True, [LIME, RED, WHITE, BLUE]),
        ("flip_y", True, [BLUE, WHITE, RED, LIME]),
        ("scale", (-1, 1), [LIME, RED, WHITE, BLUE]),
    ],
)
def test_images_are_upright_turn_clockwise_and_mirror(screen, quarters, name, value, expected):
    setattr(quarters, name, value)
    assert colors_at(screen, *CORNERS) == expected


@pytest.mark.parametrize(
    ("properties", "box"),
    [
        ({}, (40, 40, 60, 60)),
        ({"anchor": (0, 1)}, (50, 30, 70, 50)),
        ({"anchor": (0, 0), "flip_x": True}, (50, 50, 70, 70)),
        ({"anchor": (0, 0), "rotation": 90, "scale": (2, 1)}, (50, 10, 70, 50)),
        ({"size": (6, 40)}, (47, 30, 53, 70)),
        ({"scale": 0}, None),
        ({"size": (-5, 5)}, None),
    ],
)
def test_a_sprite_covers_exactly_its_box(screen, properties, box):
    Sprite("red", parent=screen.scene, position=(50, 50), **properties)
    assert ink(screen) == box


def test_children_follow_their_ancestors_but_not_their_flips(screen):
    top = Sprite("red", parent=screen.scene, position=(50, 80), size=(0, 0), rotation=90, flip_x=True)
    Sprite("blue", parent=Node(parent=top, x=10, scale=(2, 1)), position=(15, 5))
    assert ink(screen) == (45, 20, 65, 60)


def test_the_deepest_tree_is_drawn(screen):
    node = screen.scene
    for _ in range(2046):
        node = Node(parent=node, x=1 / 32)
    Sprite("red", parent=node, position=(2 / 32, 50))
    assert ink(screen) == (54, 40, 74, 60)


def test_nearest_keeps_hard_edges_where_linear_blends(screen, quarters):
    assert colors_in(picture(screen)) == {BLACK, RED, LIME, BLUE, WHITE}
    quarters.filter = "linear"
    assert len(colors_in(picture(screen))) > 20


def test_colour_opacity_and_visibility_are_inherited(screen):
    parent = Node(parent=screen.scene, color=(255, 128, 0), opacity=0.5)
    Sprite("white", parent=Node(parent=parent), position=(50, 50), color=(128, 255, 255), opacity=0.5)
    assert picture(screen)[50, 50] == pytest.approx((32, 32, 0), abs=1)
    parent.visible = False
    assert ink(screen) is None


@pytest.mark.parametrize("opacity", [1, 0.5])
@pytest.mark.parametrize(
    ("blend", "mix"),
    [
        ("normal", lambda below, above: above),
        ("add", lambda below, above: below + above),
        ("multiply", lambda below, above: below * above / 255),
        ("screen", lambda below, above: below + above - below * above / 255),
    ],
)
def test_each_blend_mode_follows_its_formula(screen, blend, mix, opacity):
    below, above = np.array((100, 40, 200)), np.array((60, 200, 30))
    Sprite("white", parent=screen.scene, position=(50, 50), color=below)
    Sprite("white", parent=screen.scene, position=(50, 50), color=above, blend=blend, opacity=opacity)
    assert picture(screen)[50, 50] == pytest.approx(below + (mix(below, above) - below) * opacity, abs=1.5)


def test_the_colour_of_clear_pixels_never_shows_when_scaled(screen):
    screen.variables["app.background"] = "white"
    image = add_image(screen, "edge", [[(255, 255, 255, 255), (0, 90, 0, 0)]])
    Sprite(image, parent=screen.scene, position=(100, 50), scale=37.3, rotation=20)
    assert picture(screen).min() >= 254


@pytest.mark.parametrize("filter", ["linear", "nearest"])
def test_no_seam_opens_between_tiles_at_a_fractional_zoom_and_offset(screen, filter):
    chance = random.Random(2)
    Sprite(add_plain(screen, "left", (8, 8), "red"), parent=screen.scene, visible=False)
    camera = Camera(parent=screen.scene)
    tile = add_plain(screen, "tile", (2, 2), (255, 255, 255, 128))  # So that an overlap shows too.
    for x in range(-60, 60):
        for y in range(-30, 30):
            Sprite(tile, parent=camera, position=(30000 + 2 * x, 30000 + 2 * y), filter=filter)
    Sprite(add_plain(screen, "right", (8, 8), "red"), parent=screen.scene, visible=False)
    for _ in range(25):
        camera.zoom = chance.uniform(1, 2)
        camera.focus = 30000 + chance.uniform(-3, 3), 30000 + chance.uniform(-3, 3)
        assert (picture(screen) == 128).all()


@pytest.fixture
def frame(screen):
    """7x9, with a red border of 2 round a blue middle, between lime neighbours on its page."""
    pixels = np.full((9, 7, 3), RED)
    pixels[2:-2, 2:-2] = BLUE
    images = add_plain(screen, "a", (5, 9), "lime"), add_image(screen, "frame", pixels)
    for image in *images, add_plain(screen, "b", (5, 9), "lime"):
        Sprite(image, parent=screen.scene, visible=False)
    return "frame"


def test_a_nine_slice_keeps_its_borders_and_stretches_its_middle(screen, frame):
    NineSlice(frame, parent=screen.scene, insets=2, size=(61, 33), anchor=(0, 0), position=(10, 10))
    expected = np.zeros((200, 100, 3))
    expected[10:71, 10:43], expected[12:69, 12:41] = RED, BLUE
    assert (picture(screen) == expected).all()


def test_insets_go_left_bottom_right_top(screen):
    pixels = np.full((9, 9, 3), RED)
    pixels[4:-2, 1:-3] = BLUE
    image = add_image(screen, "uneven", pixels)
    NineSlice(image, parent=screen.scene, insets=np.array([1, 2, 3, 4]), size=(50, 50), anchor=(0, 0))
    expected = np.full((50, 50, 3), RED)
    expected[1:-3, 2:-4] = BLUE
    assert (picture(screen)[:50, :50] == expected).all()


def test_nothing_bleeds_into_a_nine_slice_from_its_neighbours(screen, frame):
    NineSlice(
        frame, parent=screen.scene, insets=2, size=(13.3, 9.7), position=(99.4, 50.3), scale=6.37, rotation=7
    )
    assert colors_in(picture(screen)) == {BLACK, RED, BLUE}


def test_a_nine_slice_smaller_than_its_borders_stays_in_its_box(screen, frame):
    NineSlice(frame, parent=screen.scene, insets=2, size=(2, 3), position=(50, 50), scale=10, opacity=0.6)
    assert ink(screen) == (40, 35, 60, 65)
    assert colors_in(picture(screen)) == {BLACK, (153, 0, 0)}
