"""One line of shaped text. Lengths are in design units, before any shrinking."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from coir.text.font import Shaped
from coir.text.style import TextStyle

SLACK = 1e-6
"""Allows for rounding errors, so that text always fits the size that it was measured to have."""


@dataclass(slots=True, eq=False, repr=False)
class GlyphRun:
    """A stretch in one font, style and direction."""

    shaped: Shaped
    style: TextStyle
    start: int
    stop: int
    level: int
    width: float


class Cell(NamedTuple):
    """The position of one grapheme cluster, or of a run of them."""

    start: int
    stop: int
    left: float
    right: float
    level: int


@dataclass(slots=True, eq=False, repr=False)
class TextLine:
    """Its indexes count from the start of the whole text."""

    runs: list[GlyphRun]
    """From left to right."""
    start: int
    stop: int
    """The end of the visible text. Spaces at a wrap, and text that an ellipsis replaces, come after it."""
    width: float
    ascent: float
    height: float
    level: int = 0
    splits_word: bool = False
    left: float = 0
    top: float = 0

    def cells(self, edges: list[int]) -> list[Cell]:
        """In the text's order. The characters of a ligature share its width."""
        cells, left = [], self.left
        for run in self.runs:
            inside = edges[bisect_left(edges, run.start) : bisect_left(edges, run.stop) + 1]
            pen, step = (left + run.width, -1) if run.level % 2 else (left, 1)
            for (start, stop), width in zip(pairwise(inside), _widths(run, inside), strict=True):
                before, pen = pen, pen + step * width
                cells.append(Cell(start, stop, min(before, pen), max(before, pen), run.level))
            left += run.width
        return sorted(cells)

    def run_cells(self) -> list[Cell]:
        """Like `cells`, with one for each run."""
        sides = pairwise(accumulate((run.width for run in self.runs), initial=self.left))
        cells = (
            Cell(run.start, run.stop, *side, run.level) for run, side in zip(self.runs, sides, strict=True)
        )
        return sorted(cell for cell in cells if cell.stop > cell.start)

    def carets(self, cells: list[Cell]) -> dict[int, float]:
        """Where two directions meet, the caret goes with the run whose level is nearer the paragraph's."""
        first, last = (
            (self.left + self.width, self.left) if self.level % 2 else (self.left, self.left + self.width)
        )
        carets = {self.start: first}
        before = self.level
        for cell in cells:
            leading, trailing = (cell.right, cell.left) if cell.level % 2 else (cell.left, cell.right)
            if cell.level < before:
                carets[cell.start] = leading
            carets[cell.stop], before = trailing, cell.level
        if before > self.level:
            carets[self.stop] = last
        return carets


def _widths(run: GlyphRun, edges: list[int]) -> list[float]:
    shaped, count = run.shaped, len(edges) - 1
    if not (shaped.glyphs and count):
        return [run.width / count for _ in range(count)]
    advances = {0: 0.0}
    for index, advance in shaped.advances():
        character = bisect_left(edges, run.start + index + 1) - 1
        advances[character] = advances.get(character, 0) + advance * run.style.size
    widths: list[float] = []
    for first, after in pairwise([*sorted(advances), count]):
        widths += [advances[first] / (after - first)] * (after - first)
    return widths
