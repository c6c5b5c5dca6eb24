"""Reads the tables that the game's code does not load with a class."""

from unicodedata import normalize

from coir.cli.checks.project_index import ProjectIndex
from coir.core.asset_file import AssetFile


def read_table(index: ProjectIndex, name: str, path: AssetFile) -> None:
    """Without its class a table's values may be in doubt, so one that the code loads is left to that call."""
    if path.name.startswith("~"):
        return
    tables, inner = index.engine.tables, name.removeprefix("tables/")
    spellings = (normalize("NFC", each).casefold() for each in (name, inner, inner.rpartition(".")[0]))
    if any(each in index.supplied["table"] for each in spellings):
        return
    if path.suffix.lower() == ".plist":
        tables.data(str(path))  # It may be read as plain data, which need not fit a table.
    elif name.startswith("tables/"):  # Elsewhere, it may be any editor's file.
        with index.engine.db.resources("table").holding(str(path)) as sheets:
            if sum(not sheet.is_nested for sheet in sheets) == 1 and "table" not in index.open_ended:
                tables.load(str(path), strict=True)
                tables.unload(str(path))
