import math

import pytest
from hypothesis import given, settings, strategies as st

from coir import KeyPressed, StickMoved, UnknownNameError
from coir.platform.messages import RawPadButton
from coir.testing import Pilot


def test_the_default_actions_work_with_a_pad(engine, pilot):
    with pilot.holding("pad_left"), pilot.holding("pad_b"):
        pilot.stick(0, 1)
        assert [engine.input.held(name) for name in ("left", "back", "up", "down")] == [1, 1, 1, 0]


def test_a_stick_has_a_round_dead_zone_and_is_never_longer_than_one(engine, pilot):
    moves = []
    engine.events.on(StickMoved, moves.append)
    pilot.stick(0.1, -0.15, "right")
    assert not moves
    pilot.stick(0.6, 0, "right")
    assert (engine.input.stick("right"), engine.input.stick()) == (pytest.approx((0.5, 0)), (0, 0))
    pilot.stick(1, 1, "right")
    assert math.hypot(*moves[-1].value) == pytest.approx(1)
    with pytest.raises(UnknownNameError, match="Did you mean 'left'"):
        engine.input.stick("lft")


def test_a_trembling_stick_presses_its_key_once(engine, pilot):
    heard = []
    engine.events.on(KeyPressed, heard.append)
    for lean in 0.51, 0.48, 0.52, 0.45, 0.6:
        pilot.stick(lean, 0)
    assert heard == [KeyPressed("pad_ls_right")]


def test_a_key_is_held_until_every_pad_lets_go(engine, pilot):
    for pad in 0, 1:
        pilot.plug_pad(pad)
        engine.inbox.put(RawPadButton(pad, "pad_x", down=True))
    pilot.stick(1, 0, pad=1)
    pilot.stick(0.05, 0, pad=0)
    pilot.unplug_pad(0)
    assert (engine.input.key_held("pad_x"), engine.input.stick(), engine.input.pads) == (
        1,
        (1, 0),
        {1: "Pilot"},
    )
    pilot.unplug_pad(1)
    assert (engine.input.stats()["keys"], engine.input.stick()) == (0, (0, 0))


def test_a_pad_is_ignored_while_another_program_has_the_focus(engine, pilot):
    pilot.stick(1, 0)
    pilot.focus(False)
    pilot.stick(0, 1)
    assert (engine.input.stick(), engine.input.axis("down", "up")) == ((0, 0), 0)
    pilot.focus(True)
    pilot.stick(-1, 0)
    assert (engine.input.stick(), engine.input.held("left")) == ((-1, 0), True)


def test_a_modal_window_takes_the_pad_and_can_be_answered_with_it(open_engine):
    engine = open_engine(render=False, size=(720, 1280))
    pilot = Pilot(engine)
    pilot.stick(0.4, 0, "right")
    window = engine.gui.confirm("Sure?")
    assert engine.input.stick("right") == (0, 0)
    pilot.stick(0.45, 0, "right")
    pilot.press("pad_down")
    pilot.stick(1, 0)
    assert (engine.input.stick(), engine.input.stick("right"), engine.input.held("right")) == (
        (0, 0),
        (0, 0),
        0,
    )
    pilot.press("pad_a")
    assert window.result is True


def test_nothing_sticks_whatever_the_pads_did(engine, pilot):
    lean = st.floats(-1, 1)

    @settings(max_examples=25)
    @given(st.lists(st.tuples(lean, lean, st.sampled_from(["left", "right"]), st.integers(0, 1)), max_size=8))
    def check(moves):
        for x, y, side, pad in moves:
            pilot.stick(x, y, side, pad=pad)
            assert math.hypot(*engine.input.stick(side)) <= 1 + 1e-9
        pilot.unplug_pad(0)
        pilot.unplug_pad(1)
        assert (engine.input.stats()["keys"], engine.input.stick(), engine.input.stick("right")) == (
            0,
            (0, 0),
            (0, 0),
        )

    check()
