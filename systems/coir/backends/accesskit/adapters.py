"""AccessKit's adapter for each platform: AT-SPI, UI Automation or NSAccessibility."""

import sys
import threading
from collections.abc import Callable
from typing import Any

import accesskit

from coir.platform.window import Window

CLOSE_SECONDS = 1


class Adapter:
    """`on_request` can be called on any thread."""

    def __init__(self, window: Window, on_request: Callable[[Any], None]) -> None:
        self.session = 0
        """Increases whenever the desktop starts or stops asking for the tree. Each session needs it whole."""
        self.connected = False
        self._native: Any = None
        if sys.platform == "darwin":
            self._native = accesskit.macos.SubclassingAdapter.for_window(
                window.handle, self._activate, on_request
            )
        elif sys.platform == "win32":
            window.set_visible(False)  # AccessKit refuses a window that is shown.
            self._native = accesskit.windows.SubclassingAdapter(window.handle, self._activate, on_request)
            window.set_visible(True)
        else:
            self._native = accesskit.unix.Adapter(self._activate, on_request, self._deactivate)

    def update(self, session: int, update: Any) -> None:
        self._call(session, "update_if_active", lambda: update)

    def follow_window(self, session: int, focused: bool, x: int, y: int, width: int, height: int) -> None:
        """On Windows, AccessKit follows the window by itself."""
        if sys.platform == "darwin":
            self._call(session, "update_view_focus_state", focused)
        elif sys.platform != "win32":
            box = accesskit.Rect(x, y, x + width, y + height)
            self._call(session, "set_root_window_bounds", box, box)
            self._call(session, "update_window_focus_state", focused)

    def close(self) -> None:
        """Waits for the calls that are under way, since one that outlived Python would abort the process."""
        self._native, done = None, threading.Event()
        if self.connected:
            _on_accesskit_thread(done.set)
            done.wait(CLOSE_SECONDS)

    def _activate(self) -> None:
        self.session += 1
        self.connected = True

    def _deactivate(self) -> None:
        self.connected = False
        self.session += 1

    def _call(self, session: int, method: str, *args: object) -> None:
        def call() -> None:
            if (
                session == self.session
                and (native := self._native)
                and (events := getattr(native, method)(*args))
            ):
                events.raise_events()

        _on_accesskit_thread(call)


def _on_accesskit_thread(call: Callable[[], None]) -> None:
    """Over AT-SPI, runs `call` on AccessKit's own thread, or not at all if there is no screen reader.

    That thread calls Python with its tree locked, as when a reader moves a caret, and AccessKit's methods
    wait for the same lock with the GIL held. Called from any other thread, they sometimes deadlock.
    The only way onto that thread is to make a new adapter, whose activation handler runs there. That handler
    returns no tree, so screen readers never see the adapter.
    """
    if sys.platform in ("darwin", "win32"):
        call()
    else:
        accesskit.unix.Adapter(call, lambda _: None, lambda: None)
