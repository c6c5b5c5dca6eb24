"""The contract of the window port, on every back end."""

import subprocess
import sys

import pytest

from coir import EngineSystem
from coir.core.inbox import Inbox
from coir.platform import BACKENDS, Window, WindowSettings
from coir.platform.messages import WindowResized
from tests.backends.markers import needs_cocos2d

SETTINGS = WindowSettings(
    (200, 100), "Game", fullscreen=False, vsync=False, resizable=True, shrink_to_fit=False, offscreen=True
)


class RecordingInbox(Inbox):
    def __init__(self):
        super().__init__()
        self.messages = []

    def put(self, message):
        self.messages.append(message)


@pytest.fixture(params=["null", "pyglet", pytest.param("cocos2d", marks=needs_cocos2d)])
def make(request):
    return Window if request.param == "null" else BACKENDS.maker(request.param)


@pytest.fixture
def inbox():
    return RecordingInbox()


@pytest.fixture
def window(make, inbox):
    window = make(SETTINGS, inbox)
    yield window
    window.close()


def test_a_window_opens_at_its_size_and_announces_nothing(window, inbox):
    window.poll()
    assert (window.pixels, window.on_screen, inbox.messages) == ((200, 100), False, [])


def test_a_new_size_is_announced_once_and_other_settings_are_not(window, inbox):
    for settings in [SETTINGS._replace(size=(300, 150))] * 2 + [
        SETTINGS._replace(size=(300, 150), title="B")
    ]:
        window.apply(settings)
        window.poll()
    assert (window.pixels, inbox.messages) == ((300, 150), [WindowResized((300, 150))])


def test_a_size_of_nothing_is_ignored(window, inbox):
    window.apply(SETTINGS._replace(size=(0, 0)))
    assert (window.pixels, inbox.messages) == ((200, 100), [])


def test_the_clipboard_starts_empty_and_keeps_text(window):
    assert window.read_clipboard() == ""
    window.write_clipboard("世界 😀")
    assert window.read_clipboard() == "世界 😀"


def test_what_only_a_screen_has_is_harmless_offscreen(window):
    window.set_visible(True)
    assert (window.location, window.handle, window.on_screen) == ((0, 0), None, False)


def test_only_the_null_window_lacks_gl_and_a_borrowed_context_is_current(make, window):
    assert (window.gl is None) == (make is Window)
    other = BACKENDS.create("pyglet", SETTINGS, Inbox())
    other.close()  # No context is current now.
    with window.borrowed():
        assert window.gl is None or window.gl.glGetString(window.gl.GL_VERSION)


def test_another_window_opens_after_one_has_closed(make, inbox):
    make(SETTINGS, inbox).close()
    second = make(SETTINGS._replace(size=(64, 32)), inbox)
    second.close()
    assert (second.pixels, inbox.messages) == ((64, 32), [])


def test_an_engine_runs_in_real_time_and_follows_the_size_of_a_registered_back_end(make):
    BACKENDS.register("mine", make)
    try:
        engine = EngineSystem(headless=True, render=make is not Window, overrides={"app.backend": "mine"})
    finally:
        BACKENDS.unregister("mine")
    engine.variables.override("app.window.width", 320)
    engine.after(0, engine.quit)
    engine.run()
    assert (engine.viewport.pixels, engine.closed) == ((320, 180), True)


def test_the_ports_import_no_back_end_and_no_library():
    code = "import sys, coir.platform.audio, coir.platform.loop, coir.platform.services; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"coir.backends", "pyglet", "soundfile", "numpy"}.isdisjoint(modules.split())
