"""The latest events, as plain text that keeps none of the game's objects alive."""

from collections import deque
from dataclasses import dataclass

from coir.core.declaration import MASK, looks_secret
from coir.core.lifetime import Owner
from coir.debugger.describe import describe, describe_callback
from coir.engine.engine import EngineSystem
from coir.events.listener import Key, TargetedEvent
from coir.gui.access import peek_focus

KEPT = 1000
DESCRIBED_IN_A_FRAME, ROWS_PER_EVENT, FRAMES_IN_A_ROW = 24, 4, 3
"""Events past these limits are only counted, since describing one costs far more than emitting it."""
MOST_LISTENERS = 20
FREQUENT = ("Raw", "Hover", "TouchMoved", "Drag", "StickMoved", "Received", "Progressed")
"""Coir's own events whose names begin so come in every frame, and are traced only when asked for."""


@dataclass(slots=True)
class Emitted:
    frame: int
    name: str
    payload: str
    target: str
    listeners: list[str]
    heard_by: int
    times: int = 1
    """Includes the later events of this kind that were only counted."""


@dataclass(slots=True)
class _EventGroup:
    """The events of one kind in one frame."""

    budget: int
    frames: int
    """The number of consecutive frames in which this event was emitted."""
    latest: Emitted | None = None


class Trace:
    """Logs emitted events. While a password is typed only their names are kept, so no key is revealed."""

    def __init__(self, engine: EngineSystem, owner: Owner) -> None:
        self.entries: deque[Emitted] = deque(maxlen=KEPT)
        self.count = 0
        self.asked_for: list[str] = []
        """Events with one of these words in their name get rows of their own, even frequent ones."""
        self.owner = owner
        self._engine = engine
        self._frame = self._budget = -1
        self._groups: dict[object, _EventGroup] = {}
        self._before = self._groups
        engine.events.watch_emits(self._note, owner)

    def _note(self, key: Key, payload: object) -> None:
        if (frame := self._engine.clock.frame) != self._frame:
            self._before = self._groups if frame == self._frame + 1 else {}
            self._frame, self._groups, self._budget = frame, {}, DESCRIBED_IN_A_FRAME
        event = key.event if isinstance(key, TargetedEvent) else key
        name = event if isinstance(event, str) else event.__name__
        if (group := self._groups.get(kind := (event, event is key))) is None:
            group = self._groups[kind] = self._begin(event, name, self._before.get(kind))
        if group.budget > 0 and (self._budget > 0 or group.latest is None):
            group.budget, self._budget = group.budget - 1, self._budget - 1
            group.latest = self._described(name, key, payload)
            self.entries.append(group.latest)
        elif group.latest is None:
            return
        else:
            group.latest.times += 1
        self.count += 1

    def _begin(self, event: str | type, name: str, before: _EventGroup | None) -> _EventGroup:
        """An event that is emitted in every frame gets one row, so that it does not push out the rest."""
        frames = before.frames + 1 if before else 1
        if self.asked_for and any(word in name.casefold() for word in self.asked_for):
            return _EventGroup(ROWS_PER_EVENT, frames)
        if _is_frequent(event):
            return _EventGroup(0, frames)
        if before and frames > FRAMES_IN_A_ROW:
            return _EventGroup(0, frames, before.latest)
        return _EventGroup(ROWS_PER_EVENT, frames)

    def _described(self, name: str, key: Key, payload: object) -> Emitted:
        masked, callbacks = self._engine.logger.masked, self._engine.events.callbacks(key)
        if self._budget < 0:
            return Emitted(self._frame, name, "…", "", [], len(callbacks))
        listeners = [describe_callback(callback) for callback in callbacks[:MOST_LISTENERS]]
        if looks_secret(name) or self._is_typing_password():
            return Emitted(self._frame, name, MASK, "", listeners, len(callbacks))
        target = describe(key.target, masked) if isinstance(key, TargetedEvent) else ""
        text = "" if payload is None else describe(payload, masked)
        return Emitted(self._frame, name, text, target, listeners, len(callbacks))

    def _is_typing_password(self) -> bool:
        windows = self._engine.windows
        return any(getattr(peek_focus(window), "holds_secret", False) for window in windows)


def _is_frequent(event: str | type) -> bool:
    if isinstance(event, str):
        return event in ("engine.update", "engine.real_update", "engine.tick", "scroll")
    return event.__module__.startswith("coir.") and event.__name__.startswith(FREQUENT)
