"""Lays text out in a room. One line in one font is done here, and all else in `fitting`."""

import math
from collections.abc import Sequence

from coir.core.errors import BadValueError, suggest
from coir.text.block import TextBlock
from coir.text.direction import Range
from coir.text.font import Shaped, first_script
from coir.text.font_book import FontBook
from coir.text.line import SLACK, GlyphRun, TextLine
from coir.text.style import ALIGNMENTS, OVERFLOWS, SHRINK_STEPS, Span, TextStyle, last_shrink_step

MAX_CHARACTERS = 100_000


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
        self.last_step = last_shrink_step(style)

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
        isolates: Sequence[Range] = (),
    ) -> TextBlock:
        """`spans`, if there are any, cover the whole text in order.

        `isolates` are ranges, in order, whose direction does not affect the text round them.
        """
        if not (len(text) <= MAX_CHARACTERS and overflow in OVERFLOWS and width >= 0 and height >= 0):
            raise _refusal(text, width, height, overflow)
        measures = self._latest
        if measures is None or measures.style is not style:
            measures = self._latest = _Measures(style, self.fonts)
        # Most text is one short line in one font, and needs no itemising and no breaking.
        shaped = None
        if is_latin := not spans and measures.latin.issuperset(text):
            shaped = measures.font.shape(text, self.fonts.language)
        elif not spans:
            shaped = self._shape_plain(text, style)
        if shaped:
            across, down, scale = shaped.width * measures.size, measures.height, 1.0
            if overflow == "shrink" and (down > height + SLACK or across > width + SLACK):
                scale = measures.scale_to_fit(across, width, height)
            if across <= width + SLACK or (not wrap and (overflow == "visible" or across * scale <= width)):
                run = GlyphRun(shaped, style, 0, len(text), 0, across)
                whole = TextLine([run], 0, run.stop, across, measures.ascent, down)
                return TextBlock(text, style, [whole], across, down, scale, scale < 1)
            if (
                is_latin
                and not wrap
                and scale
                and (line := self._elided(text, shaped, measures, width / scale))
            ):
                return TextBlock(text, style, [line], line.width, down, scale, cramped=True, elided=True)
        from coir.text.fitting import Fitting, paragraphs_of

        paragraphs = list(paragraphs_of(text, spans or [Span(0, len(text), style)], self.fonts, isolates))
        # One line that fits as it is needs no fitting, whatever its fonts.
        if len(paragraphs) == 1 and (whole := paragraphs[0].whole).width <= width and whole.height <= height:
            return TextBlock(text, style, [whole], whole.width, whole.height)
        return Fitting(paragraphs, style, width, height, wrap).block(text, overflow)

    def _shape_plain(self, text: str, style: TextStyle) -> Shaped | None:
        """None unless all of it is in one font and one script."""
        font, *others = set(self.fonts.choose_plain(text, script := first_script(text), style))
        return font.shape(text, self.fonts.language, script) if font and not others else None

    def _elided(self, text: str, whole: Shaped, measures: _Measures, width: float) -> TextLine | None:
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
            GlyphRun(kept, style, 0, len(text), 0, kept.width * size),
            GlyphRun(dots, style, 0, 0, 0, dots.width * size),
        ]
        return TextLine(runs, 0, len(text), runs[0].width + runs[1].width, measures.ascent, measures.height)


def _refusal(text: str, width: float, height: float, overflow: str) -> BadValueError:
    if len(text) > MAX_CHARACTERS:
        cause = f"A label cannot show {len(text):,} characters"
        return BadValueError(cause, f"The limit is {MAX_CHARACTERS:,}: show a part.")
    if overflow not in OVERFLOWS:
        return BadValueError(f"overflow cannot be {overflow!r}", suggest(str(overflow), OVERFLOWS))
    return BadValueError(f"Text cannot be laid out in {width} by {height}", "Give sizes of 0 or more.")
