"""Reads the tables that the game's code does not load with a class."""

from coir.cli.checks.project_index import ProjectIndex, folded
from coir.core.asset_file import AssetFile


def read_table(index: ProjectIndex, name: str, path: AssetFile) -> None:
    """Skips a table that the code loads: registrations.py checks that one, with its row class."""
    if path.name.startswith("~"):
        return
    tables, inner = index.engine.tables, name.removeprefix("tables/")
    spellings = (folded(each) for each in (name, inner, inner.rpartition(".")[0]))
    if any(each in index.supplied["table"] for each in spellings):
        return
    if path.suffix.lower() == ".plist":
        tables.data(str(path))  # The game may read it as plain data, and not as a table.
    elif name.startswith("tables/"):  # Elsewhere, the file may be an editor's and not a table.
        with index.engine.db.resources("table").holding(str(path)) as sheets:
            if sum(not sheet.is_nested for sheet in sheets) == 1 and "table" not in index.open_ended:
                tables.load(str(path), strict=True)
                tables.unload(str(path))
