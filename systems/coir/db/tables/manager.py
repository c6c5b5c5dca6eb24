"""`engine.tables`: the game's data tables, by name."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, TypeVar, overload

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError, BadValueError, TableError, UsageError
from coir.core.faults import LOADING_TABLE
from coir.db.edit import Edit
from coir.db.managers.base import Manager
from coir.db.tables.builder import TableBuilder
from coir.db.tables.files import TableFileManager
from coir.db.tables.finder import TableFinder, file_and_sheet
from coir.db.tables.table import Table
from coir.formats.tables.sheet import filled

R = TypeVar("R")
Mark = Literal[".", ","] | None

_BYTES_PER_VALUE = 48
_MOST_LOGGED = 20
_LIKE_A_KEY = re.compile(r"(#|//)\w\S*")


class _LoadOptions(NamedTuple):
    kind: type | None
    decimal: Mark
    day_first: bool | None


class _Origin(NamedTuple):
    options: _LoadOptions
    file: str
    referred_files: list[str]


class TableManager(Manager):
    """A table is read at its first use, and kept until `unload`."""

    def __init__(self) -> None:
        self._tables: dict[str, Table[Any]] = {}
        self._origins: dict[str, _Origin] = {}

    def __getitem__(self, name: str) -> Table[Any]:
        """The loaded table of that name. If there is none, it is loaded with no row class."""
        return self._tables[name] if name in self._tables else self.load(name)

    @overload
    def load(
        self,
        name: str,
        kind: type[R],
        *,
        decimal: Mark = ...,
        day_first: bool | None = ...,
        strict: bool | None = ...,
    ) -> Table[R]: ...
    @overload
    def load(
        self, name: str, *, decimal: Mark = ..., day_first: bool | None = ..., strict: bool | None = ...
    ) -> Table[dict[str, Any]]: ...
    def load(
        self,
        name: str,
        kind: type | None = None,
        *,
        decimal: Mark = None,
        day_first: bool | None = None,
        strict: bool | None = None,
    ) -> Table[Any]:
        """Reads the file again, into rows of the dataclass `kind`.

        `decimal` and `day_first` say how to read ambiguous numbers and dates.
        """
        self.load_all({name: kind}, decimal=decimal, day_first=day_first, strict=strict)
        return self._tables[name]

    def load_all(
        self,
        kinds: Mapping[str, type | None],
        *,
        decimal: Mark = None,
        day_first: bool | None = None,
        strict: bool | None = None,
    ) -> None:
        """Loads tables that may refer to each other: all of them, or else none, with a TableError.

        Unless `strict` (the engine's setting by default), a bad row is a fault and the other rows load.
        """
        if decimal not in (None, ".", ","):
            raise BadValueError(f"decimal cannot be {decimal!r}", 'Give "." or ",".')
        options_by_name = {str(name): _LoadOptions(kind, decimal, day_first) for name, kind in kinds.items()}
        is_strict = self.db.faults.strict if strict is None else strict
        self._tables |= self._built(options_by_name, accepts=lambda table: not (is_strict and table.problems))

    def data(self, name: str) -> Any:
        """Everything in a plist or JSON file, as dicts, lists and plain values. Each call reads it."""
        from coir.formats.tables.documents import read_document

        path = self.file_of(name)
        if path.suffix.lower() not in (".plist", ".json"):
            raise AssetError("Only a plist or JSON file is plain data", "Load it as a table.", path=path)
        document = read_document(path)
        if mistake := document.mistake_in(document.root):
            raise AssetError(*mistake, path=path)
        return document.root

    def reload(self, edit: Edit) -> None:
        """Each edited table stays the same object, with new rows. An edit that adds a mistake is refused."""
        edit.apply_to(self.db.get(TableFileManager))
        edited = {
            name: origin.options
            for name, origin in self._origins.items()
            if edit.touches([origin.file, *origin.referred_files])
        }

        def is_no_worse(table: Table[Any]) -> bool:
            return len(table.problems) <= len(self._tables[table.name].problems)

        for name, table in self._built(edited, accepts=is_no_worse).items():
            self._tables[name]._replace_with(table)

    def _built(
        self, options_by_name: Mapping[str, _LoadOptions], accepts: Callable[[Table[Any]], bool]
    ) -> dict[str, Table[Any]]:
        builders: dict[str, TableBuilder | None] = {}
        problems: list[AssetError] = []
        with TableFinder(self) as files:

            def begin(name: str, options: _LoadOptions) -> None:
                try:
                    builders[name] = TableBuilder(files.sheet(name, options.kind), *options)
                except AssetError as error:
                    builders[name] = None
                    problems.append(error)

            for name, options in options_by_name.items():
                begin(name, options)
            asked = {name: builder for name, builder in builders.items() if builder}
            for name, builder in asked.items():
                for column, target in builder.references.items():
                    if target not in builders and target not in self._tables:
                        begin(target, options_by_name[name]._replace(kind=None))
                    if (keys := self._keys(target, builders)) is not None:
                        builder.check_references(column, target, keys)
        tables = {name: builder.build(name) for name, builder in asked.items()}
        is_refused = bool(problems) or any(builder.is_refused for builder in asked.values())
        problems += (problem for table in tables.values() for problem in table.problems)
        if is_refused or not all(map(accepts, tables.values())):
            raise TableError(problems)
        if problems:
            self.db.faults.record(TableError(problems), LOADING_TABLE)
        for name, builder in asked.items():
            targets = builder.references.values()
            referred = [files.of_tables.get(target) or self._origins[target].file for target in targets]
            self._origins[name] = _Origin(options_by_name[name], files.of_tables[name], referred)
            self._log_omissions(tables[name])
        return tables

    def _log_omissions(self, table: Table[Any]) -> None:
        """Logs skipped rows and columns. A comment such as `#general,5` may be data, so it is a warning."""
        log = self.db.log
        if table.left_out:
            shown = ", ".join(
                f"{each.row or each.cells[0]} ({each.reason})" for each in table.left_out[:_MOST_LOGGED]
            )
            comments = (each.cells for each in table.left_out if each.reason == "comment")
            may_be_data = any(_LIKE_A_KEY.fullmatch(cells[0]) and filled([*cells[1:]]) for cells in comments)
            tell = log.warning if may_be_data else log.info
            tell("rows of a table are left out", table=table.name, count=len(table.left_out), rows=shown)
        if table.unread_columns:
            shown = ", ".join(table.unread_columns[:_MOST_LOGGED])
            log.info("columns of a table are not read", table=table.name, columns=shown)

    def file_of(self, name: str) -> AssetFile:
        """The file that holds the table of that name. It is not read."""
        return self.assets.file(TableFinder(self).asset_name(file_and_sheet(name)[0]))

    def unload(self, name: str) -> None:
        self._tables.pop(name, None)
        self._origins.pop(name, None)

    def stop(self) -> None:
        self._tables.clear()
        self._origins.clear()

    def stats(self) -> dict[str, int]:
        return {"items": len(self._tables), "references": 0, "bytes": sum(row[2] for row in self.listing())}

    def listing(self) -> list[tuple[str, int, int]]:
        return [(_caption(t), 0, len(t) * len(t.columns) * _BYTES_PER_VALUE) for t in self._tables.values()]

    def _keys(self, name: str, builders: Mapping[str, TableBuilder | None]) -> list[Any] | None:
        """The keys that a reference to the table may have, or None if the table could not be read."""
        if name in builders:
            builder = builders[name]
            key, keys = (builder.key, builder.referable_keys()) if builder else ((), None)
        else:
            key, keys = self._tables[name].key, self._tables[name].referable_keys()
        if keys and len(key) != 1:
            remedy = "Give it an id column, or load it first with a class that marks one column(key=True)."
            raise UsageError(f"Nothing can refer to {name}, which has no single key", remedy)
        return keys


def _caption(table: Table[Any]) -> str:
    counts = {"left out": len(table.left_out), "mistakes": len(table.problems)}
    notes = ", ".join(f"{what}: {count}" for what, count in counts.items() if count)
    return f"{table.name} ({notes})" if notes else table.name
