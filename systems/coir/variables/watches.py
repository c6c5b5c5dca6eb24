"""Tells watchers and listeners of each change, in order, and ends a loop among them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from coir.core.declaration import MASK
from coir.core.errors import RunawayError
from coir.core.faults import Faults
from coir.core.lifetime import Handle, Owner
from coir.events import EventSystem
from coir.variables.keys import groups_of

MAX_ROUNDS = 100


@dataclass(frozen=True, slots=True, repr=False)
class VariableChanged:
    """`old` is None for a key that is new, and `value` is None for one that is gone."""

    key: str
    value: Any
    old: Any
    secret: bool = field(default=False, compare=False, kw_only=True)

    def __repr__(self) -> str:
        value, old = (MASK, MASK) if self.secret else (repr(self.value), repr(self.old))
        return f"VariableChanged(key={self.key!r}, value={value}, old={old})"


class Watch(Handle):
    __slots__ = ("_table", "callback", "name")

    def __init__(
        self, table: "Table", name: str, callback: Callable[[Any], object], owner: Owner | None
    ) -> None:
        self.name = name
        self.callback = callback
        self._table = table
        table.setdefault(name, {})[self] = None
        super().__init__(owner)

    def _release(self) -> None:
        del self._table[self.name][self]
        if not self._table[self.name]:
            del self._table[self.name]


Table = dict[str, dict[Watch, None]]


class Watches:
    """What a watcher changes is announced in the next round, so everyone hears the last value last."""

    def __init__(
        self, events: EventSystem, faults: Faults, group: Callable[[str], Mapping[str, Any]]
    ) -> None:
        self.on_keys: Table = {}
        self.on_groups: Table = {}
        self._events = events
        self._faults = faults
        self._group = group
        self._waiting: dict[str, VariableChanged] = {}
        self._announcing = False

    def all(self) -> list[Watch]:
        tables = (self.on_keys, self.on_groups)
        return [watch for table in tables for watches in table.values() for watch in watches]

    def announce(self, *changes: VariableChanged) -> None:
        for change in changes:
            if earlier := self._waiting.get(change.key):
                change = VariableChanged(change.key, change.value, earlier.old, secret=change.secret)
            self._waiting[change.key] = change
        if self._announcing:
            return
        self._announcing = True
        try:
            for _ in range(MAX_ROUNDS):
                due, self._waiting = self._waiting, {}
                self._round(due)
                if not self._waiting:
                    return
            keys = ", ".join(list(due | self._waiting)[:5])
            remedy = "Break the cycle: a watcher must in the end stop writing new values."
            raise RunawayError(f"Watchers keep changing {keys}", remedy)
        finally:
            self._announcing = False
            self._waiting.clear()

    def _round(self, changes: Mapping[str, VariableChanged]) -> None:
        calls = [
            (watch, change.value) for key, change in changes.items() for watch in self.on_keys.get(key, ())
        ]
        watched = {group: None for key in changes for group in groups_of(key) if group in self.on_groups}
        on_groups = [watch for group in watched for watch in self.on_groups[group]]
        for watch, value in calls:
            self._call(watch, value)
        for watch in on_groups:
            self._call(watch, self._group(watch.name))
        for change in changes.values():
            self._events.emit(change)

    def _call(self, watch: Watch, value: object) -> None:
        try:
            if watch.alive:
                self._events.timed(watch.callback, watch.name)(value)
        except RunawayError:
            raise
        except Exception as error:
            self._faults.report(error, f"watching {watch.name}")
