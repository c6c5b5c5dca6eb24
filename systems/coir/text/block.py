"""Lines of shaped text in a box."""

import re
from dataclasses import dataclass

from coir.text.font import Font, Glyph

ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}

_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]")


@dataclass(frozen=True, slots=True)
class TextBlock:
    """Lengths are in ems, from the box's bottom left."""

    font: Font
    glyphs: list[Glyph]
    width: float
    height: float


def lay_out(text: str, font: Font, align: str) -> TextBlock:
    lines = [font.shape(line.expandtabs(4)) for line in _LINE_BREAK.split(_CONTROL.sub("", text))]
    width = max(line_width for _, line_width in lines)
    height = len(lines) * font.line_height
    placed = []
    for number, (glyphs, line_width) in enumerate(lines):
        left = (width - line_width) * ALIGNMENTS[align]
        baseline = height - font.ascent - number * font.line_height
        placed += [Glyph(glyph, left + x, baseline + y) for glyph, x, y in glyphs]
    return TextBlock(font, placed, width, height)
