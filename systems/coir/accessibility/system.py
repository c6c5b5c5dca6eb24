"""Keeps a screen reader up to date, and does what it asks."""

from __future__ import annotations

import json
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Any

from coir.core.errors import PlatformError, UsageError
from coir.core.lifetime import Finalizer
from coir.core.phases import EventPhase
from coir.core.system import System
from coir.platform.accessibility import Element
from coir.platform.messages import RawKey, RawText

if TYPE_CHECKING:
    from coir.backends.accesskit.bridge import Bridge

REFRESH = 0.1
"""Seconds between two readings of the screen, unless the player acts."""
TIME_SHARE = 0.05
"""The most of the time that reading may take. A screen that is slow to read is read less often."""
ANNOUNCEMENT_SECONDS = 5
MAX_ANNOUNCEMENTS = 8


@dataclass(frozen=True, slots=True)
class ScreenReaderAsked:
    """A request waits in the bridge."""


class AccessibilitySystem(System):
    """Reads nothing until a screen reader connects. With no window, `read` and `perform` still work."""

    def start(self) -> None:
        engine = self.engine
        self._bridge = self._connect()
        self._announcements: deque[tuple[float, int, str]] = deque(maxlen=MAX_ANNOUNCEMENTS)
        self._numbers = count(1)
        self._due = self._read_seconds = 0.0
        engine.inbox.register(ScreenReaderAsked)
        engine.events.on(ScreenReaderAsked, self._handle_request, owner=self)
        engine.events.on("accessibility.announce", self._announce, owner=self)
        if self._bridge:
            for typing in RawKey, RawText:
                engine.events.on(typing, self._read_soon, phase=EventPhase.FIRST, owner=self)
            hooks = engine.stage.before_drawing
            hooks.append(self._publish)
            Finalizer(lambda: hooks.remove(self._publish), self)

    def stop(self) -> None:
        if self._bridge:
            self._bridge.adapter.close()
            self._bridge = None

    def stats(self) -> dict[str, object]:
        return {"connected": self.connected, "read_ms": round(self._read_seconds * 1000, 2)}

    @property
    def connected(self) -> bool:
        """Whether the desktop has asked for the game's elements."""
        return bool(self._bridge and self._bridge.adapter.connected)

    def read(self) -> Element:
        """The tree that a screen reader would be given now."""
        self.engine.stage.settle()
        return self._read()

    def perform(self, element: Element, action: str = "click", value: Any = None) -> None:
        """Performs an action as a screen reader would, for tests."""
        from coir.accessibility.actions import act

        now = next((each for each in self.read().subtree() if each.key == element.key), None)
        if now is None or action not in now.actions:
            remedy = f"It offers: {', '.join(now.actions) or 'nothing'}." if now else "It is out of reach."
            raise UsageError(f"The {element.role} {element.name!r} does not take {action!r}", remedy)
        act(now, action, value)

    def _connect(self) -> Bridge | None:
        window, inbox = self.engine.display.window, self.engine.inbox
        if not window.on_screen or inbox.is_replay:
            return None
        try:
            from coir.backends.accesskit.bridge import Bridge
        except ModuleNotFoundError:
            remedy = "Install Coir with its a11y extra, or switch off plugins.accessibility."
            raise PlatformError("The accessibility plugin needs the package accesskit", remedy) from None
        return Bridge(window, lambda: inbox.put(ScreenReaderAsked()))

    def _read(self) -> Element:
        from coir.accessibility.reading import read_screen

        return read_screen(self.engine, self._announced())

    def _publish(self) -> None:
        """Sends the tree to the screen reader when that is due. It runs after layout."""
        now = time.monotonic()
        if not (self._bridge and self.connected and now >= self._due):
            return
        try:
            self._bridge.show(self._read(), self.engine.platform.focused)
        except Exception as error:
            self.engine.faults.report(error, "reading the screen")
        self._read_seconds = time.monotonic() - now
        self._due = now + max(REFRESH, self._read_seconds / TIME_SHARE)

    def _read_soon(self, _: object = None) -> None:
        self._due = 0

    def _handle_request(self, _: ScreenReaderAsked) -> None:
        """A request is recorded by its element's index in the tree, which a replay can find again."""
        from coir.accessibility.actions import act, types_secret

        key, action, value = (self._bridge and self._bridge.next_request()) or (None, "", None)
        elements = list(self.read().subtree())
        index = next((n for n, e in enumerate(elements) if e.key == key and action in e.actions), None)
        self._read_soon()
        if index is not None and types_secret(elements[index]):
            act(elements[index], action, value)  # A recording keeps its effect, and not which key it was.
            index = None
        request = json.dumps(None if index is None else [index, action, value])
        match json.loads(self.engine.inbox.ask("screen reader", str, lambda: request)):
            case [int(index), str(action), value] if index < len(elements):
                act(elements[index], action, value)

    def _announce(self, text: object) -> None:
        from coir.gui.widgets.text.line_editor import one_line

        until = self.engine.clock.real_time + ANNOUNCEMENT_SECONDS
        self._announcements.append((until, next(self._numbers), one_line(str(text))))
        self._read_soon()

    def _announced(self) -> Iterator[Element]:
        """Each is a new element, so that the same words are spoken again."""
        for until, number, text in self._announcements:
            if until > self.engine.clock.real_time:
                yield Element(self.engine.scene, "status", text, number)
