"""Text fields in a real window, with keys from the X server."""

import shutil
import subprocess

import pytest

from tests.backends.test_real_window import Game
from tests.desktop import Desktop

KEY_OF_A, KEY_OF_B = 38, 56


@pytest.fixture
def desktop():
    with Desktop() as desktop:
        yield desktop


def open_form(desktop, folder):
    layout = folder / "form.xml"
    layout.write_text(
        '<Window><TextField id="field" height="150"/><TextField/><TextField id="last"/></Window>'
    )
    game = Game(desktop)
    game.set("gui.keyboard", "never")
    game(f"(field := engine.gui.open({str(layout)!r})['field'])")
    game.focus()
    game.point(200, 100, "click", 1)
    game.expect("field.has_focus", True)
    return game


def test_real_keys_type_edit_copy_and_move_the_focus(desktop, tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    game = open_form(desktop, tmp_path)
    desktop.xdotool("type", "Was! it")
    game.expect("field.text", "Was! it")
    desktop.xdotool("key", "ctrl+shift+Left", "ctrl+x", "Home", "ctrl+v", "End", "BackSpace")
    game.expect("field.text, engine.platform.clipboard", ["itWas!", "it"])
    desktop.xdotool("keydown", "BackSpace")
    game.expect("field.text", "")
    desktop.xdotool("keyup", "BackSpace", "key", "shift+Tab")
    game.expect("field.window['last'].has_focus", True)
    desktop.xdotool("key", "Escape", "shift+1", "shift+alt+Left", "q")
    game.expect("[key.key for key in heard['KeyReleased'][-1:]], engine.input.stats()['keys']", [["q"], 0])


@pytest.mark.skipif(not shutil.which("setxkbmap"), reason="needs setxkbmap")
@pytest.mark.parametrize(
    ("layout", "text", "keys", "composed"),
    [("de", "Grüße €", ("dead_acute", "e"), "é"), ("ara", "مرحبا", (KEY_OF_B,), "لا")],
)
def test_other_keyboards_type_and_have_shortcuts(
    desktop, tmp_path, monkeypatch, layout, text, keys, composed
):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    desktop.xdotool("key", "shift")  # The server makes xdotool's keyboard at its first key.
    subprocess.run(["setxkbmap", layout], env=desktop.env, check=True)
    game = open_form(desktop, tmp_path)
    desktop.xdotool("type", text)
    desktop.xdotool("key", *keys, f"ctrl+{KEY_OF_A}")
    game.expect("field.text, field.selection", [text + composed, [0, len(text + composed)]])
