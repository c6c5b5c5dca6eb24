"""A software driver paints only what has changed, and ends with the picture that painting it all gives."""

import pytest

from coir import Label, Node, Particles, Rectangle, Sprite
from coir.backends.opengl import damage, program
from coir.backends.opengl.layer import LayerContents, RenderLayer
from coir.render.atlas import Region
from tests.conftest import with_squares
from tests.render.pixels import BLACK, BLUE, LIME, RED, colors_at
from tests.scene.world import World


@pytest.fixture(autouse=True)
def patches(monkeypatch):
    """Mends wherever that paints less, on any driver, and lists the boxes that were."""
    monkeypatch.setattr(program, "_SOFTWARE_DRIVERS", ("",))
    for name in "_CAPTURE_COST", "_CALL_COST", "_SHORTEST_BACKOFF":
        monkeypatch.setattr(damage, name, 0)
    monkeypatch.setattr(damage, "_CHUNK", 50)
    boxes, repaint = [], RenderLayer.repaint_damage
    monkeypatch.setattr(
        RenderLayer,
        "repaint_damage",
        lambda self, wipe: repaint(self, lambda box: (boxes.append(box), wipe(box))),
    )
    return boxes


@pytest.mark.parametrize(("seed", "height"), [(0, 100), (1, 100), (2, 130)])
def test_mending_changes_no_pixel(open_engine, patches, monkeypatch, seed, height):
    def film():
        design = {"app.design.width": 200, "app.design.height": 100, "app.background": "#204060"}
        engine = with_squares(open_engine(size=(200, height), overrides=design, repeatable=True))
        world = World(engine, seed, count=100, spread=100)
        Particles(parent=engine.scene, position=(20, 20), speed=20, duration=0.2, life=0.3)
        for _ in range(80):
            world.change()
            engine.step()
            yield engine.screenshot().tobytes()

    mended = list(film())
    assert len(patches) > 25
    monkeypatch.setattr(RenderLayer, "repaint_damage", lambda *_: False)
    assert [a == b for a, b in zip(mended, film(), strict=True)] == [True] * len(mended)


@pytest.fixture
def runner(screen):
    """A sprite that has been moving for some frames."""
    sprite = Sprite("red", parent=screen.scene, position=(20, 50))
    Rectangle((200, 20), parent=screen.scene, position=(100, 10), fill="lime")
    for _ in range(3):
        sprite.x += 1
        screen.step()
    return sprite


def test_two_small_changes_far_apart_paint_little(screen, runner, patches):
    label = Label("1", parent=screen.scene, position=(180, 85))
    for _ in range(3):
        patches.clear()
        runner.x += 1
        label.x -= 1
        screen.step()
    assert len(patches) == 2
    assert sum(width * height for _, _, width, height in patches) < 1200


def test_a_new_background_reaches_every_pixel(screen, runner):
    screen.variables["app.background"] = "blue"
    assert colors_at(screen, (23, 50), (150, 80), (150, 10)) == [RED, BLUE, LIME]


def test_new_pixels_in_the_same_place_of_the_atlas_are_painted(screen, runner):
    region, blue = (screen.images.acquire(name).region for name in ("red", "blue"))
    screen.db.atlas.fresh[Region(region.page, region.x, region.y, blue.pixels)] = None
    assert colors_at(screen, (23, 50)) == [BLUE]


def test_a_particle_is_mended_though_only_time_has_passed(screen, runner, patches):
    look = {"image": "blue", "start_size": 10, "start_color": "white", "end_color": "white"}
    flight = {"life": 9, "angle": 0, "angle_variance": 0, "speed": 20, "speed_variance": 0}
    Particles(parent=screen.scene, position=(50, 70), rate=0, **look, **flight).burst(1)
    for second in range(1, 6):
        patches.clear()
        screen.step(1)
        assert colors_at(screen, (50 + 20 * second, 70), (30 + 20 * second, 70)) == [BLUE, BLACK]
    assert patches


def test_a_stage_above_the_game_leaves_no_trace(screen, runner, engine):
    Sprite("blue", parent=engine.scene, position=(150, 70))
    stage = engine.stage
    above = LayerContents(engine.db.atlas, stage.meshes, stage.store.table, stage.draw_list(), stage.viewport)
    for shown in above, above, None:
        screen.display.above = shown
        assert colors_at(screen, (150, 70)) == [BLUE if shown else BLACK]


def test_a_sprite_that_leaves_a_clip_appears_whole(screen, runner):
    window = Node(parent=screen.scene, position=(100, 50), size=(4, 4), clip=True)
    inside = Sprite("blue", parent=window)
    outside = Node(parent=screen.scene, position=(100, 50), z=-1)
    for _ in range(3):
        runner.x += 1
        assert colors_at(screen, (100, 50), (107, 50)) == [BLUE, BLACK]
    inside.parent = outside
    assert colors_at(screen, (100, 50), (107, 50)) == [BLUE, BLUE]


def test_counting_fragments_and_photographing_leave_no_trace(screen, runner):
    before = screen.screenshot().tobytes()
    for disturb in screen.display.count_fragments, lambda: screen.screenshot((0, 0, 200, 100)):
        disturb()
        for step in 1, -1, 1, -1:
            runner.x += step
            screen.step()
        assert screen.screenshot().tobytes() == before
