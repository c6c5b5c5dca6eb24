"""Keeps typed passwords out of a recording, while the replay still types as many letters."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from coir.core.input_events import KeyPressed
from coir.gui.access import peek_focus
from coir.platform import messages as raw
from coir.platform.keys import MODIFIERS
from coir.replay.passwords import KeyboardUsed, Passwords
from coir.replay.secrets import PLACEHOLDER

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem
    from coir.gui.widgets.text.keyboard import Keyboard

TYPES_NOTHING = re.compile(
    r"(num_)?enter|escape|tab|backspace|delete|insert|home|end|left|right|up|down|page.*|f\d+|(pad|mouse)_.*"
)
_OFF_SCREEN = raw.RawHover((-1.0, -1.0))
_ENTER = ("enter", "num_enter")


class Redactor:
    """Decides what is recorded in place of each input message.

    In a password field, letters become the placeholder. A modifier is recorded only once other input needs
    it, which hides capitals. Input to the on-screen keyboard is left out, and its effect is recorded.
    """

    def __init__(self, engine: EngineSystem, passwords: Passwords) -> None:
        self.effects: list[object] = []
        """What the on-screen keyboard did. The recorder empties it after each message and each frame."""
        self._engine, self._passwords = engine, passwords
        self._keys: dict[str, str | None] = {}
        """The name recorded for each held key: None for a deferred modifier, "" if recorded as released."""
        self._fingers: set[int] = set()
        self._resting: dict[object, bool] = {}
        """Whether each pad control, and the mouse, was at rest when it was last recorded."""
        self._keyboard: Keyboard | None = None
        self._message_is_recorded = self._had_focus = self._unfinished = False

    @property
    def is_typing(self) -> bool:
        """Whether a password is unfinished: its field has the focus, and Enter has not ended it."""
        return self._unfinished and self._passwords.field() is not None

    def before(self, message: object) -> list[object]:
        if keyboard := self._passwords.keyboard():
            keyboard.on_secret_input = self._on_keyboard_input
        self._had_focus = keyboard is not None and _has_focus(keyboard)
        if not isinstance(message, raw.RawInput):  # A screen reader can also press the keyboard's keys.
            self._keyboard = keyboard
            return [message]
        replacements = self._instead_of_keyboard(message, keyboard)
        self._keyboard, self._message_is_recorded = (
            (None, True) if replacements is None else (keyboard, False)
        )
        if replacements is not None:
            return replacements
        field = self._passwords.field()
        if isinstance(message, raw.RawKey):
            return self._key(message, secret=field is not None)
        if isinstance(message, raw.RawText) and field is not None:
            self._unfinished = True
            return [raw.RawText(self.text(message.text))]
        return [message] if isinstance(message, raw.RawHover) else [*self._deferred_modifiers(), message]

    def after(self) -> None:
        if self._keyboard is not None and not self._keyboard.window.is_open:
            self.effects.append(KeyboardUsed(ended="itself"))
        elif self._keyboard is not None and self._had_focus and not _has_focus(self._keyboard):
            self.effects.append(KeyboardUsed(ended="its focus"))
        self._keyboard, self._message_is_recorded = None, False

    def text(self, text: str) -> str:
        """One placeholder for each dot that `text` would add to the field."""
        from coir.gui.widgets.text.line_editor import one_line
        from coir.text.graphemes import boundaries

        return PLACEHOLDER * (len(boundaries(PLACEHOLDER + one_line(text))) - 2)

    def _on_keyboard_input(self, stroke: str | KeyPressed) -> None:
        self._unfinished = isinstance(stroke, str) or stroke.key not in _ENTER
        if self._message_is_recorded:
            return
        if isinstance(stroke, KeyPressed):
            self.effects.append(KeyboardUsed(0, stroke.key, tuple(sorted(stroke.modifiers))))
        elif letters := len(self.text(stroke)):
            self.effects.append(KeyboardUsed(letters))

    def _key(self, key: raw.RawKey, *, secret: bool) -> list[object]:
        if not key.down:
            unseen = PLACEHOLDER if secret and not TYPES_NOTHING.fullmatch(key.key) else key.key
            recorded = self._keys.pop(key.key, unseen)
            return [raw.RawKey(recorded, down=False)] if recorded else []
        self._unfinished = secret and key.key not in _ENTER
        if secret and key.key in MODIFIERS:
            self._keys.setdefault(key.key, None)
            return []
        if secret and not (TYPES_NOTHING.fullmatch(key.key) or self._is_shortcut()):
            # Only a new press ends another key's repeats, so a held placeholder key is released first.
            earlier = [name for name, recorded in self._keys.items() if recorded == PLACEHOLDER]
            if key.key in earlier:
                return []
            self._keys |= dict.fromkeys(earlier, "") | {key.key: PLACEHOLDER}
            return [raw.RawKey(PLACEHOLDER, down) for down in ((False, True) if earlier else (True,))]
        self._keys[key.key] = key.key
        return [*self._deferred_modifiers(), key]

    def _modifiers(self) -> frozenset[str]:
        return self._engine.input.modifiers if "input" in self._engine.systems else frozenset()

    def _is_shortcut(self) -> bool:
        """Windows reports AltGr as Ctrl and Alt."""
        held = self._modifiers()
        return bool(held & {"ctrl", "command"}) and "alt" not in held

    def _deferred_modifiers(self) -> list[object]:
        waiting = [key for key, recorded in self._keys.items() if recorded is None]
        self._keys.update((key, key) for key in waiting)
        # The window may have lost the focus since, and then no release comes.
        return [raw.RawKey(key, down=True) for key in waiting if MODIFIERS[key] in self._modifiers()]

    def _instead_of_keyboard(self, message: raw.RawInput, keyboard: Keyboard | None) -> list[object] | None:
        """What to record for input to the on-screen keyboard, or None for any other input."""
        by_pad = self._had_focus
        match message:
            case raw.RawTouch(phase, finger, pixel):
                if phase == "down":
                    (self._fingers.add if self._covers(keyboard, pixel) else self._fingers.discard)(finger)
                return [] if finger in self._fingers else None
            case raw.RawWheel(pixel) if self._covers(keyboard, pixel):
                return []
            case raw.RawHover(pixel):
                return self._at_rest(message, _OFF_SCREEN, hidden=self._covers(keyboard, pixel))
            case raw.RawKey(key) if key.startswith("pad_"):
                return self._at_rest(message, raw.RawKey(key, down=False), hidden=by_pad)
            case raw.RawPadButton(pad, key):
                return self._at_rest(message, raw.RawPadButton(pad, key, down=False), hidden=by_pad)
            case raw.RawPadTrigger(pad, key):
                return self._at_rest(message, raw.RawPadTrigger(pad, key, 0.0), hidden=by_pad)
            case raw.RawPadStick(pad, side):
                return self._at_rest(message, raw.RawPadStick(pad, side, (0.0, 0.0)), hidden=by_pad)
        return None

    def _at_rest(self, message: object, rest: object, *, hidden: bool) -> list[object] | None:
        """Records a `hidden` control as released once, if it was held, and then records nothing for it."""
        was_resting = self._resting.get(rest, True)
        self._resting[rest] = hidden or message == rest
        return ([] if was_resting else [rest]) if hidden else None

    def _covers(self, keyboard: Keyboard | None, pixel: tuple[float, float]) -> bool:
        point = self._engine.viewport.to_design(pixel)
        return keyboard is not None and keyboard.window.root.frame.takes_touch(point)


def _has_focus(keyboard: Keyboard) -> bool:
    """Whether a gamepad is moving the focus among the keyboard's keys."""
    focused = peek_focus(keyboard.window)
    return focused is not None and focused.focusable and focused.shown
