"""Delivers changes of variables to watchers and event listeners, in order, and stops endless cycles."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from coir.core.declaration import MASK
from coir.core.errors import RunawayError
from coir.core.faults import Faults
from coir.core.observable import Watch, Watchers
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


class Watches:
    """A change that a watcher makes waits for the next round, so every watcher gets the final value last."""

    def __init__(
        self, events: EventSystem, faults: Faults, group: Callable[[str], Mapping[str, Any]]
    ) -> None:
        self.on_keys = Watchers()
        self.on_groups = Watchers()
        self._events = events
        self._faults = faults
        self._group = group
        self._waiting: dict[str, VariableChanged] = {}
        self._announcing = False

    def all(self) -> list[Watch]:
        return [*self.on_keys.all(), *self.on_groups.all()]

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
        calls = [(watch, change.value) for key, change in changes.items() for watch in self.on_keys.of(key)]
        watched = {group: None for key in changes for group in groups_of(key)}
        on_groups = [watch for group in watched for watch in self.on_groups.of(group)]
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
