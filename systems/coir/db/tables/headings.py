"""Finds the columns whose heading is a misspelling of a field's name."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from coir.core.errors import BadValueError
from coir.db.tables.columns import TableColumn
from coir.formats.tables.body import Body
from coir.formats.tables.non_data import NOTE
from coir.formats.tables.sheet import Cell
from coir.formats.tables.spelling import is_misspelling
from coir.formats.tables.values import Conventions, read_column, stripped


class Misspelling(NamedTuple):
    cause: str
    remedy: str
    rows: list[int] | None
    """The rows that have the misspelling, or None for all. In JSON and XML, each row names its values."""


def misspelt_headings(
    body: Body,
    unread: list[int],
    columns: list[TableColumn],
    cells: Mapping[str, list[Cell]],
    conventions: Conventions,
) -> Iterator[Misspelling]:
    """Unread columns that are named almost like a field left at its default, and fit its type."""
    for at, column in product(unread, columns):
        heading, name, given = body.header[at], column.heading, cells.get(column.name)
        may_lack_values = column.when_empty and (given is None or body.sheet.has_named_cells)
        if not (may_lack_values and is_misspelling(NOTE.sub("", heading[:200]), name)):
            continue
        unread_cells, options = stripped(body.column(at)), column.options
        rows = [position for position, cell in enumerate(unread_cells) if cell != ""]
        values, _ = read_column(
            unread_cells, column.kind, conventions, separator=options.separator, parse=options.parse
        )
        if all(type(values[position]) is BadValueError for position in rows):
            continue
        cause = f"{heading!r} looks like a misspelling of {name!r}"
        if given is None:
            yield Misspelling(
                cause, f"Correct it, or if it is something else, add an empty column {name!r}.", None
            )
        elif all(given[position] == "" for position in rows):
            yield Misspelling(cause, f"Correct it, or give the row its {name!r} too.", rows)
