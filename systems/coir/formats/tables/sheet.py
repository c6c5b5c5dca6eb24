"""A table's cells as they stand in a file, and the names that people give them."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError, TableProblem
from coir.core.system import snake_case

MAX_BYTES = 64 << 20
MAX_CELLS = 20_000_000
UNCALCULATED = "#UNCALCULATED!"
"""Stands for a formula that was saved without its value."""
FORMULA_ERROR = re.compile(
    r"#(?:N/A|NAME\?|GETTING_DATA"
    r"|(?:DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|ERROR|FIELD|BLOCKED|BUSY|CONNECT|UNKNOWN|UNCALCULATED)!)"
)
_NOT_IN_A_WORD = re.compile(r"[\W_]+")

Cell = Any
"""Text, which is "" where empty. XLSX and JSON also give numbers, booleans, lists and dicts."""
Reason = Literal["title", "comment", "rule", "header", "types", "units", "total", "not a row"]
Mistake = tuple[str, str]
"""A cause and its remedy."""


class LeftOut(NamedTuple):
    """A row of the file that is not taken for data."""

    row: int | None
    """Its line in a text file, or its number in a workbook. A member of a JSON object or plist has none."""
    reason: Reason
    cells: tuple[Cell, ...]


@dataclass(frozen=True, slots=True)
class Sheet:
    path: AssetFile
    name: str
    """Empty where the file holds one table and no names."""
    rows: list[list[Cell]]
    numbers: Sequence[int]
    """What an editor calls each row: its line in a text file."""
    separator: str = ""
    has_named_cells: bool = False
    """The file names each value, as JSON and XML do. The first row is those names, and the rest is data."""
    has_lines: bool = True
    is_nested: bool = False
    """It lies within a row of another sheet, and is used only when it is asked for by name."""
    damaged: Mapping[int, Mistake] = field(default_factory=dict)
    """The rows that cannot be trusted. Here and below, a row goes by its index in `rows`."""
    unended: int | None = None
    """The last row of a text that has no final line end."""
    quoted: Collection[int] = ()
    """The rows whose first cell has quotes only to show that it is no comment."""
    merged: Mapping[int, list[range]] = field(default_factory=dict)
    """The columns that each row's merged cells span."""
    left_out: Sequence[LeftOut] = ()
    """What the file holds beside the rows."""

    def filled_rows(self) -> list[list[Cell]]:
        """Those that are not empty, the header among them."""
        return [row for row in self.rows if not all(map(is_blank, row))]

    def problem(self, cause: str, remedy: str, row: int | None = None, column: str = "") -> TableProblem:
        line = row if self.has_lines else None
        return TableProblem(cause, remedy, path=self.path, line=line, sheet=self.name, row=row, column=column)


def check_size(rows: int, columns: int, path: AssetFile) -> None:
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


def filled(row: list[Cell]) -> list[Cell]:
    return [cell for cell in row if not is_blank(cell)]


def formula_mistake(cell: Cell) -> Mistake | None:
    if cell == UNCALCULATED:
        return "The formula was saved without its value", "Open the file in a spreadsheet, and save it."
    if type(cell) is str and FORMULA_ERROR.fullmatch(cell):
        return f"The formula gave {cell}", "Mend it in the spreadsheet."
    return None


def as_text(cell: Cell) -> str:
    if isinstance(cell, list | dict):
        raise ValueError
    return str(cell).lower() if type(cell) is bool else str(cell)
