"""Builds a table from a sheet, column by column, and collects every mistake."""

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
from coir.formats.tables.values import EMPTY, Conventions, guess_kind, read_column, stripped

_BAD: Any = object()
"""Replaces a value whose mistake has been recorded already."""
_NONE = ("none", "nil")
"""These words mean None. They never select a field's default, such as 100."""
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
        self._row_problems = {position: [problem] for position, problem in self._body.damaged.items()}
        self._taken: set[int] = set()
        self._cells: dict[str, list[Cell]] = {}
        self._headings: dict[str, str] = {}
        if not (self._body.header or sheet.has_named_cells):
            self._refuse("The table is empty", "Give it a header, at least.")
        elif kind:
            self._find_declared()
        else:
            self._guess_columns()
        conventions = Conventions(decimal, day_first, sheet.separator, cache(self._sheet_decimal))
        self._values = {column.name: self._read(column, conventions) for column in self._columns}
        if kind:
            self._find_misspelt(conventions)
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
        """The keys that other tables may refer to. A damaged row's key is unreliable, and is left out."""
        return [key for position, key in enumerate(self.keys) if position not in self._body.damaged]

    def check_references(self, column: str, target: str, keys: Sequence[Any]) -> None:
        """Records the values of `column` that are not in `keys`.

        They are compared as text, since the other table may have no row class.
        """
        known = dict.fromkeys(map(str, keys))
        rows = zip(self._cells.get(column, ()), self._values[column], strict=False)
        for position, (cell, value) in enumerate(rows):
            if cell == "" or value is _BAD:
                continue
            for key in entries(value):
                if key is not None and str(key) not in known:
                    may_suggest = len(self.problems) < _MOST_SUGGESTED and len(known) <= _MOST_COMPARED
                    compared = known if may_suggest else ()
                    remedy = suggest(str(key)[:60], compared, "Add it there, or correct it here.")
                    self._record_mistake(position, column, f"{target} has no row {key!r:.60}", remedy)

    def build(self, name: str) -> Table[Any]:
        """Makes the rows. A ValueError from the row class's `__post_init__` is a mistake in that row."""
        names, kind = tuple(self._values), self._kind
        records = zip(*self._values.values(), strict=True)
        by_keyword = any(column.by_keyword for column in self._columns)
        rows: dict[Any, Any] = {}
        for position, (key, values) in enumerate(zip(self.keys, records, strict=False)):
            if self.problems and (position in self._body.damaged or any(value is _BAD for value in values)):
                continue
            try:
                if kind and not by_keyword:
                    rows[key] = kind(*values)
                else:
                    rows[key] = (kind or dict)(**dict(zip(names, values, strict=True)))
            except ValueError as error:
                self._record_mistake(position, "", str(error), "")
        bad_rows: dict[Any, list[TableProblem]] = {}
        for position, problems in self._row_problems.items():
            bad_rows.setdefault(self.keys[position], []).extend(problems)
            if position not in self._body.damaged:
                rows.pop(self.keys[position], None)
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
            if positions := body.columns_named(column.heading):
                self._take(column.name, positions, may_be_key=column.options.key or column.name == "id")
            elif not (column.may_be_absent or may_be_unnamed):
                headings = filter(None, body.header)
                remedy = suggest(column.heading, headings, "Add it, or give its field a default.")
                self._refuse(f"There is no column {column.heading!r}", remedy, body.header_number)
        if self._columns and any(body.header) and not (self._taken or self.is_refused):
            wanted = ", ".join(column.heading for column in self._columns)
            self._refuse("No heading names a field", f"Give it a header with: {wanted}.", body.header_number)

    def _unread(self) -> list[int]:
        positions = (position for position in range(len(self._body.header)) if position not in self._taken)
        return [
            position for position in positions if not all(is_blank(row[position]) for row in self._body.rows)
        ]

    def _find_misspelt(self, conventions: Conventions) -> None:
        for misspelling in misspelt_headings(
            self._body, self._unread(), self._columns, self._cells, conventions
        ):
            if misspelling.rows is None:
                self._refuse(misspelling.cause, misspelling.remedy, self._body.header_number)
            for position in misspelling.rows or ():
                self._record_mistake(position, "", misspelling.cause, misspelling.remedy)

    def _guess_columns(self) -> None:
        positions: dict[str, list[int]] = {}
        for position, heading in enumerate(self._body.header):
            # The heading of a first column of row names is often left empty.
            is_corner = position == 0 and not heading and all(self._body.column(0))
            # Some tools head their column of row numbers or comment marks with # or ##.
            if name := "key" if is_corner else field_name(heading) or heading.strip("#"):
                positions.setdefault(name, []).append(position)
        for name, found in positions.items():
            self._take(name, found, may_be_key=name == "id" or not self._cells)
            kind = guess_kind(self._cells[name])
            self._columns.append(
                TableColumn(name, kind, ColumnOptions(), None if name == "id" else lambda: None)
            )

    def _take(self, name: str, positions: list[int], *, may_be_key: bool) -> None:
        """Stores a column's cells.

        A damaged row gives only its key, so that its shifted cells do not affect the guesses about the
        column's format.
        """
        body = self._body
        self._cells[name], self._headings[name] = (
            stripped(body.column(positions[0])),
            body.header[positions[0]],
        )
        self._taken.update(positions)
        for position in () if may_be_key else body.damaged:
            self._cells[name][position] = ""
        if len(positions) > 1:
            cause = f"Columns {positions[0] + 1} and {positions[1] + 1} have the same heading"
            self._refuse(cause, "Rename one.", body.header_number, self._headings[name])

    def _sheet_decimal(self) -> str | None:
        numeric = (column.name for column in self._columns if column.kind in (int, float))
        return decimal_mark(chain.from_iterable(self._cells.get(name, ()) for name in numeric))

    def _read(self, column: TableColumn, conventions: Conventions) -> list[Any]:
        options, when_empty = column.options, column.when_empty
        if column.name not in self._cells:
            return [when_empty() if when_empty else _BAD for _ in self._body.rows]
        cells = self._cells[column.name]
        values, complete = read_column(
            cells, column.kind, conventions, separator=options.separator, parse=options.parse
        )
        if options.min is not None or options.max is not None:
            values, complete = [_within(value, options) for value in values], False
        if not complete:
            self._fill_gaps(column, values)
        is_guess = self._kind is None and column.kind is float
        if is_guess and all(value.is_integer() for value in values if type(value) is float):
            whole, _ = read_column(cells, int, conventions) if _has_huge(values) else (values, True)
            return [
                (exact if type(exact) is int else int(value)) if type(value) is float else value
                for value, exact in zip(values, whole, strict=True)
            ]
        return values

    def _fill_gaps(self, column: TableColumn, values: list[Any]) -> None:
        """Gives empty cells their default, and records the cells that are wrong."""
        for position, value in enumerate(values):
            if value is EMPTY and column.when_empty:
                values[position] = column.when_empty()
                if values[position] and str(cell := self._cells[column.name][position]).casefold() in _NONE:
                    values[position] = None if column.may_be_none else _BAD
                    if not column.may_be_none:
                        remedy = "Write a value, or leave the cell empty for the default."
                        self._record_mistake(position, column.name, f"{cell!r} does not fit", remedy)
            elif value is EMPTY:
                values[position] = _BAD
                remedy = "Fill it in, or give its field a default."
                self._record_mistake(position, column.name, "The value is missing", remedy)
            elif type(value) is BadValueError:
                values[position] = _BAD
                self._record_mistake(position, column.name, value.cause, value.remedy)

    def _choose_key(self) -> tuple[str, ...]:
        if marked := tuple(column.name for column in self._columns if column.options.key):
            return marked
        if "id" in self._values:
            return ("id",)
        if self._values and not self._kind:
            name, values = next(iter(self._values.items()))
            if self._row_problems:
                values = [
                    value for position, value in enumerate(values) if position not in self._row_problems
                ]
            if set(map(type, values)) <= {int, str} and len(set(values)) == len(values):
                return (name,)
        return ()

    def _unique(self, names: tuple[str, ...]) -> list[Any]:
        """The value of these columns in each row. A repeated value is recorded as a mistake."""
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
        for position, key in enumerate(keys):
            is_known = position not in self._body.damaged and all(
                values[position] is not _BAD for values in columns
            )
            if (
                is_known
                and first.setdefault(key, position) != position
                and (key is not None or names == self.key)
            ):
                cause = f"{key!r:.60} is also in row {self._body.numbers[first[key]]}"
                self._record_mistake(position, names[0], cause, "Give each row its own.")
        return keys

    def _record_mistake(self, position: int, column: str, cause: str, remedy: str) -> None:
        if position not in self._body.damaged:
            heading = self._headings.get(column, column)
            self.problems.append(
                self._body.sheet.problem(cause, remedy, self._body.numbers[position], heading)
            )
            self._row_problems.setdefault(position, []).append(self.problems[-1])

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
