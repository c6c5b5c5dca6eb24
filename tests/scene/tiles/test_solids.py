import pytest
from hypothesis import given, settings, strategies as st

from coir import BadValueError, Node, Rect, TileMap, UnknownNameError
from tests.tiled import layer, properties, tileset, write_map

ROOM = [[1] * 20, *[[1] + [0] * 18 + [1]] * 8, [1] * 20]
SOLID = properties(solid=True)
MOVES = st.lists(st.tuples(st.floats(-500, 500), st.floats(-500, 500)), max_size=12)


@pytest.fixture
def load(engine, tmp_path):
    return lambda body, *args, **header: TileMap(
        write_map(tmp_path, body, *args, **header), parent=engine.scene
    )


def shaped(shape):
    return tileset(f'<tile id="1"><objectgroup>{shape}</objectgroup></tile>')


@pytest.mark.parametrize(
    ("by", "end", "sides"),
    [
        ((3, 4), (53, 54), set()),
        ((9000, 0), (184, 50), {"right"}),
        ((0, 9000), (50, 82), {"top"}),
        ((-900, -900), (10, 10), {"left", "bottom"}),
        ((100, -100), (150, 10), {"bottom"}),
    ],
)
def test_a_box_stops_at_walls_and_slides_along_them(load, by, end, sides):
    moved = load(layer(ROOM, inside=SOLID)).move((50, 50, 6, 8), by)
    assert moved.rect == (*end, 6, 8)
    assert {side for side in ("left", "right", "bottom", "top") if getattr(moved, side)} == sides


def test_the_joints_of_a_floor_and_a_wall_do_not_catch(load):
    level = load(layer(ROOM, inside=SOLID))
    assert level.move((20, 10, 10, 10), (50, -1))[:4] == ((70, 10, 10, 10), False, False, True)
    assert level.move((10, 60, 10, 10), (-1, -30))[:4] == ((10, 30, 10, 10), True, False, False)


def test_a_box_fits_a_gap_of_its_own_size_and_can_leave_a_wall(load):
    level = load(layer([[1, 0, 1]] * 10, inside=SOLID))
    assert level.move((10, 100, 10, 10), (0, -60)).rect.y == 40
    assert level.move((2, 52, 4, 4), (10, 0)).rect.x == 12


def test_what_is_solid_can_be_chosen(load):
    tiles = f'<tile id="1">{properties(water=True)}</tile><tile id="2">{SOLID}</tile>'
    level = load(layer([[0, 1, 2, 3, 4]], attributes='offsetx="5"'), tileset(tiles))
    box, by = (0, 92, 4, 4), (100, 0)
    assert level["ground"].move(box, by).rect.right == 15
    assert level.move(box, by, solid="water").rect.right == 25
    assert level.move(box, by).contacts == ((level["ground"], (3, 0), level.tile(2), (-1, 0)),)
    assert level.move(box, by, solid=lambda tile: tile.id == 3).rect.right == 45


@pytest.mark.parametrize(("gid", "rests_at"), [(2, 93), (2 | 1 << 30, 100)])
def test_collision_shapes_are_solid_and_flip_with_their_tile(load, gid, rests_at):
    level = load(layer([[gid]]), shaped('<object y="7" width="10" height="3"/>'))
    assert level.move((2, 200, 4, 4), (0, -500)).rect.y == rests_at


def test_a_box_walks_up_a_slope(load):
    ramp = shaped('<object y="10"><polygon points="0,0 10,0 10,-10"/></object>')
    moved = load(layer([[0, 0, 2], [0, 2, 1], [1, 1, 1]], inside=SOLID), ramp).move((6, 80, 4, 4), (30, 0))
    assert (moved.rect, moved.bottom, moved.right) == (pytest.approx((21, 95, 4, 4)), True, False)


@pytest.mark.parametrize(
    "grid",
    [{}, {"orientation": "isometric", "tilewidth": 20}, {"orientation": "hexagonal", "hexsidelength": 4}],
    ids=["orthogonal", "isometric", "hexagonal"],
)
@settings(max_examples=30)
@given(MOVES, st.sampled_from([0, 0.3, 7, 10]))
def test_nothing_gets_out_of_a_closed_room(engine, load, grid, moves, side):
    level = engine.scene.children[0] if engine.scene.children else load(layer(ROOM, inside=SOLID), **grid)
    box = Rect(*level.tile_to_world((9, 5)), side, side)
    for by in moves:
        box = level.move(box, by).rect
        column, row = level.world_to_tile(box.center)
        assert 0 < column < 19
        assert 0 < row < 9


@pytest.mark.parametrize(
    ("box", "by"), [((0, 0, -1, 1), (1, 1)), ((0, 0, 1, 1), (1e12, 0)), ((0, 0), (1, 1))]
)
def test_a_senseless_move_is_refused(load, box, by):
    with pytest.raises(BadValueError):
        load(layer(ROOM)).move(box, by)


UP, DOWN = (
    f'<tile id="{number}"><objectgroup><object id="1"><polygon points="{peak} 10,10 0,10"/></object>'
    "</objectgroup></tile>"
    for number, peak in ((1, "10,0"), (2, "0,0"))
)
HILL = [*[[0] * 9] * 7, [0, 0, 0, 2, 1, 3, 0, 0, 0], [0, 0, 2, 1, 1, 1, 3, 0, 0], [1] * 9]


@pytest.mark.parametrize("pace", [0.7, 3, -2, 11])
def test_a_walker_keeps_its_pace_and_its_feet_over_a_hill(load, pace):
    level = load(layer(HILL, inside=SOLID), tileset(UP + DOWN))
    box = Rect(0 if pace > 0 else 86, 10, 4, 6)
    for _ in range(int(86 / abs(pace))):
        moved = level.walk(box, (pace, -0.1))
        assert moved[1:5] == (False, False, True, False)
        assert moved.rect.x == pytest.approx(box.x + pace)
        box = moved.rect
        assert box.bottom == pytest.approx(max(min(box.right - 10, 30, 80 - box.left), 10))


def test_a_walker_stands_still_on_a_slope_and_can_jump_from_it(load):
    level = load(layer(HILL, inside=SOLID), tileset(UP + DOWN))
    assert level.walk((24, 40, 4, 6), (0, -90))[:4] == ((24, 18, 4, 6), False, False, True)
    jumped = level.walk((24, 18, 4, 6), (3, 1))
    assert (jumped.rect, jumped.bottom) == ((27, 22, 4, 6), False)


def test_a_walker_falls_off_a_ledge_and_stops_at_a_wall(load):
    level = load(layer([*[[0] * 5] * 8, [1, 0, 0, 1, 0], [1] * 5], inside=SOLID))
    assert level.walk((9, 20, 4, 4), (2, -0.5))[:4] == ((11, 19.5, 4, 4), False, False, False)
    assert level.walk((20, 10, 4, 4), (50, -1))[:4] == ((26, 10, 4, 4), False, True, True)


@pytest.mark.parametrize("method", ["move", "walk"])
@pytest.mark.parametrize("on_layer", [True, False])
def test_a_one_way_tile_stops_only_what_comes_from_above(load, method, on_layer):
    mark = properties(one_way=True)
    tiles = None if on_layer else tileset(f'<tile id="0">{mark}</tile>')
    go = getattr(load(layer([[0, 1]], inside=mark * on_layer), tiles), method)
    assert go((12, 120, 4, 4), (0, -50)).rect.y == 100
    assert go((12, 70, 4, 4), (0, 50)).rect.y == 120
    assert go((0, 92, 4, 4), (50, 0)).rect.x == 50
    assert go((12, 99, 4, 4), (0, -50)).rect.y == 49


@pytest.mark.parametrize("method", ["move", "walk"])
def test_a_node_is_moved_wherever_its_anchor_and_the_map_are(load, method):
    level = load(layer(ROOM, inside=SOLID))
    level.position, level.scale = (33.3, -7.1), 1.7
    node = Node(parent=level["ground"], position=(50, 50), size=(6, 8), anchor=(0.5, 0))
    for _ in range(200):
        moved = getattr(node.ancestor(TileMap), method)(node, (1.1, -3))
    assert moved.bottom
    assert node.position == pytest.approx((187, 10))
    with pytest.raises(UnknownNameError, match="is not inside a TileMap"):
        level.ancestor(TileMap)


@settings(max_examples=40)
@given(MOVES)
def test_no_walk_ends_inside_a_hill(engine, load, moves):
    [hill] = engine.scene.children or [load(layer(HILL, inside=SOLID), tileset(UP + DOWN))]
    box = Rect(40, 50, 4, 6)
    for by in moves:
        box = hill.walk(box, by).rect
        if 0 < box.x < 86 and box.y > 0:
            assert box.bottom >= max(min(box.right - 10, 30, 80 - box.left), 10) - 1e-4


def test_solid_tiles_move_with_their_layer_and_its_group(load):
    level = load(f'<group name="lift">{layer([[0, 0, 1]], inside=SOLID)}</group>')
    level["lift"].x, level["ground"].position = 30, (5, -40)
    assert level["ground"].tile_to_world((2, 0)) == (60, 55)
    assert level.move((0, 52, 4, 4), (100, 0)).rect.right == 55
    assert level.walk((58, 90, 4, 4), (0, -100)).rect.y == 60
    assert not level.move((0, 92, 4, 4), (100, 0)).contacts


def test_parallax_does_not_move_solid_tiles(screen, tmp_path):
    body = layer([[0, 0, 1]], attributes='parallaxx="0.3"', inside=SOLID)
    level = TileMap(write_map(tmp_path, body), parent=screen.scene)
    level["ground"].x = 0.1
    screen.step()
    assert level["ground"].x > 10
    assert level.move((0, 92, 4, 4), (100, 0)).rect.x == 16.1


@pytest.mark.parametrize("x", [float("nan"), float("inf"), 1e30])
def test_a_layer_that_is_nowhere_stops_nothing(load, x):
    level = load(layer([[0, 0, 1]], inside=SOLID))
    level["ground"].x = x
    assert level.move((0, 92, 4, 4), (100, 0)).rect.x == 100
