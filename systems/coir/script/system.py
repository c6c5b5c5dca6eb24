"""Loads the windows' scripts."""

from __future__ import annotations

from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from coir.core.system import System
from coir.script.script import Script
from coir.script.sources import Source

if TYPE_CHECKING:
    from coir.gui import IWindow


class ScriptSystem(System):
    requires = ("variables",)

    def __init__(self, folder: Path | None, seed: int) -> None:
        self._folder = folder
        self._seeds = Random(f"lua {seed}")
        """Separate from engine.random, so that opening a menu does not change the game's random numbers."""
        self._scripts: dict[Script, None] = {}
        self._loaded = self._failed = 0

    def load(self, name: str, window: IWindow) -> Script:
        """Runs scripts_lua/`name` for `window`. One that cannot be loaded is reported, and is disabled."""
        script = Script(name, window, self._folder, self._forget)
        self._scripts[script] = None
        self._loaded += 1
        try:
            script._start(self._seeds.getrandbits(63))
        except BaseException:
            script.close()
            raise
        return script

    def blank(self, window: IWindow) -> Script:
        """A script with no file, for a console. It does not change `stats` or other scripts' seeds."""
        script = Script(window.name, window, self._folder, lambda _: None)
        script._start(0, Source(window.name, Path(), ""))
        return script

    def stop(self) -> None:
        # A closing engine destroys its windows next, and their scripts should still get those hooks.
        if not self.engine.closed:
            for script in list(self._scripts):
                script.close()

    def stats(self) -> dict[str, int]:
        each = [script.stats() for script in self._scripts]
        totals = {key: sum(figures[key] for figures in each) for key in ("bytes", "callbacks")}
        return {"scripts": len(each), "loaded": self._loaded, "failed": self._failed} | totals

    def _forget(self, script: Script) -> None:
        del self._scripts[script]
        self._failed += script.error is not None
