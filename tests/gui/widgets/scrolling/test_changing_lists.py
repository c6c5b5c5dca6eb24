"""Lists whose items change while they are followed, scrolled or on their way somewhere."""

import itertools

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from coir import Model, ObservableList

HEIGHTS = (40, 130, 60, 40, 220, 90, 50)
LAYOUTS = {
    "list": ("ListView", ""),
    "uneven list": ("ListView", 'uniform="false"'),
    "grid": ("GridView", 'columns="3"'),
    "uneven grid": ("GridView", 'columns="3" uniform="false"'),
}
every_layout = pytest.mark.parametrize("layout", LAYOUTS)
quick = settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)


class Shown:
    def __init__(self, ui, layout, count=150, attributes=""):
        tag, own = LAYOUTS[layout]
        self.ui, self._numbers, self._uneven = ui, itertools.count(), "uneven" in layout
        self.items = ObservableList(self.new(count))
        ui.engine.gui.close_all()
        self.view = ui.open(
            f'<{tag} id="view" items="{{items}}" height="500" {own} {attributes}>'
            f'<Column height="{{item.height}}"/></{tag}>',
            items=self.items,
        )["view"]
        ui.pilot.wait()

    def new(self, count=1):
        numbers = itertools.islice(self._numbers, count)
        return [Model(number=n, height=HEIGHTS[n * n % 11 % 7] if self._uneven else 60) for n in numbers]

    def edit(self, share, removed, added):
        start = int(share * len(self.items))
        self.items[start : start + removed] = self.new(added)

    def top_of(self, item):
        """On the screen, or None if it has no row."""
        row = self.view.row_at(self.items.index(item))
        return row and row.parent.world_bounds.top

    def first_in_view(self):
        rows = ((item, self.view.row_at(index)) for index, item in enumerate(self.items))
        return next(item for item, row in rows if row)

    def rest(self):
        self.ui.pilot.wait_until(lambda: not self.view.scrolling)

    @property
    def from_end(self):
        self.rest()
        return round(self.view.max_scroll[1] - self.view.scroll_y, 3)


def followed(ui, layout, count=150):
    return Shown(ui, layout, count, 'stick-to-end="true"')


edits = st.tuples(
    st.sampled_from([0, 0.1, 0.3, 0.45, 0.5, 0.9, 0.99, 1]), st.integers(0, 7), st.integers(0, 7)
)
frames_of_edits = st.lists(
    st.tuples(st.lists(edits, min_size=1, max_size=4), st.sampled_from([1, 3])), max_size=5
)


@every_layout
@quick
@given(st.sampled_from([0, 5, 150]), frames_of_edits)
def test_a_followed_list_ends_at_its_end_after_any_edits(ui, layout, count, frames):
    shown = followed(ui, layout, count)
    for frame, wait in frames:
        for edit in frame:
            shown.edit(*edit)
        ui.pilot.wait(wait / 60)
    assert shown.from_end == 0
    assert not shown.items or shown.view.row_at(len(shown.items) - 1)


@every_layout
@pytest.mark.parametrize("way", ["append first", "drop first", "slice", "new sequence"])
def test_a_capped_log_follows_its_end(ui, layout, way):
    shown = followed(ui, layout)
    items = shown.items
    for _ in range(4):
        if way == "append first":
            items.extend(shown.new(3))
            del items[:3]
        elif way == "drop first":
            del items[:3]
            items.extend(shown.new(3))
        elif way == "slice":
            items[:] = [*items[3:], *shown.new(3)]
        else:
            shown.view.items = items = [*items[3:], *shown.new(3)]
        ui.pilot.wait(0.05)
    assert shown.from_end == 0
    assert shown.view.row_at(149).item is items[-1]


@every_layout
@quick
@given(st.integers(60, 80), st.integers(0, 39), st.lists(edits, min_size=1, max_size=4))
def test_the_top_item_stays_where_it_is_through_edits_of_other_items(ui, layout, index, offset, frame):
    shown = Shown(ui, layout)
    shown.view.scroll_to_index(index, align="start", animate=False)
    shown.view.scroll_y += offset
    item = shown.first_in_view()
    before = shown.top_of(item)
    for edit in frame:
        shown.edit(*edit)
    if item in shown.items:
        assert shown.top_of(item) == pytest.approx(before, abs=1)


def test_a_tall_top_item_stays_in_view_when_it_moves_to_a_line_that_was_short(ui):
    shown = Shown(ui, "uneven grid")
    for item in shown.items:
        item.height = 220 if item.number == 60 else 40
    shown.view.scroll_to_index(60, align="start", animate=False)
    shown.view.scroll_y += 150
    item, before = shown.items[60], shown.top_of(shown.items[60])
    del shown.items[:3]
    assert shown.top_of(item) == pytest.approx(before, abs=1)


@every_layout
def test_an_edit_and_its_undoing_leave_the_view_as_it_was(ui, layout):
    shown = Shown(ui, layout)
    shown.view.scroll_to_index(60, align="start", animate=False)
    item, before = shown.items[60], shown.top_of(shown.items[60])
    for _ in range(4):
        shown.edit(0, 0, 1)
        ui.pilot.wait()
        shown.edit(0, 1, 0)
        ui.pilot.wait()
    assert shown.top_of(item) == pytest.approx(before, abs=1)


@every_layout
@pytest.mark.parametrize(("dropped", "inserted"), [(0, 0), (3, 0), (0, 6)])
def test_items_that_are_set_anew_as_copies_keep_their_place_and_a_press(ui, layout, dropped, inserted):
    shown = Shown(ui, layout)
    view, models = shown.view, list(shown.items)
    view.items = [{"number": item.number, "height": item.height} for item in models]
    view.scroll_to_index(60, align="start", animate=False)
    before = view.row_at(60).world_bounds
    ui.pilot.touch_down(before.center)
    view.items = [
        {"number": item.number, "height": item.height}
        for item in shown.new(inserted) + models[dropped:] + shown.new(3)
    ]
    ui.pilot.wait()
    ui.pilot.touch_up(before.center)
    assert view.selected_index == 60 - dropped + inserted
    assert view.row_at(view.selected_index).world_bounds == pytest.approx(before, abs=1)


def test_an_item_that_a_plain_list_has_just_gained_can_be_scrolled_to(ui):
    shown = Shown(ui, "list", count=0)
    shown.view.items = items = shown.new(20)
    ui.pilot.wait()
    items += shown.new(100)
    shown.view.scroll_to_index(50, align="start", animate=False)
    assert shown.view.row_at(50).world_bounds.top == pytest.approx(shown.view.world_bounds.top, abs=1)


def test_an_edit_in_the_frame_of_a_jump_leaves_the_new_view_in_place(ui):
    shown = Shown(ui, "list")
    shown.view.scroll_y = 600
    ui.pilot.wait()
    shown.view.scroll_y = 3000
    shown.items.insert(20, *shown.new())
    assert shown.view.scroll_y > 3000 + 59


@every_layout
def test_a_glide_to_an_item_ends_at_that_item_though_others_come_and_go(ui, layout):
    shown = Shown(ui, layout)
    item = shown.items[90]
    shown.view.scroll_to_index(90, align="start")
    for _ in range(3):
        shown.edit(0, 4, 0)
        ui.pilot.wait()
    shown.rest()
    assert shown.top_of(item) == pytest.approx(shown.view.world_bounds.top, abs=1)


@pytest.mark.parametrize("way", ["index", "end", "wheel"])
def test_a_log_that_is_on_its_way_back_to_the_end_follows_a_line_that_comes_meanwhile(ui, way):
    shown = followed(ui, "list")
    shown.view.scroll_y -= 300
    if way == "index":
        shown.view.scroll_to_index(-1)
    elif way == "end":
        shown.view.scroll_to("end")
    else:
        ui.pilot.wheel(shown.view, -5)
    ui.pilot.wait()
    shown.edit(1, 0, 3)
    assert shown.from_end == 0


@pytest.mark.parametrize(("pulled", "follows"), [(0, True), (60, True), (-60, False)])
def test_a_log_follows_again_after_a_finger_has_held_it_unless_that_scrolled_away(ui, pulled, follows):
    shown = followed(ui, "list")
    shown.view.on("click", lambda _: None)
    shown.view.selectable = False
    ui.pilot.touch_down((300, 1000))
    ui.pilot.touch_move((300, 1000 + pulled))
    shown.edit(1, 0, 3)
    ui.pilot.wait(0.2)
    ui.pilot.touch_up((300, 1000 + pulled))
    assert (shown.from_end == 0) == follows


def test_a_tap_on_a_busy_log_selects_its_row_and_the_log_goes_on_following(ui):
    shown = followed(ui, "list")
    shown.edit(1, 0, 3)
    ui.pilot.wait(0.05)
    ui.pilot.tap((300, 1000), hold=0.05)
    assert shown.view.selected_item is not None
    assert shown.from_end == 0
