"""AngelCode's BMFont descriptors. The text, XML and binary forms all give the same records."""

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
from coir.formats.fonts.bmfont_binary import MAGIC, FontRecord, binary_records

MAX_BYTES = 16 << 20
MAX_PAGES = 256
MAX_LENGTH = 1 << 15
"""The limit on any measurement, in pixels."""
FALLBACK_GLYPH = -1
"""The id of the glyph that is drawn for a character that the font lacks."""
NO_PAGE = -(1 << 16)

GLYPH, OUTLINE, GLYPH_AND_OUTLINE, ZERO, ONE = range(5)
"""The values of `alphaChnl` and `redChnl`: what that channel of the pages holds."""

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
    """The glyphs by Unicode code point. If two records have the same one, the later wins."""
    kerning: dict[tuple[int, int], float] = field(default_factory=dict)
    bad_glyphs: dict[int, AssetError] = field(default_factory=dict)
    """The errors of bad glyphs, by code point. Each is in `glyphs` too, as a box on NO_PAGE."""
    bad_records: list[AssetError] = field(default_factory=list)
    """The errors of what is left out: bad kerning pairs and pages, and missing or misnumbered glyphs."""
    glyph_records: int = 0
    kerning_records: int = 0

    @property
    def problems(self) -> list[AssetError]:
        return [*self.bad_glyphs.values(), *self.bad_records]

    def mark_bad(self, code: int, error: AssetError) -> None:
        """Replaces the glyph with a box. The box's `x` holds the code point, by which its error is found."""
        height = max(round(min(self.base or self.line_height, self.line_height) * 0.75), 2)
        width, top = max(height * 2 // 3, 2), min(self.base, self.line_height) - height
        self.glyphs[code] = Glyph(code, 0, width, height, 1, max(top, 0), width + 2, NO_PAGE, 15)
        self.bad_glyphs[code] = error


def read_bmfont(file: AssetFile) -> FontFile:
    data = read_bytes(file, MAX_BYTES)
    try:
        if data.startswith(MAGIC):
            return _assemble("binary", binary_records(data), file)
        text = decoded(data, file, accept_doubtful=True)  # Among so many numbers, every guess is weak.
        if text.lstrip().startswith("<"):
            return _assemble("xml", _xml_records(file), file)
        return _assemble("text", _text_records(text), file)
    except struct.error:
        raise AssetError("The font is cut short", _AGAIN, path=file) from None
    except CoirError as error:
        raise AssetError(error.cause, error.remedy, path=file, line=error.line) from None


def _text_records(text: str) -> Iterator[FontRecord]:
    for line, content in enumerate(re.split(r"\r\n?|\n", text), 1):
        if words := content.split(maxsplit=1):
            values = {key.lower(): quoted or bare for key, quoted, bare in _PAIR.findall(content)}
            yield FontRecord(words[0].lower(), values, line)


def _xml_records(file: AssetFile) -> Iterator[FontRecord]:
    for element in read_xml(file).iter():
        values = {str(key).lower(): value for key, value in element.items()}
        yield FontRecord(local_name(element.tag).lower(), values, element.sourceline)


def _assemble(form: str, records: Iterable[FontRecord], file: AssetFile) -> FontFile:
    font, code_page, stated = FontFile(form), None, 0
    for record in records:
        match record.name:
            case "char" | "kerning" | "page":
                _add_record(font, record, code_page, file)
            case "chars":
                with suppress(AssetError):  # The count is only used to detect a file that is cut short.
                    stated = int(_number(record, "count", 0, most=1 << 32))
            case "info":
                # A negative size only says that it was matched to the characters' height.
                font.face, font.size = record.values.get("face", ""), abs(_number(record, "size", 0))
                font.smooth = _flag(record.values, "smooth", True) or _number(record, "aa", 1) > 1
                if not _flag(record.values, "unicode", True):
                    code_page = _CODE_PAGES.get(record.values.get("charset", "").lower())
            case "common":
                font.line_height = _number(record, "lineHeight")
                font.base = _number(record, "base", font.line_height)
                font.packed = _flag(record.values, "packed", False)
                font.alpha_holds = int(_number(record, "alphaChnl", GLYPH))
                font.red_holds = int(_number(record, "redChnl", ONE))
            case "distancefield":
                remedy = "Export a plain bitmap font, or use the TrueType file."
                raise AssetError("Distance-field fonts are not supported", remedy, line=record.line)
    _check(font)
    if font.glyph_records < stated - 1:  # Exporters are often off by one.
        cause = f"The font has {font.glyph_records:,} of the {stated:,} characters that it states"
        font.bad_records.append(AssetError(cause, f"It may be cut short. {_AGAIN}", path=file))
    for code, glyph in font.glyphs.items():
        if glyph.width and glyph.height and not font.pages.get(glyph.page):
            cause = f"Character {code} is on page {glyph.page}, which names no file"
            font.bad_glyphs[code] = AssetError(cause, _AGAIN, path=file)
    for code, error in font.bad_glyphs.items():
        font.mark_bad(code, error)
    check_some_good(font)
    font.size = max(font.size or font.line_height, 1)
    return font


def check_some_good(font: FontFile) -> None:
    """Refuses the whole font if every visible glyph is bad."""
    if font.bad_glyphs and not any(g.width and g.height and g.page != NO_PAGE for g in font.glyphs.values()):
        raise next(iter(font.bad_glyphs.values()))


def _add_record(font: FontFile, record: FontRecord, code_page: str | None, file: AssetFile) -> None:
    code = None
    try:
        if record.name == "char":
            font.glyph_records += 1
            code = _code(record, "id", code_page)
            font.glyphs[code] = _glyph(record)
            font.bad_glyphs.pop(code, None)
        elif record.name == "kerning":
            font.kerning_records += 1
            pair = _code(record, "first", code_page), _code(record, "second", code_page)
            font.kerning[pair] = _number(record, "amount")
        else:
            font.pages[int(_number(record, "id", 0))] = record.values.get("file", "")
    except AssetError as error:
        if code is None:
            font.bad_records.append(AssetError(error.cause, error.remedy, path=file, line=record.line))
        else:
            cause = f"{error.cause} (character {code})"
            font.bad_glyphs[code] = AssetError(cause, error.remedy, path=file, line=record.line)


def _check(font: FontFile) -> None:
    if not font.glyphs:
        if font.problems:
            raise font.problems[0]
        raise AssetError("The file holds no BMFont characters", "Export it as BMFont text, XML or binary.")
    if font.line_height <= 0:
        raise AssetError("The font has no lineHeight above 0", "Give one in its `common` tag.")
    if len(font.pages) > MAX_PAGES:
        raise AssetError(f"The font has more than {MAX_PAGES} pages", "Export larger pages.")


def _glyph(record: FontRecord) -> Glyph:
    x, y, width, height = (max(round(_number(record, key)), 0) for key in ("x", "y", "width", "height"))
    metrics = _number(record, "xoffset", 0), _number(record, "yoffset", 0), _number(record, "xadvance")
    return Glyph(
        x, y, width, height, *metrics, int(_number(record, "page", 0)), int(_number(record, "chnl", 15))
    )


def _code(record: FontRecord, key: str, code_page: str | None) -> int:
    code = int(_number(record, key, most=1 << 32))
    if code_page and 0x80 <= code <= 0xFF:
        return ord(bytes([code]).decode(code_page, "ignore") or chr(code))
    return FALLBACK_GLYPH if code == 0xFFFFFFFF else code


def _number(record: FontRecord, key: str, default: float | None = None, most: int = MAX_LENGTH) -> float:
    if (text := record.values.get(key.lower(), "")) == "":
        if default is None:
            raise AssetError(f"This `{record.name}` has no {key}", _AGAIN, line=record.line)
        return default
    try:
        if abs(number := float(text)) <= most:
            return number
    except ValueError:
        pass
    raise AssetError(
        f"{key} cannot be {str(text)[:40]!r}", f"Give a number up to {most:,}.", line=record.line
    )


def _flag(values: Mapping[str, Any], key: str, default: bool) -> bool:
    return str(values.get(key, default)).lower() not in ("0", "false", "")
