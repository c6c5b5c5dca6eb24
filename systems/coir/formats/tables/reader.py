"""Reads CSV, TSV, XLSX, JSON and XML files into sheets of cells."""

from pathlib import Path

from coir.core.files import read_bytes
from coir.formats.tables.records import read_json_sheets, read_xml_sheets
from coir.formats.tables.separated import read_separated
from coir.formats.tables.sheet import Sheet

MAX_BYTES = 64 << 20


def read_sheets(path: Path) -> list[Sheet]:
    match path.suffix.lower():
        case ".xml":
            return read_xml_sheets(path)
        case ".json":
            return read_json_sheets(read_bytes(path, MAX_BYTES), path)
        case ".xlsx":
            from coir.formats.tables.workbook import read_workbook

            return read_workbook(read_bytes(path, MAX_BYTES), path)
        case _:
            return [read_separated(read_bytes(path, MAX_BYTES), path)]
