"""Reads CSV, TSV, XLSX, JSON, XML and plist files into sheets of cells."""

from coir.core.asset_file import AssetFile
from coir.core.reading.files import read_bytes
from coir.formats.tables.document_sheets import read_document_sheets
from coir.formats.tables.separated import read_separated
from coir.formats.tables.sheet import MAX_BYTES, Sheet
from coir.formats.tables.xml_sheets import read_xml_sheets


def read_sheets(file: AssetFile) -> list[Sheet]:
    match file.suffix.lower():
        case ".xml":
            return read_xml_sheets(file)
        case ".json" | ".plist":
            return read_document_sheets(file)
        case ".xlsx":
            from coir.formats.tables.workbook import read_workbook

            return read_workbook(read_bytes(file, MAX_BYTES), file)
        case _:
            return [read_separated(read_bytes(file, MAX_BYTES), file)]
