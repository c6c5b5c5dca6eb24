"""Recognises the rows that are not data: comments, rules, types, units and totals."""

import math
import re
from typing import Literal

from coir.formats.tables.numbers import readings
from coir.formats.tables.sheet import FORMULA_ERROR, Cell, filled, folded, is_blank

NOTE = re.compile(r"\s*[(\[][^()\[\]]*[)\]]\s*$")
_COMMENT = re.compile(r"\s*(?://|#(?!(?:\d+|[\da-fA-F]{6}|[\da-fA-F]{8})\s*$))")
_RULE = re.compile(r"[-=_*+:\s]*[-=_*]{3}[-=_*+:\s]*|```\w*")
_NUMBER_TYPE = re.compile(r"u?int\d*|integer|long|float|double|number")
_TYPE = re.compile(rf"({_NUMBER_TYPE.pattern}|bool|boolean|str|string|text|date)(\[])?")
_TOTALS = ("total", "totals", "grandtotal", "sum", "summe", "gesamt", "итого", "合计", "总计", "合計")
_ROWS_COMPARED = 20


def is_comment(row: list[Cell]) -> bool:
    """Whether the row starts with # or //.

    A colour, a number such as #12 and a formula error do not count.
    """
    return type(row[0]) is str and bool(_COMMENT.match(row[0])) and not FORMULA_ERROR.fullmatch(row[0])


def is_rule(cells: list[Cell]) -> bool:
    return all(type(cell) is str and _RULE.fullmatch(cell[:200]) for cell in cells)


def describes_columns(rows: list[list[Cell]]) -> Literal["types", "units"] | None:
    """Whether the first row gives the columns' types or units instead of data.

    Units are in brackets, or else the row has an empty first cell and has text only above numbers.
    """
    cells, below = _words(rows[0]), rows[1 : _ROWS_COMPARED + 1]
    if _are_types(cells):
        return "types" if _types_fit(rows[0], below) else None
    if any(re.search(r"\d|,", cell) for cell in cells.values()) or list(cells) == [0]:
        return None
    if below and all(NOTE.fullmatch(str(below[0][at])[:200]) for at in cells):
        return None
    has_name = 0 in cells or not below or is_blank(below[0][0])
    are_units = all(
        NOTE.fullmatch(cell) or (not has_name and readings(below[0][at])) for at, cell in cells.items()
    )
    return "units" if are_units else None


def _words(row: list[Cell]) -> dict[int, str]:
    return {at: str(cell).strip().lower() for at, cell in enumerate(row) if not is_blank(cell)}


def _are_types(cells: dict[int, str]) -> bool:
    return len(cells) > 1 and all(map(_TYPE.fullmatch, cells.values()))


def _types_fit(row: list[Cell], below: list[list[Cell]]) -> bool:
    """Whether the rows below fit these type names. `long,Long` above `short,Short` is data."""
    cells = _words(row)
    if len(set(cells.values())) == 1 < len({row[at].strip() for at in cells}):
        return False
    numeric = (at for at, cell in cells.items() if _NUMBER_TYPE.fullmatch(cell))
    columns = (filled([other[at] for other in below]) for at in numeric)
    has_numbers = all(not column or any(map(readings, column)) for column in columns)
    return has_numbers and not (below and _are_types(_words(below[0])))


def last_row_is_total(rows: list[list[Cell]]) -> bool | None:
    """Whether the last row is named as a total, sums a column, and looks unlike the other rows.

    Returns None if it meets the first two conditions only, and so could be data.
    """
    last = rows[-1]
    at = next((at for at, cell in enumerate(last) if not is_blank(cell)), 0)
    label = str(last[at]).strip()
    if folded(label) not in _TOTALS:
        return False
    above, rest = rows[:-1], filled(last[at + 1 :])
    has_words = any(any(map(str.isalpha, str(cell))) and not readings(cell) for cell in rest)
    if has_words or not _sums_a_column(last, above):
        return False
    names = [str(row[at]).strip() for row in above]
    if label.endswith(":") or not any(map(_capitals(label).__eq__, map(_capitals, names))):
        return True
    if all(readings(name) for name in names if name):
        return True
    gaps = [position for position, cell in enumerate(last) if is_blank(cell)]
    lacks_a_value = any(not any(is_blank(row[position]) for row in above) for position in gaps)
    return True if lacks_a_value and (at > 0 or not label.islower()) else None


def _capitals(name: str) -> tuple[bool, bool]:
    return name[:1].isupper(), name[1:].isupper()


def _sums_a_column(last: list[Cell], above: list[list[Cell]]) -> bool:
    for position, cell in enumerate(last):
        for mark, total in readings(cell).items():
            parts = [readings(row[position]).get(mark, 0) for row in above]
            if any(parts) and math.isclose(total, sum(parts), abs_tol=0.01):
                return True
    return False
