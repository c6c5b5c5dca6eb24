"""`engine.tables`: the game's data tables, by name."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any, Literal, NamedTuple, TypeVar, overload

from coir.core.errors import AssetError, BadValueError, TableError, UsageError, suggest
from coir.db.edit import Edit
from coir.db.manager import Manager
from coir.db.table import Table
from coir.db.table_builder import TableBuilder
from coir.db.table_columns import columns_of
from coir.db.table_files import SUFFIXES, TableFileManager
from coir.formats.sheet import Sheet, folded
from coir.formats.table_body import matches

R = TypeVar("R")
Mark = Literal[".", ","] | None

_BYTES_PER_VALUE = 48


class _Recipe(NamedTuple):
    kind: type | None
    decimal: Mark
    day_first: bool | None


class TableManager(Manager):
    """A table is read at its first use, and kept until `unload`."""

    def __init__(self) -> None:
        self._tables: dict[str, Table[Any]] = {}
        self._origins: dict[str, tuple[_Recipe, list[str]]] = {}
        """How each was loaded, and from which files: its own, and those that it refers to."""

    def __getitem__(self, name: str) -> Table[Any]:
        """The table as it was loaded. One that has not been is read with no class."""
        return self._tables[name] if name in self._tables else self.load(name)

    @overload
    def load(
        self, name: str, kind: type[R], *, decimal: Mark = ..., day_first: bool | None = ...
    ) -> Table[R]: ...
    @overload
    def load(
        self, name: str, *, decimal: Mark = ..., day_first: bool | None = ...
    ) -> Table[dict[str, Any]]: ...
    def load(
        self, name: str, kind: type | None = None, *, decimal: Mark = None, day_first: bool | None = None
    ) -> Table[Any]:
        """Reads the file anew, into rows of the dataclass `kind`. `decimal` and `day_first` settle doubts."""
        self.load_all({name: kind}, decimal=decimal, day_first=day_first)
        return self._tables[name]

    def load_all(
        self, kinds: Mapping[str, type | None], *, decimal: Mark = None, day_first: bool | None = None
    ) -> None:
        """Loads tables that may refer to each other: all of them, or else none, with a TableError."""
        if decimal not in (None, ".", ","):
            raise BadValueError(f"decimal cannot be {decimal!r}", 'Give "." or ",".')
        self._tables |= self._built({str(n): _Recipe(kind, decimal, day_first) for n, kind in kinds.items()})

    def reload(self, edit: Edit) -> None:
        """Each edited table stays the same object, with new rows."""
        edit.apply_to(self.db.get(TableFileManager))
        origins = ((name, *self._origins[name]) for name in self._tables)
        for name, table in self._built({n: how for n, how, files in origins if edit.touches(files)}).items():
            self._tables[name]._become(table)

    def _built(self, recipes: Mapping[str, _Recipe]) -> dict[str, Table[Any]]:
        builders: dict[str, TableBuilder | None] = {}
        problems: list[AssetError] = []
        with _Files(self) as files:

            def begin(name: str, recipe: _Recipe) -> None:
                try:
                    builders[name] = TableBuilder(files.sheet(name, recipe.kind), *recipe)
                except AssetError as error:
                    builders[name] = None
                    problems.append(error)

            for name, recipe in recipes.items():
                begin(name, recipe)
            asked = {name: builder for name, builder in builders.items() if builder}
            for name, builder in asked.items():
                for column, target in builder.references.items():
                    if target not in builders and target not in self._tables:
                        begin(target, recipes[name]._replace(kind=None))
                    if (keys := self._keys(target, builders)) is not None:
                        builder.check_references(column, target, keys)
        tables = {name: builder.build(name) for name, builder in asked.items()}
        for builder in asked.values():
            problems += sorted(builder.problems, key=lambda problem: problem.row or 0)
        if problems:
            raise TableError(problems)
        for name, builder in asked.items():
            read = (name, *builder.references.values())
            self._origins[name] = (
                recipes[name],
                [files.of_tables.get(n) or self._origins[n][1][0] for n in read],
            )
        return tables

    def file_of(self, name: str) -> Path:
        """Where the table of that name is. Nothing is read."""
        return self.assets.find(_Files(self).asset_name(_file_and_sheet(name)[0]))

    def unload(self, name: str) -> None:
        self._tables.pop(name, None)

    def stop(self) -> None:
        self._tables.clear()

    def stats(self) -> dict[str, int]:
        return {"items": len(self._tables), "references": 0, "bytes": sum(row[2] for row in self.listing())}

    def listing(self) -> list[tuple[str, int, int]]:
        return [(name, 0, len(t) * len(t.columns) * _BYTES_PER_VALUE) for name, t in self._tables.items()]

    def _keys(self, name: str, builders: Mapping[str, TableBuilder | None]) -> list[Any] | None:
        """None for a table that could not be read."""
        if name in builders:
            builder = builders[name]
            key, keys = (builder.key, builder.keys) if builder else ((), None)
        else:
            key, keys = self._tables[name].key, self._tables[name].keys()  # type: ignore[assignment]
        if keys and len(key) != 1:
            remedy = "Give it an id column, or load it first with a class that marks one column(key=True)."
            raise UsageError(f"Nothing can refer to {name}, which has no single key", remedy)
        return None if keys is None else list(keys)


class _Files:
    """Holds each file for one load, so that the sheets of a workbook share one reading."""

    def __init__(self, manager: Manager) -> None:
        self._assets = manager.assets
        self._files = manager.db.get(TableFileManager)
        self._held: list[str] = []
        self.of_tables: dict[str, str] = {}
        """The file of each table that was asked for."""

    def __enter__(self) -> _Files:
        return self

    def __exit__(self, *exception: object) -> None:
        for name in self._held:
            self._files.release(name)

    def sheet(self, name: str, kind: type | None) -> Sheet:
        file, sheet = _file_and_sheet(name)
        asset = self.of_tables[name] = self.asset_name(file)
        sheets = self._files.acquire(asset)
        self._held.append(asset)
        return _choose(sheets, sheet, kind)

    def asset_name(self, name: str) -> str:
        """A name with no suffix is a file in tables/. One with a suffix may also be any asset's."""
        path = PurePath(name)
        if path.is_absolute():
            return name
        has_suffix = path.suffix.lower() in SUFFIXES
        wanted = [f"tables/{name}{suffix}" for suffix in ([""] if has_suffix else SUFFIXES)]
        found = list(filter(self._exists, wanted))
        known = [] if found else self._assets.names("tables")
        spellings = [each.casefold() for each in wanted]
        found += (each for each in known if each.casefold() in spellings)
        if len(found) > 1:
            cause = f"The table {name!r} could be {' or '.join(found)}"
            raise AssetError(cause, "Remove one, or give the suffix.")
        if found or path.suffix:
            return found[0] if found else name
        stems = (each.removeprefix("tables/").rpartition(".")[0] for each in known)
        remedy = suggest(name, stems, "Put it in assets/tables/.")
        raise AssetError(f"There is no table named {name!r}", remedy)

    def _exists(self, name: str) -> bool:
        """In any search path or pack."""
        try:
            return self._assets.exists(name)
        except AssetError:
            return False


def _file_and_sheet(name: str) -> tuple[str, str]:
    file, _, sheet = name.rpartition("#") if "#" in PurePath(name).name else (name, "", "")
    return file, sheet


def _choose(sheets: list[Sheet], name: str, kind: type | None) -> Sheet:
    """The one asked for, else the one named as its file, else the only grid or the class's best fit."""
    path = sheets[0].path
    for sheet in sheets:
        if folded(sheet.name) == folded(name or path.stem):
            return sheet
    names = [sheet.name for sheet in sheets if sheet.name]
    if name:
        raise AssetError(f"There is no sheet named {name!r}", suggest(name, names), path=path)
    in_use = [sheet for sheet in sheets if sheet.rows] or sheets[:1]
    likely = in_use if kind else [sheet for sheet in in_use if sheet.rows and sheet.rows[0][1:]] or in_use
    if kind and len(likely) > 1:
        headings = [column.heading for column in columns_of(kind)]
        fits = [matches(sheet, headings) for sheet in likely]
        likely = [sheet for sheet, fit in zip(likely, fits, strict=True) if fit == max(fits)]
    if len(likely) > 1:
        remedy = f'Name one, as in "{path.stem}#{likely[0].name}".'
        raise AssetError(f"The file has several sheets: {', '.join(names)}", remedy, path=path)
    return likely[0]
