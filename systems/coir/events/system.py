"""The one dispatcher."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable
from enum import Enum
from traceback import walk_stack
from typing import Any, TypeVar, overload

from coir.core.errors import BadValueError, RunawayError, UsageError
from coir.core.faults import Faults
from coir.core.lifetime import Handle, Owner
from coir.core.protocols import Gates
from coir.core.system import System

E = TypeVar("E")
Key = str | type

MAX_QUEUED = 1_000_000
_SURELY_A_LOOP = 16


class _Stop(Enum):
    STOP = "STOP"


STOP = _Stop.STOP
"""A listener returns this to keep the event from the listeners after it."""


def _ignore(payload: object) -> None:
    """Stands in for a listener that has ended or is switched off, so that dispatch needs no check."""


class Listener(Handle):
    __slots__ = ("_call", "_callback", "_events", "event", "priority")

    def __init__(
        self,
        events: EventSystem,
        event: Key,
        callback: Callable[[Any], object],
        priority: float,
        once: bool,
        owner: Owner | None,
    ) -> None:
        def call_once(payload: object) -> object:
            self.cancel()
            return callback(payload)

        self.event = event
        self.priority = priority
        self._events = events
        self._call = self._callback = call_once if once else callback
        events._attach(self)
        super().__init__(owner)

    def _switch(self, on: bool) -> None:
        self._call = self._callback if on else _ignore

    def _release(self) -> None:
        self._call = self._callback = _ignore
        self._events._detach(self)


class _Lineups(dict[Key, tuple[Listener, ...]]):
    """Each event's listeners in calling order, sorted at the first emit after a change."""

    def __init__(self, listeners: dict[Key, dict[Listener, None]]) -> None:
        self._listeners = listeners

    def __missing__(self, event: Key) -> tuple[Listener, ...]:
        if event not in self._listeners:
            return ()
        self[event] = tuple(sorted(self._listeners[event], key=lambda listener: -listener.priority))
        return self[event]


class EventSystem(System):
    """An event is a name with a payload, or an object whose class is the event and which is the payload."""

    name = "events"
    requires = ("logger",)

    def __init__(self, faults: Faults) -> None:
        self.gates: Gates | None = None
        self._faults = faults
        self._listeners: dict[Key, dict[Listener, None]] = {}
        self._lineups = _Lineups(self._listeners)
        self._queue: deque[tuple[Key, object]] = deque()
        self._due = 0

    @overload
    def on(
        self,
        event: type[E],
        callback: Callable[[E], object],
        *,
        priority: float = 0,
        once: bool = False,
        owner: Owner | None = None,
        feature: str | None = None,
    ) -> Listener: ...

    @overload
    def on(
        self,
        event: str,
        callback: Callable[[Any], object],
        *,
        priority: float = 0,
        once: bool = False,
        owner: Owner | None = None,
        feature: str | None = None,
    ) -> Listener: ...

    def on(
        self,
        event: Key,
        callback: Callable[[Any], object],
        *,
        priority: float = 0,
        once: bool = False,
        owner: Owner | None = None,
        feature: str | None = None,
    ) -> Listener:
        """Calls `callback(payload)`, from the next emit on. Higher priorities go first, then older listeners.

        `feature` names a bool variable; the listener is skipped while it is false.
        """
        if not isinstance(event, str | type):
            raise BadValueError(f"{event!r} is not an event", "Listen to a name or to a class.")
        if not callable(callback):
            raise BadValueError(f"{callback!r} is not callable", "Pass the function without calling it.")
        listener = Listener(self, event, callback, priority, once, owner)
        if feature is not None and listener.alive:
            try:
                if self.gates is None:
                    raise UsageError("Features need the variables system", "Make this call after it starts.")
                self.gates.gate(feature, listener._switch, owner=listener)
            except BaseException:
                listener.cancel()
                raise
        return listener

    def emit(self, event: Any, payload: object = None) -> None:
        """Delivers now. A listener that fails is reported, and the others still run."""
        if type(event) is not str:
            event, payload = _addressed(event, payload)
        for listener in self._lineups[event]:
            call = listener._call
            try:
                if call(payload) is STOP:
                    return
            except RunawayError:
                raise  # Unwinds every nested emit: catching it at each level could take forever.
            except Exception as error:
                self._fail(event, error)

    def post(self, event: Any, payload: object = None) -> None:
        """Queues for the start of the next frame, in order."""
        if len(self._queue) >= MAX_QUEUED:
            self._end_storm()
        self._queue.append((event, payload) if type(event) is str else _addressed(event, payload))

    def deliver_queued(self) -> None:
        """Emits what was posted before this call."""
        queue = self._queue
        self._due = len(queue)
        while self._due > 0:
            self._due -= 1
            try:
                self.emit(*queue.popleft())
            except RunawayError as error:
                self._faults.report(error, "delivering queued events")

    def stop(self) -> None:
        self._queue.clear()
        self._due = 0
        for listeners in list(self._listeners.values()):
            for listener in list(listeners):
                listener.cancel()

    def stats(self) -> dict[str, int]:
        return {"listeners": sum(map(len, self._listeners.values())), "queued": len(self._queue)}

    def _attach(self, listener: Listener) -> None:
        self._listeners.setdefault(listener.event, {})[listener] = None
        self._lineups.pop(listener.event, None)

    def _detach(self, listener: Listener) -> None:
        listeners = self._listeners[listener.event]
        del listeners[listener]
        if not listeners:
            del self._listeners[listener.event]
        self._lineups.pop(listener.event, None)

    def _fail(self, event: Key, error: Exception) -> None:
        # Python's recursion limit is the nesting limit, so an emit pays nothing to count its depth.
        if isinstance(error, RecursionError):
            emits = sum(frame.f_code is EventSystem.emit.__code__ for frame, _ in walk_stack(None))
            if emits >= _SURELY_A_LOOP:
                remedy = "Break the cycle, or use post() to wait for the next frame."
                raise RunawayError(f"Event {_title(event)} keeps emitting itself", remedy) from None
        self._faults.report(error, f"handling event {_title(event)}")

    def _end_storm(self) -> None:
        """Drops the commonest queued event, and keeps all the others."""
        [(culprit, count)] = Counter(event for event, _ in self._queue).most_common(1)
        queued = list(self._queue)
        self._due -= sum(event == culprit for event, _ in queued[: self._due])
        self._queue.clear()
        self._queue.extend(entry for entry in queued if entry[0] != culprit)
        raise RunawayError(
            f"Event storm: {_title(culprit)} was queued {count:,} times, and these were dropped",
            "Look for a listener that posts more events than it receives.",
        )


def _addressed(event: object, payload: object) -> tuple[Key, object]:
    return (event, payload) if isinstance(event, str | type) else (type(event), event)


def _title(event: Key) -> str:
    return event.__name__ if isinstance(event, type) else repr(str(event))
