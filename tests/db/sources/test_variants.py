"""Every kind of asset out of a pack, on plain and dense screens, through a group."""

import json
import plistlib
import zipfile
from io import BytesIO

import pytest
from PIL import Image

from coir import Label, Particles, Sprite, TileMap

COLORS = {1: (255, 0, 0), 2: (0, 255, 0)}
MAP = """<map orientation="orthogonal" width="1" height="1" tilewidth="10" tileheight="10">
<tileset firstgid="1" source="../sets/t.tsx"/>
<layer name="ground" width="1" height="1"><data encoding="csv">2</data></layer></map>"""
TILESET = """<tileset name="t" tilewidth="10" tileheight="10" tilecount="2" columns="2">
<image source="t.png" width="20" height="10"/></tileset>"""
EFFECT = {"maxParticles": 50, "particleLifespan": 1, "startParticleSize": 10, "finishParticleSize": 10} | {
    f"{end}Color{part}": 1 for end in ("start", "finish") for part in ("Red", "Green", "Blue", "Alpha")
}
NODES = {
    "map": lambda parent, position: TileMap("maps/m.tmx", parent=parent, position=(45, 45)),
    "font": lambda **place: Label("A", font="fonts/f.fnt", **place),
    "atlas": lambda **place: Sprite("art/s.json#a", **place),
    "particles": lambda **place: Particles("fx/p.plist", first_burst=1, **place),
}


def picture(density, cells=1):
    """Only its last cell has a colour."""
    side, file = 10 * density, BytesIO()
    image = Image.new("RGB", (side * cells, side))
    image.paste(COLORS[density], (side * (cells - 1), 0, side * cells, side))
    image.save(file, "PNG")
    return file.getvalue()


def variants(density, mark):
    """The dense font and atlas name the plain texture, as cocos2d's do."""
    side = 10 * density
    frames = {"a": {"frame": {"x": 0, "y": 0, "w": side, "h": side}}}
    return {
        f"sets/t{mark}.png": picture(density, 2),
        f"art/s{mark}.json": json.dumps({"frames": frames, "meta": {"image": "s.png"}}),
        f"fonts/f{mark}.fnt": f'common lineHeight={side}\npage id=0 file="f.png"\n'
        f"char id=65 x=0 y=0 width={side} height={side} xadvance={side}",
    } | {f"{stem}{mark}.png": picture(density) for stem in ("art/s", "fonts/f", "fx/dot")}


@pytest.fixture
def packed(open_engine, game_folder):
    folder = game_folder({})
    files = {"maps/m.tmx": MAP, "sets/t.tsx": TILESET, **variants(1, ""), **variants(2, "-hd")}
    files["fx/p.plist"] = plistlib.dumps(EFFECT | {"textureFileName": "dot.png"})
    with zipfile.ZipFile(folder / "pack.zip", "w") as pack:
        for name, content in files.items():
            pack.writestr(name, content)
    settings = {"app.asset_paths": "pack.zip", "app.unused_image_mb": 0}
    return lambda density: open_engine(folder, overrides=settings | {"app.asset_density": density})


@pytest.mark.parametrize("density", COLORS)
@pytest.mark.parametrize("kind", NODES)
def test_the_variant_is_drawn_at_the_plain_size(packed, kind, density):
    engine = packed(density)
    NODES[kind](parent=engine.scene, position=(50, 50))
    engine.step()
    shot = engine.screenshot().convert("RGB")
    assert [shot.getpixel((x, 50)) for x in (43, 47, 53, 57)] == [
        (0, 0, 0),
        *[COLORS[density]] * 2,
        (0, 0, 0),
    ]


@pytest.mark.parametrize("density", COLORS)
def test_a_folder_gives_one_variant_of_a_font_and_none_of_its_pages(packed, density):
    engine = packed(density)
    engine.db.load("fonts").finish()
    stats = engine.stats()["db"]
    assert (stats["bitmap_font"]["bytes"], stats["image"]["items"]) == (400 * density**2, 0)


@pytest.mark.parametrize("kind", NODES)
def test_what_is_no_longer_shown_is_released_and_can_come_back(packed, kind):
    engine = packed(2)
    engine.db.resources("particle").keep_unused(0)
    for _ in range(2):
        group = engine.db.load("**")
        group.finish()
        first, second = (NODES[kind](parent=engine.scene, position=(50, 50)) for _ in range(2))
        engine.step()
        first.destroy()
        group.cancel()
        engine.step()
        assert engine.screenshot().getpixel((50, 50))[:3] == COLORS[2]
        second.destroy()
        engine.step()
        assert [name for name, stats in engine.stats()["db"].items() if stats["bytes"]] == []
