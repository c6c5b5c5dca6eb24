"""One registration with the dispatcher."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from coir.core.lifetime import Handle, Owner
from coir.core.phases import EventPhase

if TYPE_CHECKING:
    from coir.events.system import EventSystem

Kind = str | type
"""An event's name, or its class."""


class TargetedEvent(NamedTuple):
    event: Kind
    target: Owner


Key = Kind | TargetedEvent


def _ignore(payload: object) -> None:
    """Called in place of a listener that has ended or is switched off, so that dispatch needs no check."""


class Listener(Handle):
    __slots__ = ("_callback", "_events", "_switched_on", "call", "event", "phase", "priority")

    def __init__(
        self,
        events: EventSystem,
        event: Key,
        callback: Callable[[Any], object],
        phase: EventPhase,
        priority: float,
        once: bool,
        owner: Owner | None,
    ) -> None:
        def call_once(payload: object) -> object:
            self.cancel()
            return callback(payload)

        self.event = event
        self.phase, self.priority = phase, priority
        self._events = events
        self._switched_on = True
        self.call = self._callback = call_once if once else callback
        if once:
            call_once.__wrapped__ = callback  # type: ignore[attr-defined]
        if events.call_profiler is not None:
            self.call = self._timed_callback(owner)
        events._attach(self)
        super().__init__(owner)

    @property
    def enabled(self) -> bool:
        """False once it has ended, and while it is suspended or its feature is off."""
        return self.call is not _ignore

    def _switch(self, on: bool) -> None:
        self._switched_on = on
        self._rewire()

    def _rewire(self) -> None:
        is_on = self._switched_on and not self._suspensions
        self.call = self._timed_callback(self._owner) if is_on else _ignore
        self._events._changed(self.event)

    _follow_suspension = _rewire

    def _timed_callback(self, owner: Owner | None) -> Callable[[Any], object]:
        event = self.event.event if isinstance(self.event, TargetedEvent) else self.event
        return self._events.timed(self._callback, event, owner)

    def _release(self) -> None:
        self.call = self._callback = _ignore
        self._events._detach(self)
