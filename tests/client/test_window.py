"""Plays the demo in a real window, with a real mouse and keyboard."""

import json
import sys

import numpy as np

from tests.desktop import Desktop, wait_for

HOOD = (242, 107, 91)
SPARK = (255, 251, 230)
OVERLAY_BAR = (108, 182, 255)


def count(picture, color, box=(0, 0, 1, 1)):
    """Pixels of that colour, in a box given as fractions from the top left."""
    pixels = np.asarray(picture.crop(tuple(np.multiply(box, picture.size * 2).round()))).astype(int)
    return int((np.abs(pixels - color).max(axis=2) < 6).sum())


def test_the_demo_is_played_with_mouse_and_keys_and_follows_its_xml(demo, tmp_path):
    with Desktop(size=(1366, 768)) as desktop:
        game = desktop.start([sys.executable, "-m", "coir", "run", demo, "--stats", tmp_path / "s.json"])
        window = desktop.find_window("Lantern Night")
        _, _, width, height = desktop.geometry(window)
        assert height < 700
        assert abs(width / height - 9 / 16) < 0.01

        def seen(color, box=(0, 0, 1, 1)):
            return count(desktop.screenshot(window), color, box)

        belt = (0, 0.9, 1, 1)
        wait_for(lambda: seen(HOOD) > 100 and seen(SPARK, belt), "the first frame")
        full = seen(SPARK, belt)
        desktop.xdotool("mousemove", "--window", window, width // 2, 200)
        desktop.xdotool("click", "--repeat", 5, "--delay", 20, 1)
        wait_for(lambda: seen(SPARK, belt) < full, "ammunition to be spent")

        def ground_beside_hero():
            box = width * 0.58, height * 0.46, width * 0.64, height * 0.5
            return np.median(np.asarray(desktop.screenshot(window).crop(box))[..., 0])

        assert ground_beside_hero() > 70
        account = demo / "config" / "account.xml"
        account.write_text(account.read_text().replace('the hero.">true', 'the hero.">false'))
        wait_for(lambda: ground_beside_hero() < 40, "the lantern to go out")

        desktop.xdotool("keydown", "d")
        wait_for(lambda: seen(HOOD, (0.6, 0.4, 1, 0.6)) > 100, "the hero to walk right")
        desktop.xdotool("keyup", "d", "key", "F1")
        wait_for(lambda: seen(OVERLAY_BAR) > 20, "the overlay")
        desktop.xdotool("key", "Escape")
        assert game.wait(30) == 0

    stats = json.loads((tmp_path / "s.json").read_text())
    assert stats["game"]["shots"] == 5
    assert stats["game"]["hero"][0] > 650
    assert stats["debugger"]["visible"]
    assert stats["engine"]["faults"] == 0
