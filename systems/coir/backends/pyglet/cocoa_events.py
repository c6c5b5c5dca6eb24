"""Reads keys and the wheel on macOS as they are read on other systems.

pyglet names a key after what it types, so a key that is let go after Shift never comes up, and one that types
no ASCII character has no name.
"""

from typing import Any

from pyglet.libs.darwin import cocoapy, quartzkey
from pyglet.window import key

from coir.backends.pyglet.cocoa_loop import application
from coir.backends.pyglet.events import PygletEvents

_QWERTY = {getattr(quartzkey, f"QZ_{letter}"): ord(letter) for letter in "abcdefghijklmnopqrstuvwxyz"}


class CocoaEvents(PygletEvents):
    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        super().on_key_press(_current_key(symbol), modifiers)
        if symbol == key.CAPSLOCK:  # It comes as a press when it is switched on, and as a release when off.
            super().on_key_release(symbol, modifiers)
        return True

    def on_key_release(self, symbol: int | None, modifiers: int) -> None:
        if symbol == key.CAPSLOCK:
            super().on_key_press(symbol, modifiers)
        super().on_key_release(_current_key(symbol), modifiers)

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> Any:
        """On macOS, pyglet's positive directions are left and down."""
        super().on_mouse_scroll(x, y, -across, -up)


def _current_key(symbol: int | None) -> int | None:
    """The key's symbol, ignoring modifiers. A non-Latin letter gets the QWERTY letter at its position."""
    event = application().native.currentEvent()
    if not event or event.type() not in (cocoapy.NSKeyDown, cocoapy.NSKeyUp):
        return symbol
    if (code := event.keyCode()) in quartzkey.keymap:
        return symbol
    plain, shifted = (_symbol_with(event, held) for held in (0, cocoapy.NSShiftKeyMask))
    if ord("0") <= shifted <= ord("9"):  # French keyboards have their digits on Shift.
        return shifted
    return plain or _QWERTY.get(code) or int(key.user_key(code))


def _symbol_with(event: Any, modifiers: int) -> int:
    """Returns 0 for a dead key, and for a character that pyglet has no symbol for."""
    characters = event.charactersByApplyingModifiers_(modifiers)
    text = cocoapy.cfstring_to_string(characters) if characters else ""
    return int(quartzkey.charmap.get(text.upper(), 0)) if text and text.isascii() else 0
