import pytest
from hypothesis import given, strategies as st

from coir import BadValueError, escape_markup
from coir.text.markup import parse_markup

hostile = st.lists(st.sampled_from(["[", "]", "[[", "[b]", "[/b]", "[/link]", "[rb]", "rb", "=", "x"])).map(
    "".join
)


def test_tags_nest_and_leave_plain_text():
    marked = parse_markup("a[b]b[color=red]c[/color][/b][[d] [size=10][size=200%]e[/size][/size]")
    assert marked.text == "abc[d] e"
    assert [(piece.stop, piece.look.bold, piece.look.color) for piece in marked.pieces] == [
        (1, False, None),
        (2, True, None),
        (3, True, (255, 0, 0, 255)),
        (7, False, None),
        (8, False, None),
    ]
    assert (marked.pieces[-1].look.size, marked.pieces[-1].look.scale) == (10, 2)


@given(hostile, hostile)
def test_escaped_text_is_literal_between_tags_and_inside_one(value, text):
    marked = parse_markup(f"[link=id{escape_markup(value)}]{escape_markup(text)}[/link]{escape_markup(text)}")
    assert marked.text == text * 2
    assert marked.links == [(0, len(text), f"id{value}")]
    assert not any(piece.look.bold for piece in marked.pieces)


@pytest.mark.parametrize(
    ("markup", "message"),
    [
        ("[colour=red]a[/colour]", "Did you mean 'color'"),
        ("[b]a", r"never closed. Add \[/b]"),
        ("[b][i]a[/b][/i]", r"Write \[/i] first"),
        ("a[/b]", "Remove it"),
        ("a [ b", r"write \[\["),
        ("[color=reed]a[/color]", "Expected a colour"),
        ("[size=-1]a[/size]", "least"),
        ("[icon]", r"\[icon=coin.png]"),
        ("[b=1]a[/b]", "takes no value"),
        ("[link=a][link=b]c[/link][/link]", "cannot hold another"),
    ],
)
def test_bad_markup_says_how_to_mend_it(markup, message):
    with pytest.raises(BadValueError, match=message):
        parse_markup(markup)
