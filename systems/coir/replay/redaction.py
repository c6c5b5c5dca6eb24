"""Keeps what is typed into a password field out of a recording, and still lets the replay type as much."""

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
_NOWHERE = raw.RawHover((-1.0, -1.0))
_ENTER = ("enter", "num_enter")


class Redactor:
    """Says what is recorded in the place of each piece of input.

    A letter's key and text become the placeholder. A modifier is held back until something needs it, so
    capitals do not show. Whatever works the on-screen keyboard is left out, and its effect is recorded.
    """

    def __init__(self, engine: EngineSystem, passwords: Passwords) -> None:
        self.effects: list[object] = []
        """To be taken after each message, and at the end of the frame."""
        self._engine, self._passwords = engine, passwords
        self._keys: dict[str, str | None] = {}
        """What each key that is down was recorded as. None for a modifier that is held back, "" if let go."""
        self._fingers: set[int] = set()
        self._resting: dict[object, bool] = {}
        """Whether each pad control, and the mouse, was at rest when it was last recorded."""
        self._board: Keyboard | None = None
        self._repeats_itself = self._had_focus = self._unfinished = False

    @property
    def is_typing(self) -> bool:
        """Whether a password is unfinished: its field has the focus, and Enter has not ended it."""
        return self._unfinished and self._passwords.field() is not None

    def before(self, message: object) -> list[object]:
        if board := self._passwords.keyboard():
            board.on_secret_input = self._witness
        self._had_focus = board is not None and _has_focus(board)
        if not isinstance(message, raw.RawInput):  # A screen reader can work the keyboard too.
            self._board = board
            return [message]
        stand_ins = self._instead_of_keyboard(message, board)
        self._board, self._repeats_itself = (None, True) if stand_ins is None else (board, False)
        if stand_ins is not None:
            return stand_ins
        field = self._passwords.field()
        if isinstance(message, raw.RawKey):
            return self._key(message, secret=field is not None)
        if isinstance(message, raw.RawText) and field is not None:
            self._unfinished = True
            return [raw.RawText(self.text(message.text))]
        return [message] if isinstance(message, raw.RawHover) else [*self._held_back(), message]

    def after(self) -> None:
        if self._board is not None and not self._board.window.is_open:
            self.effects.append(KeyboardUsed(ended="itself"))
        elif self._board is not None and self._had_focus and not _has_focus(self._board):
            self.effects.append(KeyboardUsed(ended="its focus"))
        self._board, self._repeats_itself = None, False

    def text(self, text: str) -> str:
        """One placeholder for each dot that `text` would add to the field."""
        from coir.gui.widgets.text.line_editor import one_line
        from coir.text.graphemes import boundaries

        return PLACEHOLDER * (len(boundaries(PLACEHOLDER + one_line(text))) - 2)

    def _witness(self, stroke: str | KeyPressed) -> None:
        self._unfinished = isinstance(stroke, str) or stroke.key not in _ENTER
        if self._repeats_itself:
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
            # A key that is down already cannot be pressed, and only a press ends another key's repeats.
            earlier = [name for name, recorded in self._keys.items() if recorded == PLACEHOLDER]
            if key.key in earlier:
                return []
            self._keys |= dict.fromkeys(earlier, "") | {key.key: PLACEHOLDER}
            return [raw.RawKey(PLACEHOLDER, down) for down in ((False, True) if earlier else (True,))]
        self._keys[key.key] = key.key
        return [*self._held_back(), key]

    def _modifiers(self) -> frozenset[str]:
        return self._engine.input.modifiers if "input" in self._engine.systems else frozenset()

    def _is_shortcut(self) -> bool:
        """Windows reports AltGr as Ctrl and Alt."""
        held = self._modifiers()
        return bool(held & {"ctrl", "command"}) and "alt" not in held

    def _held_back(self) -> list[object]:
        waiting = [key for key, recorded in self._keys.items() if recorded is None]
        self._keys.update((key, key) for key in waiting)
        # The window may have lost the focus since, and then no release comes.
        return [raw.RawKey(key, down=True) for key in waiting if MODIFIERS[key] in self._modifiers()]

    def _instead_of_keyboard(self, message: raw.RawInput, board: Keyboard | None) -> list[object] | None:
        """None for a message that does not work the on-screen keyboard."""
        by_pad = self._had_focus
        match message:
            case raw.RawTouch(phase, finger, pixel):
                if phase == "down":
                    (self._fingers.add if self._covers(board, pixel) else self._fingers.discard)(finger)
                return [] if finger in self._fingers else None
            case raw.RawWheel(pixel) if self._covers(board, pixel):
                return []
            case raw.RawHover(pixel):
                return self._at_rest(message, _NOWHERE, hidden=self._covers(board, pixel))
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
        """A hidden control is let go once, if it was held, and then says no more."""
        was_resting = self._resting.get(rest, True)
        self._resting[rest] = hidden or message == rest
        return ([] if was_resting else [rest]) if hidden else None

    def _covers(self, board: Keyboard | None, pixel: tuple[float, float]) -> bool:
        point = self._engine.viewport.to_design(pixel)
        return board is not None and board.window.root.frame.takes_touch(point)


def _has_focus(board: Keyboard) -> bool:
    """Whether a pad is choosing among its keys."""
    focused = peek_focus(board.window)
    return focused is not None and focused.focusable and focused.shown
