"""One line of text that the player edits."""

import math
import re
from collections.abc import Mapping
from typing import ClassVar

from coir.core.declaration import Declaration
from coir.core.input_events import (
    DRAG_EVENTS,
    DoubleTap,
    KeyPressed,
    KeyRepeated,
    LongPress,
    Swipe,
    Touch,
    TouchBegan,
)
from coir.core.kinds import BOOL, COLOR, INT, STRING, Vector
from coir.core.lifetime import Finalizer, Owner, tie
from coir.gui.input.gestures import scrolls_instead
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.text import keyboard
from coir.gui.widgets.text.field_keys import move_or_erase, run_shortcut
from coir.gui.widgets.text.line_editor import LineEditor, one_line
from coir.gui.widgets.text.line_view import LineView
from coir.gui.widgets.text.text_widget import TextWidget
from coir.scene.nodes.node import Node

BLINK_TIME = 0.53
DRAG_SCROLL_TIME = 0.06
WIDTH_IN_EMS = 10
_NEVER_TYPED = re.compile(r"pad_.*|mouse_.*|f\d+")


class TextField(TextWidget):
    """Its text is never markup and never translated. While it has the focus, it consumes typed keys."""

    events: ClassVar[Mapping[str, str]] = {
        "change": "The player changed `text`.",
        "submit": "The player pressed Enter.",
    }
    methods = (
        *("focus", "blur", "edit", "insert", "select", "select_all"),
        *("copy", "cut", "paste", "undo", "redo"),
    )
    translated = ("placeholder", *Widget.translated)
    two_way = ("text",)
    is_control = True
    keeps_focus = True
    holds_secret = False
    """True once it has been a password field, even while it shows its text."""

    text = Attribute(STRING, "", "Line breaks and controls are removed.", changed="_load_text")
    placeholder = Attribute(STRING, "", "Shown while there is no text.")
    password = Attribute(BOOL, False, "Shows dots, and is never copied or logged.", changed="_load_text")
    max_length = Attribute(
        INT, 1000, "The most characters that the player can enter.", minimum=1, maximum=4000
    )
    placeholder_color = Attribute(COLOR, (255, 255, 255, 110), "The placeholder's colour.")
    caret_color = Attribute(COLOR, (255, 255, 255, 255), "The caret's colour.")
    selection_color = Attribute(COLOR, (61, 123, 253, 150), "The colour behind selected text.")

    def build(self) -> None:
        self._editor = LineEditor()
        self._view = LineView(self, self._editor)
        self._label = self._view.text_node
        self._blinking, self._dragging, self._watching = Owner(), Owner(), Owner()
        self._finger: Vector | None = None
        self._load_text()
        # Widget.on would count these among the game's listeners.
        Node.on(self, DoubleTap, self._select_word)
        Node.on(self, LongPress, self._select_all_by_finger)

    # What a game can call. Edits count as the player's: they obey the limit, and fire "change".

    @property
    def has_focus(self) -> bool:
        return self.alive and self.window.root.focus_manager.focused is self

    @property
    def selection(self) -> tuple[int, int]:
        """Start and stop, as indexes into `text`. With nothing selected, both are the caret."""
        return self._editor.selection

    def edit(self) -> None:
        """Takes the focus and brings up the on-screen keyboard, as a tap does."""
        self.focus()
        keyboard.show_for(self, by_pad=False)

    def blur(self) -> None:
        if self.has_focus:
            self.window.root.focus_manager.move_to(None)

    def select(self, start: int, stop: int) -> None:
        """The caret goes to `stop`. An index inside a character moves to that character's end."""
        index = Declaration(INT, 0, minimum=0)
        self._editor.select(index.check("start", start), index.check("stop", stop))
        self._edited()

    def select_all(self) -> None:
        self.select(0, len(self.text))

    def insert(self, text: str) -> None:
        """Replaces the selection, or inserts at the caret."""
        self._editor.insert(Declaration(STRING, "").check("text", text), self.max_length)
        self._edited()

    def copy(self) -> None:
        if self._editor.selected and not self.password:
            self.window.engine.platform.clipboard = self._editor.selected

    def cut(self) -> None:
        if not self.password:
            self.copy()
            self._editor.erase(self._editor.caret)
            self._edited()

    def paste(self) -> None:
        self.insert(self.window.engine.platform.clipboard)

    def undo(self) -> None:
        self._editor.undo()
        self._edited()

    def redo(self) -> None:
        self._editor.redo()
        self._edited()

    # Layout

    def refresh(self) -> None:
        self._view.show()

    def measure(self, width: float, height: float) -> Vector:
        line = self._stage.lettering.lay_out("", self.text_style())
        return min(self.font_size * WIDTH_IN_EMS, width), line.height

    def arrange(self, area: Area) -> None:
        self._view.place(area, self._layout_box.size[1] if self._layout_box.size else area.height)
        Widget.arrange(self, area)

    # Input

    def focus_changed(self, focused: bool) -> None:
        super().focus_changed(focused)
        self._blink()
        self._watching.cancel_owned()
        if focused:
            self._blur_on_outside_touch()
            if "input" in self.window.engine.systems:
                self.window.engine.input.drop_typed_key()

    def activate(self) -> None:
        """Only a pad gets here, since the field uses Enter and Space itself."""
        keyboard.show_for(self, by_pad=True)

    def handle_text(self, text: str) -> bool:
        self._editor.insert(text, self.max_length, typed=True)
        self._edited()
        return True

    def handle_key(self, key: KeyPressed) -> bool:
        moves_focus = key.key in ("tab", "up", "down") and key.key in self._gui.key_roles
        if moves_focus or _NEVER_TYPED.fullmatch(key.key):
            return False
        if key.key == "escape":
            self.blur()
        elif key.key in ("enter", "num_enter"):
            if not isinstance(key, KeyRepeated):
                keyboard.hide(self.window.gui)
                self.fire("submit")
        elif not run_shortcut(self, key) and move_or_erase(
            self._editor, key, right_to_left=self._view.right_to_left
        ):
            self._edited()
        return True

    def touch_began(self, touch: Touch) -> None:
        extend = "shift" in self.window.engine.input.modifiers
        self._editor.move(self._view.index_at(touch.position), extend=extend)
        self._edited()

    def wants_drag(self, touch: Touch) -> bool:
        """A finger that moves across selects. One that moves up or down scrolls, if anything does."""
        if scrolls_instead(self, touch):
            return False
        self._finger = touch.position
        self._extend_to_finger()
        # A finger that rests beyond the edge goes on selecting.
        timer = self.window.engine.every(DRAG_SCROLL_TIME, self._extend_to_finger, owner=self, real_time=True)
        tie(timer, self._dragging)
        return True

    def yields_drag(self, touch: Touch) -> bool:
        return self._has_listener(Swipe, *DRAG_EVENTS)

    def touch_moved(self, touch: Touch) -> None:
        if self._finger is not None:
            self._finger = touch.position
            if self.hit_test(touch.position):
                self._extend_to_finger()

    def touch_ended(self, touch: Touch) -> None:
        self._extend_to_finger()
        self.touch_cancelled(touch)
        keyboard.show_for(self, by_pad=False)

    def touch_cancelled(self, touch: Touch) -> None:
        self._finger = None
        self._dragging.cancel_owned()

    def _extend_to_finger(self) -> None:
        if self._finger is not None and (index := self._view.index_at(self._finger)) != self._editor.caret:
            self._editor.move(index, extend=True)
            self._edited()

    def _select_word(self, _: DoubleTap) -> None:
        if not self._has_listener(DoubleTap):
            self._editor.select_word(self._editor.caret)
            self._edited()

    def _select_all_by_finger(self, _: LongPress) -> None:
        if not self._has_listener(LongPress):
            self.select_all()
            keyboard.show_for(self, by_pad=False)

    def _has_listener(self, *gestures: type) -> bool:
        """A gesture that the game listens for on this field selects nothing."""
        return any(listener.alive and kind in gestures for listener, kind in self._touch_listeners.items())

    def _blur_on_outside_touch(self) -> None:
        """A touch that no window takes ends the editing, so that the keys go back to the game."""

        def touched(touch: TouchBegan) -> None:
            touch.decline()
            if not any(window.root.frame.takes_touch(touch.position) for window in self.window.gui.windows):
                self.blur()

        catcher = Node(parent=self._stage.interface, size=(1e6, 1e6), z=math.ldexp(1, 50), swallows=False)
        catcher.on(TouchBegan, touched)
        tie(Finalizer(catcher.destroy, self), self._watching)

    # Keeping the text, the editor and the view in step

    def _load_text(self) -> None:
        editor, text = self._editor, one_line(self.text)
        if text != editor.text or self.password != editor.secret:
            editor.secret = self.password
            editor.load(text)
        self.holds_secret |= self.password
        if self.holds_secret:
            self.window.engine.logger.conceal(f"field {self.window.name} {self.source} {self.name}", text)
        self.text = text

    def _edited(self) -> None:
        if self.alive:
            self.invalidate()
            self._blink()
            self.commit("text", self._editor.text)

    def _blink(self) -> None:
        """Restarts the blinking with the caret visible. No work is done between two blinks."""
        caret = self._view.caret
        caret.opacity = 1
        self._blinking.cancel_owned()
        if "focused" in self.states:

            def toggle() -> None:
                if self.has_focus:  # Reading this takes the focus from a hidden or disabled field.
                    caret.opacity = 1 - caret.opacity

            tie(self.window.engine.every(BLINK_TIME, toggle, owner=self, real_time=True), self._blinking)
