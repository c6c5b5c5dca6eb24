"""Kinds of node that are written with `coir.scene.custom` alone. The wheel is the manual's own example."""

import math

import pytest
from PIL import Image as Picture

from coir import BadValueError, Camera, FilesSaved, Node, Sprite, Tap, UnknownNameError
from coir.scene.custom import (
    Drawing,
    before_draw,
    every_frame,
    image_quads,
    panel_quad,
    set_quads,
    shape_quad,
    show_mesh,
    stage_of,
    visible_area,
)
from coir.testing import Pilot
from tests.docs.blocks import ROOT, blocks_in
from tests.render.pixels import BLACK, BLUE, LIME, RED, colors_at, ink

SOURCE = blocks_in(ROOT / "docs" / "custom-nodes.md")[0].text.partition("\nwheel = ")[0]
exec(SOURCE, example := {"__name__": __name__})
Wheel = example["Wheel"]


@pytest.fixture
def screen(screen):
    screen.variables["app.background"] = "black"
    return screen


def test_a_custom_node_draws_its_quads_and_animates_them(screen):
    Wheel("red", 2, 20, parent=screen.scene, position=(100, 50), speed=math.pi / 2)
    assert ink(screen) == (60, 40, 140, 60)
    assert colors_at(screen, (130, 50), (100, 50), (70, 50)) == [RED, BLACK, RED]
    for _ in range(10):
        screen.step(0.1)
    assert ink(screen) == (90, 10, 110, 90)


def test_it_is_painted_in_tree_order_in_the_same_draw_call(screen):
    wheel = Wheel("red", 2, 20, parent=screen.scene, position=(100, 50))
    Sprite("lime", parent=wheel, x=30)
    Sprite("blue", parent=wheel, x=-20, z=-1)
    assert colors_at(screen, (130, 50), (75, 50), (85, 50)) == [LIME, RED, BLUE]
    assert screen.stats()["render"]["draw_calls"] == 1


def test_it_takes_the_touches_that_it_chooses_inside_its_box(screen):
    wheel, taps = Wheel("red", 2, 20, parent=screen.scene, position=(100, 50), speed=0), []
    wheel.on(Tap, lambda tap: taps.append(tap.position))
    for point in (130, 50), (100, 50), (180, 50):
        Pilot(screen).tap(point)
    assert taps == [(130, 50)]


def test_it_is_culled_off_screen_and_drawn_again_in_view(screen):
    camera = Camera(parent=screen.scene)
    for n in range(1100):
        Wheel("red", 2, 20, parent=camera, position=(100 + 300 * n, 50), speed=0)
    for _ in range(3):
        screen.step()
    camera.focus = 100 + 300 * 900, 50
    assert ink(screen) == (60, 40, 140, 60)
    assert screen.stats()["render"]["quads"] < 100


def test_it_follows_a_replaced_image(open_engine, tmp_path):
    (tmp_path / "assets").mkdir()
    Picture.new("RGB", (20, 20), "red").save(tmp_path / "assets" / "part.png")
    engine = open_engine(tmp_path, overrides={"app.background": "black"})
    Wheel("part.png", 1, 20, parent=engine.scene, position=(100, 50), speed=0)
    assert ink(engine) == (120, 40, 140, 60)
    Picture.new("RGB", (40, 10), "blue").save(tmp_path / "assets" / "part.png")
    engine.events.emit(FilesSaved((tmp_path / "assets" / "part.png",)))
    assert (ink(engine), colors_at(engine, (150, 50))) == ((120, 45, 160, 55), [BLUE])


def test_it_frees_its_mesh_when_destroyed_or_when_its_constructor_fails(screen):
    screen.images.acquire("red")
    before = screen.stats()["render"]["meshes"]
    Wheel("red", 2, 20, parent=screen.scene).destroy()
    with pytest.raises(UnknownNameError):
        Wheel("red", 2, 20, parent=screen.scene, sped=1)
    screen.step()
    assert (screen.scene.children, screen.stats()["render"]["meshes"]) == ([], before)


def test_image_quads_put_a_trimmed_frame_where_a_sprite_does(open_engine, tmp_path):
    (tmp_path / "assets").mkdir()
    Picture.new("RGB", (10, 6), "red").save(tmp_path / "assets" / "parts.png")
    (tmp_path / "assets" / "parts.json").write_text(
        '{"meta": {"image": "parts.png"}, "frames": {"arm": {"frame": {"x": 0, "y": 0, "w": 10, "h": 6},'
        '"trimmed": true, "spriteSourceSize": {"x": 4, "y": 2, "w": 10, "h": 6},'
        '"sourceSize": {"w": 30, "h": 20}}}}'
    )
    engine = open_engine(tmp_path, overrides={"app.background": "black"})
    sprite = Sprite("parts.json#arm", parent=engine.scene, position=(50, 80), anchor=(0, 0), rotation=90)
    expected = ink(engine)
    sprite.visible = False
    node = Drawing(parent=engine.scene)
    set_quads(node, image_quads(stage_of(node).images.acquire("parts.json#arm"), (50, 80, 0, 1, -1, 0)))
    assert ink(engine) == expected == (62, 66, 68, 76)


def test_plain_nodes_can_share_a_mesh(screen):
    first = screen.stage.meshes.add([shape_quad((*LIME, 255), (0, 0, 0, 0), 0, 0)], 1)
    for x in 50, 150:
        show_mesh(Node(parent=screen.scene, position=(x, 50), size=(10, 10)), first, 1)
    assert colors_at(screen, (50, 50), (100, 50), (150, 50)) == [LIME, BLACK, LIME]


def test_plain_shapes_can_lie_anywhere_in_the_box(screen):
    dashes = Drawing(parent=screen.scene, position=(100, 50), size=(30, 10))
    lime = *LIME, 255
    set_quads(dashes, [panel_quad(lime, lime, 0, 0, edges) for edges in ((0, 0, -20, 0), (20, 0, 0, 0))])
    assert colors_at(screen, (90, 50), (100, 50), (110, 50)) == [LIME, BLACK, LIME]


def test_wrong_quads_are_refused_and_the_old_ones_stay(screen):
    wheel = Wheel("red", 1, 20, parent=screen.scene, position=(100, 50))
    with pytest.raises(BadValueError, match="is not quads"):
        set_quads(wheel, [(1, 2, 3)])
    with pytest.raises(BadValueError, match="Drawing"):
        set_quads(Sprite("red", parent=wheel, visible=False), [])
    assert ink(screen) == (120, 40, 140, 60)


def test_every_frame_follows_the_clock_of_the_node_and_ends_with_it(engine):
    in_scene, in_interface, times = Node(parent=engine.scene), Node(parent=engine.stage.interface), []
    for node in in_scene, in_interface:
        every_frame(node, times.append)
    engine.step(0.05)
    engine.pause()
    engine.step(0.05)
    every_frame(in_scene, lambda dt: in_interface.destroy())
    engine.step(0.05)
    assert times == [0.05, 0.05, 0, 0.05]


def test_a_camera_sees_what_a_newer_node_did_in_the_same_frame(engine):
    camera = Camera(parent=engine.scene)
    camera.follow(runner := Node(parent=camera))
    every_frame(runner, lambda dt: setattr(runner, "x", runner.x + 10))
    engine.step()
    assert camera.focus == (10, 0)


def test_before_draw_is_told_of_changes_and_can_ask_what_is_in_view(screen):
    node, seen = Node(parent=screen.scene), []
    before_draw(node, lambda changed: seen.append((changed, visible_area(node))))
    screen.step()
    screen.step()
    node.x = 30
    screen.screenshot()
    assert seen == [(True, (0, 0, 200, 100)), (False, (0, 0, 200, 100)), (True, (-30, 0, 170, 100))]
