"""The pyglet back end, for 2.1 and 1.5."""

import math
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import pyglet

from coir.backends.desktop.loops import PacedLoop, Pacer
from coir.backends.pyglet.base import PygletBase
from coir.backends.pyglet.event_loop import EventLoop
from coir.backends.pyglet.events import PygletEvents
from coir.backends.pyglet.pads import PygletPads
from coir.backends.pyglet.utf16 import code_units, whole_characters
from coir.core.errors import PlatformError
from coir.core.inbox import Inbox
from coir.platform.loop import FrameCallback, Loop
from coir.platform.window import Size, WindowSettings

SCREEN_SHARE = 0.85
"""How much of the screen a window may fill. The rest is left for a title bar and a task bar."""

MODERN = not pyglet.version.startswith("1.")
_DRIVER_REMEDY = "Coir needs OpenGL 3.3: update the graphics driver."
_LINUX_REMEDY = (
    "Coir needs OpenGL 3.3: update the graphics driver, or check DISPLAY. On Debian or Ubuntu, install "
    "libegl1, libgl1, libglu1-mesa, libglx-mesa0 and libgl1-mesa-dri."
)


@contextmanager
def starting_gl(settings: WindowSettings) -> Iterator[None]:
    """Sets pyglet's options, which its GL and window modules read on import. A failure is a PlatformError."""
    if not (settings.offscreen or _has_display()):
        raise PlatformError("There is no display to open a window on", "Set DISPLAY, or run --headless.")
    pyglet.options["debug_gl"] = False
    pyglet.options["shadow_window"] = False
    if "pyglet.gl" not in sys.modules:
        pyglet.options["headless"] = not _has_display()
    if MODERN:
        pyglet.options["dpi_scaling"] = "scaled"
    try:
        if sys.platform == "darwin":
            from coir.backends.pyglet.cocoa_loop import application

            loop = application().pyglet_loop
            if not settings.offscreen:
                loop.start()
        yield
    except Exception as error:  # pyglet has a different class for each platform and stage.
        remedy = _LINUX_REMEDY if sys.platform == "linux" else _DRIVER_REMEDY
        raise PlatformError(f"OpenGL could not be started ({error})", remedy) from error


class PygletWindow(PygletBase):
    def __init__(self, settings: WindowSettings, inbox: Inbox) -> None:
        super().__init__(settings, inbox)
        self.on_screen = not settings.offscreen
        with starting_gl(settings):
            if self.on_screen:
                options = {
                    "caption": settings.title,
                    "resizable": settings.resizable,
                    "vsync": settings.vsync,
                }
                self.native = self._open(_size_on_screen(settings), **options)
            else:
                self.native = self._open((1, 1), visible=False, vsync=False)
        self.gl = pyglet.gl
        self._handlers, self._loop = self._make_handlers_and_loop()  # pyglet refers to handlers only weakly.
        self._close_after_run = False
        self._pads = PygletPads(inbox) if self.on_screen and MODERN else None
        self._x11_clipboard = None
        if self.on_screen and sys.platform == "linux":
            from coir.backends.pyglet.x11_clipboard import X11Clipboard
            from coir.backends.pyglet.x11_keys import read_key

            self._x11_clipboard = X11Clipboard(self.native) if MODERN else None
            self.native._event_text_symbol = partial(read_key, self.native)
        if self.on_screen:
            self._listen()
            # pyglet would queue each message that comes outside `dispatch_events`, and tell Windows that it
            # was handled. A repaint is then sent again without end.
            self.native.dispatch_pending_events()
            self.native._enable_event_queue = False
            self.native.set_minimum_size(64, 64)
            self._settings = settings._replace(fullscreen=False)
            self.apply(settings)
            self.pixels = self.native.get_framebuffer_size()

    def _open(self, size: Size, **options: Any) -> Any:
        config = pyglet.gl.Config(
            major_version=3, minor_version=3, forward_compatible=True, double_buffer=True
        )

        class Native(pyglet.window.Window):  # type: ignore[misc]
            """Skips the shader that pyglet would compile for its own drawing."""

            projection = view = None

            def _create_projection(self) -> None:
                pass

        window_class: type = Native
        if self.on_screen and sys.platform == "win32":
            from coir.backends.pyglet.win32_loop import with_logout_handler

            window_class = with_logout_handler(Native, lambda: self.on_logout())
        native = window_class(*size, config=config, **options)
        # Windows gives whichever OpenGL version it has, which is 1.1 without a graphics driver.
        if not native.context.get_info().have_version(3, 3):
            native.close()
            raise PlatformError("the driver has an older version")
        return native

    def _make_handlers_and_loop(self) -> tuple[PygletEvents, EventLoop]:
        if self.on_screen and sys.platform == "win32":
            from coir.backends.pyglet.win32_loop import Win32Loop

            return PygletEvents(self, self._inbox), Win32Loop(self._dispatch, self.handle)
        if self.on_screen and sys.platform == "darwin":
            from coir.backends.pyglet.cocoa_events import CocoaEvents
            from coir.backends.pyglet.cocoa_loop import CocoaLoop

            return CocoaEvents(self, self._inbox), CocoaLoop(self._dispatch, lambda: self.on_logout())
        return PygletEvents(self, self._inbox), EventLoop(self._dispatch)

    def _listen(self) -> None:
        self.native.push_handlers(self._handlers)
        self.native.push_handlers(on_expose=lambda: setattr(self, "still_frames", 0))

    def apply(self, settings: WindowSettings) -> None:
        if not self.on_screen:
            super().apply(settings)
            return
        before, self._settings = self._settings, settings
        self.make_current()
        self.native.set_caption(settings.title)
        self.native.set_vsync(settings.vsync)
        if settings.fullscreen != before.fullscreen:
            self.native.set_fullscreen(settings.fullscreen)
            if self._x11_clipboard:
                self._x11_clipboard.reclaim()
        if sys.platform == "win32":  # Outside full screen, pyglet leaves the swap interval at 0.
            self.native.context.set_vsync(settings.vsync)
        if not settings.fullscreen and (settings.size != before.size or before.fullscreen):
            # X11 alone takes pixels here, where the other platforms take points.
            scale = self.native.scale if MODERN and sys.platform == "linux" else 1
            self.native.set_size(*(round(side * scale) for side in _size_on_screen(settings)))

    def poll(self) -> None:
        if self.on_screen:
            if self._pads:
                self._pads.find()
            self._loop.poll(self.while_blocked)
            if self._x11_clipboard:
                self._x11_clipboard.serve()
            self.update_size()

    def loop(self, frame_rate: Callable[[], float]) -> Loop:
        return PacedLoop(frame_rate, self._run_frames)

    def _run_frames(self, frame: FrameCallback, pacer: Pacer) -> None:
        try:
            self._loop.run(frame, pacer)
        finally:
            if self._close_after_run:
                self.native.close()

    def _dispatch(self) -> None:
        if not self._close_after_run:
            if self._pads:
                self._pads.read()
            self.native.dispatch_events()

    def present(self) -> None:
        if not self.up_to_date:
            # On Windows, the window's own method waits for vsync a second time in some versions of pyglet.
            (self.native.context if sys.platform == "win32" else self.native).flip()

    def read_clipboard(self) -> str:
        if self._x11_clipboard:
            return self._x11_clipboard.read()
        if self.on_screen and MODERN:
            return whole_characters(self.native.get_clipboard_text())
        return self._clipboard

    def write_clipboard(self, text: str) -> None:
        self._clipboard = text = whole_characters(text)
        if self._x11_clipboard:
            self._x11_clipboard.write(text)
        elif self.on_screen and MODERN:
            # On Windows, pyglet copies 16 bits for each character.
            self.native.set_clipboard_text(code_units(text) if sys.platform == "win32" else text)

    def close(self) -> None:
        if self._pads:
            self._pads.close()
        # The system may be inside one of the window's own callbacks, which closing it would free.
        self._close_after_run = self._loop.is_running
        if not self._close_after_run:
            self.native.close()


def _has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY"))


def _size_on_screen(settings: WindowSettings) -> Size:
    width, height = settings.size
    if not settings.shrink_to_fit:
        return width, height
    screen = getattr(pyglet, "display" if MODERN else "canvas").get_display().get_default_screen()
    pixels_per_point = screen.get_scale() if MODERN and sys.platform != "darwin" else 1
    share = SCREEN_SHARE / pixels_per_point
    shrink = min(screen.width * share / width, screen.height * share / height, 1)
    if (steps := math.gcd(width, height)) * shrink >= 10:  # An exact aspect ratio avoids a thin black bar.
        shrink = math.floor(steps * shrink) / steps
    return round(width * shrink), round(height * shrink)
