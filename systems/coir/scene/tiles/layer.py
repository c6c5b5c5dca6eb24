"""What all layers share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coir.core.bad_numbers import usable
from coir.core.kinds import VECTOR, Vector
from coir.core.properties import Property
from coir.formats.tiled.cells import Cell
from coir.formats.tiled.model import LayerData
from coir.formats.tiled.properties import Properties
from coir.render.columns import BLEND_MODES
from coir.scene.checks import checked_cell, checked_point
from coir.scene.nodes.drawing import Drawing
from coir.scene.nodes.sprite import Sprite
from coir.scene.spatial.view import View

if TYPE_CHECKING:
    from coir.scene.tiles.tile_map import TileMap

_EXACT = 16
"""Offsets are rounded to 1/16 of a pixel. Such numbers add up exactly, so no seam opens between tiles."""
_FARTHEST_SHIFT = 1e9
"""A longer parallax shift is ignored: adding and subtracting it would round the layer's position away."""


class Layer(Drawing):
    """A layer of a TileMap. Its children are drawn over it, and under the next layer.

    Every layer starts at (0, 0), whatever its offset in Tiled, so all share the map's coordinates.
    """

    __slots__ = ("_data", "_group", "_map", "_parallax", "_shift")
    _map: TileMap
    _parallax: Vector

    parallax = Property(
        VECTOR, (1.0, 1.0), "How fast it scrolls, as a share of the camera's speed.", changed="_invalidate"
    )
    filter = Sprite.filter

    def _load(self, data: LayerData, tile_map: TileMap, group: Layer | None) -> None:
        self._data, self._map, self._group = data, tile_map, group
        self._parallax = data.parallax
        self._shift = (0.0, 0.0)
        self.name, self.visible, self.anchor = data.name, data.visible, (0, 0)
        self.color, self.opacity = data.tint[:3], data.opacity * data.tint[3] / 255
        self.blend = data.blend if data.blend in BLEND_MODES else "normal"

    @property
    def type(self) -> str:
        """Its class in Tiled."""
        return self._data.type

    @property
    def properties(self) -> Properties:
        return self._data.properties

    @property
    def offset(self) -> Vector:
        """How far Tiled shifts what it holds, with the shifts of its groups."""
        x, y = self._data.offset
        return round(x * _EXACT) / _EXACT, round(y * _EXACT) / _EXACT

    def tile_to_world(self, cell: Cell) -> Vector:
        """The middle of a cell, which is a column and a row from the top left."""
        x, y = self._map._grid.center(*checked_cell(cell))
        return self.to_world((x + self.offset[0], y + self.offset[1]))

    def world_to_tile(self, point: Vector) -> Cell:
        """The cell that a point lies in. It may be outside the map."""
        x, y = self.to_local(checked_point("point", point))
        return self._map._grid.cell_at(x - self.offset[0], y - self.offset[1])

    def _update_for_view(self, view: View) -> None:
        """Updates the mesh for `view`, the part of the layer's own space that is on screen."""

    def _collision_offset(self) -> Vector:
        """How far its tiles lie from the map's grid. Parallax is left out, since only drawing applies it."""
        (x, y), layer = self.offset, self
        while layer is not self._map:
            # Rounding removes what adding and subtracting the parallax shift leaves behind.
            x, y = x + round(layer.x - layer._shift[0], 6), y + round(layer.y - layer._shift[1], 6)
            layer = layer._parent if isinstance(layer._parent, Layer) else self._map
        return x, y

    def _invalidate(self) -> None:
        self._map._stale = True

    def _scroll(self, distance: Vector) -> None:
        """Adds parallax to the position. `distance` is from the parallax origin to the view's middle."""
        (own_x, own_y), (x, y), group = self._parallax, distance, self._group
        while group is not None:
            x, y, group = x * group._parallax[0], y * group._parallax[1], group._group
        shift = x * (1 - own_x), y * (1 - own_y)
        if not abs(shift[0]) + abs(shift[1]) < _FARTHEST_SHIFT:
            if not usable(own_x, own_y):
                self._stage.bad_numbers.report(self, "parallax", self._parallax)
        elif shift != self._shift:
            self.position = self.x - self._shift[0] + shift[0], self.y - self._shift[1] + shift[1]
            self._shift = shift


class GroupLayer(Layer):
    """Its children are the layers in it."""

    __slots__ = ()
