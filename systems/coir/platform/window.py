"""The window port. The base class is the null back end: a size and a clipboard, with no GL."""

import os
import sys
from dataclasses import dataclass
from typing import Any

from coir.core.inbox import Inbox
from coir.platform.messages import WindowResized

Size = tuple[int, int]


@dataclass(frozen=True, slots=True)
class WindowSettings:
    size: Size
    """In points. A HiDPI screen gives each point several pixels; offscreen, a point is a pixel."""
    title: str
    fullscreen: bool
    vsync: bool
    resizable: bool
    shrink_to_fit: bool
    """Whether a window larger than the screen opens smaller, in the same shape."""
    offscreen: bool


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY"))


class Window:
    gl: Any = None
    """The OpenGL functions and constants, or None where nothing can be drawn."""

    on_screen = False

    def __init__(self, settings: WindowSettings, inbox: Inbox) -> None:
        self.pixels = settings.size
        self._settings = settings
        self._inbox = inbox
        self._clipboard = ""

    def apply(self, settings: WindowSettings) -> None:
        """Takes on new settings. A new size is announced through the inbox."""
        if settings.size != self._settings.size:
            self._resized(settings.size)
        self._settings = settings

    def poll(self) -> None:
        """Puts all that has happened since the last call in the inbox."""

    def make_current(self) -> None:
        """Directs GL calls to this window's context."""

    def present(self) -> None:
        """Shows the default framebuffer."""

    def read_clipboard(self) -> str:
        return self._clipboard

    def write_clipboard(self, text: str) -> None:
        self._clipboard = text

    def close(self) -> None:
        """Gives back the window and its context."""

    def _resized(self, pixels: Size) -> None:
        if pixels != self.pixels and min(pixels) > 0:
            self.pixels = pixels
            self._inbox.put(WindowResized(pixels))
