import pytest

from coir import Node, Sprite, Tap, TouchMoved, UnknownNameError


def test_a_node_is_tapped_at_its_middle_by_path_or_handle_at_any_window_size(engine, pilot):
    hud = Node(parent=engine.scene, name="hud", position=(50, 20), scale=2)
    button, taps = Sprite("red", parent=hud, name="buy", anchor=(0, 0)), []
    button.on(Tap, lambda tap: taps.append(tap.position))
    pilot.resize(333, 777)
    pilot.tap("hud/buy")
    pilot.tap(button)
    assert taps == [pytest.approx((70, 40))] * 2
    with pytest.raises(UnknownNameError, match="Did you mean 'buy'"):
        pilot.tap("hud/by")


@pytest.mark.parametrize("fault", [{"visible": False}, {"position": (-50, 0)}, {"scale": 0}])
def test_tapping_what_a_player_could_not_fails_the_test(engine, pilot, fault):
    button = Sprite("red", **{"parent": engine.scene, "position": (50, 50)} | fault)
    with pytest.raises(AssertionError, match="cannot be touched"):
        pilot.tap(button)


def test_waiting_is_in_whole_frames_and_has_an_end(engine, pilot):
    pilot.wait(0.5)
    pilot.wait(0)
    assert engine.clock.frame == 31
    pilot.wait_until(lambda: engine.clock.frame == 40)
    engine.pause()
    with pytest.raises(AssertionError, match="did not come true in 1 seconds"):
        pilot.wait_until(lambda: False, timeout=1)


def test_a_scene_node_under_one_that_swallows_is_covered(engine, pilot):
    coin, taps = Sprite("red", parent=engine.scene, position=(50, 50), name="coin"), []
    coin.on(Tap, taps.append)
    lid = Sprite("blue", parent=engine.scene, position=(50, 50), name="lid")
    pilot.tap("coin")  # A picture that does not listen keeps nothing from it.
    lid.on(Tap, lambda tap: None)
    with pytest.raises(AssertionError, match="covered by <Sprite 'lid'"):
        pilot.tap("coin")
    lid.swallows = False
    pilot.tap("coin")
    assert len(taps) == 2


def test_a_drag_may_end_on_what_is_covered(engine, pilot):
    Sprite("red", parent=engine.scene, position=(150, 50), name="slot")
    card = Sprite("blue", parent=engine.scene, position=(50, 50), name="card")
    card.on(TouchMoved, lambda touch: setattr(card, "position", touch.position))
    pilot.drag("card", "slot")
    pilot.drag("card", "slot")
    assert card.position == pytest.approx((150, 50))


def test_an_action_stands_for_its_first_key(engine, pilot):
    engine.variables["input.actions.back"] = "q, escape"
    with pilot.holding("back"):
        assert engine.input.key_held("q")
    assert not engine.input.held("back")
