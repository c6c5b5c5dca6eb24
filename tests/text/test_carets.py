import pytest
from hypothesis import example, given, strategies as st

from coir.text.graphemes import boundaries
from tests.text.samples import FAMILY, texts


def xs(block):
    return [block.caret(index)[0] for index in boundaries(block.text)]


def from_left(block):
    """The characters as they stand on screen."""
    order = sorted(range(len(block.text)), key=lambda index: block.selection(index, index + 1)[0])
    return "".join(block.text[index] for index in order)


def test_grapheme_clusters_stay_together():
    assert boundaries("") == [0]
    assert boundaries("a\r\nb") == [0, 1, 3, 4]
    assert boundaries(f"e\u0301{FAMILY}🇯🇵🇩🇪🇫👍🏽") == [0, 2, 7, 9, 11, 12, 14]


@pytest.mark.parametrize("text", ["office", f"e\u0301{FAMILY}漢b"])
def test_carets_step_across_left_to_right_text_and_its_ligatures(lay_out, text):
    places = xs(block := lay_out(text))
    assert places == sorted(set(places))
    assert (places[0], places[-1]) == pytest.approx((0, block.width))


def test_carets_step_leftwards_across_right_to_left_text(lay_out):
    places = xs(block := lay_out("السلام عليكم"))
    assert places == sorted(set(places), reverse=True)
    assert (places[0], places[-1]) == pytest.approx((block.width, 0))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("ab אבג cd", "ab גבא cd"),
        ("אב 123 cd גד", "דג cd 123 בא"),
        ("אב a(b)", "a(b) בא"),
        ("levels: [9] אב😀ג", "levels: [9] ג😀בא"),
    ],
)
def test_mixed_text_is_reordered(lay_out, text, shown):
    assert from_left(lay_out(text)) == shown


@pytest.mark.parametrize("text", ["ab אבג cd", "ab אבג", "אב 12", "one\ntwo\n", "漢字漢字漢字漢 and words"])
def test_a_tap_on_a_caret_finds_it(lay_out, text):
    block = lay_out(text, width=120)
    for index in boundaries(text):
        x, top, height = block.caret(index)
        assert block.index_at(x, top + height / 2) == index


def test_a_tap_outside_finds_the_nearest_end(lay_out):
    block = lay_out("one\ntwo")
    assert [block.index_at(x, y) for y in (-99, 999) for x in (-99, 999)] == [0, 3, 4, 7]
    assert lay_out("").caret(5) == (0, 0, lay_out("a").height)


def test_a_selection_has_a_box_for_each_line_and_direction(lay_out):
    block = lay_out("one\ntwo")
    assert block.selection(2, 2) == []
    first, second = block.selection(6, 1)
    assert first == pytest.approx(
        (block.caret(1)[0], 0, block.caret(3)[0] - block.caret(1)[0], block.height / 2)
    )
    assert second == pytest.approx((0, block.height / 2, block.caret(6)[0], block.height / 2))
    assert len(lay_out("ab אבג").selection(1, 4)) == 2


@given(
    text=texts, x=st.floats(-20, 150), y=st.floats(-20, 150), overflow=st.sampled_from(["visible", "shrink"])
)
@example(text="aaa漢字\xada", x=0, y=0, overflow="visible")
def test_places_are_between_whole_characters_and_inside_the_block(lay_out, text, x, y, overflow):
    block = lay_out(text, width=100, height=80, overflow=overflow, align="center")
    assert block.index_at(x, y) in boundaries(text)
    for index in range(len(text) + 1):
        across, top, height = block.caret(index)
        assert -1e-6 <= across <= block.width + 1e-6
        assert 0 <= top < top + height <= block.height + 1e-6
    covered = sum(width for _, _, width, _ in block.selection(0, len(text)))
    assert block.elided or covered == pytest.approx(sum(line.width for line in block.lines) * block.scale)


@pytest.mark.parametrize("text", ["aaaa\xadbbbb", "אאאא\xadבבבב"])
def test_the_hyphen_at_a_soft_break_is_selected_with_the_soft_hyphen(lay_out, text):
    letters, hyphenated = lay_out(text[:4]).width, lay_out(text).width * 0.8
    block = lay_out(text, width=hyphenated)
    assert block.line_texts == [text[:5], text[5:]]
    widths = [[box[2] for box in block.selection(*span)] for span in ((0, 4), (4, 5), (0, 5))]
    line = block.lines[0].width
    assert line > letters
    assert widths == [pytest.approx([width], abs=0.5) for width in (letters, line - letters, line)]
