"""The text between two line breaks, laid out in lines of any width."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from coir.text.breaks import SOFT_HYPHEN, SPACES, opportunities
from coir.text.direction import Range, embedding_levels, visual_order
from coir.text.font import Shaped
from coir.text.font_book import FontBook
from coir.text.graphemes import boundaries
from coir.text.items import Item, itemize, span_index
from coir.text.line import SLACK, GlyphRun, TextLine
from coir.text.style import Span, TextStyle

_SPACES = re.compile(f"[{SPACES}]*")
# Each is replaced by exactly one character, so that indexes stay valid.
_REPLACEMENTS = {
    **dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], "\u2060"),
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
    ord("\t"): "\u2003",
}
_CONTEXT = 5
"""The most characters on either side that HarfBuzz looks at."""


class Paragraph:
    """Indexes count from the paragraph's start here, and from the whole text's start in the lines."""

    def __init__(
        self, text: str, offset: int, spans: Sequence[Span], fonts: FontBook, isolates: Sequence[Range]
    ) -> None:
        self._boundaries = boundaries(text)
        self._text = text = text.translate(_REPLACEMENTS)
        self._offset = offset
        self._spans = spans
        self._fonts = fonts
        self._level, levels = embedding_levels(text, isolates, fonts.language)
        self._items = itemize(text, offset, self._boundaries, levels, spans, fonts)
        self._item_starts = [item.start for item in self._items]
        self.whole = self._line(0, len(text))

    def wrapped(self, width: float) -> Iterator[TextLine]:
        """No line is wider than `width`, unless it is one character."""
        if self.whole.width <= width + SLACK:
            yield self.whole
            return
        start = 0
        while start < len(self._text):
            limit = self._after_spaces(self._last_to_fit(start, width))
            while True:
                end, splits_word = self._break_before(start, limit)
                stop = self._before_spaces(start, end)
                line = self._line(start, stop)
                if not splits_word and end < len(self._text) and self._text[end - 1] == SOFT_HYPHEN:
                    self._add_hyphen(line)
                # A line can be wider than it was within the paragraph, because its ends are shaped again.
                if line.width <= width + SLACK or stop <= self._boundary_after(start):
                    break
                limit = stop - 1
            line.splits_word = splits_word
            yield line
            start = end

    def elided(self, line: TextLine, width: float) -> TextLine:
        """As much as fits from that line's start, and an ellipsis. It is empty if no ellipsis fits."""
        start = line.start - self._offset
        stop = self._last_to_fit(start, width)
        dots = self._ellipsis(self._style_at(max(stop - 1, start)))
        stop = self._last_to_fit(start, max(width - dots.width, 0))
        while True:
            stop = self._before_spaces(start, self._boundary_before(stop))
            line = self._line(start, stop)
            if line.width + dots.width <= width + SLACK:
                line.runs.insert(0 if self._level else len(line.runs), dots)
                line.width += dots.width
                return line
            if stop == start:
                return line
            stop -= 1

    def _line(self, start: int, stop: int) -> TextLine:
        first = bisect_right(self._item_starts, start) - 1
        items = self._items[first : bisect_left(self._item_starts, stop)] if stop > start else []
        runs = [self._run(item, start, stop) for item in items]
        ascent = descent = 0.0
        # The fonts that were asked for set the height, so a line does not jump when a fallback joins it.
        for style in {run.style for run in runs} or [self._style_at(start)]:
            font = self._fonts.named(style.font, style.weight, style.italic)
            ascent = max(ascent, font.ascent * style.size)
            descent = max(descent, (font.line_height - font.ascent) * style.size)
        width = sum(run.width for run in runs)
        if len(runs) > 1:
            runs = [runs[index] for index in visual_order([run.level for run in runs])]
        offset = self._offset
        return TextLine(runs, offset + start, offset + stop, width, ascent, ascent + descent, self._level)

    def _run(self, item: Item, line_start: int, line_stop: int) -> GlyphRun:
        start, stop, style = max(item.start, line_start), min(item.stop, line_stop), item.span.style
        if item.span.gap is None:
            before = min(start - line_start, _CONTEXT)
            text = self._text[start - before : min(stop + _CONTEXT, line_stop)]
            direction = "rtl" if item.level % 2 else "ltr"
            shaped = item.font.shape(text, self._fonts.language, item.script, direction, before, stop - start)
        else:
            shaped = Shaped(item.font, [], [], item.span.gap)
        offset = self._offset
        return GlyphRun(shaped, style, offset + start, offset + stop, item.level, shaped.width * style.size)

    def _ellipsis(self, style: TextStyle) -> GlyphRun:
        """The run covers no characters of the text."""
        font = self._fonts.named(style.font, style.weight, style.italic)
        if not font.face.has("…"):
            font = self._fonts.choose(".", "Latn", style.font, style.weight, style.italic)
        shaped = font.shape("…" if font.face.has("…") else "...", self._fonts.language)
        return GlyphRun(shaped, style, 0, 0, self._level, shaped.width * style.size)

    def _add_hyphen(self, line: TextLine) -> None:
        """The hyphen takes the last letter's style and direction, and stands for the soft hyphen."""
        last = max(line.runs, key=lambda run: run.stop if run.start < line.stop - 1 else 0)
        style, font = last.style, last.shaped.font
        if not font.face.has("-"):
            font = self._fonts.choose("-", "Latn", style.font, style.weight, style.italic)
        shaped = font.shape("-", self._fonts.language)
        hyphen = GlyphRun(shaped, style, line.stop - 1, line.stop, last.level, shaped.width * style.size)
        line.runs.insert(line.runs.index(last) + (last.level % 2 == 0), hyphen)
        line.width += hyphen.width

    def _style_at(self, index: int) -> TextStyle:
        return self._spans[span_index(self._spans, self._offset + index)].style

    @cached_property
    def _prefix_widths(self) -> list[float]:
        """The width of the text before each index."""
        advances = [0.0] * len(self._text)
        for run in self.whole.runs:
            shaped, start, size = run.shaped, run.start - self._offset, run.style.size
            for index, advance in shaped.advances():
                if advance > 0:
                    advances[start + index] += advance * size
            if not shaped.glyphs:
                advances[start] = run.width
        return list(accumulate(advances, initial=0.0))

    @cached_property
    def _breaks(self) -> list[int]:
        allowed = opportunities(self._text) | {0, len(self._text)}
        return sorted(allowed.intersection(self._boundaries))

    def _last_to_fit(self, start: int, width: float) -> int:
        return bisect_right(self._prefix_widths, self._prefix_widths[start] + width + SLACK, start) - 1

    def _break_before(self, start: int, limit: int) -> tuple[int, bool]:
        """Where the next line starts, and whether that is inside a word."""
        end = self._breaks[bisect_right(self._breaks, limit) - 1]
        if end > start + (self._text[start] == SOFT_HYPHEN and end < len(self._text)):  # No lone hyphen.
            return end, False
        if (end := self._boundary_before(limit)) <= start:
            end = self._boundary_before(self._after_spaces(self._boundary_after(start)))
        return end, True

    def _boundary_before(self, index: int) -> int:
        return self._boundaries[bisect_right(self._boundaries, index) - 1]

    def _boundary_after(self, index: int) -> int:
        return self._boundaries[bisect_right(self._boundaries, index)]

    def _after_spaces(self, index: int) -> int:
        return _SPACES.match(self._text, index).end()  # type: ignore[union-attr]

    def _before_spaces(self, start: int, stop: int) -> int:
        stop = start + len(self._text[start:stop].rstrip(SPACES))
        return self._boundaries[bisect_left(self._boundaries, stop)]
