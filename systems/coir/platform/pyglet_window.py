"""The pyglet back end, for 2.1 and 1.5. Nothing else imports pyglet's windows."""

import math
import sys
from dataclasses import replace
from functools import partial
from typing import Any

import pyglet

from coir.core.errors import PlatformError
from coir.core.inbox import Inbox
from coir.platform.pyglet_events import PygletEvents
from coir.platform.pyglet_pads import PygletPads
from coir.platform.window import Size, Window, WindowSettings, has_display

SCREEN_SHARE = 0.85
"""Leaves room for a title bar and a task bar."""

_MODERN = not pyglet.version.startswith("1.")
_DRIVER_REMEDY = (
    "Coir needs OpenGL 3.3: update the graphics driver, or check DISPLAY. On Debian or Ubuntu, install "
    "libegl1, libgl1, libglu1-mesa, libglx-mesa0 and libgl1-mesa-dri."
)


class PygletWindow(Window):
    def __init__(self, settings: WindowSettings, inbox: Inbox) -> None:
        super().__init__(settings, inbox)
        self.on_screen = not settings.offscreen
        if self.on_screen and not has_display():
            raise PlatformError("There is no display to open a window on", "Set DISPLAY, or run --headless.")
        try:
            self._native = self._open(settings)
        except Exception as error:  # pyglet has a different class for each platform and stage.
            raise PlatformError(f"OpenGL could not be started ({error})", _DRIVER_REMEDY) from error
        self.gl = pyglet.gl
        self._pads = PygletPads(inbox) if self.on_screen and _MODERN else None
        self._x11_clipboard = None
        if self.on_screen and _MODERN and sys.platform == "linux":
            from coir.platform.x11_clipboard import X11Clipboard
            from coir.platform.x11_keys import read_key

            self._x11_clipboard = X11Clipboard(self._native)
            self._native._event_text_symbol = partial(read_key, self._native)
        if self.on_screen:
            self._handlers = PygletEvents(self._native, inbox)  # pyglet keeps only a weak reference.
            self._native.push_handlers(self._handlers)
            self._native.set_minimum_size(64, 64)
            self._settings = replace(settings, fullscreen=False)
            self.apply(settings)
            self.pixels = self._native.get_framebuffer_size()

    def _open(self, settings: WindowSettings) -> Any:
        # pyglet reads these once, when its GL and window modules are first imported.
        pyglet.options["debug_gl"] = False
        pyglet.options["shadow_window"] = False
        if "pyglet.gl" not in sys.modules:
            pyglet.options["headless"] = not has_display()
        if _MODERN:
            pyglet.options["dpi_scaling"] = "scaled"
        config = pyglet.gl.Config(
            major_version=3, minor_version=3, forward_compatible=True, double_buffer=True
        )

        class Native(pyglet.window.Window):  # type: ignore[misc]
            """Without the shader that pyglet would compile for drawing of its own."""

            projection = view = None

            def _create_projection(self) -> None:
                pass

        if settings.offscreen:
            return Native(1, 1, visible=False, vsync=False, config=config)
        return Native(
            *_fitted(settings),
            caption=settings.title,
            resizable=settings.resizable,
            vsync=settings.vsync,
            config=config,
        )

    def apply(self, settings: WindowSettings) -> None:
        if not self.on_screen:
            super().apply(settings)
            return
        before, self._settings = self._settings, settings
        self.make_current()
        self._native.set_caption(settings.title)
        self._native.set_vsync(settings.vsync)
        if settings.fullscreen != before.fullscreen:
            self._native.set_fullscreen(settings.fullscreen)
            if self._x11_clipboard:
                self._x11_clipboard.reclaim()
        if not settings.fullscreen and (settings.size != before.size or before.fullscreen):
            # X11 alone takes pixels here, where the other platforms take points.
            scale = self._native.scale if _MODERN and sys.platform == "linux" else 1
            self._native.set_size(*(round(side * scale) for side in _fitted(settings)))

    def poll(self) -> None:
        if self.on_screen:
            if self._pads:
                self._pads.poll()
            self._native.dispatch_events()
            if self._x11_clipboard:
                self._x11_clipboard.serve()
            self._resized(self._native.get_framebuffer_size())

    def make_current(self) -> None:
        if self.gl.current_context is not self._native.context:
            self._native.switch_to()

    def present(self) -> None:
        self._native.flip()

    def read_clipboard(self) -> str:
        if self._x11_clipboard:
            return self._x11_clipboard.read()
        return str(self._native.get_clipboard_text()) if self.on_screen and _MODERN else self._clipboard

    def write_clipboard(self, text: str) -> None:
        self._clipboard = text
        if self._x11_clipboard:
            self._x11_clipboard.write(text)
        elif self.on_screen and _MODERN:
            self._native.set_clipboard_text(text)

    def close(self) -> None:
        if self._pads:
            self._pads.close()
        self._native.close()


def _fitted(settings: WindowSettings) -> Size:
    width, height = settings.size
    if not settings.shrink_to_fit:
        return width, height
    screen = getattr(pyglet, "display" if _MODERN else "canvas").get_display().get_default_screen()
    pixels_per_point = screen.get_scale() if _MODERN and sys.platform != "darwin" else 1
    share = SCREEN_SHARE / pixels_per_point
    shrink = min(screen.width * share / width, screen.height * share / height, 1)
    if (steps := math.gcd(width, height)) * shrink >= 10:  # The very same shape leaves no sliver of a bar.
        shrink = math.floor(steps * shrink) / steps
    return round(width * shrink), round(height * shrink)
