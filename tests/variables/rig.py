"""A game's folders, and real engines started on them."""

import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path
from unittest.mock import patch

from coir import EngineSystem

GAME = """<variables>
  <group name="features">
    <bool name="shop">true</bool>
  </group>
  <group name="preferences">
    <float name="volume" min="0" max="1">0.8</float>
  </group>
  <group name="account">
    <string name="name">guest</string>
    <string name="token"/>
  </group>
  <group name="rules">
    <int name="lives" min="1" max="9">3</int>
    <int name="best">0</int>
    <int name="combo" saved="false">0</int>
  </group>
</variables>
"""


class Rig(EngineSystem):
    def __init__(self, folder, *, environ=None, overrides=None, live=False):
        self.user_dir = Path(folder, "user")
        with patch.dict(os.environ, environ or {}):
            super().__init__(
                folder, render=False, user_dir=self.user_dir, overrides=overrides, repeatable=not live
            )

    def step_until(self, condition):
        deadline = time.monotonic() + 10
        self.step()
        while not condition():
            assert time.monotonic() < deadline, "waited ten seconds in vain"
            time.sleep(0.01)
            self.step()

    def logged(self):
        return "\n".join(map(str, self.logger.ring))


class Project:
    """A game's folders, and the runs started on them."""

    def __init__(self, folder):
        self.folder = folder
        self.user = folder / "user"
        self.saves = self.user / "variables.json"
        self.runs = []
        self.write(GAME)

    def write(self, text, name="game.xml"):
        path = self.folder / "config" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def edit(self, old, new):
        text = (self.folder / "config" / "game.xml").read_text()
        assert old in text
        return self.write(text.replace(old, new))

    def start(self, **options):
        self.runs.append(Rig(self.folder, **options))
        return self.runs[-1]

    def restart(self, **options):
        self.stop()
        return self.start(**options)

    def stop(self):
        while self.runs:
            self.runs.pop().close()

    def spawn(self, code):
        """Another process on the same folders, with `rig` and `variables` ready."""
        start = "import sys; from tests.variables.rig import Rig; rig = Rig(sys.argv[1], live=True)"
        script = f"{start}\nvariables = rig.variables\n{textwrap.dedent(code)}"
        command = [sys.executable, "-c", script, self.folder]
        return subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True)
