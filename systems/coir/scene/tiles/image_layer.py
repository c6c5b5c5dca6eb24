"""A layer that shows one picture, which may repeat."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from coir.formats.tiled.model import LayerData
from coir.render.meshes import OFFSETS, picture_quad
from coir.scene.nodes.drawing import set_quads
from coir.scene.spatial.view import View, squares_over
from coir.scene.tiles.layer import Layer

if TYPE_CHECKING:
    from coir.scene.tiles.tile_map import TileMap

MOST_COPIES = 1 << 18
"""The most copies that are drawn. Those farthest from the middle of the screen are left out."""
_LEAST_STEP = 128
"""A small picture is laid in blocks about this large, so that scrolling does not lay it in every frame."""


class ImageLayer(Layer):
    """Only the copies in view are drawn."""

    __slots__ = ("_squares",)

    def _load(self, data: LayerData, tile_map: TileMap, group: Layer | None) -> None:
        super()._load(data, tile_map, group)
        self._squares: tuple[int, ...] = ()

    def _update_for_view(self, view: View) -> None:
        if self._data.picture is None:
            return
        region, width, height = self._map._loaded.sheets[self._data.picture]
        x, y = self.offset[0], self.offset[1] + self._map._grid.size[1] - height
        across, up = (int(_LEAST_STEP // side) + 1 for side in (width, height))
        shifted = view[0] - x, view[1] - y, view[2] - x, view[3] - y
        squares = squares_over(shifted, across * width, up * height)
        if not any(self._data.repeat):
            squares = 0, 0, 1, 1
        if squares == self._squares:
            return
        left, bottom, right, top = self._squares = squares
        repeats_x, repeats_y = self._data.repeat
        most = int(MOST_COPIES**0.5) if repeats_x and repeats_y else MOST_COPIES
        lefts = x + width * _middle(range(left * across, right * across) if repeats_x else range(1), most)
        bottoms = y + height * _middle(range(bottom * up, top * up) if repeats_y else range(1), most)
        lefts, bottoms = (grid.ravel() for grid in np.meshgrid(lefts, bottoms))
        quads = np.tile(np.array(picture_quad(region, None, (0, 0, 0, 0)), np.float32), (len(lefts), 1))
        quads[:, OFFSETS] = np.column_stack((lefts, bottoms, lefts + width, bottoms + height))
        set_quads(self, quads)


def _middle(copies: range, most: int) -> NDArray[np.intp]:
    start = copies.start + max(len(copies) - most, 0) // 2
    return np.arange(start, min(start + most, copies.stop))
