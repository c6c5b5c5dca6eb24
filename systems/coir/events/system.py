"""The event dispatcher."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Collection
from enum import Enum
from functools import partial
from itertools import chain
from traceback import walk_stack
from typing import Any, TypeVar, Unpack, overload

from coir.core.awaiting import check_callback
from coir.core.errors import BadValueError, RunawayError, UsageError
from coir.core.faults import Faults
from coir.core.inbox import Inbox
from coir.core.lifetime import Finalizer, Owner, tie
from coir.core.phases import EventPhase
from coir.core.protocols import CallProfiler, Gates, Options
from coir.core.system import System
from coir.events.listener import Key, Kind, Listener, TargetedEvent

E = TypeVar("E")

MAX_QUEUED = 1_000_000
_NESTED_EMITS_IN_A_CYCLE = 16


class _Stop(Enum):
    STOP = "STOP"


STOP = _Stop.STOP
"""A listener returns this to keep the event from the listeners after it."""


class EventSystem(System):
    """An event is a name with a payload, or an object whose class is the event and which is the payload."""

    name = "events"
    requires = ("logger",)

    def __init__(self, faults: Faults) -> None:
        self.gates: Gates | None = None
        self.call_profiler: CallProfiler | None = None
        self._faults = faults
        self._watcher: Callable[[Key, object], object] | None = None
        self._listeners: dict[Key, dict[Listener, None]] = {}
        self._targets: dict[Kind, dict[Owner, None]] = {}
        self._target_cache: dict[tuple[type, ...], Any] = {}
        self._sorted: dict[Key, list[Listener]] = {}
        """Each event's listeners in calling order. The first emit after a change sorts them."""
        self._queue: deque[tuple[Key, object]] = deque()
        self._due = 0
        """How many at the head of the queue are still to be delivered in this frame."""

    @overload
    def on(self, event: type[E], callback: Callable[[E], object], **options: Unpack[Options]) -> Listener: ...
    @overload
    def on(self, event: str, callback: Callable[[Any], object], **options: Unpack[Options]) -> Listener: ...
    def on(self, event: Kind, callback: Callable[[Any], object], **options: Unpack[Options]) -> Listener:
        """Calls `callback(payload)`, from the next emit on."""
        return self._listen(_checked(event), callback, **options)

    def emit(self, event: Any, payload: object = None, results: list[object] | None = None) -> bool:
        """Delivers now, and returns whether a listener returned STOP. A failing listener does not stop it.

        What each listener returns is added to `results`, if that is given.
        """
        if type(event) is not str:
            event, payload = _addressed(event, payload)
        if self._watcher is not None:
            self._watcher(event, payload)
        for listener in self._sorted.get(event) or self._sort(event):
            call = listener.call  # CPython 3.11 optimises this load, but not `listener.call(...)`.
            try:
                result = call(payload)
            except RunawayError:
                raise  # Unwinds every nested emit: catching it at each level could take forever.
            except Exception as error:
                self._fail(event, error)
                continue
            if results is not None:
                results.append(result)
            if result is STOP:
                return True
        return False

    def on_target(
        self, target: Owner, event: Kind, callback: Callable[[Any], object], **options: Any
    ) -> Listener:
        """Like `on`, for what is sent to `target` alone. The listener ends with the target too."""
        owner = options.pop("owner", None)
        listener = self._listen(TargetedEvent(_checked(event), target), callback, owner=target, **options)
        if owner is not None:
            tie(listener, owner)
        return listener

    def emit_to(
        self, target: Owner, event: Any, payload: object = None, results: list[object] | None = None
    ) -> bool:
        name, payload = _addressed(event, payload)
        return self.emit(TargetedEvent(_checked(name), target), payload, results)

    def targets(self, event: Kind) -> Collection[Any]:
        """The objects that have an enabled `on_target` listener for `event`."""
        return self._targets.get(event, ())

    def cached_for_targets(self, events: tuple[type, ...], make: Callable[[Collection[Any]], E]) -> E:
        """`make(targets)` for the targets of any of `events`, cached until the targets change."""
        if events not in self._target_cache:
            self._target_cache[events] = make(dict.fromkeys(chain.from_iterable(map(self.targets, events))))
        return self._target_cache[events]  # type: ignore[no-any-return]

    def has_listeners(self, event: Kind) -> bool:
        return event in self._listeners

    def post(self, event: Any, payload: object = None) -> None:
        """Queues for the start of the next frame, in order."""
        if len(self._queue) >= MAX_QUEUED:
            self._end_storm()
        self._queue.append((event, payload) if type(event) is str else _addressed(event, payload))

    def deliver(self, inbox: Inbox) -> None:
        """Emits the inbox's messages and then the queue. What is posted meanwhile waits for the next call."""
        self._due = len(self._queue)
        if inbox:
            for message in inbox.drain():
                self.emit_guarded(message)
        while self._due > 0:
            self._due -= 1
            self.emit_guarded(*self._queue.popleft())

    def emit_guarded(self, event: Any, payload: object = None) -> None:
        """Like `emit`, for the main loop: a RunawayError stops here, and is reported as a fault."""
        try:
            self.emit(event, payload)
        except RunawayError as error:
            self._faults.report(error, f"handling event {_title(_addressed(event, None)[0])}")

    def set_call_profiler(self, call_profiler: CallProfiler | None) -> None:
        """Wraps each listener in a timer, or unwraps it, so that `emit` needs no check for profiling."""
        self.call_profiler = call_profiler
        for listeners in self._listeners.values():
            for listener in listeners:
                listener._rewire()

    def watch_emits(self, watcher: Callable[[Key, object], object], owner: Owner) -> None:
        """Calls `watcher(event, payload)` before each emit, until `owner` ends."""
        self._watcher = watcher
        Finalizer(partial(setattr, self, "_watcher", None), owner)

    def callbacks(self, event: Key) -> list[Callable[[Any], object]]:
        """The callbacks that an emit of `event` would call now, in order."""
        return [listener._callback for listener in self._in_order(event) if listener.enabled]

    def timed(self, callback: Callable[..., Any], cause: object, owner: object = None) -> Callable[..., Any]:
        """Wraps a game's callback that a system calls directly, so that the profiler times it."""
        return self.call_profiler.timed(callback, cause, owner) if self.call_profiler else callback

    def stop(self) -> None:
        self._queue.clear()
        self._due = 0
        for listeners in list(self._listeners.values()):
            for listener in list(listeners):
                listener.cancel()

    def stats(self) -> dict[str, int]:
        return {"listeners": sum(map(len, self._listeners.values())), "queued": len(self._queue)}

    def _listen(
        self,
        event: Key,
        callback: Callable[[Any], object],
        *,
        phase: EventPhase = EventPhase.GAME,
        priority: float = 0,
        once: bool = False,
        owner: Owner | None = None,
        feature: str | None = None,
    ) -> Listener:
        check_callback(callback)
        listener = Listener(self, event, callback, EventPhase(phase), float(priority), once, owner)
        if feature is not None and listener.alive:
            try:
                if self.gates is None:
                    raise UsageError("Features need the variables system", "Make this call after it starts.")
                self.gates.gate(feature, listener._switch, owner=listener)
            except BaseException:
                listener.cancel()
                raise
        return listener

    def _in_order(self, event: Key) -> list[Listener]:
        return sorted(self._listeners.get(event, ()), key=lambda each: (each.phase, -each.priority))

    def _sort(self, event: Key) -> list[Listener]:
        if event not in self._listeners:
            return []
        if event not in self._sorted:
            self._sorted[event] = [listener for listener in self._in_order(event) if not listener.suspended]
        return self._sorted[event]

    def _attach(self, listener: Listener) -> None:
        self._listeners.setdefault(listener.event, {})[listener] = None
        self._changed(listener.event)

    def _detach(self, listener: Listener) -> None:
        listeners = self._listeners[listener.event]
        del listeners[listener]
        if not listeners:
            del self._listeners[listener.event]
        self._changed(listener.event)

    def _changed(self, key: Key) -> None:
        self._sorted.pop(key, None)
        if isinstance(key, TargetedEvent):
            self._target_cache.clear()
            targets = self._targets.setdefault(key.event, {})
            if any(listener.enabled for listener in self._listeners.get(key, ())):
                targets[key.target] = None
            else:
                targets.pop(key.target, None)
            if not targets:
                del self._targets[key.event]

    def _fail(self, event: Key, error: Exception) -> None:
        # Python's recursion limit is the nesting limit, so an emit pays nothing to count its depth.
        if isinstance(error, RecursionError):
            emits = sum(frame.f_code is EventSystem.emit.__code__ for frame, _ in walk_stack(None))
            if emits >= _NESTED_EMITS_IN_A_CYCLE:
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


def _checked(event: object) -> Kind:
    if not isinstance(event, Kind):
        raise BadValueError(f"{event!r} is not an event", "Use a name or a class.")
    return event


def _addressed(event: object, payload: object) -> tuple[Key, object]:
    if isinstance(event, Key):
        return event, payload
    if payload is not None:
        cause = f"The event {type(event).__name__} is an object, so it is its own payload"
        raise BadValueError(cause, "Put the value in one of its fields, or emit a name.") from None
    return type(event), event


def _title(event: Key) -> str:
    if isinstance(event, TargetedEvent):
        return f"{_title(event.event)} of {event.target!r}"
    return event.__name__ if isinstance(event, type) else repr(str(event))
