"""A font whose glyphs are images. It has the interfaces of Face and Font, so layout treats it like them."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from coir.formats.fonts.bmfont import FALLBACK_GLYPH, FontFile
from coir.text.bitmaps import Bitmap
from coir.text.font import LATIN, Shaped

if TYPE_CHECKING:
    from coir.formats.fonts.bmfont_pages import FontPage

UNITS = 64
"""Font units in one pixel of a page. Positions must be integers, and some exporters write fractions."""
MAX_GLYPH_PIXELS = 1024
"""A glyph is rasterised at up to this size, and the GPU scales it beyond that."""

_BLANK = -2
_INVISIBLE = frozenset([0xAD, *range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2060, 0x2070), 0xFEFF])
"""These are never drawn, although exporters often include a glyph for the soft hyphen."""
_HYPHENS = 0x2010, 0x2011
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")


@dataclass(slots=True)
class ShapedGlyph:
    """Has the fields of HarfBuzz's GlyphInfo and GlyphPosition that Coir reads."""

    codepoint: int
    """The glyph's number. 0 draws nothing."""
    cluster: int
    x_advance: int
    x_offset: int = 0
    y_offset: int = 0


class BitmapFont:
    """It has one weight and no slant. `density` is the pixels of its pages in a design unit."""

    colored = False
    """The text's colour multiplies these glyphs, whereas a colour font's emoji keep their own colours."""

    def __init__(self, file: FontFile, pages: Mapping[int, FontPage], density: float = 1) -> None:
        self.face = self
        self.file = file
        self.pages = pages
        self.size = file.size / density
        """The `font_size` that it was drawn for."""
        self.unit = 1 / (file.size * UNITS)
        self._base = _baseline(file)
        self.ascent = self._base / file.size
        self.line_height = file.line_height / file.size
        self.has_missing_glyph = FALLBACK_GLYPH in file.glyphs
        longest = max(max(glyph.width, glyph.height, 1) for glyph in file.glyphs.values())
        self.largest_em = file.size * max(MAX_GLYPH_PIXELS // longest, 1)
        self._glyphs = list(file.glyphs.values())
        self._metrics = {
            code: (number, round(glyph.advance * UNITS))
            for number, (code, glyph) in enumerate(file.glyphs.items(), 1)
        }
        if hyphen := self._metrics.get(ord("-")):
            self._metrics = dict.fromkeys(_HYPHENS, hyphen) | self._metrics
        self.latin = frozenset(filter(self.has, LATIN))

    def has(self, characters: str) -> bool:
        return all(ord(character) in self._metrics for character in characters)

    def fits_pixels(self, em: float) -> bool:
        """Whether each pixel of a page covers whole pixels of the screen."""
        scale = em / self.file.size
        return scale > 0.5 and abs(scale - round(scale)) < 1e-4

    def shape(
        self,
        text: str,
        language: str,
        script: str = "Latn",
        direction: str = "ltr",
        start: int = 0,
        length: int = -1,
    ) -> Shaped:
        """One glyph for each character, kerned. Letters never join."""
        text = text[start:] if length < 0 else text[start : start + length]
        if direction == "rtl":
            characters = list(self._composed(text.translate(_MIRRORED)))[::-1]
        else:
            characters = list(enumerate(text) if text.isascii() else self._composed(text))
        metrics, kerning = self._metrics, self.file.kerning
        placed: list[ShapedGlyph] = []
        before, width = _BLANK, 0
        for index, character in characters:
            code = ord(character)
            if code in _INVISIBLE:
                placed.append(ShapedGlyph(0, index, 0))
                continue
            number, advance = metrics.get(code) or self._missing(character)
            if kern := kerning.get((before, code)):
                placed[-1].x_advance += (closer := round(kern * UNITS))
                width += closer
            placed.append(ShapedGlyph(number, index, advance))
            before, width = code, width + advance
        return Shaped(self, placed, placed, width * self.unit)

    def draw(self, number: int, em: float, shift: float) -> Bitmap | None:
        """The glyph at `em` pixels, moved right by `shift` pixels. None if it has no ink."""
        glyph = self._glyphs[number - 1]
        if not (number and glyph.width and glyph.height):
            return None
        if not (pixels := self.pages[glyph.page].cut(glyph)).any():
            return None
        scale, bottom = em / self.file.size, self._base - glyph.y_offset - len(pixels)
        left, bottom = glyph.x_offset * scale + shift, bottom * scale
        # Pixel art keeps its squares. A smooth font is interpolated.
        times = 1 if self.file.smooth else int(np.ceil(scale - 1e-4))
        pixels = pixels.repeat(times, 0).repeat(times, 1)
        if abs(scale - times) < 1e-4 and not shift:
            return Bitmap(pixels, round(left), round(bottom))
        return Bitmap.resampled(pixels, scale / times, left, bottom)

    def _composed(self, text: str) -> Iterator[tuple[int, str]]:
        """A letter and its marks become one character, where the font has that one."""
        start = 0
        for stop in range(1, len(text) + 1):
            if stop == len(text) or not unicodedata.combining(text[stop]):
                whole = unicodedata.normalize("NFC", text[start:stop])
                yield from ((start, part) for part in (whole if self.has(whole) else text[start:stop]))
                start = stop

    def _missing(self, character: str) -> tuple[int, int]:
        category, em = unicodedata.category(character), round(1 / self.unit)
        if category == "Zs":
            return 0, em if character in "\u2003\u3000" else self._metrics.get(0x20, (0, em // 4))[1]
        return (0, 0) if category in ("Cf", "Mn", "Me") else self._metrics.get(FALLBACK_GLYPH, (0, 0))


def _baseline(file: FontFile) -> float:
    """Some exporters write a `base` below the line. Letters from other fonts would then hang there."""
    if 0 < file.base <= file.line_height:
        return file.base
    flat = next((file.glyphs[ord(letter)] for letter in "HxE1" if ord(letter) in file.glyphs), None)
    return min(flat.y_offset + flat.height, file.line_height) if flat else file.line_height
