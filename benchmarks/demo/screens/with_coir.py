"""Coir: a `Pilot` taps through the demo, and every frame is timed."""

import time
from pathlib import Path

import numpy as np

from benchmarks.contenders import ROOT
from benchmarks.workload import PICTURE_FILE, Workload, WrongResultError
from coir import EngineSystem
from coir.testing import Pilot

LEAST_WIDTH = 180
FRAMES_AFTERWARDS = 3
"""Text that has zoomed in is drawn once more, at its last size."""


class _Timed(EngineSystem):
    slowest = 0.0

    def step(self, dt: float = 1 / 60, *, real_dt: float | None = None) -> None:
        start = time.thread_time()
        super().step(dt, real_dt=real_dt)
        self.slowest = max(self.slowest, time.thread_time() - start)


class Screen(Workload):
    """The slowest frame from the tap to the end of the transition, in a window that is `size` wide."""

    landmark: str
    """The path of a widget in it."""
    before: "type[Screen] | None" = None
    button = ""
    """The path of the widget that leads here from the screen before."""

    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        window = {"app.window.width": max(size, LEAST_WIDTH)}
        self.engine = _Timed(ROOT, headless=True, user_dir=folder, overrides=window)
        self.pilot = Pilot(self.engine)
        if self.before:
            self._hurry_to(self.before)

    @classmethod
    def go(cls, pilot: Pilot) -> None:
        if cls.button:
            pilot.tap(cls.button)

    def measure(self, budget: float) -> float:
        self.engine.slowest = 0
        self.go(self.pilot)
        self._wait_for(self.landmark, 1 / 60 if budget else 0.1)
        return self.engine.slowest

    def check(self) -> None:
        """Taking the landmark away changes the pixels where it should be."""
        (picture := self.engine.screenshot()).save(self.folder / PICTURE_FILE, "PNG")
        widget = self.engine.gui[self.landmark]
        widget.opacity = 0
        changed = (np.asarray(picture) != np.asarray(self.engine.screenshot())).any(axis=2)
        bounds = widget.world_bounds
        if changed.sum() <= 0.05 * bounds.width * bounds.height * self.engine.viewport.scale**2:
            raise WrongResultError(f"{self.landmark} does not show")

    def close(self) -> None:
        self.engine.close()

    def _hurry_to(self, screen: "type[Screen]") -> None:
        if screen.before:
            self._hurry_to(screen.before)
        screen.go(self.pilot)
        if screen is not Loading:  # It may be gone before its transition ends.
            self._wait_for(screen.landmark, 0.1)

    def _wait_for(self, landmark: str, dt: float) -> None:
        engine, name, deadline = self.engine, landmark.partition("/")[0], time.monotonic() + 60
        while name not in engine.gui or engine.gui[name].root.frame.entering or engine.flows.in_transition:
            if time.monotonic() > deadline:
                raise WrongResultError(f"{name} does not come")
            engine.step(dt)
            time.sleep(0.002)  # Lets the workers load.
        for _ in range(FRAMES_AFTERWARDS):
            engine.step(dt)


class Loading(Screen):
    landmark = "loading/progress"

    @classmethod
    def go(cls, pilot: Pilot) -> None:
        pilot.engine.start_client()
        pilot.wait()

    def measure(self, budget: float) -> float:
        """All that the main thread has done from the start of the process to the first frame."""
        self.go(self.pilot)
        return time.thread_time()


class Welcome(Screen):
    landmark, before = "welcome/guest", Loading


class Login(Screen):
    landmark, before, button = "login/enter", Welcome, "welcome/login"


class Lobby(Screen):
    landmark, before, button = "lobby/play", Welcome, "welcome/guest"


class Shop(Screen):
    landmark, before, button = "shop/wares", Lobby, "lobby/shop"


class Bag(Screen):
    landmark, before, button = "bag/owned", Lobby, "lobby/bag"

    @classmethod
    def go(cls, pilot: Pilot) -> None:
        pilot.engine.facade["player"].bag = list(pilot.engine.tables["items"])
        super().go(pilot)


class Leaderboard(Screen):
    landmark, before, button = "leaderboard/own", Lobby, "lobby/leaderboard"

    @classmethod
    def go(cls, pilot: Pilot) -> None:
        pilot.engine.facade["player"].scores = list(range(12_345, 1000, -1234))
        super().go(pilot)


class Settings(Screen):
    landmark, before, button = "settings/done", Lobby, "lobby/settings"


class Hud(Screen):
    landmark, before, button = "hud/pause", Lobby, "lobby/play"


class Pause(Screen):
    landmark, before, button = "pause/resume", Hud, "hud/pause"


class Upgrades(Screen):
    landmark, before = "upgrades/cards", Hud

    @classmethod
    def go(cls, pilot: Pilot) -> None:
        night = pilot.engine.facade["night"]
        night.embers = night.needed


class Results(Screen):
    landmark, before = "results/again", Hud

    @classmethod
    def go(cls, pilot: Pilot) -> None:
        pilot.engine.facade["night"].score = 4321
        pilot.engine.events.emit("battle.over", True)
