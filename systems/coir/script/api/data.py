"""A script's `tables` and `saves` functions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from typing import TYPE_CHECKING, Any

from coir.core.errors import BadValueError, SaveError
from coir.script.scope import ScriptScope

if TYPE_CHECKING:
    from coir.db.tables.table import Table


def tables_rows(scope: ScriptScope, name: str, where: dict[str, Any] | None = None) -> list[Any]:
    """A copy of a table's rows, or of those that have all the values in `where`."""
    table = scope.engine.tables[name]
    return table.where(
        **{str(column): _cell_value(table, column, value) for column, value in (where or {}).items()}
    )


def tables_get(scope: ScriptScope, name: str, key: object) -> Any:
    """A copy of the row with that key, or nil. A key of several columns is given as a list."""
    table = scope.engine.tables[name]
    given = key if isinstance(key, list) else [key]
    if len(given) != len(table.key):
        return table.get(key) if isinstance(key, int) else None
    parts = tuple(_cell_value(table, column, part) for column, part in zip(table.key, given, strict=True))
    return table.get(parts if len(parts) > 1 else parts[0])


def tables_count(scope: ScriptScope, name: str) -> int:
    """How many rows a table has."""
    return len(scope.engine.tables[name])


def tables_data(scope: ScriptScope, name: str) -> Any:
    """Everything in a plist or JSON file, nested as it is written."""
    return scope.engine.tables.data(name)


def _cell_value(table: Table[Any], column: str, value: object) -> object:
    """The value to compare a column with. A script gives a member of an enum by its name."""
    if isinstance(value, list | dict):
        raise BadValueError(f"{column} cannot be compared with a table", "Give one value.")
    if table.kind and isinstance(value, str):
        sample = next((each for each in table.index(column) if each is not None), None)
        return type(sample).__members__.get(value, value) if isinstance(sample, Enum) else value
    return value


def saves_save(scope: ScriptScope, slot: str, data: object, *, summary: object = None) -> bool:
    """Returns true once `data` is on the disk, or else false, and logs why."""
    return _succeeds(scope, lambda: scope.engine.saves.save_from_script(slot, data, summary=summary))


def saves_load(scope: ScriptScope, slot: str, default: object = None) -> Any:
    """The slot's data, or `default` if it is empty. A save from a newer game is an error."""
    return scope.engine.saves.load_for_script(slot, default=default)


def saves_exists(scope: ScriptScope, slot: str) -> bool:
    """Whether the slot holds a save."""
    return slot in scope.engine.saves


def saves_slots(scope: ScriptScope) -> list[Any]:
    """Each save's `name`, `saved_at`, `version`, `summary` and `is_newer`, newest first."""
    from coir.formats.saves.script_edit import as_plain

    return [replace(slot, summary=as_plain(slot.summary)) for slot in scope.engine.saves.slots()]


def saves_delete(scope: ScriptScope, slot: str, *, even_if_newer: bool = False) -> bool:
    """Returns true once the slot is empty, or else false, and logs why."""
    return _succeeds(scope, lambda: scope.engine.saves.delete(slot, even_if_newer=even_if_newer))


def _succeeds(scope: ScriptScope, change: Callable[[], None]) -> bool:
    """A full disk is not the script's mistake, so the script keeps running and can tell the player."""
    try:
        change()
    except SaveError as error:
        scope.log.error("a save was refused", file=error.path, reason=error.cause)
        return False
    return True


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "tables.rows": tables_rows,
    "tables.get": tables_get,
    "tables.count": tables_count,
    "tables.data": tables_data,
    "saves.save": saves_save,
    "saves.load": saves_load,
    "saves.exists": saves_exists,
    "saves.slots": saves_slots,
    "saves.delete": saves_delete,
}
