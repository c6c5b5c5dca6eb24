"""The map workloads, less what differs between libraries. Every contender loads the same TMX file."""

import base64
import struct
import zlib
from math import dist, isqrt
from pathlib import Path

from benchmarks.png import png
from benchmarks.sprites import picture
from benchmarks.sprites.script import HEIGHT, WIDTH
from benchmarks.workload import PICTURE_FILE, Workload, WrongResultError

TILE = 32
SPEED = (7, 4)
"""Pixels in a frame."""
_COLORS = [bytes((40 + 30 * n, 250 - 30 * n, 255 * (n % 2))) for n in range(8)]
_TMX = """<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" tiledversion="1.10.2" orientation="orthogonal" renderorder="right-down" infinite="0"
     width="{side}" height="{side}" tilewidth="{tile}" tileheight="{tile}" nextlayerid="2" nextobjectid="1">
 <tileset firstgid="1" name="tiles" tilewidth="{tile}" tileheight="{tile}" tilecount="8" columns="8">
  <image source="tiles.png" width="{sheet}" height="{tile}"/>
 </tileset>
 <layer id="1" name="ground" width="{side}" height="{side}">
  <data encoding="base64" compression="zlib">{data}</data>
 </layer>
</map>
"""


class Scroll(Workload):
    """A square map of `size` tiles, at least a screen large, under a camera that moves in every frame."""

    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        self.side = max(isqrt(size), WIDTH // TILE + 2)
        self.open(_write_map(folder, self.side))

    def open(self, file: Path) -> None:
        raise NotImplementedError

    def frame(self, x: int, y: int) -> None:
        """Draws the map with that point in the middle."""
        raise NotImplementedError

    def pixels(self) -> bytes:
        """The last frame as RGB, from y = 0 upwards."""
        return picture.read_framebuffer()

    @property
    def corner(self) -> tuple[int, int]:
        """Of the map, at the screen's bottom left."""
        extent = self.side * TILE
        return SPEED[0] * self.steps % (extent - WIDTH), SPEED[1] * self.steps % (extent - HEIGHT)

    def step(self) -> None:
        x, y = self.corner
        self.frame(x + WIDTH // 2, y + HEIGHT // 2)

    def check(self) -> None:
        pixels, (left, bottom) = self.pixels(), self.corner
        picture.save(pixels, self.folder / PICTURE_FILE)
        for y in range((TILE // 2 - bottom) % TILE, HEIGHT, TILE):
            for x in range((TILE // 2 - left) % TILE, WIDTH, TILE):
                tile = _tile((left + x) // TILE, self.side - 1 - (bottom + y) // TILE)
                start = 3 * (y * WIDTH + x)
                if dist(pixels[start : start + 3], _COLORS[tile]) > 8:
                    raise WrongResultError(f"The wrong tile is at ({x}, {y})")


def _tile(column: int, row: int) -> int:
    return (column * 3 + row * 5 + column * row // 7) % len(_COLORS)


def _write_map(folder: Path, side: int) -> Path:
    gids = b"".join(struct.pack(f"<{side}I", *(_tile(x, y) + 1 for x in range(side))) for y in range(side))
    data, sheet = base64.b64encode(zlib.compress(gids)).decode(), TILE * len(_COLORS)
    (folder / "tiles.png").write_bytes(png([b"".join(color * TILE for color in _COLORS)] * TILE, alpha=False))
    (file := folder / "map.tmx").write_text(_TMX.format(side=side, tile=TILE, sheet=sheet, data=data))
    return file
