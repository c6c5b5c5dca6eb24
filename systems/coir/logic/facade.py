"""`engine.facade`: registers proxies, mediators and commands. Their notifications are ordinary events."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from inspect import iscoroutine
from itertools import chain
from typing import Any, TypeVar, cast, overload

from coir.core.awaiting import refuse_async, when_ended
from coir.core.errors import BadValueError, UnknownNameError, UsageError, suggest
from coir.core.lifetime import Bond, Finalizer, Handle, Owner, owner_of, tie
from coir.core.observable import ANYTHING, ObservableList
from coir.core.protocols import Relay
from coir.core.system import System, snake_case
from coir.events import STOP
from coir.logic.mvc import Command, Mediator, Proxy, Step
from coir.logic.tasks import TimedCoroutine

P = TypeVar("P", bound=Proxy | Mediator)


class _Entry(Handle):
    """One registration. It owns the listeners and tasks that come of it."""

    __slots__ = ("name", "part")

    def __init__(self, facade: Facade, name: object, part: object, owner: Owner | None) -> None:
        self.name, self.part = name, part
        super().__init__(facade)
        if owner is not None:
            tie(self, owner)


class Facade(System):
    """`facade["player"]` and `facade[Player]` give a proxy, or else the newest mediator that matches."""

    name = "facade"
    requires = ("variables",)

    def start(self) -> None:
        self._proxies: dict[object, _Entry] = {}
        when_ended(self.engine.lifetime, self.cancel_owned, self)

    def register(self, part: P, *, name: str | None = None, owner: Owner | None = None) -> P:
        """Takes a proxy or a mediator, by default named after its class: `ShopProxy` is "shop"."""
        if not isinstance(part, Proxy | Mediator):
            raise BadValueError(
                f"{part!r} cannot be registered", "Give an instance of a Proxy or a Mediator."
            )
        refuse_async(part.on_remove)
        title = type(part).__name__
        name = name or default_name(type(part))
        if _entry_of(part):
            raise UsageError(f"This {title} is registered already", "Make another, or remove it first.")
        if isinstance(part, Proxy):
            self._check_free(name)
        if (entry := _Entry(self, name, part, owner)).alive:
            try:
                part._registration = entry
                if isinstance(part, Proxy):
                    self._add_proxy(entry, part)
                else:
                    self._add_mediator(entry, part, owner)
                self._call(entry, part.on_register)
            except BaseException:
                entry.cancel()
                raise
        return part

    def remove(self, part: str | type | Proxy | Mediator) -> None:
        """Removes a proxy or mediator, given by name, by class or as itself. Doing it twice is harmless."""
        if entry := self._find(part):
            entry.cancel()

    def bind(
        self,
        event: str | type,
        *commands: Step,
        priority: float = 0,
        feature: str | None = None,
        owner: Owner | None = None,
    ) -> Handle:
        """Runs the commands in order each time that `event` is emitted. A fault in one skips the rest."""
        if not (commands and all(map(_is_command, commands))):
            remedy = "Give subclasses of Command, or functions of the payload."
            raise BadValueError(f"{commands!r} cannot be bound to an event", remedy)
        entry = _Entry(self, event, commands, owner)
        run = Relay(self._call, entry, self._execute, commands).to(*_functions(commands))
        try:
            self.engine.events.on(event, run, priority=priority, feature=feature, owner=entry)
        except BaseException:
            entry.cancel()
            raise
        return entry

    def unbind(self, event: str | type) -> None:
        """Removes the event's commands, and cancels those that are under way."""
        for entry in self._entries():
            if isinstance(entry.part, tuple) and entry.name == event:
                entry.cancel()

    @overload
    def __getitem__(self, key: type[P]) -> P: ...
    @overload
    def __getitem__(self, key: str) -> Any: ...
    def __getitem__(self, key: str | type) -> Any:
        if entry := self._find(key):
            return entry.part
        remedy = suggest(key, self, "Register it first.") if isinstance(key, str) else "Register it first."
        raise UnknownNameError(f"The facade has no {getattr(key, '__name__', repr(key))}", remedy)

    def __contains__(self, key: object) -> bool:
        return self._find(key) is not None

    def __iter__(self) -> Iterator[str]:
        """The names of the proxies and mediators, oldest first."""
        return iter([str(entry.name) for entry in self._entries()[::-1] if not isinstance(entry.part, tuple)])

    def stats(self) -> dict[str, int]:
        kinds = {"proxies": Proxy, "mediators": Mediator, "commands": tuple}
        parts = [entry.part for entry in self._entries()]
        return {what: sum(isinstance(part, kind) for part in parts) for what, kind in kinds.items()}

    def _entries(self) -> list[_Entry]:
        """Newest first."""
        return [handle for handle in self._owned() if isinstance(handle, _Entry)]

    def _find(self, key: object) -> _Entry | None:
        if isinstance(key, Proxy | Mediator):
            return entry if (entry := _entry_of(key)) and owner_of(entry) is self else None
        mediators = (e for e in self._owned() if isinstance(e, _Entry) and isinstance(e.part, Mediator))
        for entry in chain(reversed(self._proxies.values()), mediators):
            if isinstance(entry.part, key) if isinstance(key, type) else key == entry.name:
                return entry
        return None

    def _check_free(self, name: str) -> None:
        if not (isinstance(name, str) and name.isidentifier()):
            raise BadValueError(f"{name!r} cannot name a proxy", "Use letters, digits and underscores.")
        bound = vars(self.engine.gui.data) if "gui" in self.engine.systems else ()
        if name in bound or name in self._proxies:
            raise UsageError(f"There is already data named {name!r}", "Give another name=.")

    def _add_proxy(self, entry: _Entry, proxy: Proxy) -> None:
        name, events = str(entry.name), self.engine.events
        lists: dict[str, Handle] = {}

        def follow(field: str) -> None:
            if field in lists:
                lists.pop(field).cancel()
            if isinstance(value := getattr(proxy, field, None), ObservableList):
                lists[field] = value.watch(lambda _: announce(field), owner=entry)

        def announce(field: str) -> None:
            if not field.startswith("_"):
                events.emit(f"{name}.{field}", getattr(proxy, field, None))
                events.emit(f"{name}.{ANYTHING}", field)

        proxy._facade, self._proxies[name] = self, entry
        Finalizer(partial(self._call_on_remove, proxy.on_remove), entry)
        Finalizer(partial(self._proxies.pop, name), entry)
        for field in vars(proxy):
            follow(field)
        proxy.watch(ANYTHING, follow, owner=entry)
        proxy.watch(ANYTHING, announce, owner=entry)
        if "gui" in self.engine.systems:
            data = self.engine.gui.data
            Finalizer(lambda: delattr(data, name) if name in vars(data) else None, entry)
            setattr(data, name, proxy)

    def _add_mediator(self, entry: _Entry, mediator: Mediator, owner: Owner | None) -> None:
        mediator.engine, mediator.facade = self.engine, self
        if mediator.window is mediator:  # A window is registered only until it closes.
            tie(entry, mediator)
        else:
            if mediator.opens:
                mediator.window = window = self.engine.gui.open(mediator.opens)
                window.owner = owner or window.owner
                Finalizer(window.close, entry)
                tie(entry, window)
            Bond(mediator, mediator.cancel_owned, entry)
        Finalizer(partial(self._call_on_remove, mediator.on_remove), entry)
        for event, name in mediator.interests():
            method = getattr(mediator, name)
            self.engine.events.on(event, Relay(self._call, entry, method).to(method), owner=entry)

    def _call(self, entry: _Entry, function: Callable[..., object], *args: object) -> object:
        result = self.engine.events.timed(function, "facade")(*args) if entry.alive else None
        return self.engine.start_task(result, owner=entry) if iscoroutine(result) else result

    def _call_on_remove(self, on_remove: Callable[[], object]) -> None:
        """A fault must not interrupt whatever is ending the registration."""
        try:
            on_remove()
        except Exception as error:
            self.engine.faults.record(error, "removing from the facade")

    async def _execute(self, commands: Sequence[Step], payload: object) -> object:
        for step in commands:
            if isinstance(step, type):
                command = step()
                command.engine, command.facade = self.engine, self
                result: object = self._execute((command.execute, *command.steps), payload)
            else:
                result = self.engine.events.timed(step, "command")(payload)
            if iscoroutine(result):
                result = await TimedCoroutine(self.engine.events, result, "command")
            if result is STOP:
                return STOP
        return None


def default_name(kind: type) -> str:
    return snake_case(kind.__name__.removesuffix("Proxy").removesuffix("Mediator") or kind.__name__)


def _entry_of(part: Proxy | Mediator) -> _Entry | None:
    """The part's live registration, in this engine or another."""
    entry: _Entry | None = getattr(part, "_registration", None)
    return entry if entry and entry.alive else None


def _functions(commands: Sequence[Step], within: tuple[type, ...] = ()) -> Iterator[object]:
    """The functions that the commands run, in order, for the debugger to list."""
    for step in commands:
        if not isinstance(step, type):
            yield step
            continue
        command = cast(type[Command], step)
        if command.execute is not Command.execute:
            yield command.execute
        if command not in within:  # A sequence may repeat itself until one returns STOP.
            yield from _functions(command.steps, (*within, command))


def _is_command(step: object) -> bool:
    return issubclass(step, Command) if isinstance(step, type) else callable(step)
