import pytest

from coir import Node, Sprite, Tap, UnknownNameError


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
