"""A loaded table."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from operator import attrgetter, itemgetter
from typing import Any, TypeVar

from coir.core.errors import TableError, TableProblem, UnknownNameError, suggest
from coir.formats.tables.sheet import LeftOut

R = TypeVar("R")

_MOST_COMPARED = 2000


class Table(Mapping[Any, R]):
    """Rows by key, in the file's order. With no key column, a row's key is its index, from 0."""

    def __init__(
        self,
        name: str,
        kind: type[R] | None,
        columns: tuple[str, ...],
        key: tuple[str, ...],
        rows: dict[Any, R],
        *,
        left_out: Sequence[LeftOut] = (),
        unread_columns: Sequence[str] = (),
        problems: Sequence[TableProblem] = (),
        bad_rows: Mapping[Any, list[TableProblem]] | None = None,
    ) -> None:
        self.name = name
        self.kind = kind
        """The class of its rows. If it is None, each row is a dict."""
        self.columns = columns
        self.key = key
        """The key columns. With several, each key is a tuple."""
        self.rows = tuple(rows.values())
        self.left_out = tuple(left_out)
        """The rows of the file that are not data, such as comments and totals."""
        self.unread_columns = tuple(unread_columns)
        """The columns of the file that hold values, and are not among `columns`."""
        self.problems = tuple(problems)
        """The mistakes in its rows. Such a row is not in `rows`, and its key raises a TableError."""
        self._bad_rows = bad_rows or {}
        self._by_key = rows
        self._indexes: dict[str, dict[Any, list[R]]] = {}

    def __getitem__(self, key: Any) -> R:
        try:
            return self._by_key[key]
        except KeyError:
            self._refuse_if_bad(key)
            by = " and ".join(self.key) or "place"
            raise UnknownNameError(
                f"{self.name} has no row whose {by} is {key!r}", self.nearest(key)
            ) from None

    def get(self, key: Any, default: Any = None) -> Any:
        if self._bad_rows and key not in self._by_key:
            self._refuse_if_bad(key)
        return self._by_key.get(key, default)

    def __contains__(self, key: object) -> bool:
        return key in self._by_key or key in self._bad_rows

    def __iter__(self) -> Iterator[Any]:
        return iter(self._by_key)

    def __len__(self) -> int:
        return len(self._by_key)

    def __repr__(self) -> str:
        return f"<Table {self.name!r} of {len(self)} rows>"

    def where(self, /, **values: object) -> list[R]:
        """The rows that have all these values, in order. A list matches each of its items."""
        found = sorted((self.index(column).get(value, []) for column, value in values.items()), key=len)
        rows = list(found[0] if found else self.rows)
        if len(values) > 1:
            for column, value in values.items():
                read = self._reader(column)
                rows = [row for row in rows if value in entries(read(row))]
        return rows

    def index(self, column: str) -> Mapping[Any, list[R]]:
        """The rows for each value of a column. It is built once, at its first use."""
        if column not in self._indexes:
            read = self._reader(column)
            index: dict[Any, list[R]] = {}
            for row in self.rows:
                for value in entries(read(row)):
                    index.setdefault(value, []).append(row)
            self._indexes[column] = index
        return self._indexes[column]

    def nearest(self, key: object) -> str:
        """The remedy for an error about an unknown key, which suggests the nearest known one."""
        known = {str(each): each for each in islice(self, _MOST_COMPARED)}
        if str(key) in known:
            return f"Did you mean {known[str(key)]!r}?"
        return suggest(str(key)[:60], known)

    @cached_property
    def bound(self) -> BoundRows:
        return BoundRows(self)

    def referable_keys(self) -> list[Any]:
        """The keys that other tables may refer to, including those of rows with a mistake."""
        return [*self._by_key, *self._bad_rows]

    def _refuse_if_bad(self, key: object) -> None:
        if key in self._bad_rows:
            raise TableError(list(self._bad_rows[key])) from None

    def _replace_with(self, other: Table[R]) -> None:
        vars(self).clear()
        vars(self).update(vars(other))

    def _reader(self, column: str) -> Any:
        if column not in self.columns:
            raise UnknownNameError(f"{self.name} has no column {column!r}", suggest(column, self.columns))
        return attrgetter(column) if self.kind else itemgetter(column)


class BoundRows(tuple[Any, ...]):
    """A table as a layout sees it: a list of its rows, in which `.sword` is the row of that key."""

    _table: Table[Any]

    def __new__(cls, table: Table[Any]) -> BoundRows:
        rows = super().__new__(cls, table.rows)
        rows._table = table
        return rows

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or key not in self._table:
            raise AttributeError(key)
        return self._table[key]


def entries(value: Any) -> list[Any]:
    """The index entries for a value: the value itself, or each distinct item of a list."""
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if isinstance(value, list | tuple):
        return list(dict.fromkeys(entry for item in value for entry in entries(item)))
    return [] if isinstance(value, dict) else [value]
