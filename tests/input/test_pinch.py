import math

import pytest
from hypothesis import given, settings, strategies as st

import coir
from coir import BadValueError, Pinch, PinchEnded, Rectangle, Tap

GESTURES = ("Tap", "LongPress", "Swipe", "DragBegan", "DragEnded", "PinchBegan", "Pinch", "PinchEnded")


@pytest.fixture
def heard(engine):
    heard = []
    for name in GESTURES:
        engine.events.on(getattr(coir, name), heard.append)
    return heard


def kinds(heard):
    return [type(event).__name__ for event in heard if type(event) is not Pinch]


def test_a_pinch_gives_its_scale_rotation_and_centre_and_no_other_gesture(pilot, heard):
    @settings(max_examples=15)
    @given(st.floats(1.5, 4) | st.floats(0.2, 0.6), st.floats(-500, 500))
    def check(scale, rotation):
        heard.clear()
        pilot.pinch((100, 50), scale, rotation, seconds=0.1)
        last = heard[-1]
        assert kinds(heard) == ["PinchBegan", "PinchEnded"]
        assert (last.scale, last.rotation, *last.center) == pytest.approx(
            (scale, rotation, 100, 50), abs=1e-6
        )
        moves = [event for event in heard if type(event) is Pinch]
        assert math.prod(move.scale_delta for move in moves) == pytest.approx(scale)
        assert sum(move.rotation_delta for move in moves) == pytest.approx(rotation, abs=1e-6)

    check()
    with pytest.raises(BadValueError, match="more than 0"):
        pilot.pinch((100, 50), 0)


def test_rotation_is_clockwise(pilot, heard):
    pilot.touch_down((100, 50))
    pilot.touch_down((100, 80), 1)
    pilot.touch_move((130, 50), 1)
    assert heard[-1].rotation == pytest.approx(90)


def test_a_pinch_ends_a_drag_and_the_finger_that_stays_drags_but_never_swipes(pilot, heard):
    pilot.touch_down((20, 50))
    pilot.touch_move((40, 50))
    pilot.touch_down((100, 50), 1)
    pilot.touch_up((150, 50), 1)
    pilot.touch_up((190, 50))
    assert kinds(heard) == ["DragBegan", "DragEnded", "PinchBegan", "PinchEnded", "DragBegan", "DragEnded"]


def test_two_still_fingers_are_two_taps(pilot, heard):
    pilot.touch_down((20, 50))
    pilot.tap((150, 50), finger=1)
    pilot.touch_up((20, 50))
    assert kinds(heard) == ["Tap", "Tap"]


def test_a_finger_on_a_button_makes_no_pinch_with_one_on_the_map(engine, pilot, heard):
    taps = []
    Rectangle((20, 20), position=(180, 20), parent=engine.scene).on(Tap, taps.append)
    pilot.touch_down((180, 20), 1)
    pilot.drag((20, 50), (100, 50), 2)
    pilot.touch_up((180, 20), 1)
    assert (kinds(heard), len(taps)) == (["DragBegan", "DragEnded"], 1)


def test_the_second_finger_key_mirrors_the_mouse(engine, pilot, heard):
    with pilot.holding("lctrl"):
        pilot.drag((100, 50), (115, 50))
    assert kinds(heard) == ["PinchBegan", "PinchEnded"]
    assert (heard[-1].scale, *heard[-1].center) == pytest.approx((2, 85, 50))
    assert engine.input.touches == {}


def test_the_second_finger_key_does_nothing_without_a_pinch_listener(engine, pilot):
    taps = []
    engine.events.on(Tap, taps.append)
    with pilot.holding("lctrl"):
        pilot.tap((100, 50))
    assert len(taps) == 1


def test_a_node_can_destroy_itself_in_its_pinch(engine, pilot, heard):
    photo = Rectangle((80, 80), position=(100, 50), parent=engine.scene)
    photo.on(Pinch, lambda _: photo.destroy())
    pilot.pinch(photo, 2)
    assert (photo.alive, heard) == (False, [])


@pytest.mark.parametrize("when", ["PinchBegan", "Pinch", "PinchEnded"])
def test_a_pinch_that_its_listener_cancels_ends_once(engine, pilot, heard, when):
    engine.events.on(getattr(coir, when), lambda _: engine.input.cancel_held())
    pilot.pinch((100, 50), 2)
    assert (kinds(heard), type(heard[-1])) == (["PinchBegan", "PinchEnded"], PinchEnded)
