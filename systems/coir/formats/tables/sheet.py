"""A table's cells as they stand in a file, and the names that people give them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

from coir.core.errors import AssetError, TableProblem
from coir.core.system import snake_case

MAX_CELLS = 20_000_000
_NOT_IN_A_WORD = re.compile(r"[\W_]+")

Cell = Any
"""Text, which is "" where empty. XLSX and JSON also give numbers, booleans, lists and dicts."""


@dataclass(frozen=True, slots=True)
class Sheet:
    path: Path
    name: str
    """Empty where the file holds one table and no names."""
    rows: list[list[Cell]]
    numbers: Sequence[int]
    """What an editor calls each row: its line in a text file."""
    separator: str = ""
    has_named_cells: bool = False
    """The file names each value, as JSON and XML do. The first row is those names, and the rest is data."""
    has_lines: bool = True

    def filled_rows(self) -> list[list[Cell]]:
        """Those that are not empty, the header among them."""
        return [row for row in self.rows if not all(map(is_blank, row))]

    def problem(self, cause: str, remedy: str, row: int | None = None, column: str = "") -> TableProblem:
        line = row if self.has_lines else None
        return TableProblem(cause, remedy, path=self.path, line=line, sheet=self.name, row=row, column=column)


def check_size(rows: int, columns: int, path: Path) -> None:
    if rows * columns > MAX_CELLS:
        cause = f"The table spans {rows:,} rows and {columns:,} columns, which is over {MAX_CELLS:,} cells"
        raise AssetError(cause, "Delete stray cells far from the rest, or split it up.", path=path)


def folded(name: object) -> str:
    """The same for "Drop chance", "dropChance" and "DROP_CHANCE"."""
    return _NOT_IN_A_WORD.sub("", normalize("NFKC", str(name)).casefold())


def field_name(heading: str) -> str:
    """Each of those gives `drop_chance`."""
    return _NOT_IN_A_WORD.sub("_", snake_case(normalize("NFKC", heading))).strip("_")


def is_blank(cell: Cell) -> bool:
    return type(cell) is str and not cell.strip()


def as_text(cell: Cell) -> str:
    if isinstance(cell, list | dict):
        raise ValueError
    return str(cell).lower() if type(cell) is bool else str(cell)
