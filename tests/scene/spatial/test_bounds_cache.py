"""What is kept about still nodes changes no picture and no touch, whatever happens to them later."""

import gc
from math import inf

import numpy as np
import pytest

from coir import Camera, Group, Node, Particles, Rectangle, Sprite, Tween
from coir.scene import stage
from coir.scene.spatial import bounds_tracker, culling
from coir.scene.spatial.hits import HitTest
from coir.scene.store.row_arrays import Listing
from tests.conftest import with_squares
from tests.render.pixels import BLACK, RED, colors_at
from tests.scene.world import World


@pytest.fixture
def eager(monkeypatch):
    """Rebuilds the bounds cache often, and culls to the screen's very edge."""
    monkeypatch.setattr(bounds_tracker, "_FEWEST", 100)
    monkeypatch.setattr(bounds_tracker, "_LONGEST_PERIOD", 8)
    monkeypatch.setattr(culling, "_SLACK", 0.01)


def quads(engine):
    return engine.stats()["render"]["quads"]


@pytest.mark.parametrize("seed", range(3))
def test_culling_changes_no_pixel(open_engine, eager, monkeypatch, seed):
    def film(large):
        monkeypatch.setattr(stage, "_LARGE", large)
        world = World(with_squares(open_engine(repeatable=True)), seed)
        for _ in range(40):
            world.change()
            world.engine.step()
            world.change()
            if world.chance.random() < 0.3 and (culler := world.engine.stage._culler):
                culler.bounds.renew()  # As a touch can, between two pictures.
            yield world.engine.screenshot().tobytes(), quads(world.engine)

    (culled, fewer), (whole, all_quads) = (zip(*film(large), strict=True) for large in (0, inf))
    assert [a == b for a, b in zip(culled, whole, strict=True)] == [True] * len(whole)
    assert len(set(whole)) > 10
    assert sum(fewer) < 0.75 * sum(all_quads)


@pytest.mark.parametrize("seed", range(3))
def test_a_touch_finds_what_a_search_of_all_nodes_does(screen, eager, seed):
    world, stage, found = World(screen, seed), screen.stage, 0
    for _ in range(60):
        world.change()
        if world.chance.random() < 0.6:
            screen.step()
        listing = Listing.of(node for node in world.nodes if node.alive)
        for node in *world.chance.sample(listing.nodes, 4), listing.nodes[-1]:
            with np.errstate(all="ignore"):
                bounds = node.world_bounds
            point = world.camera.world_to_screen(bounds.center)
            hits = HitTest(stage.store, point).hits_among(listing, None)
            assert HitTest(stage.store, point).hits_among(listing, stage._bounds_cache()) == hits
            found += len(hits)
    assert found > 100
    assert stage._bounds_cache().dirty.mean() < 0.9


@pytest.fixture
def row_of_trees(screen):
    screen.variables["app.background"] = "black"
    camera = Camera(parent=screen.scene)
    trees = [Sprite("red", parent=camera, position=(100 * n, 50)) for n in range(2000)]
    screen.step()
    screen.step()
    return camera, trees


def test_a_camera_over_a_still_world_draws_little_more_than_it_sees(screen, row_of_trees):
    camera, _ = row_of_trees
    for x in 100, 130, 5000, 150_000:
        camera.focus = x, 50
        assert colors_at(screen, (100 - x % 100, 50), (150 - x % 100, 50)) == [RED, BLACK]
        assert quads(screen) < 50


def test_a_world_that_moved_is_culled_again_once_it_rests(screen, row_of_trees):
    Group(row_of_trees[1]).move_by((-5000, 0))
    assert (colors_at(screen, (100, 50)), quads(screen)) == ([RED], 2000)
    for _ in range(8):
        screen.step()
    assert colors_at(screen, (100, 50)) == [RED]
    assert quads(screen) < 50


def test_a_node_that_grows_from_off_screen_is_drawn(screen, row_of_trees):
    row_of_trees[1][500].scale_x = 6000
    assert colors_at(screen, (50, 50)) == [RED]


def test_a_clip_off_screen_still_cuts_away_a_child_on_screen(screen, row_of_trees):
    tree = row_of_trees[1][500]
    tree.clip, child = True, Sprite("red", parent=tree)
    for _ in range(8):
        screen.step()
    child.world_position = 50, 50
    assert colors_at(screen, (50, 50)) == [BLACK]
    assert quads(screen) < 50


def test_a_node_is_touched_at_its_new_parent_before_the_next_picture(screen, row_of_trees):
    _, trees = row_of_trees
    trees[500].parent = Node(parent=screen.scene, x=50 - trees[500].x)
    assert screen.stage.under((50, 50), Listing.of(trees)) == [trees[500]]


def test_particles_fly_in_from_an_emitter_far_off_screen(screen, row_of_trees):
    camera, _ = row_of_trees
    Particles(parent=camera, position=(50, -1000), angle=90, angle_variance=0, speed=1000, life=2, rate=100)
    for _ in range(20):
        screen.step(0.1)
    assert quads(screen) < 500
    assert colors_at(screen, (50, 50)) != [BLACK]


def test_a_screenshot_of_an_area_off_screen_shows_what_was_culled(screen, row_of_trees):
    assert screen.screenshot((99_950, 0, 100, 100)).getpixel((50, 50)) == (*RED, 255)
    assert colors_at(screen, (100, 50)) == [RED]


def test_the_row_of_a_destroyed_camera_is_not_followed_once_it_is_reused(screen):
    curtain = Rectangle((1, 1), parent=screen.scene, fill=(0, 0, 0, 0))
    cameras = [Camera(parent=screen.scene) for _ in range(2)]
    for camera in cameras:
        trees = [Sprite("red", parent=camera, position=(100 * n, 50)) for n in range(1000)]
    screen.step()
    screen.step()
    store, row = screen.stage.store, cameras[0]._row
    cameras.pop(0).destroy()
    gc.collect()
    while store.free_rows:
        Node(parent=screen.scene)
    curtain.run(Tween("fill", 1, to="black"))  # It keeps the colour in a spare row.
    screen.step()
    assert (store.capacity, store.arrival[row], row in store.free_rows) == (2048, 0, False)
    store.parent[row] = store.capacity  # What an alpha can look like.
    assert colors_at(screen, (100, 50)) == [RED]
    assert screen.stage.under((100, 50), Listing.of(trees)) == [trees[1]]
    assert quads(screen) < 100


def test_a_blend_mode_off_screen_still_decides_how_colours_are_rounded(open_engine, monkeypatch):
    def film(large):
        monkeypatch.setattr(stage, "_LARGE", large)
        engine = with_squares(open_engine(overrides={"app.background": "#406080"}))
        trees = [Sprite("red", parent=engine.scene, position=(100 * n, -500)) for n in range(2000)]
        for n in range(200):  # Tenths of an opacity make many sums that end in a half.
            Rectangle((1, 100), parent=engine.scene, position=(n + 0.5, 50), fill=(n, 255 - n, 77))
        for n in range(10):
            Rectangle(
                (200, 10), parent=engine.scene, position=(100, 10 * n + 5), fill="black", opacity=n / 10
            )
        for tree in trees[500::500]:
            tree.blend = "multiply"
        for tree in *trees[500::500], trees[0]:
            for _ in range(8):
                engine.step()
            yield engine.screenshot().tobytes()
            tree.blend = "normal"
        assert (quads(engine) < 500) == (large == 0)

    assert [a == b for a, b in zip(list(film(0)), film(inf), strict=True)] == [True] * 4
