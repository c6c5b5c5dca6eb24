"""Tells a sheet's header and data from the titles, comments and totals that people put around them."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

from coir.core.errors import TableProblem
from coir.formats.tables.numbers import readings
from coir.formats.tables.sheet import Cell, Sheet, check_size, folded, is_blank

_ROWS_SEARCHED = 50
_COMMENT = re.compile(r"\s*(?://|#(?!(?:\d+|[\da-fA-F]{6}|[\da-fA-F]{8})\s*$|[A-Z/0]+[!?]$|N/A$))")
_RULE = re.compile(r"[-=_*+:\s]*[-=_*]{3}[-=_*+:\s]*|```\w*")
_NOTE = re.compile(r"\s*[(\[][^()\[\]]*[)\]]\s*$")
_TYPE = re.compile(r"(u?int\d*|integer|long|float|double|number|bool|boolean|str|string|text|date)(\[])?")
_TOTALS = ("total", "totals", "grandtotal", "sum", "summe", "gesamt", "итого", "合计", "总计", "合計")


@dataclass(frozen=True, slots=True)
class Body:
    sheet: Sheet
    header: list[str]
    header_number: int | None
    rows: list[list[Cell]]
    """None is shorter than the header."""
    numbers: list[int]
    problems: list[TableProblem]

    def column(self, place: int) -> list[Cell]:
        return list(map(itemgetter(place), self.rows))

    def places_of(self, name: str) -> list[int]:
        """The columns with that heading, or else with it and a note, as in "Price (gold)"."""
        wanted, header = folded(name), list(enumerate(self.header))
        exact = [at for at, text in header if (folded(text) == wanted if wanted else text == name)]
        return exact or [at for at, text in header if wanted and _bare(text) == wanted]


def find_body(sheet: Sheet, wanted: Collection[str] = (), *, prose: bool = False) -> Body:
    """The header is the row with most of the `wanted` names, or else the first full row of words.

    In `prose`, a row that begins with # or "Total" may well be data, and is kept if it has more cells.
    """
    top = 0 if sheet.has_named_cells else _header_place(sheet, wanted)
    if top is None:
        return Body(sheet, [], None, [], [], [])
    heading_row = sheet.rows[top]
    header = [str(cell).strip() for cell in heading_row]
    width, rows, numbers, problems = len(header), [], [], []
    check_size(len(sheet.rows), width, sheet.path)
    for row, number in zip(sheet.rows[top + 1 :], sheet.numbers[top + 1 :], strict=True):
        first = row[0] if row else ""
        ordinary = type(first) is not str or (first[:1].isalnum() and row != heading_row)
        if not ordinary and _is_no_data(row, heading_row, sheet.has_named_cells, prose):
            continue
        if len(row) != width:
            if not all(map(is_blank, row[width:])):
                remedy = f"Put quotes around a value that holds {sheet.separator or ','!r}, or add a heading."
                cause = f"The row has {len(row)} cells, and the header has {width}"
                problems.append(sheet.problem(cause, remedy, number))
                continue
            row = row + [""] * (width - len(row))
        rows.append(row)
        numbers.append(number)
    if not (sheet.has_named_cells or prose):
        if rows and _describes_columns(rows[0], rows[1:2]):
            del rows[0], numbers[0]
        if len(rows) > 1 and _is_total(rows):
            del rows[-1], numbers[-1]
    return Body(sheet, header, sheet.numbers[top] or None, rows, numbers, problems)


def matches(sheet: Sheet, wanted: Collection[str]) -> int:
    """How many of the names the sheet's likeliest header has."""
    return max((_matches(row, wanted) for _, row in _top_rows(sheet)), default=0)


def _top_rows(sheet: Sheet) -> Iterator[tuple[int, list[Cell]]]:
    return islice(((at, row) for at, row in enumerate(sheet.rows) if _filled(row)), _ROWS_SEARCHED)


def _matches(row: list[Cell], wanted: Collection[str]) -> int:
    found = {name for cell in row if type(cell) is str for name in (folded(cell), _bare(cell))}
    return sum(folded(name) in found for name in wanted)


def _header_place(sheet: Sheet, wanted: Collection[str]) -> int | None:
    top: dict[int, list[Cell]] = {}
    for at, row in _top_rows(sheet):
        if wanted and not top and _matches(row, wanted) == len(wanted) and not _is_comment(row):
            return at  # As in most tables, so the others need not be compared.
        top[at] = row
    if wanted and top:
        best = max(top, key=lambda at: (_matches(top[at], wanted), not _is_comment(top[at])))
        if _matches(top[best], wanted):
            return best
    # Some tools mark the header with ## in a column of its own, and # also heads a column of numbers.
    rows = {
        at: _filled(row) for at, row in top.items() if row[0] in ("#", "##", "##var") or not _is_comment(row)
    }
    if not rows:
        return None
    widths = sorted(map(len, rows.values()))
    enough = max(0.75 * widths[len(widths) * 3 // 4], min(2, widths[-1]))
    first, *later = [at for at in rows if _is_full(top[at], enough)] or rows
    if not _has_numbers(top[first]):
        # A title can be as wide as the table, but stands apart, above one more row of words.
        is_title = later[1:] and later[0] > first + 1 and first + 1 not in top
        if is_title and not _has_numbers(top[later[0]]) and _has_numbers(top[later[1]]):
            return later[0]
    elif len(_filled(above := top.get(first - 1, []))) >= len(rows[first]) and _is_comment(above):
        return first - 1
    return first


def _is_full(row: list[Cell], enough: float) -> bool:
    cells = _filled(row)
    has_corner = is_blank(row[0]) and len(cells) > 1
    is_label = len(cells) == 2 and str(cells[0]).rstrip().endswith(":")
    return len(cells) + has_corner >= enough and not is_label and not _is_rule(cells)


def _has_numbers(row: list[Cell]) -> bool:
    return any(map(readings, row))


def _filled(row: list[Cell]) -> list[Cell]:
    return [cell for cell in row if not is_blank(cell)]


def _bare(heading: str) -> str:
    return folded(_NOTE.sub("", heading[:200]))


def _is_comment(row: list[Cell]) -> bool:
    """A colour, a number such as #12 and a formula's error are values."""
    return type(row[0]) is str and _COMMENT.match(row[0]) is not None


def _is_rule(cells: list[Cell]) -> bool:
    return all(type(cell) is str and _RULE.fullmatch(cell[:200]) for cell in cells)


def _is_no_data(row: list[Cell], heading_row: list[Cell], has_named_cells: bool, prose: bool) -> bool:
    cells = _filled(row)
    if not cells or has_named_cells:
        return not cells
    return row == heading_row or _is_rule(cells) or (_is_comment(row) and not (prose and cells[1:]))


def _describes_columns(row: list[Cell], below: list[list[Cell]]) -> bool:
    """Whether the row gives types, or units: in brackets, or else with no name and only above numbers."""
    cells = {at: str(cell).strip().lower() for at, cell in enumerate(row) if not is_blank(cell)}
    if len(cells) > 1 and all(map(_TYPE.fullmatch, cells.values())):
        return True
    if any(re.search(r"\d|,", cell) for cell in cells.values()):
        return False
    has_name = 0 in cells or not below or is_blank(below[0][0])
    return all(
        _NOTE.fullmatch(cell) or (not has_name and readings(below[0][at])) for at, cell in cells.items()
    )


def _is_total(rows: list[list[Cell]]) -> bool:
    """Whether the last row is called a total, and has the sum of a column above it."""
    *above, last = rows
    if folded(_filled(last)[0]) not in _TOTALS:
        return False
    for place, cell in enumerate(last):
        for mark, total in readings(cell).items():
            parts = (readings(row[place]).get(mark, 0) for row in above if place < len(row))
            if math.isclose(total, sum(parts), abs_tol=0.01):
                return True
    return False
