"""The window port. The base class is the null back end: a size and a clipboard, with no GL."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from coir.core.inbox import Inbox
from coir.core.kinds import Color, Vector
from coir.platform.loop import Loop, PacedLoop
from coir.platform.messages import WindowResized

Size = tuple[int, int]


class WindowSettings(NamedTuple):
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

    still_frames = 0
    """How many frames in a row need not have been shown."""

    _native: Any
    """The engine's own window, which every back end with one on screen has."""

    def __init__(self, settings: WindowSettings, inbox: Inbox) -> None:
        self.pixels = settings.size
        self._settings = settings
        self._inbox = inbox
        self._clipboard = ""
        self.while_blocked: Callable[[], object] = bool
        """Is called many times a second for as long as the system keeps `poll` from returning."""
        self.on_logout: Callable[[], object] = bool
        """Is called when the system is about to end the process, with no frame to follow."""

    @property
    def up_to_date(self) -> bool:
        """A picture is shown a few times, since a driver follows a new size late."""
        return self.still_frames > 3

    def apply(self, settings: WindowSettings) -> None:
        """Takes on new settings. A new size is announced through the inbox."""
        if settings.size != self._settings.size:
            self._resized(settings.size)
        self._settings = settings

    def poll(self) -> None:
        """Puts all that has happened since the last call in the inbox."""

    def loop(self, frame_rate: Callable[[], float]) -> Loop:
        """The loop that runs a game in this window in real time."""
        return PacedLoop(frame_rate)

    def make_current(self) -> None:
        """Directs GL calls to this window's context."""

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """The same, for the renderer's calls outside a frame's drawing."""
        self.make_current()
        yield

    def present(self) -> None:
        """Shows the default framebuffer, unless the window is `up_to_date`."""

    @property
    def handle(self) -> Any:
        """On screen: the HWND on Windows, and the NSWindow on macOS."""
        return self._native._hwnd if sys.platform == "win32" else self._native._nswindow.ptr

    @property
    def location(self) -> tuple[int, int]:
        """On screen: where its top left is."""
        x, y = self._native.get_location()
        return x, y

    def set_visible(self, visible: bool) -> None:
        """On screen."""
        self._native.set_visible(visible)

    def read_clipboard(self) -> str:
        return self._clipboard

    def write_clipboard(self, text: str) -> None:
        self._clipboard = text

    def close(self) -> None:
        """Gives back the window and its context."""

    def _note_size(self) -> None:
        """For a back end with a window of its own."""
        self._resized(self._native.get_framebuffer_size())

    def _resized(self, pixels: Size) -> None:
        if pixels != self.pixels and min(pixels) > 0:
            self.pixels = pixels
            self._inbox.put(WindowResized(pixels))


class HostedView(NamedTuple):
    """Where Coir's picture lies in a host's window, and how to have it painted."""

    pixels: Size
    design: Vector
    box: tuple[int, int, int, int]
    """The design area's left, bottom, width and height, in pixels."""
    background: Color
    paint: Callable[[int, bool], object]
    """Takes the host's framebuffer, and whether to paint over what it holds instead of the background."""


class Host(Window, ABC):
    """A window in which another engine draws too, and calls for Coir's picture in its turn."""

    @abstractmethod
    def place(self, picture: HostedView) -> None: ...

    @abstractmethod
    def advance(self, time: float) -> None:
        """Ends a frame at that game time."""

    @abstractmethod
    def capture(self) -> bytes:
        """Draws both engines' nodes now, and returns RGBA with the bottom row first."""
