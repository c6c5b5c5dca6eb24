"""Turns many blocks into quads at once. Python visits each run, and NumPy the glyphs."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coir.core.kinds import Color
from coir.render.meshes import FILL, OFFSETS
from coir.text.block import TextBlock
from coir.text.font import Font
from coir.text.glyph_cache import PHASES, GlyphCache, Slots, Strike
from coir.text.style import TextStyle

MAX_PIXELS_PER_EM = 512
_CODES = 1 << 32


class Quads(NamedTuple):
    values: NDArray[np.float32]
    """In design units. Each lies a whole number of pixels from the bottom left of its block."""
    slots: Slots
    counts: list[int]
    """How many belong to each block."""


class _Layer(NamedTuple):
    """What lies behind the letters."""

    color: Color
    grow: float
    blur: float
    right: float
    down: float


def build_quads(cache: GlyphCache, blocks: Iterable[tuple[TextBlock, float]]) -> Quads:
    """Each block comes with its pixels to a design unit. The caller releases the slots."""
    batch = _Batch()
    for block, pixels_per_unit in blocks:
        batch.add(block, pixels_per_unit)
    return batch.finish(cache)


class _Batch:
    def __init__(self) -> None:
        self._blocks = 0
        self._strikes: dict[tuple[Font, float, tuple[float, float] | None], int] = {}
        self._runs: list[float] = []
        self._glyphs: list[int] = []
        self._places: list[tuple[int, int, int, int]] = []

    def add(self, block: TextBlock, pixels_per_unit: float) -> None:
        strikes, scale, number = self._strikes, block.scale, self._blocks
        self._blocks += 1
        if not scale:
            return
        zoom, bottom = pixels_per_unit * scale, block.height / scale
        for layer in _layers(block.style):
            for line in block.lines:
                left, up = line.left, bottom - line.top - line.ascent
                for shaped, style, _, _, _, width in line.runs:
                    if shaped.glyphs and (size := style.size):
                        em = size * zoom
                        em = 1 if em < 1 else MAX_PIXELS_PER_EM if em > MAX_PIXELS_PER_EM else em
                        pixels = em / size
                        x, y, color, effect = left * pixels, round(up * pixels), style.color, None
                        if layer:
                            x, y = x + round(layer.right * pixels), y - round(layer.down * pixels)
                            effect = min(layer.grow * pixels, em / 2), min(layer.blur * pixels, em / 2)
                            color = (*layer.color[:3], layer.color[3] * color[3] // 255)
                        font = shaped.font
                        strike = strikes.setdefault((font, em, effect), len(strikes))
                        self._runs += (
                            len(shaped.glyphs),
                            number,
                            strike,
                            x,
                            y,
                            em,
                            font.unit,
                            scale / pixels,
                        )
                        self._runs += color
                        self._glyphs += shaped.glyphs
                        self._places += shaped.places
                    left += width

    def finish(self, cache: GlyphCache) -> Quads:
        total = len(self._glyphs)
        runs = np.array(self._runs, np.float64).reshape(-1, 12)
        lengths = runs[:, 0].astype(np.intp)
        runs[:, 8:] /= 255
        runs[:, 8:11] *= runs[:, 11:]
        each = np.repeat(runs, lengths, axis=0)
        _, block, strike, x, y, em, unit, units_per_pixel = each[:, :8].T

        places = np.fromiter(chain.from_iterable(self._places), np.int64, 4 * total).reshape(-1, 4)
        pen = np.cumsum(places[:, 2]) - places[:, 2]
        pen -= np.repeat(pen[np.cumsum(lengths) - lengths], lengths)
        # Small text is spaced unevenly unless each glyph is drawn at several places within a pixel.
        phases = np.where(em < 24, PHASES, np.where(em < 64, 2, 1))
        exact = np.rint((x + (pen + places[:, 0]) * em * unit) * phases) / phases
        x, y = np.floor(exact), y + np.rint(places[:, 1] * em * unit)
        codes = np.array(self._glyphs, np.int64) * PHASES + ((exact - x) * PHASES).astype(np.int64)

        keys, which = np.unique(strike.astype(np.int64) * _CODES + codes, return_inverse=True)
        strikes = [Strike(*key) for key in self._strikes]
        found = [cache.slot_of(strikes[key // _CODES], key % _CODES) for key in keys.tolist()]
        slots = np.array(found, np.int32)[which]

        quads = cache.quads[slots]
        quads[:, OFFSETS] = (quads[:, OFFSETS] + np.stack([x, y, x, y], 1)) * units_per_pixel[:, None]
        # A colour glyph keeps its colours, and takes only the text's alpha.
        quads[:, FILL] = np.where(cache.slots["colored"][slots, None], each[:, 11:], each[:, 8:])
        ink = cache.slots["ink"][slots]
        cache.retain(slots := slots[ink])
        return Quads(
            quads[ink], slots, np.bincount(block[ink].astype(np.intp), minlength=self._blocks).tolist()
        )


@lru_cache(maxsize=256)
def _layers(style: TextStyle) -> tuple[_Layer | None, ...]:
    """From the back. None is the letters themselves."""
    outline = style.outline_width if style.outline_color[3] else 0
    layers = []
    if style.shadow_color[3]:
        layers.append(_Layer(style.shadow_color, outline, style.shadow_blur, *style.shadow_offset))
    if outline:
        layers.append(_Layer(style.outline_color, outline, 0, 0, 0))
    return *layers, None
