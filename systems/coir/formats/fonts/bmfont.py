"""AngelCode's BMFont descriptors, as text, XML or binary. Each form gives the same tags."""

import re
import struct
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError, CoirError
from coir.core.reading.files import decoded, read_bytes
from coir.core.reading.xml import local_name, read_xml
from coir.formats.fonts.bmfont_binary import MAGIC, FontRecord, binary_tags

MAX_BYTES = 16 << 20
MAX_PAGES = 256
MAX_LENGTH = 1 << 15
"""Of any measure, in pixels."""
STAND_IN = -1
"""The id of the glyph that is drawn for a character that the font lacks."""
NO_PAGE = -(1 << 16)

GLYPH, OUTLINE, GLYPH_AND_OUTLINE, ZERO, ONE = range(5)
"""What a channel of the pages holds."""

_AGAIN = "Export the font again."
# Exporters escape nothing, so a quote ends a value only before the next key or the line's end.
_PAIR = re.compile(r'\b(\w+)\s*=\s*(?:"(.{0,1024}?)"(?=\s+\w+\s*=|\s*$)|(\S*))')
_CODE_PAGES = {
    "ansi": "cp1252",
    "easteurope": "cp1250",
    "russian": "cp1251",
    "greek": "cp1253",
    "turkish": "cp1254",
    "hebrew": "cp1255",
    "arabic": "cp1256",
    "baltic": "cp1257",
    "thai": "cp874",
    "vietnamese": "cp1258",
    "mac": "mac_roman",
    "oem": "cp437",
}


class Glyph(NamedTuple):
    """In pixels, with y down from the top of the page or of the line."""

    x: int
    y: int
    width: int
    height: int
    x_offset: float
    y_offset: float
    advance: float
    page: int
    channels: int
    """Bits: 1 is blue, 2 green, 4 red and 8 alpha."""


@dataclass(slots=True)
class FontFile:
    form: str
    face: str = ""
    size: float = 0
    smooth: bool = True
    line_height: float = 0
    base: float = 0
    packed: bool = False
    alpha_holds: int = GLYPH
    red_holds: int = ONE
    pages: dict[int, str] = field(default_factory=dict)
    glyphs: dict[int, Glyph] = field(default_factory=dict)
    """By Unicode code point. Of two records for one, the later stands."""
    kerning: dict[tuple[int, int], float] = field(default_factory=dict)
    bad_glyphs: dict[int, AssetError] = field(default_factory=dict)
    """By code point. Each is in `glyphs` too, as a box on NO_PAGE."""
    bad_records: list[AssetError] = field(default_factory=list)
    """What is left out: bad kerning pairs and pages, and glyphs that have a bad id or are missing."""
    glyph_records: int = 0
    kerning_records: int = 0

    @property
    def problems(self) -> list[AssetError]:
        return [*self.bad_glyphs.values(), *self.bad_records]

    def spoil(self, code: int, error: AssetError) -> None:
        """Puts a box in the glyph's place. Its `x` holds the code, which tells whose error to report."""
        height = max(round(min(self.base or self.line_height, self.line_height) * 0.75), 2)
        width, top = max(height * 2 // 3, 2), min(self.base, self.line_height) - height
        self.glyphs[code] = Glyph(code, 0, width, height, 1, max(top, 0), width + 2, NO_PAGE, 15)
        self.bad_glyphs[code] = error


def read_bmfont(path: AssetFile) -> FontFile:
    data = read_bytes(path, MAX_BYTES)
    try:
        if data.startswith(MAGIC):
            return _assemble("binary", binary_tags(data), path)
        text = decoded(data, path)
        if text.lstrip().startswith("<"):
            return _assemble("xml", _xml_tags(path), path)
        return _assemble("text", _text_tags(text), path)
    except struct.error:
        raise AssetError("The font is cut short", _AGAIN, path=path) from None
    except CoirError as error:
        raise AssetError(error.cause, error.remedy, path=path, line=error.line) from None


def _text_tags(text: str) -> Iterator[FontRecord]:
    for line, content in enumerate(re.split(r"\r\n?|\n", text), 1):
        if words := content.split(maxsplit=1):
            values = {key.lower(): quoted or bare for key, quoted, bare in _PAIR.findall(content)}
            yield FontRecord(words[0].lower(), values, line)


def _xml_tags(path: AssetFile) -> Iterator[FontRecord]:
    for element in read_xml(path).iter():
        values = {str(key).lower(): value for key, value in element.items()}
        yield FontRecord(local_name(element.tag).lower(), values, element.sourceline)


def _assemble(form: str, tags: Iterable[FontRecord], path: AssetFile) -> FontFile:
    font, code_page, stated = FontFile(form), None, 0
    for tag in tags:
        match tag.name:
            case "char" | "kerning" | "page":
                _add_record(font, tag, code_page, path)
            case "chars":
                with suppress(AssetError):  # Nothing depends on it.
                    stated = int(_number(tag, "count", 0, most=1 << 32))
            case "info":
                # A negative size only says that it was matched to the characters' height.
                font.face, font.size = tag.values.get("face", ""), abs(_number(tag, "size", 0))
                font.smooth = _flag(tag.values, "smooth", True) or _number(tag, "aa", 1) > 1
                if not _flag(tag.values, "unicode", True):
                    code_page = _CODE_PAGES.get(tag.values.get("charset", "").lower())
            case "common":
                font.line_height = _number(tag, "lineHeight")
                font.base = _number(tag, "base", font.line_height)
                font.packed = _flag(tag.values, "packed", False)
                font.alpha_holds = int(_number(tag, "alphaChnl", GLYPH))
                font.red_holds = int(_number(tag, "redChnl", ONE))
            case "distancefield":
                remedy = "Export a plain bitmap font, or use the TrueType file."
                raise AssetError("Distance-field fonts are not supported", remedy, line=tag.line)
    _check(font)
    if font.glyph_records < stated - 1:  # Exporters are often off by one.
        cause = f"The font has {font.glyph_records:,} of the {stated:,} characters that it states"
        font.bad_records.append(AssetError(cause, f"It may be cut short. {_AGAIN}", path=path))
    for code, glyph in font.glyphs.items():
        if glyph.width and glyph.height and not font.pages.get(glyph.page):
            cause = f"Character {code} is on page {glyph.page}, which names no file"
            font.bad_glyphs[code] = AssetError(cause, _AGAIN, path=path)
    for code, error in font.bad_glyphs.items():
        font.spoil(code, error)
    check_some_good(font)
    font.size = max(font.size or font.line_height, 1)
    return font


def check_some_good(font: FontFile) -> None:
    """A font in which every glyph with ink is bad is refused as a whole."""
    if font.bad_glyphs and not any(g.width and g.height and g.page != NO_PAGE for g in font.glyphs.values()):
        raise next(iter(font.bad_glyphs.values()))


def _add_record(font: FontFile, tag: FontRecord, code_page: str | None, path: AssetFile) -> None:
    code = None
    try:
        if tag.name == "char":
            font.glyph_records += 1
            code = _code(tag, "id", code_page)
            font.glyphs[code] = _glyph(tag)
            font.bad_glyphs.pop(code, None)
        elif tag.name == "kerning":
            font.kerning_records += 1
            pair = _code(tag, "first", code_page), _code(tag, "second", code_page)
            font.kerning[pair] = _number(tag, "amount")
        else:
            font.pages[int(_number(tag, "id", 0))] = tag.values.get("file", "")
    except AssetError as error:
        if code is None:
            font.bad_records.append(AssetError(error.cause, error.remedy, path=path, line=tag.line))
        else:
            cause = f"{error.cause} (character {code})"
            font.bad_glyphs[code] = AssetError(cause, error.remedy, path=path, line=tag.line)


def _check(font: FontFile) -> None:
    if not font.glyphs:
        if font.problems:
            raise font.problems[0]
        raise AssetError("The file holds no BMFont characters", "Export it as BMFont text, XML or binary.")
    if font.line_height <= 0:
        raise AssetError("The font has no lineHeight above 0", "Give one in its `common` tag.")
    if len(font.pages) > MAX_PAGES:
        raise AssetError(f"The font has more than {MAX_PAGES} pages", "Export larger pages.")


def _glyph(tag: FontRecord) -> Glyph:
    x, y, width, height = (max(round(_number(tag, key)), 0) for key in ("x", "y", "width", "height"))
    metrics = _number(tag, "xoffset", 0), _number(tag, "yoffset", 0), _number(tag, "xadvance")
    return Glyph(x, y, width, height, *metrics, int(_number(tag, "page", 0)), int(_number(tag, "chnl", 15)))


def _code(tag: FontRecord, key: str, code_page: str | None) -> int:
    code = int(_number(tag, key, most=1 << 32))
    if code_page and 0x80 <= code <= 0xFF:
        return ord(bytes([code]).decode(code_page, "ignore") or chr(code))
    return STAND_IN if code == 0xFFFFFFFF else code


def _number(tag: FontRecord, key: str, default: float | None = None, most: int = MAX_LENGTH) -> float:
    if (text := tag.values.get(key.lower(), "")) == "":
        if default is None:
            raise AssetError(f"This `{tag.name}` has no {key}", _AGAIN, line=tag.line)
        return default
    try:
        if abs(number := float(text)) <= most:
            return number
    except ValueError:
        pass
    raise AssetError(f"{key} cannot be {str(text)[:40]!r}", f"Give a number up to {most:,}.", line=tag.line)


def _flag(values: Mapping[str, Any], key: str, default: bool) -> bool:
    return str(values.get(key, default)).lower() not in ("0", "false", "")
