"""The clipboard on X11, where the program that copied a text hands it to each one that pastes.

pyglet 2.1 falls short in three ways: `dispatch_events` never answers those requests, an answer cuts
non-ASCII text short, and a paste waits for ever on a program that is not answering.
"""

import time
from ctypes import byref, string_at
from typing import Any

from pyglet.libs.x11 import xlib

PASTE_TIMEOUT = 1.0
"""Seconds that a paste waits for the other program."""


class X11Clipboard:
    def __init__(self, native: Any) -> None:
        self._native = native
        self._event = xlib.XEvent()

    def serve(self) -> None:
        """Answers other programs, and notices when one of them has copied something newer."""
        if self._native._clipboard_str is None:
            return
        while self._next(xlib.SelectionRequest):
            self._native.dispatch_platform_event(self._event)
            xlib.XFlush(self._native._x_display)
        while self._next(xlib.SelectionClear):
            self._native.dispatch_platform_event(self._event)

    def read(self) -> str:
        """Returns an empty text if the clipboard holds none, or if its owner does not answer."""
        native = self._native
        self.serve()
        if native._clipboard_str is not None:
            return str(native._clipboard_str)
        while self._next(xlib.SelectionNotify):
            pass  # A late answer to an earlier paste.
        clipboard, utf8 = native._clipboard_atom, native._utf8_atom
        xlib.XConvertSelection(
            native._x_display, clipboard, utf8, clipboard, native._window, xlib.CurrentTime
        )
        deadline = time.monotonic() + PASTE_TIMEOUT
        while not self._next(xlib.SelectionNotify):
            if time.monotonic() > deadline:
                return ""
            time.sleep(0.002)
        if not self._event.xselection.property:
            return ""
        data, size, kind = native.get_single_property(native._window, clipboard, utf8)
        text = string_at(data, size) if data and kind == utf8 else b""
        xlib.XFree(data)
        return text.decode(errors="replace")

    def write(self, text: str) -> None:
        self._native.set_clipboard_text(_MeasuredInBytes(text))

    def reclaim(self) -> None:
        """Offers the copied text again after the window is recreated, as it is for full screen."""
        if self._native._clipboard_str is not None:
            self.write(self._native._clipboard_str)

    def _next(self, kind: int) -> bool:
        native = self._native
        return bool(xlib.XCheckTypedWindowEvent(native._x_display, native._window, kind, byref(self._event)))


class _MeasuredInBytes(str):
    """pyglet sends `len(text)` bytes of UTF-8."""

    def __len__(self) -> int:
        return len(self.encode())
