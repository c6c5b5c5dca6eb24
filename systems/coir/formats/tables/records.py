"""Tables in JSON and XML, where each value has its name."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from coir.core.errors import AssetError
from coir.core.files import decoded
from coir.core.xml import Element, local_name, read_xml
from coir.formats.tables.sheet import Cell, Sheet, check_size, folded

_MAY_BE_HAND_WRITTEN = re.compile(r"/[/*]|,\s*[]}]")
_JSON_EXTRAS = [
    re.compile(rf'("(?:[^"\\]++|\\.)*+"?)|{extra}', re.DOTALL)
    for extra in (r"//[^\n]*|/\*.*?(?:\*/|\Z)", r",(?=\s*[]}])")
]
"""Comments, and then commas before a closing bracket. A string is matched first, to be kept."""


def read_json_sheets(data: bytes, path: Path) -> list[Sheet]:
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


def read_xml_sheets(path: Path) -> list[Sheet]:
    root = read_xml(path, AssetError)
    tables = {local_name(child.tag): child for child in root if _holds_rows(child)}
    sheets = []
    for name, table in (tables if 0 < len(tables) == len(root) else {"": root}).items():
        lines = [row.sourceline or 0 for row in table]
        sheets.append(_of_records(path, name, [_record(row) for row in table], lines, has_lines=True))
    return sheets


def _holds_rows(element: Element) -> bool:
    return len(element) > 0 and not element.attrib and all(len(row) or row.attrib for row in element)


def _record(element: Element) -> dict[str, Cell]:
    """Attributes and children by name. A child that is repeated gives a list."""
    values: dict[str, list[Cell]] = {local_name(name): [value] for name, value in element.items()}
    for child in element:
        values.setdefault(local_name(child.tag), []).append(_content(child))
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
