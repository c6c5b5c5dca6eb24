"""Turns many blocks into quads at once. Python visits each run, and NumPy the glyphs."""

from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from coir.core.kinds import Color
from coir.render.meshes import FILL, OFFSETS
from coir.text.block import TextBlock
from coir.text.font import AnyFont
from coir.text.glyph_cache import PHASES, GlyphCache, Slots, Strike
from coir.text.line import SLACK
from coir.text.style import TextStyle

_CODES = 1 << 32


class Quads(NamedTuple):
    values: NDArray[np.float32]
    """In design units. Each lies a whole number of pixels from the bottom left of its block."""
    slots: Slots
    counts: list[int]
    """How many belong to each block."""


class _Layer(NamedTuple):
    """A shadow or an outline."""

    color: Color
    grow: float
    blur: float
    right: float
    down: float


def build_quads(cache: GlyphCache, blocks: Iterable[tuple[TextBlock, float]]) -> Quads:
    """Each block comes with its number of pixels per design unit. The caller releases the slots."""
    return _Batch(blocks).quads(cache)


class _Pen:
    """The drawing parameters shared by runs of one style, font, layer and scale."""

    def __init__(
        self, style: TextStyle, font: AnyFont, layer: _Layer | None, scale: float, pixels_per_unit: float
    ) -> None:
        em = min(max(style.size * scale * pixels_per_unit, 1), font.largest_em)
        pixels = em / style.size
        color, effect, right, up = style.color, None, 0, 0
        if layer:
            right, up = round(layer.right * pixels), -round(layer.down * pixels)
            effect = min(layer.grow * pixels, em / 2), min(layer.blur * pixels, em / 2)
            color = *layer.color[:3], layer.color[3] * color[3] // 255
        self.strike = Strike(font, em, effect)
        # Small text is spaced unevenly unless each glyph is rasterised at subpixel positions.
        snaps = font.fits_pixels(em)
        phase_step = PHASES if snaps or em >= 64 else 1 if em < 24 else 2
        self.values = pixels, right, up, snaps, phase_step, em * font.unit, scale / pixels, *color


class _Batch:
    def __init__(self, blocks: Iterable[tuple[TextBlock, float]]) -> None:
        self._blocks = 0
        self._pens: dict[tuple[TextStyle, AnyFont, _Layer | None, float, float], int] = {}
        self._runs: list[float] = []
        self._glyphs: list[hb.GlyphInfo] = []
        self._places: list[hb.GlyphPosition] = []
        pens, runs, glyphs, places = self._pens, self._runs, self._glyphs, self._places
        layers: tuple[_Layer | None, ...] = ()
        style, key, pen = None, None, 0
        for number, (block, pixels_per_unit) in enumerate(blocks):
            self._blocks += 1
            if not (scale := block.scale):
                continue
            if block.style is not style:
                style, layers = block.style, _layers(block.style)
            for layer in layers:
                for line in block.lines:
                    left, up = line.left, block.height / scale - line.top - line.ascent
                    for run in line.runs:
                        shaped = run.shaped
                        if shaped.glyphs and run.style.size > SLACK:
                            # Consecutive runs mostly share a pen, and comparing is cheaper than hashing.
                            if (own := (run.style, shaped.font, layer, scale, pixels_per_unit)) != key:
                                key, pen = own, pens.setdefault(own, len(pens))
                            runs += len(shaped.glyphs), number, pen, left, up
                            glyphs += shaped.glyphs
                            places += shaped.places
                        left += run.width

    def quads(self, cache: GlyphCache) -> Quads:
        pens = [_Pen(*key) for key in self._pens]
        runs = np.fromiter(self._runs, np.float64, len(self._runs)).reshape(-1, 5)
        lengths, blocks, pen_of_run = runs[:, :3].T.astype(np.int64)
        parameters = np.array([pen.values for pen in pens], np.float64).reshape(-1, 11)[pen_of_run]
        pixels, right, up, snaps, phase_step, pixels_per_font_unit, units_per_pixel = parameters[:, :7].T
        x, y = runs[:, 3] * pixels + right, np.rint(runs[:, 4] * pixels) + up
        np.rint(x, out=x, where=snaps > 0)
        colors = (parameters[:, 7:] / 255).astype(np.float32)
        colors[:, :3] *= colors[:, 3:]

        # From here on there is one value for each glyph.
        run = np.repeat(np.arange(len(runs)), lengths)
        advances = _column(self._places, "x_advance")
        along = advances.cumsum() - advances
        along += _column(self._places, "x_offset") - along[lengths.cumsum() - lengths][run]
        pixels, step = pixels_per_font_unit[run], phase_step.astype(np.int64)[run]
        x, phase = np.divmod(
            np.rint((x[run] + along * pixels) * PHASES / step).astype(np.int64) * step, PHASES
        )
        y = y[run] + np.rint(_column(self._places, "y_offset") * pixels)
        codes = _column(self._glyphs, "codepoint") * PHASES + phase
        keys, which = np.unique(pen_of_run[run] * _CODES + codes, return_inverse=True)
        found = [cache.slot_of(pens[key // _CODES].strike, key % _CODES) for key in keys.tolist()]
        slots = np.array(found, np.int32)[which]

        inked = np.flatnonzero(cache.slots["ink"][slots])
        slots, run, x, y = slots[inked], run[inked], x[inked], y[inked]
        quads, units = cache.quads.take(slots, 0), units_per_pixel[run]
        for edge, origin in zip(quads[:, OFFSETS].T, (x, y, x, y), strict=True):
            edge[:] = (edge + origin) * units
        quads[:, FILL] = colors.take(run, 0)
        # A colour glyph keeps its colours, and takes only the text's alpha.
        if (colored := cache.slots["colored"][slots]).any():
            quads[colored, FILL] = colors[run[colored], 3:]
        cache.retain(slots)
        return Quads(quads, slots, np.bincount(blocks[run], minlength=self._blocks).tolist())


def _column(records: list[object], name: str) -> NDArray[np.int64]:
    return np.fromiter(map(attrgetter(name), records), np.int64, len(records))


@lru_cache(maxsize=256)
def _layers(style: TextStyle) -> tuple[_Layer | None, ...]:
    """The layers to draw, from back to front. None is the letters themselves."""
    outline = style.outline_width if style.outline_color[3] else 0
    layers = []
    if style.shadow_color[3]:
        layers.append(_Layer(style.shadow_color, outline, style.shadow_blur, *style.shadow_offset))
    if outline:
        layers.append(_Layer(style.outline_color, outline, 0, 0, 0))
    return *layers, None
