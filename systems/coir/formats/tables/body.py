"""Sorts a sheet's rows into its header, its data and those that are left out."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from operator import itemgetter

from coir.core.errors import TableProblem
from coir.formats.tables.header import header_index, without_note
from coir.formats.tables.non_data import describes_columns, is_comment, is_rule, last_row_is_total
from coir.formats.tables.sheet import (
    Cell,
    LeftOut,
    Mistake,
    Reason,
    Sheet,
    check_size,
    filled,
    folded,
    is_blank,
)

_ESCAPED = re.compile(r"\\+(?:#|//)")
_SPLIT_NUMBER = re.compile(r"-?\d{1,3},\d{3}(?:\.\d+)?")
_CUT_SHORT = (
    "The file ends in the middle of this row, and may be cut short",
    "Restore the file. If the row is whole, put a line end after it.",
)
_MAYBE_A_TOTAL = (
    "This row could be data, or the total of the rows above it",
    "Move it up if it is data, or put a # before it if it is a total.",
)


@dataclass(frozen=True, slots=True)
class Body:
    sheet: Sheet
    header: list[str]
    header_number: int | None
    rows: list[list[Cell]] = field(default_factory=list)
    """The data rows, each padded to at least the header's length."""
    numbers: list[int] = field(default_factory=list)
    damaged: dict[int, TableProblem] = field(default_factory=dict)
    """The problems of malformed rows, by index in `rows`."""
    left_out: list[LeftOut] = field(default_factory=list)
    """Every row that is not empty, and is neither the header nor in `rows`."""

    def column(self, position: int) -> list[Cell]:
        return list(map(itemgetter(position), self.rows))

    def columns_named(self, name: str) -> list[int]:
        """The columns with that heading, or else with it and a note, as in "Price (gold)"."""
        wanted, header = folded(name), list(enumerate(self.header))
        exact = [at for at, text in header if (folded(text) == wanted if wanted else text == name)]
        if len(exact) > 1 and not name.isidentifier():  # "HP+" and "HP-" differ only in their signs.
            return [at for at in exact if self.header[at].casefold() == name.casefold()] or exact
        return exact or [at for at, text in header if wanted and without_note(text) == wanted]


def find_body(sheet: Sheet, wanted: Collection[str] = (), *, prose: bool = False) -> Body:
    """Splits a sheet. The header is the row with most `wanted` names, or else the first full row of words.

    With `prose`, as in translations, a row that begins with # or "Total" is data if it has other cells.
    """
    top = 0 if sheet.has_named_cells else header_index(sheet, wanted)
    if top is None:
        return Body(sheet, [], None)
    header = [str(cell).strip() for cell in sheet.rows[top]]
    check_size(len(sheet.rows), len(header), sheet.file)
    reader = _RowReader(sheet, top, header, prose)
    if not (sheet.has_named_cells or prose):
        reader.drop_types_and_total()
    indexes, mistakes = reader.indexes, reader.mistakes
    damaged = {
        position: sheet.problem(*mistakes[index], sheet.numbers[index])
        for position, index in enumerate(indexes if mistakes else ())
        if index in mistakes
    }
    left_out = [
        LeftOut(sheet.numbers[index], reason, tuple(sheet.rows[index]))
        for index, reason in sorted(reader.reasons.items())
    ]
    numbers = list(map(sheet.numbers.__getitem__, indexes))
    number = sheet.numbers[top] or None
    return Body(sheet, header, number, reader.rows, numbers, damaged, [*sheet.left_out, *left_out])


class _RowReader:
    """Classifies the rows below the header. `indexes`, `mistakes` and `reasons` use sheet indexes."""

    def __init__(self, sheet: Sheet, top: int, header: list[str], prose: bool) -> None:
        self._sheet, self._top, self._header, self._prose = sheet, top, header, prose
        self._named_width = max((at for at, text in enumerate(header, 1) if text), default=0)
        self.rows: list[list[Cell]] = []
        self.indexes: list[int] = []
        self.mistakes = dict(sheet.damaged)
        self.reasons: dict[int, Reason] = {
            index: "comment" if is_comment(row) else "title"
            for index, row in enumerate(sheet.rows[:top])
            if filled(row)
        }
        self._read()

    def drop_types_and_total(self) -> None:
        if self.rows and self.indexes[0] not in self.mistakes and (reason := describes_columns(self.rows)):
            self._drop(0, reason)
        if len(self.rows) > 1:
            if is_total := last_row_is_total(self.rows):
                self._drop(-1, "total")
            elif is_total is None:
                self.mistakes.setdefault(self.indexes[-1], _MAYBE_A_TOTAL)

    def _drop(self, position: int, reason: Reason) -> None:
        self.reasons[self.indexes.pop(position)] = reason
        del self.rows[position]

    def _read(self) -> None:
        sheet, heading_row, width = self._sheet, self._sheet.rows[self._top], len(self._header)
        rows, indexes, merged = self.rows, self.indexes, sheet.merged
        may_spill = sheet.separator == "," and self._named_width < width
        for index, row in enumerate(sheet.rows[self._top + 1 :], self._top + 1):
            first = row[0] if row else ""
            # Most rows start with a letter or a number, so they skip the tests for rows that are not data.
            ordinary = type(first) is not str or (first[:1].isalnum() and row != heading_row)
            if not ordinary or index in merged:
                if not (filled(row) or index in self.mistakes):
                    continue
                if not sheet.has_named_cells and index not in self.mistakes:
                    if reason := self._reason_to_leave_out(index, row):
                        self.reasons[index] = reason
                        continue
                    row = self._normalized(index, row)
            if len(row) != width or may_spill:
                if mistake := self._wrong_length(index, row):
                    self.mistakes.setdefault(index, mistake)
                row = row + [""] * (width - len(row))
            rows.append(row)
            indexes.append(index)

    def _reason_to_leave_out(self, index: int, row: list[Cell]) -> Reason | None:
        cells = filled(row)
        if row == self._sheet.rows[self._top]:
            return "header"
        if is_rule(cells):
            return "rule"
        if is_comment(row) and not (index in self._sheet.quoted or (self._prose and cells[1:])):
            return "comment"
        spans = self._sheet.merged.get(index, ())
        is_banner = len(cells) == 1 and any(not is_blank(row[span.start]) for span in spans)
        return "title" if is_banner else None

    def _normalized(self, index: int, row: list[Cell]) -> list[Cell]:
        """Drops the backslash before a leading #, and repeats a merged cell under each of its headings."""
        row = row.copy()
        if type(row[0]) is str and _ESCAPED.match(row[0]):
            row[0] = row[0][1:]
        for span in self._sheet.merged.get(index, ()):
            for at in span:
                if at < len(self._header) and self._header[at] and is_blank(row[at]):
                    row[at] = row[span.start]
        return row

    def _wrong_length(self, index: int, row: list[Cell]) -> Mistake | None:
        sheet, width, named = self._sheet, len(self._header), self._named_width
        spills = sheet.separator == "," and _SPLIT_NUMBER.fullmatch(",".join(row[named - 1 : named + 1]))
        if filled(row[width:]) or spills:
            cause = f"The row has {len(row)} cells, and the header has {named if spills else width}"
            return (
                cause,
                f"Put quotes around a value that holds {sheet.separator or ','!r}, or add a heading.",
            )
        if index == sheet.unended and len(row) < named:
            # A file whose author leaves out trailing cells may well end in such a row.
            is_usual = any(len(sheet.rows[other]) <= len(row) for other in self.indexes)
            return None if is_usual else _CUT_SHORT
        return None
