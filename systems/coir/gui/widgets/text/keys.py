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
"""Strokes, in twelfths of an em. They are drawn, since few fonts have these signs."""
_REPEATING = ("backspace", "delete", "left", "right")


class Key(Button):
    """A button in a Keyboard."""

    types = Attribute(STRING, "", "The text that it types. With no symbol, it shows that text too.")
    presses = Attribute(STRING, "", 'A key that it presses in the field, such as "enter" or "ctrl+v".')
    shows = Attribute(STRING, "", "The id of a page. Pressed again, it goes back to the first.")
    shifts = Attribute(BOOL, False, "Makes the next letter a capital; pressed twice, all of them.")
    symbol = Attribute(STRING, "none", "A drawn sign.", choices=("none", *_SYMBOLS))

    _repeats: Handle | None = None
    _has_repeated = False
    _drawing: Node | None = None
    _drawn: object = None

    def build(self) -> None:
        super().build()
        if (board := next((w for w in self.lineage() if isinstance(w, Keyboard)), None)) is None:
            raise UsageError("A Key works only inside a Keyboard", "Use a Button.")
        self._board = board

    @property
    def focusable(self) -> bool:
        return self._board.by_pad and super().focusable

    @property
    def acts_while_held(self) -> bool:
        return True

    def refresh(self) -> None:
        board = self._board
        self._stroke = _parse_stroke(self.presses)
        is_in_sight = bool(self.shows) and self.shows == board.page
        self.set_state("checked", bool(board.shift) if self.shifts else is_in_sight)
        if self.types and self.symbol == "none":
            self.text = self._typed()
        self._draw_symbol("caps" if self.symbol == "shift" and board.shift == 2 else self.symbol)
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
        if self._has_repeated:  # The player lifts on seeing enough erased, and wants no more.
            super().touch_cancelled(touch)
        else:
            super().touch_ended(touch)

    def touch_cancelled(self, touch: Touch) -> None:
        self._stop_repeating()
        super().touch_cancelled(touch)

    def activate(self) -> None:
        board = self._board
        if self.types:
            board.type(self._typed())
        if self._stroke:
            board.press(self._stroke)
        if self.shifts:
            board.set_shift((board.shift + 1) % 3)
        if self.shows:
            board.turn_to("" if board.page == self.shows else self.shows)
        super().activate()

    def _repeat(self) -> None:
        self._repeat_after(self._interval())
        if self._stroke and "pressed" in self.states:
            self._has_repeated = True
            self._board.press(self._stroke)

    def _repeat_after(self, seconds: float) -> None:
        self._repeats = self.window.engine.after(seconds, self._repeat, owner=self, real_time=True)

    def _interval(self) -> float:
        """Twice a real keyboard's, since a thumb lets go later than a finger."""
        return 2 * float(self._gui.variables["input.repeat_interval"])

    def _stop_repeating(self) -> None:
        if self._repeats is not None:
            self._repeats.cancel()

    def _typed(self) -> str:
        capital = self.types.upper()
        return capital if self._board.shift and len(capital) == len(self.types) else self.types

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

    letters = Attribute(STRING, "", "What they type.", changed="_make_keys")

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
