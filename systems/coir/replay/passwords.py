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
    """What the on-screen keyboard did to a password: typed, pressed a key, or ended something."""

    letters: int = 0
    key: str = ""
    modifiers: tuple[str, ...] = ()
    ended: Literal["", "itself", "its focus"] = ""


class Passwords:
    """The same in a recording and its replay."""

    def __init__(self, engine: EngineSystem) -> None:
        self._engine = engine
        self._revealing: list[Node] = []

    def field(self) -> TextField | None:
        """The password field that keys go to. Looking changes nothing."""
        for window in reversed(self._engine.windows):
            focused: Any = peek_focus(window)
            if window.root.takes_input and getattr(focused, "holds_secret", False) and focused.alive:
                return focused  # type: ignore[no-any-return]
            if window.root.takes_input and window.is_modal:
                break
        return None

    def keyboard(self) -> Keyboard | None:
        """The one that is up for a password. Its field may lack the focus now, and have it at the release."""
        if "gui" not in self._engine.systems or "gui.keyboard" not in self._engine.gui:
            return None
        from coir.gui.widgets.text.keyboard import find

        return board if (board := find(self._engine.gui)) and board.for_secret else None

    def revealing_nodes(self) -> list[Node]:
        """A checksum of these would tell which key is lit, or how wide a letter is."""
        field, board = self.field(), self.keyboard()
        known = dict.fromkeys((*self._revealing, field, board and board.window.root.frame))
        self._revealing = [node for node in known if node is not None and node.alive]
        return self._revealing

    def replay(self, used: KeyboardUsed) -> None:
        if (board := self.keyboard()) is None:
            return
        if used.letters:
            board.type(PLACEHOLDER * min(used.letters, _MOST_LETTERS))
        elif used.key:
            board.press(KeyPressed(used.key, frozenset(used.modifiers)))
        elif used.ended == "itself":
            board.window.close()
        else:
            board.window.root.focus_keeper.move_to(None)
