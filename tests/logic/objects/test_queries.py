import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from coir import FLOAT, INT, VECTOR, BadValueError, Column, Component, Node, Sprite, UsageError


class Body(Component):
    velocity = Column(VECTOR, (0, 0), "Units a second.")
    fuel = Column(INT, 5, "Litres.", minimum=0, maximum=9)


class Tag(Component):
    pass


class Red(Tag):
    pass


class Blue(Tag):
    pass


class Frozen(Component):
    pass


def bodies(engine, count):
    return [Body(Node(parent=engine.scene, position=(n, 0)), velocity=(n, 1)) for n in range(count)]


KINDS = Body, Red, Blue, Frozen
MOVES = st.tuples(
    st.sampled_from(["add"] * 3 + ["remove", "pause", "resume", "destroy"]), *[st.integers(0, 3)] * 2
)


@settings(max_examples=60)
@given(st.lists(MOVES, max_size=40))
def test_a_query_always_agrees_with_asking_each_node(engine, moves):
    engine.scene.clear()
    nodes = [Node(parent=engine.scene) for _ in range(4)]
    query = engine.objects.query(Body, Tag, without=Frozen)
    for verb, place, kind in moves:
        node, component = nodes[place], KINDS[kind].find(nodes[place])
        if verb == "destroy":
            node.destroy()
            nodes[place] = Node(parent=engine.scene)
        elif component is None:
            KINDS[kind](node)
        elif verb != "add":
            getattr(component, "destroy" if verb == "remove" else verb)()
        items = [(node, Body.find(node), Tag.find(node)) for node in nodes if not Frozen.find(node)]
        assert set(query.items()) == {item for item in items if all(c and not c.paused for c in item[1:])}
        assert list(query) == [item[0] for item in query.items()]


def test_a_late_query_finds_what_is_there_oldest_first(engine):
    made = bodies(engine, 5)
    assert [body for _, body in engine.objects.query(Body).items()] == made
    assert engine.objects.query(Body) is engine.objects.query(Body)


def test_nested_loops_skip_what_leaves_and_pass_over_what_joins(engine):
    made, query, seen = bodies(engine, 6), engine.objects.query(Body), []
    for _, body in query.items():
        seen.append(body)
        if body is made[0]:
            bodies(engine, 1)
            for _, other in query.items():
                if other is made[1]:
                    other.node.destroy()
                    made[3].destroy()
                    made[4].pause()
                assert other not in made[3:5]
    assert seen == [made[0], made[2], made[5]]


@pytest.mark.parametrize("count", [0, 1, 300])
@pytest.mark.parametrize("layout", ["even", "spaced", "scattered"])
@pytest.mark.parametrize("way", ["edit", "move_by", "move_along"])
def test_arrays_move_every_member_and_no_other_node(engine, count, layout, way):
    made, bystanders, query = [], [], engine.objects.query(Body)
    for n in range(count):
        made.append(Body(Node(parent=engine.scene, position=(n, 0)), velocity=(n, 1)))
        gap = {"even": 0, "spaced": 2, "scattered": n % 3}[layout]
        bystanders += [Node(parent=engine.scene) for _ in range(gap)]
    if way == "edit":
        with query.edit() as rows:
            rows.position += rows.velocity * 2
    elif way == "move_by":
        query.move_by(query.read("velocity") * 2)
    else:
        query.move_along(Body.velocity, 2)
    assert [body.node.position for body in made] == [(3 * n, 2) for n in range(count)]
    assert all(node.position == (0, 0) for node in bystanders)


@pytest.mark.parametrize("count", [1, 40])
def test_a_bulk_move_reaches_the_screen(screen, count):
    for _ in range(count):
        Body(Sprite("red", parent=screen.scene, position=(20, 50)), velocity=(100, 0))
    screen.step()
    screen.objects.query(Body).move_along("velocity", 1)
    picture = screen.screenshot()
    assert picture.getpixel((120, 50))[:3] == (255, 0, 0) != picture.getpixel((20, 50))[:3]


def test_an_edit_keeps_to_the_limits_and_survives_growth(engine):
    made, query = bodies(engine, 3), engine.objects.query(Body)
    with query.edit() as rows:
        rows.fuel += np.array([-9, 1, 9])
        later = bodies(engine, 2000)
    assert [body.fuel for body in (*made, later[0])] == [0, 6, 9, 5]


def test_arrays_are_copies_and_a_failed_edit_changes_nothing(engine):
    made, query = bodies(engine, 40), engine.objects.query(Body)

    def fail():
        with query.edit() as rows:
            rows.fuel = rows.x = 1
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    query.read("fuel")[:] = query.read("x")[:] = 1
    assert (made[7].fuel, made[7].node.x) == (5, 7)


def test_a_name_that_two_arrays_have_is_refused_and_the_column_itself_works(engine):
    class Height(Component):
        z = Column(FLOAT, 0, "Above the ground.")

    height = Height(Node(parent=engine.scene))
    with engine.objects.query(Height).edit() as rows:
        with pytest.raises(UsageError, match=r"rows\[Height.z\]"):
            rows.z += 1
        rows[Height.z] += 2
    assert (height.z, height.node.z) == (2, 0)


def test_a_query_finds_neighbours_like_any_group(engine):
    made, query = bodies(engine, 4), engine.objects.query(Body)
    made[2].destroy()
    assert query.nearest((2.1, 0)) is made[3].node
    assert list(query.collisions(query, distance=1.5)) == [(made[0].node, made[1].node)]
    query.destroy_all()
    assert engine.scene.children == [made[2].node]


def test_neighbours_can_be_pushed_apart_in_arrays(engine):
    made, query = bodies(engine, 3), engine.objects.query(Body)
    one, other = query.collision_indices(query, distance=1.5)
    with query.edit() as rows:
        push = rows.position[one] - rows.position[other]
        np.add.at(rows.position, one, push)
        np.add.at(rows.position, other, -push)
    assert [body.node.x for body in made] == [-1, 1, 3]


POINTS = st.lists(
    st.tuples(*[st.floats(-30, 30) | st.sampled_from([0.0, 5.0, math.nan, 1e12])] * 2), max_size=25
)


@settings(max_examples=60)
@given(POINTS, st.sampled_from([0, 0.5, 5, 40]))
def test_near_pairs_are_those_that_trying_every_pair_finds(engine, points, distance):
    engine.scene.clear()
    for point in points:
        Body(Node(parent=engine.scene, position=point))
    query = engine.objects.query(Body)
    pairs = combinations(range(len(points)), 2)
    near = [(a, b) for a, b in pairs if math.dist(points[a], points[b]) < distance]
    assert list(zip(*query.collision_indices(query, distance=distance), strict=True)) == near


def test_mistakes_name_their_remedy(engine):
    query = engine.objects.query(Body)
    with query.edit() as rows, pytest.raises(AttributeError, match="Did you mean 'velocity'"):
        rows.velocty = 0
    with pytest.raises(BadValueError, match="not a column of vectors"):
        query.move_along("fuel", 1)
    with pytest.raises(UsageError, match="chooses its own"):
        query.add(engine.scene)


def test_edit_keeps_direct_writes_to_the_values_that_it_did_not_change(engine):
    first, second = bodies(engine, 2)
    with engine.objects.query(Body).edit() as rows:
        assert rows.fuel.tolist() == [5, 5]
        rows.velocity[0, 0], rows.fuel[1] = 7, 99
        first.velocity, first.fuel, second.velocity = (3, 3), 1, (4, 4)
    assert (first.velocity, first.fuel, second.velocity, second.fuel) == ((7, 3), 1, (4, 4), 9)


def test_edit_does_not_reach_a_component_that_replaced_one_during_the_block(engine):
    first, second = bodies(engine, 2)
    with engine.objects.query(Body).edit() as rows:
        rows.fuel -= 1
        first.destroy()
        heir = Body(first.node, fuel=8)
    assert (heir.fuel, second.fuel) == (8, 4)
