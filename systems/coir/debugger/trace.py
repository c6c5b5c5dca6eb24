"""The latest events, as plain text that keeps none of the game's objects alive."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING

from coir.core.declaration import MASK, looks_secret
from coir.core.lifetime import Owner
from coir.debugger.describe import describe, describe_callback
from coir.events.listener import Key, TargetedEvent
from coir.gui.access import peek_focus

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem

KEPT = 1000
DESCRIBED_IN_A_FRAME, ALIKE_IN_A_FRAME, FRAMES_IN_A_ROW = 24, 4, 3
"""The rest are only counted, since describing an event costs many times as much as emitting it."""
MOST_LISTENERS = 20
CHATTER = ("Raw", "Hover", "TouchMoved", "Drag", "StickMoved", "Received", "Progressed")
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
    """With those of its kind that followed, and were only counted."""


@dataclass(slots=True)
class _Alike:
    """The events of one kind in one frame."""

    room: int
    frames: int
    """In a row, in which one came."""
    latest: Emitted | None = None


class Trace:
    """While a password is being typed, keys and touches would give it away, so only names are kept."""

    def __init__(self, engine: EngineSystem, owner: Owner) -> None:
        self.entries: deque[Emitted] = deque(maxlen=KEPT)
        self.count = 0
        self.asked_for: list[str] = []
        """Events with one of these words in their name get rows of their own, chatter too."""
        self.owner = owner
        self._engine = engine
        self._frame = self._room = -1
        self._alike: dict[object, _Alike] = {}
        self._before = self._alike
        engine.events.watch_emits(self._note, owner)

    def _note(self, key: Key, payload: object) -> None:
        if (frame := self._engine.clock.frame) != self._frame:
            self._before = self._alike if frame == self._frame + 1 else {}
            self._frame, self._alike, self._room = frame, {}, DESCRIBED_IN_A_FRAME
        event = key.event if isinstance(key, TargetedEvent) else key
        name = event if isinstance(event, str) else event.__name__
        if (alike := self._alike.get(kind := (event, event is key))) is None:
            alike = self._alike[kind] = self._begin(event, name, self._before.get(kind))
        if alike.room > 0 and (self._room > 0 or alike.latest is None):
            alike.room, self._room = alike.room - 1, self._room - 1
            alike.latest = self._described(name, key, payload)
            self.entries.append(alike.latest)
        elif alike.latest is None:
            return
        else:
            alike.latest.times += 1
        self.count += 1

    def _begin(self, event: str | type, name: str, before: _Alike | None) -> _Alike:
        """What comes in frame after frame gets one row, so that it does not push out the rest."""
        frames = before.frames + 1 if before else 1
        if self.asked_for and any(word in name.casefold() for word in self.asked_for):
            return _Alike(ALIKE_IN_A_FRAME, frames)
        if _is_chatter(event):
            return _Alike(0, frames)
        if before and frames > FRAMES_IN_A_ROW:
            return _Alike(0, frames, before.latest)
        return _Alike(ALIKE_IN_A_FRAME, frames)

    def _described(self, name: str, key: Key, payload: object) -> Emitted:
        masked, callbacks = self._engine.logger.masked, self._engine.events.callbacks(key)
        if self._room < 0:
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


def _is_chatter(event: str | type) -> bool:
    if isinstance(event, str):
        return event in ("engine.update", "engine.real_update", "engine.tick", "scroll")
    return event.__module__.startswith("coir.") and event.__name__.startswith(CHATTER)
