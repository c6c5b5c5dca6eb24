"""Draws the demo's atlas and the gallery's pictures. Run it with `python tools/make_art.py`."""

import json
import math
import random
from collections.abc import Iterator
from pathlib import Path

import icons
import numpy as np
from canvas import INK, Canvas, Point, circle, stroke
from PIL import Image

FOLDER = Path(__file__).parents[1] / "assets" / "art"
GALLERY = Path(__file__).parents[1] / "examples" / "gallery" / "assets" / "art"
SHEET_WIDTH = 1024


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


def slime(zoom: float = 1, king: bool = False) -> Image.Image:
    art = Canvas(104, 112 if king else 88)
    dark, light = ("#3a8fc4", "#5fc4e8") if king else ("#49b35f", "#7ade76")
    across, down = 39, 45

    def body(scale: float, lift: float) -> list[Point]:
        flattened = ((cos, sin if sin < 0 else sin * 0.42) for cos, sin in circle())
        return [(cos * across * scale, 19 - lift + sin * down * scale) for cos, sin in flattened]

    art.blob(body(1, 0), dark, 3.5)
    art.blob(body(0.9, 4), light)
    art.oval(-across * 0.45, 19 - down * 0.68, 7, 4, "#d8ffc9")
    art.eyes(19 - down * 0.3, 14, 8.5, light)
    art.oval(1, 22, 6, 3.2, INK)
    if king:
        crown = (-16, 4), (-20, -17), (-9, -8), (0, -21), (9, -8), (20, -17), (16, 4)
        art.blob([(x, y + 19 - down) for x, y in crown], "#ffcf4d", 2.5)
    return art.finish(zoom)


def bat(zoom: float = 1) -> Image.Image:
    art = Canvas(128, 88)
    for side in -1, 1:
        wing = [(14, -8), (36, -14), (58, -2), (48, 6), (44, 16), (33, 10), (25, 19), (14, 12)]
        art.blob([(side * x, y) for x, y in wing], "#7451c2", 3)
        art.blob([(side * 5, -16), (side * 19, -33), (side * 21, -6)], "#a07df0", 3)
    art.oval(0, 3, 24, 23, "#a07df0", 3.5)
    art.eyes(0, 10, 7, "#a07df0")
    for side in -1, 1:
        art.blob([(side * 2, 13), (side * 9, 13), (side * 6, 21)], "white")
    return art.finish(zoom)


def shroom() -> Image.Image:
    art = Canvas(104, 104)
    for side in -1, 1:
        art.oval(side * 13, 39, 11, 7, "#c9a67e", 4)
    art.oval(0, 15, 25, 26, "#ffe3c2", 4)
    art.eyes(19, 11, 7, "#ffe3c2")
    cap = [(45 * cos, sin * (37 if sin < 0 else 9) - 5) for cos, sin in circle()]
    art.blob(cap, "#f2a65b", 4)
    for x, y, size in (-22, -16, 8), (3, -27, 9), (25, -13, 7):
        art.oval(x, y, size, size * 0.75, "#fff3dc")
    return art.finish(0.72)


def ghost() -> Image.Image:
    art = Canvas(88, 104)
    head = [(32 * cos, 34 * sin - 10) for cos, sin in circle()[48:]]
    hem = [(32 - 2 * n, 34 + 6 * math.cos(n * math.pi / 5.33)) for n in range(33)]
    art.blob(head + hem, "#cfe9f2", 4)
    for x in -12, 12:
        art.oval(x, -12, 6, 9, INK)
    art.oval(0, 9, 6, 7, INK)
    return art.finish(0.64)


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


def gem() -> Image.Image:
    art = Canvas(56, 52)
    art.blob([(-13, -19), (13, -19), (23, -5), (0, 21), (-23, -5)], "#4cc9f0", 3)
    art.blob([(-13, -19), (13, -19), (23, -5), (-23, -5)], "#9be7ff")
    art.blob([(-8, -5), (8, -5), (0, 21)], "#7adcfa")
    return art.finish()


def ember() -> Image.Image:
    art = Canvas(40, 44)
    art.blob([(0, -18), (13, 0), (0, 18), (-13, 0)], "#ff9a3c", 2.5)
    art.blob([(0, -11), (7, 0), (0, 11), (-7, 0)], "#ffe9a8")
    return art.finish()


def chest() -> Image.Image:
    art = Canvas(88, 76)
    art.blob([(-34, -14), (-26, -28), (26, -28), (34, -14), (34, 28), (-34, 28)], "#b9773f", 3.5)
    art.blob([(-34, -8), (34, -8), (34, 0), (-34, 0)], "#ffcf4d", 2)
    art.oval(0, 0, 8, 10, "#ffe9a8", 2.5)
    return art.finish()


def aglow(art: Canvas, color: str) -> Image.Image:
    picture = art.finish()
    light = Image.new("RGBA", picture.size, color)
    light.putalpha(glow().resize(picture.size).getchannel("A"))
    return Image.alpha_composite(light, picture)


def bolt() -> Image.Image:
    art = Canvas(104, 64)
    for size, fill in (1, "#ffc94d"), (0.6, "#fffbe6"):
        art.blob([(8 + size * cos * (11 if cos > 0 else 40), size * 10 * sin) for cos, sin in circle()], fill)
    return aglow(art, "#ff9a2e")


def wisp() -> Image.Image:
    art = Canvas(112, 112)
    art.oval(0, 0, 19, 19, "#ffe08a")
    art.oval(0, 0, 14, 14, "white")
    return aglow(art, "#ffc94d")


def vignette() -> Image.Image:
    reach = np.hypot(*(np.indices((256, 256)) - 127.5)) / 128
    dark = Image.new("RGBA", (256, 256), "#050d16")
    dark.putalpha(
        Image.fromarray((190 * np.clip((reach - 0.45) / 0.95, 0, 1) ** 1.6).round().astype(np.uint8))
    )
    return dark


def tent() -> Image.Image:
    art = Canvas(208, 164)
    art.oval(0, 62, 102, 16, "#07141a66")
    art.blob([(-92, 60), (-30, -62), (34, -62), (92, 60)], "#3f6f8f", 4)
    art.blob([(-28, 60), (34, -62), (92, 60)], "#5b93b5", 2.5)
    art.blob([(10, 60), (34, -16), (58, 60)], "#ffcf7a", 2.5)
    return art.finish()


def campfire(flicker: float) -> Image.Image:
    art = Canvas(88, 96)
    for side in -1, 1:
        art.blob(stroke((side * 28, 34), (side * -26, 22), 7), "#8a5a36", 3)
    art.blob(icons.flame(0, 6, 21, 44 + 4 * abs(flicker), 6 * flicker), "#ff8a3c", 3)
    art.blob(icons.flame(0, 13, 11, 24, -4 * flicker), "#ffe08a")
    return art.finish()


ANIMATIONS = {
    "hero": (hero, 90),
    "campfire": (campfire, 110),
}
"""How each is drawn for a swing from -1 to 1, and the milliseconds of a frame."""


def frames() -> Iterator[tuple[str, Image.Image, int]]:
    for name, (draw, milliseconds) in ANIMATIONS.items():
        for number, swing in enumerate((0, 1, 0, -1)):
            yield f"{name}{number}", draw(swing), milliseconds
    for still in vignette, tent, shroom, ghost, bush, glow, wisp, bolt, chest, heart, gem, ember, shadow:
        yield still.__name__, still(), 100
    yield from (("slime", slime(0.62), 100), ("bat", bat(0.62), 100), ("king", slime(1.8, king=True), 100))
    yield "coin", icons.coin_large().finish(0.4), 100
    for name, art in icons.every():
        yield name, art.finish(), 100


def write_atlas() -> None:
    sheet, entries = Image.new("RGBA", (SHEET_WIDTH, 2048)), {}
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
    shown = {"hero0": hero(0), "slime0": slime(), "bat0": bat(), "heart": heart(), "spark": spark()}
    for name, picture in shown.items():
        picture.save(GALLERY / f"{name}.png", optimize=True)
