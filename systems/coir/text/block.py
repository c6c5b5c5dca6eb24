"""Text that has been laid out."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter

from coir.text.graphemes import boundaries
from coir.text.line import SLACK, Cell, TextLine
from coir.text.style import ALIGNMENTS, TextStyle, share_to_the_left

Box = tuple[float, float, float, float]
"""Left, top, width and height."""


class TextBlock:
    """The smallest box round the lines. Positions are in design units from its top left, with y down."""

    __slots__ = (
        "_boundaries",
        "_cells",
        "constrained",
        "elided",
        "height",
        "lines",
        "scale",
        "style",
        "text",
        "width",
    )

    def __init__(
        self,
        text: str,
        style: TextStyle,
        lines: list[TextLine],
        width: float,
        height: float,
        scale: float = 1,
        constrained: bool = False,
        elided: bool = False,
    ) -> None:
        self.text = text
        self.style = style
        self.lines = lines
        self.width = width * scale
        self.height = height * scale
        self.scale = scale
        """Below 1 if it was shrunk. The lines' own lengths are from before that."""
        self.constrained = constrained
        """Whether a larger box could change the layout."""
        self.elided = elided
        """Whether some of the text is left out."""
        self._boundaries: list[int] | None = None
        self._cells: dict[int, list[Cell]] = {}

    @property
    def alignment(self) -> float:
        """The share of any spare width that goes to the left of the block."""
        align = self.style.align
        return share_to_the_left(align, True) if self.lines[0].level else ALIGNMENTS[align]

    @property
    def line_texts(self) -> list[str]:
        """What each line shows, without any ellipsis."""
        return [self.text[line.start : line.stop] for line in self.lines]

    def caret(self, index: int) -> tuple[float, float, float]:
        """The x, top and height of a caret before `text[index]`, or before the character that holds it."""
        line = self.lines[self._line_number(index)]
        clusters = self._cluster_boundaries()
        index = clusters[bisect_right(clusters, min(max(index, line.start), line.stop)) - 1]
        x = line.carets(self._cells_of(line))[index]
        return x * self.scale, line.top * self.scale, line.height * self.scale

    def index_at(self, x: float, y: float) -> int:
        """The index whose caret is nearest. It is always between grapheme clusters."""
        lines, scale = self.lines, self.scale

        def border_below(number: int) -> float:
            return (lines[number].top + lines[number].height + lines[number + 1].top) / 2 * scale

        number = bisect_right(range(len(lines) - 1), y, key=border_below)
        line = lines[number]
        carets = line.carets(self._cells_of(line))
        if number + 1 < len(lines):
            carets.pop(lines[number + 1].start, None)
        x = min(max(x, 0), self.width)
        return min(carets, key=lambda index: abs(carets[index] * scale - x))

    def selection(self, start: int, stop: int) -> list[Box]:
        """Boxes that cover those characters: one a line, or more where directions mix."""
        scale = self.scale
        return [
            (left * scale, line.top * scale, (right - left) * scale, line.height * scale)
            for line, left, right in self._stretches(min(start, stop), max(start, stop))
        ]

    def baselines(self, start: int, stop: int) -> list[tuple[float, float, float]]:
        """The left, y and width of the baseline under those characters, for each stretch."""
        scale = self.scale
        return [
            (left * scale, (line.top + line.ascent) * scale, (right - left) * scale)
            for line, left, right in self._stretches(start, stop)
        ]

    def _stretches(self, start: int, stop: int) -> Iterator[tuple[TextLine, float, float]]:
        if start == stop:
            return
        for line in self.lines[self._line_number(start) : self._line_number(stop) + 1]:
            # Links and icons are whole runs, and need no position for each character.
            cuts_a_run = any(run.start < end < run.stop for run in line.runs for end in (start, stop))
            cells = self._cells_of(line) if cuts_a_run else line.run_cells()
            first = bisect_right(cells, start, key=attrgetter("stop"))
            after = bisect_left(cells, stop, key=attrgetter("start"))
            joined: list[list[float]] = []
            for left, right in sorted((cell.left, cell.right) for cell in cells[first:after]):
                if joined and left <= joined[-1][1] + SLACK:
                    joined[-1][1] = max(right, joined[-1][1])
                else:
                    joined.append([left, right])
            yield from ((line, left, right) for left, right in joined)

    def _line_number(self, index: int) -> int:
        return max(bisect_right(self.lines, index, key=attrgetter("start")) - 1, 0)

    def _cluster_boundaries(self) -> list[int]:
        self._boundaries = self._boundaries or boundaries(self.text)
        return self._boundaries

    def _cells_of(self, line: TextLine) -> list[Cell]:
        if line.start not in self._cells:
            self._cells[line.start] = line.cells(self._cluster_boundaries())
        return self._cells[line.start]
