"""Numbers as people and spreadsheets write them: 1,234.5, 1.234,5, 1 234,5, (12) and 12%."""

import math
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import filterfalse, islice
from unicodedata import normalize

from coir.core.errors import BadValueError
from coir.formats.tables.sheet import Cell

_LONGEST = 60
_CELLS_SAMPLED = 100
EXACT_FLOATS = 2**53
_PLAIN = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2019": " ", "'": " "})
_SIGNS = re.compile(
    r"(?P<open>\()?[$€£¥]?(?P<sign>[-+])?[$€£¥]? ?(?P<digits>.*?)"
    r" ?[$€£¥]?(?P<percent>%)?(?P<after>-|(?(open)\)))"
)
_DIGITS = {
    mark: re.compile(
        rf"(?=.?\d)(\d*|[1-9]\d{{0,2}}(?:[{group} ]\d{{3}})+)(?:[{mark}](\d*))?([eE][-+]?\d{{1,3}})?"
    )
    for mark, group in (".,", ",.")
}
_COLUMNS = {
    mark: re.compile(rf"(?:-?(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+)(?:[{mark}]\d+)?\n)*+")
    for mark, group in (".,", ",.")
}
_EITHER = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


def readings(cell: Cell) -> dict[str, int | float]:
    """The cell's value under each decimal mark that makes it a number."""
    if type(cell) in (int, float):
        return {".": cell, ",": cell} if type(cell) is int or math.isfinite(cell) else {}
    if type(cell) is not str or len(cell) > _LONGEST or not (cell.isascii() or _has_plain_digits(cell)):
        return {}
    signs = _SIGNS.fullmatch(normalize("NFKC", cell).translate(_PLAIN).strip())
    found: dict[str, int | float] = {}
    for mark, pattern in _DIGITS.items():
        if signs and (digits := pattern.fullmatch(signs["digits"])):
            whole, fraction, exponent = digits.groups("")
            minus = "-" if signs["sign"] == "-" or signs["after"] else ""
            text = minus + re.sub(r"\D", "", whole)
            if not (fraction or exponent or signs["percent"]):
                found[mark] = int(text)
                continue
            exact = Decimal(f"{text}.{fraction}{exponent}")
            if math.isfinite(value := float(exact.scaleb(-2 if signs["percent"] else 0))):
                is_huge_and_whole = abs(value) >= EXACT_FLOATS and exact == exact.to_integral_value()
                found[mark] = int(exact) if is_huge_and_whole and not signs["percent"] else value
    return found


def _has_plain_digits(text: str) -> bool:
    """False for superscripts and the like, since normalising 10² would give 102."""
    return all(character.isdecimal() or not character.isdigit() for character in text)


def decimal_mark(cells: Iterable[Cell]) -> str | None:
    """The decimal mark of the first unambiguous cells, or None if they disagree or there are none."""
    marked = (cell for cell in cells if type(cell) is str and ("," in cell or "." in cell))
    unambiguous = (
        found for found in map(readings, filterfalse(_EITHER.fullmatch, marked)) if len(found) == 1
    )
    marks = {mark for found in islice(unambiguous, _CELLS_SAMPLED) for mark in found}
    return marks.pop() if len(marks) == 1 else None


def plain_numbers(cells: list[Cell], whole: bool, mark: Callable[[], str | None]) -> list[Cell] | None:
    """Converts a regular column in one pass, or returns None. `mark()` gives its decimal mark, if known."""
    try:
        if set(map(type, cells)) <= ({int} if whole else {int, float}):
            values = cells if whole else list(map(float, cells))
        else:
            values = list(map(int if whole else float, _for_python(cells, mark)))
        return values if whole or math.isfinite(sum(values)) else None
    except (TypeError, ValueError, OverflowError):
        return None


def _for_python(cells: list[str], mark: Callable[[], str | None]) -> list[str]:
    text = "\n".join(cells) + "\n"
    if "_" in text or text.count("\n") != len(cells):
        raise ValueError
    if "," not in text and ("." not in text or mark() == "."):
        return cells
    if not ((decimal := mark()) and _COLUMNS[decimal].fullmatch(text)):
        raise ValueError
    return text.replace("." if decimal == "," else ",", "").replace(",", ".").split()


def read_number(cell: Cell, whole: bool, mark: Callable[[], str | None], separator: str) -> int | float:
    """Reads one number. `mark` is called only for an ambiguous one, such as 1,500."""
    found = readings(cell)
    if not found:
        raise ValueError
    value = next(iter(found.values()))
    if len(set(found.values())) > 1:
        # With no other evidence, a reading must suit both the file's separator and the column's type.
        usual = "," if separator == ";" else "."
        is_likely = type(found[usual]) is int if whole else usual == "." and "." in cell
        chosen = mark() or (usual if is_likely else None)
        if chosen is None:
            low, high = sorted(found.values(), key=abs)
            remedy = 'Write it with no thousands mark, or load the table with decimal="." or decimal=",".'
            raise BadValueError(f"{cell!r} could be {low:g} or {high:g}", remedy)
        value = found[chosen]
    if whole and value != int(value):
        raise ValueError
    return int(value) if whole else float(value)
