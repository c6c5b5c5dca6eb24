import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from coir import TextStyle


@pytest.fixture
def lay_out(engine):
    """Keywords that are fields of TextStyle go into the style."""

    def lay_out(text, **options):
        style = TextStyle(**{name: options.pop(name) for name in TextStyle._fields if name in options})
        return engine.stage.lettering.lay_out(text, style, **options)

    return lay_out


def _bar(bottom, top, width):
    pen = TTGlyphPen(None)
    pen.moveTo((0, bottom))
    for corner in (0, top), (width, top), (width, bottom):
        pen.lineTo(corner)
    pen.closePath()
    return pen.glyph()


@pytest.fixture
def write_font():
    """A font whose characters are solid bars of `ems`. In colour, they are red above blue."""

    def write(path, characters, *, ems=2, colored=False):
        width = ems * 1000
        heights = {".notdef": (0, 100), "bar": (0, 800), "upper": (400, 800), "lower": (0, 400)}
        builder = FontBuilder(1000)
        builder.setupGlyphOrder(list(heights))
        builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "bar"))
        builder.setupGlyf({name: _bar(*ends, width) for name, ends in heights.items()})
        builder.setupHorizontalMetrics(dict.fromkeys(heights, (width, 0)))
        builder.setupHorizontalHeader(ascent=800, descent=-200)
        if colored:
            builder.setupCOLR({"bar": [("upper", 0), ("lower", 1)]})
            builder.setupCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
        path.parent.mkdir(parents=True, exist_ok=True)
        builder.save(path)
        return str(path)

    return write
