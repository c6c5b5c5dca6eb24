"""Fits paragraphs into a box: wraps them, shrinks them and ends them with an ellipsis."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from coir.text.block import TextBlock
from coir.text.direction import Range
from coir.text.font_book import FontBook
from coir.text.line import SLACK, TextLine
from coir.text.paragraph import Paragraph
from coir.text.style import SHRINK_STEPS, Span, TextStyle, last_shrink_step, share_to_the_left

_LINE_BREAK = re.compile("(\r\n|[\n\r\v\f\x85\u2028\u2029])")


def paragraphs_of(
    text: str, spans: Sequence[Span], fonts: FontBook, isolates: Sequence[Range]
) -> Iterator[Paragraph]:
    offset = 0
    for number, part in enumerate(_LINE_BREAK.split(text)):
        if number % 2 == 0:
            clipped = ((max(start - offset, 0), min(stop - offset, len(part))) for start, stop in isolates)
            yield Paragraph(part, offset, spans, fonts, [each for each in clipped if each[0] < each[1]])
        offset += len(part)


class Fitting:
    def __init__(
        self, paragraphs: list[Paragraph], style: TextStyle, width: float, height: float, wrap: bool
    ) -> None:
        self._paragraphs = paragraphs
        self._style = style
        self._width = width
        self._height = height
        self._wrap = wrap

    def block(self, text: str, overflow: str) -> TextBlock:
        scale = self._largest_scale() if overflow == "shrink" else 1.0
        rows, cut = self._rows(scale, math.inf if overflow == "visible" else self._height)
        lines, elided, room = [], cut, self._unshrunk(self._width, scale)
        for number, (paragraph, line) in enumerate(rows, 1):
            if overflow != "visible" and (line.width > room + SLACK or (cut and number == len(rows))):
                top, line, elided = line.top, paragraph.elided(line, room), True
                line.top = top
            lines.append(line)
        width, height = max(line.width for line in lines), lines[-1].top + lines[-1].height
        for line in lines:
            line.left = (width - line.width) * share_to_the_left(self._style.align, line.level == 1)
        if overflow == "shrink" and height * scale > self._height + SLACK:
            scale = self._height / height
        constrained = elided or scale < 1 or any(line is not paragraph.whole for paragraph, line in rows)
        return TextBlock(text, self._style, lines, width, height, scale, constrained, elided)

    def _largest_scale(self) -> float:
        """The result is below `min_scale` only if even the first line is too tall at that scale."""
        if self._fits(1):
            return 1
        scales = [step / SHRINK_STEPS for step in range(SHRINK_STEPS, last_shrink_step(self._style) - 1, -1)]
        scale = scales[bisect_left(scales, True, hi=len(scales) - 1, key=self._fits)]
        first = self._rows(scale, 0)[0][0][1].height
        return self._height / first if first * scale > self._height + SLACK else scale

    def _fits(self, scale: float) -> bool:
        rows, cut = self._rows(scale, self._height)
        last = rows[-1][1]
        return not (
            cut
            or (last.top + last.height) * scale > self._height + SLACK
            or any(line.splits_word or line.width * scale > self._width + SLACK for _, line in rows)
        )

    def _rows(self, scale: float, height: float) -> tuple[list[tuple[Paragraph, TextLine]], bool]:
        """The lines that fit (at least one), and whether more would follow."""
        rows: list[tuple[Paragraph, TextLine]] = []
        top, most = 0.0, self._style.max_lines or math.inf
        for paragraph in self._paragraphs:
            for line in paragraph.wrapped(self._unshrunk(self._width, scale) if self._wrap else math.inf):
                if rows and (len(rows) >= most or (top + line.height) * scale > height + SLACK):
                    return rows, True
                line.top = top
                top += line.height * self._style.line_spacing
                rows.append((paragraph, line))
        return rows, False

    @staticmethod
    def _unshrunk(length: float, scale: float) -> float:
        return length / scale if scale else math.inf
