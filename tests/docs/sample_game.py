"""The game that the manual's examples speak of. An example that needs one more file gets it here."""

import json
import plistlib
import re
import shutil

import soundfile
from PIL import Image

from coir.text.font_book import DEFAULT_FACE
from tests.tiled import layer, properties, tileset, write_map

_FILES = {
    "config/game.xml": """<variables>
      <group name="features"><bool name="shop">true</bool><bool name="german">true</bool></group>
      <group name="preferences"><float name="volume" min="0" max="1">0.8</float></group>
      <group name="network.endpoints"><string name="lobby">tls://127.0.0.1:9000</string></group>
    </variables>""",
    "client/main.py": """
def main(engine):
    def buy(_):
        engine.variables["player.gold"] -= 10

    engine.variables["player.gold"] = 30
    engine.events.on("shop.buy", buy)
    engine.gui.open("title")
""",
    "server/accounts.py": """
def password_is_right(folder, login):
    return login.password == "correct horse"
""",
    "assets/ui/title.xml": '<Window><Button id="shop" text="Shop" opens="shop" anchor="top"/></Window>',
    "assets/ui/hud.xml": '<Window layer="hud"><Label text="Wave 1"/></Window>',
    "assets/ui/shop.xml": """<Window><Column anchor="center">
      <Label text="{player.gold} gold" spoken-role="status"/>
      <Button id="buy" text="Buy" on-click="shop.buy"/>
    </Column></Window>""",
    "assets/tables/monsters.csv": "id,speed\nbat,150\n",
    "assets/tables/items.csv": "id,kind,price\nsword,weapon,1500\n",
    "assets/fonts/gold.fnt": 'info size=8\ncommon lineHeight=8 base=8 pages=1\npage id=0 file="gold.png"\n'
    + "".join(
        f"char id={ord(c)} x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8 page=0\n"
        for c in "0123456789,"
    ),
}
_IMAGES = ["hero.png", "coin.png", "panel.png", *(f"walk{number}.png" for number in range(1, 5))]
_ASSET = re.compile(r"(?<![\w/#.-])\w[\w/-]*\.(?:png|wav|ogg|ttf|otf)\b")


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_game(folder):
    for name, text in _FILES.items():
        write(folder, name, text)
    supply_assets(folder, " ".join([*_IMAGES, "fonts/gold.png art/sheet.png sheet.png"]))
    _write_atlases(folder / "assets")
    _write_arena(folder / "assets" / "maps")
    fire = {
        "maxParticles": 50,
        "particleLifespan": 1,
        "emitterType": 0,
        "duration": -1,
        "startParticleSize": 20,
    }
    write(folder, "assets/effects/fire.plist", plistlib.dumps(fire))
    return folder


def supply_assets(folder, text):
    """Makes each picture, sound and font that `text` names."""
    for name in _ASSET.findall(text):
        path = folder / "assets" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".png":
            Image.new("RGBA", (48, 48), "orange").resize((64, 48) if name == "hero.png" else (48, 48)).save(
                path
            )
        elif path.suffix in (".wav", ".ogg"):
            soundfile.write(path, [0.0] * 800, 8000)
        else:
            shutil.copy(DEFAULT_FACE, path)


def _write_atlases(assets):
    box = {"frame": {"x": 0, "y": 0, "w": 16, "h": 16}, "duration": 100}
    write(
        assets,
        "art/sprites.json",
        json.dumps({"frames": {"hero.png": box, "gear": box}, "meta": {"image": "sheet.png"}}),
    )
    meta = {"image": "sheet.png", "frameTags": [{"name": "walk", "from": 0, "to": 1, "direction": "forward"}]}
    write(assets, "hero.json", json.dumps({"frames": {"walk1": box, "walk2": box}, "meta": meta}))
    moves = {"animations": {"jump": {"delay": 0.1, "frames": ["walk1.png", "walk2.png"]}}}
    write(assets, "moves.plist", plistlib.dumps(moves))


def _write_arena(maps):
    maps.mkdir()
    tiles = tileset(
        f'<tile id="0">{properties(breakable=True)}</tile>'
        '<tile id="1" type="rubble"/><tile id="2" type="torch"/>',
        'tilewidth="2" tileheight="2"',
    )
    start = '<objectgroup name="places"><object id="1" name="start" x="50" y="10"/></objectgroup>'
    walls = [[0] * 20] * 7 + [[1] * 19 + [3]] * 3
    write_map(maps, layer([[0] * 20] * 10) + layer(walls, "walls") + start, tiles, "arena.tmx")
