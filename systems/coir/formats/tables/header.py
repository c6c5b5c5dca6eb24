"""Finds a sheet's header among the titles and comments that people put above it."""

from collections.abc import Collection, Iterator
from itertools import islice

from coir.formats.tables.non_data import NOTE, is_comment, is_rule
from coir.formats.tables.numbers import readings
from coir.formats.tables.sheet import Cell, Sheet, filled, folded, is_blank

_ROWS_SEARCHED = 50


def matches(sheet: Sheet, wanted: Collection[str]) -> int:
    """The most `wanted` names that any one of the sheet's top rows has."""
    return max((_matches(row, wanted) for _, row in _top_rows(sheet)), default=0)


def _top_rows(sheet: Sheet) -> Iterator[tuple[int, list[Cell]]]:
    return islice(((at, row) for at, row in enumerate(sheet.rows) if filled(row)), _ROWS_SEARCHED)


def _matches(row: list[Cell], wanted: Collection[str]) -> int:
    found = {name for cell in row if type(cell) is str for name in (folded(cell), without_note(cell))}
    return sum(folded(name) in found for name in wanted)


def header_index(sheet: Sheet, wanted: Collection[str]) -> int | None:
    top = dict(_top_rows(sheet))
    if wanted and top:
        best = max(top, key=lambda at: (_matches(top[at], wanted), not is_comment(top[at])))
        if _matches(top[best], wanted):
            return best
    # Some tools mark the header with ## in a column of its own, and # also heads a column of numbers.
    rows = {
        at: filled(row) for at, row in top.items() if row[0] in ("#", "##", "##var") or not is_comment(row)
    }
    if not rows:
        return None
    widths = sorted(map(len, rows.values()))
    enough = max(0.75 * widths[len(widths) * 3 // 4], min(2, widths[-1]))
    first, *later = [at for at in rows if _is_full(top[at], enough)] or rows
    if not _has_numbers(top[first]):
        # A title can be as wide as the table. It is then followed by an empty row, and a row of words.
        is_title = later[1:] and later[0] > first + 1 and first + 1 not in top
        if is_title and not _has_numbers(top[later[0]]) and _has_numbers(top[later[1]]):
            return later[0]
    elif len(filled(above := top.get(first - 1, []))) >= len(rows[first]) and is_comment(above):
        return first - 1
    else:
        # Rows with too many cells make the true header look too narrow.
        narrow = (at for at in rows if at < first and _heads(rows[at], rows.get(at + 1, [])))
        return next(narrow, first)
    return first


def _heads(cells: list[Cell], below: list[Cell]) -> bool:
    are_names = len(cells) > 1 and not _has_numbers(cells) and not str(cells[0]).rstrip().endswith(":")
    return are_names and _has_numbers(below) and (len(below) == len(cells) or folded(cells[0]) == "id")


def _is_full(row: list[Cell], enough: float) -> bool:
    cells = filled(row)
    has_corner = is_blank(row[0]) and len(cells) > 1
    is_label = len(cells) == 2 and str(cells[0]).rstrip().endswith(":")
    return len(cells) + has_corner >= enough and not is_label and not is_rule(cells)


def _has_numbers(row: list[Cell]) -> bool:
    return any(map(readings, row))


def without_note(heading: str) -> str:
    return folded(NOTE.sub("", heading[:200]))
