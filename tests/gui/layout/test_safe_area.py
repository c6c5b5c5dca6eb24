"""A widget is padded for the notches and bars that it reaches into, and for no others."""

import pytest

INSETS = {"top": 44, "right": 10, "bottom": 30, "left": 20}
CONTENT = '<Row id="content" min-width="100" min-height="100" grow="1"/>'


@pytest.fixture
def notched(ui):
    ui.start(overrides={f"app.safe_area.{side}": float(inset) for side, inset in INSETS.items()})
    return ui


def padded_sides(window):
    around, inside = window["outer"].world_bounds, window["content"].world_bounds
    gaps = around.top - inside.top, around.right - inside.right, inside.y - around.y, inside.x - around.x
    added = (round(gap - own, 3) for gap, own in zip(gaps, window["outer"].padding, strict=True))
    sides = {side: gap for side, gap in zip(INSETS, added, strict=True) if gap}
    assert sides.items() <= INSETS.items()
    return " ".join(sides)


@pytest.mark.parametrize(
    ("attributes", "sides"),
    [
        ('anchor="fill"', "top right bottom left"),
        ('anchor="fill-bottom"', "right bottom left"),
        ('anchor="fill-top"', "top right left"),
        ('anchor="fill-top" margin="50"', "top right left"),
        ('anchor="bottom" width="100%"', "right bottom left"),
        ('anchor="top-right"', "top right"),
        ('anchor="center"', ""),
        ("", "top right left"),
    ],
)
def test_only_the_sides_that_it_reaches_are_padded(notched, attributes, sides):
    outer = f'<Column id="outer" safe-area="true" {attributes}>{CONTENT}</Column>'
    assert padded_sides(notched.open(f'<Window safe-area="false">{outer}</Window>')) == sides


def test_a_notch_is_not_counted_again_inside_a_window_that_keeps_clear_of_it(notched):
    assert (
        padded_sides(notched.open(f'<Column id="outer" safe-area="true" grow="1">{CONTENT}</Column>')) == ""
    )


def test_the_padding_follows_a_widget_that_its_siblings_move(notched):
    outer = f'<Column id="outer" safe-area="true">{CONTENT}</Column>'
    window = notched.open(f'<Window safe-area="false"><Row id="banner" height="200"/>{outer}</Window>')
    assert padded_sides(window) == "right left"
    window["banner"].visible = False
    assert padded_sides(window) == "top right left"


def test_a_page_that_is_out_of_view_is_padded_for_where_it_will_be(notched):
    pages = f'<Row/><Row/><Column id="outer" safe-area="true">{CONTENT}</Column>'
    window = notched.open(
        f'<Window safe-area="false"><PageView dots="false" grow="1">{pages}</PageView></Window>'
    )
    assert padded_sides(window) == "top right bottom left"


def test_the_keyboard_keeps_clear_of_the_bottom_bar_and_ignores_the_top_notch(notched):
    notched.pilot.tap(notched.open('<TextField id="field"/>')["field"])
    board = notched.engine.gui["gui.keyboard"].root.children[0]
    assert padded_sides({"outer": board, "content": board.children[0]}) == "right bottom left"
