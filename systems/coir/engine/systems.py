"""`engine.systems`: how a game adds, finds, replaces and pauses systems."""

from collections.abc import Callable, Iterator
from functools import partial
from inspect import isroutine, signature
from typing import Any, TypeVar, overload

from coir.core.awaiting import refuse_async
from coir.core.errors import UsageError
from coir.core.protocols import Gates
from coir.core.system import system_name
from coir.engine.registry import Registry, SystemEntry, SystemStatus

S = TypeVar("S")


class Systems:
    """Iterating gives each system's name, state and requirements."""

    def __init__(self, registry: Registry, gates: Gates) -> None:
        self._registry = registry
        self._gates = gates

    @overload
    def add(self, system: type[S], *, feature: str | None = None) -> S: ...
    @overload
    def add(self, system: S, *, feature: str | None = None) -> S: ...
    def add(self, system: Any, *, feature: str | None = None) -> Any:
        """Takes a class or an instance, and starts it as soon as all that it requires has been added."""
        entry = _entry_for(system, feature)
        if double := self._double_for(entry):
            return self._registry.instance(double)
        self._registry.instance(entry)
        self._register(entry)
        return entry.system

    def add_lazily(self, kind: type, *, feature: str | None = None) -> None:
        """The system is made and started when it is first fetched or required."""
        entry = _entry_for(kind, feature)
        entry.wanted = False
        if not self._double_for(entry):
            self._register(entry)

    def add_built_in(
        self, name: str, make: Callable[[], Any], requires: tuple[str, ...], *keys: str, lazy: bool = False
    ) -> None:
        """`make` imports the system, and is not called while any of the bool variables `keys` is false."""
        self._register(
            SystemEntry(name, make, requires, wanted=not lazy, switches=dict.fromkeys(keys, False))
        )

    @overload
    def get(self, kind: type[S]) -> S: ...
    @overload
    def get(self, kind: str) -> Any: ...
    def get(self, kind: type | str) -> Any:
        return self._registry.get(kind)

    def replace(self, kind: type | str, double: Any) -> None:
        """Puts a class or instance in a system's place. Systems that require it are restarted.

        If `kind` has not been added yet, the double starts now, and adding `kind` does nothing.
        """
        new = _entry_for(double, None)
        new.name, new.kind = system_name(kind), kind if isinstance(kind, type) else None
        if old := self._registry.find(kind):
            new.name, new.kind, new.switches = old.name, old.kind, old.switches
            self._registry.remove(self._changeable(kind))
        new.is_double = old is None or old.is_double
        self._register(new)

    def remove(self, kind: type | str) -> None:
        """Stops the system, after those that require it."""
        self._registry.remove(self._changeable(kind))

    def set_idle(self, kind: type | str, idle: bool) -> None:
        """Leaves out the `update` of a system that has nothing to do. It still counts as running."""
        self._registry.set_idle(system_name(kind), idle)

    def pause(self, kind: type | str) -> None:
        """Keeps one system from being updated."""
        self._registry.pause(self._changeable(kind), "alone", True)

    def resume(self, kind: type | str) -> None:
        self._registry.pause(self._changeable(kind), "alone", False)

    def __contains__(self, kind: type | str) -> bool:
        """Whether the system is started."""
        entry = self._registry.find(kind)
        return entry is not None and entry.started

    def __iter__(self) -> Iterator[SystemStatus]:
        return iter(self._registry)

    def _register(self, entry: SystemEntry) -> None:
        """Adds and starts the system. If that fails, it is removed again."""
        self._registry.add(entry)
        try:
            for key in list(entry.switches):
                self._gates.gate(key, partial(self._switch, entry, key), owner=entry.watches)
            self._registry.reconcile()
        except BaseException:
            if not entry.started:
                self._registry.remove(entry)
            raise

    def _double_for(self, entry: SystemEntry) -> SystemEntry | None:
        found = self._registry.find(entry.name)
        return found if found and found.is_double else None

    def _switch(self, entry: SystemEntry, key: str, on: bool) -> None:
        entry.switches[key], entry.failed = on, False
        self._registry.reconcile()

    def _changeable(self, kind: type | str) -> SystemEntry:
        entry = self._registry.entry(kind)
        if entry.fixed:
            cause = f"The {entry.name} system cannot be paused, replaced or removed"
            raise UsageError(cause, "Everything stands on it. For tests, use headless=True or render=False.")
        return entry


def _check_takes_no_arguments(kind: type) -> None:
    try:
        signature(kind.__init__).bind(None)  # type: ignore[misc]
    except TypeError as error:
        remedy = f"Give an instance, as in {kind.__name__}(...). It has self.engine from start() on."
        raise UsageError(f"{kind.__name__} cannot be made without arguments ({error})", remedy) from None


def _entry_for(system: Any, feature: str | None) -> SystemEntry:
    kind = system if isinstance(system, type) else type(system)
    if system is kind:
        _check_takes_no_arguments(kind)
    elif isinstance(system, str) or isroutine(system):
        raise UsageError(f"{system!r} is not a system", "Give a class or an instance, or use on_update().")
    for hook in "start", "update", "stop", "pause", "resume":
        refuse_async(getattr(kind, hook, None))
    requires = getattr(system, "requires", ())
    feature = feature or getattr(system, "feature", None)
    return SystemEntry(
        system_name(kind),
        system if system is kind else lambda: system,
        (requires,) if isinstance(requires, str | type) else tuple(requires),
        kind,
        switches={feature: False} if feature else {},
    )
