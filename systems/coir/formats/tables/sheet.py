"""A table's raw cells, and the normalisation of its headings."""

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
"""The cell value for a formula that was saved without its result."""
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
    file: AssetFile
    name: str
    """The sheet's name. It is empty if the file holds a single unnamed table."""
    rows: list[list[Cell]]
    numbers: Sequence[int]
    """Each row's number as an editor shows it: in a text file, its line."""
    separator: str = ""
    has_named_cells: bool = False
    """Whether each value is named, as in JSON and XML. The first row is then those names."""
    has_lines: bool = True
    is_nested: bool = False
    """Whether it is part of a row of another sheet. It is then used only when asked for by name."""
    damaged: Mapping[int, Mistake] = field(default_factory=dict)
    """The mistakes of malformed rows. This field and the next three identify a row by its index."""
    unended: int | None = None
    """The index of the last row, if the text has no final line end."""
    quoted: Collection[int] = ()
    """The rows whose first cell is quoted only to show that it is not a comment."""
    merged: Mapping[int, list[range]] = field(default_factory=dict)
    """The columns that each row's merged cells span."""
    left_out: Sequence[LeftOut] = ()
    """The file's values that are not rows."""

    def filled_rows(self) -> list[list[Cell]]:
        """The rows that are not empty, including the header."""
        return [row for row in self.rows if not all(map(is_blank, row))]

    def problem(self, cause: str, remedy: str, row: int | None = None, column: str = "") -> TableProblem:
        line = row if self.has_lines else None
        return TableProblem(cause, remedy, path=self.file, line=line, sheet=self.name, row=row, column=column)


def check_size(rows: int, columns: int, file: AssetFile) -> None:
    if rows * columns > MAX_CELLS:
        cause = f"The table spans {rows:,} rows and {columns:,} columns, which is over {MAX_CELLS:,} cells"
        raise AssetError(cause, "Delete stray cells far from the rest, or split it up.", path=file)


def folded(name: object) -> str:
    """A name without case or separators, so that "Drop chance", "dropChance" and "DROP_CHANCE" match."""
    return _NOT_IN_A_WORD.sub("", normalize("NFKC", str(name)).casefold())


def field_name(heading: str) -> str:
    """A heading as a Python name: "Drop chance" and "dropChance" both give `drop_chance`."""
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
