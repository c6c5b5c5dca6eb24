"""Glyph pictures in the atlas. A strike holds those of one font at one size in pixels."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from coir.core.cache import CountedCache
from coir.render.atlas import Atlas, Region
from coir.render.meshes import OFFSETS, QUAD_WIDTH, Quad, glyph_quad

if TYPE_CHECKING:
    from coir.text.block import TextBlock
    from coir.text.font import Font

MAX_PIXELS_PER_EM = 512
UNUSED_BYTES = 2 << 20

StrikeKey = tuple["Font", float]


class Strike:
    def __init__(self, atlas: Atlas, font: Font, pixels_per_em: float) -> None:
        self.bytes = 0
        self._atlas = atlas
        self._font = font
        self._pixels_per_em = pixels_per_em
        # Small text is spaced unevenly unless each glyph is drawn at several places within a pixel.
        self._phases = 4 if pixels_per_em < 24 else 2 if pixels_per_em < 64 else 1
        self._quads: dict[tuple[int, int], Quad | None] = {}
        self._regions: list[Region] = []

    def quads(self, block: TextBlock, font_size: float) -> NDArray[np.float64]:
        """The block's quads in design units, each a whole number of pixels from the box's corner."""
        quads, pens, em = [], [], self._pixels_per_em
        for glyph, x, y in block.glyphs:
            left, phase = divmod(round(x * em * self._phases), self._phases)
            if (glyph, phase) not in self._quads:
                self._quads[glyph, phase] = self._rasterize(glyph, phase)
            if quad := self._quads[glyph, phase]:
                quads.append(quad)
                pens.append((left, round(y * em)) * 2)
        table = np.array(quads).reshape(-1, QUAD_WIDTH)
        table[:, OFFSETS] = (table[:, OFFSETS] + np.reshape(pens, (-1, 4))) * (font_size / em)
        return table

    def unload(self) -> None:
        for region in self._regions:
            self._atlas.remove(region)

    def _rasterize(self, glyph: int, phase: int) -> Quad | None:
        bitmap = self._font.rasterize(glyph, self._pixels_per_em, phase / self._phases)
        if bitmap is None:
            return None
        # A clear border keeps the edges smooth when the text is turned.
        height, width = bitmap.coverage.shape
        pixels = np.zeros((height + 2, width + 2, 4), np.uint8)
        pixels[1:-1, 1:-1] = bitmap.coverage[..., None]
        region = self._atlas.add(pixels)
        self._regions.append(region)
        self.bytes += pixels.nbytes
        left, bottom = bitmap.left - 1, bitmap.bottom - 1
        return glyph_quad(region, (left, bottom, left + region.width, bottom + region.height))


def strike_cache(atlas: Atlas) -> CountedCache[StrikeKey, Strike]:
    return CountedCache(
        lambda key: Strike(atlas, *key), Strike.unload, lambda s: s.bytes + 4096, UNUSED_BYTES
    )
