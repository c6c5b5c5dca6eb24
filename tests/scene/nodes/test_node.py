import copy
import pickle

import numpy as np
import pytest

from coir import (
    FLOAT,
    INT,
    BadValueError,
    Camera,
    Circle,
    Group,
    Label,
    Line,
    MoveBy,
    NineSlice,
    Node,
    Property,
    Rectangle,
    Sprite,
    Tween,
    UnknownNameError,
    UsageError,
)


def test_find_takes_a_name_or_a_path_and_suggests_the_nearest(engine):
    first = Node(parent=engine.scene, name="score")
    second = Node(parent=Node(parent=Node(parent=engine.scene, name="hud")), name="score")
    assert (engine.scene.find("score"), engine.scene.find("hud/score")) == (first, second)
    with pytest.raises(UnknownNameError, match="Did you mean 'score'"):
        engine.scene.find("scor")


def test_destroying_ends_the_subtree_and_all_that_it_owns(engine):
    parent = Node(parent=engine.scene)
    child = Node(parent=parent)
    handles = child.run(MoveBy((1, 1), 1)), child.on("hit", print), engine.every(1, print, owner=child)
    parent.destroy()
    parent.destroy()
    assert not any(each.alive for each in (parent, child, *handles))
    assert (child.parent, parent.children, engine.stats()["scene"]["actions"]) == (None, [], 0)


def test_a_walk_skips_what_is_destroyed_on_the_way(engine):
    a, b, c = (Node(parent=engine.scene) for _ in range(3))
    seen = []
    for node in engine.scene.subtree():
        seen.append(node)
        b.destroy()
    assert seen == [engine.scene, a, c]


def test_a_stale_handle_keeps_its_values_and_reaches_no_other_node(engine):
    stale = Sprite("red", parent=engine.scene, position=(3, 4))
    stale.destroy()
    for _ in range(10):
        engine.scene.clear()
        others = [Sprite("blue", parent=engine.scene) for _ in range(200)]
    assert (stale.position, stale.image) == ((3, 4), "red")
    stale.position, stale.image, stale.parent = (9, 9), "lime", others[0]
    assert not stale.run(MoveBy((5, 5), 0)).alive
    engine.step()
    assert {(other.position, other.image, len(other.children)) for other in others} == {((0, 0), "blue", 0)}
    assert not stale.hit_test((9, 9))


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_a_node_cannot_be_given_a_twin_on_the_same_row(engine, duplicate):
    with pytest.raises(UsageError, match="cannot be copied"):
        duplicate(Node(parent=engine.scene))


def test_impossible_parents_are_refused(engine, open_engine):
    node, dead = Node(parent=engine.scene), Node(parent=engine.scene)
    dead.destroy()
    for parent in node, Node(parent=node), dead, None, engine, open_engine(render=False).scene:
        with pytest.raises(UsageError, match=r"cannot (be a parent|become a child)"):
            node.parent = parent
    assert node.parent is engine.scene
    with pytest.raises(UsageError, match=r"clear\(\)"):
        engine.scene.destroy()


def test_the_deepest_tree_works_and_a_deeper_one_is_refused(engine):
    leaf = top = Node(parent=engine.scene, size=(2, 2))
    for _ in range(2046):
        leaf = Node(parent=leaf, x=1, size=(2, 2))
    assert leaf.world_position == (2046, 0)
    assert leaf.hit_test((2046, 0))
    with pytest.raises(UsageError, match="2048 nodes deep"):
        Node(parent=leaf)
    with pytest.raises(UsageError, match="2048 nodes deep"):
        top.parent = Node(parent=engine.scene)
    top.destroy()
    assert not leaf.alive


def test_too_many_nodes_are_refused_until_some_go(engine, monkeypatch):
    monkeypatch.setattr("coir.scene.store.node_store.MAX_NODES", 512)
    with pytest.raises(UsageError, match="512 nodes"):
        [Node(parent=engine.scene) for _ in range(512)]
    engine.scene.children[-1].destroy()
    assert Node(parent=engine.scene).alive


def test_world_position_can_be_set_under_a_turned_and_scaled_parent(engine):
    node = Node(parent=Node(parent=engine.scene, position=(10, 20), rotation=90, scale=2))
    node.world_position = 10, 10
    assert node.position == pytest.approx((5, 0))


def test_nothing_under_a_node_scaled_to_nothing_is_hit(engine):
    sprite = Sprite("red", parent=Node(parent=engine.scene, position=(50, 50), scale=0))
    assert not sprite.hit_test((50, 50))


def test_numpy_values_are_taken_wherever_numbers_are(engine):
    values = {
        "position": np.array([1, 2]), "rotation": np.float32(3), "z": np.int64(4), "scale": np.arange(2),
        "opacity": np.float32(0.5), "color": np.array([1, 2, 3], np.uint8), "size": np.ones(2, np.float32),
        "visible": np.False_, "flip_x": np.True_, "width": np.int32(1),
    }  # fmt: skip
    sprite = Sprite("red", parent=engine.scene, **values)
    for name, value in values.items():
        assert np.array_equal(getattr(sprite, name), value), name
    sprite.scale = np.float32(2)
    assert sprite.scale == 2


@pytest.mark.parametrize("value", ["fast", None, (1, 2, 3, 4, 5), np.zeros(5)], ids=repr)
@pytest.mark.parametrize(
    "name", ["position", "x", "y", "rotation", "z", "scale", "opacity", "color", "size", "blend"]
)
def test_a_wrong_value_is_refused_by_name(engine, name, value):
    with pytest.raises(BadValueError, match=f"{name} cannot be"):
        setattr(Node(parent=engine.scene), name, value)


@pytest.mark.parametrize(
    ("kind", "args", "properties", "message"),
    [
        (Sprite, ["red"], {"rotaton": 1}, "Did you mean 'rotation'"),
        (Sprite, ["red"], {"opacity": 128}, "divide a byte"),
        (Sprite, ["red"], {"color": "#ff000080"}, "Use opacity"),
        (Sprite, ["red"], {"position": 5}, "two numbers"),
        (Sprite, [None], {}, "does not name an image"),
        (NineSlice, ["red"], {"insets": 10}, "no middle"),
        (NineSlice, ["red"], {"insets": (1, 2)}, "left, bottom, right and top"),
        (NineSlice, ["red"], {"insets": 0.4}, "whole number"),
        (Circle, [-1], {}, "radius cannot be"),
        (Rectangle, [(5, 5)], {"fill": "red", "stroke": "nocolour"}, "stroke cannot be"),
        (Line, [(0, 0), 5], {}, "two numbers"),
        (Label, ["x" * 100_001], {}, "limit"),
        (Camera, [], {"focus": 3}, "focus cannot be"),
        (Camera, [], {"bounds": (9, 9)}, "x, y, width and height"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_constructor_that_fails_says_why_and_leaves_nothing(engine, kind, args, properties, message):
    Sprite("red", parent=engine.scene)
    before = engine.stats()["render"]["meshes"], engine.images.stats(), engine.stats()["scene"]
    with pytest.raises((BadValueError, UnknownNameError), match=message):
        kind(*args, parent=engine.scene, **properties)
    assert (engine.stats()["render"]["meshes"], engine.images.stats(), engine.stats()["scene"]) == before


def test_a_line_keeps_its_ends_when_its_thickness_changes(engine):
    line = Line((10, 10), (40, 50), parent=engine.scene)
    line.thickness = 9
    assert np.allclose(line.ends, ((10, 10), (40, 50)))


class Monster(Sprite):
    health = Property(INT, 10, "Hits left.", minimum=0)


class SlimMonster(Sprite):
    __slots__ = ("_health",)
    health = Property(INT, 10, "Hits left.", minimum=0)


@pytest.mark.parametrize("kind", [Monster, SlimMonster])
def test_a_subclass_declares_properties_that_constructors_and_tweens_know(engine, kind):
    monster = kind("red", parent=engine.scene, health=20)
    monster.run(Tween("health", 1, to=0))
    engine.step(0.5)
    assert monster.health == 10


def test_a_property_with_nowhere_safe_to_live_is_refused_with_its_class():
    with pytest.raises(UsageError, match=r"Tile\.row would overwrite"):
        type("Tile", (Sprite,), {"row": Property(INT, 0, "")})
    with pytest.raises(UsageError, match="Add '_speed' to its __slots__"):
        type("Ship", (Sprite,), {"__slots__": (), "speed": Property(FLOAT, 0.0, "")})
    assert (
        type(
            "Boss", (SlimMonster,), {"__slots__": (), "health": Property(INT, 99, "")}
        ).health.declaration.default
        == 99
    )


def test_a_parent_that_counts_as_false_still_places_its_children(engine):
    class EmptyBag(Node):
        def __len__(self):
            return 0

    assert Node(parent=EmptyBag(parent=engine.scene, x=5)).world_position == (5, 0)


@pytest.mark.parametrize(
    "move",
    [
        lambda node: setattr(node, "x", 15),
        lambda node: node.run(MoveBy((5, 0), 0)),
        lambda node: node.run(Tween("x", 0, to=15)),
        lambda node: Group([node]).move_by((5, 0)),
        lambda node: setattr(node, "world_position", (15, 20)),
    ],
)
def test_position_reads_what_was_written_last_by_any_means(engine, move):
    node = Node(parent=engine.scene)
    for _ in range(2):
        node.position = 10, 20
        move(node)
        engine.step(0.1)
        assert node.position == (15, 20)


def test_a_list_given_as_position_is_not_kept(engine):
    place = [10, 20]
    node = Node(parent=engine.scene, position=place)
    place[0] = 99
    assert node.position == (10, 20)


@pytest.mark.parametrize("name", ["tap", "click"])
def test_listening_for_a_touch_by_a_name_that_is_never_sent_is_refused(engine, name):
    with pytest.raises(KeyError, match="Listen to the class Tap"):
        Node(parent=engine.scene).on(name, print)
