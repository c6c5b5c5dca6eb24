"""Plays the demo in a real window, with a real mouse and keyboard."""

import json
import sys

import numpy as np

from tests.desktop import Desktop, wait_for

HOOD = (242, 107, 91)
BUTTON = (232, 86, 79)
GOLD = (255, 207, 77)
OVERLAY_BAR = (108, 182, 255)

# Boxes are fractions of the window, from its top left.
MIDDLE, BELOW_HERO, AMMUNITION = (0.3, 0.4, 0.7, 0.6), (0.2, 0.65, 0.8, 0.8), (0, 0.9, 1, 1)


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

        def click(across, down, times=1):
            desktop.xdotool("mousemove", "--window", window, round(width * across), round(height * down))
            desktop.xdotool("click", "--repeat", times, "--delay", 20, 1)

        def red_beside_hero():
            return np.median(pixels((0.58, 0.46, 0.64, 0.5))[..., 0])

        wait_for(lambda: seen(BUTTON, BELOW_HERO) > 5000, "the title screen")
        assert red_beside_hero() > 50
        account = demo / "config" / "account.xml"
        account.write_text(account.read_text().replace('the hero.">true', 'the hero.">false'))
        wait_for(lambda: red_beside_hero() < 35, "the lantern to go out")

        click(0.5, 0.715)
        wait_for(lambda: seen(HOOD, MIDDLE) > 100 and seen(GOLD, AMMUNITION) > 800, "the battle")
        full = seen(GOLD, AMMUNITION)
        click(0.5, 0.3, times=8)
        wait_for(lambda: seen(GOLD, AMMUNITION) < full, "ammunition to be spent")
        desktop.xdotool("keydown", "d")
        wait_for(lambda: seen(HOOD, (0.6, 0.4, 1, 0.6)) > 100, "the hero to walk right")
        desktop.xdotool("keyup", "d", "key", "Escape")
        wait_for(lambda: seen(BUTTON, MIDDLE) > 3000, "the pause window")
        desktop.xdotool("key", "F1")
        wait_for(lambda: seen(OVERLAY_BAR) > 20, "the overlay")

        # By keys alone: Leave, OK, and then Quit on the title screen.
        desktop.xdotool("key", "shift+Tab", "Return", "shift+Tab", "Return")
        wait_for(lambda: seen(BUTTON, BELOW_HERO) > 5000, "the title screen again")
        desktop.xdotool("key", "shift+Tab", "Return")
        assert game.wait(30) == 0

    stats = json.loads((tmp_path / "s.json").read_text())
    assert stats["gui"]["open"] == ["title"]
    assert stats["debugger"]["visible"]
    assert stats["engine"]["faults"] == 0
