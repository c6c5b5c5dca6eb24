"""A private X server, for tests that open real windows."""

import os
import shutil
import subprocess
import time

import pytest
from PIL import ImageGrab


def wait_for(condition, what="the condition", timeout=30):
    """The first true value that `condition()` returns."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {timeout} seconds for {what}"
        time.sleep(0.02)
    return value


class Desktop:
    """Xvfb with no window manager, so keys go to the window under the pointer until one is given the focus.

    Leaving the `with` block ends the server and every process that `start` made.
    """

    def __init__(self, size=(1366, 768)):
        self.size = size
        self._processes = []

    def __enter__(self):
        if missing := [tool for tool in ("Xvfb", "xdotool") if not shutil.which(tool)]:
            pytest.skip(f"real-window tests need {' and '.join(missing)}")
        screen = "{}x{}x24".format(*self.size)
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset"]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        number = self._server.stdout.readline().strip()
        if not number:
            self.__exit__()
            raise AssertionError("Xvfb did not start")
        self.display = f":{number}"
        return self

    def __exit__(self, *_):
        self.end_processes()
        with self._server:
            self._server.terminate()

    @property
    def env(self):
        return os.environ | {"DISPLAY": self.display}

    def start(self, argv, **options):
        """Takes the options of Popen."""
        self._processes.append(subprocess.Popen(argv, **{"env": self.env} | options))
        return self._processes[-1]

    def end_processes(self):
        while self._processes:
            with self._processes.pop() as process:
                process.kill()

    def xdotool(self, *args, check=True):
        command = ["xdotool", *map(str, args)]
        done = subprocess.run(command, env=self.env, capture_output=True, encoding="utf-8", timeout=30)
        assert not (check and done.returncode), f"{command} failed: {done.stderr}"
        return done.stdout.strip()

    def find_window(self, title):
        """Waits for a visible window whose title matches the regular expression, and returns its id."""

        def search():
            return self.xdotool("search", "--onlyvisible", "--name", title, check=False).split()

        return int(wait_for(search, f"a window titled {title!r}")[0])

    def geometry(self, window):
        """x, y, width and height, in pixels from the top left of the screen."""
        lines = self.xdotool("getwindowgeometry", "--shell", window).splitlines()
        values = dict(line.split("=") for line in lines)
        return tuple(int(values[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))

    def screenshot(self, window):
        """What the screen shows in the window's place."""
        x, y, width, height = self.geometry(window)
        return ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.display).convert("RGB")
