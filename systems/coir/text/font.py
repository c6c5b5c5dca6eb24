"""One face at one weight."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import fontpkg_noto_sans
import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from coir.core.errors import AssetError

DEFAULT_FACE = fontpkg_noto_sans.ROOT / "files" / "NotoSans[wdth,wght].ttf"


class Glyph(NamedTuple):
    id: int
    x: float
    y: float
    """From the start of the line's baseline, in ems."""


class Bitmap(NamedTuple):
    coverage: NDArray[np.uint8]
    """Top row first."""
    left: int
    bottom: int


class Font:
    """Metrics are in ems."""

    def __init__(self, path: Path, weight: int) -> None:
        face = hb.Face(hb.Blob.from_file_path(str(path)))
        if not face.glyph_count:
            raise AssetError("The file is not a font", "Use a TrueType or OpenType file.", path=path)
        self._font = hb.Font(face)
        self._font.set_variations({"wght": weight})
        self._em: float = 1 / face.upem
        extents = self._font.get_font_extents("ltr")
        self.ascent: float = extents.ascender * self._em
        self.line_height: float = (extents.ascender - extents.descender + extents.line_gap) * self._em

    def shape(self, line: str) -> tuple[list[Glyph], float]:
        """The glyphs from left to right, and the line's width."""
        if not line:
            return [], 0.0
        buffer = hb.Buffer()
        buffer.add_str(line)
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer)
        glyphs, pen, em = [], 0, self._em
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            glyphs.append(Glyph(info.codepoint, (pen + place.x_offset) * em, place.y_offset * em))
            pen += place.x_advance
        return glyphs, pen * em

    def rasterize(self, glyph: int, pixels_per_em: float, shift: float) -> Bitmap | None:
        """The glyph, moved right by `shift` of a pixel. None if it has no ink."""
        scale = pixels_per_em * self._em
        pen = hb.RasterDraw()
        pen.transform = (scale, 0, 0, scale, shift, 0)
        pen.draw_glyph(self._font, glyph)
        image = pen.render()
        if image is None or not (extents := image.extents).width or not extents.height:
            return None
        rows = np.frombuffer(image.buffer, np.uint8).reshape(extents.height, extents.stride)
        return Bitmap(rows[::-1, : extents.width], extents.x_origin, extents.y_origin)


@lru_cache(maxsize=32)
def load_font(path: Path | None, weight: int) -> Font:
    return Font(path or DEFAULT_FACE, weight)
