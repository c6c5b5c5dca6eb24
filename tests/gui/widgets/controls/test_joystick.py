import math

import pytest
from hypothesis import given, settings, strategies as st

from coir import BadValueError, Model

LAYOUT = """
<Joystick id="stick" value="{hero.move}" anchor="bottom-left" width="400" height="400"
          base-size="200" knob-size="0" dead-zone="0.2"/>
<Button id="fire" text="Fire" anchor="bottom-right"/>
"""


@pytest.fixture
def hero():
    return Model(move=(0, 0))


@pytest.fixture
def stick(ui, hero):
    return ui.open(LAYOUT, "hud", hero=hero)["stick"]


def test_the_value_rises_from_the_dead_zone_to_the_rim_and_is_bound_out(ui, stick, hero):
    changes = []
    stick.on("change", lambda _: changes.append(stick.value))
    ui.pilot.touch_down((210, 210))
    assert not changes
    ui.pilot.touch_move((260, 200))
    assert hero.move == pytest.approx((0.5, 0))
    ui.pilot.touch_move((200, 1200))
    ui.pilot.touch_up((200, 1200))
    assert changes == [pytest.approx((0.5, 0)), pytest.approx((0, 1)), (0, 0)]


def test_the_value_points_at_the_finger_and_is_never_longer_than_one(ui, stick):
    @settings(max_examples=25)
    @given(st.integers(0, 719), st.integers(0, 1279))
    def check(x, y):
        ui.pilot.touch_down((200, 200))
        ui.pilot.touch_move((x, y))
        distance = math.dist((x, y), (200, 200))
        share = min(max((distance - 20) / 80, 0), 1) / max(distance, 1)
        assert stick.value == pytest.approx(((x - 200) * share, (y - 200) * share), abs=1e-6)
        ui.pilot.touch_up((x, y))

    check()


def test_a_floating_base_starts_under_the_finger(ui, stick):
    stick.floating = True
    ui.pilot.touch_down((350, 50))
    assert stick.value == (0, 0)
    ui.pilot.touch_move((250, 50))
    assert stick.value == pytest.approx((-1, 0))


def test_a_second_finger_presses_a_button_and_does_not_steer(ui, stick):
    clicks = []
    stick.window["fire"].on("click", clicks.append)
    ui.pilot.touch_down((300, 200))
    ui.pilot.tap("hud/fire", finger=1)
    ui.pilot.drag((100, 200), (100, 100), finger=2)
    assert (len(clicks), stick.value) == (1, pytest.approx((1, 0)))


@pytest.mark.parametrize(
    "end",
    [
        lambda ui, stick: ui.pilot.focus(False),
        lambda ui, stick: ui.engine.gui.alert("Paused"),
        lambda ui, stick: ui.write("assets/ui/map.xml", "<Window/>") and ui.engine.gui.push("map"),
        lambda ui, stick: stick.window.close(),
        lambda ui, stick: setattr(stick, "visible", False),
        lambda ui, stick: setattr(stick.window.root, "enabled", False),
        lambda ui, stick: stick.destroy(),
    ],
)
def test_it_lets_go_of_a_still_finger(ui, stick, hero, end):
    ui.pilot.touch_down((300, 200))
    assert hero.move == pytest.approx((1, 0))
    end(ui, stick)
    ui.pilot.wait()
    assert hero.move == (0, 0)
    ui.pilot.touch_move((100, 200))
    assert hero.move == (0, 0)


def test_it_can_destroy_itself_in_its_change(ui, stick, hero):
    stick.on("change", lambda _: stick.destroy())
    ui.pilot.drag((300, 200), (100, 200))
    assert (stick.alive, hero.move) == (False, (0, 0))


def test_it_binds_to_a_variable(ui):
    ui.engine.variables["player.move"] = (0.0, 0.0)
    ui.open(LAYOUT.replace("hero.move", "player.move"))
    ui.pilot.touch_down((200, 100))
    assert tuple(ui.engine.variables["player.move"]) == pytest.approx((0, -1))


def test_the_knob_shows_a_value_that_the_game_sets(ui, hero):
    ui.start(render=True, size=(400, 400))
    ui.open(LAYOUT.replace('knob-size="0"', 'knob-size="40" knob-color="red"'), hero=hero)
    hero.move = (1, 0)
    ui.pilot.wait(0.2)
    assert ui.engine.screenshot().getpixel((290, 200)) == (255, 0, 0)


def test_a_dead_zone_that_leaves_no_travel_is_refused(stick):
    with pytest.raises(BadValueError, match="The most it can be"):
        stick.dead_zone = 1
