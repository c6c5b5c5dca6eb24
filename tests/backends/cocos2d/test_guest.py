"""The example of a cocos2d game with a CoirLayer, in a real window and with pyglet's GL error checks on."""

from pathlib import Path

import pytest

from coir import PlatformError
from tests.backends import x11
from tests.backends.markers import needs_cocos2d
from tests.backends.remote import Remote
from tests.desktop import wait_for

pytestmark = needs_cocos2d
EXAMPLE = Path(__file__).parents[3] / "examples" / "cocos2d" / "game.py"
FIELD = (38, 84, 76)
KICKS = "engine.variables['player.kicks']"


class Game(Remote):
    def __init__(self, desktop):
        super().__init__(desktop, {"sound.device": "null", "gui.transition_time": 0}, EXAMPLE)

    def click(self, widget):
        x, y = self(f"engine.viewport.to_pixels(engine.gui[{widget!r}].world_bounds.center)")
        self.point(round(x), round(self.size[1] - y), "click", 1)

    def ends_cleanly(self):
        return self.process.wait(30) == 0


@pytest.fixture
def game(desktop):
    return Game(desktop)


def test_the_game_hears_the_input_that_windows_leave(game):
    game.focus()
    game.point(30, 400, "click", 1, "key", "a")
    game.expect(f"{KICKS}, engine.gui['hud/kicks'].text, keys", [1, "Kicks: 1", [ord("a")]])
    game.click("hud/settings")
    game.expect("'settings' in engine.gui", True)
    game.point(30, 400, "click", 1, "key", "b", "Escape")
    game.expect("'settings' in engine.gui", False)
    assert game(f"{KICKS}, keys") == [1, [ord("a")]]
    game.desktop.xdotool("key", "Escape")  # Now it is the Director's, which ends the game.
    assert game.ends_cleanly()


def test_a_key_that_opens_a_field_types_nothing(game):
    game.focus()
    game("engine.events.on(coir.KeyPressed, lambda _: engine.input.drop_typed_key(), once=True)")
    game.desktop.xdotool("type", "tok")
    game.expect("[typed.text for typed in heard['TextTyped']]", ["o", "k"])
    game("director.window.close()")  # From inside a frame.
    assert game.ends_cleanly()


def test_windows_are_drawn_over_the_game_and_follow_its_size(game):
    assert game.picture().getpixel((30, 400)) == FIELD
    game("engine.gui.open('settings')")
    game.resize(1000, 600)
    shown = game.picture()
    assert all(0 < dimmed < bright for dimmed, bright in zip(shown.getpixel((30, 400)), FIELD, strict=True))
    assert game("engine.screenshot().getpixel((30, 400))") == list(shown.getpixel((30, 400)))
    game.click("settings/done")
    game.expect("'settings' in engine.gui", False)
    game.set("features.debugger", True)
    game.focus()
    game.desktop.xdotool("key", "F1")
    game.expect("engine.variables['debugger.visible']", True)
    wait_for(lambda: game.picture().getpixel((950, 550)) != FIELD, "the overlay")
    game.point(950, 550, "click", 1)
    game.desktop.xdotool("key", "F1")
    game.expect("engine.variables['debugger.visible']", False)
    assert game(KICKS) == 0
    x11.click_close_button(game.desktop, game.window)
    assert game.ends_cleanly()


def test_one_layer_serves_two_scenes_through_a_transition(game):
    game("(second := cocos.scene.Scene(cocos.layer.ColorLayer(0, 0, 255, 255), layer))")
    game("__import__('cocos.scenes'), director.replace(cocos.scenes.SlideInLTransition(second, 0.2))")
    game.expect("director.scene is second", True)
    assert game.picture().getpixel((30, 400)) == (0, 0, 255)
    game.point(30, 400, "click", 1)
    game.expect("len(heard['TouchBegan']), len(heard['Tap'])", [1, 1])
    game("engine.quit()")
    assert game.ends_cleanly()


def test_the_game_goes_on_when_the_engine_closes_itself(game):
    game("engine.gui.open('settings')")
    game.focus()
    game("engine.close()")
    wait_for(lambda: game.desktop.screenshot(game.window).getpixel((30, 400)) == FIELD)
    game.desktop.xdotool("key", "Escape")
    assert game.ends_cleanly()


def test_a_crash_in_the_layers_frame_leaves_a_report(game):
    crashes = Path(game("str(engine.user_dir)"), "crashes")
    game("engine.after(0, lambda: 1 / 0)")
    assert game.process.wait(30) == 1
    [report] = crashes.glob("*/*.txt")
    assert "ZeroDivisionError" in report.read_text("utf-8")


def test_a_layer_needs_a_director_of_the_games_own(screen):
    from coir.cocos import CoirLayer

    with pytest.raises(PlatformError, match="already"):
        CoirLayer()
    screen.close()
    with pytest.raises(PlatformError, match=r"director\.init"):
        CoirLayer()
