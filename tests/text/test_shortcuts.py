"""Plain text takes shorter ways, which must end where the long ones do."""

from unittest.mock import patch

import pytest
from hypothesis import given, strategies as st

from coir import TextStyle
from coir.text.breaks import opportunities
from coir.text.font_book import FontBook
from coir.text.graphemes import boundaries
from coir.text.style import Span
from tests.text.samples import PIECES, texts

PLAIN = [
    "漢字",
    "かな",
    "。",
    "한글",
    "\u1112\u1161",
    "Золото",
    "αβ",
    "ทำ",
    "12",
    " ",
    "\u3000",
    "é",
    "€",
    "ab",
]
plain_texts = st.lists(st.sampled_from(PLAIN), max_size=4).map("".join)
ascii_texts = st.text(
    st.characters(min_codepoint=32, max_codepoint=126) | st.sampled_from(" a-/.)"), max_size=12
)


def picture_of(block):
    def glyphs(run):
        return run.shaped.font, run.style, run.start, [glyph.codepoint for glyph in run.shaped.glyphs]

    def place(line):
        return line.start, line.stop, round(line.left, 6), round(line.top, 6), round(line.height, 6)

    return block.scale, [(place(line), list(map(glyphs, line.runs))) for line in block.lines]


@given(ascii_texts)
def test_ascii_breaks_where_the_full_rules_break_it(text):
    assert opportunities(f"a{text}") == opportunities(f"é{text}")


@given(
    plain_texts | texts | st.lists(st.sampled_from(PIECES + PLAIN), max_size=8).map("".join),
    st.none() | st.integers(0, 8),
    st.sampled_from([30, 90, 1000]),
    st.booleans(),
    st.sampled_from(["visible", "ellipsis", "shrink"]),
)
def test_text_is_set_as_if_a_font_were_chosen_for_each_character(lay_out, text, cut, width, wrap, overflow):
    spans = []
    if cut is not None:
        cut = min(cut, len(text))
        spans = [Span(0, cut, TextStyle(weight=700)), Span(cut, len(text), TextStyle())]
    room = {"width": width, "height": 80, "wrap": wrap, "overflow": overflow, "spans": spans}
    quick = lay_out(text, **room)
    with patch.object(FontBook, "choose_plain", lambda *_: [None]):
        assert picture_of(quick) == picture_of(lay_out(text, **room))


@given(texts, st.sampled_from([60, 1000]))
def test_a_run_is_selected_where_its_characters_are(lay_out, text, width):
    block = lay_out(text, width=width)
    for line in block.lines:
        cells = line.cells(boundaries(text))
        for run in line.runs if line.stop > line.start else ():
            own = [cell for cell in cells if run.start <= cell.start < run.stop]
            left, _, across, _ = block.selection(run.start, run.stop)[0]
            assert (left, left + across) == pytest.approx(
                (min(c.left for c in own), max(c.right for c in own)), abs=1e-6
            )
