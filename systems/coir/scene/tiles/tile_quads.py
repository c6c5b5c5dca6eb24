"""One quad for each tile in use, which all its cells link to. An animation rewrites that quad alone."""

import math
from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from coir.core.clock import SLACK
from coir.core.kinds import Vector
from coir.formats.tiled.model import ImageReference, MapData, Tile
from coir.formats.tiled.objects import turned
from coir.render.atlas import Region
from coir.render.meshes import NO_QUAD, Edges, Meshes, Quad, tile_quad


class TilesetImage(NamedTuple):
    region: Region
    width: float
    height: float
    """In the map's pixels, which a denser variant has more texels for."""


@dataclass(frozen=True, slots=True, eq=False)
class LoadedMap:
    """Shared by every node that shows the file, and never changed."""

    data: MapData
    sheets: Mapping[ImageReference, TilesetImage]


class _Cut(NamedTuple):
    region: Region
    source: Edges
    size: Vector


class _Animation(NamedTuple):
    mesh: int
    quads: list[Quad]
    ends: list[int]
    """When each frame ends, in milliseconds."""


class TileQuads:
    """A tile that its tileset has no picture for draws nothing."""

    def __init__(self, loaded: LoadedMap, meshes: Meshes) -> None:
        self._data, self._sheets = loaded.data, loaded.sheets
        self._meshes = meshes
        self._made: dict[tuple[int, Vector | None], int] = {}
        self._animations: list[_Animation] = []
        self.next_change = math.inf
        """The age, in seconds, at which `animate` next has work."""
        self.overhang = self._overhang()
        """How far any tile can reach past its cell."""

    def tile(self, gid: int) -> Tile | None:
        return Tile.of(gid, self._data.tilesets)

    def has_picture(self, tile: Tile) -> bool:
        return self._cut(tile) is not None

    def size(self, tile: Tile) -> Vector:
        cut = self._cut(tile)
        return cut.size if cut else self._data.grid.cell_size

    def mesh(self, gid: int, box: Vector | None = None) -> int:
        """The index of the quad that shows the tile in a cell, or in an object's `box` if one is given."""
        if (mesh := self._made.get((gid, box))) is None:
            tile = self.tile(gid)
            frames = tile.details.frames if tile else ()
            quads = [self._quad(tile, frame.id, box) for frame in frames] or [self._quad(tile, None, box)]
            mesh = self._made[gid, box] = self._meshes.add(quads[0], 1)
            # As in Tiled, a frame with no duration is the last.
            ends = list(accumulate(frame.milliseconds or 1 << 60 for frame in frames))
            if len(ends) > 1:
                self._animations.append(_Animation(mesh, quads, ends))
                self.next_change = 0
        return mesh

    def animate(self, age: float) -> None:
        now, wait = (age + SLACK) * 1000, math.inf
        for mesh, quads, ends in self._animations:
            into = now % ends[-1]
            frame = bisect(ends, into)
            self._meshes.rewrite(mesh, quads[frame])
            wait = min(wait, ends[frame] - into)
        self.next_change = age + wait / 1000

    def placed(self, tile: Tile, points: tuple[Vector, ...]) -> list[Vector]:
        """Points of a tile's picture, from its top left, as they lie in a cell."""
        width, height = size = self.size(tile)
        (x, y), (ax, ay), (bx, by) = self._sides(tile, size, self._box(tile))
        fractions = ((px / width, 1 + py / height) for px, py in points)
        return [(x + ax * across + bx * up, y + ay * across + by * up) for across, up in fractions]

    def clear(self) -> None:
        while self._made:
            self._meshes.remove(self._made.popitem()[1], 1)
        self._animations.clear()

    def _box(self, tile: Tile) -> Vector:
        grid = self._data.grid
        return (grid.tile_width, grid.tile_height) if tile.tileset.fits_grid else self.size(tile)

    def _quad(self, tile: Tile | None, frame: int | None, box: Vector | None) -> Quad:
        if tile is None or (cut := self._cut(tile if frame is None else replace(tile, id=frame))) is None:
            return NO_QUAD
        return tile_quad(cut.region, cut.source, *self._sides(tile, cut.size, box or self._box(tile)), box)

    def _sides(self, tile: Tile, size: Vector, box: Vector) -> tuple[Vector, Vector, Vector]:
        """Where the picture's bottom left lies in the box, and its bottom and left edges from there."""
        scale_x, scale_y = box[0] / size[0], box[1] / size[1]
        if tile.tileset.keeps_aspect:
            scale_x = scale_y = min(scale_x, scale_y)
        x = box[0] / 2 + tile.tileset.offset[0] * scale_x
        y = box[1] / 2 + tile.tileset.offset[1] * scale_y
        flip_x, flip_y, degrees = tile.flip_x, tile.flip_y, 0
        if self._data.orientation == "hexagonal":
            degrees = 60 * tile.flip_diagonal + 120 * tile.turn_120
        elif tile.flip_diagonal:
            flip_x, flip_y, degrees = flip_y, not flip_x, 90
            x, y = x + (box[1] - box[0]) / 2, y - (box[1] - box[0]) / 2
        across = turned((size[0] * scale_x * (-1 if flip_x else 1), 0), degrees)
        up = turned((0, size[1] * scale_y * (-1 if flip_y else 1)), degrees)
        return (x - (across[0] + up[0]) / 2, y - (across[1] + up[1]) / 2), across, up

    def _cut(self, tile: Tile) -> _Cut | None:
        tileset = tile.tileset
        if (picture := tileset.picture or tile.details.picture) is None:
            return None
        region, sheet_width, sheet_height = self._sheets[picture]
        width: float
        height: float
        if tileset.picture:
            (width, height), margin, spacing = tileset.tile_size, tileset.margin, tileset.spacing
            row, column = divmod(tile.id, max((sheet_width - margin + spacing) // (width + spacing), 1))
            x, y = margin + column * (width + spacing), margin + row * (height + spacing)
        else:
            x, y, width, height = tile.details.part
            width, height = width or sheet_width, height or sheet_height
        if x + width > sheet_width or y + height > sheet_height:
            return None
        density = region.width / sheet_width
        edges = x, sheet_height - y - height, x + width, sheet_height - y
        return _Cut(region, [edge * density for edge in edges], (width, height))

    def _overhang(self) -> float:
        longest = 0.0
        for tileset in self._data.tilesets:
            ids = [0] if tileset.picture else tileset.details
            for tile in (Tile(tileset, number) for number in ids):
                box, size = self._box(tile), self.size(tile)
                shift = max(map(abs, tileset.offset)) * max(box[0] / size[0], box[1] / size[1])
                longest = max(longest, max(box) + shift)
        turning = 1.25 if self._data.orientation == "hexagonal" else 1
        return max(longest * turning - min(self._data.grid.cell_size), 0)
