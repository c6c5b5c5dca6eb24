"""Tables in an XLSX workbook."""

import re
import zlib
from datetime import date, time, timedelta
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

from lxml.etree import XMLSyntaxError
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.formats.tables.sheet import Cell, Sheet, check_size
from coir.formats.tables.workbook_xml import column_number, corrections

MAX_UNPACKED_BYTES = 512 << 20

_DAMAGE = CalamineError, BadZipFile, zlib.error, EOFError, RuntimeError, XMLSyntaxError
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s(?:[^<>]*?\s)?r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')


def read_workbook(data: bytes, file: AssetFile) -> list[Sheet]:
    sheets = []
    try:
        with ZipFile(BytesIO(data)) as archive:
            _check_workbook_size(archive, file)
            corrected = corrections(archive)
        with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
            for name in (each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet):
                sheet = book.get_sheet_by_name(name, load_merged_cells=True)
                cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                rows = [[cell if type(cell) is str else _plain(cell) for cell in row] for row in cells]
                _correct(rows, corrected.get(name, {}))
                merged = _fill_down(rows, sheet.merged_cell_ranges or [])
                sheets.append(
                    Sheet(file, name, rows, range(1, len(rows) + 1), has_lines=False, merged=merged)
                )
    except BaseException as error:
        # A panic in Rust, as over a date of 1e18, is no Exception, and its class cannot be imported.
        if not (isinstance(error, _DAMAGE) or type(error).__name__ == "PanicException"):
            raise
        remedy = "Save it again as .xlsx, with no password."
        raise AssetError(f"The workbook cannot be read ({error})", remedy, path=file) from None
    if not sheets:
        raise AssetError("The workbook has no sheet of cells", "Add one.", path=file)
    return sheets


def _check_workbook_size(archive: ZipFile, file: AssetFile) -> None:
    """Checked first, as calamine allocates every cell up to the farthest, and aborts if it cannot."""
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        cause = f"The workbook unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB"
        raise AssetError(cause, "Split it up.", path=file)
    for name in archive.namelist():
        if "worksheets/" in name and (cells := _FILLED_CELL.findall(archive.read(name))):
            columns = max(map(column_number, {letters for letters, _ in cells}))
            check_size(max(int(row) for _, row in cells), columns, file)


def _correct(rows: list[list[Cell]], corrected: dict[tuple[int, int], Cell]) -> None:
    """Writes the corrected cells into `rows`. A formula with no value may lie beyond calamine's last cell."""
    if corrected:
        height, width = (max(position) + 1 for position in zip(*corrected, strict=True))
        rows += ([] for _ in range(height - len(rows)))
        width = max(width, len(rows[0]))
        for row in rows:
            row += [""] * (width - len(row))
    for (top, left), cell in corrected.items():
        rows[top][left] = cell


def _fill_down(
    rows: list[list[Cell]], merged: list[tuple[tuple[int, int], tuple[int, int]]]
) -> dict[int, list[range]]:
    """Copies a merged cell into each of its rows. Returns the multi-column spans of each row."""
    spans: dict[int, list[range]] = {}
    for (top, left), (bottom, right) in merged:
        for index, row in enumerate(rows[top : bottom + 1], top):
            if left < len(row):
                row[left] = rows[top][left]
                if right > left:
                    spans.setdefault(index, []).append(range(left, min(right + 1, len(row))))
    return spans


def _plain(cell: Any) -> Cell:
    """A cell as a plain value. A workbook stores every number as a float, and shows 15 digits of it."""
    if type(cell) is float:
        return int(cell) if cell.is_integer() else float(f"{cell:.15g}")
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    return cell if isinstance(cell, int) else cell.value
