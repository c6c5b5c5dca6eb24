from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings, strategies as st

from coir import gui
from coir.core.errors import RunawayError, UsageError


class Wrapping(gui.Widget):
    """Like text: it covers 6,000 square units, on one line 300 wide if it can."""

    def measure(self, width, height):
        width = min(max(width, 20), 300)
        return width, 6000 / width

    def yields(self, axis):
        return axis == 0


def box(name, width=None, height=None, more=""):
    sides = "".join(f' {side}="{size}"' for side, size in (("width", width), ("height", height)) if size)
    return f'<Stack id="{name}"{sides} {more}/>'


def boxes(ui, window, names):
    return [ui.box(window[name]) for name in names]


@pytest.fixture
def ui(ui):
    ui.engine.gui.register_widget(Wrapping)
    return ui


def test_the_layout_in_the_design_works_as_written(ui):
    ui.engine.variables["player.gold"] = 30
    window = ui.open("""
        <Window modal="true"><Column gap="12" padding="16">
          <Label id="gold" text="{player.gold} gold"/>
          <Button id="buy" text="Buy" width="200" height="60" on-click="shop.buy" if="features.debugger"/>
        </Column></Window>""", "shop")  # fmt: skip
    bought = []
    ui.engine.events.on("shop.buy", bought.append)
    ui.pilot.tap("shop/buy")
    assert (window["gold"].text, bought) == ("30 gold", [window["buy"]])
    assert ui.box(window.root) == (0, 0, 720, 1280)
    assert ui.box(window["buy"]) == (16, 16 + window["gold"].height + 12, 200, 60)


def test_a_column_flows_from_the_top_with_gaps_padding_and_margins(ui):
    children = box("a", None, 50) + box("b", 100, 30, 'margin="5 7"')
    window = ui.open(f'<Column id="c" gap="10" padding="1 2 3 4">{children}</Column>')
    assert boxes(ui, window, "abc") == [(4, 1, 714, 50), (11, 66, 100, 30), (0, 0, 720, 104)]


@pytest.mark.parametrize(
    ("justify", "lefts"),
    [
        ("start", (0, 60)),
        ("center", (300, 360)),
        ("end", (600, 660)),
        ("space-between", (0, 660)),
        ("space-around", (150, 510)),
        ("space-evenly", (200, 460)),
    ],
)
def test_justify_shares_out_the_spare_room(ui, justify, lefts):
    window = ui.open(f'<Row justify="{justify}">{box("a", 60, 10)}{box("b", 60, 10)}</Row>')
    assert boxes(ui, window, "ab") == [(left, 0, 60, 10) for left in lefts]


@pytest.mark.parametrize(
    ("align", "top", "height"), [("start", 0, 20), ("center", 40, 20), ("end", 80, 20), ("stretch", 0, 100)]
)
def test_align_places_children_across_the_flow(ui, align, top, height):
    children = '<Wrapping id="a"/><Wrapping id="b" align-self="end"/>'
    window = ui.open(f'<Row height="100" align="{align}">{children}</Row>')
    assert boxes(ui, window, "ab") == [(0, top, 300, height), (300, 80, 300, 20)]


@pytest.mark.parametrize(
    ("children", "widths"),
    [
        (['width="120"', 'grow="1"', 'grow="2"'], (120, 200, 400)),
        (['grow="1" max-width="20"', 'grow="1"', 'grow="1"'], (20, 350, 350)),
        (['grow="1" min-width="600"', 'grow="1" max-width="200"', 'grow="1"'], (600, 60, 60)),
        (['grow="1" min-width="250"', 'grow="1" max-width="20"', 'grow="1"'], (350, 20, 350)),
        (['width="25%"', 'width="50%" max-width="100"', 'min-width="10%"'], (180, 100, 72)),
    ],
)
def test_growth_and_percentages_keep_to_their_limits(ui, children, widths):
    window = ui.open(
        f"<Row>{''.join(box(n, more=more) for n, more in zip('abc', children, strict=True))}</Row>"
    )
    assert tuple(window[name].width for name in "abc") == pytest.approx(widths)


def test_growing_never_wraps_text_that_has_room(ui):
    window = ui.open('<Row id="r" width="400"><Wrapping id="a" grow="1"/><Spacer id="b"/></Row>')
    assert boxes(ui, window, "ar") == [(0, 0, 300, 20), (0, 0, 400, 20)]


def test_in_a_tight_row_only_what_can_yield_does_and_the_row_grows_higher(ui):
    window = ui.open(f'<Row id="r" width="300">{box("a", 100, 10)}<Wrapping id="b"/><Wrapping id="c"/></Row>')
    assert boxes(ui, window, "abcr") == [
        (0, 25, 100, 10),
        (100, 0, 100, 60),
        (200, 0, 100, 60),
        (0, 0, 300, 60),
    ]


def test_a_percentage_follows_its_parent_through_widgets_that_have_no_size_of_their_own(ui):
    window = ui.open(
        f'<Column id="c" height="400"><Row id="s"><Stack>{box("a", 5, "25%")}</Stack></Row></Column>'
    )
    assert window["s"].height == 100
    window["c"].height = 200
    assert window["s"].height == 50


def test_a_wrapping_row_starts_new_lines(ui):
    children = box("a", 355, 20) + box("b", 355, 40) + box("c", 1, 10)
    window = ui.open(f'<Row id="r" wrap="true" gap="10">{children}</Row>')
    assert boxes(ui, window, "abcr") == [(0, 10, 355, 20), (365, 0, 355, 40), (0, 50, 1, 10), (0, 0, 720, 60)]


def test_a_grid_has_equal_columns_and_rows_as_high_as_their_highest(ui):
    children = box("a", None, 20) + box("b", 100, 40) + box("c") + '<Wrapping id="d"/>'
    window = ui.open(f'<Grid id="g" columns="3" gap="60">{children}</Grid>')
    assert boxes(ui, window, "abcdg") == [
        *((0, 10, 200, 20), (310, 0, 100, 40), (520, 0, 200, 40)),
        *((0, 100, 200, 30), (0, 0, 720, 130)),
    ]


@pytest.mark.parametrize(
    ("anchor", "expected"),
    [
        ("top-left", (10, 10, 300, 20)),
        ("center", (210, 630, 300, 20)),
        ("bottom-right", (410, 1250, 300, 20)),
        ("fill", (10, 10, 700, 1260)),
        ("fill-bottom", (10, 1250, 700, 20)),
        ("fill-right", (410, 10, 300, 1260)),
    ],
)
def test_an_anchor_pins_a_widget_outside_the_flow(ui, anchor, expected):
    window = ui.open(f'<Wrapping id="a" anchor="{anchor}" margin="10"/>{box("b", 5, 5)}')
    assert boxes(ui, window, "ab") == [expected, (0, 0, 5, 5)]


def test_a_stack_is_as_large_as_its_largest_child(ui):
    badge = box("b", 10, 90, 'anchor="right"')
    window = ui.open(f'<Stack id="s" anchor="top-left">{box("a", 100, 20)}{badge}</Stack>')
    assert boxes(ui, window, "sab") == [(0, 0, 100, 90), (0, 35, 100, 20), (90, 0, 10, 90)]


def test_a_hidden_or_destroyed_widget_takes_no_room_and_an_offset_survives_layout(ui):
    window = ui.open(box("a", 10, 10) + box("b", 10, 20) + box("c", 10, 30))
    assert window["c"].to_screen((0, 0)) == (5, 1235)
    window["c"].x += 7
    window["a"].visible = False
    assert ui.box(window["c"]) == (7, 20, 10, 30)
    window["b"].destroy()
    assert ui.box(window["c"]) == (7, 0, 10, 30)


def test_a_widget_cannot_leave_its_window_or_start_outside_one(ui):
    with pytest.raises(UsageError, match="cannot leave its window"):
        ui.open(box("a"))["a"].parent = ui.open("").root
    with pytest.raises(UsageError, match="cannot hold a widget"):
        gui.Row(parent=ui.engine.scene)


def test_windows_follow_the_screens_shape_and_safe_area_even_while_cached(ui):
    content = box("a", more='anchor="fill"')
    ui.engine.variables["app.design.fit"] = "fixed_height"
    safe = ui.open(f'<Window cached="true">{content}</Window>', "safe")
    whole = ui.open(f'<Window safe-area="false">{content}</Window>')
    ui.engine.step()
    safe.close()
    ui.pilot.resize(1000, 1280)
    ui.engine.variables["app.safe_area.top"] = 40
    ui.engine.step()
    ui.engine.gui.open("safe")
    assert (ui.box(safe["a"]), ui.box(whole["a"])) == ((0, 40, 1000, 1240), (0, 0, 1000, 1280))


LENGTHS = st.sampled_from([None, None, 0, 40, 130.5, 400, "30%", "100%"])
PROPERTIES = {
    **dict.fromkeys(["width", "height", "min_width", "min_height", "max_width", "max_height"], LENGTHS),
    **dict.fromkeys(["margin", "padding"], st.sampled_from([0, 5, (1, 20, 3, 9)])),
    "grow": st.sampled_from([0, 1, 2.5]),
    "visible": st.sampled_from([True, True, False]),
    "anchor": st.sampled_from(["none", "none", "center", "fill-top"]),
    "align_self": st.sampled_from(["auto", "end", "stretch"]),
    "gap": st.sampled_from([0, 7]),
    "wrap": st.booleans(),
    "justify": st.sampled_from(["start", "end", "space-around"]),
}
SETTING = st.one_of(st.tuples(st.just(name), values) for name, values in PROPERTIES.items())
KINDS = st.sampled_from([gui.Row, gui.Column, gui.Grid, gui.Stack, Wrapping])
INDEX = st.integers(0, 30)
ADD = st.tuples(st.just("add"), INDEX, st.tuples(KINDS, st.lists(SETTING, max_size=3)))
EDIT = (
    ADD
    | st.tuples(st.just("set"), INDEX, SETTING)
    | st.tuples(st.sampled_from(["move", "end"]), INDEX, INDEX)
)
EDITS = st.builds(list.__add__, st.lists(ADD, min_size=4, max_size=10), st.lists(EDIT, max_size=12))


def edited(ui, edits, after_each):
    root = ui.engine.gui.open("blank").root
    for verb, index, detail in edits:
        widgets = list(root.subtree())
        widget, changes = widgets[index % len(widgets)], []
        if verb == "add":
            widget = detail[0](parent=widget.parent if isinstance(widget, Wrapping) else widget)
            changes = detail[1]
        elif widget is root:
            continue
        elif verb == "set":
            changes = [detail]
        elif verb == "end":
            widget.destroy()
        elif widget not in (parent := widgets[detail % len(widgets)]).lineage():
            widget.parent = parent
        for name, value in changes:
            if hasattr(type(widget), name):
                setattr(widget, name, value)
        after_each(root)
    return root


def test_a_tree_that_was_changed_bit_by_bit_lies_exactly_as_a_fresh_one(ui):
    ui.write("assets/ui/blank.xml", '<Window multiple="true"/>')

    @settings(max_examples=150)
    @given(EDITS)
    def check(edits):
        roots = edited(ui, edits, lambda root: root.size), edited(ui, edits, lambda _: None)
        stepwise, fresh = ([(w.size, w.position) for w in root.subtree() if w.shown] for root in roots)
        ui.engine.gui.close_all()
        assert stepwise == fresh

    check()


TEXTS = st.sampled_from(["1", "2", "Gold 1200", "words that wrap " * 5, "two\nlines", ""])


def test_a_window_whose_texts_changed_lies_exactly_as_a_fresh_one(ui):
    ui.write("assets/ui/blank.xml", '<Window multiple="true"/>')

    def laid_out(edits, texts, after_each):
        root = edited(ui, edits, lambda _: None)
        parents = [widget for widget in root.subtree() if not isinstance(widget, Wrapping)]
        labels = [gui.Label(parent=parent, text="0") for parent in parents]
        for index, text in texts:
            after_each(root)
            labels[index % len(labels)].text = text
        return [(label.size, label.to_screen((0, 0)), label.block.text) for label in labels if label.shown]

    @given(EDITS, st.lists(st.tuples(INDEX, TEXTS), min_size=3, max_size=8))
    def check(edits, texts):
        assert laid_out(edits, texts, lambda root: root.size) == laid_out(edits, texts, lambda _: None)
        ui.engine.gui.close_all()

    check()


def test_the_children_of_a_line_never_overlap(ui):
    ui.write("assets/ui/blank.xml", '<Window multiple="true"/>')

    @given(EDITS)
    def check(edits):
        for line in edited(ui, edits, lambda _: None).subtree():
            if isinstance(line, gui.Row | gui.Column) and line.shown:
                for one, other in pairwise(child.world_bounds for child in line.in_flow()):
                    beside, below = other.x >= one.right - 1e-6, other.top <= one.y + 1e-6
                    assert (beside or below) if line.wrap else (below if line.axis else beside)
        ui.engine.gui.close_all()

    check()


@pytest.fixture
def calls(monkeypatch):
    """Counts the work that rows, columns and grids do."""
    counts = Counter()

    def counted(method):
        return lambda *args: counts.update([method.__name__]) or method(*args)

    for cls in gui.Row, gui.Column, gui.Grid:
        for name in "measure", "arrange", "refresh":
            monkeypatch.setattr(cls, name, counted(getattr(cls, name)))
    return counts


@pytest.mark.parametrize(
    "level",
    [
        '<Column padding="1">{}</Column>',
        '<Row grow="1" padding="1"><Column grow="1">{}</Column><Spacer/></Row>',
        '<Row padding="1"><Wrapping/><Column>{}</Column><Wrapping/></Row>',
        '<Row padding="1"><Stack width="3"/><Column grow="1"><Wrapping/>{}</Column></Row>',
        '<Row wrap="true" align="stretch" padding="1"><Column>{}</Column></Row>',
        '<Grid columns="1" padding="1">{}</Grid>',
    ],
)
def test_the_cost_of_nesting_is_linear(ui, calls, level):
    def cost(depth):
        layout = "<Wrapping/>" * 3
        for _ in range(depth):
            layout = level.format(layout)
        calls.clear()
        ui.open(f"<Row>{layout}</Row>")
        ui.engine.step()
        return calls["measure"]

    assert cost(28) <= 2.1 * cost(14)


def test_a_still_window_costs_nothing_and_a_change_stops_at_a_fixed_size(ui, calls):
    window = ui.open(f'<Column><Row width="100" height="100">{box("a")}</Row><Row/></Column>')
    ui.engine.step()
    calls.clear()
    ui.pilot.wait(0.1)
    assert calls == {}
    window["a"].width = 10
    ui.engine.step()
    assert calls == {"arrange": 1}


def test_a_new_text_lays_out_only_as_far_as_sizes_change(ui, calls):
    window = ui.open(
        '<Column><Row><Label id="gold" text="10"/></Row><Grid><Label id="cell" text="A"/></Grid></Column>'
    )
    ui.engine.step()
    calls.clear()
    window["gold"].text, window["cell"].text = "11", "Wider"
    ui.engine.step()
    assert calls == {}
    window["gold"].text = "1000"
    ui.engine.step()
    assert calls == {"measure": 1, "arrange": 1}


def test_a_widget_that_never_settles_is_named_and_its_window_still_follows_changes(ui):
    class Restless(gui.Widget):
        def arrange(self, area):
            self.height = area.height + 1

    ui.engine.gui.register_widget(Restless)
    window = ui.open(f'<Restless id="r"/>{box("a", 5, 5)}', "bad")
    with pytest.raises(RunawayError, match=r"bad.xml:1: <Restless 'r'.* keeps changing"):
        ui.engine.step()
    window["r"].destroy()
    assert ui.box(window["a"]) == (0, 0, 5, 5)
