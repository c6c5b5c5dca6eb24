"""The manager of bitmap fonts."""

from __future__ import annotations

from typing import Any

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.faults import DRAWING_GLYPH
from coir.core.reading.files import head
from coir.db.kinds import AssetKind, PreviewHost
from coir.db.managers.base import PixelManager
from coir.db.sources.assets import Assets
from coir.db.sources.linked_images import texture_for
from coir.formats.entries import Entries, problem_facts
from coir.formats.fonts.bmfont import NO_PAGE, check_some_good, read_bmfont
from coir.formats.fonts.bmfont_pages import BadGlyphs, FontPage, read_page
from coir.scene.nodes.label import Label
from coir.scene.nodes.node import Node
from coir.text.bitmap_font import BitmapFont
from coir.text.font_book import BITMAP_SUFFIXES

MAX_PAGE_BYTES = 512 << 20
_MOST_OVERHANG = 2
"""How many pixels of a glyph's padding may lie outside its page."""
_SAMPLE = "The quick brown fox jumps over the lazy dog"
_MOST_PREVIEWED = 1000


class BitmapFontManager(PixelManager[BitmapFont]):
    """A font's pages stay in main memory. Only displayed glyphs go in the atlas, at their drawn size."""

    def read(self, name: str) -> BitmapFont:
        name, density = self.assets.variant(name)
        file = read_bmfont(path := self.assets.file(name))
        inked = {code: glyph for code, glyph in file.glyphs.items() if glyph.width and glyph.height}
        pages, held = Entries[int, FontPage](), 0
        for number in sorted({glyph.page for glyph in inked.values()} - {NO_PAGE}):
            with pages.reading(number):
                found = self.assets.file(texture_for(self.assets, name, file.pages[number]))
                pages[number] = read_page(file, found)
                held += pages[number].rgba.nbytes
            if held > MAX_PAGE_BYTES:
                cause = f"The font's pages need more than {MAX_PAGE_BYTES >> 20} MB"
                raise AssetError(cause, "Export fewer glyphs, or smaller ones.", path=path)
        for code, glyph in inked.items():
            if glyph.page in pages.bad:
                file.mark_bad(code, pages.bad[glyph.page])
            elif glyph.page in pages:
                height, width = pages[glyph.page].rgba.shape[:2]
                if max(glyph.x + glyph.width - width, glyph.y + glyph.height - height) > _MOST_OVERHANG:
                    cause = f"Character {code} lies outside its {width}x{height} page"
                    file.mark_bad(code, AssetError(cause, "Export the font again.", path=path))
        check_some_good(file)
        if file.bad_glyphs:
            pages[NO_PAGE] = BadGlyphs(file, lambda error: self.db.faults.report(error, DRAWING_GLYPH))
        return BitmapFont(file, pages, density)

    def make(self, name: str, data: BitmapFont) -> BitmapFont:
        if left_out := data.file.bad_records:
            self.db.log.warning(str(left_out[0]), problems=len(left_out))
        return data

    def weigh(self, item: BitmapFont) -> int:
        return sum(page.rgba.nbytes for page in item.pages.values())


def _claims(path: AssetFile) -> bool:
    return path.suffix.lower() == ".fnt" or b"lineHeight=" in head(path)


def _facts(assets: Assets, name: str) -> dict[str, Any]:
    file = read_bmfont(assets.file(name))
    return {
        "format": file.form,
        "face": file.face,
        "size": round(file.size),
        "line_height": round(file.line_height),
        "glyph_count": len(file.glyphs),
        "glyph_records": file.glyph_records,
        "kerning_count": len(file.kerning),
        "kerning_records": file.kerning_records,
        "pages": [file.pages[number] for number in sorted(file.pages)],
    } | problem_facts(file.problems)


def _preview(host: PreviewHost, name: str) -> Node:
    """A sample sentence if the font has its letters, then every character, on a mid grey."""
    from coir.scene.nodes.shapes import Rectangle

    codes = sorted(code for code in read_bmfont(host.db.assets.file(name)).glyphs if 0 < code <= 0x10FFFF)
    characters = [chr(code) for code in codes if chr(code).isprintable() and not chr(code).isspace()]
    lines = [_SAMPLE, ""] if set(_SAMPLE) <= {" ", *characters} else []
    text = "\n".join([*lines, " ".join(characters[:_MOST_PREVIEWED])])
    width, height = host.scene.size
    sheet = Rectangle(
        (width * 0.9, height * 0.9), parent=host.scene, position=(width / 2, height / 2), fill="#596273"
    )
    room = {
        "max_width": width * 0.86,
        "max_height": height * 0.86,
        "overflow": "shrink",
        "min_font_scale": 0.1,
    }
    Label(text, parent=sheet, font=name, align="left", **room)
    return sheet


KIND = AssetKind("font", BITMAP_SUFFIXES, _claims, BitmapFontManager, _facts, _preview)
