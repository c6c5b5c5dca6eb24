"""Lines of shaped text in a box."""

from dataclasses import dataclass

from coir.text.font import Font, Glyph

ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}


@dataclass(frozen=True, slots=True)
class TextBlock:
    """Lengths are in ems, from the box's bottom left."""

    font: Font
    glyphs: list[Glyph]
    width: float
    height: float


def lay_out(text: str, font: Font, align: str) -> TextBlock:
    lines = [font.shape(line) for line in text.expandtabs(4).replace("\r\n", "\n").split("\n")]
    width = max(line_width for _, line_width in lines)
    height = len(lines) * font.line_height
    placed = []
    for number, (glyphs, line_width) in enumerate(lines):
        left = (width - line_width) * ALIGNMENTS[align]
        baseline = height - font.ascent - number * font.line_height
        placed += [Glyph(glyph, left + x, baseline + y) for glyph, x, y in glyphs]
    return TextBlock(font, placed, width, height)
