"""Draws the demo's pictures into assets/art/. Run it with `python tools/make_art.py`."""

import math
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

FOLDER = Path(__file__).parents[1] / "assets" / "art"
OVERSAMPLING = 4
INK = "#171a2b"
Point = tuple[float, float]


class Canvas:
    """Drawn larger and scaled down, for smooth edges. The origin is the middle, with y down."""

    def __init__(self, width: int, height: int) -> None:
        self._size = width, height
        self._image = Image.new("RGBA", (width * OVERSAMPLING, height * OVERSAMPLING))

    def blob(self, points: list[Point], fill: str, outline: float = 0) -> None:
        """A polygon with round corners, inside an ink line of that width."""
        width, height = self._size
        path = [((x + width / 2) * OVERSAMPLING, (y + height / 2) * OVERSAMPLING) for x, y in points]
        layer = Image.new("RGBA", self._image.size)
        pen = ImageDraw.Draw(layer)
        if outline:
            pen.line([*path, *path[:2]], INK, round(2 * outline * OVERSAMPLING), joint="curve")
        pen.polygon(path, fill)
        self._image.alpha_composite(layer)

    def oval(self, x: float, y: float, across: float, down: float, fill: str, outline: float = 0) -> None:
        self.blob([(x + across * cos, y + down * sin) for cos, sin in _circle()], fill, outline)

    def eyes(self, y: float, apart: float, radius: float, brow: str) -> None:
        for side in -1, 1:
            x = side * apart
            self.oval(x, y, radius, radius * 1.1, "white")
            self.oval(x + radius * 0.15, y + radius * 0.25, radius * 0.52, radius * 0.6, INK)
            inner, outer, top = x - side * radius * 1.2, x + side * radius * 1.2, y - radius * 1.3
            self.blob([(inner, y - radius * 0.2), (outer, y - radius), (outer, top), (inner, top)], brow)

    def finish(self) -> Image.Image:
        return self._image.resize(self._size, Image.Resampling.BOX)


def _circle(steps: int = 96) -> list[Point]:
    return [(math.cos(math.tau * n / steps), math.sin(math.tau * n / steps)) for n in range(steps)]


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
        flattened = ((cos, sin if sin < 0 else sin * 0.42) for cos, sin in _circle())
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
                for c, s in _circle()
            ],
            fill,
        )
    return art.finish()


def glow() -> Image.Image:
    reach = np.hypot(*(np.indices((128, 128)) - 63.5)) / 64
    light = Image.new("RGBA", (128, 128), "white")
    light.putalpha(Image.fromarray((255 * np.clip(1 - reach**2, 0, 1) ** 3).round().astype(np.uint8)))
    return light


def bush(seed: int) -> Image.Image:
    art, chance = Canvas(176, 144), random.Random(seed)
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


def tuft() -> Image.Image:
    art = Canvas(48, 36)
    for x, lean, height in (-9, -11, 20), (0, -1, 30), (9, 11, 22):
        art.blob([(x - 5, 16), (x + lean, 16 - height), (x + 5, 16)], "#2f6660")
    return art.finish()


def flower() -> Image.Image:
    art = Canvas(32, 32)
    for cos, sin in _circle(5):
        art.oval(cos * 8, sin * 8, 5.5, 5.5, "#7d9fcf")
    art.oval(0, 0, 4, 4, "#e8d59a")
    return art.finish()


def stone() -> Image.Image:
    art = Canvas(64, 44)
    art.oval(0, 6, 29, 14, "#1a363c")
    art.oval(0, 1, 24, 15, "#3a5563")
    art.oval(-3, -3, 18, 10, "#4b6977")
    return art.finish()


def shadow() -> Image.Image:
    art = Canvas(80, 28)
    art.oval(0, 0, 38, 12, "#07141a66")
    return art.finish()


def pause() -> Image.Image:
    art = Canvas(64, 64)
    for x in -14, 14:
        art.blob([(x + 8 * cos, 8 * sin + math.copysign(19, sin)) for cos, sin in _circle()], "white")
    return art.finish()


def pictures() -> Iterator[tuple[str, Image.Image]]:
    for frame, swing in enumerate((0, 1, 0, -1)):
        yield f"hero{frame}", hero(swing)
        yield f"slime{frame}", slime(swing * 0.1)
        yield f"bat{frame}", bat(swing)
    yield "bush", bush(3)
    for draw in heart, spark, glow, tuft, flower, stone, shadow, pause:
        yield draw.__name__, draw()


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, picture in pictures():
        picture.save(FOLDER / f"{name}.png", optimize=True)
