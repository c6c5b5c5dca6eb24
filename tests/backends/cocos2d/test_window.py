"""A Coir game inside cocos2d's Director."""

import os
import subprocess
import sys

import pytest
from PIL import Image, ImageChops

from coir import Rectangle, Sprite, UsageError
from tests.backends.markers import needs_cocos2d

pytestmark = needs_cocos2d
RED, LIME, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)


@pytest.fixture
def cocos(screen):
    """Imported after an engine, which tells pyglet that there is no display."""
    import cocos

    screen.variables["features.debugger"] = False
    return cocos


@pytest.fixture
def director(cocos):
    return cocos.director.director


@pytest.fixture
def add_native(cocos, director):
    def add(color, box, z):
        node = cocos.layer.ColorLayer(*color, 255, *box[2:])
        node.position = box[:2]
        director.scene.add(node, z=z)
        return node

    return add


def colors(engine, *xs, y=50):
    picture = engine.screenshot()
    return [picture.getpixel((x, y)) for x in xs]


def test_there_is_one_scene_with_one_layer(screen, cocos, director):
    Sprite("red", parent=screen.scene)
    screen.step()
    assert director.scene.get_children() == [director.scene.get("coir")]
    assert (isinstance(director.scene.get("coir"), cocos.layer.Layer), director.scene_stack) == (True, [])


def test_native_nodes_lie_below_or_above_by_their_z(screen, add_native):
    screen.variables["app.background"] = "white"
    Rectangle((60, 20), position=(80, 50), fill="lime", parent=screen.scene)
    below, above = add_native(RED, (20, 40, 50, 20), z=-1), add_native(BLUE, (90, 40, 50, 20), z=1)
    white = (255, 255, 255)
    assert colors(screen, 10, 30, 60, 100, 130) == [white, RED, LIME, BLUE, BLUE]
    below.x = 0
    assert colors(screen, 10, 60) == [RED, LIME]
    below.kill(), above.kill()
    assert colors(screen, 10, 30, 60, 100, 130) == [white, white, LIME, LIME, white]


@pytest.mark.parametrize("blend", ["normal", "add", "multiply", "screen"])
def test_each_blend_mode_works_on_native_nodes_as_on_a_background(screen, add_native, blend):
    Sprite("white", position=(100, 50), color=(40, 200, 90), opacity=0.8, blend=blend, parent=screen.scene)
    screen.variables["app.background"] = "#c86432"
    expected = colors(screen, 100)
    screen.variables["app.background"] = "black"
    add_native((200, 100, 50), (0, 0, 200, 100), z=-1)
    assert colors(screen, 100) == expected


def test_native_nodes_are_placed_in_design_units_and_kept_off_the_bars(screen, director, add_native):
    screen.variables["app.design.width"] = screen.variables["app.design.height"] = 50
    assert director.get_window_size() == (50, 50)
    assert director.get_virtual_coordinates(100, 50) == (25, 25)
    add_native(RED, (-50, 0, 75, 50), z=-1)
    add_native(BLUE, (40, 0, 75, 50), z=1)
    assert colors(screen, 48, 52, 98, 102, 132, 148, 152) == [BLACK, RED, RED, BLACK, BLUE, BLUE, BLACK]


def test_native_actions_run_on_game_time(screen, cocos, add_native):
    node = add_native(RED, (0, 0, 10, 10), z=1)
    screen.step()
    node.do(cocos.actions.MoveBy((100, 0), 1))
    screen.step(0.25)
    screen.pause("test")
    screen.step(0.25)
    screen.resume("test")
    screen.clock.scale = 0.5
    screen.step(0.5)
    assert node.x == pytest.approx(50)


def test_a_native_callback_can_change_and_close_the_engine(screen, director, add_native):
    sprite = Sprite("red", position=(100, 50), parent=screen.scene)
    node = add_native(BLUE, (0, 0, 10, 10), z=1)
    node.schedule(lambda dt: sprite.destroy())
    screen.step()
    assert colors(screen, 100) == [BLACK]
    node.schedule(lambda dt: screen.close())
    screen.step()
    assert (screen.closed, director.scene, node.is_running) == (True, None, False)


def test_the_state_that_cocos2d_left_is_restored_and_does_no_harm(screen, cocos, director):
    from pyglet import gl

    names = """BLEND BLEND_SRC_RGB BLEND_DST_RGB BLEND_EQUATION_RGB SCISSOR_TEST SCISSOR_BOX VIEWPORT
    DEPTH_TEST CULL_FACE STENCIL_TEST STENCIL_FUNC COLOR_CLEAR_VALUE COLOR_WRITEMASK CURRENT_PROGRAM
    ACTIVE_TEXTURE VERTEX_ARRAY_BINDING ARRAY_BUFFER_BINDING DRAW_FRAMEBUFFER_BINDING
    READ_FRAMEBUFFER_BINDING TEXTURE_BINDING_2D UNPACK_ROW_LENGTH POLYGON_MODE""".split()  # noqa: SIM905
    seen = []

    class Probe(cocos.cocosnode.CocosNode):
        def draw(self):
            if not seen:
                director.set_depth_test()
                gl.glEnable(gl.GL_CULL_FACE)
                gl.glCullFace(gl.GL_FRONT_AND_BACK)
                gl.glBlendEquation(gl.GL_MIN)
                gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_LINE)
                gl.glPixelStorei(gl.GL_UNPACK_ROW_LENGTH, 3)
            values = {name: (gl.GLfloat * 4)() for name in names}
            for name, value in values.items():
                gl.glGetFloatv(getattr(gl, f"GL_{name}"), value)
            seen.append({name: list(value) for name, value in values.items()} | {"error": gl.glGetError()})

    director.scene.add(Probe(), z=-1), director.scene.add(Probe(), z=1)
    screen.variables["app.background"] = "blue"
    clip = Rectangle((10, 10), position=(100, 50), rotation=45, clip=True, parent=screen.scene)
    Sprite("red", parent=clip)
    assert colors(screen, 100, 109) == [RED, BLUE]
    assert seen == [seen[0] | {"error": 0}] * 2


def test_the_scene_stays_and_ending_it_asks_to_close(screen, cocos, director):
    scene = director.scene
    director.push(cocos.scene.Scene())
    with pytest.raises(UsageError, match="keeps one Scene"):
        screen.step()
    director.pop()
    screen.run(frames=100)
    assert (screen.clock.frame, scene.is_running) == (3, False)


def test_the_demo_is_recorded_on_pyglet_and_replays_to_the_same_picture_on_cocos2d(tmp_path):
    def demo(backend, *options, env=None):
        usual = "demo", "--headless", f"--backend={backend}", f"--screenshot={tmp_path / backend}.png"
        subprocess.run([sys.executable, "-m", "coir", *usual, *options], env=env, check=True)

    playing = "--frames=120", "--set=features.autoplay=true", "--set=app.window.width=240"
    without_cocos2d = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    demo("pyglet", *playing, f"--user-dir={tmp_path}", f"--record={tmp_path / 'run'}", env=without_cocos2d)
    demo("cocos2d", f"--replay={tmp_path / 'run'}")
    with Image.open(tmp_path / "cocos2d.png") as one, Image.open(tmp_path / "pyglet.png") as other:
        assert len(one.getcolors(1 << 24)) > 500
        assert ImageChops.difference(one, other).getbbox() is None
