"""Draws the pictures of examples/match3, and makes its sound. Run it with `python tools/make_match3.py`."""

import math
from pathlib import Path

import numpy as np
import soundfile
from canvas import Canvas, Point, star
from make_sounds import RATE, levelled, tine
from PIL import Image, ImageColor

ASSETS = Path(__file__).parents[1] / "examples" / "match3" / "assets"


def polygon(*radii: float, turn: float = 0) -> list[Point]:
    angles = [math.tau * (n + turn) / len(radii) for n in range(len(radii))]
    return [(radius * math.sin(a), -radius * math.cos(a)) for radius, a in zip(radii, angles, strict=True)]


HALF_EMERALD = (-20, -37), (20, -37), (31, -25), (31, 25)
# Each has a shape of its own, for players who cannot tell the colours apart.
GEMS = {
    "ruby": ("#f43f5e", polygon(*[40] * 10, turn=0.5)),
    "topaz": ("#ffc53d", star(2, 41, 35)),
    "emerald": ("#22c983", [(x * way, y * way) for way in (1, -1) for x, y in HALF_EMERALD]),
    "sapphire": ("#38a5ff", [(-22, -31), (22, -31), (40, -9), (0, 37), (-40, -9)]),
    "amethyst": ("#b96bff", [(-5, -36), (5, -36), (40, 25), (35, 33), (-35, 33), (-40, 25)]),
    "pearl": ("#dfe6f5", polygon(*[40] * 6)),
}


def lit(color: str, light: float) -> str:
    """Towards white for a light above 0, and towards the night below."""
    goal = (255, 255, 255) if light > 0 else (30, 10, 70)
    parts = zip(ImageColor.getrgb(color), goal, strict=True)
    return "#" + "".join(f"{round(part + (end - part) * abs(light)):02x}" for part, end in parts)


def cut(color: str, rim: list[Point], scale: float = 2) -> Image.Image:
    """A flat top, and facets that are lit from the upper left."""
    art = Canvas(round(92 * scale), round(92 * scale))
    rim = [(x * scale, y * scale) for x, y in rim]
    top = [(x * 0.56, y * 0.56) for x, y in rim]
    art.blob(rim, color, 3 * scale)
    for n in range(len(rim)):
        (x1, y1), (x2, y2) = rim[n - 1], rim[n]
        light = 0.5 * math.cos(math.atan2(y2 - y1, x2 - x1) + 0.6)
        art.blob([rim[n - 1], rim[n], top[n], top[n - 1]], lit(color, light - 0.05))
    art.blob(top, lit(color, 0.12))
    glint = star(4, 9 * scale, 2.2 * scale)
    art.blob([(x - 12 * scale, y - 14 * scale) for x, y in glint], "white")
    return art.finish()


def cave() -> Image.Image:
    y, x = np.mgrid[-1:1:160j, -1:1:90j]
    glow = np.exp(-(x**2 * 0.8 + (y + 0.25) ** 2 * 1.3))[..., None]
    return Image.fromarray((np.array((16, 11, 44)) + glow * (68, 36, 104)).round().astype(np.uint8))


if __name__ == "__main__":
    for folder in "art", "sound":
        (ASSETS / folder).mkdir(parents=True, exist_ok=True)
    for name, (color, rim) in (GEMS | {"star": ("#ffc53d", star(5, 42, 23))}).items():
        cut(color, rim).save(ASSETS / "art" / f"{name}@2x.png", optimize=True)
    cave().save(ASSETS / "art" / "cave.png", optimize=True)
    soundfile.write(ASSETS / "sound" / "chime.wav", levelled(tine("E5", 0.35), -20), RATE)
