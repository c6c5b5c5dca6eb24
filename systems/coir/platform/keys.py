"""The names of keys, the same on every back end."""

import re
from string import ascii_lowercase, digits

from coir.core.errors import UnknownNameError, suggest

MODIFIERS = {side + name: name for name in ("shift", "ctrl", "alt", "command") for side in "lr"}
PAD_KEYS = (
    *(f"pad_{name}" for name in ("a", "b", "x", "y", "back", "start", "guide")),
    *(f"pad_{name}" for name in ("lb", "rb", "lt", "rt", "ls", "rs")),
    *(f"pad_{part}{way}" for part in ("", "ls_", "rs_") for way in ("left", "right", "up", "down")),
)
KEYS = (
    *ascii_lowercase,
    *digits,
    *(f"f{number}" for number in range(1, 13)),
    *(f"num_{name}" for name in (*digits, "add", "subtract", "multiply", "divide", "decimal", "enter")),
    *("left", "right", "up", "down", "home", "end", "pageup", "pagedown", "insert", "delete"),
    *("space", "enter", "escape", "tab", "backspace", "pause", "capslock", "menu"),
    *MODIFIERS,
    *("minus", "plus", "equal", "comma", "period", "slash", "backslash", "semicolon", "apostrophe", "grave"),
    *("bracketleft", "bracketright", "mouse_right", "mouse_middle"),
    *PAD_KEYS,
)

_OTHER_SPELLINGS = {"return": "enter", "esc": "escape", "del": "delete"}


def key_name(text: str) -> str:
    """The key that `text` names, in any letter case."""
    name = text.casefold()
    name = _OTHER_SPELLINGS.get(name, name)
    if name not in KEYS:
        raise UnknownNameError(f"There is no key named {text!r}", suggest(name, KEYS))
    return name


def is_on_keyboard(key: str) -> bool:
    return not key.startswith(("pad_", "mouse_"))


def parse_keys(text: str) -> tuple[str, ...]:
    """Reads key names that are separated by spaces, commas or semicolons."""
    return tuple(map(key_name, filter(None, re.split(r"[\s,;]+", text))))
