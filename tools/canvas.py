"""Flat shapes with ink outlines, for the demo's pictures."""

import math

from PIL import Image, ImageDraw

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
        self.blob([(x + across * cos, y + down * sin) for cos, sin in circle()], fill, outline)

    def eyes(self, y: float, apart: float, radius: float, brow: str) -> None:
        for side in -1, 1:
            x = side * apart
            self.oval(x, y, radius, radius * 1.1, "white")
            self.oval(x + radius * 0.15, y + radius * 0.25, radius * 0.52, radius * 0.6, INK)
            inner, outer, top = x - side * radius * 1.2, x + side * radius * 1.2, y - radius * 1.3
            self.blob([(inner, y - radius * 0.2), (outer, y - radius), (outer, top), (inner, top)], brow)

    def finish(self, zoom: float = 1) -> Image.Image:
        width, height = self._size
        return self._image.resize((round(width * zoom), round(height * zoom)), Image.Resampling.BOX)


def star(points: int, outer: float, inner: float, x: float = 0, y: float = 0) -> list[Point]:
    reaches = zip(circle(2 * points), (outer, inner) * points, strict=True)
    return [(x + reach * sin, y - reach * cos) for (cos, sin), reach in reaches]


def stroke(start: Point, end: Point, radius: float) -> list[Point]:
    """A line with round ends."""
    across, down = end[0] - start[0], end[1] - start[1]
    ends = ((end if cos * across + sin * down > 0 else start, cos, sin) for cos, sin in circle())
    return [(x + radius * cos, y + radius * sin) for (x, y), cos, sin in ends]


def circle(steps: int = 96) -> list[Point]:
    return [(math.cos(math.tau * n / steps), math.sin(math.tau * n / steps)) for n in range(steps)]
