import signal
import subprocess
import sys

import pytest

from coir.platform.keys import KEYS, PAD_KEYS
from tests.backends import x11
from tests.backends.markers import needs_pyglet_2
from tests.backends.remote import Remote
from tests.desktop import wait_for

RED, BLUE, BLACK = (255, 0, 0), (0, 0, 255), (0, 0, 0)


class Game(Remote):
    def __init__(self, desktop, design=(400, 200), **app):
        app = {"design.width": design[0], "design.height": design[1], "background": "blue"} | app
        super().__init__(desktop, {f"app.{key}": value for key, value in app.items()})
        self("(box := coir.Rectangle((40, 20), position=(200, 100), fill='red', parent=engine.scene))")
        self("(taps := [], box.on(coir.Tap, taps.append))")

    def check_box(self, left, top, right, bottom):
        """The red box covers just those pixels, and just those pixels take its taps."""
        red = self.picture().getchannel("R").point(lambda value: 255 * (value > 127))
        assert red.getbbox() == (left, top, right, bottom)
        self("(taps.clear(), heard['Tap'].clear())")
        inside = (left, top), (right - 1, bottom - 1)
        outside = (left - 1, top), (left, top - 1), (right, bottom - 1), (right - 1, bottom)
        for point in *inside, *outside:
            self.point(*point, "click", "--delay", 0, 1)
        self.expect("len(taps), len(heard['Tap'])", [2, 4])


@pytest.fixture
def game(desktop):
    return Game(desktop)


def test_title_and_size_come_from_the_configuration_and_follow_it(game):
    assert game.desktop.xdotool("getwindowname", game.window) == game.title
    assert game.size == (400, 200)
    game.check_box(180, 90, 220, 110)
    game.set("app.window.width", 800)
    game.expect("engine.viewport.pixels", [800, 400])
    assert game.size == (800, 400)
    game.check_box(360, 180, 440, 220)
    game.set("app.title", "Renamed")
    assert game.desktop.find_window("^Renamed$")


def test_a_still_picture_is_left_standing_and_comes_back_after_it_was_hidden(game):
    game.expect("engine.display.window.up_to_date or engine.display._host is not None", True)
    game.desktop.xdotool("windowunmap", "--sync", game.window, "windowmap", "--sync", game.window)
    wait_for(lambda: game.picture().getpixel((200, 100)) == RED)


def test_a_press_in_the_frame_of_a_resize_lands_in_the_new_size(game):
    window = game.window
    game.process.send_signal(signal.SIGSTOP)
    game.desktop.xdotool("windowsize", "--sync", window, 600, 300)
    game.point(300, 150, "mousedown", 1)
    game.process.send_signal(signal.SIGCONT)
    game.expect("engine.viewport.pixels", [600, 300])
    game.desktop.xdotool("mouseup", 1)
    game.expect("len(taps)", 1)


def test_each_fit_policy_draws_and_touches_alike_after_a_resize(game):
    game.resize(600, 600)
    game.check_box(270, 285, 330, 315)
    assert [game.picture().getpixel((5, y)) for y in (149, 150, 449, 450)] == [BLACK, BLUE, BLUE, BLACK]
    for fit, box in {
        "no_border": (240, 270, 360, 330),
        "fixed_width": (270, 435, 330, 465),
        "fixed_height": (540, 270, 600, 330),
    }.items():
        game.set("app.design.fit", fit)
        if fit == "fixed_height":
            game("setattr(box, 'x', 100)")
            box = (240, 270, 360, 330)
        game.check_box(*box)
        assert game.picture().getpixel((5, 5)) == BLUE


@pytest.mark.parametrize("dpi", [96, 192])
def test_a_portrait_game_opens_in_its_own_shape_on_a_laptop(desktop, dpi):
    x11.set_dpi(desktop, dpi)
    width, height = Game(desktop, (720, 1280)).size
    assert 600 < height < 700
    assert width / height == pytest.approx(720 / 1280, abs=0.005)


@needs_pyglet_2
def test_at_125_percent_a_point_is_more_pixels_and_full_screen_comes_and_goes(desktop):
    x11.set_dpi(desktop, 120)
    game = Game(desktop)
    game("setattr(box, 'size', (40, 24))")
    assert game.size == (500, 250)
    game.check_box(225, 110, 275, 140)

    game.set("app.window.fullscreen", True)
    game.expect("engine.viewport.pixels", [1366, 768])
    assert game.size == (1366, 768)
    assert game.picture().getpixel((683, 384)) == RED
    game("taps.clear()")
    game.point(683, 384, "click", 1)
    game.expect("len(taps)", 1)

    game.set("app.window.fullscreen", False)
    game.expect("engine.viewport.pixels", [500, 250])
    game.check_box(225, 110, 275, 140)
    game.focus()
    desktop.xdotool("type", "ok")
    game.expect("[typed.text for typed in heard['TextTyped']]", ["o", "k"])
    assert game("heard['EnteredBackground'] + heard['EnteredForeground']") == []


def test_a_game_can_start_in_full_screen_and_leave_it(desktop):
    game = Game(desktop, **{"window.fullscreen": True})
    assert game.size == (1366, 768)
    assert game("engine.viewport.pixels") == [1366, 768]
    assert game.picture().getpixel((683, 384)) == RED
    game.set("app.window.fullscreen", False)
    game.expect("engine.viewport.pixels", [400, 200])
    game.check_box(180, 90, 220, 110)


def test_the_clipboard_gives_back_what_it_was_given(game):
    game("setattr(engine.platform, 'clipboard', 'h\\xe9llo')")
    assert game("engine.platform.clipboard") == "héllo"


def test_the_mouse_hovers_drags_and_scrolls(game):
    game.point(10, 20)
    game.expect("engine.input.pointer", [10.5, 179.5])
    assert game("heard['Hover'][-1].position") == [10.5, 179.5]
    game.point(10, 20, "mousedown", 1)
    game.point(110, 50, "mouseup", 1)
    game.expect("[drag.delta for drag in heard['Drag']]", [[100, -30]])
    for button in 4, 5, 6, 7, 2, 3:
        game.desktop.xdotool("click", "--delay", 0, button)
    game.expect("[wheel.notches for wheel in heard['Wheel']]", [[0, 1], [0, -1], [-1, 0], [1, 0]])
    game.expect("[pressed.key for pressed in heard['KeyPressed']]", ["mouse_middle", "mouse_right"])
    assert game("len(heard['TouchBegan'])") == 1


def test_every_named_key_arrives_under_its_name(game):
    keypad = "Insert End Down Next Left Begin Right Home Up Prior".split()  # noqa: SIM905
    spelled = {f"num_{digit}": f"KP_{name}" for digit, name in enumerate(keypad)}
    spelled |= {
        f"num_{name}": f"KP_{name.title()}" for name in ("add", "subtract", "multiply", "divide", "enter")
    }
    spelled |= {
        name: name.title() for name in ("left", "right", "up", "down", "home", "end", "insert", "delete")
    }
    spelled |= {
        name: name.title() for name in ("escape", "tab", "pause", "menu", *(f"f{n}" for n in range(1, 13)))
    }
    spelled |= {"num_decimal": "KP_Delete", "pageup": "Prior", "pagedown": "Next", "enter": "Return"}
    spelled |= {"backspace": "BackSpace", "capslock": "Caps_Lock"}
    # Key codes, since xdotool would press the left modifier along with a named right one.
    spelled |= {"lshift": 50, "rshift": 62, "lctrl": 37, "rctrl": 105, "lalt": 64, "ralt": 108}
    spelled |= {"lcommand": 133, "rcommand": 134}
    keys = [key for key in KEYS if key not in ("plus", "mouse_right", "mouse_middle", *PAD_KEYS)]
    keys.append("capslock")
    game.focus()
    game.desktop.xdotool("key", "--delay", 4, *(spelled.get(key, key) for key in keys))
    game.expect("[pressed.key for pressed in heard['KeyPressed']]", keys)
    game.expect("[released.key for released in heard['KeyReleased']]", keys)


def test_typing_gives_text_without_control_characters(game):
    game.focus()
    game.desktop.xdotool("type", "Hi 5!")
    game.desktop.xdotool("key", "Return", "Escape", "BackSpace", "Tab", "ctrl+c", "period")
    game.expect("''.join(typed.text for typed in heard['TextTyped'])", "Hi 5!.")


def test_losing_focus_lets_go_and_the_same_key_works_afterwards(desktop, game):
    other = Game(desktop)
    desktop.xdotool("windowmove", other.window, 600, 0)
    game.focus()
    game.point(10, 10, "mousedown", 1, "keydown", "a")
    game.expect("engine.input.held('left'), len(engine.input.touches)", [True, 1])
    other.focus()
    game.expect(
        "engine.input.held('left'), len(heard['TouchCancelled']), engine.platform.focused", [False, 1, False]
    )
    desktop.xdotool("mouseup", 1, "keyup", "a")
    game.focus()
    desktop.xdotool("key", "a")
    game.expect("[pressed.key for pressed in heard['KeyPressed']], heard['Tap']", [["a", "a"], []])


def test_a_hidden_window_pauses_the_game_until_it_is_shown(game):
    window = game.window
    game.desktop.xdotool("windowunmap", window)
    game.expect("engine.paused, engine.platform.in_background", [True, True])
    game.desktop.xdotool("windowmap", window)
    game.expect("engine.paused, engine.platform.in_background", [False, False])
    assert game("len(heard['EnteredBackground']), len(heard['EnteredForeground'])") == [1, 1]
    assert game.picture().getpixel((200, 100)) == RED


def test_the_close_button_ends_the_game_unless_a_listener_stops_it(game):
    game("engine.events.on(coir.CloseRequested, lambda _: coir.STOP, once=True)")
    x11.click_close_button(game.desktop, game.window)
    game.expect("len(heard['CloseRequested'])", 1)
    assert game("'still running'") == "still running"
    x11.click_close_button(game.desktop, game.window)
    assert game.process.wait(30) == 0


@needs_pyglet_2
def test_the_clipboard_carries_any_text_between_two_games(desktop, game):
    other = Game(desktop)
    assert other("engine.platform.clipboard") == ""
    for giver, taker, text in (game, other, "héllo 世界 🎮"), (other, game, "Ответ"):
        giver(f"setattr(engine.platform, 'clipboard', {text!a})")
        taker.expect("engine.platform.clipboard", text)
    other.set("app.window.fullscreen", True)
    assert game("engine.platform.clipboard") == "Ответ"
    game("setattr(engine.platform, 'clipboard', 'new')")
    other.expect("engine.platform.clipboard", "new")


def test_f1_opens_and_closes_the_overlay(game):
    game.set("features.debugger", True)
    game.focus()
    for shown in True, False:
        game.desktop.xdotool("key", "F1")
        game.expect("engine.variables['debugger.visible']", shown)
        wait_for(lambda shown=shown: (game.picture().getpixel((380, 190)) != BLUE) == shown, "the picture")


@needs_pyglet_2
def test_a_paste_gives_up_on_a_program_that_does_not_answer(desktop, game):
    other = Game(desktop)
    other("setattr(engine.platform, 'clipboard', 'text')")
    other.process.send_signal(signal.SIGSTOP)
    assert game("engine.platform.clipboard") == ""
    other.process.send_signal(signal.SIGCONT)
    game.expect("engine.platform.clipboard", "text")


def test_a_headless_engine_draws_on_a_desktop_too(desktop):
    code = """if True:
        import coir
        with coir.EngineSystem(headless=True, size=(64, 32), overrides={"app.background": "red"}) as engine:
            print(engine.screenshot().getcolors())
    """
    process = desktop.start([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True)
    assert process.stdout.read() == "[(2048, (255, 0, 0))]\n"
