"""Cuts a BMFont's glyphs out of its pages, whichever channels they were put in."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.files import read_bytes
from coir.formats.entries import without_traceback
from coir.formats.fonts.bmfont import GLYPH_AND_OUTLINE, ZERO, FontFile, Glyph
from coir.formats.images.pixels import PVR_SUFFIXES, Pixels

_CHANNEL_OF_BIT = {4: 0, 2: 1, 1: 2, 8: 3}
_RED, _ALPHA = 0, 3


class FontPage:
    """One texture of a font. `rgba` is not premultiplied here, as its channels may be four images."""

    def __init__(self, font: FontFile, rgba: NDArray[np.uint8], multiplied: bool = False) -> None:
        self.rgba = rgba
        self._multiplied = multiplied
        self._packed = font.packed
        self._channel = _only_channel(font, rgba)
        in_red = self._channel == _RED and font.alpha_holds >= ZERO
        self._outlined = (font.red_holds if in_red else font.alpha_holds) == GLYPH_AND_OUTLINE

    def cut(self, glyph: Glyph) -> Pixels:
        """The glyph's pixels, clipped to the page. A single-channel glyph is white."""
        rgba = self.rgba[glyph.y : glyph.y + glyph.height, glyph.x : glyph.x + glyph.width].astype(np.uint16)
        channel = _CHANNEL_OF_BIT.get(glyph.channels) if self._packed else self._channel
        if channel is None:
            if not self._multiplied:
                rgba[..., :3] = (rgba[..., :3] * rgba[..., 3:] + 127) // 255
            return rgba.astype(np.uint8)
        light = cover = rgba[..., channel]
        if self._outlined:
            # The lower half of the range is the outline's coverage, and the upper half the glyph's.
            light, cover = np.maximum(2 * light, 255) - 255, np.minimum(2 * cover, 255)
        return np.dstack([light, light, light, cover]).astype(np.uint8)


class BadGlyphs(FontPage):
    """The page NO_PAGE. It draws a box for a bad glyph, and reports the glyph's error the first time."""

    def __init__(self, font: FontFile, report: Callable[[AssetError], object]) -> None:
        super().__init__(font, np.zeros((1, 1, 4), np.uint8))
        self._unreported, self._report = dict(font.bad_glyphs), report

    def cut(self, glyph: Glyph) -> Pixels:
        if error := self._unreported.pop(glyph.x, None):
            self._report(without_traceback(error))
        box = np.full((glyph.height, glyph.width, 4), 255, np.uint8)
        line = max(glyph.height // 12, 1)
        box[line:-line, line:-line] = 0
        return box


def read_page(font: FontFile, file: AssetFile) -> FontPage:
    from coir.formats.images.image import FORMATS, MAX_BYTES, decode_rgba
    from coir.formats.images.pvr import read_pvr

    if file.name.lower().endswith(PVR_SUFFIXES):
        return FontPage(font, *read_pvr(file))
    picture = decode_rgba(read_bytes(file, MAX_BYTES), file, (*FORMATS, "TGA", "DDS"))
    return FontPage(font, np.asarray(picture))


def _only_channel(font: FontFile, rgba: NDArray[np.uint8]) -> int | None:
    """The one channel that holds the glyphs, or None if they are coloured.

    The pixels decide, since artists paint over pages and leave the descriptor as it was.
    """
    red, green, blue, alpha = rgba.transpose(2, 0, 1)
    if not (np.array_equal(red, green) and np.array_equal(red, blue)):
        return None
    if alpha.min() == 255 and red.min() == 0:
        return _RED
    if font.red_holds == ZERO:
        blank = not red.any()
    else:
        blank = font.alpha_holds == GLYPH_AND_OUTLINE and red.min() == 255
    return _ALPHA if blank or np.array_equal(red, alpha) else None
