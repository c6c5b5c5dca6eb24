"""Meshes: runs of quads that nodes point to. All the sprites of one image share one."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from coir.core.kinds import Color, Vector
from coir.render.atlas import Region
from coir.render.image import Image
from coir.render.table import BLOCK, TrackedArray

Quad = tuple[float, ...]
Edges = Sequence[float]
"""Left, bottom, right, top."""

QUAD_WIDTH = 20
"""Five groups of four floats: edges as fractions of the node's box, offsets from those, the texture
rectangle, a colour, and the kind with its parameters. A shape ignores the fractions, and keeps its stroke
colour in the third group. A tile keeps its two sides and its corner in the first two.
"""
OFFSETS = slice(4, 8)
FILL = slice(12, 16)
KIND = 16
LINKED = 17
"""Where a LINK quad keeps the index of the TILE quad that it shows."""

PICTURE, GLYPH, TILE, LINK, SHAPE, PANEL, ARC = range(7)
NO_QUAD = (0.0,) * QUAD_WIDTH
FULLY_ROUND = 1e9
WHOLE_BOX = (0.0, 0.0, 1.0, 1.0)
_NOWHERE = (0.0, 0.0, 0.0, 0.0)
_WHITE = (1.0, 1.0, 1.0, 1.0)


def picture_quad(
    region: Region,
    source: Edges | None = None,
    fractions: Edges = WHOLE_BOX,
    offsets: Edges = _NOWHERE,
    least_size: tuple[float, float] = (0, 0),
) -> Quad:
    """Shows `source`, in pixels from the region's bottom left. Below `least_size`, the offsets shrink."""
    return *fractions, *offsets, *_texels(region, source), *_WHITE, PICTURE, region.page, *least_size


def glyph_quad(region: Region, offsets: Edges) -> Quad:
    """Like a picture, but it lands on whole pixels unless it is rotated."""
    return *_NOWHERE, *offsets, *_texels(region, None), *_WHITE, GLYPH, region.page, 0, 0


def tile_quad(
    region: Region,
    source: Edges | None,
    corner: Vector,
    across: Vector,
    up: Vector,
    box: Vector | None = None,
) -> Quad:
    """A parallelogram from `corner`, with the sides `across` and `up`. It stretches with a given `box`."""
    return *across, *up, *corner, 0, 0, *_texels(region, source), *_WHITE, TILE, region.page, *(box or (0, 0))


def image_quads(image: Image, matrices: ArrayLike, box: Vector | None = None) -> NDArray[np.float32]:
    """One quad of `image` for each matrix (x, y, a, b, c, d), measured from the bottom left of the box.

    The point (u, v) of the image lands at (x + a u + b v, y + c u + d v). Given the `box` that
    they were laid out in, the quads stretch with the node's size, and can be culled while they lie inside.
    """
    matrices, region = np.reshape(matrices, (-1, 6)), image.region
    origin, across, up = matrices[:, :2], matrices[:, 2::2] / image.density, matrices[:, 3::2] / image.density
    quads = np.empty((len(matrices), QUAD_WIDTH), np.float32)
    quads[:] = tile_quad(region, None, (0, 0), (0, 0), (0, 0), box)
    corner = origin + across * image.corner[0] + up * image.corner[1]
    quads[:, :6] = np.hstack((across * region.width, up * region.height, corner))
    return quads


def link_quads(tiles: NDArray[np.intp], x: ArrayLike, y: ArrayLike) -> NDArray[np.float32]:
    """Quads that each show the current state of the tile quad at that index, moved by x and y."""
    quads = np.zeros((len(tiles), QUAD_WIDTH), np.float32)
    quads[:, KIND], quads[:, LINKED], quads[:, LINKED + 1], quads[:, LINKED + 2] = LINK, tiles, x, y
    return quads


def shape_quad(fill: Color, stroke: Color, stroke_width: float, radius: float) -> Quad:
    """A rounded rectangle that fills the node's box. The stroke lies inside its edge."""
    return (
        *WHOLE_BOX,
        *_NOWHERE,
        *_premultiplied(stroke),
        *_premultiplied(fill),
        SHAPE,
        min(radius, FULLY_ROUND),
        min(stroke_width, FULLY_ROUND),
        0,
    )


def panel_quad(
    fill: Color, stroke: Color, stroke_width: float, radius: float, offsets: Edges = _NOWHERE, blur: float = 0
) -> Quad:
    """A shape whose edges are moved by `offsets`, and land on whole pixels unless it is rotated."""
    colors = *_premultiplied(stroke), *_premultiplied(fill)
    return (
        *WHOLE_BOX,
        *offsets,
        *colors,
        PANEL,
        min(radius, FULLY_ROUND),
        min(stroke_width, FULLY_ROUND),
        blur,
    )


def arc_quad(color: Color, thickness: float, radians: float) -> Quad:
    """Clockwise from the top of the largest circle in the node's box, with round ends."""
    thickness = min(thickness, FULLY_ROUND)
    return *WHOLE_BOX, *_NOWHERE, *_NOWHERE, *_premultiplied(color), ARC, FULLY_ROUND, thickness, radians


def _texels(region: Region, source: Edges | None) -> Edges:
    left, bottom, right, top = source or (0, 0, region.width, region.height)
    floor = region.y + region.height
    return region.x + left, floor - bottom, region.x + right, floor - top


def _premultiplied(color: Color) -> Edges:
    red, green, blue, alpha = (part / 255 for part in color)
    return red * alpha, green * alpha, blue * alpha, alpha


class Meshes:
    """The table of all quads. It allocates in powers of two, so that freed room fits a similar mesh."""

    def __init__(self) -> None:
        self.table = TrackedArray(256, QUAD_WIDTH, np.float32)
        self.count = 0
        self.times = [0.0, 0.0]
        """The times that the shader measures the ages of particles against: game time, and real time."""
        self._used = 1  # Quad 0 stays empty, for nodes that draw nothing.
        self._free: defaultdict[int, list[int]] = defaultdict(list)

    def add(self, quads: ArrayLike, count: int) -> int:
        """Stores `count` quads, and returns the index of the first."""
        first = self.reserve(count)
        self.table.values[first : first + count] = quads
        self.table.mark(first, first + count)
        return first

    def reserve(self, count: int) -> int:
        """Like `add`, for a mesh that `fill` will write."""
        room = _room(count)
        self.count += 1
        return self._free[room].pop() if self._free[room] else self._extend(room)

    def fill(self, firsts: Sequence[int], counts: Sequence[int], quads: ArrayLike) -> None:
        """Writes many meshes at once. Their quads follow one another in `quads`."""
        ends = np.cumsum(counts)
        rows = np.repeat(firsts - (ends - counts), counts) + np.arange(ends[-1])
        self.table.values[rows] = quads
        self.table.marks[rows // BLOCK] = 1

    def rewrite(self, index: int, values: Sequence[float], start: int = 0) -> None:
        """Overwrites one quad, from its element `start` on. Unchanged values cause no upload."""
        stored = self.table.values[index, start : start + len(values)]
        if (stored != np.asarray(values, np.float32)).any():
            stored[:] = values
            self.table.changed[index // BLOCK] = 1

    def remove(self, first: int, count: int) -> None:
        self._free[_room(count)].append(first)
        self.count -= 1

    def _extend(self, room: int) -> int:
        first, self._used = self._used, self._used + room
        if self._used > len(self.table.values):
            old, self.table = self.table, TrackedArray(_room(self._used), QUAD_WIDTH, np.float32)
            self.table.values[:first] = old.values[:first]
        return first


def _room(count: int) -> int:
    return 1 << (count - 1).bit_length()
