"""Drives puppet.py, a game in a real window."""

import json
import subprocess
import sys
from itertools import count
from pathlib import Path

from tests.desktop import wait_for

titles = (f"Gäme {number}" for number in count())


class Remote:
    def __init__(self, desktop, settings, *arguments):
        self.desktop, self.title = desktop, next(titles)
        settings = json.dumps({"app.title": self.title, "features.debugger": False} | settings)
        argv = [sys.executable, Path(__file__).with_name("puppet.py"), settings, *arguments]
        self.process = desktop.start(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def __call__(self, expression):
        print(expression, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    @property
    def window(self):
        return self.desktop.find_window(f"me {self.title.split()[1]}$")

    @property
    def size(self):
        return self.desktop.geometry(self.window)[2:]

    def expect(self, expression, value):
        try:
            wait_for(lambda: self(expression) == value, timeout=10)
        except AssertionError:
            assert self(expression) == value

    def set(self, key, value):
        self(f"engine.variables.override({key!r}, {value!r})")

    def point(self, x, y, *then):
        self.desktop.xdotool("mousemove", "--window", self.window, x, y, *then)

    def focus(self):
        self.desktop.xdotool("windowfocus", "--sync", self.window)
        self.expect("engine.platform.focused", True)

    def resize(self, *pixels):
        self.desktop.xdotool("windowsize", self.window, *pixels)
        self.expect("engine.viewport.pixels", list(pixels))

    def picture(self):
        self("'a frame passes'"), self("'and is shown'")
        return self.desktop.screenshot(self.window)
