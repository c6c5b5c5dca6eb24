"""The latest events, as plain text that keeps none of the game's objects alive."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING

from coir.core.declaration import MASK, looks_secret
from coir.core.lifetime import Owner
from coir.debugger.describe import describe, describe_callback
from coir.events.listener import Address, Key

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem

KEPT = 1000
DESCRIBED_IN_A_FRAME, ALIKE_IN_A_FRAME = 24, 4
"""The rest are only counted, since describing an event costs many times as much as emitting it."""
MOST_LISTENERS = 20
CHATTER = ("engine.", "Raw", "Hover", "TouchMoved", "Drag", "StickMoved", "scroll")
"""Events whose names begin so come in every frame, and are traced only when asked for."""


@dataclass(slots=True)
class Emitted:
    frame: int
    name: str
    payload: str
    target: str
    listeners: list[str]
    heard_by: int
    times: int = 1
    """With those of its kind that came later in that frame, and were only counted."""


class Trace:
    """While a password is being typed, keys and touches would give it away, so only names are kept."""

    def __init__(self, engine: EngineSystem, owner: Owner) -> None:
        self.entries: deque[Emitted] = deque(maxlen=KEPT)
        self.asked_for: list[str] = []
        """Words that let chatter in."""
        self.owner = owner
        self._engine = engine
        self._frame = self._room = -1
        self._this_frame: dict[object, list[Emitted]] = {}
        engine.events.watch_emits(self._note, owner)

    def _note(self, key: Key, payload: object) -> None:
        if self._engine.clock.frame != self._frame:
            self._frame, self._this_frame, self._room = self._engine.clock.frame, {}, DESCRIBED_IN_A_FRAME
        event = key.event if isinstance(key, Address) else key
        alike = self._this_frame.setdefault((event, event is key), [])
        if alike and (len(alike) == ALIKE_IN_A_FRAME or self._room <= 0):
            alike[-1].times += 1
            return
        name = event if isinstance(event, str) else event.__name__
        if name.startswith(CHATTER) and not any(word in name.casefold() for word in self.asked_for):
            return
        self._room -= 1
        if self._room < 0:
            entry = Emitted(self._frame, name, "…", "", [], len(self._engine.events.callbacks(key)))
        else:
            entry = self._described(name, key, payload)
        alike.append(entry)
        self.entries.append(entry)

    def _described(self, name: str, key: Key, payload: object) -> Emitted:
        masked, callbacks = self._engine.logger.masked, self._engine.events.callbacks(key)
        listeners = [describe_callback(callback) for callback in callbacks[:MOST_LISTENERS]]
        if looks_secret(name) or self._is_typing_password():
            return Emitted(self._frame, name, MASK, "", listeners, len(callbacks))
        target = describe(key.target, masked) if isinstance(key, Address) else ""
        text = "" if payload is None else describe(payload, masked)
        return Emitted(self._frame, name, text, target, listeners, len(callbacks))

    def _is_typing_password(self) -> bool:
        windows = self._engine.gui.windows if "gui" in self._engine.systems else ()
        return any(getattr(window.root.focus_keeper._focused, "holds_secret", False) for window in windows)
