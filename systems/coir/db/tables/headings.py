"""Finds the columns that were meant for a field, and miss it by a misspelt heading."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from coir.core.errors import BadValueError
from coir.db.tables.columns import TableColumn
from coir.formats.tables.body import Body
from coir.formats.tables.remarks import NOTE
from coir.formats.tables.sheet import Cell
from coir.formats.tables.spelling import is_misspelling
from coir.formats.tables.values import Habits, read_column, stripped


class Misspelling(NamedTuple):
    cause: str
    remedy: str
    rows: list[int] | None
    """In JSON and XML each row names its own values, so only some may have it. None stands for all."""


def misspelt_headings(
    body: Body, unread: list[int], columns: list[TableColumn], cells: Mapping[str, list[Cell]], habits: Habits
) -> Iterator[Misspelling]:
    """Each is named nearly as a field that is left at its default, and has values of the field's type."""
    for at, column in product(unread, columns):
        heading, name, given = body.header[at], column.heading, cells.get(column.name)
        may_lack_values = column.when_empty and (given is None or body.sheet.has_named_cells)
        if not (may_lack_values and is_misspelling(NOTE.sub("", heading[:200]), name)):
            continue
        strays, options = stripped(body.column(at)), column.options
        rows = [place for place, cell in enumerate(strays) if cell != ""]
        values, _ = read_column(strays, column.kind, habits, separator=options.separator, parse=options.parse)
        if all(type(values[place]) is BadValueError for place in rows):
            continue
        cause = f"{heading!r} looks like a misspelling of {name!r}"
        if given is None:
            yield Misspelling(
                cause, f"Correct it, or if it is something else, add an empty column {name!r}.", None
            )
        elif all(given[place] == "" for place in rows):
            yield Misspelling(cause, f"Correct it, or give the row its {name!r} too.", rows)
