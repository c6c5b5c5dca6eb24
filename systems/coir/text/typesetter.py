"""Fits text into a room: wraps it, shrinks it and cuts it short."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from coir.core.errors import BadValueError, suggest
from coir.text.block import TextBlock
from coir.text.font import Shaped
from coir.text.font_book import FontBook
from coir.text.line import SLACK, Line, Run
from coir.text.paragraph import Paragraph
from coir.text.style import ALIGNMENTS, OVERFLOWS, Span, TextStyle, share_to_the_left

MAX_CHARACTERS = 100_000
SHRINK_STEPS = 16
"""Text shrinks by sixteenths, so that neighbours match and share their glyphs."""

_LINE_BREAK = re.compile("(\r\n|[\n\r\v\f\x85\u2028\u2029])")


class _Measures:
    """What follows from a style alone. Texts that are laid out together mostly share one."""

    def __init__(self, style: TextStyle, fonts: FontBook) -> None:
        if style.align not in ALIGNMENTS:
            raise BadValueError(f"align cannot be {style.align!r}", suggest(str(style.align), ALIGNMENTS))
        if not 0 <= style.size < math.inf:
            raise BadValueError(f"size cannot be {style.size}", "Give a number of 0 or more.")
        self.style = style
        self.font = fonts.named(style.font, style.weight, style.italic)
        self.latin = self.font.face.latin
        self.size = style.size
        self.ascent = self.font.ascent * style.size
        self.height = self.font.line_height * style.size
        self.last_step = _last_step(style)

    def scale_to_fit(self, across: float, width: float, height: float) -> float:
        """For one line that is too large. Only its height can take it below the least scale."""
        fit = (height + SLACK) / self.height
        if across and across * fit > width:
            fit = (width + SLACK) / across
        step = int(fit * SHRINK_STEPS)
        scale = (step if step > self.last_step else self.last_step) / SHRINK_STEPS
        return height / self.height if self.height * scale > height + SLACK else scale


class Typesetter:
    def __init__(self, fonts: FontBook) -> None:
        self.fonts = fonts
        self._latest: _Measures | None = None

    def lay_out(
        self,
        text: str,
        style: TextStyle,
        width: float = math.inf,
        height: float = math.inf,
        wrap: bool = True,
        overflow: str = "visible",
        spans: Sequence[Span] = (),
    ) -> TextBlock:
        """`spans`, if there are any, cover the whole text in order."""
        if not (len(text) <= MAX_CHARACTERS and overflow in OVERFLOWS and width >= 0 and height >= 0):
            raise _refusal(text, width, height, overflow)
        measures = self._latest
        if measures is None or measures.style is not style:
            measures = self._latest = _Measures(style, self.fonts)
        # Most text is one short line in one font, and needs no itemising and no breaking.
        if not spans and measures.latin.issuperset(text):
            shaped = measures.font.shape(text, self.fonts.language)
            across, down, scale = shaped.width * measures.size, measures.height, 1.0
            if overflow == "shrink" and (down > height + SLACK or across > width + SLACK):
                scale = measures.scale_to_fit(across, width, height)
            if across <= width + SLACK or (not wrap and (overflow == "visible" or across * scale <= width)):
                run = Run(shaped, style, 0, len(text), 0, across)
                whole = Line([run], 0, run.stop, across, measures.ascent, down)
                return TextBlock(text, style, [whole], across, down, scale, scale < 1)
            if not wrap and scale and (line := self._elided(text, shaped, measures, width / scale)):
                return TextBlock(text, style, [line], line.width, down, scale, cramped=True, elided=True)
        paragraphs = list(self._paragraphs(text, spans or [Span(0, len(text), style)]))
        # One line that fits as it is needs no fitting, whatever its fonts.
        if len(paragraphs) == 1 and (whole := paragraphs[0].whole).width <= width and whole.height <= height:
            return TextBlock(text, style, [whole], whole.width, whole.height)
        return _Fitting(paragraphs, style, width, height, wrap).block(text, overflow)

    def _elided(self, text: str, whole: Shaped, measures: _Measures, width: float) -> Line | None:
        """The usual case of `Paragraph.elided`, for Latin text. The others are left to that."""
        if "…" not in measures.latin:
            return None
        style, size, shape = measures.style, measures.size, measures.font.shape
        dots = shape("…", self.fonts.language)
        room, reach, stop = width - dots.width * size + SLACK, 0.0, 0
        for stop, advance in whole.advances():  # noqa: B007
            if (reach := reach + advance * size) > room:
                break
        kept = shape(text := text[:stop].rstrip(" "), self.fonts.language)
        if not text or kept.width * size > room:
            return None
        runs = [
            Run(kept, style, 0, len(text), 0, kept.width * size),
            Run(dots, style, 0, 0, 0, dots.width * size),
        ]
        return Line(runs, 0, len(text), runs[0].width + runs[1].width, measures.ascent, measures.height)

    def _paragraphs(self, text: str, spans: Sequence[Span]) -> Iterator[Paragraph]:
        offset = 0
        for number, part in enumerate(_LINE_BREAK.split(text)):
            if number % 2 == 0:
                yield Paragraph(part, offset, spans, self.fonts)
            offset += len(part)


class _Fitting:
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
        cramped = elided or scale < 1 or any(line is not paragraph.whole for paragraph, line in rows)
        return TextBlock(text, self._style, lines, width, height, scale, cramped, elided)

    def _largest_scale(self) -> float:
        """Where not even the first line has room at the least scale, the text goes smaller still."""
        if self._fits(1):
            return 1
        scales = [step / SHRINK_STEPS for step in range(SHRINK_STEPS, _last_step(self._style) - 1, -1)]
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

    def _rows(self, scale: float, height: float) -> tuple[list[tuple[Paragraph, Line]], bool]:
        """The lines that there is room for, at least one, and whether more would follow."""
        rows: list[tuple[Paragraph, Line]] = []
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


def _last_step(style: TextStyle) -> int:
    return min(max(math.ceil(style.min_scale * SHRINK_STEPS), 1), SHRINK_STEPS)


def _refusal(text: str, width: float, height: float, overflow: str) -> BadValueError:
    if len(text) > MAX_CHARACTERS:
        cause = f"A label cannot show {len(text):,} characters"
        return BadValueError(cause, f"The limit is {MAX_CHARACTERS:,}: show a part.")
    if overflow not in OVERFLOWS:
        return BadValueError(f"overflow cannot be {overflow!r}", suggest(str(overflow), OVERFLOWS))
    return BadValueError(f"Text cannot be laid out in {width} by {height}", "Give sizes of 0 or more.")
