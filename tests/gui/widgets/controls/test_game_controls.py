"""Where a window reaches into the game: buttons that hold an action, and windows that pause it."""

import pytest

from coir import ActionPressed, ActionReleased, UnknownNameError

PAD = '<Row><Button id="left" text="L" holds="left"/><Button id="up" text="U" holds="up"/></Row>'


def test_buttons_hold_their_actions_beside_the_keys(ui):
    ui.open(PAD, "pad")
    pilot, player, heard = ui.pilot, ui.engine.input, []
    ui.engine.events.on(ActionPressed, heard.append)
    ui.engine.events.on(ActionReleased, heard.append)
    pilot.touch_down("pad/left")
    assert player.pressed("left")
    pilot.tap("pad/up", finger=1)
    pilot.press("a")
    assert player.axis("left", "right") == -1
    pilot.touch_up("pad/left")
    assert player.released("left")
    assert heard == [ActionPressed("left"), ActionPressed("up"), ActionReleased("up"), ActionReleased("left")]


@pytest.mark.parametrize(
    "end",
    [
        lambda ui, button: button.destroy(),
        lambda ui, button: button.window.close(),
        lambda ui, button: setattr(button, "enabled", False),
        lambda ui, button: ui.engine.gui.alert("Hello"),
        lambda ui, button: ui.pilot.focus(False),
        lambda ui, button: ui.pilot.touch_move((600, 100)),
    ],
    ids=["destroyed", "closed", "disabled", "covered", "unfocused", "left"],
)
def test_a_button_that_loses_its_finger_lets_go(ui, end):
    button = ui.open(PAD, "pad")["left"]
    ui.pilot.touch_down(button)
    assert ui.engine.input.held("left")
    end(ui, button)
    assert not ui.engine.input.held("left")


def test_a_listener_of_the_action_can_close_the_buttons_window(ui):
    window = ui.open(PAD, "pad")
    ui.engine.events.on(ActionPressed, lambda _: window.close())
    ui.pilot.touch_down("pad/left")
    assert not window.is_open
    assert not ui.engine.input.held("left")


def test_an_action_must_be_bound_to_be_held(ui):
    with pytest.raises(UnknownNameError, match="Did you mean 'left'"):
        ui.engine.input.hold("lft")


def test_the_game_is_paused_until_the_last_pausing_window_closes(ui):
    first, second = (ui.open('<Window pauses="true" cached="true"/>', name) for name in ("first", "second"))
    first.close()
    assert ui.engine.paused
    second.close()
    assert not ui.engine.paused
    ui.engine.step()
    ui.engine.gui.open("first")
    assert ui.engine.paused
    ui.engine.variables["systems.gui"] = False
    assert not ui.engine.paused


def test_a_pausing_window_can_be_open_when_the_engine_closes(ui):
    ui.open('<Window pauses="true"/>')
    ui.engine.close()
    assert ui.engine.faults.count == 0


def test_a_finger_slides_from_one_holding_button_to_the_next(ui):
    ui.open(PAD.replace("</Row>", '<Button id="menu" text="M"/></Row>'), "pad")
    pilot, held = ui.pilot, []
    pilot.touch_down("pad/left")
    for target in "pad/up", "pad/menu", "pad/left":
        pilot.touch_move(target)
        held.append([name for name in ("left", "up") if ui.engine.input.held(name)])
        assert "pressed" not in ui.engine.gui["pad/menu"].states
    pilot.touch_up("pad/left")
    assert held == [["up"], [], ["left"]]
    assert not ui.engine.input.held("left")


def test_a_sliding_finger_leaves_another_fingers_button_to_it(ui):
    ui.open(PAD, "pad")
    pilot, player = ui.pilot, ui.engine.input
    pilot.touch_down("pad/left")
    pilot.touch_down("pad/up", finger=1)
    pilot.touch_move("pad/up")
    pilot.touch_move("pad/left")
    assert player.held("left")
    pilot.touch_up("pad/left")
    assert player.held("up")


def test_a_window_that_closes_as_a_finger_slides_holds_nothing(ui):
    window = ui.open(f'<Window cached="true">{PAD}</Window>', "pad")
    ui.engine.events.on(ActionReleased, lambda _: window.close())
    ui.pilot.touch_down("pad/left")
    ui.pilot.touch_move("pad/up")
    assert not window.is_open
    assert not ui.engine.input.held("up")
