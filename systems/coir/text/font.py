"""A typeface from a font file (Face), and a typeface at one weight and slant (Font)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import fontpkg_noto_sans
import uharfbuzz as hb

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError

if TYPE_CHECKING:
    from coir.text.bitmap_font import BitmapFont

AnyFont: TypeAlias = "Font | BitmapFont"

DEFAULT_FACE = fontpkg_noto_sans.ROOT / "files" / "NotoSans[wdth,wght].ttf"
DEFAULT_ITALIC_FACE = DEFAULT_FACE.with_name("NotoSans-Italic[wdth,wght].ttf")

LATIN = "".join(
    map(chr, [*range(0x20, 0x7F), *range(0xA0, 0xAD), *range(0xAE, 0x250), *range(0x2010, 0x2028), 0x20AC])
)
MAX_PIXELS_PER_EM = 512
_advance = attrgetter("x_advance")


@dataclass(slots=True, eq=False, repr=False)
class Shaped:
    """Glyphs from left to right, as HarfBuzz gave them."""

    font: AnyFont
    glyphs: list[hb.GlyphInfo]
    places: list[hb.GlyphPosition]
    """In the font's units."""
    width: float
    """In ems."""
    first_cluster: int = 0

    def advances(self) -> Iterator[tuple[int, float]]:
        """For each glyph, the index of its first character and its width in ems."""
        first, unit = self.first_cluster, self.font.unit
        for glyph, place in zip(self.glyphs, self.places, strict=True):
            yield glyph.cluster - first, place.x_advance * unit


class Face:
    """One typeface in a font file. The file is memory-mapped, so only the parts that are used get read."""

    def __init__(self, blob: hb.Blob, index: int = 0) -> None:
        self.handle = hb.Face(blob, index)
        self._probe = hb.Font(self.handle)
        self.weight: float = self._probe.get_style_value(hb.StyleTag.WEIGHT)
        self.width: float = self._probe.get_style_value(hb.StyleTag.WIDTH)
        self.italic = bool(self._probe.get_style_value(hb.StyleTag.ITALIC))
        self.variable_weight = any(axis.tag == "wght" for axis in self.handle.axis_infos)

    @cached_property
    def family(self) -> str:
        return self.handle.get_name(hb.OTNameIdPredefined.FONT_FAMILY) or ""

    @cached_property
    def colored(self) -> bool:
        return bool(self.handle.has_color_layers or self.handle.has_color_paint or self.handle.has_color_png)

    @cached_property
    def scripts(self) -> frozenset[str]:
        """The OpenType tags of the scripts that it has shaping rules for."""
        return frozenset(self.handle.get_table_script_tags("GSUB"))

    @cached_property
    def latin(self) -> frozenset[str]:
        """The characters of LATIN that it has. Text of these needs no itemising and no reordering."""
        return frozenset(filter(self._has_glyph, LATIN))

    @cached_property
    def is_drawable(self) -> bool:
        """False where its glyphs are in a form that HarfBuzz may not read, such as Apple's `hvgl`."""
        tables = set(self.handle.table_tags)
        has_outlines = "hvgl" not in tables and not tables.isdisjoint(("glyf", "CFF ", "CFF2"))
        return has_outlines or bool(self.handle.has_color_png)

    def has(self, characters: str) -> bool:
        """A character whose glyph cannot be drawn counts as missing."""
        return all(map(self._has_glyph, characters))

    def _has_glyph(self, character: str) -> bool:
        glyph = self._probe.get_nominal_glyph(ord(character))
        if not glyph or self.is_drawable or character == " ":
            return bool(glyph)
        drawing = hb.DrawFuncs()
        points: list[tuple[float, float]] = []
        drawing.set_move_to_func(lambda x, y, _: points.append((x, y)))
        self._probe.draw_glyph(glyph, drawing)
        return bool(points)


class Font:
    """Metrics are in ems. A face with no bold or italic of its own is thickened or slanted."""

    largest_em: float = MAX_PIXELS_PER_EM

    def __init__(self, face: Face, weight: int, italic: bool) -> None:
        self.face = face
        self.has_missing_glyph = face.is_drawable
        """Whether it draws something for a character that it lacks."""
        self.handle = hb.Font(face.handle)
        self.handle.set_variations({"wght": weight})
        if not face.colored:
            if not face.variable_weight and weight >= max(face.weight + 200, 600):
                self.handle.synthetic_bold = 0.02
            if italic and not face.italic:
                self.handle.synthetic_slant = 0.2
        self.unit: float = 1 / face.handle.upem
        extents = self.handle.get_font_extents("ltr")
        self.ascent: float = (extents.ascender + extents.line_gap / 2) * self.unit
        self.line_height: float = (extents.ascender - extents.descender + extents.line_gap) * self.unit

    def fits_pixels(self, em: float) -> bool:
        """Always False: unlike a bitmap font, an outline font has no pixel grid."""
        return False

    def shape(
        self,
        text: str,
        language: str,
        script: str = "Latn",
        direction: str = "ltr",
        start: int = 0,
        length: int = -1,
    ) -> Shaped:
        """The text outside `start` and `length` only decides how the letters at the ends join."""
        buffer = hb.Buffer()
        buffer.add_str(text, start, length)
        buffer.direction, buffer.script, buffer.language = direction, script, language
        hb.shape(self.handle, buffer)
        places = buffer.glyph_positions or []
        return Shaped(self, buffer.glyph_infos, places, sum(map(_advance, places)) * self.unit, start)


@lru_cache(maxsize=16384)
def script_of(character: str) -> str:
    """The ISO 15924 code of the character's script, or an empty string if many scripts share it."""
    buffer = hb.Buffer()
    buffer.add_str(character)
    buffer.guess_segment_properties()
    return buffer.script or ""


def first_script(text: str) -> str:
    return next(filter(None, map(script_of, text)), "Latn")


@lru_cache(maxsize=64)
def load_face(path: AssetFile) -> Face:
    """A font in a folder is memory-mapped. A packed one is read into memory."""
    try:
        face = Face(
            hb.Blob.from_file_path(str(path)) if isinstance(path, Path) else hb.Blob(path.read_bytes())
        )
    except hb.HarfBuzzError:
        raise AssetError("The font cannot be read", "Check the file's permissions.", path=path) from None
    if not face.handle.glyph_count:
        raise AssetError("The file is not a font", "Use a TrueType or OpenType file.", path=path)
    return face


@lru_cache(maxsize=128)
def font_of(face: Face, weight: int, italic: bool) -> Font:
    return Font(face, weight, italic)
