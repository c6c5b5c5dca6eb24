"""What the keys do in a text field."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coir.core.input_events import KeyPressed
from coir.gui.widgets.text.line_editor import LineEditor

if TYPE_CHECKING:
    from coir.gui.widgets.text.text_field import TextField

_SHORTCUTS = {
    "a": "select_all",
    "c": "copy",
    "insert": "copy",
    "x": "cut",
    "v": "paste",
    "z": "undo",
    "y": "redo",
}
_SHIFTED = {"insert": "paste", "delete": "cut"}


def run_shortcut(field: TextField, key: KeyPressed) -> bool:
    """Returns whether the key is a shortcut. None has Alt, as Windows reports AltGr as Ctrl and Alt."""
    held = key.modifiers
    if held & {"ctrl", "command"} and "alt" not in held:
        method = "redo" if key.key == "z" and "shift" in held else _SHORTCUTS.get(key.key)
    else:
        method = _SHIFTED.get(key.key) if held == {"shift"} else None
    if method:
        getattr(field, method)()
    return method is not None


def move_or_erase(editor: LineEditor, key: KeyPressed, *, right_to_left: bool) -> bool:
    """Returns whether the key is one that moves the caret or erases."""
    forward = -1 if right_to_left else 1
    steps = {"left": -forward, "right": forward, "home": -1, "end": 1, "backspace": -1, "delete": 1}
    if (step := steps.get(key.key)) is None:
        return False
    extend, word = "shift" in key.modifiers, bool(key.modifiers & {"ctrl", "alt"})
    if key.key in ("home", "end") or "command" in key.modifiers:
        index = len(editor.text) if step > 0 else 0
    elif editor.selected and not (extend or word):
        index = editor.selection[step > 0]
    else:
        index = editor.beside(step, word=word)
    if key.key in ("backspace", "delete"):
        editor.erase(index)
    else:
        editor.move(index, extend=extend)
    return True
