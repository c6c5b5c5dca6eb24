"""What is in a window moves in real time, and what is in the scene moves in game time."""

import numpy as np
import pytest

from coir import Animate, Camera, MoveBy, Node, Particles, Sprite, TileMap
from tests.conftest import with_squares
from tests.render.pixels import picture
from tests.tiled import layer, tileset, write_map

PLAIN = {"image": "red", "speed": 20, "speed_variance": 0, "angle": 0, "angle_variance": 0, "start_size": 9}


@pytest.fixture
def game(open_engine, game_folder):
    """A paused game, whose two clocks are far apart."""
    folder = game_folder({"assets/ui/menu.xml": '<Window pauses="true"><Column name="box"/></Window>'})
    engine = with_squares(open_engine(folder, overrides={"gui.transition_time": 0.0}))
    engine.step(1, real_dt=700)
    engine.gui.open("menu")
    engine.step()
    assert engine.paused
    return engine


@pytest.fixture
def inside(game):
    """A node in the window, whose space is the screen's."""
    node = Node(parent=game.gui["menu/box"])
    node.world_position = 0, 0
    return node


def test_a_pausing_window_stops_the_games_actions_and_not_its_own(game, inside):
    sprites = [Sprite("white", parent=parent) for parent in (inside, game.scene)]
    for sprite in sprites:
        sprite.run(MoveBy((10, 0), 1) | Animate(["red", "lime"], 0.25))
    game.step(0.5)
    assert (sprites[0].x, sprites[0].image, sprites[1].x) == (5, "lime", 0)
    assert sprites[1].image != "lime"


def test_a_run_that_names_its_clock_keeps_it(game, inside):
    on_game_time, on_real_time = Node(parent=inside), Node(parent=inside)
    on_game_time.run(MoveBy((10, 0), 10), real_time=False)
    on_real_time.run(MoveBy((10, 0), 10), real_time=True)
    game.step(1)
    on_game_time.parent = on_real_time.parent = game.scene
    game.step(1)
    assert (on_game_time.x, on_real_time.x) == (0, pytest.approx(2))


@pytest.mark.parametrize("starts_inside", [False, True])
def test_a_run_changes_clocks_with_its_node(game, inside, starts_inside):
    holder = Node(parent=inside if starts_inside else game.scene)
    node = Node(parent=holder)
    run, places = node.run(MoveBy((3, 0), 3)), []
    for parent in game.scene, inside, game.scene, inside:
        holder.parent = parent
        game.step(1)
        places.append(node.x)
    holder.parent = game.scene
    game.gui.close("menu")
    game.step(1, real_dt=0.1)
    assert (places, node.x, run.finished) == (pytest.approx([0, 1, 1, 2]), 3, True)


def test_a_pausing_window_stops_the_games_particles_and_not_its_own(game, inside):
    own = Particles(
        parent=inside, position=(20, 25), rate=0, first_burst=1, life=3, auto_destroy=True, **PLAIN
    )
    games = Particles(parent=game.scene, position=(20, 75), first_burst=1, **PLAIN)
    before = picture(game)
    game.step(1)
    after = picture(game)
    assert (before != after)[:, :50].any()
    assert (before == after)[:, 50:].all()
    game.step(3)
    assert (own.alive, games.count) == (False, 1)


def test_an_emitter_takes_its_living_particles_into_a_window_and_out(game, inside):
    def emitter(parent, y):
        return Particles(parent=parent, position=(20, y), rate=2, life=3, duration=2, **PLAIN)

    def halves():
        pixels = picture(game)
        return pixels[:, :50], pixels[:, 50:]

    staying, moving = emitter(inside, 25), emitter(inside, 75)
    game.step(1.25)
    moving.parent = game.scene
    held = halves()
    assert np.abs(np.subtract(*held)).max() <= 1
    game.step(1)
    later = halves()
    assert np.abs(later[1] - held[1]).max() <= 1 < np.abs(later[0] - held[0]).max()
    moving.parent = inside
    game.step(1)
    assert np.abs(halves()[1] - later[0]).max() <= 1
    assert (staying.emitting, moving.emitting, moving.count) == (False, False, 4)


def test_a_camera_and_animated_tiles_in_a_pausing_window_go_on(game, inside, tmp_path):
    frames = '<frame tileid="0" duration="500"/><frame tileid="1" duration="5000"/>'
    tiles = tileset(f'<tile id="0"><animation>{frames}</animation></tile>')
    camera = Camera(parent=inside)
    TileMap(write_map(tmp_path, layer([[1] * 20] * 10), tiles), parent=camera)
    camera.follow(Node(parent=camera, position=(120, 50)), lag=0.01)
    assert picture(game)[100, 50].tolist() == [255, 0, 0]
    game.step(1)
    assert (picture(game)[100, 50].tolist(), camera.focus) == ([0, 255, 0], pytest.approx((120, 50)))
