"""Draws the demo's atlas and the gallery's pictures. Run it with `python tools/make_art.py`."""

import json
import math
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from canvas import INK, Canvas, Point, circle
from PIL import Image

FOLDER = Path(__file__).parents[1] / "assets" / "art"
GALLERY = Path(__file__).parents[1] / "examples" / "gallery" / "assets" / "art"
SHEET_WIDTH = 640


def hero(stride: float) -> Image.Image:
    art = Canvas(112, 128)
    for side in -1, 1:
        art.oval(side * 13, 50 + side * stride * 4, 10, 7, "#3a2f4d", 3)
    art.blob([(-18, 0), (18, 0), (29, 45), (0, 49), (-29, 45)], "#e8564f", 3.5)
    art.blob([(-27, 36), (0, 40), (27, 36), (29, 45), (0, 49), (-29, 45)], "#b93a45")
    art.blob([(-25, -28), (-14, -46), (-19, -58), (8, -47), (27, -24)], "#f26b5b", 3.5)
    art.oval(0, -15, 32, 30, "#f26b5b", 3.5)
    art.blob([(-25, -28), (-14, -46), (-19, -58), (8, -47), (27, -24)], "#f26b5b")
    art.oval(3, -11, 22, 19, "#ffe3c2", 2)
    for x in -5, 12:
        art.oval(x, -12, 3.2, 4.6, INK)
        art.oval(x + (5 if x > 0 else -6), -4, 4, 2.6, "#ffb1a0")
    art.oval(38, 8, 5, 5, "#d9a441", 2.5)
    art.blob([(29, 12), (47, 12), (49, 34), (27, 34)], "#ffd966", 3)
    art.oval(38, 24, 5, 7, "#fffbe6")
    return art.finish()


def slime(squash: float) -> Image.Image:
    art = Canvas(104, 88)
    across, down = 39 * (1 + squash), 45 * (1 - squash)

    def body(scale: float, lift: float) -> list[Point]:
        flattened = ((cos, sin if sin < 0 else sin * 0.42) for cos, sin in circle())
        return [(cos * across * scale, 19 - lift + sin * down * scale) for cos, sin in flattened]

    art.blob(body(1, 0), "#49b35f", 3.5)
    art.blob(body(0.9, 4), "#7ade76")
    art.oval(-across * 0.45, 19 - down * 0.68, 7, 4, "#d8ffc9")
    art.eyes(19 - down * 0.3, 14, 8.5, "#7ade76")
    art.oval(1, 22, 6, 3.2, INK)
    return art.finish()


def bat(flap: float) -> Image.Image:
    art = Canvas(128, 88)
    for side in -1, 1:
        wing = [(14, -8), (36, -14), (58, -2), (48, 6), (44, 16), (33, 10), (25, 19), (14, 12)]
        art.blob([(side * x, y + flap * (x - 14) * 0.55) for x, y in wing], "#7451c2", 3)
        art.blob([(side * 5, -16), (side * 19, -33), (side * 21, -6)], "#a07df0", 3)
    art.oval(0, 3, 24, 23, "#a07df0", 3.5)
    art.eyes(0, 10, 7, "#a07df0")
    for side in -1, 1:
        art.blob([(side * 2, 13), (side * 9, 13), (side * 6, 21)], "white")
    return art.finish()


def heart() -> Image.Image:
    art = Canvas(60, 56)
    angles = [math.tau * n / 96 for n in range(96)]
    drops = (sum(k * math.cos(n * a) for n, k in enumerate((13, -5, -2, -1), 1)) for a in angles)
    art.blob(
        [(25 * math.sin(a) ** 3, -4 - 1.55 * y) for a, y in zip(angles, drops, strict=True)], "#ff5d73", 3
    )
    art.oval(-13, -12, 5, 4, "#ffc2cb")
    return art.finish()


def spark() -> Image.Image:
    art = Canvas(48, 48)
    for reach, fill in (23, "#ffc94d"), (13, "#fffbe6"):
        art.blob(
            [
                (reach * math.copysign(abs(c) ** 2.6, c), reach * math.copysign(abs(s) ** 2.6, s))
                for c, s in circle()
            ],
            fill,
        )
    return art.finish()


def glow() -> Image.Image:
    reach = np.hypot(*(np.indices((128, 128)) - 63.5)) / 64
    light = Image.new("RGBA", (128, 128), "white")
    light.putalpha(Image.fromarray((255 * np.clip(1 - reach**2, 0, 1) ** 3).round().astype(np.uint8)))
    return light


def bush() -> Image.Image:
    art, chance = Canvas(176, 144), random.Random(3)
    clumps = [
        (x + chance.uniform(-5, 5), y + chance.uniform(-5, 5))
        for x, y in ((0, -24), (-42, 4), (42, 4), (-18, 26), (22, 26))
    ]
    for x, y in clumps:
        art.oval(x, y, 36, 34, "#14403c", 3.5)
    for x, y in clumps:
        art.oval(x, y, 36, 34, "#14403c")
        art.oval(x - 3, y - 7, 28, 24, "#1d5a4c")
        art.oval(x - 10, y - 16, 10, 6, "#2a7560")
    return art.finish()


def shadow() -> Image.Image:
    art = Canvas(80, 28)
    art.oval(0, 0, 38, 12, "#07141a66")
    return art.finish()


def pause() -> Image.Image:
    art = Canvas(64, 64)
    for x in -14, 14:
        art.blob([(x + 8 * cos, 8 * sin + math.copysign(19, sin)) for cos, sin in circle()], "white")
    return art.finish()


def potion() -> Image.Image:
    art = Canvas(56, 64)
    art.blob([(-7, -27), (7, -27), (7, -4), (-7, -4)], "#cfe9f2", 3)
    art.oval(0, 8, 20, 20, "#cfe9f2", 3)
    art.blob([(-7, -20), (7, -20), (7, -4), (-7, -4)], "#cfe9f2")
    art.blob([(17 * cos, 8 + max(17 * sin, -4)) for cos, sin in circle()], "#ffc94d")
    art.oval(-8, 0, 3, 5, "white")
    return art.finish()


def gem() -> Image.Image:
    art = Canvas(56, 52)
    art.blob([(-13, -19), (13, -19), (23, -5), (0, 21), (-23, -5)], "#4cc9f0", 3)
    art.blob([(-13, -19), (13, -19), (23, -5), (-23, -5)], "#9be7ff")
    art.blob([(-8, -5), (8, -5), (0, 21)], "#7adcfa")
    return art.finish()


ANIMATIONS = {"hero": (hero, 1, 90), "slime": (slime, 0.1, 120), "bat": (bat, 1, 60)}
"""How each is drawn, how far it swings, and the milliseconds of a frame."""


def frames() -> Iterator[tuple[str, Image.Image, int]]:
    for name, (draw, reach, milliseconds) in ANIMATIONS.items():
        for number, swing in enumerate((0, 1, 0, -1)):
            yield f"{name}{number}", draw(swing * reach), milliseconds
    for still in bush, glow, heart, potion, gem, spark, shadow, pause:
        yield still.__name__, still(), 100


def write_atlas() -> None:
    sheet, entries = Image.new("RGBA", (SHEET_WIDTH, 1024)), {}
    x = y = shelf = 0
    for name, picture, milliseconds in frames():
        left, top, right, bottom = picture.getbbox()
        size = {"w": right - left, "h": bottom - top}
        if x + size["w"] > SHEET_WIDTH:
            x, y, shelf = 0, y + shelf, 0
        sheet.paste(picture.crop((left, top, right, bottom)), (x, y))
        entries[name] = {
            "frame": {"x": x, "y": y, **size},
            "rotated": False,
            "trimmed": True,
            "spriteSourceSize": {"x": left, "y": top, **size},
            "sourceSize": {"w": picture.width, "h": picture.height},
            "duration": milliseconds,
        }
        x, shelf = x + size["w"] + 2, max(shelf, size["h"] + 2)
    sheet = sheet.crop((0, 0, SHEET_WIDTH, y + shelf))
    sheet.save(FOLDER / "sprites.png", optimize=True)
    tags = [
        {"name": name, "from": 4 * n, "to": 4 * n + 3, "direction": "forward"}
        for n, name in enumerate(ANIMATIONS)
    ]
    meta = {"image": "sprites.png", "size": {"w": sheet.width, "h": sheet.height}, "frameTags": tags}
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items())
    (FOLDER / "sprites.json").write_text(
        f'{{"frames": {{\n{lines}\n}},\n"meta": {json.dumps(meta)}}}\n', encoding="utf-8"
    )


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    write_atlas()
    for name, picture, _ in frames():
        if name in ("hero0", "slime0", "bat0", "heart", "spark"):
            picture.save(GALLERY / f"{name}.png", optimize=True)
