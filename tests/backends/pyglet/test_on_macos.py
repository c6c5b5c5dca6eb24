"""pyglet's Cocoa code over a model of macOS. None of this runs on macOS itself."""

import signal
import sys

import pytest

from coir import STOP, CloseRequested, KeyPressed, KeyReleased, KeyRepeated, System
from coir.platform.messages import RawWheel
from tests.backends.cocoa import CAPS_LOCK, COMMAND, SHIFT, Cocoa, Terminated
from tests.backends.foreign import ON_SCREEN

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="builds on pyglet's headless window")

V = 0x09, "v", "V"


@pytest.fixture
def mac(screen, monkeypatch):
    return Cocoa(monkeypatch)


@pytest.fixture
def game(mac, open_engine):
    with open_engine(**ON_SCREEN) as engine:
        yield engine


@pytest.fixture
def keys(game):
    """Steps for a second, and returns what the keys have done so far."""
    heard = []
    for kind, mark in (KeyPressed, "+"), (KeyReleased, "-"), (KeyRepeated, "*"):
        game.events.on(kind, lambda event, mark=mark: heard.append(mark + event.key))

    def after_a_second():
        for _ in range(4):
            game.step(0.25)
        return heard

    return after_a_second


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ((0x12, "1", "!"), "1"),
        ((0x2C, "/", "?"), "slash"),
        ((0x13, "é", "2"), "2"),
        ((0x0C, "a", "A"), "a"),
        ((0x00, "ф", "Ф"), "a"),
        ((0x29, "ö", "Ö"), "user_key(29)"),
        ((0x1B, "ß", "?"), "user_key(1b)"),
        ((0x18, "", ""), "user_key(18)"),
        ((0x30, "\t", "\x19"), "tab"),
    ],
)
def test_every_key_has_one_name_with_shift_or_without(mac, keys, key, name):
    mac.key(*key, down=True)
    mac.toggle(SHIFT)
    mac.key(*key, down=False)
    mac.key(*key, down=True)
    mac.toggle(SHIFT)
    mac.key(*key, down=False)
    assert keys() == [f"+{name}", "+lshift", f"-{name}", f"+{name}", "-lshift", f"-{name}"]


def test_a_shortcut_acts_once_for_each_press_though_its_key_never_comes_up(mac, keys):
    mac.toggle(COMMAND)
    for down in True, False, True, False:
        mac.key(*V, down=down)
    assert keys() == ["+lcommand", "+v", "-v", "+v", "-v"]


def test_a_key_that_was_let_go_under_command_comes_up_with_it(mac, keys):
    mac.key(*V, down=True)
    mac.toggle(COMMAND)
    mac.key(*V, down=False)
    mac.toggle(COMMAND)
    assert keys() == ["+v", "+lcommand", "-v", "-lcommand"]


def test_caps_lock_is_not_held_for_as_long_as_it_is_on(mac, keys):
    mac.toggle(CAPS_LOCK)
    assert keys() == ["+capslock", "-capslock"]
    mac.toggle(CAPS_LOCK)
    assert keys() == ["+capslock", "-capslock"] * 2


def test_the_wheel_counts_right_and_up(mac, game):
    turns = []
    game.events.on(RawWheel, lambda wheel: turns.append(wheel.notches), priority=1e12)
    mac.scroll(left=1, up=2)
    game.step()
    assert turns == [(-1, 2)]


def test_cmd_q_stops_the_systems_and_run_never_polls(mac, open_engine):
    stopped = []

    class Saver(System):
        def stop(self):
            stopped.append(self.engine.clock.frame)

    game = open_engine(**ON_SCREEN)
    game.add(Saver())
    game.on_update(lambda dt: game.clock.frame == 5 and mac.choose_quit())
    game.run()
    assert (stopped, mac.terminated, mac.polls) == ([6], False, 0)


def test_logging_out_stops_the_systems_and_lets_the_logout_go_on(mac, game):
    stopped = []

    class Saver(System):
        def stop(self):
            stopped.append(mac.terminated)

    game.add(Saver())
    game.after(0, mac.log_out)
    with pytest.raises(Terminated):
        game.run()
    assert stopped == [False]


def test_quit_in_the_dock_is_a_request_and_no_logout(mac, game):
    game.after(0, mac.quit_from_dock)
    game.run()
    assert (game.closed, mac.terminated) == (False, False)


def test_a_logout_in_the_middle_of_a_step_is_refused_and_asks_to_close(mac, game):
    mac.log_out()
    game.step()
    assert (game.quitting, mac.terminated) == (True, False)


def test_a_game_can_refuse_cmd_q(mac, game):
    asked = []
    game.events.on(CloseRequested, lambda request: asked.append(request) or STOP)
    mac.choose_quit()
    game.run(3)
    assert (len(asked), game.clock.frame, mac.terminated) == (1, 3, False)


def test_sigterm_between_frames_ends_the_run_and_not_the_call_from_cocoa(mac, game):
    returned = []
    mac.queue.append(lambda: returned.append(signal.raise_signal(signal.SIGTERM)))
    with pytest.raises(SystemExit, match="143"):
        game.run()
    assert returned == [None]


def test_pyglet_does_not_keep_the_signals(mac, open_engine):
    before = signal.getsignal(signal.SIGINT)
    with open_engine(**ON_SCREEN):
        assert signal.getsignal(signal.SIGINT) == before
