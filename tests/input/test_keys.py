import pytest

from coir import (
    STOP,
    ActionPressed,
    ActionReleased,
    KeyPressed,
    KeyReleased,
    Node,
    TextTyped,
    Tilt,
    UnknownNameError,
)
from coir.platform.messages import RawKey


def test_an_action_lasts_from_its_first_key_to_its_last(engine, pilot):
    heard = []
    engine.events.on(ActionPressed, heard.append)
    engine.events.on(ActionReleased, heard.append)
    pilot.key_down("a")
    pilot.press("left")
    assert (engine.input.held("left"), engine.input.axis("left", "right"), engine.input.key_held("A")) == (
        True,
        -1,
        True,
    )
    pilot.key_up("a")
    assert heard == [ActionPressed("left"), ActionReleased("left")]


def test_a_press_and_release_within_one_frame_is_seen_for_that_frame(engine):
    engine.inbox.put(RawKey("escape", down=True))
    engine.inbox.put(RawKey("escape", down=False))
    for seen in True, False:
        engine.step()
        assert (engine.input.pressed("back"), engine.input.released("back")) == (seen, seen)
        assert not engine.input.held("back")


def test_rebinding_a_held_action_releases_it(engine, pilot):
    pilot.key_down("a")
    engine.variables["input.actions.left"] = "q"
    engine.variables["input.actions.aim"] = "A, Return"
    assert (engine.input.held("left"), engine.input.held("aim")) == (False, True)


def test_unknown_names_suggest_the_nearest(engine, pilot):
    with pytest.raises(UnknownNameError, match="Did you mean 'left'"):
        engine.input.held("lfet")
    with pytest.raises(UnknownNameError, match="Did you mean 'space'"):
        pilot.press("spcae")


def test_a_shown_node_hears_keys_first_and_a_stopped_key_is_not_held(engine, pilot):
    dialog, heard = Node(parent=engine.scene), []
    dialog.on(KeyPressed, lambda _: STOP)
    engine.events.on(KeyPressed, heard.append)
    with pilot.holding("a"):
        assert not engine.input.held("left")
    dialog.visible = False
    pilot.key_down("d")
    pilot.key_down("d")
    assert heard == [KeyPressed("d")]


def test_a_listener_can_cancel_the_key_that_it_is_handling(engine, pilot):
    engine.events.on(KeyPressed, lambda _: engine.input.cancel_held() or STOP)
    pilot.key_down("a")
    assert not engine.input.held("left")


def test_losing_focus_releases_keys_once_and_levels_the_tilt(engine, pilot):
    released = []
    engine.events.on(KeyReleased, released.append)
    pilot.key_down("j")
    pilot.focus(False)
    assert (engine.input.tilt, engine.input.key_held("j")) == (Tilt(0, 0, -1), False)
    pilot.key_up("j")
    assert released == [KeyReleased("j")]


def test_nothing_sticks_when_input_is_switched_off_and_on(engine, pilot):
    with pilot.holding("a"):
        pilot.touch_down((5, 5))
        engine.variables["systems.input"] = False
    engine.variables["systems.input"] = True
    assert (engine.input.held("left"), engine.input.touches) == (False, {})


@pytest.mark.parametrize(
    ("key", "lean"), [("j", (-0.5, 0)), ("l", (0.5, 0)), ("i", (0, 0.5)), ("k", (0, -0.5))]
)
def test_keys_simulate_the_accelerometer(engine, pilot, key, lean):
    tilts = []
    engine.events.on(Tilt, lambda tilt: tilts.append((tilt.x, tilt.y)))
    pilot.press(key)
    pilot.tilt(0.1, 0.2)
    pilot.press("space")
    assert tilts == [lean, (0, 0), (0.1, 0.2)]


def test_typed_text_arrives_whole_and_stays_out_of_its_repr(engine, pilot):
    heard = []
    engine.events.on(TextTyped, heard.append)
    pilot.type("é世🎮")
    assert [typed.text for typed in heard] == ["é", "世", "🎮"]
    assert "世" not in repr(heard)
