import base64
import gzip
import json
import zlib

import numpy as np
import pytest
import zstandard

from coir import AssetError, Rect, TileMap
from tests.tiled import layer, properties, tileset, write_map

GIDS = [1, 0, 2, 0x80000003, 0, 4]
RAW = np.array(GIDS, "<u4").tobytes()
PACKED = {"": RAW, "zlib": zlib.compress(RAW), "gzip": gzip.compress(RAW), "zstd": zstandard.compress(RAW)}
JSON_TILESET = {"firstgid": 1, "name": "tiles", "tilewidth": 10, "tileheight": 10, "image": "tiles.png"}


@pytest.fixture
def load(engine, tmp_path):
    return lambda body, *args, **header: TileMap(
        write_map(tmp_path, body, *args, **header), parent=engine.scene
    )


@pytest.fixture
def load_json(engine, tmp_path):
    def load(**values):
        write_map(tmp_path, "")
        header = {"width": 3, "height": 2, "tilewidth": 10, "tileheight": 10, "tilesets": [JSON_TILESET]}
        (tmp_path / "map.tmj").write_text(json.dumps(header | values))
        return TileMap(tmp_path / "map.tmj", parent=engine.scene)

    return load


def gids_of(level):
    return [tile.gid if (tile := level["a"][x, y]) else 0 for y in range(2) for x in range(3)]


def encoded(data, compression=""):
    return (
        f'<data encoding="base64" compression="{compression}">\n {base64.b64encode(data).decode()}\n</data>'
    )


@pytest.mark.parametrize(
    "data",
    [
        *(encoded(data, compression) for compression, data in PACKED.items()),
        '<data encoding="csv">\n1,0,2,\r\n2147483651, 0,4\n</data>',
        "<data>" + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS) + "</data>",
    ],
    ids=[*PACKED, "csv", "xml"],
)
def test_every_tmx_encoding_gives_the_same_tiles(load, data):
    assert gids_of(load(f'<layer name="a" width="3" height="2">{data}</layer>')) == GIDS


@pytest.mark.parametrize("compression", [None, *PACKED])
def test_every_json_encoding_gives_the_same_tiles(load_json, compression):
    data = {"data": GIDS}
    if compression is not None:
        data = {"data": base64.b64encode(PACKED[compression]).decode(), "encoding": "base64"}
    entry = {"type": "tilelayer", "name": "a", "width": 3, "height": 2, "compression": compression}
    assert gids_of(load_json(layers=[entry | data])) == GIDS


def test_json_ids_may_be_written_with_a_point(load_json):
    assert gids_of(load_json(layers=[{"name": "a", "data": [float(gid) for gid in GIDS]}])) == GIDS


def test_chunks_of_any_size_lie_where_they_say(load):
    chunks = '<chunk x="-1" y="-2" width="2" height="1">1,2</chunk>'
    chunks += '<chunk x="1" y="-2" width="1" height="1">3</chunk>'
    level = load(f'<layer name="a"><data encoding="csv">{chunks}</data></layer>', infinite=1)
    assert [(cell, tile.gid) for cell, tile in level["a"]] == [((-1, -2), 1), ((0, -2), 2), ((1, -2), 3)]
    assert level.bounds == (-160, 100, 320, 160)


def test_properties_are_typed_alike_in_both_formats(load, load_json, tmp_path):
    from_xml = load("""<properties>
        <property name="text">two\nlines</property><property name="empty" value=""/>
        <property name="n" type="int" value="-3"/><property name="x" type="float" value="0.5"/>
        <property name="on" type="bool" value="false"/>
        <property name="tint" type="color" value="#80ff0000"/>
        <property name="next" type="file" value="sub/../b.tmx"/>
        <property name="door" type="object" value="7"/>
        <property name="loot" type="class">
        <properties><property name="gold" type="int" value="5"/></properties>
        </property><property name="bare" type="class"/>
        <property name="waves" type="list"><item type="int" value="1"/><item value="boss"/></property>
        </properties>""")
    listed = [
        ("text", "string", "two\nlines"),
        ("empty", "string", ""),
        ("n", "int", -3),
        ("x", "float", 0.5),
        ("on", "bool", False),
        ("tint", "color", "#80ff0000"),
        ("next", "file", "sub/../b.tmx"),
        ("door", "object", 7),
        ("loot", "class", {"gold": 5}),
        ("bare", "class", {}),
        ("waves", "list", [{"type": "int", "value": 1}, {"type": "string", "value": "boss"}]),
    ]
    from_json = load_json(properties=[{"name": n, "type": t, "value": v} for n, t, v in listed])
    expected = {name: value for name, _, value in listed}
    expected |= {"tint": (255, 0, 0, 128), "next": str(tmp_path / "b.tmx"), "waves": (1, "boss")}
    assert from_xml.properties == from_json.properties == expected
    with pytest.raises(TypeError):
        from_xml.properties["n"] = 1


def test_json_from_before_tiled_1_2_keeps_its_properties(load_json):
    old = JSON_TILESET | {"tiles": {"1": {"type": "grass"}}, "tileproperties": {"2": {"deep": True}}}
    level = load_json(tilesets=[old], properties={"c": "#ff0000"}, propertytypes={"c": "color"})
    assert (level.properties["c"], level.tile("grass").id) == ((255, 0, 0, 255), 1)
    assert level.tile(2).properties == {"deep": True}


@pytest.mark.parametrize("in_map", [True, False])
def test_an_object_overrides_its_template_which_overrides_its_tile(load, tmp_path, in_map):
    (tmp_path / "parts").mkdir()
    tile = f'<tile id="1" type="chest">{properties(gold=1, locked=True, lid=1)}</tile>'
    (tmp_path / "parts/set.tsx").write_text(tileset(tile, image='<image source="../tiles.png"/>'))
    (tmp_path / "parts/chest.tx").write_text(
        '<template><tileset firstgid="1" source="set.tsx"/>'
        f'<object name="box" gid="2147483650" width="30" height="20">'
        f"{properties(gold=2, lid=2)}</object></template>"
    )
    instance = (
        f'<object id="4" template="parts/chest.tx" x="5" y="50" height="8">{properties(gold=3)}</object>'
    )
    tiles = tileset() + '<tileset firstgid="9" source="parts/set.tsx"/>' * in_map
    chest = load(f"<objectgroup>{instance}</objectgroup>", tiles).object(4)
    assert (chest.name, chest.type, chest.tile.id, chest.tile.flip_x) == ("box", "chest", 1, True)
    assert (chest.bounds, chest.properties) == ((5, 50, 30, 8), {"gold": 3, "lid": 2, "locked": True})


@pytest.mark.parametrize(
    ("attributes", "inside", "shape", "bounds"),
    [
        ("", "", "rectangle", (50, 50, 30, 10)),
        ('rotation="90"', "", "rectangle", (40, 30, 10, 30)),
        ("", "<ellipse/>", "ellipse", (50, 50, 30, 10)),
        ("", "<capsule/>", "capsule", (50, 50, 30, 10)),
        ("", "<point/>", "point", (50, 60, 0, 0)),
        ('rotation="180"', '<polygon points="0,0 10,0 0,20"/>', "polygon", (40, 60, 10, 20)),
        ("", '<polyline points="0,0 -5.5,4"/>', "polyline", (44.5, 56, 5.5, 4)),
        ("", "<text>Hello</text>", "text", (50, 50, 30, 10)),
        ('gid="1"', "", "tile", (50, 60, 30, 10)),
        ('gid="3221225473" rotation="90"', "", "tile", (50, 30, 10, 30)),
        ('gid="1" rotation="-90"', "", "tile", (40, 60, 10, 30)),
    ],
)
def test_objects_lie_where_tiled_shows_them(load, attributes, inside, shape, bounds):
    entry = f'<object x="45" y="42" width="30" height="10" {attributes}>{inside}</object>'
    [item] = load(f'<group offsetx="5"><objectgroup offsety="-2">{entry}</objectgroup></group>').objects
    assert (item.shape, item.position, item.bounds) == (shape, (50, 60), bounds)


def test_an_outline_knows_what_is_inside(load):
    [item] = load('<objectgroup><object width="40" height="20"><ellipse/></object></objectgroup>').objects
    assert [item.contains(point) for point in ((20, 90), (2, 90), (2, 98), (50, 90))] == [
        True,
        True,
        False,
        False,
    ]


def test_isometric_objects_are_projected_and_their_tiles_stand_upright(load):
    objects = '<object x="10" y="0" width="10" height="10"/><object gid="1" x="20" y="20"/>'
    level = load(
        f"<objectgroup>{objects}</objectgroup>", orientation="isometric", tilewidth=20, width=2, height=2
    )
    assert level.objects[0].points == ((30, 15), (40, 10), (30, 5), (20, 10))
    assert level.objects[0].center == level.tile_to_world((1, 0))
    assert level.objects[1].bounds == Rect(15, 0, 10, 10)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<layer name="a" width="3" height="2"><data encoding="csv">1,2</data></layer>', "3 by 2, but has 2"),
        (layer([[1, "x"]]), "damaged csv"),
        (layer([[1, -1]]), "damaged csv"),
        (layer([[1, 2**32]]), "damaged csv"),
        (f"<layer>{encoded(b'nonsense', 'zlib')}</layer>", "damaged base64"),
        (f"<layer>{encoded(b'nonsense', 'zstd')}</layer>", "damaged base64"),
        (f"<layer>{encoded(RAW, 'lzma')}</layer>", "'lzma', which is not supported"),
        (f"<layer>{encoded(zlib.compress(bytes(1 << 24)), 'zlib')}</layer>", "more than 200 tiles"),
        (f"<layer>{encoded(zstandard.compress(bytes(1 << 24)), 'zstd')}</layer>", "more than 200 tiles"),
        (f'<layer width="99999" height="99999">{encoded(RAW)}</layer>', "past 67,108,864 cells"),
        ('<group opacity="half"/>', "cannot have 'half' as its opacity"),
        ('<group offsetx="1e30"/>', "Keep it from"),
        ('<group tintcolor="#12"/>', "#AARRGGBB"),
        ("<group>" * 80 + "</group>" * 80, "nested more than 64"),
        ("<group/>" * 5000, "past 4,096 layers"),
        ('<tileset name="b"/>', "'b' has no firstgid"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_map_is_refused_with_its_line_and_leaves_nothing(load, engine, body, message):
    with pytest.raises(AssetError, match=rf"map\.tmx:3: .*{message}"):
        load(body)
    assert engine.scene.children == []


@pytest.mark.parametrize(
    "values",
    [
        {"layers": 5},
        {"layers": [5]},
        {"width": None},
        {"tilewidth": 0},
        {"type": "tileset"},
        {"orientation": "x"},
    ]
    + [{"layers": [{"data": data}]} for data in ([[1]] * 6, [1.5] * 6, {"a": 1}, [2**70] * 6, [1, [2]], 7)],
)
def test_json_of_the_wrong_shape_is_refused(load_json, values):
    with pytest.raises(AssetError, match=r"map\.tmj"):
        load_json(**values)
