"""One line of text with a caret, a selection and a history. It knows nothing of screens or keys."""

import re
from bisect import bisect_left, bisect_right
from collections import deque
from itertools import pairwise
from typing import NamedTuple

from coir.text.graphemes import boundaries

UNDO_STEPS = 100
MOST_CODE_POINTS = 16
"""Allowed for each character of the length limit, so that combining marks cannot grow a text without end."""

_BREAK = "\t\n\v\f\r\x85\u2028\u2029"
_BREAKS = re.compile(f"[{_BREAK}]+")
# Controls, direction overrides, surrogates and what XML refuses. The joiners of emoji and scripts stay.
_UNWANTED = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")


def one_line(text: str) -> str:
    """Turns line breaks and tabs into one space, or drops them at the ends. Drops control characters."""
    return _UNWANTED.sub("", _BREAKS.sub(" ", text.strip(_BREAK)))


class _State(NamedTuple):
    text: str
    anchor: int
    caret: int


class LineEditor:
    """`anchor` and `caret` index `text`, and always lie between grapheme clusters."""

    def __init__(self) -> None:
        self.secret = False
        """A secret counts as a single word, and has no undo history."""
        self._redo_stack: list[_State] = []
        self._undo_stack: deque[_State] = deque(maxlen=UNDO_STEPS)
        self._restore(_State("", 0, 0))

    @property
    def selection(self) -> tuple[int, int]:
        return min(self.anchor, self.caret), max(self.anchor, self.caret)

    @property
    def selected(self) -> str:
        return self.text[slice(*self.selection)]

    def load(self, text: str) -> None:
        """Replaces the text and clears the undo history. A caret at the end stays at the end."""
        caret = len(text) if self.caret == len(self.text) else self.caret
        self._restore(_State(text, caret, caret))
        self._undo_stack.clear()
        self._redo_stack.clear()

    def select(self, anchor: int, caret: int) -> None:
        self.anchor, self.caret, self._typing = self._snapped(anchor), self._snapped(caret), False

    def move(self, index: int, *, extend: bool = False) -> None:
        self.select(self.anchor if extend else index, index)

    def beside(self, step: int, *, word: bool = False) -> int:
        """The index one character or word after the caret, or with a step of -1 before it."""
        here = bisect_left(self.stops, self.caret)
        if not word:
            return self.stops[min(max(here + step, 0), len(self.stops) - 1)]
        kinds = self._kinds()
        ahead = kinds[here:] if step > 0 else kinds[:here][::-1]
        spaceless = ahead.lstrip(" ")
        return self.stops[here + step * (len(ahead) - len(spaceless.lstrip(spaceless[:1])))]

    def select_word(self, index: int) -> None:
        """The word that touches `index`, or else the run of punctuation or spaces there."""
        kinds, here = self._kinds(), bisect_right(self.stops, index) - 1
        kind = max(kinds[max(here - 1, 0) : here + 1], default="")
        self.select(
            self.stops[len(kinds[:here].rstrip(kind))], self.stops[-1 - len(kinds[here:].lstrip(kind))]
        )

    def insert(self, text: str, limit: int, *, typed: bool = False) -> None:
        """Replaces the selection with as much as fits in `limit` characters. A typed word undoes as one."""
        start, stop = self.selection
        before, after = self.text[:start], self.text[stop:]
        text = one_line(text)[: max(limit * MOST_CODE_POINTS - len(before + after), 0)]
        room = max(limit - _length(before + after), 0)
        # Each end of the new text can merge with its neighbour, as an accent does, and so take no room.
        for end in reversed(list(boundaries(text))[1 : room + 3]):
            if _length(before + text[:end] + after) <= limit:
                self._replace(start, stop, text[:end], joins=typed and self._typing)
                self._typing = typed and not text.isspace()
                return

    def erase(self, towards: int) -> None:
        """Removes the selection, or if there is none what lies between the caret and `towards`."""
        start, stop = self.selection if self.selected else sorted((self.caret, towards))
        if start != stop:
            self._replace(start, stop, "", joins=False)

    def undo(self) -> None:
        if self._undo_stack:
            self._redo_stack.append(self._state())
            self._restore(self._undo_stack.pop())

    def redo(self) -> None:
        if self._redo_stack:
            self._undo_stack.append(self._state())
            self._restore(self._redo_stack.pop())

    def _replace(self, start: int, stop: int, text: str, *, joins: bool) -> None:
        if self.secret:
            self._undo_stack.clear()
        elif not joins:
            self._undo_stack.append(self._state())
        self._redo_stack.clear()
        caret = start + len(text)
        self._restore(_State(self.text[:start] + text + self.text[stop:], caret, caret))

    def _state(self) -> _State:
        return _State(self.text, self.anchor, self.caret)

    def _restore(self, state: _State) -> None:
        self.text, self.stops = state.text, list(boundaries(state.text))
        self.select(state.anchor, state.caret)

    def _snapped(self, index: int) -> int:
        return self.stops[min(bisect_left(self.stops, index), len(self.stops) - 1)]

    def _kinds(self) -> str:
        """For each character: "w" in a word, " " for a space and "." for anything else."""
        firsts = (self.text[start] for start, _ in pairwise(self.stops))
        return "".join(
            "w" if self.secret or first.isalnum() or first in "_'" else " " if first.isspace() else "."
            for first in firsts
        )


def _length(text: str) -> int:
    return len(boundaries(text)) - 1
