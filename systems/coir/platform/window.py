"""The window port. The base class is the null back end: a size and a clipboard, with no GL."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from coir.core.factory import Factory
from coir.core.inbox import Inbox
from coir.core.kinds import Color, Vector
from coir.platform.loop import Loop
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


class Window:
    """A back end overrides the public methods, puts messages in `_inbox`, and calls `_resized`."""

    gl: Any = None
    """The OpenGL functions and constants, or None where nothing can be drawn."""

    on_screen = False

    still_frames = 0
    """How many frames in a row drew the same picture. A back end resets it to get a repaint."""

    def __init__(self, settings: WindowSettings, inbox: Inbox) -> None:
        self.pixels = settings.size
        self._settings = settings
        self._inbox = inbox
        self._clipboard = ""
        self.while_blocked: Callable[[], object] = lambda: None
        """The back end calls this many times a second while the system keeps `poll` from returning."""
        self.on_logout: Callable[[], object] = lambda: None
        """The back end calls this when the system is about to end the process, with no frame to follow."""

    @property
    def up_to_date(self) -> bool:
        """Whether `present` can be skipped. A picture is presented a few times, since drivers resize late."""
        return self.still_frames > 3

    @property
    def handle(self) -> Any:
        """The operating system's window, for screen readers: an HWND on Windows, and an NSWindow on macOS."""
        return None

    @property
    def location(self) -> tuple[int, int]:
        """The position of the window's top left corner on the screen."""
        return 0, 0

    def apply(self, settings: WindowSettings) -> None:
        """Changes the window's settings. A new size is announced through the inbox."""
        if settings.size != self._settings.size:
            self._resized(settings.size)
        self._settings = settings

    def poll(self) -> None:
        """Puts all that has happened since the last call in the inbox."""

    def loop(self, frame_rate: Callable[[], float]) -> Loop | None:
        """The real-time loop that this window needs, or None if one that sleeps between frames will do."""
        return None

    def make_current(self) -> None:
        """Directs GL calls to this window's context."""

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """Allows GL calls outside a frame's drawing. A host then restores its state."""
        self.make_current()
        yield

    def present(self) -> None:
        """Shows the default framebuffer, unless the window is `up_to_date`."""

    def set_visible(self, visible: bool) -> None:
        """Shows or hides a window that is on screen."""

    def read_clipboard(self) -> str:
        return self._clipboard

    def write_clipboard(self, text: str) -> None:
        self._clipboard = text

    def close(self) -> None:
        """Releases the window and its context."""

    def _resized(self, pixels: Size) -> None:
        """Announces the framebuffer's size if it has changed. A minimised window's size of 0 is ignored."""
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
    """Is given the host's framebuffer, and whether to paint over its contents instead of the background."""


class Host(Window, ABC):
    """A window that another engine draws in too. That engine decides when Coir's picture is painted."""

    @abstractmethod
    def place(self, picture: HostedView) -> None:
        """Is called at the start, and whenever the viewport or the background changes."""

    @abstractmethod
    def advance(self, time: float) -> None:
        """Ends a frame at that game time."""

    @abstractmethod
    def capture(self) -> bytes:
        """Draws both engines' nodes now, and returns RGBA with the bottom row first."""


BACKENDS: Factory[Window] = Factory("back end")
"""What `app.backend` can name. Each maker is given the WindowSettings and the engine's inbox."""
BACKENDS.register("auto", "coir.backends.window_choice:open_best")
BACKENDS.register("pyglet", "coir.backends.pyglet.window:PygletWindow")
BACKENDS.register("cocos2d", "coir.backends.window_choice:open_cocos2d")
