"""Lays text out in a box. One whole line in one font is done here; `fitting` does the rest."""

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


class _StyleMetrics:
    """The metrics that depend only on a style. Consecutive texts mostly share a style."""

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
        """The scale for one line that is too large. Only its height can take it below `min_scale`."""
        fit = (height + SLACK) / self.height
        if across and across * fit > width:
            fit = (width + SLACK) / across
        step = int(fit * SHRINK_STEPS)
        scale = (step if step > self.last_step else self.last_step) / SHRINK_STEPS
        return height / self.height if self.height * scale > height + SLACK else scale


class Typesetter:
    def __init__(self, fonts: FontBook) -> None:
        self.fonts = fonts
        self._latest: _StyleMetrics | None = None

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
            raise _bad_argument(text, width, height, overflow)
        metrics = self._latest
        if metrics is None or metrics.style is not style:
            metrics = self._latest = _StyleMetrics(style, self.fonts)
        # Most text is one short line in one font, and needs no itemising and no breaking.
        shaped = None
        if not spans and metrics.latin.issuperset(text):
            shaped = metrics.font.shape(text, self.fonts.language)
        elif not spans:
            shaped = self._shape_plain(text, style)
        if shaped:
            across, down, scale = shaped.width * metrics.size, metrics.height, 1.0
            if overflow == "shrink" and (down > height + SLACK or across > width + SLACK):
                scale = metrics.scale_to_fit(across, width, height)
            if across <= width + SLACK or (not wrap and (overflow == "visible" or across * scale <= width)):
                run = GlyphRun(shaped, style, 0, len(text), 0, across)
                whole = TextLine([run], 0, run.stop, across, metrics.ascent, down)
                return TextBlock(text, style, [whole], across, down, scale, scale < 1)
        from coir.text.fitting import Fitting, paragraphs_of

        paragraphs = list(paragraphs_of(text, spans or [Span(0, len(text), style)], self.fonts, isolates))
        # One line that fits as it is needs no fitting, whatever its fonts.
        if len(paragraphs) == 1 and (whole := paragraphs[0].whole).width <= width and whole.height <= height:
            return TextBlock(text, style, [whole], whole.width, whole.height)
        return Fitting(paragraphs, style, width, height, wrap).block(text, overflow)

    def _shape_plain(self, text: str, style: TextStyle) -> Shaped | None:
        """Returns None unless all the text is in one font and one script."""
        font, *others = set(self.fonts.choose_plain(text, script := first_script(text), style))
        return font.shape(text, self.fonts.language, script) if font and not others else None


def _bad_argument(text: str, width: float, height: float, overflow: str) -> BadValueError:
    if len(text) > MAX_CHARACTERS:
        cause = f"A label cannot show {len(text):,} characters"
        return BadValueError(cause, f"The limit is {MAX_CHARACTERS:,}: show a part.")
    if overflow not in OVERFLOWS:
        return BadValueError(f"overflow cannot be {overflow!r}", suggest(str(overflow), OVERFLOWS))
    return BadValueError(f"Text cannot be laid out in {width} by {height}", "Give sizes of 0 or more.")
