import math
import sys
import weakref
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from coir import BadValueError, Group, MoveBy, Node, UsageError


@pytest.fixture
def group(engine):
    return Group(Node(parent=engine.scene, x=10 * n, size=(4, 4)) for n in range(3))


def overlap(a, b):
    return a.x < b.right and b.x < a.right and a.y < b.top and b.y < a.top


coordinates = st.integers(-40, 40) | st.sampled_from([-1e7, 1e7, 0.25])
lengths = st.sampled_from([0, 1, 8, 9, 30, 5000])
boxes = st.lists(
    st.tuples(st.tuples(coordinates, coordinates), st.tuples(lengths, lengths), st.booleans()), max_size=12
)


def test_queries_match_brute_force(engine):
    @settings(max_examples=80)
    @given(boxes, boxes, st.sampled_from([0, 3.3, 21.7, 1e9]))
    def check(some, others, reach):
        engine.scene.clear()
        parents = engine.scene, Node(parent=engine.scene, position=(3.1, -2.3), rotation=31, scale=(1.5, -1))
        a, b = (
            Group(Node(parent=parents[n], position=p, size=s) for p, s, n in each) for each in (some, others)
        )
        box = {node: node.world_bounds for node in (*a, *b)}

        def gap(node, point=(1.37, 2.71)):
            return math.dist(node.world_position, point)

        by_distance = sorted(a, key=gap)
        assert a.within((1.37, 2.71), reach) == [node for node in by_distance if gap(node) <= reach]
        assert a.nearest((1.37, 2.71)) is next(iter(by_distance), None)
        for node in b:
            assert a.overlapping(node) == [m for m in a if overlap(box[m], box[node])]
        assert list(a.collisions(b)) == [(m, n) for m, n in product(a, b) if overlap(box[m], box[n])]
        assert list(a.collisions(a)) == [(m, n) for m, n in combinations(a, 2) if overlap(box[m], box[n])]
        near = [(m, n) for m, n in product(a, b) if gap(m, n.world_position) < reach]
        assert list(a.collisions(b, distance=reach)) == near

    check()


def test_an_edit_writes_back_only_the_arrays_that_it_used(group):
    with group.edit() as rows:
        rows.position += np.array([(1, 2), (3, 4), (5, 6)])
        rows.scale = np.array([1, 2, 3])
        rows.visible = rows.x > 5
        group[0].rotation = 45
    assert [(n.position, n.scale, n.visible, n.rotation) for n in group] == [
        ((1, 2), 1, False, 45), ((13, 4), 2, True, 0), ((25, 6), 3, True, 0),
    ]  # fmt: skip
    rows.position[:] = 99
    assert group[0].position == (1, 2)


def test_an_edit_that_raises_writes_nothing(group):
    def mistype():
        with group.edit() as rows:
            rows.x = 99
            rows.postion += 1

    with pytest.raises(AttributeError, match="Did you mean 'position'"):
        mistype()
    assert group[0].x == 0


def test_nodes_can_come_and_go_during_an_edit(engine, group):
    with group.edit() as rows:
        rows.y += 7
        group[0].destroy()
        newcomers = [group.add(Node(parent=engine.scene)) for _ in range(1000)]
    assert [node.y for node in group] == [7, 7] + [0] * len(newcomers)


def test_a_group_move_adds_to_a_running_action(engine, group):
    group[0].run(MoveBy((10, 0), 1))
    engine.step(0.5)
    group.move_by((100, 0))
    engine.step(0.5)
    assert group[0].x == pytest.approx(110)


def test_iteration_skips_leavers_and_newcomers(engine, group):
    first, second, third = group
    seen = []
    for node in group:
        seen.append(node)
        second.destroy()
        group.add(Node(parent=engine.scene))
    assert seen == [first, third]
    group.remove(first)
    group.destroy_all()
    assert (len(group), engine.scene.children) == (0, [first])


def test_a_destroyed_bullet_hits_once(engine, group):
    bullets, hits = Group([Node(parent=engine.scene, size=(100, 1))]), []
    for bullet, target in bullets.collisions(group):
        bullet.destroy()
        hits.append(target)
    assert hits == [group[0]]


def test_an_empty_group_answers_every_query(group):
    empty = Group()
    empty.move_by((1, 1))
    assert empty.nearest((0, 0)) is None
    assert empty.within((0, 0), 9) == empty.overlapping((0, 0, 9, 9)) == []
    assert [*empty.collisions(group), *group.collisions(empty, distance=5)] == []


def test_a_member_with_no_valid_position_hides_no_other(group):
    group[0].x = math.nan
    assert group.nearest((0, 0)) is group[1]
    assert group.nearest((0, 0), within=9) is None


def test_the_scene_itself_can_be_queried(engine):
    assert Group([engine.scene]).nearest((5, 5)) is engine.scene


def test_a_group_made_for_one_query_leaves_nothing_behind(group):
    node = group[0]
    gone = weakref.ref(Group([node]))
    references = sys.getrefcount(node)
    for _ in range(100):
        Group([node]).nearest((0, 0))
    assert gone() is None
    assert sys.getrefcount(node) == references


def test_only_nodes_of_one_engine_can_join(group, open_engine):
    with pytest.raises(BadValueError, match="Give a node"):
        group.add("hero")
    with pytest.raises(UsageError, match="two engines"):
        group.add(open_engine(render=False).scene)


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=40))
def test_edit_writes_back_only_the_elements_that_the_block_changed(engine, writes):
    group = Group(Node(parent=engine.scene) for _ in writes)
    with group.edit() as rows:
        assert not rows.position.any()
        for index, (direct, in_array) in enumerate(writes):
            if direct:
                group[index].position = 1, 1
            if in_array:
                rows.x[index] = 2
    assert [node.position for node in group] == [
        (2 if in_array else direct, direct) for direct, in_array in writes
    ]


def test_a_nan_that_edit_only_read_does_not_undo_its_mending(engine):
    node = Node(parent=engine.scene, x=math.nan)
    with Group([node]).edit() as rows:
        if math.isnan(rows.x[0]):
            node.x = 5
    assert node.x == 5
