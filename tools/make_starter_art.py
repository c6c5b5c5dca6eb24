"""Draws the pictures of the game that `coir new` writes. Run it with `python tools/make_starter_art.py`."""

import math
from pathlib import Path

import canvas
import numpy as np
from canvas import INK, Canvas, circle
from PIL import Image

FOLDER = Path(__file__).parents[1] / "systems" / "coir" / "cli" / "templates" / "game" / "assets" / "art"
PUFFS = (-72, 18, 36), (-30, -12, 48), (30, -4, 42), (74, 20, 34), (-22, 24, 30), (28, 24, 30)


def sky() -> Image.Image:
    stops = np.array([(27, 27, 74), (62, 48, 122), (146, 78, 148), (247, 141, 132), (255, 205, 150)])
    heights = np.linspace(0, 1, 256)
    rows = np.stack([np.interp(heights, (0, 0.35, 0.62, 0.82, 1), channel) for channel in stops.T], axis=-1)
    return Image.fromarray(rows.round().astype(np.uint8)[:, None].repeat(4, axis=1))


def hills() -> Image.Image:
    art = Canvas(720, 280)
    art.oval(170, -30, 84, 84, "#ffe9b8")
    for level, phase, fill in (-50, 2.4, "#9a5590"), (10, 5.2, "#5d3b7c"), (76, 1.0, "#2d2457"):
        ridge = [
            (x, level - 30 * math.sin(x / 110 + phase) - 11 * math.sin(x / 47 + 2 * phase))
            for x in range(-364, 365, 4)
        ]
        art.blob([*ridge, (364, 144), (-364, 144)], fill)
    return art.finish()


def balloon() -> Image.Image:
    art = Canvas(168, 232)

    def envelope(share: float) -> list[tuple[float, float]]:
        return [
            (share * 78 * cos * (1 - 0.42 * max(sin, 0) ** 2), -32 + sin * (90 if sin > 0 else 78))
            for cos, sin in circle()
        ]

    for side in -1, 1:
        art.blob([(side * 22, 44), (side * 19, 44), (side * 15, 84), (side * 18, 84)], INK)
    art.oval(0, 73, 12, 12, "#ffe3c2", 2.5)
    for x in -4, 4:
        art.oval(x, 72, 1.7, 2.4, INK)
    art.blob([(-23, 83), (23, 83), (19, 110), (-19, 110)], "#c98a4b", 3.5)
    art.blob([(-23, 83), (23, 83), (22, 90), (-22, 90)], "#e8b270")
    art.blob(envelope(1), "#ff6b6b", 4)
    for share, fill in (0.68, "#fff3dc"), (0.26, "#ff6b6b"):
        art.blob(envelope(share), fill)
    art.blob([(-25, 46), (25, 46), (20, 56), (-20, 56)], "#35c4b5", 3)
    return art.finish()


def star() -> Image.Image:
    art = Canvas(96, 96)
    for size, fill, outline in (1, "#ffc43d", 3.5), (0.72, "#ffe27a", 0):
        art.blob(canvas.star(5, size * 43, size * 24, y=3), fill, outline)
    for x in -8, 8:
        art.oval(x, 2, 2.8, 4.2, INK)
    return art.finish()


def cloud() -> Image.Image:
    art = Canvas(232, 136)
    for x, y, radius in PUFFS:
        art.oval(x, y, radius, radius, "white")
    art.blob([(-72, 20), (74, 20), (74, 54), (-72, 54)], "white")
    return art.finish()


def storm() -> Image.Image:
    art = Canvas(184, 168)
    art.blob([(-12, 20), (18, 20), (7, 44), (22, 44), (-12, 79), (-4, 55), (-20, 55)], "#8ff0ff", 3)
    for outline in 3.5, 0:
        for x, y, radius in PUFFS:
            art.oval(x * 0.8, y * 0.8 - 20, radius * 0.8, radius * 0.8, "#68709c", outline)
    art.eyes(-8, 20, 11, "#68709c")
    return art.finish()


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for draw in sky, hills, balloon, star, cloud, storm:
        draw().save(FOLDER / f"{draw.__name__}.png", optimize=True)
