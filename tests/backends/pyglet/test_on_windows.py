"""pyglet's Win32 code over a model of Windows. None of this runs on Windows itself."""

import sys

import pytest
from hypothesis import example, given, strategies as st

from coir import Server, System
from coir.backends.pyglet.window import MODERN
from coir.platform.messages import RawText
from tests.backends.foreign import ON_SCREEN
from tests.backends.win32 import WM_CHAR, WM_CLOSE, WM_ENDSESSION, Windows

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="builds on pyglet's headless window")


@pytest.fixture
def windows(screen, monkeypatch):
    return Windows(monkeypatch)


@pytest.fixture
def game(windows, open_engine):
    with open_engine(**ON_SCREEN) as engine:
        yield engine


@pytest.mark.parametrize("frames", [0, 6])
def test_a_repaint_between_frames_is_handled_once(windows, game, frames):
    game.run(frames)
    windows.needs_paint = True
    game.step()
    assert windows.paints == 1


def test_frames_go_on_while_the_title_bar_is_held(windows, game):
    held = []
    game.on_update(lambda dt: held.append(windows.in_modal_loop))
    windows.hold_title_bar(until=lambda: len(held) == 5 and not windows.post(WM_CLOSE))
    game.run()
    assert held == [True] * 5 + [False]
    assert not windows.timers


@pytest.mark.parametrize("end", ["quit", "close"])
def test_a_game_can_end_while_the_title_bar_is_held(windows, game, end):
    game.after(0, getattr(game, end))
    windows.hold_title_bar(until=bool)
    game.run()
    assert (game.clock.frame, windows.closed_in_modal_loop) == (1, False)


def test_an_exception_while_the_title_bar_is_held_ends_the_run(windows, game):
    game.after(0, lambda: sys.exit(3))
    windows.hold_title_bar(until=bool)
    with pytest.raises(SystemExit, match="3"):
        game.run()


def test_logging_out_stops_the_systems_before_windows_is_answered(windows, game):
    unanswered = []

    class Saver(System):
        def stop(self):
            unanswered.extend(windows.queue)

    game.add(Saver())
    for message in (WM_ENDSESSION, False), (WM_ENDSESSION, True), (WM_CLOSE, 0):
        windows.post(*message)
    game.run()
    assert unanswered == [(WM_CLOSE, 0)]


def test_a_session_answers_while_the_title_bar_holds_up_one_step(windows, game):
    with Server() as server:
        link, heard = game.net.connect(server.listen("tcp://127.0.0.1:0", session=True), session=True), []
        link.on(7, heard.append)
        server.run_until(lambda: link.state == "up", game)
        [peer] = server.peers
        peer.send(7, b"meanwhile")
        windows.hold_title_bar(until=lambda: server.step() or not peer.queued)
        game.step()
        assert (heard, link.state) == ([b"meanwhile"], "up")


@pytest.mark.parametrize("vsync", [True, False])
def test_vsync_makes_a_frame_in_a_window_wait_once(windows, game, vsync):
    game.variables.override("app.window.vsync", vsync)
    game.step()
    assert windows.swap_interval + windows.compositor_waits == vsync


def test_an_emoji_is_typed_whole(windows, game):
    typed = []
    game.events.on(RawText, lambda event: typed.append(event.text), priority=1e12)
    for unit in 0xD83D, 0xDE00, 0xDE00, 0x61:
        windows.post(WM_CHAR, unit)
        game.step()
    assert typed == ["😀", "a"]


@pytest.mark.skipif(not MODERN, reason="pyglet 1.5 has no clipboard")
class TestClipboard:
    @given(text=st.text(st.characters(codec="utf-8", exclude_characters="\0")))
    @example(text="😀😀 ok 👍")
    def test_any_text_is_copied_whole(self, windows, game, text):
        game.platform.clipboard = text
        assert windows.clipboard == f"{text}\0".encode("utf-16-le")
        assert game.platform.clipboard == text

    def test_half_an_emoji_from_another_program_is_not_pasted(self, windows, game):
        windows.clipboard = "ok\ud83d\0".encode("utf-16-le", "surrogatepass")
        assert game.platform.clipboard == "ok"
