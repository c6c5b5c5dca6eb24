"""A layer of tiles. It draws the chunks in view as one mesh, so tall tiles overlap as they do in Tiled."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from coir.core.errors import BadValueError
from coir.core.geometry import Rect
from coir.core.kinds import Vector
from coir.formats.tiled.cells import CHUNK, Cell
from coir.formats.tiled.element import MAX_NUMBER
from coir.formats.tiled.model import LayerData, Tile
from coir.render.meshes import LINKED, link_quads
from coir.scene.checks import checked_cell
from coir.scene.nodes.drawing import set_quads
from coir.scene.spatial.view import View, squares_over
from coir.scene.tiles.layer import Layer
from coir.scene.tiles.solids import Box, Moved, Solid, move

if TYPE_CHECKING:
    from coir.scene.tiles.tile_map import TileMap

MOST_CHUNKS = 4096
"""The most that one layer draws at once. Those farthest from the middle of the screen are left out."""
_STEP = 4
"""The view can move by this many cells before the visible chunks are listed again."""


class TileLayer(Layer):
    """`layer[column, row]` is a Tile or None. Setting one changes this node alone, and never the file."""

    __slots__ = ("_chunks", "_drawn", "_quads", "_squares")

    def _load(self, data: LayerData, tile_map: TileMap, group: Layer | None) -> None:
        super()._load(data, tile_map, group)
        self._chunks = dict(data.chunks)  # Each is copied when it is first written.
        self._squares: tuple[int, ...] = ()
        self._drawn: dict[Cell, int] = {}
        """The chunks in the mesh, each with its index in `_quads`."""
        self._quads: NDArray[np.int32] = np.zeros((0, CHUNK, CHUNK), np.int32)
        """Each cell's place in the mesh, or -1."""

    def __getitem__(self, cell: Cell) -> Tile | None:
        return self._map._tiles.tile(self._gid(*checked_cell(cell)))

    def __setitem__(self, cell: Cell, tile: Tile | int | None) -> None:
        """Takes a Tile of this map, a global id as Tiled stores it, or None."""
        column, row = self._checked_place(cell)
        gid = self._checked_gid(tile)
        if gid == self._gid(column, row):
            return
        key, within = (column // CHUNK, row // CHUNK), (row % CHUNK, column % CHUNK)
        chunk = self._chunks.get(key)
        if chunk is None or not chunk.flags.writeable:
            chunk = self._chunks[key] = np.zeros((CHUNK, CHUNK), np.uint32) if chunk is None else chunk.copy()
        chunk[within] = gid
        if not (gid or chunk.any()):
            del self._chunks[key]
        if not self._alive:
            return
        if key in self._drawn and (quad := self._quads[self._drawn[key]][within]) >= 0:
            place = int(self._store.mesh[self._row] + quad)
            self._stage.meshes.rewrite(place, (self._map._tiles.mesh(gid),), LINKED)
            return
        if key in self._drawn:
            self._drawn = {}
        self._squares = ()
        self._invalidate()

    def __iter__(self) -> Iterator[tuple[Cell, Tile]]:
        """Each cell that has a tile, with the tile. The layer may be changed on the way."""
        for left, top in sorted(self._chunks, key=lambda key: key[::-1]):
            for row, column in np.argwhere(self._chunks.get((left, top), ())).tolist():
                if tile := self[cell := (left * CHUNK + column, top * CHUNK + row)]:
                    yield cell, tile

    def move(self, box: Box, by: Vector, *, solid: Solid | None = None) -> Moved:
        """Like `TileMap.move`, against this layer alone. Every tile is solid, unless `solid` says which."""
        return move(self._map, [self], box, by, (lambda tile: True) if solid is None else solid)

    def _gid(self, column: int, row: int) -> int:
        chunk = self._chunks.get((column // CHUNK, row // CHUNK))
        return 0 if chunk is None else chunk.item(row % CHUNK, column % CHUNK)

    def _checked_place(self, cell: Cell) -> Cell:
        column, row = checked_cell(cell)
        grid = self._map._grid
        if self._map.infinite and max(abs(column), abs(row)) > MAX_NUMBER:
            raise BadValueError(f"The cell {cell} is too far out", f"Stay within {MAX_NUMBER:,} of (0, 0).")
        if not (self._map.infinite or (0 <= column < grid.columns and 0 <= row < grid.rows)):
            cause = f"The cell {cell} is outside the map, which is {grid.columns} by {grid.rows}"
            raise BadValueError(cause, "Count from (0, 0) at the top left, or make the map infinite.")
        return column, row

    def _checked_gid(self, value: Tile | int | None) -> int:
        if value is None or value == 0:
            return 0
        tile_quads = self._map._tiles
        tile = (
            tile_quads.tile(int(value)) if isinstance(value, Integral) and 0 < int(value) < 1 << 32 else value
        )
        if not (
            isinstance(tile, Tile) and tile.tileset in self._map.tilesets and tile_quads.has_picture(tile)
        ):
            raise BadValueError(
                f"{value!r} is not a tile of this map", "Take one from tile(), or from a layer."
            )
        return tile.gid

    def _update_for_view(self, view: View) -> None:
        grid = self._map._grid
        width, height = _STEP * grid.tile_width, _STEP * grid.tile_height
        if (squares := squares_over(view, width, height)) != self._squares:
            left, bottom, right, top = self._squares = squares
            x, y = left * width - self.offset[0], bottom * height - self.offset[1]
            area = Rect(x, y, (right - left) * width, (top - bottom) * height)
            keys = self._chunks_in(area.inset(*[-self._map._tiles.overhang] * 4))
            # Chunks that have just left the view can wait for the next that enters it.
            if not (len(self._drawn) < 2 * len(keys) and all(key in self._drawn for key in keys)):
                self._build(keys)

    def _chunks_in(self, area: Rect) -> list[Cell]:
        grid = self._map._grid
        across, down = (range(cells[0] // CHUNK, cells[-1] // CHUNK + 1) for cells in grid.around(area))
        if len(across) * len(down) <= len(self._chunks):
            keys = [key for key in product(across, down) if key in self._chunks]
        else:
            keys = sorted(key for key in self._chunks if key[0] in across and key[1] in down)
        if self._map.orientation == "isometric":  # Half of those columns and rows lie off the screen.
            boxes = (grid.bounds(x * CHUNK, y * CHUNK, CHUNK, CHUNK).intersection(area) for x, y in keys)
            keys = [key for key, box in zip(keys, boxes, strict=True) if box.width and box.height]
        if len(keys) > MOST_CHUNKS:
            column, row = (middle // CHUNK for middle in grid.cell_at(*area.center))
            keys.sort(key=lambda key: max(abs(key[0] - column), abs(key[1] - row)))
        return sorted(keys[:MOST_CHUNKS])

    def _build(self, keys: list[Cell]) -> None:
        self._drawn = {key: index for index, key in enumerate(keys)}
        if not keys:
            set_quads(self, ())
            return
        gids = np.array([self._chunks[key] for key in keys])
        chunk, row, column = filled = gids.nonzero()
        firsts = np.array(keys)[chunk] * CHUNK
        x, y = self._map._grid.corner(firsts[:, 0] + column, firsts[:, 1] + row)
        sideways, vertical = self._map._loaded.data.render_order.split("-")
        order = np.lexsort((x if sideways == "right" else -x, y if vertical == "up" else -y))
        self._quads = np.full(gids.shape, -1, np.int32)
        self._quads[chunk[order], row[order], column[order]] = np.arange(len(order))
        used, which = np.unique(gids[filled][order], return_inverse=True)
        meshes = np.array([self._map._tiles.mesh(gid) for gid in used.tolist()])
        set_quads(self, link_quads(meshes[which], x[order] + self.offset[0], y[order] + self.offset[1]))
