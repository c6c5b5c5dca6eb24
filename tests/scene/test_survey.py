"""What is kept about still nodes changes no picture and no touch, whatever happens to them later."""

from math import inf, nan
from random import Random

import numpy as np
import pytest

from coir import Arc, Camera, Group, Label, MoveBy, Node, Particles, Rectangle, Sprite
from coir.render.meshes import panel_quad, picture_quad, tile_quad
from coir.scene import culling, stage, surveyor
from coir.scene.drawing import Drawing
from coir.scene.hits import hits_among
from coir.scene.row_arrays import Listing
from tests.conftest import with_squares
from tests.render.pixels import BLACK, RED, colors_at

SPREAD = 600
VALUES = {
    "rotation": [0, 0, 45, -130],
    "scale": [1, 1, (-1, 2), 0.5, (6, 0.3)],
    "anchor": [(0.5, 0.5), (0, 0), (4, -3)],
    "clip": [False] * 15 + [True],
    "visible": [True] * 7 + [False],
    "z": [0, 0, 1, -1],
}
ODD = ("rotation", inf), ("rotation", nan), ("x", inf), ("y", nan), ("scale", 0), ("width", -5)


class World:
    """A camera over layers of every kind of node, some of them in families."""

    def __init__(self, engine, seed):
        self.engine, self.chance = engine, Random(seed)
        self.camera = Camera(parent=engine.scene)
        self.layers = [self.camera, Node(parent=self.camera), Node(parent=engine.scene, rotation=20)]
        self.nodes = []
        for _ in range(800):
            self.add()
        for node, (name, value) in zip(self.nodes[100::50], ODD, strict=False):
            setattr(node if isinstance(node, Sprite) else Sprite("red", parent=node), name, value)
        for _ in range(3):
            engine.step()

    def place(self, reach=SPREAD):
        return self.chance.uniform(-reach, reach), self.chance.uniform(-reach, reach)

    def any(self, kind=Node):
        return self.chance.choice([node for node in self.nodes if node.alive and isinstance(node, kind)])

    def add(self):
        choose = self.chance.choice
        parent = choose([*self.layers * 2, *(node for node in self.nodes[-3:] if node.alive)])
        make = choose(
            [
                *[lambda **place: Sprite(choose(["red", "lime", "blue"]), **place)] * 3,
                lambda **place: Label("Ay", **place),
                lambda **place: Rectangle((30, 8), fill="#3080ff90", **place),
                lambda **place: Arc(12, sweep=200, **place),
                lambda **place: Node(size=(40, 40), **place),
                Drawing,
            ]
        )
        properties = {name: choose(values) for name, values in VALUES.items()}
        node = make(parent=parent, position=self.place(SPREAD if parent in self.layers else 40), **properties)
        if make is Drawing:
            node.size = 10, 10
            node._draw([self.quad(choose([0, 30, 300]))])
        self.nodes.append(node)

    def quad(self, reach):
        (x, y), region = self.place(reach), self.engine.images.acquire("white").region
        return self.chance.choice(
            [
                panel_quad((250, 0, 250, 40), (0, 0, 0, 0), 0, 2, (x, y, x, y)),
                panel_quad((250, 0, 250, 40), (0, 0, 0, 0), 0, 2, blur=reach / 4),
                picture_quad(region, offsets=(x, y, x, y)),
                picture_quad(region, fractions=(x / 10, y / 10, x / 10 + 1, y / 10 + 1)),
                tile_quad(region, (0, 0, 9, 9), (x, y), (9, 0), (0, 9), self.chance.choice([None, (9, 9)])),
            ]
        )

    def change(self):
        chance, node, stage = self.chance, self.any(), self.engine._stage
        name = chance.choice(list(VALUES))
        near = self.camera.screen_to_world((100, 50))
        chance.choice(
            [
                lambda: setattr(self.camera, "focus", self.place()),
                lambda: setattr(self.camera, "focus", np.add(near, self.place(60)).tolist()),
                lambda: setattr(self.camera, "zoom", chance.choice([0.4, 1, 3])),
                lambda: setattr(chance.choice(self.layers), "rotation", chance.uniform(0, 360)),
                lambda: setattr(chance.choice(self.layers[1:]), "position", self.place(200)),
                lambda: setattr(node, name, chance.choice(VALUES[name])),
                lambda: setattr(node, "position", node.parent.from_screen((100, 50))),
                lambda: setattr(node, "parent", chance.choice(self.layers)),
                lambda: setattr(self.any(Sprite), "size", (900, 9)),
                lambda: setattr(self.any(Label), "text", "m" * 60),
                lambda: node.run(MoveBy(self.place(), 0.1)),
                lambda: Group([node]).move_by(self.place()),
                lambda: [stage.meshes.rewrite(mesh, self.quad(SPREAD)) for mesh in self.own_meshes()],
                node.destroy,
                self.add,
            ]
        )()

    def own_meshes(self):
        drawings = [node for node in self.nodes if type(node) is Drawing and node.alive]
        return [int(node._store.mesh[node._row]) for node in self.chance.sample(drawings, 20)]


@pytest.fixture
def eager(monkeypatch):
    """Surveys often, and culls to the screen's very edge."""
    monkeypatch.setattr(surveyor, "FEWEST", 100)
    monkeypatch.setattr(surveyor, "LONGEST_PERIOD", 8)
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
            if world.chance.random() < 0.3 and (culler := world.engine._stage._culler):
                culler.surveyor.renew()  # As a touch can, between two pictures.
            yield world.engine.screenshot().tobytes(), quads(world.engine)

    (culled, fewer), (whole, all_quads) = (zip(*film(large), strict=True) for large in (0, inf))
    assert [a == b for a, b in zip(culled, whole, strict=True)] == [True] * len(whole)
    assert len(set(whole)) > 10
    assert sum(fewer) < 0.75 * sum(all_quads)


@pytest.mark.parametrize("seed", range(3))
def test_a_touch_finds_what_a_search_of_all_nodes_does(screen, eager, seed):
    world, stage, found = World(screen, seed), screen._stage, 0
    for _ in range(60):
        world.change()
        if world.chance.random() < 0.6:
            screen.step()
        listing = Listing.of(node for node in world.nodes if node.alive)
        for node in *world.chance.sample(listing.nodes, 4), listing.nodes[-1]:
            with np.errstate(all="ignore"):
                bounds = node.world_bounds
            point = world.camera.world_to_screen(bounds.center)
            hits = hits_among(stage.store, listing, point, None)
            assert hits_among(stage.store, listing, point, stage._survey()) == hits
            found += len(hits)
    assert found > 100
    assert stage._survey().loose.mean() < 0.9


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
    assert screen._stage.under((50, 50), Listing.of(trees)) == [trees[500]]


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
