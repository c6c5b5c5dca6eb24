"""The overlay in a real window, with a real mouse and keyboard."""

import json
import sys

import numpy as np

from tests.desktop import Desktop, wait_for

BADGE_BAR, TAB, PAUSED = (88, 214, 141), (47, 122, 229), (245, 196, 81)
GAME = {
    "config/app.xml": """
        <variables><group name="app">
          <string name="title">Overlaid</string>
          <group name="design"><int name="width">800</int><int name="height">600</int></group>
        </group></variables>
    """,
    "client/main.py": "def main(engine): engine.debugger.command('quit', engine.quit)",
}


def test_the_badge_is_dragged_and_clicked_and_the_console_is_typed_in_while_paused(game_folder, tmp_path):
    with Desktop() as desktop:
        options = ["--stats", tmp_path / "stats.json", "--set", "debugger.page=console"]
        game = desktop.start([sys.executable, "-m", "coir", "run", game_folder(GAME), *options])
        window = desktop.find_window("Overlaid")

        def where(color, box=None):
            picture = np.asarray(desktop.screenshot(window).crop(box))
            down, across = np.nonzero((picture == color).all(axis=2))
            return (int(across.mean()), int(down.mean())) if len(across) else ()

        def mouse(point, *then):
            desktop.xdotool("mousemove", "--window", window, *point, *then)

        mouse(wait_for(lambda: where(BADGE_BAR), "the badge"), "mousedown", 1)
        mouse((100, 400), "mouseup", 1)
        wait_for(lambda: (0,) < where(BADGE_BAR) < (30,), "the badge to rest on the left")
        mouse(where(BADGE_BAR), "click", 1)
        wait_for(lambda: where(TAB), "the overlay")
        mouse((500, 575), "click", 1)
        desktop.xdotool("type", "pause")
        desktop.xdotool("key", "Return")
        wait_for(lambda: where(PAUSED, (360, 0, 430, 20)), "the pause")
        desktop.xdotool("type", "quit")
        desktop.xdotool("key", "Return")
        assert game.wait(30) == 0
    stats = json.loads((tmp_path / "stats.json").read_text())
    assert (stats["debugger"]["visible"], stats["scene"]["nodes"], stats["engine"]["faults"]) == (True, 0, 0)
