"""Tables in XML."""

from lxml import etree

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.xml import Element, local_name, read_xml
from coir.formats.tables.records import of_records
from coir.formats.tables.sheet import Cell, Sheet

_NIL = "{http://www.w3.org/2001/XMLSchema-instance}nil"


def read_xml_sheets(file: AssetFile) -> list[Sheet]:
    root = read_xml(file, AssetError)
    tables = {local_name(child.tag): child for child in root if _holds_rows(child)}
    sheets = []
    for name, table in (tables if 0 < len(tables) == len(root) else {"": root}).items():
        lines = [row.sourceline or 0 for row in table]
        sheets.append(of_records(file, name, [_record(row) for row in table], lines, has_lines=True))
    return sheets


def _holds_rows(element: Element) -> bool:
    return len(element) > 0 and not element.attrib and all(len(row) or row.attrib for row in element)


def _record(element: Element) -> dict[str, Cell]:
    """Attributes and children by name. A child that is repeated gives a list."""
    values: dict[str, list[Cell]] = {local_name(name): [value] for name, value in element.items()}
    for child in element:
        values.setdefault(local_name(child.tag), []).append(_content(child))
    if text := "".join(_own_texts(element)).strip():
        values.setdefault("text", [text])
    return {name: each[0] if len(each) == 1 else each for name, each in values.items()}


def _own_texts(element: Element) -> list[str]:
    return [element.text or "", *(child.tail or "" for child in element)]


def _content(element: Element) -> Cell:
    """Text with tags in it, as in `Deals <b>5</b> damage`, is kept as it is written."""
    if len(element) and "".join(_own_texts(element)).strip():
        tagged = (etree.tostring(child, encoding="unicode") for child in element)
        return "".join([element.text or "", *tagged]).strip()
    if element.get(_NIL) == "true":
        return ""
    if len({child.tag for child in element}) == 1:
        return [_content(child) for child in element]
    text = (element.text or "").strip()
    return text if not len(element) and (text or not element.attrib) else _record(element)
