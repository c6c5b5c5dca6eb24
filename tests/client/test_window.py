"""Plays the demo in a real window, with a real mouse and keyboard."""

import json
import sys

import numpy as np

from tests.desktop import Desktop, wait_for

BUTTON, GOLD, OVERLAY_TAB = (232, 86, 79), (255, 207, 77), (47, 122, 229)

# Boxes are fractions of the window, from its top left.
BELOW_HERO, FLARE = (0.2, 0.6, 0.8, 0.85), (0.75, 0.85, 1, 1)
PURSE, SHOP = (0, 0, 0.3, 0.1), (0.1, 0.8, 0.35, 0.9)

TELL_WHEN_READY = """

start_the_demo = main


def main(engine):
    def tell():
        flows = engine.flows
        now = flows.current.name if flows.stack and not flows.in_transition else ""
        if now != told[-1]:
            told.append(now)
            with open({file!r}, "a") as file:
                print(now, file=file)

    told = [""]
    start_the_demo(engine)
    engine.every(0.01, tell, real_time=True)
"""
"""A transition takes no input, and its last frames cannot be told from its end by their pixels."""


def test_the_demo_is_played_with_mouse_and_keys_and_follows_its_xml(demo, tmp_path):
    (ready := tmp_path / "ready.txt").touch()
    with (demo / "client" / "main.py").open("a") as main:
        main.write(TELL_WHEN_READY.format(file=str(ready)))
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

        def wait_for_flow(name):
            wait_for(lambda: ready.read_text().splitlines()[-1:] == [name], f"{name} to take input")

        wait_for(lambda: seen(BUTTON, BELOW_HERO) > 5000, "the welcome")
        wait_for_flow("welcome")
        click(0.5, 0.725)
        wait_for(lambda: seen(GOLD, PURSE) > 50, "the lobby")
        wait_for(lambda: seen(GOLD, SHOP) > 200, "the shop's coin")
        account = demo / "config" / "account.xml"
        account.write_text(account.read_text().replace('boots.">true', 'boots.">false'))
        wait_for(lambda: seen(GOLD, SHOP) < 100, "the shop's coin to go")

        wait_for_flow("lobby")
        click(0.5, 0.75)
        wait_for_flow("battle")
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
        wait_for_flow("results")
        desktop.xdotool("key", "shift+Tab", "Return")
        wait_for(lambda: seen(GOLD, PURSE) > 50, "the lobby again")
        wait_for_flow("lobby")
        click(0.91, 0.05)
        wait_for(lambda: game.poll() is not None, "the game to end")
        assert game.returncode == 0

    stats = json.loads((tmp_path / "s.json").read_text())
    assert stats["flows"]["stack"] == ["lobby"]
    assert stats["engine"]["faults"] == 0
