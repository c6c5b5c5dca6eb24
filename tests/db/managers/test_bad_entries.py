"""One bad entry is an error when it is used, `coir check` names it, and the rest of its file works."""

import json
import plistlib
import zipfile
from math import inf, nan

import numpy as np
import pytest
from PIL import Image

from coir import AssetError, Label, Sprite, TileMap
from tests.cli.command import coir
from tests.tiled import GREEN, RED, layer, tileset, write_map

RECT = {"x": 0, "y": 0, "w": 4, "h": 4}
PLIST_FRAME = {"frame": "{{0,0},{4,4}}", "sourceSize": "{4,4}"}
GLYPH = "char id={} x={} y=0 width=4 height=4 xoffset=0 yoffset=0 xadvance={} page={}\n"


@pytest.fixture
def assets(tmp_path):
    (tmp_path / "assets").mkdir()
    Image.new("RGB", (8, 8), "red").save(tmp_path / "assets" / "a.png")
    return tmp_path / "assets"


@pytest.fixture
def game(assets, open_engine):
    return open_engine(assets.parent)


@pytest.fixture
def shipped(assets, open_engine):
    """Runs on after a fault, as a player's game does."""
    return open_engine(assets.parent, strict=False)


@pytest.fixture
def findings(assets):
    return lambda: coir("check", assets.parent).stdout.splitlines()


def write_plist(path, **root):
    path.write_bytes(plistlib.dumps(root))


@pytest.mark.parametrize(
    "bad",
    [
        {"frame": RECT | {"x": 7}},
        {"frame": RECT | {"w": 1 << 23, "h": 1 << 23}},
        {"frame": RECT | {"x": nan}},
        {"frame": RECT, "pivot": {"x": inf, "y": 0}},
        {"frame": RECT, "duration": "long"},
        {},
        None,
    ],
)
def test_a_bad_frame_of_a_json_atlas(game, assets, findings, bad):
    (assets / "a.json").write_text(json.dumps({"frames": {"f1": {"frame": RECT}, "f2": bad}}))
    assert not game.db.load("a.json").finish()
    assert Sprite("f1", parent=game.scene).size == (4, 4)
    for name in "a.json#f2", "f2":
        with pytest.raises(AssetError, match=r"a\.json: The frame 'f2'"):
            Sprite(name, parent=game.scene)
    assert game.atlases.animation("a.json#f").duration == pytest.approx(0.2)
    (finding,) = findings()
    assert "a.json:1: The frame 'f2'" in finding
    assert "The frame 'f2'" in coir("inspect", assets / "a.json").stdout


def test_a_missing_texture_affects_only_its_own_frames(game, assets, findings):
    pages = [{"image": f"{n}.png", "frames": [{"filename": n, "frame": RECT}]} for n in "ab"]
    (assets / "m.json").write_text(json.dumps({"textures": pages}))
    assert Sprite("m.json#a", parent=game.scene).size == (4, 4)
    with pytest.raises(AssetError, match=r"b\.png: There is no such file"):
        Sprite("m.json#b", parent=game.scene)
    assert ["b.png" in finding for finding in findings()] == [True]


@pytest.mark.parametrize("typo", [False, True])
def test_bad_frames_and_animations_of_plists(game, assets, findings, typo):
    frames = {"ok": PLIST_FRAME, "cut": PLIST_FRAME | {"frame": "{{0,nan},{4,4}}"}}
    write_plist(assets / "a.plist", frames=frames, metadata={"format": 2})
    moves = {"stand": (["ok"], 0.5), "slow": (["ok"], inf), "lost": (["far"], 1)}
    animations = {name: {"frames": shown, "delay": delay} for name, (shown, delay) in moves.items()}
    write_plist(
        assets / "m.plist", animations=animations, properties={"spritesheets": ["a.plist", "b.plist"]}
    )
    typed = (assets / "m.plist").read_text().replace("<real>inf<", "<real>slowly<" if typo else "<real>inf<")
    (assets / "m.plist").write_text(typed)
    assert Sprite("a.plist#ok", parent=game.scene).size == (4, 4)
    assert game.atlases.animation("m.plist#stand").duration == 0.5
    for name, cause in ("slow", "'slow' is damaged"), ("lost", "needs the atlas 'b.plist'"):
        with pytest.raises(AssetError, match=cause):
            game.atlases.animation(f"m.plist#{name}")
    assert [finding.split("'")[1] for finding in findings()] == ["cut", "lost", "slow"]


def test_a_games_own_plist_is_not_taken_for_an_export(game, assets):
    orc = {"frames": 4, "maxParticles": 9, "animations": {"walk": {"delay": 1}}}
    write_plist(assets / "monsters.plist", orc=orc)
    kind = game.db.kinds.of(assets / "monsters.plist")
    assert kind is None or kind.name == "table"


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (GLYPH.format(66, 0, "nan", 0), "f.fnt:6: xadvance cannot be 'nan'"),
        (GLYPH.format(66, 0, 5, 7), "Character 66 is on page 7"),
        (GLYPH.format(66, 0, 5, 1), "gone.png"),
        (GLYPH.format(66, 80, 5, 0), "Character 66 lies outside"),
    ],
)
def test_a_bad_glyph_is_a_box_and_one_fault(shipped, assets, findings, record, cause):
    pages = 'page id=0 file="a.png"\npage id=1 file="gone.png"\n'
    (assets / "f.fnt").write_text(
        f"info size=8\ncommon lineHeight=8\n{pages}{GLYPH.format(65, 0, 5, 0)}{record}"
    )
    label = Label("A", parent=shipped.scene, font="f.fnt", position=(50, 50))
    before = np.asarray(shipped.screenshot())
    assert not shipped.faults.count
    label.text = "ABB"
    assert (np.asarray(shipped.screenshot()) == 255).all(axis=2).sum() > (before == 255).all(axis=2).sum()
    assert [cause in fault for fault in shipped.faults.recent] == [True]
    assert [cause in finding for finding in findings()] == [True]


def test_a_bad_kerning_pair_is_left_out_with_a_warning(game, assets, findings):
    kerning = "kerning first=65 second=66 amount=x\nkerning first=65 second=65 amount=-1\n"
    (assets / "f.fnt").write_text(
        f'common lineHeight=8\npage file="a.png"\n{GLYPH.format(65, 0, 5, 0)}{kerning}'
    )
    assert Label("AA", parent=game.scene, font="f.fnt").width == 9
    assert any("f.fnt:4: amount" in record.message for record in game.logger.ring)
    assert ["f.fnt:4: amount" in finding for finding in findings()] == [True]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('x="nan"', "'nan' as its x"),
        ('rotation="inf"', "'inf' as its rotation"),
        ('template="gone.tx"', "cannot open 'gone.tx'"),
    ],
)
def test_a_bad_object_of_a_map(game, assets, findings, bad, cause):
    write_map(
        assets, f'<objectgroup><object id="1" name="ok"/><object id="2" name="door" {bad}/></objectgroup>'
    )
    level = TileMap("map.tmx", parent=game.scene)
    assert [item.name for item in level.objects] == ["ok"]
    for key in "door", 2:
        with pytest.raises(AssetError, match=cause):
            level.object(key)
    assert [cause in fault for fault in game.faults.recent] == [True]
    assert ["map.tmx:3: The object 'door' " in each and cause in each for each in findings()] == [True]


def test_a_bad_property_of_a_map_is_an_error_for_whoever_reads_it(game, assets, findings):
    def listed(**values):
        each = (f'<property name="{k}" type="float" value="{v}"/>' for k, v in values.items())
        return f"<properties>{''.join(each)}</properties>"

    tiles = tileset(f'<tile id="0">{listed(speed="nan", mass="heavy", size=2)}</tile>')
    write_map(assets, f'<objectgroup><object name="o" gid="1">{listed(mass=3)}</object></objectgroup>', tiles)
    properties = TileMap("map.tmx", parent=game.scene).object("o").properties
    assert (properties["mass"], properties["size"], "speed" in properties) == (3, 2, True)
    with pytest.raises(AssetError, match=r"map\.tmx:2: The property 'speed' cannot have 'nan'"):
        properties.get("speed", 1)
    assert [finding.split("'")[1] for finding in findings()] == ["mass", "speed"]


SECOND = '<tileset firstgid="9" name="b" tilewidth="10" tileheight="10">{}</tileset>'
BAD_TILESETS = {
    "cannot open 'gone.tsx'": '<tileset firstgid="9" source="gone.tsx"/>',
    "gone.png": SECOND.format('<image source="gone.png"/>'),
    "In an embedded image": SECOND.format("<image><data>AAAA</data></image>"),
    "'x' as its duration": SECOND.format(
        '<image source="tiles.png"/>'
        '<tile id="0"><animation><frame tileid="0" duration="x"/></animation></tile>'
    ),
}


@pytest.mark.parametrize("cause", BAD_TILESETS)
def test_a_bad_tileset_or_tile_fails_only_a_map_that_draws_it(game, assets, findings, cause):
    tiles = tileset() + BAD_TILESETS[cause]
    write_map(assets, layer([[1, 2]]), tiles)
    assert TileMap("map.tmx", parent=game.scene)["ground"][1, 0].id == 1
    assert [cause in finding for finding in findings()] == [True]
    write_map(assets, layer([[1, 9]]), tiles, "uses.tmx")
    with pytest.raises(AssetError, match=cause):
        TileMap("uses.tmx", parent=game.scene)


def test_a_player_sees_the_rest_of_a_map_with_a_bad_layer_and_tileset(shipped, assets, findings):
    tiles = tileset() + BAD_TILESETS["cannot open 'gone.tsx'"]
    write_map(assets, layer([[1, 9, 2]]) + layer([[3, "x"]], "roofs"), tiles)
    level = TileMap("map.tmx", parent=shipped.scene, filter="nearest")
    with pytest.raises(AssetError, match="'roofs' has damaged csv"):
        level["roofs"]
    picture = shipped.screenshot().convert("RGB")
    assert [picture.getpixel((x, 5)) for x in (5, 15, 25)] == [RED, picture.getpixel((99, 99)), GREEN]
    assert shipped.faults.count == len(findings()) == 2


def test_a_tile_past_its_tilesets_image_is_named(game, assets, findings):
    write_map(assets, layer([[1, 7]]))
    TileMap("map.tmx", parent=game.scene)
    assert any("not drawn: 6 of 'tiles'" in record.message for record in game.logger.ring)
    assert ["warning" in finding and "6 of 'tiles'" in finding for finding in findings()] == [True]


def test_a_blend_mode_that_is_not_drawn_is_named(assets, findings):
    write_map(assets, layer([[1]], attributes='mode="overlay"'))
    assert ["warning" in finding and "'overlay'" in finding for finding in findings()] == [True]


def test_a_font_that_has_lost_its_last_lines_is_named(assets, findings):
    (assets / "f.fnt").write_text(
        f'common lineHeight=8\npage file="a.png"\nchars count=9\n{GLYPH.format(65, 0, 5, 0)}'
    )
    assert ["1 of the 9 characters" in finding for finding in findings()] == [True]


def test_a_bad_member_of_a_pack(game, assets):
    picture = (assets / "a.png").read_bytes()
    with zipfile.ZipFile(assets.parent / "p.zip", "w") as pack:
        for name in "ok.png", "at 10:30.png", "cafeXX.png":
            pack.writestr(name, picture)
    as_macos_zips = (assets.parent / "p.zip").read_bytes().replace(b"cafeXX", "cafe\u0301".encode())
    (assets.parent / "p.zip").write_bytes(as_macos_zips)
    game.db.assets.add_path("p.zip")
    assert Sprite("ok.png", parent=game.scene).size == Sprite("caf\xe9.png", parent=game.scene).size == (8, 8)
    with pytest.raises(AssetError, match="has a colon"):
        Sprite("at 10:30.png", parent=game.scene)
