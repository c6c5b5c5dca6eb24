"""Corrects the cells that calamine misreads, from the XML of a workbook's sheets."""

import re
from contextlib import suppress
from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from coir.core.reading.xml import Element, local_name
from coir.formats.tables.numbers import EXACT_FLOATS
from coir.formats.tables.sheet import UNCALCULATED, Cell

_ADDRESS = re.compile(r"([A-Z]{1,3})([1-9]\d{0,8})")
_HUGE_NUMBER = re.compile(rb"v>-?(?:\d{16}|[\d.]+[eE]\+?\d\d)")
_FORMULA = re.compile(rb"[<:]f[ >/]")
_VALUED_FORMULA = re.compile(rb"(?:/f>|<f [^<>]*/>)<v>[^<]")
_TRUE = ("1", "true")


def column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - 64) * 26**position for position, letter in enumerate(reversed(letters)))


def corrections(archive: ZipFile) -> dict[str, dict[tuple[int, int], Cell]]:
    """By sheet, and then by row and column from 0, the cells that calamine would misread.

    Those are formulas with no saved value, whole numbers too long for a float, and codes formatted as 007.
    """
    book, digits = _part(archive, "xl/workbook.xml"), _padded_styles(archive)
    targets = {
        each.get("Id"): each.get("Target", "") for each in _part(archive, "xl/_rels/workbook.xml.rels")
    }
    # A library that cannot calculate may save each formula's value as 0, and ask for it to be recalculated.
    is_stale = any(each.get("fullCalcOnLoad") in _TRUE for each in book.iter("{*}calcPr"))
    found = {}
    for sheet in book.iter("{*}sheet"):
        target = targets.get(next((value for key, value in sheet.items() if local_name(key) == "id"), ""), "")
        name = target[1:] if target.startswith("/") else f"xl/{target}"
        if "worksheets/" in name and name in archive.namelist():
            data = archive.read(name)
            if digits or _HUGE_NUMBER.search(data) or _may_lack_values(data, is_stale):
                found[sheet.get("name", "")] = _corrected_cells(data, digits, is_stale)
    return found


def _part(archive: ZipFile, name: str) -> Element:
    try:
        return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))
    except KeyError:
        return etree.Element("missing")


def _padded_styles(archive: ZipFile) -> dict[str, int]:
    """How many digits each style shows, for those with a number format such as 000."""
    styles = _part(archive, "xl/styles.xml")
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iter("{*}numFmt")}
    used = (codes.get(each.get("numFmtId"), "") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index): len(code) for index, code in enumerate(used) if re.fullmatch("00+", code)}


def _may_lack_values(data: bytes, is_stale: bool) -> bool:
    return len(_FORMULA.findall(data)) > (0 if is_stale else len(_VALUED_FORMULA.findall(data)))


def _corrected_cells(data: bytes, digits: dict[str, int], is_stale: bool) -> dict[tuple[int, int], Cell]:
    found = {}
    for _, row in etree.iterparse(BytesIO(data), tag="{*}row", resolve_entities=False):
        for element in row:
            cell = _corrected(element, digits, is_stale)
            if cell is not None and (address := _ADDRESS.fullmatch(element.get("r", ""))):
                found[int(address[2]) - 1, column_number(address[1].encode()) - 1] = cell
        row.clear()
    return found


def _corrected(element: Element, digits: dict[str, int], is_stale: bool) -> Cell | None:
    parts = {local_name(child.tag): child.text or "" for child in element}
    value, kind = parts.get("v"), element.get("t", "n")
    lacks_value = value is None or (not value and kind != "str") or (is_stale and (value, kind) == ("0", "n"))
    if "f" in parts and "is" not in parts and lacks_value:
        return UNCALCULATED
    if kind == "n" and value:
        width = digits.get(element.get("s", ""), 0)
        if value.isdecimal() and len(value) < width:
            return value.zfill(width)
        with suppress(ArithmeticError):
            if EXACT_FLOATS <= abs(exact := Decimal(value)) < 10**309 and exact == exact.to_integral_value():
                return int(exact)
    return None
