import math

import pytest
from hypothesis import given, strategies as st

from coir import BadValueError
from coir.text.graphemes import boundaries
from coir.text.style import Span
from tests.text.samples import texts

SENTENCE = "The quick brown fox jumps over the lazy dog"
EM = 24


def test_latin_wraps_at_spaces_and_after_hyphens(lay_out):
    assert lay_out(SENTENCE, width=200).line_texts == ["The quick brown", "fox jumps over", "the lazy dog"]
    assert lay_out("well-known", width=100).line_texts == ["well-", "known"]
    assert lay_out("is -500", width=60).line_texts == ["is", "-500"]
    assert lay_out("Eh bien ! 5\xa0kg", width=85).line_texts == ["Eh", "bien !", "5\xa0kg"]


def test_mixed_cjk_breaks_between_ideographs_and_keeps_latin_words_whole(lay_out):
    block = lay_out("欢迎来到Cocos游戏世界和朋友", width=5 * EM)
    assert block.line_texts == ["欢迎来到", "Cocos游戏", "世界和朋友"]
    assert block.width <= 5 * EM + 1e-6


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("你好吗。再见", ["你好", "吗。再", "见"]),
        ("你说「好」吧", ["你说", "「好」", "吧"]),
        ("あいちょっと", ["あい", "ちょっ", "と"]),
        ("가나 다라마", ["가나", "다라마"]),
    ],
)
def test_punctuation_stays_with_its_text(lay_out, text, lines):
    assert lay_out(text, width=3 * EM + 12).line_texts == lines


def test_a_word_longer_than_the_width_is_broken(lay_out):
    block = lay_out("a " + "m" * 10, width=100)
    assert block.line_texts == ["a", "mmmm", "mmmm", "mm"]


def test_right_to_left_text_wraps_from_its_first_word(lay_out):
    block = lay_out("שלום עולם טוב", width=130, align="start")
    assert block.line_texts == ["שלום עולם", "טוב"]
    assert block.caret(10)[0] == pytest.approx(block.width)


def test_line_spacing_moves_the_later_lines(lay_out):
    line = lay_out("a").height
    assert lay_out("a\nb\nc", line_spacing=1.5).height == pytest.approx(4 * line)
    assert lay_out("a", line_spacing=1.5).height == line


def test_a_fallback_font_keeps_the_height_of_the_line(lay_out):
    assert lay_out("a漢م😀").height == pytest.approx(lay_out("a").height)


def test_an_ellipsis_ends_what_does_not_fit(lay_out):
    dots = lay_out("…").width
    block = lay_out(SENTENCE, width=150, wrap=False, overflow="ellipsis")
    assert (block.line_texts, block.elided) == (["The quick b"], True)
    assert block.width == pytest.approx(lay_out("The quick b").width + dots)
    for limit in {"max_lines": 2}, {"height": 70}:
        block = lay_out(SENTENCE, width=200, overflow="ellipsis", **limit)
        assert block.line_texts == ["The quick brown", "fox jumps over"]
    assert lay_out("a\nb", max_lines=1, overflow="ellipsis").width == lay_out("a").width + dots
    assert lay_out(SENTENCE, width=5, wrap=False, overflow="ellipsis").width == 0


def test_the_ellipsis_of_right_to_left_text_is_on_its_left(lay_out):
    block = lay_out("שלום עולם טוב", width=100, wrap=False, overflow="ellipsis")
    [(left, _, width, _)] = block.selection(0, 100)
    assert (left, left + width) == pytest.approx((lay_out("…").width, block.width))


def test_visible_overflow_leaves_the_text_whole(lay_out):
    assert lay_out(SENTENCE, width=50, height=5, wrap=False).width == lay_out(SENTENCE).width


@pytest.mark.parametrize("text", ["Buy them all", "购买全部物品"])
def test_text_shrinks_as_little_as_it_can_and_is_then_cut(lay_out, text):
    whole = lay_out(text)
    fit = {"wrap": False, "overflow": "shrink"}
    assert lay_out(text, width=whole.width, **fit).scale == 1
    assert lay_out(text, width=whole.width * 0.8, **fit).scale == 0.75
    assert lay_out(text, height=whole.height * 0.8, **fit).scale == 0.75
    assert lay_out(text, height=whole.height * 0.2, **fit).scale == pytest.approx(0.2)
    cut = lay_out(text, width=whole.width * 0.4, **fit)
    assert (cut.scale, cut.elided) == (0.5, True)


def test_wrapped_text_shrinks_before_a_word_is_broken(lay_out):
    assert lay_out("An extraordinary day", width=120, overflow="shrink").line_texts[1] == "extraordinary"


@given(text=texts, width=st.floats(0, 200), align=st.sampled_from(["left", "center", "end"]))
def test_wrapping_keeps_every_character_and_the_width(lay_out, text, width, align):
    block = lay_out(text, width=width, align=align)
    assert "".join("".join(block.line_texts).split()) == "".join(text.split())
    for line, shown in zip(block.lines, block.line_texts, strict=True):
        assert line.width <= width + 1e-5 or len(boundaries(shown)) == 2
        assert {line.start, line.stop} <= set(boundaries(text))


@given(text=texts, width=st.floats(0, 200), height=st.floats(0, 100), wrap=st.booleans())
def test_shrunk_text_never_leaves_its_room(lay_out, text, width, height, wrap):
    block = lay_out(text, width=width, height=height, wrap=wrap, overflow="shrink")
    assert block.width <= width + 1e-5
    assert block.height <= height + 1e-5


@given(st.text("AVTo fi1.é", max_size=12))
def test_one_latin_line_is_set_as_it_is_in_a_paragraph(lay_out, text):
    assert lay_out(text).width == pytest.approx(lay_out(f"{text}\n").width)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"overflow": "elipsis"}, "Did you mean 'ellipsis'"),
        ({"align": "centre"}, "Did you mean 'center'"),
        ({"width": math.nan}, "0 or more"),
        ({"size": -1}, "0 or more"),
    ],
)
def test_a_bad_request_says_what_is_wrong(lay_out, options, message):
    with pytest.raises(BadValueError, match=message):
        lay_out("a", **options)


@given(
    st.text("AVfi. é", max_size=30),
    st.floats(0, 200),
    st.floats(0, 60),
    st.sampled_from(["ellipsis", "shrink"]),
)
def test_latin_is_cut_short_at_the_same_place_as_any_text(lay_out, text, width, height, overflow):
    room = {"width": width, "height": height, "wrap": False, "overflow": overflow}
    quick = lay_out(text, **room)
    general = lay_out(text, spans=[Span(0, len(text), quick.style)], **room)
    assert (quick.line_texts, quick.elided) == (general.line_texts, general.elided)
    assert (quick.width, quick.height, quick.scale) == pytest.approx(
        (general.width, general.height, general.scale)
    )
