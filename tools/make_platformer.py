"""Makes the pictures, map and sound of examples/platformer. Run it with `python tools/make_platformer.py`."""

import math
from pathlib import Path

import soundfile
from canvas import INK, Canvas, Point, circle
from make_sounds import RATE, levelled, pickup, pop
from make_starter_art import cloud
from PIL import Image

ASSETS = Path(__file__).parents[1] / "examples" / "platformer" / "assets"
TILE = 64
PLAN = r"""
......................................................................
......................................................................
......................................................................
......................................................................
...................................ooo................................
...................................---...........oo...................
................ooo............o..................................F...
........ooo.....*..............--...............----........../#######
........---..../####\......................................../########
..H.*........./######\...*.s...*..^^..*.s...*.........*..s.*/#########
################################################....##################
################################################....##################
""".strip().splitlines()
THINGS = {"H": "hero", "o": "coin", "s": "slime", "F": "flag", "^": "spikes"}
TILES = "#=/\\+&-*"
"""Earth, grass, the two slopes, the earth under each, a plank and a flower."""


def box(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def earth(left: float = -99, right: float = -99) -> Image.Image:
    """Its surface runs from one height at the left edge to another at the right."""
    art = Canvas(TILE, TILE)

    def below(depth: float, wave: float = 0) -> list[Point]:
        line = [(x, left + (right - left) * (x + 32) / 64 + depth) for x in range(-34, 35)]
        return [*((x, y + wave * math.cos(x * math.tau / 16)) for x, y in line), (34, 99), (-34, 99)]

    for outline, fill in (below(0), "#9be564"), (below(6), "#5cc05a"), (below(18, 2), "#7d4f3a"):
        art.blob(outline, fill)
    art.blob(below(24, 2), "#a06a48")
    for x, y, size in (-17, 8, 5), (14, 22, 4), (10, -16, 4):
        if y > left + (right - left) * (x + 32) / 64 + 32:
            art.oval(x, y, size * 1.4, size, "#8f5c40")
    return art.finish()


def plank() -> Image.Image:
    art = Canvas(TILE, TILE)
    art.blob(box(-30, -29, 29, -14), "#d9984f", 2.5)
    art.blob(box(-30, -29, 29, -24), "#f3c583")
    return art.finish()


def flower() -> Image.Image:
    art = Canvas(TILE, TILE)
    for x, y, fill in (-12, 6, "#ff8fa3"), (12, 15, "white"):
        art.blob(box(x - 1.2, y, x + 1.2, 32), "#3d9a4b")
        for cos, sin in circle(5):
            art.oval(x + 6 * sin, y - 6 * cos, 4, 4, fill)
        art.oval(x, y, 3.5, 3.5, "#ffc43d")
    return art.finish()


def fox(stride: float) -> Image.Image:
    art = Canvas(80, 80)
    art.blob([(-14, 24), (-30, 22), (-37, 2), (-22, 6), (-12, 14)], "#ff8a3d", 2.5)
    art.blob([(-33, 14), (-37, 2), (-26, 5)], "white")
    for side in -1, 1:
        art.oval(side * (8 + stride), 34 - max(side * stride, 0) / 2, 6, 4, "#5a3226", 2)
        art.blob([(side * 19 + 2, -6), (side * 19 + 2, -31), (side * 3 + 2, -17)], "#ff8a3d", 2.5)
    art.oval(1, 7, 22, 25, "#ff8a3d", 2.5)
    art.oval(6, 17, 14, 13, "#fff3dc")
    for x in 1, 14:
        art.oval(x, -2, 2.6, 4.2, INK)
    art.oval(9, 7, 3.6, 2.6, INK)
    return art.finish()


def slime() -> Image.Image:
    art = Canvas(64, 48)
    dome = [(27 * math.cos(n * math.pi / 40), 21 - 40 * math.sin(n * math.pi / 40) ** 0.8) for n in range(40)]
    art.blob([*dome, (-27, 21)], "#b06cf0", 2.5)
    art.eyes(3, 9, 6.5, "#b06cf0")
    return art.finish()


def coin() -> Image.Image:
    art = Canvas(44, 44)
    art.oval(0, 0, 18, 18, "#ffc43d", 2.5)
    art.oval(0, 0, 12, 12, "#ffe27a")
    art.blob(box(-2, -7, 2, 7), "#e89b1f")
    return art.finish()


def spikes() -> Image.Image:
    art = Canvas(64, 32)
    for x in -20, 0, 20:
        art.blob([(x - 9, 16), (x, -12), (x + 9, 16)], "#dfe6f5", 2.5)
    return art.finish()


def flag() -> Image.Image:
    art = Canvas(128, 192)
    art.blob([(0, -80), (58, -56), (0, -32)], "#ff5a6b", 2.5)
    art.blob(box(-3, -84, 3, 96), "#fff3dc", 2.5)
    art.oval(0, -85, 7, 7, "#ffc43d", 2.5)
    return art.finish()


def arrow() -> Image.Image:
    art = Canvas(96, 96)
    art.blob([(-24, -36), (38, 0), (-24, 36)], "white")
    return art.finish()


def ridge(fill: str, phase: float) -> Image.Image:
    """Its ends meet, so that it can repeat."""
    art = Canvas(1024, 512)
    turns = [(x, x * math.tau / 1024) for x in range(-516, 517, 4)]
    line = [(x, -170 + 50 * math.sin(2 * a + phase) + 26 * math.sin(3 * a + 2 * phase)) for x, a in turns]
    art.blob([*line, (516, 260), (-516, 260)], fill)
    return art.finish()


def clouds() -> Image.Image:
    sheet = Image.new("RGBA", (1024, 260))
    sheet.paste(cloud(), (90, 110))
    sheet.paste(cloud().resize((162, 95)), (640, 20))
    return sheet


def tile_at(x: int, y: int) -> int:
    sign = PLAN[y][x]
    if sign == "#":
        sign = {"#": "#", "/": "+", "\\": "&"}.get(PLAN[y - 1][x], "=")
    return TILES.find(sign) + 1


def write_map() -> None:
    tiles = [earth(), earth(-32, -32), earth(32, -32), earth(-32, 32), earth(-32, -96), earth(-96, -32)]
    sheet = Image.new("RGBA", (len(TILES) * TILE, TILE))
    for number, picture in enumerate([*tiles, plank(), flower()]):
        sheet.paste(picture, (number * TILE, 0))
    sheet.save(ASSETS / "maps" / "meadow.png", optimize=True)
    width, height = len(PLAN[0]), len(PLAN)
    rows = ",\n".join(",".join(str(tile_at(x, y)) for x in range(width)) for y in range(height))
    things = [(THINGS[s], x, y) for y, row in enumerate(PLAN) for x, s in enumerate(row) if s in THINGS]
    objects = "\n".join(
        f'  <object id="{number}" type="{name}" x="{x * TILE + 32}" y="{(y + 1) * TILE}"><point/></object>'
        for number, (name, x, y) in enumerate(things, 1)
    )
    backdrop = "\n".join(
        f' <imagelayer id="{number}" name="{name}" offsety="{top}" parallaxx="{number * 0.15:g}" repeatx="1">'
        f'<image source="{name}.png"/></imagelayer>'
        for number, (name, top) in enumerate((("clouds", 70), ("mountains", 290), ("hills", 420)), 1)
    )
    slope = '<objectgroup><object id="1" x="0" y="0"><polygon points="{} 64,64 0,64"/></object></objectgroup>'
    switch = '<properties><property name="{}" type="bool" value="{}"/></properties>'
    (ASSETS / "maps" / "meadow.tmx").write_text(
        f"""<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="{width}" height="{height}"
     tilewidth="{TILE}" tileheight="{TILE}" infinite="0" nextlayerid="6" nextobjectid="{len(things) + 1}">
 <tileset firstgid="1" name="meadow" tilewidth="{TILE}" tileheight="{TILE}" tilecount="8" columns="8">
  <image source="meadow.png" width="{sheet.width}" height="{sheet.height}"/>
  <tile id="2">{slope.format("64,0")}</tile>
  <tile id="3">{slope.format("0,0")}</tile>
  <tile id="6">{switch.format("one_way", "true")}</tile>
  <tile id="7">{switch.format("solid", "false")}</tile>
 </tileset>
{backdrop}
 <layer id="4" name="ground" width="{width}" height="{height}">
  {switch.format("solid", "true")}
  <data encoding="csv">
{rows}
</data>
 </layer>
 <objectgroup id="5" name="things">
{objects}
 </objectgroup>
</map>
""",
        encoding="utf-8",
    )


if __name__ == "__main__":
    for folder in "art", "maps", "sound":
        (ASSETS / folder).mkdir(parents=True, exist_ok=True)
    pictures = {f"art/{draw.__name__}": draw() for draw in (slime, coin, spikes, flag)}
    pictures |= {f"art/fox{number}": fox(stride) for number, stride in enumerate((0, 7, -6))}
    pictures |= {
        f"art/{way}": arrow().rotate(90 * turns) for turns, way in enumerate(("right", "up", "left"))
    }
    pictures |= {
        "maps/clouds": clouds(),
        "maps/mountains": ridge("#8fcbe0", 1),
        "maps/hills": ridge("#74c2ad", 4),
    }
    for name, picture in pictures.items():
        picture.save(ASSETS / f"{name}.png", optimize=True)
    write_map()
    for make in pickup, pop:
        soundfile.write(ASSETS / "sound" / f"{make.__name__}.wav", levelled(make(), -20), RATE)
