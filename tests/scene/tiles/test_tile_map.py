import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from coir import BadValueError, Camera, Sprite, TileMap, UnknownNameError
from tests.tiled import BLUE, GREEN, RED, WHITE, layer, tileset, write_map

H, V, D = 1 << 31, 1 << 30, 1 << 29
GRIDS = [
    {"orientation": "orthogonal"},
    {"orientation": "isometric", "tilewidth": 20},
    *(
        {"orientation": kind, "staggeraxis": axis, "staggerindex": index, "hexsidelength": 4}
        for kind in ("staggered", "hexagonal")
        for axis in "xy"
        for index in ("odd", "even")
    ),
]


@pytest.fixture
def camera(screen):
    screen.variables["app.background"] = "#000000"
    return Camera(parent=screen.scene)


@pytest.fixture
def show(camera, tmp_path):
    return lambda body, *args, **header: TileMap(write_map(tmp_path, body, *args, **header), parent=camera)


def colors(screen, *points):
    """From the top left, as in Tiled."""
    picture = screen.screenshot()
    return [picture.getpixel(point) for point in points]


def filled(side, gid=1):
    return layer([[gid] * side] * side)


@pytest.mark.parametrize(
    ("flags", "top"),
    [
        (0, [RED, GREEN]),
        (H, [GREEN, RED]),
        (V, [BLUE, WHITE]),
        (H | V, [WHITE, BLUE]),
        (D, [RED, BLUE]),
        (D | H, [BLUE, RED]),
        (D | V, [GREEN, WHITE]),
        (D | H | V, [WHITE, GREEN]),
    ],
)
def test_tiles_flip_as_in_tiled(screen, show, flags, top):
    show(layer([[4 | flags]]))
    assert colors(screen, (2, 2), (7, 2)) == top


def test_hexagonal_tiles_turn_by_sixty_degrees(screen, show):
    show(layer([[4 | D, 4 | D | 1 << 28]]), orientation="hexagonal", hexsidelength=10, height=10)
    assert colors(screen, (5, 2), (12, 2), (17, 2)) == [RED, WHITE, BLUE]


@pytest.mark.parametrize(
    ("order", "on_top"), [("right-down", GREEN), ("right-up", RED), ("left-down", GREEN)]
)
def test_large_tiles_overlap_in_render_order_across_chunks(screen, show, order, on_top):
    rows = [[0] * 15 + [0, 1], [0] * 15 + [2, 0]]
    show(layer(rows), tilewidth=5, tileheight=5, height=20, renderorder=order)
    assert colors(screen, (82, 2)) == [on_top]


def test_a_collection_cuts_offsets_and_fits_its_tiles(screen, show):
    tile = '<tileoffset x="5" y="0"/>'
    tile += '<tile id="6" x="10" y="0" width="20" height="10"><image source="tiles.png"/></tile>'
    show(layer([[7]]), tileset(tile, 'tilerendersize="grid" fillmode="preserve-aspect-fit"', image=""))
    assert colors(screen, (1, 5), (4, 5), (10, 5), (4, 1)) == [(0, 0, 0), GREEN, BLUE, (0, 0, 0)]


def test_a_sprite_in_a_layer_lies_under_the_next_and_groups_tint(screen, show):
    roofs = f'<group name="town" tintcolor="#ff0000" offsetx="10">{layer([[4]], "roofs")}</group>'
    level = show(layer([[2, 2, 2]]) + roofs)
    Sprite("blue", parent=level["ground"], position=(10, 90))
    assert colors(screen, (5, 2), (17, 7), (25, 2)) == [BLUE, RED, GREEN]
    assert level["town/roofs"] is level["roofs"]
    assert level["roofs"].tile_to_world((0, 0)) == (15, 95)
    with pytest.raises(UnknownNameError, match="'roofs'"):
        level["roof"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("flags", [0, H, V, H | V])
def test_a_tile_object_is_drawn_within_its_outline(screen, show, rotation, flags):
    entry = f'<object gid="{4 | flags}" x="100" y="50" width="40" height="20" rotation="{rotation}"/>'
    [item] = show(f"<objectgroup>{entry}</objectgroup>").objects
    x, y, width, height = item.bounds
    assert screen.screenshot().getbbox() == (x, 100 - y - height, x + width, 100 - y)
    corner = item.points[{0: 0, H: 1, H | V: 2, V: 3}[flags]]
    x, y = (np.add(corner, item.center) / 2).astype(int).tolist()
    assert colors(screen, (x, 100 - y)) == [RED]


def test_a_text_object_is_drawn_in_its_box(screen, show):
    text = '<text color="#ffffff" halign="right" valign="bottom">Hi</text>'
    show(f'<objectgroup><object x="20" y="10" width="100" height="60">{text}</object></objectgroup>')
    left, top, right, bottom = screen.screenshot().getbbox()
    assert 95 < left < right <= 121
    assert 45 < top < bottom <= 70


def test_parallax_multiplies_through_groups_and_repeats_fill_the_view(screen, show, camera):
    sky = '<imagelayer name="sky" repeatx="1" parallaxx="0.5"><image source="tiles.png"/></imagelayer>'
    level = show(f'<group parallaxx="0.5">{sky}</group>', parallaxoriginx=100)
    assert colors(screen, (5, 5), (165, 5), (5, 15)) == [RED, RED, (0, 0, 0)]
    camera.focus = 100 + 4 * 4010, 50
    assert colors(screen, (5, 5), (175, 5)) == [GREEN, BLUE]
    level["sky"].parallax = 0, 1
    assert colors(screen, (5, 5)) == [RED]


def test_an_animation_follows_game_time_and_rewrites_one_quad(screen, show):
    frames = '<frame tileid="1" duration="100"/><frame tileid="2" duration="200"/>'
    show(filled(20), tileset(f'<tile id="0"><animation>{frames}</animation></tile>'))
    seen = colors(screen, (5, 5))
    quads = screen.stage.meshes.table.values
    before = quads.copy()
    for dt in 0.1, 0.15, 0.05, 3.1:
        screen.step(dt)
        seen += colors(screen, (195, 95))
    assert seen == [GREEN, BLUE, BLUE, GREEN, BLUE]
    assert (quads != before).any(axis=1).sum() == 1


def test_a_still_map_does_no_work(screen, show, monkeypatch):
    show(filled(20))
    screen.step()
    monkeypatch.setattr(TileMap, "_follow", lambda *_: pytest.fail("It looked at its layers"))
    screen.step()


def test_only_chunks_in_view_are_drawn_and_memory_stays_bounded(screen, show, camera):
    level = show(filled(300), width=300, height=300)
    for step in range(100):
        camera.focus = 100 + 28 * step, 100 + 25 * step
        screen.step()
        assert 200 <= screen.stats()["render"]["quads"] <= 9 * 256
    assert len(screen.stage.meshes.table.values) <= 16384
    level.x = 99_999
    screen.step()
    assert screen.stats()["render"]["quads"] == 0


@settings(max_examples=25)
@given(st.floats(0.4, 5), st.floats(0, 360), st.floats(600, 900), st.floats(600, 900))
def test_no_seam_or_gap_shows_under_any_camera(screen, show, camera, zoom, rotation, x, y):
    if not camera.children:
        show(layer([[2] * 150] * 150, attributes='offsetx="0.3" offsety="-1.7"'), width=150, height=150)
    camera.rotation, camera.zoom, camera.focus = rotation, zoom, (x, y)
    assert screen.screenshot().getcolors() == [(20_000, GREEN)]


@pytest.mark.parametrize("grid", GRIDS, ids=lambda grid: "-".join(map(str, grid.values())))
def test_the_screen_shows_what_drawing_everything_would(screen, show, camera, grid):
    rows = np.random.default_rng(0).integers(0, 5, (70, 70)).tolist()
    level = show(layer(rows), tileset('<tileoffset x="-55" y="70"/>'), width=70, height=70, **grid)
    whole = screen.screenshot(level.bounds).convert("RGB")
    width, height = whole.size
    for x, y in np.random.default_rng(1).integers(0, (width - 200, height - 100), (6, 2)).tolist():
        camera.focus = x + 100, height - y - 50
        assert screen.screenshot() == whole.crop((x, y, x + 200, y + 100))


@pytest.mark.parametrize("grid", GRIDS, ids=lambda grid: "-".join(map(str, grid.values())))
def test_cells_and_world_points_convert_both_ways(engine, tmp_path, grid):
    level = TileMap(write_map(tmp_path, "", **grid), parent=engine.scene, position=(7, -3), rotation=30)
    for cell in (0, 0), (1, 0), (4, 7), (-3, -5), (-2, 40):
        x, y = level.tile_to_world(cell)
        assert {level.world_to_tile((x + dx, y + dy)) for dx, dy in ((0, 0), (3, 0), (0, -3), (-2, 2))} == {
            cell
        }


def test_a_change_shows_at_once_and_in_that_node_alone(screen, show):
    other, level = show(layer([[1, 1, 0]])), show(layer([[1, 1, 0]]))
    other.y = -10
    screen.step()
    ground = level["ground"]
    ground[0, 0], ground[1, 0] = level.tile(1), None
    assert colors(screen, (5, 5), (15, 5), (5, 15), (15, 15)) == [GREEN, (0, 0, 0), RED, RED]
    ground[2, 0], ground[19, 9] = 3, level.tile(3).flipped(x=True)
    assert colors(screen, (25, 5), (192, 92)) == [BLUE, GREEN]
    for cell, _ in ground:
        ground[cell] = None
    assert (list(ground), len(list(other["ground"]))) == ([], 2)
    assert colors(screen, (5, 5), (25, 5)) == [(0, 0, 0)] * 2
    ground[5, 0] = 1
    assert colors(screen, (55, 5)) == [RED]


def test_an_infinite_map_grows(screen, show, camera):
    level = show('<layer name="a"/>', infinite=1)
    camera.focus = level.tile_to_world((-1000, 2000))
    screen.step()
    level["a"][-1000, 2000] = 2
    assert colors(screen, (100, 50)) == [GREEN]


@pytest.mark.parametrize(("cell", "tile"), [((20, 0), 1), ((0.5, 0), 1), ((0, 0), 99), ((0, 0), "a"), (3, 1)])
def test_a_wrong_cell_or_tile_is_refused(show, cell, tile):
    with pytest.raises(BadValueError):
        show(layer([[1]]))["ground"][cell] = tile


def test_parts_that_were_moved_away_end_with_the_map(screen, show):
    level = show(layer([[1]]) + '<objectgroup name="things"><object gid="2" x="20" y="10"/></objectgroup>')
    ground, [thing] = level["ground"], level["things"].nodes.values()
    ground.parent = thing.parent = screen.scene
    assert colors(screen, (5, 5), (25, 5)) == [RED, GREEN]
    screen.on_update(lambda dt: level.destroy(), owner=level)
    screen.step()
    ground[0, 0] = 2
    assert (ground.alive, thing.alive, screen.screenshot().getbbox()) == (False, False, None)
