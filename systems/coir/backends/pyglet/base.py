"""What every back end that runs on a pyglet window shares, whether Coir or cocos2d opened that window."""

import sys
from typing import Any

import pyglet

from coir.platform.window import Size, Window


class PygletBase(Window):
    native: Any
    """pyglet's window."""

    @property
    def handle(self) -> Any:
        if sys.platform == "win32":
            return self.native._hwnd
        return self.native._nswindow.ptr if sys.platform == "darwin" else None

    @property
    def location(self) -> tuple[int, int]:
        x, y = self.native.get_location() if self.on_screen else (0, 0)
        return x, y

    def set_visible(self, visible: bool) -> None:
        if self.on_screen:
            self.native.set_visible(visible)

    def make_current(self) -> None:
        if pyglet.gl.current_context is not self.native.context:
            self.native.switch_to()

    def update_size(self) -> Size:
        """Returns the framebuffer's size, and announces it if it has changed."""
        self._resized(self.native.get_framebuffer_size())
        return self.pixels
