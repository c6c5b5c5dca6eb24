"""Converts a column of cells to one type. The whole column decides how an ambiguous cell is read."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum, Flag
from functools import cache, partial, reduce
from itertools import chain
from operator import or_
from typing import Any, Literal, get_args, get_origin
from unicodedata import is_normalized, normalize

from coir.core.errors import BadValueError, CoirError, suggest
from coir.core.kinds import BOOL, FLOAT, INT
from coir.formats.tables.dates import day_comes_first, read_datetime, read_time
from coir.formats.tables.numbers import decimal_mark, plain_numbers, read_number, readings
from coir.formats.tables.sheet import FORMULA_ERROR, Cell, as_text, folded, formula_mistake

Reader = Callable[[Cell], Any]
"""Converts one cell. It raises ValueError, or a BadValueError with a more exact message."""

EMPTY: Any = object()
_NOTHING = ("n/a", "na", "nan", "null", "none", "nil", "-", "\u2013", "\u2014")
_BRACKETED = re.compile(r"\[(?![^[]*].).*]|\((?![^(]*\).).*\)", re.DOTALL)
"""In `(a)|(b)` the brackets belong to the values."""
_JOINED = re.compile(r"-?[\d.]+(?:[, ]-?[\d.]+)+")
_TRUE = ("true", "yes", "on", "1", "y", "x", "✓", "wahr", "ja", "vrai", "oui", "verdadero", "истина", "是")
_FALSE = ("false", "no", "off", "0", "n", "falsch", "nein", "faux", "non", "falso", "ложь", "否")
_TRUTH = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)
_A_DATE = "a date, such as 2024-03-31"
_EXPECTED: dict[Any, str] = {int: INT.expected, float: FLOAT.expected, bool: BOOL.expected, str: "text"}
_EXPECTED |= {date: _A_DATE, datetime: _A_DATE, time: "a time, such as 18:30"}


@dataclass(frozen=True, slots=True)
class Conventions:
    """How a sheet writes ambiguous values: its decimal mark, its order of day and month, its separator."""

    decimal: str | None
    day_first: bool | None
    separator: str
    sheet_decimal: Callable[[], str | None]
    """The decimal mark that the sheet's numeric columns show, taken together."""

    def decimal_in(self, cells: list[Cell]) -> Callable[[], str | None]:
        """A function that gives a column's decimal mark, which is worked out at the first call."""
        return cache(lambda: self.decimal or decimal_mark(cells) or self.sheet_decimal())


def stripped(cells: list[Cell]) -> list[Cell]:
    """Strips each text and normalises it to NFC, so that a key typed on a Mac matches one in code."""
    with suppress(TypeError):
        if is_normalized("NFC", "".join(cells)):
            return list(map(str.strip, cells))
    return [normalize("NFC", cell).strip() if type(cell) is str else cell for cell in cells]


def read_column(
    cells: list[Cell],
    kind: Any,
    conventions: Conventions,
    *,
    separator: str | None = None,
    parse: Reader | None = None,
) -> tuple[list[Any], bool]:
    """A value, EMPTY or a BadValueError for each stripped cell, and whether all are values."""
    has_gaps = "" in cells
    filled = [cell for cell in cells if cell != ""] if has_gaps else cells
    values = None if parse else _all_at_once(filled, kind, conventions)
    if values is not None:
        if has_gaps:
            following = iter(values)
            values = [EMPTY if cell == "" else next(following) for cell in cells]
        return values, not has_gaps
    is_text = set(map(type, cells)) <= {str}
    distinct = list(dict.fromkeys(filled)) if is_text else filled
    read = _guarded(_through(parse) if parse else _reader(kind, distinct, conventions, separator), kind)
    if not is_text:
        return list(map(read, cells)), False
    known = {cell: read(cell) for cell in ([*distinct, ""] if has_gaps else distinct)}
    complete = not any(value is EMPTY or type(value) is BadValueError for value in known.values())
    values = list(map(known.__getitem__, cells))
    if any(isinstance(value, list | set | dict) for value in known.values()):
        values = [value.copy() if isinstance(value, list | set | dict) else value for value in values]
    return values, complete


def guess_kind(cells: list[Cell]) -> Any:
    """int, float or bool if every value is one, and otherwise Any. A code such as 007 is no number."""
    cells = [cell for cell in cells if cell != ""]
    if any(type(cell) is str and cell[0] == "0" and cell[1:2].isdigit() for cell in cells):
        return Any
    given = [cell for cell in cells if not (_means_nothing(cell) or formula_mistake(cell))]
    if not given:
        return Any
    if plain_numbers(given, True, lambda: None):
        return int
    is_regular = plain_numbers(given, False, lambda: ".") or plain_numbers(given, False, lambda: ",")
    if is_regular or all(map(readings, given)):
        return float
    return bool if all(str(cell).casefold() in ("true", "false") for cell in given) else Any


def _all_at_once(cells: list[Cell], kind: Any, conventions: Conventions) -> list[Any] | None:
    if kind in (int, float):
        return plain_numbers(cells, kind is int, conventions.decimal_in(cells))
    if kind in (str, Any) and set(map(type, cells)) <= {str} and not FORMULA_ERROR.search("".join(cells)):
        return cells
    return None


def _means_nothing(cell: Cell) -> bool:
    return type(cell) in (str, float) and str(cell).casefold() in _NOTHING


def _guarded(read: Reader, kind: Any) -> Reader:
    def guarded(cell: Cell) -> Any:
        if cell == "":
            return EMPTY
        if mistake := formula_mistake(cell):
            return BadValueError(*mistake)
        try:
            return read(cell)
        except (ValueError, OverflowError) as error:
            if _means_nothing(cell):
                return EMPTY
            if isinstance(error, CoirError):
                return BadValueError(error.cause, error.remedy)
            return _refusal(cell, kind)

    return guarded


def _refusal(cell: Cell, kind: Any) -> BadValueError:
    return BadValueError(f"{cell!r:.60} does not fit", f"Write {_EXPECTED.get(kind, 'a value of its type')}.")


def _through(parse: Reader) -> Reader:
    def read(cell: Cell) -> Any:
        try:
            return parse(cell if isinstance(cell, list | dict) else as_text(cell))
        except ValueError as error:
            raise BadValueError(f"{cell!r:.60} does not fit ({error})") from None

    return read


def _reader(kind: Any, cells: list[Cell], conventions: Conventions, separator: str | None = None) -> Reader:
    origin = get_origin(kind) or kind
    if kind in (int, float):
        mark = conventions.decimal_in(cells)
        return lambda cell: read_number(cell, kind is int, mark, conventions.separator)
    if kind is Decimal:
        return partial(_read_decimal, read_float=_reader(float, cells, conventions))
    if kind in (date, datetime):
        first = cache(
            lambda: day_comes_first(cells) if conventions.day_first is None else conventions.day_first
        )
        return lambda cell: read_datetime(cell, first).date() if kind is date else read_datetime(cell, first)
    if origin in (list, tuple, set, frozenset):
        return _list_reader(origin, get_args(kind), cells, conventions, separator)
    if origin is Literal:
        return _choice_reader((str(choice), choice) for choice in get_args(kind))
    if isinstance(kind, type) and issubclass(kind, Enum):
        one = _choice_reader(kind.__members__.items(), ((str(each.value), each) for each in kind))
        if issubclass(kind, Flag):
            return lambda cell: reduce(or_, map(one, _split(cell, r"[|,;+]")), kind(0))
        return one
    simple: dict[Any, Reader] = {str: as_text, bool: _read_bool, time: read_time, Any: lambda cell: cell}
    return simple.get(kind) or _through(lambda cell: _converted(cell, kind))


def _read_decimal(cell: Cell, read_float: Reader) -> Decimal:
    """Reads a Decimal. Separators mean what they do in a float, and a plain number keeps all its digits."""
    value = read_float(cell)
    with suppress(ArithmeticError):
        if float(exact := Decimal(str(cell))) == value:
            return exact
    return Decimal(str(value))


def _read_bool(cell: Cell) -> bool:
    if (truth := _TRUTH.get(as_text(cell).casefold().removesuffix(".0"))) is None:
        raise ValueError
    return truth


def _choice_reader(named: Iterable[tuple[str, Any]], aliases: Iterable[tuple[str, Any]] = ()) -> Reader:
    names = dict(named)
    exact = dict(aliases) | names
    by_spelling: dict[str, list[Any]] = {}
    for name, choice in exact.items():
        if name[:1].isalpha() and choice not in by_spelling.setdefault(_spelling(name), []):
            by_spelling[_spelling(name)].append(choice)

    def read(cell: Cell) -> Any:
        if (text := as_text(cell)) in exact:
            return exact[text]
        if len(found := by_spelling.get(_spelling(text), [])) != 1:
            raise BadValueError(f"{text!r:.60} is not one of the choices", suggest(text[:60], names))
        return found[0]

    return read


def _spelling(choice: str) -> str:
    """A choice without case or spacing. The sign of a grade such as A+ is kept."""
    return folded(choice) + choice[len(choice.rstrip("+-#*")) :]


def _split(cell: Cell, pattern: str) -> list[Cell]:
    if type(cell) is not str:
        return stripped(cell) if isinstance(cell, list) else [cell]
    if cell.startswith(('["', "[[", "[{")):
        with suppress(ValueError, RecursionError):
            return stripped(json.loads(cell))
    if _BRACKETED.fullmatch(cell):
        return [part.strip().strip("\"'") for part in re.split(pattern, cell[1:-1]) if part.strip()]
    return [part.strip() for part in re.split(pattern, cell) if part.strip()]


def _list_reader(
    make: Any, kinds: tuple[Any, ...], cells: list[Cell], conventions: Conventions, separator: str | None
) -> Reader:
    is_fixed = make is tuple and bool(kinds) and kinds[-1] is not ...
    kinds = kinds if is_fixed else kinds[:1] or (Any,)
    may_be_joined = separator is None and not is_fixed and kinds[0] in (int, float, Decimal)
    if separator is None:
        text = "".join(cell for cell in cells if type(cell) is str)
        has_decimal_commas = float in kinds and (conventions.decimal or conventions.sheet_decimal()) == ","
        separator = next((mark for mark in "|;\n" if mark in text), "|" if has_decimal_commas else ",")
    pattern = re.escape(separator)
    parts = list(chain.from_iterable(_split(cell, pattern) for cell in cells))
    readers = [_reader(kind, parts, conventions) for kind in kinds]
    if may_be_joined and kinds[0] is not int:  # A lone 1,5 is one number where the other lists show so.
        listed = (_split(cell, pattern) for cell in cells if type(cell) is str and separator in cell)
        may_be_joined = conventions.decimal_in(list(chain.from_iterable(listed)))() != ","

    def read_part(position: int, part: Cell) -> Any:
        try:
            return readers[position](part)
        except ValueError as error:
            raise error if isinstance(error, CoirError) else _refusal(part, kinds[position]) from None

    def read(cell: Cell) -> Any:
        found = _split(cell, pattern)
        if may_be_joined and len(found) == 1 and type(cell) is str and _JOINED.fullmatch(str(found[0])):
            remedy = f"Put {separator!r} between several, or write one with no thousands mark."
            raise BadValueError(f"{cell!r:.60} could be one number or several", remedy)
        if is_fixed and len(found) != len(kinds):
            raise BadValueError(
                f"{cell!r:.60} is not {len(kinds)} values", f"Put {separator!r} between them."
            )
        return make([read_part(position if is_fixed else 0, part) for position, part in enumerate(found)])

    return read


def _converted(cell: Cell, kind: Any) -> Any:
    """Converts to any other type that msgspec knows. Nested data is written as JSON in the cell."""
    import msgspec

    try:
        if type(cell) is str and cell.startswith("{"):
            return msgspec.json.decode(cell, type=kind, strict=False)
        return msgspec.convert(cell, kind, strict=False)
    except msgspec.DecodeError as error:
        raise ValueError(error) from None
