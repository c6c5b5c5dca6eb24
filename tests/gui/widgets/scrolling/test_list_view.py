from collections.abc import Sequence
from dataclasses import dataclass

import pytest
from hypothesis import given, settings, strategies as st

from coir import CoirError, Model, ObservableList
from coir.gui import Label

ROW = '<Label text="{item}" height="50"/>'
VARIED = '<Label text="{item.name}" height="{item.height}"/>'


def listing(ui, items, row=ROW, attributes="", tag="ListView", **data):
    box = 'id="list" items="{items}" width="400" height="500" align-self="start" gap="0"'
    xml = f'<Window modal="true" veil="#000"><{tag} {box} {attributes}>{row}</{tag}></Window>'
    return ui.open(xml, items=items, **data)["list"]


def top_of(row):
    return 1280 - row.world_bounds.top


def in_view(view, indices=None):
    """The text and the top of each row that can be seen."""
    rows = filter(None, map(view.row_at, indices or range(len(view.items))))
    return [(row.text, round(top_of(row), 3)) for row in rows if -row.height < top_of(row) < 500]


def rest(ui, view):
    ui.pilot.wait_until(lambda: not view.scrolling)


def focused(view):
    return view.window.root.focus_manager.focused


class Counted(Sequence):
    def __init__(self):
        self.read = set()

    def __len__(self):
        return 100_000

    def __getitem__(self, index):
        self.read.add(index)
        return f"row {index}"


@pytest.mark.parametrize("uniform", [True, False])
def test_a_long_list_reads_and_holds_only_what_is_in_view(ui, uniform):
    items = Counted()
    view = listing(ui, items, attributes=f'uniform="{uniform}"')
    ui.pilot.wait()
    assert items.read == set(range(11))
    view.scroll_to("end")
    rest(ui, view)
    assert in_view(view, range(99_900, 100_000))[-1] == ("row 99999", 450)
    assert len(items.read) < 80
    assert ui.engine.stats()["gui"]["widgets"] < 40


def test_the_far_end_is_pixel_exact(ui):
    ui.start(render=True)
    row = '<Label text="{item}" height="333.3" fill="#345" radius="20"/>'
    view, pictures = listing(ui, ["same"] * 100_000, row, 'bar="false"'), []
    for offset in 3333 + 17, 3333 * 9990 + 17:
        view.scroll_y = offset
        ui.pilot.wait()
        pictures.append(ui.engine.screenshot().convert("RGB"))
    assert pictures[0].getbbox()
    assert pictures[0].tobytes() == pictures[1].tobytes()


def test_scrolling_lays_out_only_the_rows_that_come(ui):
    arranged = []

    class Spy(Label):
        def arrange(self, area):
            arranged.append(self.text)

    ui.engine.gui.register_widget(Spy)
    view = listing(ui, range(1000), '<Spy text="{item}" height="50"/>')
    view.scroll_y = 10
    ui.pilot.wait()
    arranged.clear()
    for _ in range(20):
        view.scroll_y += 5
        ui.pilot.wait()
    assert arranged == ["11", "12"]


EDITS = st.lists(
    st.one_of(
        st.tuples(st.just("splice"), st.integers(0, 60), st.integers(0, 8), st.integers(0, 8)),
        st.tuples(st.just("scroll"), st.integers(-900, 900)),
        st.tuples(st.just("show"), st.integers(0, 60)),
        st.tuples(st.sampled_from(["reverse", "clear", "wait"])),
    ),
    max_size=12,
)


@pytest.mark.parametrize("kind", ["uniform", "varied", "grid"])
def test_it_shows_what_a_plain_list_would_under_any_edits(ui, kind):
    names, columns = iter(range(10**9)), 3 if kind == "grid" else 1
    attributes = {"uniform": "", "varied": 'uniform="false"', "grid": 'columns="3"'}[kind]

    def fresh(count):
        numbers = [next(names) for _ in range(count)]
        return [{"name": str(n), "height": 30 + n * 37 % 110 if kind == "varied" else 70} for n in numbers]

    @settings(max_examples=25)
    @given(EDITS)
    def check(edits):
        items = ObservableList(fresh(50))
        view = listing(ui, items, VARIED, attributes, "GridView" if columns > 1 else "ListView")
        for edit, *numbers in edits:
            if edit == "splice":
                items[numbers[0] : numbers[0] + numbers[1]] = fresh(numbers[2])
            elif edit == "scroll":
                view.scroll_by(numbers[0], animate=False)
            elif edit == "show" and items:
                view.scroll_to_index(numbers[0] % len(items), animate=False)
                assert 0 <= top_of(row := view.row_at(numbers[0] % len(items))) + 1e-6 <= 501 - row.height
            elif edit in ("reverse", "clear"):
                getattr(items, edit)()
            if edit != "wait" and numbers and numbers[0] % 2:
                continue
            seen = in_view(view)
            assert bool(seen) == bool(items)
            if seen:
                first = [item["name"] for item in items].index(seen[0][0])
                top, expected = seen[0][1], []
                for start in range(first, len(items), columns):
                    if top < 500:
                        expected += [(item["name"], top) for item in items[start : start + columns]]
                        top += items[start]["height"]
                assert seen == expected
                assert seen[0][1] <= 0
                assert top >= 500 or view.max_scroll == (0, 0)
        view.window.close()

    check()


@pytest.mark.parametrize("uniform", [True, False])
def test_edits_elsewhere_keep_the_rows_in_view_steady(ui, uniform):
    items = ObservableList(range(1000))
    view = listing(ui, items, attributes=f'uniform="{uniform}"')
    view.scroll_y = 5020
    before = in_view(view)
    items.insert(0, "new")
    del items[5:40]
    items.append("last")
    assert in_view(view) == before


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 150), st.integers(0, 9)), max_size=4))
def test_edits_round_measured_rows_keep_those_in_view_steady(ui, edits):
    def rows(count):
        return [Model(name=str(number), height=30 + number % 5 * 20) for number in range(count)]

    items = ObservableList(rows(400))
    view = listing(ui, items, VARIED, 'uniform="false"')
    for index in 0, 130, 190, 260, 200:
        view.scroll_to_index(index, align="start", animate=False)
    before, seen = in_view(view), [id(item) for item in items[199:220]]
    for start, removed, added in edits:
        if not any(id(item) in seen for item in items[start : start + removed + 1]):
            items[start : start + removed] = rows(added)
    assert in_view(view) == before
    view.window.close()


@pytest.mark.parametrize("change", [6, -6])
def test_whole_lines_that_come_or_go_before_them_keep_a_grids_cells_steady(ui, change):
    items = ObservableList(Model(name=str(number), height=30 + number % 7 * 20) for number in range(300))
    view = listing(ui, items, VARIED, 'uniform="false" columns="3"', "GridView")
    for index in 130, 190, 150:
        view.scroll_to_index(index, align="start", animate=False)
    before = in_view(view)
    items[10 : 10 + max(-change, 0)] = [Model(name="new", height=200) for _ in range(change)]
    assert in_view(view) == before


def test_at_the_start_a_new_first_row_comes_into_view(ui):
    view = listing(
        ui, items := ObservableList(range(100)), '<Label text="{index} {ordinal} {item}" height="50"/>'
    )
    ui.pilot.wait()
    items.insert(0, "{new}")
    assert in_view(view)[:2] == [("0 1 {new}", 0), ("1 2 0", 50)]


def test_rows_of_unknown_height_do_not_jump_when_scrolling_back(ui):
    view = listing(
        ui, [{"name": str(n), "height": 30 + n * 37 % 110} for n in range(500)], VARIED, 'uniform="false"'
    )
    view.scroll_to("end", animate=False)
    for _ in range(20):
        text, top = in_view(view)[0]
        view.scroll_by(-70, animate=False)
        assert (text, top + 70) in in_view(view)


def test_a_chat_sticks_to_its_end_until_the_player_scrolls_away(ui):
    lines = ObservableList("word " * (1 + n % 9) for n in range(200))
    view = listing(ui, lines, '<Label text="{item}"/>', 'uniform="false" stick-to-end="true"')
    assert view.row_at(199).world_bounds.y == pytest.approx(780, abs=0.51)
    lines.extend(["long " * 30, "short"])
    rest(ui, view)
    assert view.row_at(201).world_bounds.y == pytest.approx(780, abs=0.51)
    assert view.row_at(200).height > 3 * view.row_at(201).height
    view.scroll_by(-200, animate=False)
    before = in_view(view)
    lines.append("more")
    rest(ui, view)
    assert in_view(view) == before


def test_unequal_rows_add_up_once_all_are_seen(ui):
    items = ObservableList({"name": str(n), "height": 200 + n * 37 % 110} for n in range(400))
    view = listing(ui, items, VARIED, 'uniform="false"')
    while view.scroll_y < view.max_scroll[1]:
        view.scroll_y += 450
    del items[100:150]
    view.scroll_to_index(300, align="start", animate=False)
    assert view.scroll_y == sum(item["height"] for item in items[:300])


def test_a_row_that_grows_pushes_the_others(ui):
    items = [Model(name=str(n), height=50) for n in range(30)]
    view = listing(ui, items, VARIED, 'uniform="false"')
    ui.pilot.wait()
    items[0].height, items[0].name = 200, "big"
    assert in_view(view)[:2] == [("big", 0), ("1", 200)]


def test_equal_models_are_still_told_apart(ui):
    @dataclass
    class Slot(Model):
        name: str

    view = listing(ui, [Slot("empty") for _ in range(99)], '<Label text="{item.name}" height="50"/>')
    ui.pilot.wait()
    view.items = items = [Slot("empty") for _ in range(99)]
    view.scroll_y = 2000
    ui.pilot.wait()
    items[41].name = "sword"
    assert [text for text, _ in in_view(view)[:3]] == ["empty", "sword", "empty"]


def test_a_plain_list_that_was_edited_is_read_again(ui):
    view = listing(ui, items := list(range(100)), row="")
    ui.pilot.wait()
    items[0] = "first"
    view.reload()
    assert in_view(view)[0] == ("first", 0)
    del items[3:]
    view.scroll_y = 900
    assert len(in_view(view)) == 3


@pytest.mark.parametrize("row", [ROW, '<Button text="{item}" height="50"/>'])
def test_select_gives_the_item_and_its_index(ui, row):
    items, chosen = ObservableList("abcdef"), []
    view = listing(ui, items, row, 'on-select="chosen" selected-index="{at}"', at=-1)
    ui.engine.events.on("chosen", lambda widget: chosen.append((widget.selected_item, widget.selected_index)))
    ui.pilot.tap(view.row_at(2))
    assert (chosen, view.window.data.at) == ([("c", 2)], 2)
    items.insert(0, "z")
    items.reverse()
    assert (view.selected_item, view.window.data.at) == ("c", 3)
    items.remove("c")
    assert (view.selected_item, view.window.data.at) == (None, -1)


def test_a_recycled_row_carries_nothing_over(ui):
    items = [Model(on=False) for _ in range(200)]
    row = '<Row height="60"><CheckBox id="bound" checked="{item.on}"/><CheckBox id="free"/></Row>'
    view = listing(ui, items, row)
    ui.pilot.tap(view.row_at(0)["bound"])
    ui.pilot.tap(view.row_at(1)["free"])
    ui.pilot.hover(view.row_at(2)["free"])
    ui.pilot.touch_down(view.row_at(3)["bound"], finger=1)
    view.row_at(4)["free"].focus()
    for offset in 3000, 6000:
        view.scroll_y = offset
        rows = [view.row_at(offset // 60 + n) for n in range(8)]
        assert not any(row[name].states for row in rows for name in ("bound", "free"))
    ui.pilot.touch_up((20, 1070), finger=1)
    assert [n for n, item in enumerate(items) if item.on] == [0]
    view.scroll_y = 0
    assert view.row_at(0)["bound"].checked


def test_an_input_bound_to_the_item_itself_writes_to_the_list(ui):
    view = listing(ui, items := ObservableList([False] * 3), '<CheckBox checked="{item}"/>')
    ui.pilot.tap(view.row_at(1))
    assert (list(items), view.row_at(1).checked) == ([False, True, False], True)


def test_a_button_removes_its_own_row_and_the_focus_goes_to_the_next(ui):
    items = ObservableList("abc")
    view = listing(ui, items, '<Row><Button text="use"/><Button id="x" text="x" on-click="drop"/></Row>')
    ui.engine.events.on("drop", lambda button: items.remove(button.item))
    view.row_at(1)["x"].focus()
    for left in "c", "a":
        ui.pilot.press("enter")
        assert (focused(view).name, focused(view).item) == ("x", left)
    ui.pilot.press("enter")
    assert (list(items), focused(view)) == ([], None)


def test_select_can_close_the_window(ui):
    view = listing(ui, items := ObservableList("abc"))
    view.on("select", lambda _: view.window.close())
    ui.pilot.tap(view.row_at(0))
    assert (view.alive, items.watchers.by_name) == (False, {})


@pytest.mark.parametrize("key", ["down", "pad_down", "tab"])
def test_keys_walk_through_the_whole_list(ui, key):
    view = listing(ui, range(40))
    for number in range(40):
        ui.pilot.press(key)
        assert focused(view).item == number
    ui.pilot.press("enter")
    rest(ui, view)
    assert (view.selected_item, in_view(view)[-1]) == (39, ("39", 450))
    ui.pilot.press("home")
    assert (focused(view).item, view.scroll_y) == (0, 0)


def test_a_grid_fits_its_columns_and_keys_move_in_it(ui):
    view = listing(ui, range(1000), '<Label text="{item}" min-width="90" height="100"/>', tag="GridView")
    assert ui.box(view.row_at(5)) == (100, 100, 100, 100)
    view.focus_index(500)
    for key in "right", "down", "down", "left", "up":
        ui.pilot.press(key)
    rest(ui, view)
    assert focused(view).item == 504
    first = in_view(view)[0][0]
    view.width = 200
    assert in_view(view)[0][0] == first
    assert view.row_at(int(first) + 1).world_bounds.x == 100


def test_a_horizontal_list_is_as_high_as_its_row(ui):
    row = '<Stack width="90" height="70"/>'
    xml = f'<ListView id="l" direction="horizontal" gap="10" items="{{n}}">{row}</ListView>'
    view = ui.open(xml, n=range(100))["l"]
    assert (view.size, view.max_scroll) == ((720, 70), (9990 - 720, 0))
    assert ui.box(view.row_at(2)) == (200, 0, 90, 70)


def test_a_recycled_rows_own_list_starts_over(ui):
    card = '<Label text="{item}" width="90" height="99"/>'
    row = f'<ListView direction="horizontal" items="{{item}}">{card}</ListView>'
    view = listing(ui, [range(n, n + 20) for n in range(50)], row)
    view.row_at(1).scroll_x = 300
    view.scroll_y = 99 * 20
    shelves = [view.row_at(n) for n in range(20, 26)]
    assert [(shelf.scroll_x, shelf.row_at(0).text) for shelf in shelves] == [
        (0, str(n)) for n in range(20, 26)
    ]


def test_a_short_list_is_as_long_as_its_rows(ui):
    items = ObservableList([{"name": "a", "height": 30}, {"name": "b", "height": 90}])
    view = ui.open(f'<ListView id="l" gap="10" uniform="false" items="{{n}}">{VARIED}</ListView>', n=items)[
        "l"
    ]
    assert view.height == 130
    items.clear()
    assert view.height == 0


def test_a_script_fills_it_and_hears_select(ui):
    ui.write(
        "scripts_lua/list.lua",
        """
        function on_open()
          local rows = {}
          for i = 1, 50 do rows[i] = {name = "n" .. i, height = 50} end
          window:find("list").items = rows
          window:find("list"):scroll_to_index(20, {align = "start"})
        end
        function on_select(list) window.data.got = list.selected_item.name .. "@" .. list.selected_index end
        """,
    )
    window = ui.open(
        f'<Window script="list.lua"><ListView id="list" height="500">{VARIED}</ListView></Window>'
    )
    ui.pilot.tap((100, 1260))
    assert window.data.got == "n21@20"


def test_mistakes_say_what_to_do(ui):
    with pytest.raises(CoirError, match=r"window1\.xml.*holds one widget"):
        listing(ui, [], ROW + ROW)
    view = listing(ui, [1, 2])
    with pytest.raises(CoirError, match="has 2, counted from 0"):
        view.scroll_to_index(2)
    with pytest.raises(CoirError, match="center"):
        view.scroll_to_index(0, align="centre")
    with pytest.raises(CoirError, match="a list"):
        view.items = {"a": 1}


def test_the_hover_follows_the_row_that_scrolls_under_a_still_mouse(ui):
    window = ui.open('<ListView id="list" items="{rows}" grow="1"/>', rows=range(500))
    ui.pilot.hover((300, 900))
    ui.pilot.wheel((300, 900), -3)
    for _ in range(2):
        ui.pilot.wait(1)
        hovered = [node for node in window.root.subtree() if "hover" in getattr(node, "states", ())]
        assert [row.hit_test((300, 900)) for row in hovered] == [True]
        window["list"].scroll_y += 80 * hovered[0].height + 80 * window["list"].gap
