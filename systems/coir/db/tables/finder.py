"""Resolves a table's name to its file and its sheet."""

from __future__ import annotations

from pathlib import PurePath

from coir.core.errors import AssetError, suggest
from coir.db.managers.base import Manager
from coir.db.tables.columns import columns_of
from coir.db.tables.files import SUFFIXES, TableFileManager
from coir.formats.tables.header import matches
from coir.formats.tables.sheet import Sheet, folded


class TableFinder:
    """Holds each file for the length of one load, so that a workbook is read once for all its sheets."""

    def __init__(self, manager: Manager) -> None:
        self._assets = manager.assets
        self._files = manager.db.get(TableFileManager)
        self._held: list[str] = []
        self.of_tables: dict[str, str] = {}
        """The file of each table that was asked for."""

    def __enter__(self) -> TableFinder:
        return self

    def __exit__(self, *exception: object) -> None:
        for name in self._held:
            self._files.release(name)

    def sheet(self, name: str, kind: type | None) -> Sheet:
        file, sheet = file_and_sheet(name)
        asset = self.of_tables[name] = self.asset_name(file)
        sheets = self._files.acquire(asset)
        self._held.append(asset)
        return _choose(sheets, sheet, kind)

    def asset_name(self, name: str) -> str:
        """The asset for a table's name. A name with no suffix is in tables/; others may be anywhere."""
        path = PurePath(name)
        if path.is_absolute():
            return name
        has_suffix = path.suffix.lower() in SUFFIXES
        wanted = [f"tables/{name}{suffix}" for suffix in ([""] if has_suffix else SUFFIXES)]
        found = list(filter(self._exists, wanted))
        known = [] if found else self._assets.names("tables")
        spellings = [each.casefold() for each in wanted]
        found += (each for each in known if each.casefold() in spellings)
        if len(found) > 1:  # A plist is often kept beside the table that was made from it.
            found = [each for each in found if not each.lower().endswith(".plist")] or found
        if len(found) > 1:
            cause = f"The table {name!r} could be {' or '.join(found)}"
            raise AssetError(cause, "Remove one, or give the suffix.")
        if found or path.suffix:
            return found[0] if found else name
        stems = (each.removeprefix("tables/").rpartition(".")[0] for each in known)
        remedy = suggest(name, stems, "Put it in assets/tables/.")
        raise AssetError(f"There is no table named {name!r}", remedy)

    def _exists(self, name: str) -> bool:
        """Whether any source has the file. A name that leads out of the sources does not exist."""
        try:
            return self._assets.exists(name)
        except AssetError:
            return False


def file_and_sheet(name: str) -> tuple[str, str]:
    if "#" not in PurePath(name).name:
        return name, ""
    file, _, sheet = name.rpartition("#")
    return file, sheet


def _choose(sheets: list[Sheet], name: str, kind: type | None) -> Sheet:
    """The sheet asked for, else the one named like its file, else the best fit.

    With a row class, that is the sheet with most of its headings. Without, it is the only one of several
    columns.
    """
    path = sheets[0].file
    if not name:
        sheets = [sheet for sheet in sheets if not sheet.is_nested]
    for sheet in sheets:
        if folded(sheet.name) == folded(name or path.stem):
            return sheet
    names = [sheet.name for sheet in sheets if sheet.name]
    if name:
        raise AssetError(f"There is no sheet named {name!r}", suggest(name, names), path=path)
    likely = [sheet for sheet in sheets if sheet.rows] or sheets[:1]
    if not kind:
        likely = [sheet for sheet in likely if sheet.rows and len(sheet.rows[0]) > 1] or likely
    if kind and len(likely) > 1:
        headings = [column.heading for column in columns_of(kind)]
        fits = [matches(sheet, headings) for sheet in likely]
        likely = [sheet for sheet, fit in zip(likely, fits, strict=True) if fit == max(fits)]
    if len(likely) > 1:
        remedy = f'Name one, as in "{path.stem}#{likely[0].name}".'
        raise AssetError(f"The file has several sheets: {', '.join(names)}", remedy, path=path)
    return likely[0]
