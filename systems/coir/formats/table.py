"""Reads CSV, TSV, XLSX, JSON and XML files into sheets of cells."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Sequence
from datetime import date, time, timedelta
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coir.core.errors import AssetError, ConfigError
from coir.core.files import decoded, read_bytes
from coir.formats.sheet import Cell, Sheet, folded
from coir.formats.table_csv import read_separated

if TYPE_CHECKING:
    from coir.core.xml import Element

MAX_BYTES = 64 * 2**20
MAX_UNPACKED_BYTES = 512 * 2**20
MAX_CELLS = 20_000_000

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s(?:[^<>]*?\s)?r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_MAY_BE_HAND_WRITTEN = re.compile(r"/[/*]|,\s*[]}]")
_JSON_EXTRAS = [
    re.compile(rf'("(?:[^"\\]++|\\.)*+"?)|{extra}', re.DOTALL)
    for extra in (r"//[^\n]*|/\*.*?(?:\*/|\Z)", r",(?=\s*[]}])")
]
"""Comments, and then commas before a closing bracket. A string is matched first, to be kept."""


def read_sheets(path: Path) -> list[Sheet]:
    suffix = path.suffix.lower()
    if suffix == ".xml":
        return _read_xml(path)
    data = read_bytes(path, MAX_BYTES)
    if suffix == ".xlsx":
        return _read_workbook(data, path)
    return _read_json(data, path) if suffix == ".json" else [read_separated(data, path)]


def check_size(rows: int, columns: int, path: Path) -> None:
    if rows * columns > MAX_CELLS:
        cause = f"The table spans {rows:,} rows and {columns:,} columns, which is over {MAX_CELLS:,} cells"
        raise AssetError(cause, "Delete stray cells far from the rest, or split it up.", path=path)


def _read_workbook(data: bytes, path: Path) -> list[Sheet]:
    import zlib
    from zipfile import BadZipFile

    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    sheets = []
    try:
        _check_workbook_size(data, path)
        with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
            for name in (each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet):
                sheet = book.get_sheet_by_name(name, load_merged_cells=True)
                cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                rows = [[cell if type(cell) is str else _plain(cell) for cell in row] for row in cells]
                _fill_down(rows, sheet.merged_cell_ranges or [])
                sheets.append(Sheet(path, name, rows, range(1, len(rows) + 1), has_lines=False))
    except (CalamineError, BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        remedy = "Save it again as .xlsx, with no password."
        raise AssetError(f"The workbook cannot be read ({error})", remedy, path=path) from None
    if not sheets:
        raise AssetError("The workbook has no sheet of cells", "Add one.", path=path)
    return sheets


def _check_workbook_size(data: bytes, path: Path) -> None:
    """calamine makes room for every cell up to the farthest, and ends the process if there is none."""
    from zipfile import ZipFile

    with ZipFile(BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            cause = f"The workbook unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB"
            raise AssetError(cause, "Split it up.", path=path)
        for name in archive.namelist():
            if "worksheets/" in name and (cells := _FILLED_CELL.findall(archive.read(name))):
                last = max((len(letters), letters) for letters in {letters for letters, _ in cells})[1]
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
                check_size(max(int(row) for _, row in cells), columns, path)


def _fill_down(rows: list[list[Cell]], merged: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A cell that is merged down a column stands in each of those rows."""
    for (top, left), (bottom, right) in merged:
        for row in rows[top + 1 : bottom + 1] if left == right else ():
            if left < len(row):
                row[left] = rows[top][left]


def _plain(cell: Any) -> Cell:
    """A workbook keeps every number as a float, and shows 15 digits of it."""
    if type(cell) is float:
        return int(cell) if cell.is_integer() else float(f"{cell:.15g}")
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    return cell if isinstance(cell, int) else cell.value


def _read_json(data: bytes, path: Path) -> list[Sheet]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(members := dict(pairs)) < len(pairs):
            [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
            raise AssetError(f"{name!r} stands twice in one object", "Rename or remove one.", path=path)
        return members

    text = decoded(data, path)
    if _MAY_BE_HAND_WRITTEN.search(text):
        for extra in _JSON_EXTRAS:
            text = extra.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    try:
        document = json.loads(text, object_pairs_hook=unique, strict=False)
    except json.JSONDecodeError as error:
        remedy = "Look for a missing comma, quote or bracket, at or above this line."
        raise AssetError(f"This is not JSON ({error.msg})", remedy, path=path, line=error.lineno) from None
    except (RecursionError, ValueError):
        raise AssetError("The JSON is nested too deeply, or has a huge number", path=path) from None
    if isinstance(document, dict) and _all_are(dict, list(document.values())):
        document = [row if "id" in map(folded, row) else {"id": key} | row for key, row in document.items()]
    named = document.items() if isinstance(document, dict) else [("", document)]
    sheets = [_json_sheet(path, name, rows) for name, rows in named if _all_are(dict | list, rows)]
    if not sheets:
        raise AssetError(
            "The JSON holds no table", 'Write a list of rows: [{"id": 1}, {"id": 2}].', path=path
        )
    return sheets


def _all_are(kind: Any, rows: object) -> bool:
    return isinstance(rows, list) and all(isinstance(row, kind) for row in rows)


def _json_sheet(path: Path, name: str, rows: list[Any]) -> Sheet:
    numbers = range(1, len(rows) + 1)
    if _all_are(dict, rows):
        return _of_records(path, name, rows, numbers, has_lines=False)
    if not _all_are(list, rows):
        raise AssetError("Some rows are objects and some are lists", "Write them all one way.", path=path)
    cells = [["" if cell is None else cell for cell in row] for row in rows]
    return Sheet(path, name, cells, numbers, has_lines=False)


def _read_xml(path: Path) -> list[Sheet]:
    from coir.core.xml import read_xml

    try:
        root = read_xml(path)
    except ConfigError as error:
        raise AssetError(error.cause, error.remedy, path=path, line=error.line) from None
    tables = {_tag(child.tag): child for child in root if _holds_rows(child)}
    sheets = []
    for name, table in (tables if 0 < len(tables) == len(root) else {"": root}).items():
        lines = [row.sourceline or 0 for row in table]
        sheets.append(_of_records(path, name, [_record(row) for row in table], lines, has_lines=True))
    return sheets


def _holds_rows(element: Element) -> bool:
    return len(element) > 0 and not element.attrib and all(len(row) or row.attrib for row in element)


def _tag(name: object) -> str:
    return str(name).rpartition("}")[2]


def _record(element: Element) -> dict[str, Cell]:
    """Attributes and children by name. A child that is repeated gives a list."""
    values: dict[str, list[Cell]] = {_tag(name): [value] for name, value in element.items()}
    for child in element:
        values.setdefault(_tag(child.tag), []).append(_content(child))
    if text := (element.text or "").strip():
        values.setdefault("text", [text])
    return {name: each[0] if len(each) == 1 else each for name, each in values.items()}


def _content(element: Element) -> Cell:
    if len({child.tag for child in element}) == 1:
        return [_content(child) for child in element]
    text = (element.text or "").strip()
    return text if not len(element) and (text or not element.attrib) else _record(element)


def _of_records(
    path: Path, name: str, records: list[dict[str, Cell]], numbers: Sequence[int], *, has_lines: bool
) -> Sheet:
    """Spellings of one name, such as "Price" and "price", share a column."""
    header: dict[str, tuple[int, str]] = {}
    spellings = dict.fromkeys(key for record in records for key in record)
    places = {key: header.setdefault(folded(key), (len(header), key))[0] for key in spellings}
    check_size(len(records), len(header), path)
    rows: list[list[Cell]] = [[key for _, key in header.values()]]
    for record in records:
        rows.append(row := [""] * len(header))
        for key, value in record.items():
            if value is not None:
                row[places[key]] = value
    return Sheet(path, name, rows, [0, *numbers], has_named_cells=True, has_lines=has_lines)
