"""`engine.tables`: the game's data tables, by name."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar, overload

from coir.core.errors import AssetError, BadValueError, TableError, UsageError
from coir.db.edit import Edit
from coir.db.manager import Manager
from coir.db.table import Table
from coir.db.table_builder import TableBuilder
from coir.db.table_files import TableFileManager
from coir.db.table_finder import TableFinder, file_and_sheet

R = TypeVar("R")
Mark = Literal[".", ","] | None

_BYTES_PER_VALUE = 48


class _Recipe(NamedTuple):
    kind: type | None
    decimal: Mark
    day_first: bool | None


class _Origin(NamedTuple):
    recipe: _Recipe
    file: str
    referred_files: list[str]


class TableManager(Manager):
    """A table is read at its first use, and kept until `unload`."""

    def __init__(self) -> None:
        self._tables: dict[str, Table[Any]] = {}
        self._origins: dict[str, _Origin] = {}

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
        edited = {
            name: origin.recipe
            for name, origin in self._origins.items()
            if edit.touches([origin.file, *origin.referred_files])
        }
        for name, table in self._built(edited).items():
            self._tables[name]._become(table)

    def _built(self, recipes: Mapping[str, _Recipe]) -> dict[str, Table[Any]]:
        builders: dict[str, TableBuilder | None] = {}
        problems: list[AssetError] = []
        with TableFinder(self) as files:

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
            targets = builder.references.values()
            referred = [files.of_tables.get(target) or self._origins[target].file for target in targets]
            self._origins[name] = _Origin(recipes[name], files.of_tables[name], referred)
        return tables

    def file_of(self, name: str) -> Path:
        """Where the table of that name is. Nothing is read."""
        return self.assets.find(TableFinder(self).asset_name(file_and_sheet(name)[0]))

    def unload(self, name: str) -> None:
        self._tables.pop(name, None)
        self._origins.pop(name, None)

    def stop(self) -> None:
        self._tables.clear()
        self._origins.clear()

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
