"""Table files as assets, so that a group can read them in the background."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from coir.core.asset_file import AssetFile
from coir.core.reading.files import head
from coir.db.kinds import AssetKind, PreviewHost
from coir.db.managers.base import ResourceManager
from coir.formats.tables.sheet import Cell, Sheet, filled

if TYPE_CHECKING:
    from coir.db.edit import Edit
    from coir.db.sources.assets import Assets
    from coir.scene.nodes.node import Node

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".xml", ".plist")
_BYTES_PER_CELL = 64
_LONGEST_SHOWN = 80


class TableFileManager(ResourceManager[list[Sheet]]):
    def read(self, name: str) -> list[Sheet]:
        return _read(self.assets.file(name))

    def renew(self, name: str, item: list[Sheet], edit: Edit) -> None:
        self._cache.replace(name, self.read(name))

    def weigh(self, item: list[Sheet]) -> int:
        return _BYTES_PER_CELL * sum(sum(map(len, sheet.rows)) for sheet in item)


def _read(file: AssetFile) -> list[Sheet]:
    from coir.formats.tables.reader import read_sheets

    return read_sheets(file)


def _claims(file: AssetFile) -> bool:
    """Accepts any XML, JSON or plist that no other kind has claimed, except a layout."""
    return file.suffix.lower() != ".xml" or b"<Window" not in head(file)


def _facts(assets: Assets, name: str) -> dict[str, Any]:
    file = assets.file(name)
    sheets, suffix = _read(file), file.suffix.lower()
    facts: dict[str, Any] = {"format": suffix[1:]}
    if left_out := list(_left_out(sheets)):
        facts |= {"left_out_count": len(left_out), "left_out": left_out}
    if suffix == ".xml":
        from coir.core.reading.xml import read_xml

        root = read_xml(file)
        return facts | {"root": root.tag, "child_count": len(root)}
    sheets = [sheet for sheet in sheets if not sheet.is_nested]
    if suffix == ".xlsx" or len(sheets) > 1:
        return facts | {"sheets": {sheet.name: _outline(sheet) for sheet in sheets}}
    return facts | _outline(sheets[0], with_last=True)


def _left_out(sheets: list[Sheet]) -> Iterator[dict[str, Any]]:
    from coir.formats.tables.body import find_body

    for sheet in (sheet for sheet in sheets if not sheet.is_nested):
        for row, reason, cells in find_body(sheet).left_out:
            text = ", ".join(map(str, filled([*cells])))[:_LONGEST_SHOWN]
            yield ({"sheet": sheet.name} if sheet.name else {}) | {"row": row, "reason": reason, "text": text}


def _outline(sheet: Sheet, *, with_last: bool = False) -> dict[str, Any]:
    rows = sheet.filled_rows()
    first, last = (_shown(row, sheet) for row in (rows[0], rows[-1])) if rows else ([], [])
    return {"row_count": len(rows), "first_row": first} | ({"last_row": last} if with_last else {})


def _shown(row: list[Cell], sheet: Sheet) -> list[Cell]:
    """A row for `coir inspect`. Outside CSV and TSV, empty cells are None, and trailing ones dropped."""
    if sheet.separator:
        return row
    end = max(position for position, cell in enumerate(row, 1) if cell != "")
    return [None if cell == "" else cell for cell in row[:end]]


def _preview(host: PreviewHost, name: str) -> Node:
    from coir.db.tables.preview import table_preview

    return table_preview(host.scene, _read(host.db.assets.file(name)))


KIND = AssetKind("table", SUFFIXES, _claims, TableFileManager, _facts, _preview)
