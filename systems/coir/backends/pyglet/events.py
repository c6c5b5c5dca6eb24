"""Turns pyglet's window events into inbox messages."""

import sys
from typing import Any

import pyglet

from coir.backends.pyglet.base import PygletBase
from coir.backends.pyglet.utf16 import whole_characters
from coir.core.inbox import Inbox
from coir.core.kinds import Vector
from coir.platform.keys import MODIFIERS
from coir.platform.messages import (
    CloseRequested,
    EnteredBackground,
    EnteredForeground,
    FocusChanged,
    RawHover,
    RawKey,
    RawText,
    RawTouch,
    RawWheel,
)

_LEFT = 1
_BUTTON_RISE = int(sys.platform == "linux" and pyglet.version.startswith("1."))
"""On X11, pyglet 1.5 puts a button or the wheel one row above the pointer."""
_BUTTON_KEYS = {2: "mouse_middle", 4: "mouse_right"}
BUTTONS = _LEFT, *_BUTTON_KEYS
# X11 names a keypad key after what it does with Num Lock off.
_KEYPAD = ("insert", "end", "down", "page_down", "left", "begin", "right", "home", "up", "page_up")
_RENAMED = {
    **{f"num_{name}": f"num_{digit}" for digit, name in enumerate(_KEYPAD)},
    "num_next": "num_3",
    "num_prior": "num_9",
    "num_delete": "num_decimal",
    "loption": "lalt",
    "roption": "ralt",
    "lwindows": "lcommand",
    "rwindows": "rcommand",
    "return": "enter",
    "quoteleft": "grave",
}


class PygletEvents:
    """The left button is finger 0. Returning True keeps pyglet from closing the window by itself."""

    def __init__(self, window: PygletBase, inbox: Inbox) -> None:
        self._window, self._native, self._put = window, window.native, inbox.put
        self._half_character = ""
        self._hidden = False
        self._down: dict[str, None] = {}

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> Any:
        if button == _LEFT:
            self._put(RawTouch("down", 0, self._button_pixel(x, y)))
        elif button in _BUTTON_KEYS:
            self._put(RawKey(_BUTTON_KEYS[button], down=True))

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> Any:
        if button == _LEFT:
            self._put(RawTouch("up", 0, self._button_pixel(x, y)))
        elif button in _BUTTON_KEYS:
            self._put(RawKey(_BUTTON_KEYS[button], down=False))

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> Any:
        pixel = self._pixel(x, y)
        self._put(RawTouch("move", 0, pixel) if buttons & _LEFT else RawHover(pixel))

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> Any:
        self._put(RawHover(self._pixel(x, y)))

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> Any:
        self._put(RawWheel(self._button_pixel(x, y), (across, up)))

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        """macOS sends no release while Command is held, so a key pressed with it is released at once."""
        if symbol is not None:
            self._down[key := _key(symbol)] = None
            self._put(RawKey(key, down=True))
            if modifiers & pyglet.window.key.MOD_COMMAND and key not in MODIFIERS:
                self._release(key)
        return True

    def on_key_release(self, symbol: int | None, modifiers: int) -> None:
        if symbol in (pyglet.window.key.LCOMMAND, pyglet.window.key.RCOMMAND):
            for key in [key for key in self._down if key not in MODIFIERS]:
                self._release(key)  # It may have been let go while Command was held.
        if symbol is not None:
            self._release(_key(symbol))

    def on_text(self, text: str) -> Any:
        # Windows delivers an emoji as two surrogate halves.
        text, self._half_character = self._half_character + text, ""
        if "\ud800" <= text[-1:] <= "\udbff":
            text, self._half_character = text[:-1], text[-1]
        text = whole_characters(text)
        if text >= " " and text != "\x7f":
            self._put(RawText(text))

    def on_activate(self) -> None:
        self._put(FocusChanged(focused=True))

    def on_deactivate(self) -> None:
        # X11 sends no release for a key let go elsewhere, and pyglet would take its next press for a repeat.
        getattr(self._native, "pressed_keys", set()).clear()
        self._down.clear()
        self._put(FocusChanged(focused=False))

    def on_hide(self) -> None:
        if not self._hidden:
            self._put(EnteredBackground())
        self._hidden = True

    def on_show(self) -> None:
        if self._hidden:
            self._put(EnteredForeground())
        self._hidden = False

    def on_resize(self, width: int, height: int) -> bool:
        """pyglet would update its own projection, which upsets the renderer's buffer or viewport."""
        return True

    _on_internal_resize = on_resize

    def on_close(self) -> bool:
        self._put(CloseRequested())
        return True

    def _release(self, key: str) -> None:
        self._down.pop(key, None)
        self._put(RawKey(key, down=False))

    def _button_pixel(self, x: float, y: float) -> Vector:
        return self._pixel(x, y - _BUTTON_RISE)

    def _pixel(self, x: float, y: float) -> Vector:
        """The centre of the pixel under the pointer."""
        # The position refers to the window's present size, so a new size is announced before it.
        ratio = self._window.update_size()[0] / self._native.get_size()[0]
        return (x + 0.5) * ratio, (y + 0.5) * ratio


def _key(symbol: int) -> str:
    name: str = pyglet.window.key.symbol_string(symbol).lstrip("_").lower()
    return _RENAMED.get(name, name)
