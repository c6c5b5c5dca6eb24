"""Writes the demo's Tiled map and tileset into assets/maps/. Run it with `python tools/make_arena.py`."""

import random
from pathlib import Path

from canvas import Canvas, circle
from PIL import Image

FOLDER = Path(__file__).parents[1] / "assets" / "maps"
TILE, COLUMNS = 64, 6
WIDTH, HEIGHT = 40, 56
PONDS = ((6, 8, 5, 4), (28, 12, 4, 4), (24, 33, 4, 3), (8, 42, 4, 5), (12, 22, 4, 3), (29, 46, 5, 3))
"""Left, top, width and height, in tiles."""

# The tileset has the pond's nine tiles on the left.
WATER = COLUMNS + 1
TUFT, FLOWER, STONE = 3, 4, 5
EARTH, RIPPLES = 9, (10, 11)


def tuft() -> Image.Image:
    art = Canvas(TILE, TILE)
    for x, lean, height in (-9, -11, 20), (0, -1, 30), (9, 11, 22):
        art.blob([(x - 5, 16), (x + lean, 16 - height), (x + 5, 16)], "#2f6660")
    return art.finish()


def flower() -> Image.Image:
    art = Canvas(TILE, TILE)
    for cos, sin in circle(5):
        art.oval(cos * 8, sin * 8, 5.5, 5.5, "#7d9fcf")
    art.oval(0, 0, 4, 4, "#e8d59a")
    return art.finish()


def stone() -> Image.Image:
    art = Canvas(TILE, TILE)
    art.oval(0, 6, 29, 14, "#1a363c")
    art.oval(0, 1, 24, 15, "#3a5563")
    art.oval(-3, -3, 18, 10, "#4b6977")
    return art.finish()


def pond() -> Image.Image:
    art = Canvas(3 * TILE, 3 * TILE)
    for radius, drop, fill in (58, 0, "#1a363c"), (52, 0, "#1f5f78"), (46, 5, "#2a7591"):
        corners = [(36 if cos > 0 else -36, 36 if sin > 0 else -36) for cos, sin in circle()]
        art.blob(
            [
                (x + radius * cos, y + drop + radius * sin)
                for (x, y), (cos, sin) in zip(corners, circle(), strict=True)
            ],
            fill,
        )
    return art.finish()


def ripple(reach: float) -> Image.Image:
    art = Canvas(TILE, TILE)
    art.oval(0, 0, 2 * TILE, 2 * TILE, "#2a7591")
    art.oval(0, 0, reach, reach / 2.4, "#5aa3ba")
    art.oval(0, -0.6, reach - 3, reach / 2.4 - 2, "#2a7591")
    return art.finish()


def write_tileset() -> None:
    sheet = Image.new("RGBA", (COLUMNS * TILE, 3 * TILE))
    sheet.paste(pond())
    earth = Image.new("RGBA", (TILE, TILE), "#1a393e")
    tiles = {TUFT: tuft(), FLOWER: flower(), STONE: stone(), EARTH: earth}
    for number, picture in (tiles | {RIPPLES[0]: ripple(12), RIPPLES[1]: ripple(22)}).items():
        sheet.paste(picture, (number % COLUMNS * TILE, number // COLUMNS * TILE))
    sheet.save(FOLDER / "forest.png", optimize=True)
    frames = "".join(f'<frame tileid="{tile}" duration="450"/>' for tile in (*RIPPLES, WATER, WATER))
    (FOLDER / "forest.tsx").write_text(
        f"""<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="forest" tilewidth="{TILE}" tileheight="{TILE}"
         tilecount="18" columns="{COLUMNS}">
 <image source="forest.png" width="{sheet.width}" height="{sheet.height}"/>
 <tile id="{RIPPLES[0]}"><animation>{frames}</animation></tile>
</tileset>
""",
        encoding="utf-8",
    )


def wall_at(x: int, y: int) -> int | None:
    if x in (0, WIDTH - 1) or y in (0, HEIGHT - 1):
        return EARTH
    for left, top, width, height in PONDS:
        if (x, y) == (left + 1, top + 1):
            return RIPPLES[0]
        if left <= x < left + width and top <= y < top + height:
            return ((y > top) + (y == top + height - 1)) * COLUMNS + (x > left) + (x == left + width - 1)
    return None


def layer(number: int, name: str, tiles: list[list[int | None]], properties: str = "") -> str:
    rows = ",\n".join(",".join(str(0 if tile is None else tile + 1) for tile in row) for row in tiles)
    head = f'<layer id="{number}" name="{name}" width="{WIDTH}" height="{HEIGHT}">'
    return f' {head}{properties}\n  <data encoding="csv">\n{rows}\n</data>\n </layer>'


def write_map() -> None:
    chance = random.Random(7)
    walls = [[wall_at(x, y) for x in range(WIDTH)] for y in range(HEIGHT)]
    plants = [None, TUFT, FLOWER, STONE], [83, 12, 4, 1]
    ground = [[chance.choices(*plants)[0] if wall is None else None for wall in row] for row in walls]
    right, bottom = WIDTH * TILE, HEIGHT * TILE
    hedge = [(x, y) for x in range(0, right + 60, 110) for y in (20, bottom - 10)]
    hedge += [(x, y) for y in range(110, bottom, 90) for x in (10, right - 10)]
    points = [("hero", right // 2, bottom // 2)]
    points += [("bush", x + chance.randint(-14, 14), y + chance.randint(-10, 10)) for x, y in hedge]
    points += [("tent", right // 2 - 170, bottom // 2 - 20), ("campfire", right // 2 + 150, bottom // 2 + 10)]
    objects = "\n".join(
        f'  <object id="{number}" type="{name}" x="{x}" y="{y}"><point/></object>'
        for number, (name, x, y) in enumerate(points, 1)
    )
    solid = '\n  <properties><property name="solid" type="bool" value="true"/></properties>'
    (FOLDER / "arena.tmx").write_text(
        f"""<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="{WIDTH}" height="{HEIGHT}"
     tilewidth="{TILE}" tileheight="{TILE}" infinite="0" nextlayerid="4" nextobjectid="{len(points) + 1}">
 <tileset firstgid="1" source="forest.tsx"/>
{layer(1, "ground", ground)}
{layer(2, "walls", walls, solid)}
 <objectgroup id="3" name="things">
{objects}
 </objectgroup>
</map>
""",
        encoding="utf-8",
    )


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    write_tileset()
    write_map()
