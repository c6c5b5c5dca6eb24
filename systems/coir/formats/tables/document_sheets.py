"""Finds the tables in a JSON file or a plist."""

from dataclasses import replace
from typing import Any

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.formats.tables.documents import Document, read_document, repeated_key
from coir.formats.tables.records import of_records
from coir.formats.tables.sheet import LeftOut, Mistake, Sheet, folded

_NO_ROW = "This is not written as the other rows are", "Write them all as objects, or all as lists."


def read_document_sheets(file: AssetFile) -> list[Sheet]:
    """The file's tables. Every plist gives one: if it holds no rows, each of its values is a row."""
    document = read_document(file)
    root, is_plist = document.root, document.is_plist
    if isinstance(root, list) and (is_plist or not root or _has_rows(root)):
        return [_of_list(document, file, "", root)]
    if isinstance(root, dict) and (sheets := _sheets_in(document, file)):
        return sheets
    if is_plist:
        return [_of_list(document, file, "", [root])]
    raise AssetError("The JSON holds no table", 'Write a list of rows: [{"id": 1}, {"id": 2}].', path=file)


def _sheets_in(document: Document, file: AssetFile) -> list[Sheet]:
    members: dict[str, Any] = document.root
    objects = {name: value for name, value in members.items() if isinstance(value, dict)}
    nested = [
        replace(_of_object(document, file, name, value), is_nested=True)
        for name, value in objects.items()
        if value and all(isinstance(row, dict) for row in value.values())
    ]
    lists = {name: value for name, value in members.items() if value == [] or _has_rows(value)}
    if any(lists.values()) or (lists and len(objects) < 2):
        if repeated := document.repeats.get(id(members)):
            raise AssetError(*repeated_key(repeated[0]), path=file)
        others = [_beside(name, value) for name, value in members.items() if name not in lists]
        sheets = (_of_list(document, file, name, rows) for name, rows in lists.items())
        return [replace(sheet, left_out=[*others, *sheet.left_out]) for sheet in sheets] + nested
    if objects or document.is_plist or not members:
        return [_of_object(document, file, "", members), *nested]
    return []


def _has_rows(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(row, dict | list) for row in value)


def _beside(name: str, value: Any) -> LeftOut:
    return LeftOut(None, "not a row", (name, value))


def _of_object(document: Document, file: AssetFile, name: str, members: dict[str, Any]) -> Sheet:
    """A sheet with a row for each member that is an object, or for every member if most are not."""
    rows = {key: value for key, value in members.items() if isinstance(value, dict)}
    if 2 * len(rows) < len(members):
        rows = members
        records = [{"id": key, "value": value} for key, value in members.items()]
    else:
        records = [_keyed(key, row) for key, row in rows.items()]
    repeated, damaged = set(document.repeats.get(id(members), ())), {}
    for index, (key, row) in enumerate(rows.items() if document.repeats or document.is_plist else (), 1):
        if mistake := repeated_key(key) if key in repeated else document.mistake_in(row):
            damaged[index] = mistake
    others = [_beside(key, value) for key, value in members.items() if key not in rows]
    sheet = of_records(file, name, records, range(1, len(records) + 1), has_lines=False)
    return replace(sheet, damaged=damaged, left_out=others)


def _keyed(key: str, row: dict[str, Any]) -> dict[str, Any]:
    """Adds the member's name to its row as `id`, or as `key` if the row has a different `id`."""
    if "id" not in map(folded, row):
        return {"id": key} | row
    names = {folded(name): value for name, value in row.items()}
    return row if str(names["id"]) == key or "key" in names else row | {"key": key}


def _of_list(document: Document, file: AssetFile, name: str, rows: list[Any]) -> Sheet:
    numbers = range(1, len(rows) + 1)
    objects, lists = (sum(isinstance(row, kind) for row in rows) for kind in (dict, list))
    is_grid = lists > objects and (not document.is_plist or _is_header(rows[0]))
    if is_grid:
        cells = [row if isinstance(row, list) else [] for row in rows]
        cells = [["" if cell is None else cell for cell in row] for row in cells]
        sheet = Sheet(file, name, cells, numbers, has_lines=False)
    else:
        if not objects:
            rows = [{"value": row} for row in rows]
        records = [row if isinstance(row, dict) else {} for row in rows]
        sheet = of_records(file, name, records, numbers, has_lines=False)
    damaged: dict[int, Mistake] = {}
    left_out = []
    for number, row in enumerate(rows, 1):
        mistake = document.mistake_in(row) if isinstance(row, list if is_grid else dict) else _NO_ROW
        if row is None or row == {}:
            left_out.append(LeftOut(number, "not a row", ()))
        elif mistake:
            damaged[number - is_grid] = mistake
    return replace(sheet, damaged=damaged, left_out=left_out)


def _is_header(row: object) -> bool:
    """Whether a plist's first inner array is a header. More often the arrays are a grid of values."""
    if not isinstance(row, list):
        return False
    return all(isinstance(cell, str) and cell[:1].isalpha() for cell in row) and len(set(row)) == len(row)
