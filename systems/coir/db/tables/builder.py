"""Makes a table from a sheet, column by column, and notes every mistake on the way."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any

from coir.core.errors import BadValueError, TableProblem, suggest
from coir.db.tables.columns import ColumnOptions, TableColumn, columns_of
from coir.db.tables.headings import misspelt_headings
from coir.db.tables.table import Table, entries
from coir.formats.tables.body import find_body
from coir.formats.tables.numbers import EXACT_FLOATS, decimal_mark
from coir.formats.tables.sheet import Cell, Sheet, field_name, is_blank
from coir.formats.tables.values import EMPTY, Habits, guess_kind, read_column, stripped

_BAD: Any = object()
"""Stands for a value whose mistake is noted already."""
_NONE = ("none", "nil")
"""These say that there is no value, which is not the same as a default such as 100."""
_MOST_SUGGESTED = 20
_MOST_COMPARED = 5000


class TableBuilder:
    def __init__(self, sheet: Sheet, kind: type | None, decimal: str | None, day_first: bool | None) -> None:
        self._kind = kind
        self._columns = columns_of(kind) if kind else []
        self._body = find_body(sheet, [column.heading for column in self._columns])
        self.problems: list[TableProblem] = list(self._body.damaged.values())
        self.is_refused = False
        """Whether a problem concerns the whole table, and not just a row."""
        self._row_problems = {place: [problem] for place, problem in self._body.damaged.items()}
        self._taken: set[int] = set()
        self._cells: dict[str, list[Cell]] = {}
        self._headings: dict[str, str] = {}
        if not (self._body.header or sheet.has_named_cells):
            self._refuse("The table is empty", "Give it a header, at least.")
        elif kind:
            self._find_declared()
        else:
            self._guess_columns()
        habits = Habits(decimal, day_first, sheet.separator, cache(self._proven_decimal))
        self._values = {column.name: self._read(column, habits) for column in self._columns}
        if kind:
            self._find_misspelt(habits)
        self.key = self._choose_key()
        self.keys = self._unique(self.key) if self.key else range(len(self._body.rows))
        for column in self._columns:
            if column.options.unique:
                self._unique((column.name,))

    @property
    def references(self) -> dict[str, str]:
        """The table that each referring column names."""
        return {column.name: column.options.refers for column in self._columns if column.options.refers}

    def referable_keys(self) -> list[Any]:
        """The key of a row that is damaged as a whole cannot be trusted."""
        return [key for place, key in enumerate(self.keys) if place not in self._body.damaged]

    def check_references(self, column: str, target: str, keys: Sequence[Any]) -> None:
        """Keys are compared as text, since the other table may have no class."""
        known = dict.fromkeys(map(str, keys))
        rows = zip(self._cells.get(column, ()), self._values[column], strict=False)
        for place, (cell, value) in enumerate(rows):
            if cell == "" or value is _BAD:
                continue
            for key in entries(value):
                if key is not None and str(key) not in known:
                    worth_it = len(self.problems) < _MOST_SUGGESTED and len(known) <= _MOST_COMPARED
                    compared = known if worth_it else ()
                    remedy = suggest(str(key)[:60], compared, "Add it there, or correct it here.")
                    self._note(place, column, f"{target} has no row {key!r:.60}", remedy)

    def build(self, name: str) -> Table[Any]:
        """A ValueError from the class's own `__post_init__` is one more problem."""
        names, kind = tuple(self._values), self._kind
        records = zip(*self._values.values(), strict=True)
        by_keyword = any(column.by_keyword for column in self._columns)
        rows: dict[Any, Any] = {}
        for place, (key, values) in enumerate(zip(self.keys, records, strict=False)):
            if self.problems and (place in self._body.damaged or any(value is _BAD for value in values)):
                continue
            try:
                if kind and not by_keyword:
                    rows[key] = kind(*values)
                else:
                    rows[key] = (kind or dict)(**dict(zip(names, values, strict=True)))
            except ValueError as error:
                self._note(place, "", str(error), "")
        bad_rows: dict[Any, list[TableProblem]] = {}
        for place, problems in self._row_problems.items():
            bad_rows.setdefault(self.keys[place], []).extend(problems)
            if place not in self._body.damaged:
                rows.pop(self.keys[place], None)
        self.problems.sort(key=lambda problem: problem.row or 0)
        self.is_refused |= bool(self.problems) and not rows
        table: Table[Any] = Table(
            name,
            kind,
            names,
            self.key,
            rows,
            left_out=self._body.left_out,
            unread_columns=[self._body.header[at] or f"column {at + 1}" for at in self._unread()],
            problems=self.problems,
            bad_rows={key: problems for key, problems in bad_rows.items() if key is not _BAD},
        )
        for column in self._columns:
            if column.options.index:
                table.index(column.name)
        return table

    def _find_declared(self) -> None:
        body = self._body
        for column in self._columns:
            # In JSON and XML, a column that is empty in every row has no name anywhere.
            may_be_unnamed = body.sheet.has_named_cells and (column.when_empty or not body.rows)
            if places := body.places_of(column.heading):
                self._take(column.name, places, may_be_key=column.options.key or column.name == "id")
            elif not (column.may_be_absent or may_be_unnamed):
                headings = filter(None, body.header)
                remedy = suggest(column.heading, headings, "Add it, or give its field a default.")
                self._refuse(f"There is no column {column.heading!r}", remedy, body.header_number)
        if self._columns and any(body.header) and not (self._taken or self.is_refused):
            wanted = ", ".join(column.heading for column in self._columns)
            self._refuse("No heading names a field", f"Give it a header with: {wanted}.", body.header_number)

    def _unread(self) -> list[int]:
        places = (place for place in range(len(self._body.header)) if place not in self._taken)
        return [place for place in places if not all(is_blank(row[place]) for row in self._body.rows)]

    def _find_misspelt(self, habits: Habits) -> None:
        for slip in misspelt_headings(self._body, self._unread(), self._columns, self._cells, habits):
            if slip.rows is None:
                self._refuse(slip.cause, slip.remedy, self._body.header_number)
            for place in slip.rows or ():
                self._note(place, "", slip.cause, slip.remedy)

    def _guess_columns(self) -> None:
        places: dict[str, list[int]] = {}
        for place, heading in enumerate(self._body.header):
            # The corner above the names of the rows is often left empty.
            is_corner = place == 0 and not heading and all(self._body.column(0))
            # Some tools head their column of row numbers or comment marks with # or ##.
            if name := "key" if is_corner else field_name(heading) or heading.strip("#"):
                places.setdefault(name, []).append(place)
        for name, found in places.items():
            self._take(name, found, may_be_key=name == "id" or not self._cells)
            kind = guess_kind(self._cells[name])
            self._columns.append(
                TableColumn(name, kind, ColumnOptions(), None if name == "id" else lambda: None)
            )

    def _take(self, name: str, places: list[int], *, may_be_key: bool) -> None:
        """A damaged row gives only its key, so that its shifted cells do not sway how the others are read."""
        body = self._body
        self._cells[name], self._headings[name] = stripped(body.column(places[0])), body.header[places[0]]
        self._taken.update(places)
        for place in () if may_be_key else body.damaged:
            self._cells[name][place] = ""
        if len(places) > 1:
            cause = f"Columns {places[0] + 1} and {places[1] + 1} have the same heading"
            self._refuse(cause, "Rename one.", body.header_number, self._headings[name])

    def _proven_decimal(self) -> str | None:
        numeric = (column.name for column in self._columns if column.kind in (int, float))
        return decimal_mark(chain.from_iterable(self._cells.get(name, ()) for name in numeric))

    def _read(self, column: TableColumn, habits: Habits) -> list[Any]:
        options, when_empty = column.options, column.when_empty
        if column.name not in self._cells:
            return [when_empty() if when_empty else _BAD for _ in self._body.rows]
        cells = self._cells[column.name]
        values, complete = read_column(
            cells, column.kind, habits, separator=options.separator, parse=options.parse
        )
        if options.min is not None or options.max is not None:
            values, complete = [_within(value, options) for value in values], False
        if not complete:
            self._settle(column, values)
        is_guess = self._kind is None and column.kind is float
        if is_guess and all(value.is_integer() for value in values if type(value) is float):
            whole, _ = read_column(cells, int, habits) if _has_huge(values) else (values, True)
            return [
                (exact if type(exact) is int else int(value)) if type(value) is float else value
                for value, exact in zip(values, whole, strict=True)
            ]
        return values

    def _settle(self, column: TableColumn, values: list[Any]) -> None:
        """Fills in the empty cells, and notes those that are wrong."""
        for place, value in enumerate(values):
            if value is EMPTY and column.when_empty:
                values[place] = column.when_empty()
                if values[place] and str(cell := self._cells[column.name][place]).casefold() in _NONE:
                    values[place] = None if column.may_be_none else _BAD
                    if not column.may_be_none:
                        remedy = "Write a value, or leave the cell empty for the default."
                        self._note(place, column.name, f"{cell!r} does not fit", remedy)
            elif value is EMPTY:
                values[place] = _BAD
                remedy = "Fill it in, or give its field a default."
                self._note(place, column.name, "The value is missing", remedy)
            elif type(value) is BadValueError:
                values[place] = _BAD
                self._note(place, column.name, value.cause, value.remedy)

    def _choose_key(self) -> tuple[str, ...]:
        if marked := tuple(column.name for column in self._columns if column.options.key):
            return marked
        if "id" in self._values:
            return ("id",)
        if self._values and not self._kind:
            name, values = next(iter(self._values.items()))
            if self._row_problems:
                values = [value for place, value in enumerate(values) if place not in self._row_problems]
            if set(map(type, values)) <= {int, str} and len(set(values)) == len(values):
                return (name,)
        return ()

    def _unique(self, names: tuple[str, ...]) -> list[Any]:
        """The value of these columns in each row. One that repeats is noted."""
        columns = [self._values[name] for name in names]
        keys = columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))
        try:
            if len(set(keys)) == len(keys):
                return keys
        except TypeError:
            cause = f"{' and '.join(names)} cannot tell rows apart"
            self._refuse(cause, "Use text or numbers there, and no lists.")
            return list(range(len(keys)))
        first: dict[Any, int] = {}
        for place, key in enumerate(keys):
            is_known = place not in self._body.damaged and all(
                values[place] is not _BAD for values in columns
            )
            if is_known and first.setdefault(key, place) != place and (key is not None or names == self.key):
                cause = f"{key!r:.60} is also in row {self._body.numbers[first[key]]}"
                self._note(place, names[0], cause, "Give each row its own.")
        return keys

    def _note(self, place: int, column: str, cause: str, remedy: str) -> None:
        if place not in self._body.damaged:
            heading = self._headings.get(column, column)
            self.problems.append(self._body.sheet.problem(cause, remedy, self._body.numbers[place], heading))
            self._row_problems.setdefault(place, []).append(self.problems[-1])

    def _refuse(self, cause: str, remedy: str, row: int | None = None, heading: str = "") -> None:
        self.problems.append(self._body.sheet.problem(cause, remedy, row, heading))
        self.is_refused = True


def _has_huge(values: list[Any]) -> bool:
    """Whether a float may have lost digits of a whole number."""
    return any(type(value) is float and abs(value) >= EXACT_FLOATS for value in values)


def _within(value: Any, options: ColumnOptions) -> Any:
    if value is EMPTY or type(value) is BadValueError:
        return value
    for each in entries(value):
        if options.min is not None and each < options.min:
            return BadValueError(f"{each} is too low", f"The least is {options.min}.")
        if options.max is not None and each > options.max:
            return BadValueError(f"{each} is too high", f"The most is {options.max}.")
    return value
