"""Coir as one Layer of a cocos2d game, which keeps its own window, scenes and loop."""

from abc import ABC, abstractmethod
from typing import Protocol

from cocos.director import director

from coir.backends.cocos2d.host import CocosHost, RootLayer
from coir.backends.pyglet.events import BUTTONS, PygletEvents
from coir.backends.window_choice import director_is_open
from coir.core.errors import PlatformError
from coir.core.inbox import Inbox
from coir.core.kinds import Vector
from coir.platform.window import HostedView, Size, WindowSettings


def design_size() -> Size:
    if not director_is_open():
        raise PlatformError("cocos2d's Director has no window yet", "Call director.init() first.")
    if CocosHost.in_use:
        raise PlatformError(
            "Coir runs in this Director already", "Add that one layer to each of your scenes."
        )
    width, height = director.get_window_size()
    return width, height


class GuestWindow(CocosHost):
    def __init__(self, settings: WindowSettings, inbox: Inbox) -> None:
        super().__init__(settings, inbox)
        self.native = director.window
        self._acquire_director()
        self.pixels = self.native.get_framebuffer_size()

    def apply(self, settings: WindowSettings) -> None:
        """Does nothing, since the cocos2d game owns the window."""

    def poll(self) -> None:
        self.update_size()

    def place(self, picture: HostedView) -> None:
        self._picture = picture

    def advance(self, time: float) -> None:
        """Does nothing, since the Director decides when to draw."""

    def close(self) -> None:
        self._release_director()


class InputFilter(Protocol):
    """Decides which input Coir consumes, so that the layers below it do not receive it."""

    def hover(self, pixel: Vector) -> bool: ...
    def press(self) -> bool:
        """Whether Coir consumes the key, button or turn of the wheel that was just put in the inbox."""

    def text(self) -> bool:
        """Whether Coir wants what the last key types."""


class GuestLayer(RootLayer, ABC):
    """cocos2d's clock steps this layer. It is closed while the window still has its GL context."""

    def __init__(self, window: GuestWindow, inbox: Inbox, input_filter: InputFilter) -> None:
        super().__init__(window, SharedEvents(window, inbox, input_filter))
        self.schedule(self.step)
        native, close_native = director.window, director.window.close

        def close() -> None:  # pyglet's own event comes after the context is destroyed.
            if self.in_frame():
                self.end_game()
                return
            try:
                self.close()
            finally:
                close_native()

        native.close = close

    @abstractmethod
    def step(self, dt: float) -> None: ...

    @abstractmethod
    def in_frame(self) -> bool: ...

    @abstractmethod
    def close(self) -> None: ...

    def end_game(self) -> None:
        director.terminate_app = True


class SharedEvents(PygletEvents):
    """Coir receives all input, and the layers below get what it leaves. Returning True stops an event."""

    def __init__(self, window: GuestWindow, inbox: Inbox, input_filter: InputFilter) -> None:
        super().__init__(window, inbox)
        self._input_filter = input_filter
        self._buttons = 0
        """A mask of the buttons whose press Coir consumed."""
        self._key_consumed = False

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> bool:
        super().on_mouse_press(x, y, button, modifiers)
        consumed = button in BUTTONS and self._input_filter.press()
        self._buttons = self._buttons | button if consumed else self._buttons & ~button
        return consumed

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> bool:
        super().on_mouse_release(x, y, button, modifiers)
        return bool(self._buttons & button)

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> bool:
        super().on_mouse_drag(x, y, dx, dy, buttons, modifiers)
        return bool(self._buttons & buttons)

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> bool:
        super().on_mouse_motion(x, y, dx, dy)
        return self._input_filter.hover(self._pixel(x, y))

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> bool:
        super().on_mouse_scroll(x, y, across, up)
        return self._input_filter.press()

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        super().on_key_press(symbol, modifiers)
        self._key_consumed = self._input_filter.press()
        return self._key_consumed

    def on_text(self, text: str) -> bool:
        if self._input_filter.text():
            super().on_text(text)
        return self._key_consumed

    def on_text_motion(self, motion: int) -> bool:
        return self._key_consumed

    on_text_motion_select = on_text_motion

    def on_resize(self, width: int, height: int) -> bool:
        return False

    def on_close(self) -> bool:
        """The cocos2d game handles closing, as it does resizing."""
        return False
