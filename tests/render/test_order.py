import random

import pytest

from coir import Circle, Label, NineSlice, Node, Rectangle, Sprite, UsageError
from tests.render.pixels import BLACK, BLUE, LIME, RED, WHITE, add_plain, colors_at, ink, picture

MIDDLE = (50, 50)


def test_higher_z_is_in_front_and_then_the_newer(screen):
    red = Sprite("red", parent=screen.scene, position=MIDDLE, z=1)
    Sprite("lime", parent=screen.scene, position=MIDDLE)
    Sprite("blue", parent=screen.scene, position=MIDDLE)
    assert colors_at(screen, MIDDLE) == [RED]
    red.z = 0
    assert colors_at(screen, MIDDLE) == [BLUE]


def test_a_child_with_negative_z_is_behind_its_parent_but_not_behind_its_uncle(screen):
    Sprite("blue", parent=screen.scene, position=MIDDLE, scale=3)
    parent = Sprite("red", parent=screen.scene, position=MIDDLE)
    Sprite("lime", parent=parent, z=-5, scale=2)
    assert colors_at(screen, MIDDLE, (65, 50), (75, 50)) == [RED, LIME, BLUE]


def test_z_counts_only_among_siblings(screen):
    Sprite("red", parent=Node(parent=screen.scene), position=MIDDLE, z=100)
    Sprite("blue", parent=screen.scene, position=MIDDLE)
    assert colors_at(screen, MIDDLE) == [BLUE]


def test_a_reparented_node_is_the_newest_child_and_moves_with_its_new_parent(screen):
    red = Sprite("red", parent=screen.scene, position=MIDDLE)
    layer = Node(parent=screen.scene, x=100)
    Sprite("blue", parent=layer, position=MIDDLE)
    assert colors_at(screen, MIDDLE, (150, 50)) == [RED, BLUE]
    red.parent = layer
    assert colors_at(screen, MIDDLE, (150, 50)) == [BLACK, RED]


def test_batching_never_changes_the_picture(screen):
    """A clip that cuts nothing gives each node a draw call of its own."""
    chance = random.Random(1)
    add_plain(screen, "glass", (30, 30), (200, 120, 40, 130))
    makers = [
        lambda **p: Sprite("glass", **p),
        lambda **p: NineSlice("blue", size=(33, 21), **p),
        lambda **p: Circle(14, fill="teal", **p),
        lambda **p: Label("Ag", **p),
    ]
    layers = [
        Node(parent=screen.scene, size=(200, 100), anchor=(0, 0), z=chance.randint(-2, 2)) for _ in range(40)
    ]
    for layer in layers:
        chance.choice(makers)(
            parent=layer,
            position=(chance.uniform(60, 140), chance.uniform(30, 70)),
            blend=chance.choice(["normal", "add", "multiply", "screen"]),
            opacity=0.8,
        )
    together = picture(screen)
    assert screen.stats()["render"]["draw_calls"] == 1
    for layer in layers:
        layer.clip = True
    assert (picture(screen) == together).all()
    assert screen.stats()["render"]["draw_calls"] > 40


def test_a_clip_cuts_its_children_and_nothing_after_them(screen):
    window = Node(parent=screen.scene, position=MIDDLE, size=(30, 10), clip=True)
    Sprite("red", parent=window, scale=9, z=-1)
    assert ink(screen) == (35, 45, 65, 55)
    Sprite("blue", parent=screen.scene, position=(150, 50))
    assert colors_at(screen, (150, 50)) == [BLUE]


def test_nested_clips_leave_what_both_cover(screen):
    outer = Node(parent=screen.scene, position=MIDDLE, size=(40, 40), clip=True)
    inner = Node(parent=outer, position=(20, 20), size=(40, 40), clip=True)
    Sprite("red", parent=inner, scale=9)
    assert ink(screen) == (50, 50, 70, 70)
    Sprite("blue", parent=outer, position=(-20, -20))
    assert colors_at(screen, (35, 35), (25, 25), (60, 60)) == [BLUE, BLACK, RED]


def test_a_rotated_clip_cuts_along_its_own_edges(screen):
    window = Node(parent=screen.scene, position=MIDDLE, size=(40, 40), rotation=45, clip=True)
    Sprite("white", parent=window, scale=9)
    assert colors_at(screen, (74, 50), (50, 74), (68, 68), (32, 32)) == [WHITE, WHITE, BLACK, BLACK]


def test_a_clip_that_moves_leaves_no_trace(screen):
    window = Rectangle((20, 20), parent=screen.scene, position=MIDDLE, clip=True)
    Sprite("red", parent=window, scale=20)
    screen.step()
    window.x = 120
    assert ink(screen) == (110, 40, 130, 60)
    window.visible = False
    assert ink(screen) is None


def test_clips_nest_255_deep_and_no_deeper(screen):
    node = Node(parent=screen.scene, position=MIDDLE)
    for _ in range(255):
        node = Node(parent=node, size=(10, 10), clip=True)
    sprite = Sprite("red", parent=node)
    assert ink(screen) == (45, 45, 55, 55)
    sprite.clip = True
    with pytest.raises(UsageError, match="255 clips"):
        screen.step()
    sprite.clip = False
    assert ink(screen) == (45, 45, 55, 55)
