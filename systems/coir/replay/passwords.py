"""Finds the password that is being typed, and types a placeholder for it in a replay."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from coir.core.input_events import KeyPressed
from coir.gui.access import peek_focus
from coir.replay.secrets import PLACEHOLDER

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem
    from coir.gui.widgets.text.keyboard import Keyboard
    from coir.gui.widgets.text.text_field import TextField
    from coir.scene.nodes.node import Node

_MOST_LETTERS = 4000


@dataclass(frozen=True, slots=True)
class KeyboardUsed:
    """Recorded in place of input to a password's on-screen keyboard. `ended` is what the keyboard ended."""

    letters: int = 0
    key: str = ""
    modifiers: tuple[str, ...] = ()
    ended: Literal["", "itself", "its focus"] = ""


class Passwords:
    """Finds the active password field and keyboard, in the same way in a recording and in its replay."""

    def __init__(self, engine: EngineSystem) -> None:
        self._engine = engine
        self._revealing: list[Node] = []

    def field(self) -> TextField | None:
        """The password field that has the keyboard focus, if any. This never moves the focus."""
        for window in reversed(self._engine.windows):
            focused: Any = peek_focus(window)
            if window.root.takes_input and getattr(focused, "holds_secret", False) and focused.alive:
                return focused  # type: ignore[no-any-return]
            if window.root.takes_input and window.is_modal:
                break
        return None

    def keyboard(self) -> Keyboard | None:
        """The open on-screen keyboard of a password. Its field may regain the focus only on touch-up."""
        if "gui" not in self._engine.systems or "gui.keyboard" not in self._engine.gui:
            return None
        from coir.gui.widgets.text.keyboard import find

        return keyboard if (keyboard := find(self._engine.gui)) and keyboard.for_secret else None

    def revealing_nodes(self) -> list[Node]:
        """The nodes whose checksum would reveal which key is highlighted, or how wide a typed letter is."""
        field, keyboard = self.field(), self.keyboard()
        known = dict.fromkeys((*self._revealing, field, keyboard and keyboard.window.root.frame))
        self._revealing = [node for node in known if node is not None and node.alive]
        return self._revealing

    def replay(self, used: KeyboardUsed) -> None:
        if (keyboard := self.keyboard()) is None:
            return
        if used.letters:
            keyboard.type(PLACEHOLDER * min(used.letters, _MOST_LETTERS))
        elif used.key:
            keyboard.press(KeyPressed(used.key, frozenset(used.modifiers)))
        elif used.ended == "itself":
            keyboard.window.close()
        else:
            keyboard.window.root.focus_manager.move_to(None)
