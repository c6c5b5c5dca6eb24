"""Plays the demo in a real window, with a real mouse and keyboard."""

import json
import sys
import time

import numpy as np

from tests.desktop import Desktop, wait_for

BUTTON, GOLD, OVERLAY_TAB = (232, 86, 79), (255, 207, 77), (47, 122, 229)

# Boxes are fractions of the window, from its top left.
BELOW_HERO, FLARE = (0.2, 0.6, 0.8, 0.85), (0.75, 0.85, 1, 1)
PURSE, SHOP = (0, 0, 0.3, 0.1), (0.1, 0.8, 0.35, 0.9)


def test_the_demo_is_played_with_mouse_and_keys_and_follows_its_xml(demo, tmp_path):
    with Desktop(size=(1366, 768)) as desktop:
        options = ["--stats", tmp_path / "s.json", "--set", "preferences.language=en"]
        game = desktop.start([sys.executable, "-m", "coir", "run", demo, *options])
        window = desktop.find_window("Lantern Night")
        _, _, width, height = desktop.geometry(window)
        assert height < 700
        assert width * 16 == height * 9

        def pixels(box):
            picture = desktop.screenshot(window)
            return np.asarray(picture.crop(tuple(np.multiply(box, picture.size * 2).round()))).astype(int)

        def seen(color, box=(0, 0, 1, 1)):
            return int((np.abs(pixels(box) - color).max(axis=2) < 6).sum())

        def click(across, down):
            desktop.xdotool("mousemove", "--window", window, round(width * across), round(height * down))
            desktop.xdotool("click", 1)

        def click_until(condition, place, what):
            """A transition takes no clicks, and a hasty second one would reach the next screen."""
            due = 0

            def done():
                nonlocal due
                if not (holds := condition()) and time.monotonic() > due:
                    click(*place)
                    due = time.monotonic() + 8
                return holds

            time.sleep(0.5)
            wait_for(done, what)

        wait_for(lambda: seen(BUTTON, BELOW_HERO) > 5000, "the welcome")
        click_until(lambda: seen(GOLD, PURSE) > 50, (0.5, 0.725), "the lobby")
        wait_for(lambda: seen(GOLD, SHOP) > 200, "the shop's coin")
        account = demo / "config" / "account.xml"
        account.write_text(account.read_text().replace('boots.">true', 'boots.">false'))
        wait_for(lambda: seen(GOLD, SHOP) < 100, "the shop's coin to go")

        click_until(lambda: seen(BUTTON, BELOW_HERO) < 500, (0.5, 0.75), "the lobby to go")
        wait_for(lambda: seen(GOLD, FLARE) > 500, "the battle")
        click(0.5, 0.3)
        wait_for(lambda: seen(GOLD, FLARE) < 300, "the flare to be spent")
        desktop.xdotool("key", "Escape")
        wait_for(lambda: seen(BUTTON) > 3000, "the pause window")
        desktop.xdotool("key", "F1")
        wait_for(lambda: seen(OVERLAY_TAB) > 200, "the overlay")
        desktop.xdotool("key", "F1")
        wait_for(lambda: seen(BUTTON) > 3000 and not seen(OVERLAY_TAB), "the overlay to go")

        # By keys alone: end the night, and go back to the camp.
        desktop.xdotool("key", "shift+Tab", "Return")
        wait_for(lambda: seen(BUTTON) < 500, "the pause window to go")
        wait_for(lambda: seen(BUTTON) > 3000, "the results")
        desktop.xdotool("key", "shift+Tab", "Return")
        wait_for(lambda: seen(GOLD, PURSE) > 50, "the lobby again")
        desktop.xdotool("mousemove", "--window", window, round(width * 0.91), round(height * 0.05))
        wait_for(lambda: game.poll() is not None or desktop.xdotool("click", 1) is None, "the game to end")
        assert game.returncode == 0

    stats = json.loads((tmp_path / "s.json").read_text())
    assert stats["flows"]["stack"] == ["lobby"]
    assert stats["engine"]["faults"] == 0
