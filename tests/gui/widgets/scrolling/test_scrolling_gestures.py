"""Gestures on views that scroll: with listeners, nested, and while the view is still moving."""

import itertools

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from coir import DoubleTap, Drag, LongPress, Pinch, Swipe, Tap
from tests.gui.input.test_gestures import CENTRE, Gestures, listen, record

ROWS = " | ".join(map(str, range(200)))
LIST = f'<ListView id="list" items="{ROWS}" grow="1"><Row height="100"/></ListView>'


def scroll_view(ui, inside):
    return ui.open(
        f'<ScrollView id="view" grow="1"><Stack id="card" height="4000">{inside}</Stack></ScrollView>'
    )


def pages(ui, first="<Stack/>", page=0):
    rest = "<Stack/>" * 9
    return ui.open(f'<PageView id="pages" page="{page}" grow="1">{first}{rest}</PageView>')["pages"]


def rest(ui, view):
    ui.pilot.wait()
    ui.pilot.wait_until(lambda: not view.scrolling)


@pytest.mark.parametrize("one_frame", [False, True])
def test_each_pair_of_turns_adds_up_though_the_first_still_glides(ui, one_frame):
    view, hand = pages(ui), Gestures(ui, one_frame=one_frame)
    changes = record(view, "change")
    turns = {
        "flick on": (1, hand.flick),
        "flick back": (-1, lambda: hand.flick(90)),
        "key": (1, lambda: hand.key("pagedown")),
        "pad": (-1, lambda: hand.key("pad_left")),
        "wheel": (1, lambda: hand.wheel(1, 0)),
        "wheel back": (-1, lambda: hand.wheel(-1, 0)),
        "code": (1, view.next_page),
        "tap": (0, hand.tap),
        "double tap": (0, hand.double_tap),
        "long press": (0, hand.long_press),
        "cancelled": (0, hand.cancelled),
        "second finger": (0, hand.second_finger),
        "flick across": (0, lambda: hand.flick(0, 90)),
    }
    for pair in itertools.product(turns, repeat=2):
        if pair in (("wheel",) * 2, ("wheel back",) * 2) or (one_frame and pair[1] in ("key", "pad", "code")):
            continue  # Notches that follow closely are one swipe of a touchpad.
        view.scroll_to(4 * (view.max_scroll[0] / 9), animate=False)
        ui.pilot.wait(0.3)
        changes.clear()
        for name in pair:
            view.focus()
            turns[name][1]()
        rest(ui, view)
        steps = [turns[name][0] for name in pair]
        assert (pair, view.page, len(changes)) == (pair, 4 + sum(steps), sum(map(abs, steps)))
        assert view.scroll_x == pytest.approx(view.page * view.max_scroll[0] / 9)


@pytest.mark.parametrize("gap", [0, 0.05, 0.2])
def test_four_quick_flicks_turn_four_pages(ui, gap):
    view, hand, seen = pages(ui), Gestures(ui), []
    view.on("change", lambda _: seen.append(view.page))
    for _ in range(4):
        hand.flick()
        ui.pilot.wait(gap)
    assert seen == [1, 2, 3, 4]


def test_two_fingers_that_flick_together_turn_one_page(ui):
    view, hand = pages(ui), Gestures(ui)
    for phase, across in ("down", 0), ("move", -40), ("move", -80):
        hand.touch(phase, across)
        hand.touch(phase, across, 100, finger=1)
    hand.touch("up", -120)
    hand.touch("move", -120, 100, finger=1)
    hand.touch("up", -160, 100, finger=1)
    assert view.page == 1


def test_a_drag_that_is_cancelled_turns_no_page(ui):
    view, hand = pages(ui), Gestures(ui)
    hand.touch("down", 300)
    hand.touch("move", -300)
    ui.pilot.focus(False)
    rest(ui, view)
    assert (view.page, view.scroll_x) == (0, 0)


def test_a_dot_can_be_tapped_while_a_page_turns(ui):
    view = pages(ui)
    ui.pilot.wait()
    dots = [widget for widget in view.widgets_within() if widget.classes == "page-dot"]
    view.next_page()
    ui.pilot.tap(dots[6].world_bounds.center)
    assert view.page == 6


def test_the_list_on_a_page_scrolls_while_that_page_still_glides_in(ui):
    view = pages(ui, LIST, page=1)
    ui.pilot.wait()
    view.previous_page()
    ui.pilot.wait_until(lambda: view.scroll_x < 200)
    Gestures(ui).drag(0, 200)
    rest(ui, view)
    assert (view.page, view["list"].scroll_y, view["list"].selected_index) == (0, pytest.approx(200), -1)


def test_a_page_turns_while_its_list_still_flies(ui):
    view, hand = pages(ui, LIST), Gestures(ui)
    hand.flick(0, 200)
    hand.flick()
    assert view.page == 1


def test_a_tab_can_be_tapped_while_the_strip_centres_the_last_one(ui):
    tabs = ui.open(f'<Tabs id="tabs" items="{ROWS[:200]}"/>')["tabs"]
    ui.pilot.wait()
    tabs.value = "20"
    ui.pilot.wait(0.1)
    point = CENTRE[0], tabs.world_bounds.center[1]
    under = min(range(40), key=lambda index: abs(tabs.tab_at(index).world_bounds.center[0] - point[0]))
    ui.pilot.tap(tabs.tab_at(under).world_bounds.center)
    assert tabs.value == str(under) != "20"


@pytest.mark.parametrize("motion", ["fling", "scroll_to"])
@pytest.mark.parametrize("gesture", ["tap", "long_press"])
def test_a_touch_that_stops_a_moving_list_does_nothing_else(ui, motion, gesture):
    view, hand = ui.open(LIST)["list"], Gestures(ui)
    effects = record(view, "select", "click")
    listen(view, effects, Tap, DoubleTap, LongPress)
    ui.pilot.wait()
    if motion == "fling":
        hand.flick(0, 200)
    else:
        view.scroll_to("end")
    getattr(hand, gesture)()
    assert (effects, view.scrolling) == ([], False)


@pytest.mark.parametrize(
    ("kind", "way", "heard", "scrolls"),
    [
        (Drag, (0, 90), ["Drag"], False),
        (Swipe, (0, 90), [], True),
        (Swipe, (90, 20), ["Swipe"], False),
        (LongPress, (0, 90), [], True),
        (Tap, (0, 90), [], True),
    ],
)
def test_a_flick_either_scrolls_or_is_heard_inside_the_view(ui, kind, way, heard, scrolls):
    window = scroll_view(ui, '<Button id="button"/>')
    effects = record(window["button"], "click")
    listen(window["card"], effects, kind)
    Gestures(ui).flick(*way)
    assert (effects, window["view"].scroll_y > 0) == (heard, scrolls)


@pytest.mark.parametrize("kind", ["click", Tap, Drag, Swipe])
def test_a_view_scrolls_whatever_listens_round_it(ui, kind):
    window, effects = ui.open(f'<Stack id="outer" grow="1">{LIST}</Stack>'), []
    window["list"].selectable = False
    window["outer"].on(kind, effects.append)
    Gestures(ui).flick(0, 90)
    assert (effects, window["list"].scroll_y > 0) == ([], True)


def test_a_view_that_listens_for_drags_hears_those_that_scroll_it(ui):
    view = scroll_view(ui, "")["view"]
    effects = record(view, "click")
    listen(view, effects, Drag)
    Gestures(ui).drag(0, 16)
    assert (effects, view.scroll_y) == (["Drag"], pytest.approx(16))


def test_a_pinch_does_not_scroll(ui):
    window, effects = scroll_view(ui, ""), []
    window["view"].on("click", effects.append)
    listen(window["view"], effects, Pinch)
    window["view"].scroll_y = 500
    ui.pilot.pinch(CENTRE, scale=1.5, rotation=90)
    assert (effects, window["view"].scroll_y) == (["Pinch"], pytest.approx(500, abs=30))


def test_a_second_finger_scrolls_on_when_the_first_lifts(ui):
    view, hand = scroll_view(ui, "")["view"], Gestures(ui)
    hand.touch("down")
    hand.touch("move", 0, 100)
    hand.touch("down", 100, finger=1)
    hand.touch("move", 100, 50, finger=1)
    hand.hold(0.2)
    hand.touch("up", 0, 100)
    hand.touch("move", 100, 250, finger=1)
    assert view.scroll_y == pytest.approx(300)


def test_scrolling_from_a_text_field_does_not_focus_it(ui):
    window = scroll_view(ui, '<TextField id="field"/>')
    Gestures(ui).drag(0, 90)
    assert (window["view"].scroll_y, window["field"].has_focus) == (pytest.approx(90), False)


@pytest.mark.parametrize("one_frame", [False, True])
def test_notches_and_keys_add_up_while_the_view_glides(ui, one_frame):
    view, hand = scroll_view(ui, "")["view"], Gestures(ui, one_frame=one_frame)
    ui.pilot.wait()
    view.focus()
    for _ in range(3):
        hand.wheel()
        hand.key("down")
        hand.key("pad_down")
    rest(ui, view)
    assert view.scroll_y == pytest.approx(9 * view.scroll_step)


CROWDED = f"""<PageView id="pages" grow="1">
  <ScrollView id="view">
    <Button id="button" height="150"/><Slider height="150"/><Switch height="150"/><Joystick/>
    <Tabs items="{ROWS[:100]}"/>
    <ListView id="list" items="{ROWS}" height="400"><Row height="100"/></ListView>
    <Stack height="900"/>
  </ScrollView>
  <ListView items="{ROWS}"><Button height="100"/></ListView>
</PageView>"""
points = st.tuples(st.sampled_from([-300, -10, 0, 300]), st.sampled_from(range(-550, 600, 100)))
steps = st.one_of(
    st.tuples(st.sampled_from(["down", "down", "move", "move", "up", "lift"]), st.integers(0, 2), points),
    st.tuples(st.sampled_from(["frame", "hold", "wheel", "key", "cancel"]), st.just(0), points),
)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(st.lists(steps, min_size=8, max_size=30))
def test_any_fingers_make_at_most_one_effect_each_and_leave_nothing_held(ui, script):
    ui.engine.gui.close_all()
    window, hand, down, effects = ui.open(CROWDED), Gestures(ui, one_frame=True), {}, []
    listen(window["list"], effects, LongPress)
    listen(window["button"], effects, LongPress, Swipe)
    listen(window["pages"], effects, Pinch)
    ui.engine.events.on("gui.click", lambda _: effects.append("click"), owner=window)
    window["list"].on("select", lambda _: effects.append("select"))
    for action, finger, point in script:
        if action == "down" or (action in ("move", "up", "lift") and finger in down):
            down[finger] = down[finger] if action == "lift" else point
            hand.touch("up" if action == "lift" else action, *down[finger], finger)
            if action in ("up", "lift"):
                del down[finger]
        elif action in ("frame", "hold"):
            hand.hold(0.6 if action == "hold" else 0)
        elif action in ("wheel", "key", "cancel"):
            {"wheel": hand.wheel, "key": lambda: hand.key("pagedown"), "cancel": hand.cancelled}[action]()
    for finger, point in down.items():
        hand.touch("up", *point, finger)
    widgets = window.root.widgets_within
    ui.pilot.wait()
    ui.pilot.wait_until(lambda: not any(getattr(widget, "scrolling", False) for widget in widgets()))
    assert len(effects) <= sum(action == "down" for action, _, _ in script)
    assert not [widget for widget in widgets() if "pressed" in widget.states]
    assert window["pages"].scroll_x == window["pages"].page * window["pages"].max_scroll[0]
