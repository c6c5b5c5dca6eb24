"""The keys of the on-screen keyboard."""

from itertools import pairwise

from coir.core.errors import UnknownNameError, UsageError, suggest
from coir.core.input_events import KeyPressed, Touch
from coir.core.kinds import BOOL, STRING
from coir.core.lifetime import Handle
from coir.gui.style.attribute import Attribute
from coir.gui.widgets.containers import Row
from coir.gui.widgets.controls.button import Button
from coir.gui.widgets.text.keyboard import Keyboard
from coir.platform.keys import MODIFIERS, key_name
from coir.scene.nodes.node import Node
from coir.scene.nodes.shapes import Line
from coir.text.graphemes import boundaries

_ARROW = [(0, 5), (5, -0.5), (2.2, -0.5), (2.2, -4), (-2.2, -4), (-2.2, -0.5), (-5, -0.5), (0, 5)]
_SYMBOLS: dict[str, list[list[tuple[float, float]]]] = {
    "shift": [_ARROW],
    "caps": [_ARROW, [(-2.2, -6.2), (2.2, -6.2)]],
    "erase": [
        [(-6.5, 0), (-3, 4), (6, 4), (6, -4), (-3, -4), (-6.5, 0)],
        [(-0.6, 1.6), (2.6, -1.6)],
        [(-0.6, -1.6), (2.6, 1.6)],
    ],
    "enter": [[(5, 4), (5, -1), (-5, -1)], [(-2, 2), (-5, -1), (-2, -4)]],
    "left": [[(1.5, 3.5), (-2, 0), (1.5, -3.5)]],
    "right": [[(-1.5, 3.5), (2, 0), (-1.5, -3.5)]],
    "down": [[(-4, 2), (0, -2), (4, 2)]],
}
"""Polylines, in twelfths of an em. The symbols are drawn as lines because few fonts have them."""
_REPEATING = ("backspace", "delete", "left", "right")


class Key(Button):
    """A button in a Keyboard."""

    types = Attribute(STRING, "", "The text that it types. With no symbol, it shows that text too.")
    presses = Attribute(STRING, "", 'A key that it presses in the field, such as "enter" or "ctrl+v".')
    shows = Attribute(STRING, "", "The id of the page that it shows. A second press shows the first page.")
    shifts = Attribute(BOOL, False, "Makes the next letter a capital; pressed twice, all of them.")
    symbol = Attribute(STRING, "none", "The symbol that is drawn on it.", choices=("none", *_SYMBOLS))

    _repeats: Handle | None = None
    _has_repeated = False
    _drawing: Node | None = None
    _drawn: object = None

    def build(self) -> None:
        super().build()
        if (keyboard := next((w for w in self.lineage() if isinstance(w, Keyboard)), None)) is None:
            raise UsageError("A Key works only inside a Keyboard", "Use a Button.")
        self._keyboard = keyboard

    @property
    def focusable(self) -> bool:
        return self._keyboard.by_pad and super().focusable

    @property
    def acts_while_held(self) -> bool:
        return True

    def refresh(self) -> None:
        keyboard = self._keyboard
        self._stroke = _parse_stroke(self.presses)
        page_is_shown = bool(self.shows) and self.shows == keyboard.page
        self.set_state("checked", bool(keyboard.shift) if self.shifts else page_is_shown)
        if self.types and self.symbol == "none":
            self.text = self._typed()
        self._draw_symbol("caps" if self.symbol == "shift" and keyboard.shift == 2 else self.symbol)
        super().refresh()

    def wants_drag(self, touch: Touch) -> bool:
        return True

    def touch_began(self, touch: Touch) -> None:
        super().touch_began(touch)
        self._has_repeated = False
        if self._stroke and self._stroke.key in _REPEATING:
            # The press itself comes one interval before the first repeat, and not when the finger lifts.
            self._repeat_after(max(self._gui.variables["input.repeat_delay"] - self._interval(), 0))

    def touch_ended(self, touch: Touch) -> None:
        self._stop_repeating()
        if self._has_repeated:  # Lifting after repeats must not erase one more character.
            super().touch_cancelled(touch)
        else:
            super().touch_ended(touch)

    def touch_cancelled(self, touch: Touch) -> None:
        self._stop_repeating()
        super().touch_cancelled(touch)

    def activate(self) -> None:
        keyboard = self._keyboard
        if self.types:
            keyboard.type(self._typed())
        if self._stroke:
            keyboard.press(self._stroke)
        if self.shifts:
            keyboard.set_shift((keyboard.shift + 1) % 3)
        if self.shows:
            keyboard.turn_to("" if keyboard.page == self.shows else self.shows)
        super().activate()

    def _repeat(self) -> None:
        self._repeat_after(self._interval())
        if self._stroke and "pressed" in self.states:
            self._has_repeated = True
            self._keyboard.press(self._stroke)

    def _repeat_after(self, seconds: float) -> None:
        self._repeats = self.window.engine.after(seconds, self._repeat, owner=self, real_time=True)

    def _interval(self) -> float:
        """The repeat interval is twice a real keyboard's, since a thumb is slower to let go."""
        return 2 * float(self._gui.variables["input.repeat_interval"])

    def _stop_repeating(self) -> None:
        if self._repeats is not None:
            self._repeats.cancel()

    def _typed(self) -> str:
        capital = self.types.upper()
        return capital if self._keyboard.shift and len(capital) == len(self.types) else self.types

    def _draw_symbol(self, symbol: str) -> None:
        if (look := (symbol, self.font_size, self.text_color)) == self._drawn:
            return
        if self._drawing is not None:
            self._drawing.destroy()
        self._drawn, self._drawing = look, None
        if symbol in _SYMBOLS:
            self._drawing, unit = Node(parent=self), self.font_size / 12
            for stroke in _SYMBOLS[symbol]:
                for start, end in pairwise((x * unit, y * unit) for x, y in stroke):
                    Line(start, end, parent=self._drawing, thickness=unit, fill=self.text_color)


class Keys(Row):
    """A row of keys in a Keyboard: one for each character, which is also its id."""

    letters = Attribute(STRING, "", "The characters that the keys type.", changed="_make_keys")

    def build(self) -> None:
        self._make_keys()

    def _make_keys(self) -> None:
        self.clear()
        for start, stop in pairwise(boundaries(self.letters)):
            Key(parent=self, types=self.letters[start:stop], name=self.letters[start:stop])


def _parse_stroke(text: str) -> KeyPressed | None:
    if not text:
        return None
    *modifiers, key = text.casefold().split("+")
    for modifier in modifiers:
        if modifier not in MODIFIERS.values():
            remedy = suggest(modifier, MODIFIERS.values())
            raise UnknownNameError(f"There is no modifier named {modifier!r}", remedy)
    return KeyPressed(key_name(key), frozenset(modifiers))
