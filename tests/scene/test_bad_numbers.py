"""NaN, infinity or an overflow in one thing harms nothing else, is logged once, and ends when mended."""

import tracemalloc
from math import inf, isnan, nan

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from coir import (
    VECTOR,
    Arc,
    BadValueError,
    BezierBy,
    Camera,
    Circle,
    Column,
    Component,
    Group,
    Label,
    Line,
    MoveBy,
    MoveTo,
    NineSlice,
    Node,
    Particles,
    Rectangle,
    RotateBy,
    Sprite,
    Tap,
    TileMap,
    Tween,
)
from coir.core.properties import settable
from coir.testing import Pilot
from tests.conftest import with_squares
from tests.render.pixels import LIME, RED, colors_at, picture
from tests.tiled import layer, properties, write_map

BAD = [nan, inf, -inf, 1e39, -1e300]
ARRAYS = [
    "x", "y", "position", "rotation", "scale", "scale_x", "scale_y", "size", "width", "height", "anchor",
    "color", "opacity", "z",
]  # fmt: skip
each_bad = pytest.mark.parametrize("bad", BAD)


def reports(engine):
    lines = (record.fields for record in engine.logger.ring if record.message == "bad number")
    return [(fields["of"].split(" at ")[0], fields["property"]) for fields in lines]


def write(node, name, value):
    """Through a group, which reaches every array and checks nothing."""
    with Group([node]).edit() as rows:
        getattr(rows, name)[...] = value


def read(node, name):
    with Group([node]).edit() as rows:
        return getattr(rows, name).copy()


def wait(frames, *engines):
    for engine in engines * frames:
        engine.step()


def populate(engine, map_file):
    """Every kind of node, all moving. The last one is a button that lies below all the rest."""
    engine.scene.clear()
    button = Sprite("lime", parent=engine.scene, position=(188, 88), z=-1)
    camera = Camera(parent=engine.scene)
    level = TileMap(map_file, parent=camera)
    level["ground"].parallax = 0.5, 1
    ship = Node(parent=camera, position=(90, 50))
    hero = Sprite("red", parent=ship)
    window = Rectangle((30, 30), parent=camera, position=(30, 50), clip=True, fill="gray")
    moving = [
        *(ship, hero, window, Circle(20, parent=window, x=15, fill="gold")),
        Label("Ay", parent=hero, font_size=14),
        Arc(9, parent=camera, position=(60, 70), sweep=200),
        Line((50, 30), (70, 40), parent=camera),
        NineSlice("blue", parent=camera, position=(120, 30)),
        *(
            Particles(parent=ship, x=30, life=0.05, space=space, start_size=9)
            for space in ("world", "emitter")
        ),
    ]
    for node in moving:
        node.run((MoveBy((6, 3), 1, ease="in_quad") | RotateBy(20, 1)).forever())
    camera.follow(hero)
    return [*moving, camera, level, level["ground"], button]


def test_a_mended_scene_is_the_same_as_one_that_never_had_the_bad_number(open_engine, tmp_path):
    engines = poisoned, twin = [with_squares(open_engine(repeatable=True)) for _ in range(2)]
    map_file = write_map(tmp_path, layer([[0] * 20] * 8 + [[3] * 20] * 2))

    @settings(max_examples=40)
    @given(st.integers(0, 12), st.sampled_from(ARRAYS), st.sampled_from(BAD), st.integers(1, 3))
    def check(index, name, bad, frames):
        nodes, twins = (populate(engine, map_file) for engine in engines)
        wait(2, *engines)
        write(nodes[index], name, bad)
        wait(frames, *engines)
        assert colors_at(poisoned, (188, 88)) == [LIME]
        assert [node for node in nodes if node.hit_test((188, 88))][-1:] == nodes[-1:]
        assert not any(node.hit_test((188, 88)) for node in nodes[:10])
        picture(twin)
        write(nodes[index], name, read(twins[index], name))
        wait(6, *engines)
        for node, other in zip(nodes, twins, strict=True):
            assert node.world_bounds == pytest.approx(other.world_bounds, abs=1e-6)
        assert np.abs(picture(poisoned) - picture(twin)).max() <= 1

    check()


@each_bad
def test_a_node_with_a_bad_number_is_not_drawn_and_takes_no_touch_from_others(screen, bad):
    button, taps = Sprite("lime", parent=screen.scene, position=(100, 50)), []
    button.on(Tap, taps.append)
    alone = picture(screen)
    for name in ARRAYS[:-1]:
        crowd = [Sprite("red", parent=screen.scene, position=(30, 50)) for _ in range(25)]
        crowd += [Circle(9, parent=screen.scene, position=(30, 50), anchor=(0, 0), rotation=30)]
        for node in crowd:
            node.on(Tap, bool)
            write(node, name, bad)
        assert (picture(screen) == alone).all(), name
        Pilot(screen).tap((100, 50))
        assert taps.pop(), name
        Group(crowd).destroy_all()


@each_bad
@pytest.mark.parametrize("fixture", ["engine", "screen"])
def test_a_bad_number_is_logged_once_with_its_node_and_property(request, fixture, bad):
    engine = request.getfixturevalue(fixture)
    camera = Camera(parent=engine.scene)
    crowd = [Node(parent=camera) for _ in range(3000)]
    hero = Sprite("red", parent=crowd[2000], name="hero")
    camera.follow(Node(parent=hero))
    wait(2, engine)
    for frame in range(6):
        hero.rotation = bad if frame != 3 else 0
        engine.step()
    assert reports(engine) == [("<Sprite 'hero'", "rotation")]


@pytest.mark.parametrize(
    "name", ["x", "y", "rotation", "scale_x", "scale_y", "width", "height", "opacity", "z"]
)
def test_each_array_is_named_in_the_log(engine, name):
    node = Node(parent=engine.scene)
    engine.step()
    write(node, name, nan)
    engine.step()
    assert reports(engine) == [("<Node", name)]


def test_an_infinite_z_is_no_mistake(engine):
    Node(parent=engine.scene, z=inf)
    engine.step()
    assert reports(engine) == []


def test_one_mistake_in_a_thousand_nodes_does_not_flood_the_log(engine):
    for _ in range(1000):
        Node(parent=engine.scene, x=nan)
    wait(2, engine)
    assert 0 < len(reports(engine)) < 20


@each_bad
@pytest.mark.parametrize("lag", [0, 0.05])
def test_a_camera_waits_for_its_target_to_be_mended(engine, bad, lag):
    camera = Camera(parent=engine.scene, focus=(10, 20))
    hero = Node(parent=camera, position=(bad, 60))
    camera.follow(hero, lag=lag)
    wait(3, engine)
    assert (camera.focus, camera.world_to_screen((10, 20))) == ((10, 20), (100, 50))
    hero.x = 300
    engine.step(1)
    assert camera.focus == pytest.approx((300, 60))


@pytest.mark.parametrize(
    ("name", "bad", "good"),
    [
        ("zoom", 1e300, 1),
        ("focus", (1e300, 0), (0, 0)),
        ("bounds", (1e300, 0, 9, 9), None),
        ("rotation", inf, 0),
    ],
)
def test_a_camera_recovers_from_a_bad_setting(screen, name, bad, good):
    camera = Camera(parent=screen.scene)
    camera.follow(Sprite("red", parent=camera, position=(500, 500)), lag=0.05)
    setattr(camera, name, bad)
    wait(3, screen)
    setattr(camera, name, good)
    screen.step(1)
    assert (colors_at(screen, (100, 50)), reports(screen)) == ([RED], [("<Camera", name)])


@each_bad
@pytest.mark.parametrize(
    "action", [MoveBy((8, 0), 4), BezierBy((2, 0), (7, 0), (8, 0), 4), Tween("x", 4, by=8)]
)
@pytest.mark.parametrize("before", [0, 1])
def test_a_relative_action_loses_no_frame_after_a_bad_number(engine, action, bad, before):
    node, twin = Node(parent=engine.scene), Node(parent=engine.scene)
    node.run(action), twin.run(action)
    if before:
        engine.step(before)
    node.x = bad
    engine.step(1)
    node.x = twin.x = 100
    engine.step(1)
    assert node.x == pytest.approx(twin.x) != 100


def test_an_absolute_action_leaps_from_an_overflow(engine):
    node = Node(parent=engine.scene, x=1e39)
    node.run(MoveTo((5, 5), 10))
    engine.step(1)
    assert node.x == 5


def test_a_tween_of_a_setter_waits_for_a_bad_number_to_be_mended(engine):
    circle = Circle(10, parent=engine.scene)
    circle.run(Tween("radius", 4, by=4))
    write(circle, "size", nan)
    engine.step(1)
    circle.radius = 20
    engine.step(1)
    assert circle.radius == 21


@each_bad
def test_a_node_can_still_be_read(engine, bad):
    line = Line((0, 0), (9, 9), parent=engine.scene)
    write(line, "color", bad)
    line.rotation = bad
    assert line.color == (255 if bad > 0 else 0,) * 3
    points = *line.ends, line.to_world((1, 1)), line.to_local((1, 1)), line.world_bounds[:2]
    assert np.isnan(points).all() == (not np.isfinite(bad))


@each_bad
def test_a_parents_bad_number_does_not_pass_into_a_child(engine, bad):
    child = Node(parent=Node(parent=engine.scene, x=bad), position=(3, 4))
    child.world_position = 50, 50
    assert child.position == (3, 4)


@each_bad
@pytest.mark.parametrize("name", ["x", "scale"])
def test_queries_find_the_others_and_not_the_node_with_a_bad_number(engine, bad, name):
    first, second = (Sprite("red", parent=engine.scene, x=x) for x in (0, 5))
    lost = Sprite("red", parent=Node(parent=engine.scene), position=(1, 1))
    setattr(lost.parent, name, bad)
    group = Group([lost, first, second])
    assert group.within((0, 0), inf) == group.overlapping((-9, -9, 30, 30)) == [first, second]
    assert list(group.collisions(group)) == list(group.collisions(group, distance=9)) == [(first, second)]
    assert Group([lost]).nearest((0, 0)) is group.nearest(lost.world_position) is None
    assert group.overlapping(lost) == group.within(lost.world_position, 9) == []


def test_one_stray_node_does_not_make_collisions_try_every_pair(engine):
    group = Group(Sprite("red", parent=engine.scene, x=30 * n) for n in range(1500))
    group[0].x, group[1].x = 1e30, 65
    tracemalloc.start()
    pairs = [list(group.collisions(group, distance=distance)) for distance in (None, 9)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert pairs == [[(group[1], group[2])]] * 2
    assert peak < 4_000_000


class Body(Component):
    velocity = Column(VECTOR, (1, 0), "Units a second.")


@each_bad
def test_a_bad_velocity_or_offset_leaves_its_node_where_it_is(engine, bad):
    first, second = (Body(Node(parent=engine.scene, name=name)).node for name in "ab")
    bodies = engine.objects.query(Body)
    with bodies.edit() as rows:
        rows.velocity[0, 1] = bad
    bodies.move_along("velocity", 1)
    bodies.move_by([(bad, 0), (1, 0)])
    assert (first.position, second.position) == ((0, 0), (2, 0))
    Body.of(first).velocity = 5, 0
    bodies.move_along("velocity", 1)
    assert first.position == (5, 0)
    assert reports(engine) == [("<Node 'a'", "velocity"), ("<Node 'a'", "offset")]
    with pytest.raises(BadValueError, match="dt cannot be nan"):
        bodies.move_along("velocity", nan)


def test_a_velocity_that_overflows_is_found_when_it_is_set_directly(engine):
    node = Body(Node(parent=engine.scene), velocity=(0, 1e39)).node
    engine.objects.query(Body).move_along("velocity", 1)
    assert (node.position, reports(engine)) == ((0, 0), [("<Node", "velocity")])


@pytest.mark.parametrize(("name", "bad"), [("font_size", 1e39), ("text_shadow_offset", (1e300, 0))])
def test_a_label_recovers_from_a_setting_that_overflows(screen, name, bad):
    label = Label("Ay", parent=screen.scene, position=(50, 50), text_shadow_color="red")
    before, good = picture(screen), getattr(label, name)
    setattr(label, name, bad)
    assert (picture(screen)[100:] == before[100:]).all()
    setattr(label, name, good)
    assert (picture(screen) == before).all()


@each_bad
@pytest.mark.parametrize("name", ["x", "y", "rotation", "scale"])
def test_an_emitter_keeps_its_particles_and_leaves_no_trail_to_a_bad_place(screen, bad, name):
    plain = {"image": "red", "speed": 0, "speed_variance": 0, "end_color": "white", "end_size": -1}
    emitter = Particles(parent=screen.scene, position=(50, 50), rate=600, life=9, limit=30, **plain)
    wait(2, screen)
    before, good = picture(screen), getattr(emitter, name)
    setattr(emitter, name, bad)
    emitter.burst(30, (bad, 0))
    wait(4, screen)
    if name != "rotation" or not np.isfinite(bad):
        assert emitter.count == 20
        assert (picture(screen) == before).all()
    setattr(emitter, name, good)
    wait(3, screen)
    assert emitter.count == 30
    assert (picture(screen) == before).all()


@pytest.mark.parametrize(("name", "good"), [("speed", 5), ("start_size", 9), ("aspect", 1)])
def test_an_emitter_recovers_from_a_setting_that_overflows(screen, name, good):
    emitter = Particles(parent=screen.scene, position=(50, 50), **{name: 1e300})
    empty = picture(screen)
    wait(3, screen)
    assert (picture(screen) == empty).all()
    setattr(emitter, name, good)
    wait(3, screen)
    assert (picture(screen) != empty).any()
    assert reports(screen) == [("<Particles", name)]


def test_a_huge_radius_or_stroke_is_simply_the_largest(screen):
    Rectangle(
        (20, 20), parent=screen.scene, position=(50, 50), radius=1e300, stroke_width=1e300, stroke="red"
    )
    assert colors_at(screen, (50, 50), (40, 40)) == [RED, *colors_at(screen, (0, 0))]


@each_bad
def test_a_map_moves_no_node_while_either_has_a_bad_number(engine, tmp_path, bad):
    walls = layer([[1] * 20] + [[0] * 20] * 9, inside=properties(solid=True))
    level = TileMap(write_map(tmp_path, walls), parent=engine.scene)
    hero = Node(parent=engine.scene, position=(50, bad), size=(4, 4))
    assert level.walk(hero, (5, 0)).contacts == ()
    hero.y, level.x = 50, bad
    assert isnan(level.move(hero, (5, 0)).rect.x)
    level.x = 0
    assert (level.move(hero, (0, 99)).top, hero.position) == (True, (50, 88))


def test_a_layer_returns_to_its_place_after_a_parallax_that_overflows(screen, tmp_path):
    ground = TileMap(write_map(tmp_path, layer([[1] * 20] * 10)), parent=screen.scene)["ground"]
    ground.x, ground.parallax = 7, (1e300, 1)
    screen.step()
    ground.parallax = 1, 1
    screen.step()
    assert (ground.x, reports(screen)) == (7, [("<TileLayer 'ground'", "parallax")])


def test_a_screenshot_between_frames_does_not_hide_a_bad_number_from_the_check(screen):
    sprite = Sprite("red", parent=screen.scene, position=(50, 50))
    screen.step()
    sprite.x = nan
    assert colors_at(screen, (50, 50)) != [RED]
    screen.step()
    assert reports(screen) == [("<Sprite", "x")]


@pytest.mark.parametrize("bad", [nan, inf, -inf])
@pytest.mark.parametrize(
    "make",
    [
        Camera,
        Particles,
        lambda parent: Label("Words", parent=parent),
        lambda parent: Arc(9, parent=parent),
        lambda parent: Line((0, 0), (9, 9), parent=parent),
    ],
)
def test_no_numeric_property_raises_and_each_checked_one_keeps_its_last_value(engine, make, bad):
    node = make(parent=engine.scene)
    values = {"float": bad, "int": bad, "vector": (1, bad), "color": (bad, 0, 0)}
    unchecked = {"position", "x", "y", "rotation", "scale", "z"}
    kinds = {name: each.kind.name for name, each in settable(type(node)).items() if name not in unchecked}
    given = {name: values[kind] for name, kind in kinds.items() if kind in values}
    before = {name: getattr(node, name) for name in given}
    for name, value in [*given.items()] * 2:
        setattr(node, name, value)
    assert {name: getattr(node, name) for name in given} == before
    assert [name for _, name in reports(engine)] == list(given)


def test_a_line_and_a_camera_ignore_bad_ends_and_bounds(engine):
    line, camera = Line((0, 0), (8, 0), parent=engine.scene), Camera(parent=engine.scene)
    line.ends, camera.bounds = ((1, 1), np.array([nan, 0])), (0, 0, inf, 9)
    assert (line.ends, camera.bounds) == (((0, 0), (8, 0)), None)
    assert [name for _, name in reports(engine)] == ["ends", "bounds"]
