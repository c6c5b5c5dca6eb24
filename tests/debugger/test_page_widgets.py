import math

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from coir.debugger import Curve, Field, Figures, Page, Series, Table
from coir.debugger.widgets.marks import format_bytes, format_number


@pytest.fixture
def hand(play, request):
    hand = play(render=getattr(request, "param", False), size=(440, 500), overrides={"debugger.size": "full"})
    hand.engine.debugger.add_page("Blank", Page)
    return hand.open("Blank")


class Endless:
    def __len__(self):
        return 10**7

    def __getitem__(self, index):
        return f"row {index}", index


def test_a_table_of_any_length_shows_and_picks_the_rows_in_view(hand):
    table, picks = Table(Field("Name"), Field("Count", 80), parent=hand.page.root, lines=3), []
    table.on("pick", lambda _: picks.append((table.picked, table.picked_field)))
    table.show(Endless())
    table.reveal_row(9_000_000)
    hand.wait()
    assert hand.cells(table)[:4] == ["row 8999999", "8,999,999", "row 9000000", "9,000,000"]
    hand.tap(table.point_of(9_000_000, 1))
    hand.drag(table.point_of(9_000_001), table.point_of(8_999_999))
    assert picks == [(("row 9000000", 9_000_000), 1)]
    table.show([])
    hand.wait()
    assert hand.cells(table) == ["Nothing yet"]


def test_a_table_that_follows_stays_at_its_end_until_it_is_scrolled_back(hand):
    table = Table(parent=hand.page.root, lines=2, follows=True)

    def last_shown(count):
        table.show([(str(number),) for number in range(count)])
        hand.wait(0.7)
        return hand.cells(table)[1]

    assert (last_shown(10), last_shown(20)) == ("9", "19")
    table.reveal_row(0)
    assert last_shown(30) == "1"


def test_a_cell_is_one_masked_line(hand):
    Table(parent=hand.page.root, name="t").show([("one\ntwo token=abc",), ("W" * 10**5,)])
    hand.wait()
    assert hand.cells(hand["t"])[0] == "one two token=***"
    assert max(node.width for node in hand.text_nodes(hand["t"])) < 440


@pytest.mark.parametrize("hand", [True], indirect=True, ids=["drawn"])
def test_a_curve_is_drawn_to_scale(hand):
    curve = Curve(parent=hand.page.root, samples=2, classes="bare", height=118)
    curve.show(Series([2.5, 10], "load", (255, 0, 0, 255)))
    hand.wait()
    box, picture = curve.world_bounds, np.asarray(hand.engine.screenshot())
    rows = [np.flatnonzero((picture[:, x] == (255, 0, 0)).all(axis=1))[0] for x in (100, 300)]
    assert [500 - row - box.y for row in rows] == pytest.approx([25, 100], abs=2)
    assert hand.shows("load 10")


@settings(max_examples=25)
@given(st.lists(st.lists(st.floats(), max_size=5), max_size=3))
def test_curves_and_figures_take_any_numbers(hand, lines):
    hand.page.root.clear()
    Curve(parent=hand.page.root).show(*lines)
    Figures(parent=hand.page.root).show({f"n{n}": value for n, value in enumerate(sum(lines, []))})  # noqa: RUF017
    hand.wait()
    assert hand.engine.faults.count == 0


def test_numbers_are_short():
    numbers = 1234567, 1234.56, 99.96, 12.345, 0.126, math.inf, None, True
    assert [*map(format_number, numbers)] == ["1,234,567", "1,235", "100", "12.3", "0.13", "inf", "", "True"]
    assert [*map(format_bytes, (0, 1023, 1536, 2**41))] == ["0 B", "1023 B", "1.5 kB", "2,048 GB"]
