"""Which systems there are, and the order in which they start, update and stop."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple

from coir.core.clock import Clock
from coir.core.errors import UnknownNameError, UsageError, suggest
from coir.core.faults import Faults
from coir.core.lifetime import Owner
from coir.core.system import System, system_name


class SystemStatus(NamedTuple):
    name: str
    state: Literal["running", "paused", "waiting", "off"]
    """`waiting` is lazy, lacks a requirement or failed to start; `off` is switched off by a variable."""
    requires: tuple[str, ...]


@dataclass(eq=False)
class SystemEntry:
    name: str
    make: Callable[[], Any]
    requires: Sequence[type | str] = ()
    kind: type | None = None
    """The class to find it by. None for a built-in system that has not been imported."""
    wanted: bool = True
    """False for a lazy system that nothing has asked for yet."""
    failed: bool = False
    """Its `start` raised. It is tried again only when it is fetched or switched."""
    is_double: bool = False
    """It was given to `replace` before the real system was added, which is then never made."""
    fixed: bool = False
    """Others hold it directly, so it cannot be paused, replaced or removed."""
    switches: dict[str, bool] = field(default_factory=dict)
    watches: Owner = field(default_factory=Owner)
    system: Any = None
    started: bool = False
    """True from just before `start` until `stop`."""
    paused_by: set[str] = field(default_factory=set)
    idle: bool = False
    """It has nothing to do, and has asked not to be updated."""

    def call(self, method: str) -> Any:
        """Any class can be a system: it need not have every method, nor derive from System."""
        found = getattr(self.system, method, None)
        return found() if callable(found) else None


class Registry:
    """A system runs while it is wanted and switched on, and all that it requires can run too."""

    def __init__(self, faults: Faults, on_made: Callable[[Any], object]) -> None:
        self._faults = faults
        self._updates: tuple[tuple[SystemEntry, Callable[[float], object]], ...] = ()
        self._unchecked = False
        self._on_made = on_made
        self._entries: dict[str, SystemEntry] = {}
        self._running: list[SystemEntry] = []
        self._game_paused = self._closed = False

    def add(self, entry: SystemEntry) -> None:
        """The system starts at the next `reconcile`."""
        self._check_open()
        if entry.name in self._entries or entry.name == "engine":
            remedy = "Use engine.replace(), or give the class another `name`."
            raise UsageError(f"There is already a system named {entry.name!r}", remedy)
        self._entries[entry.name] = entry
        self._unchecked = True

    def remove(self, entry: SystemEntry) -> None:
        entry.watches.cancel_owned()
        del self._entries[entry.name]
        self._unchecked = True
        self.reconcile()

    def find(self, kind: type | str) -> SystemEntry | None:
        """Finds a system by its name, its class, or a base of its class."""
        entries = self._entries
        if isinstance(kind, str):
            return entries.get(kind)
        named = entries.get(system_name(kind))
        if named and (named.kind is None or issubclass(named.kind, kind)):
            return named
        return next(
            (entry for entry in entries.values() if entry.kind and issubclass(entry.kind, kind)), None
        )

    def entry(self, kind: type | str) -> SystemEntry:
        if entry := self.find(kind):
            return entry
        self._check_open()
        remedy = suggest(system_name(kind), self._entries, "Add it with engine.add().")
        raise UnknownNameError(f"There is no system named {_title(kind)}", remedy)

    def get(self, kind: type | str) -> Any:
        entry = self.entry(kind)
        if not entry.started:
            self._check_open()
            entry.failed = False
            if reason := self._why_blocked(entry):
                raise reason
            entry.wanted = True
            self.reconcile()
        return entry.system

    def instance(self, entry: SystemEntry) -> Any:
        if entry.system is None:
            entry.system = entry.make()
            self._on_made(entry.system)
        return entry.system

    def reconcile(self) -> None:
        """Stops and starts systems until each one that should run does."""
        while change := self._next_change():
            try:
                change()
            except Exception:
                self.reconcile()  # A system that fails does not keep the others from starting or stopping.
                raise

    def check(self) -> None:
        """Systems may be added in any order, so a missing one is an error only once a frame begins."""
        if not self._unchecked:
            return
        self._unchecked = False
        for entry in self._entries.values():
            if entry.wanted and isinstance(reason := self._why_blocked(entry), UnknownNameError):
                raise reason

    def update(self, clock: Clock, lap: Callable[[str], object]) -> None:
        updates = self._updates
        for entry, update in updates:
            if updates is self._updates or (entry.started and _is_updated(entry)):
                try:
                    update(0.0 if clock.paused else clock.dt)
                except Exception as error:
                    self._faults.report(error, f"updating {entry.name}")
                lap(entry.name)

    def set_idle(self, name: str, idle: bool) -> None:
        if (entry := self._entries.get(name)) and entry.idle != idle:
            entry.idle = idle
            self._list_updates()

    def pause(self, entry: SystemEntry, reason: str, paused: bool) -> None:
        was_paused = bool(entry.paused_by)
        (entry.paused_by.add if paused else entry.paused_by.discard)(reason)
        self._list_updates()
        if entry.started and was_paused != bool(entry.paused_by):
            self._call_guarded(entry, "pause" if paused else "resume")

    def pause_game(self, paused: bool) -> None:
        """Pauses the newest system first, and resumes it last. A failure does not stop the others."""
        self._game_paused = paused
        with ExitStack() as stack:
            for entry in self._running if paused else self._running[::-1]:
                stack.callback(self._follow_game_pause, entry)

    def stop_all(self) -> list[Exception]:
        """Stops every system, even after a failure or a second Ctrl-C. Returns the failures, once logged."""
        failures = []

        def stop(entry: SystemEntry) -> None:
            try:
                self._stop(entry)
            except Exception as error:
                self._faults.record(error, f"stopping {entry.name}")
                failures.append(error)

        self._closed = True
        for entry in self._entries.values():
            entry.watches.cancel_owned()
        with ExitStack() as stack:
            stack.callback(self._entries.clear)
            for entry in self._running:
                stack.callback(stop, entry)
        return failures

    def stats(self) -> dict[str, Mapping[str, Any]]:
        return {entry.name: self._call_guarded(entry, "stats") or {} for entry in tuple(self._running)}

    def __iter__(self) -> Iterator[SystemStatus]:
        """The systems that run, in start order, and then the rest."""
        for entry in dict.fromkeys((*self._running, *self._entries.values())):
            requires = tuple(map(system_name, entry.requires))
            if entry.started:
                yield SystemStatus(entry.name, "running" if _is_updated(entry) else "paused", requires)
            else:
                yield SystemStatus(entry.name, "waiting" if all(entry.switches.values()) else "off", requires)

    def _check_open(self) -> None:
        if self._closed:
            raise UsageError("The engine is closed", "Make a new one.")

    def _call_guarded(self, entry: SystemEntry, method: str) -> Any:
        try:
            return entry.call(method)
        except Exception as error:
            self._faults.report(error, f"calling {method}() of {entry.name}")

    def _follow_game_pause(self, entry: SystemEntry) -> None:
        self.pause(entry, "game", self._game_paused)

    def _next_change(self) -> Callable[[], None] | None:
        """The next start or stop. It is found anew each time, since either may add or switch systems."""
        if self._closed:
            return None
        for entry in reversed(self._running):
            if self._entries.get(entry.name) is not entry or self._why_blocked(entry):
                return partial(self._stop, entry)
        for entry in self._entries.values():
            if not entry.started and not self._why_blocked(entry) and entry.wanted:
                return partial(self._start, self._first_to_start(entry))
        return None

    def _first_to_start(self, entry: SystemEntry) -> SystemEntry:
        waiting = (required for required in map(self.entry, entry.requires) if not required.started)
        return next(map(self._first_to_start, waiting), entry)

    def _why_blocked(self, entry: SystemEntry, path: tuple[SystemEntry, ...] = ()) -> Exception | None:
        """Why the system cannot run now. A cycle is raised at once, since waiting cannot resolve it."""
        if entry in path:
            cycle = " -> ".join(
                _title(link.kind or link.name) for link in (*path[path.index(entry) :], entry)
            )
            raise UsageError(f"These systems require each other: {cycle}", "Let one of them use events.")
        if entry.failed:
            return UsageError(f"The {entry.name} system failed to start", "See the log for the cause.")
        for key, on in entry.switches.items():
            if not on:
                return UsageError(f"The {entry.name} system is switched off", f"Set {key} to true.")
        for kind in entry.requires:
            if (required := self.find(kind)) is None:
                cause = f"{_title(entry.kind or entry.name)} requires {_title(kind)}, which was not added"
                return UnknownNameError(cause, "Add it with engine.add().")
            if not required.fixed and (reason := self._why_blocked(required, (*path, entry))):
                return reason
            if required.started and required not in self._running:
                cause = f"The {entry.name} system requires {required.name}, which is still starting"
                return UsageError(cause, "Fetch it after start() has returned.")
        return None

    def _start(self, entry: SystemEntry) -> None:
        entry.started = True
        entry.paused_by.clear()
        try:
            self.instance(entry)
            entry.call("start")
        except BaseException:
            entry.started, entry.failed = False, True
            _cancel_owned(entry)
            raise
        self._running.append(entry)
        if self._closed:  # Its own `start` closed the engine.
            self._stop(entry)
        else:
            self._follow_game_pause(entry)

    def _stop(self, entry: SystemEntry) -> None:
        self._running.remove(entry)
        entry.started = False
        self._list_updates()
        try:
            entry.call("stop")
        finally:
            _cancel_owned(entry)

    def _list_updates(self) -> None:
        updates = (
            (entry, getattr(entry.system, "update", None)) for entry in self._running if _is_updated(entry)
        )
        self._updates = tuple(
            (entry, update)
            for entry, update in updates
            if callable(update) and not entry.idle and getattr(update, "__func__", 0) is not System.update
        )


def _is_updated(entry: SystemEntry) -> bool:
    runs_anyway = getattr(entry.system, "runs_while_paused", False) and entry.paused_by == {"game"}
    return runs_anyway or not entry.paused_by


def _cancel_owned(entry: SystemEntry) -> None:
    if isinstance(entry.system, Owner):
        entry.system.cancel_owned()


def _title(kind: type | str) -> str:
    return kind.__name__ if isinstance(kind, type) else repr(kind)
