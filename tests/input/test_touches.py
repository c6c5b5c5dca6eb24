import pytest

from coir import (
    STOP,
    DoubleTap,
    Drag,
    DragBegan,
    DragEnded,
    Hover,
    LongPress,
    Node,
    Sprite,
    Swipe,
    Tap,
    TouchBegan,
    TouchCancelled,
    TouchEnded,
    TouchMoved,
    Wheel,
)
from coir.core.input_events import TOUCH_EVENTS
from coir.platform.messages import RawTouch
from coir.testing import Pilot

SPOT = (50, 50)


def record(source, kinds=TOUCH_EVENTS):
    heard = []
    for kind in kinds:
        source.on(kind, heard.append)
    return heard


def kinds(heard):
    return [type(event) for event in heard]


@pytest.fixture
def heard(engine):
    return record(engine.events)


@pytest.fixture
def button(engine):
    return lambda **options: Sprite("red", **{"parent": engine.scene, "position": SPOT} | options)


def test_a_touch_that_barely_moves_is_a_tap(pilot, heard):
    pilot.touch_down(SPOT)
    pilot.touch_up((51, 50))
    assert kinds(heard) == [TouchBegan, TouchMoved, TouchEnded, Tap]
    assert (heard[-1].start, heard[-1].position) == (SPOT, (51, 50))


@pytest.mark.parametrize(("gap", "second", "doubles"), [(0.1, SPOT, 1), (0.4, SPOT, 0), (0.1, (90, 50), 0)])
def test_a_double_tap_is_close_in_time_and_place(pilot, heard, gap, second, doubles):
    pilot.tap(SPOT)
    pilot.wait(gap)
    pilot.tap(second)
    assert (kinds(heard).count(Tap), kinds(heard).count(DoubleTap)) == (2, doubles)


def test_a_long_press_replaces_the_tap_only_where_it_is_heard_and_works_while_paused(engine, pilot):
    engine.pause()
    heard = record(engine.events, [Tap])
    pilot.tap(SPOT, hold=0.6)
    engine.events.on(LongPress, heard.append)
    pilot.tap(SPOT, hold=2)
    assert kinds(heard) == [Tap, LongPress]


def test_a_slow_drag_adds_up_and_is_neither_tap_nor_swipe(pilot, heard):
    pilot.drag(SPOT, (80, 60), seconds=2)
    drags = [event.delta for event in heard if type(event) is Drag]
    assert [sum(axis) for axis in zip(*drags, strict=True)] == pytest.approx([30, 10])
    assert [kind for kind in kinds(heard) if kind not in (Drag, TouchMoved)] == [
        TouchBegan,
        DragBegan,
        TouchEnded,
        DragEnded,
    ]


@pytest.mark.parametrize(
    ("end", "way"), [((90, 55), "right"), ((10, 50), "left"), ((55, 90), "up"), ((50, 10), "down")]
)
def test_a_quick_drag_is_a_swipe(pilot, heard, end, way):
    pilot.drag(SPOT, end)
    assert (type(heard[-1]), heard[-1].direction) == (Swipe, way)


def test_a_finger_that_rests_before_lifting_does_not_swipe(pilot, heard):
    pilot.touch_down(SPOT)
    pilot.touch_move((150, 50))
    pilot.wait(0.3)
    pilot.touch_up((150, 50))
    assert kinds(heard)[-1] is DragEnded


def test_each_finger_stays_with_the_node_that_claimed_it(engine, pilot, button):
    left, right = record(button(), [TouchEnded]), record(button(position=(150, 50)), [TouchEnded])
    pilot.touch_down(SPOT, finger=1)
    pilot.touch_down((150, 50), finger=2)
    assert engine.input.touches == {1: SPOT, 2: (150, 50)}
    pilot.touch_up((150, 50), finger=1)
    pilot.touch_up(SPOT, finger=2)
    assert ([touch.id for touch in left], [touch.id for touch in right]) == ([1], [2])


def test_a_touch_goes_from_the_top_of_the_tree_down_to_the_first_that_swallows(pilot, button, heard):
    order = []
    for name, options in {
        "top": {"z": 1},
        "under": {},
        "solid": {},
        "newer": {},
        "hidden": {"visible": False},
    }.items():
        button(swallows=name == "solid", **options).on(Tap, lambda _, name=name: order.append(name))
    button(z=2)
    pilot.tap(SPOT)
    assert (order, heard) == (["top", "newer", "solid"], [])


def test_a_node_can_decline_a_touch_or_stop_one_that_it_would_share(pilot, button, heard):
    sharer, decliner = button(swallows=False), button()
    shared, declined = record(sharer, [Tap]), record(decliner, [Tap])
    sharer.on(TouchBegan, lambda _: STOP)
    decliner.on(TouchBegan, TouchBegan.decline)
    pilot.tap(SPOT)
    assert (kinds(shared), declined, heard) == ([Tap], [], [])


@pytest.mark.parametrize("moment", [TouchBegan, TouchEnded, Tap])
@pytest.mark.parametrize("leave", [Node.destroy, lambda node: setattr(node, "visible", False)])
def test_a_claimed_touch_stays_consumed_when_its_node_leaves(pilot, button, heard, moment, leave):
    below, top = record(button()), button()
    top.on(moment, lambda _: leave(top))
    pilot.tap(SPOT)
    assert below == heard == []
    pilot.tap(SPOT)
    assert kinds(below) == [TouchBegan, TouchEnded, Tap]


@pytest.mark.parametrize("leave", [lambda pilot: pilot.focus(False), lambda pilot: pilot.background(True)])
def test_leaving_the_window_cancels_a_drag_and_its_late_release_is_ignored(pilot, heard, leave):
    pilot.touch_down(SPOT)
    pilot.touch_move((90, 50))
    heard.clear()
    leave(pilot)
    pilot.touch_up(SPOT)
    assert kinds(heard) == [TouchCancelled, DragEnded]


@pytest.mark.parametrize("moment", [TouchBegan, TouchMoved, DragBegan, Drag])
def test_nothing_follows_a_cancellation_made_by_a_listener(engine, pilot, button, heard, moment):
    button(swallows=False).on(moment, lambda _: engine.input.cancel_held())
    pilot.drag(SPOT, (150, 50))
    ends = {TouchBegan: [], TouchMoved: [TouchCancelled]}.get(moment, [TouchCancelled, DragEnded])
    after = kinds(heard)[kinds(heard).index(TouchCancelled) :] if heard else []
    assert after == ends


def test_hover_and_wheel_do_not_reach_under_a_node_that_swallows(engine, pilot, button):
    below, anywhere = record(button(), [Hover, Wheel]), record(engine.events, [Hover, Wheel])
    (cover := button()).on(Tap, print)
    for _ in range(2):
        pilot.hover(SPOT)
        pilot.wheel(SPOT, -2)
        cover.destroy()
    pilot.hover((5, 5))
    assert (below, anywhere) == ([Hover(SPOT), Wheel(SPOT, (0, -2))], [Hover((5, 5))])


@pytest.mark.parametrize("pixels", [(250, 125), (266, 191), (333, 121)])
def test_the_pixels_that_show_a_node_are_those_that_touch_it(screen, pixels):
    Pilot(screen).resize(*pixels)
    touches = record(Sprite("red", parent=screen.scene, position=(5.3, 95.1)), [TouchBegan])
    picture = screen.screenshot()
    _, top, right, bottom = picture.getbbox()
    across = [(x, (top + bottom) // 2) for x in range(right + 5)]
    down = [(right - 5, y) for y in range(bottom + 5)]
    for finger, (x, y) in enumerate(across + down):
        screen.inbox.put(RawTouch("down", finger, (x + 0.5, pixels[1] - y - 0.5)))
    screen.step()
    red = [finger for finger, pixel in enumerate(across + down) if picture.getpixel(pixel)[0] > 127]
    assert [touch.id for touch in touches] == red


def test_a_touch_finds_the_nodes_that_listen_now_and_not_those_of_the_last_touch(engine, pilot):
    below, above = (Node(parent=engine.scene, position=SPOT, size=(20, 20)) for _ in range(2))
    taps = []
    below.on(Tap, lambda _: taps.append("below"))
    pilot.tap(SPOT)
    listener = above.on(Tap, lambda _: taps.append("above"))
    pilot.tap(SPOT)
    listener.cancel()
    pilot.tap(SPOT)
    assert taps == ["below", "above", "below"]
