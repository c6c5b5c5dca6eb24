"""Reads key events on X11, in place of pyglet's own method.

pyglet names a key after what it types, so Shift+Tab is not Tab, and a key that is let go after Shift never
comes up. It also fails on a key that types several characters, and drops accents under the pointer.
"""

from ctypes import byref, c_int, create_string_buffer
from typing import Any

from pyglet.libs.x11 import xlib
from pyglet.window import key

MAX_BYTES = 1024

_QWERTY = {
    code: ord(letter)
    for first, row in ((24, "qwertyuiop"), (38, "asdfghjkl"), (52, "zxcvbnm"))
    for code, letter in enumerate(row, first)
}


def read_key(native: Any, event: Any) -> tuple[str | None, int | None]:
    """Returns the text that the event types, and its key. A composed character has no key."""
    code = event.xkey.keycode
    composing = xlib.XFilterEvent(event, native._window)
    typed = _text(native, event) if event.type == xlib.KeyPress and not composing else None
    return typed, _symbol(native, code) if code else None


def _text(native: Any, event: Any) -> str:
    buffer, symbol, status = create_string_buffer(MAX_BYTES), xlib.KeySym(), c_int()
    if not native._x_ic:  # pyglet opens an input method only in a UTF-8 locale.
        xlib.XLookupString(event.xkey, buffer, MAX_BYTES, byref(symbol), None)
        return buffer.value.decode("latin-1")
    count = xlib.Xutf8LookupString(native._x_ic, event.xkey, buffer, MAX_BYTES, byref(symbol), byref(status))
    return buffer.raw[:count].rstrip(b"\0").decode(errors="ignore")


def _symbol(native: Any, code: int) -> int:
    """The key's symbol, ignoring modifiers. A non-Latin letter gets the QWERTY letter at its position."""
    plain, shifted = (int(xlib.XKeycodeToKeysym(native._x_display, code, level)) for level in (0, 1))
    if key._0 <= shifted <= key._9:  # French keyboards have their digits on Shift.
        return shifted
    return plain if plain in key._key_names else _QWERTY.get(code) or int(key.user_key(code))
