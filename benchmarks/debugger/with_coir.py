"""Coir. A step is a quarter of a second, so that the frames in which the overlay refreshes count too."""

from statistics import median

from benchmarks.sprites import script, with_coir
from benchmarks.workload import MOST_SAMPLES, WrongResultError

PAGES = "Inspector", "Logic", "Render", "Net", "Variables", "Data", "Events", "Console"


class _Quarter(with_coir.Animated):
    calls_per_step = 15

    @property
    def time(self) -> float:
        return self.engine.clock.time - self._began

    def start(self) -> None:
        self._began = self.engine.clock.time
        super().start()

    def prepare(self) -> None:
        """The sprites set out again before they come to rest."""
        if self.time > script.DRIFT_SECONDS - 1:
            for sprite, place in zip(self.sprites, script.places(), strict=False):
                sprite.stop_actions()
                sprite.position = place
            self.start()

    def frame(self) -> None:
        for _ in range(self.calls_per_step):
            super().frame()

    def set(self, key: str, value: object) -> None:
        self.engine.variables.override(key, value)

    def check(self) -> None:
        self.set("features.debugger", False)
        self.frame()
        super().check()


class Closed(_Quarter):
    """Only what it adds: the same engine takes turns with the debugger and without it."""

    def measure(self, budget: float) -> float:
        added, spent = [], 0.0
        while len(added) < MOST_SAMPLES and (spent < budget or not added):
            on, off = self._step_with(True), self._step_with(False)
            added.append(on - off)
            spent += on + off
        return max(median(added) / self.calls_per_step, 1e-9)

    def _step_with(self, debugger: bool) -> float:
        self.set("features.debugger", debugger)
        self._timed_step()
        return self._timed_step()


class Badge(Closed):
    def start(self) -> None:
        super().start()
        self.set("debugger.badge", "always")

    def check(self) -> None:
        self.set("features.debugger", True)
        self.frame()
        if self.engine.stats()["render"]["quads"] != self.size + 1:
            raise WrongResultError("The badge is not drawn")
        super().check()


class Open(_Quarter):
    """The whole frame, sprites included, with whichever page is the dearest."""

    def measure(self, budget: float) -> float:
        self.set("debugger.visible", True)
        return max(self._measure_page(page, budget / len(PAGES)) for page in PAGES)

    def _measure_page(self, page: str, budget: float) -> float:
        """The mean, since some pages do their heaviest work only once a second."""
        self.set("debugger.page", page)
        self._timed_step()
        samples: list[float] = []
        while not samples or sum(samples) < budget:
            samples += [self._timed_step() for _ in range(4 if budget else 1)]
        return sum(samples) / len(samples) / self.calls_per_step

    def check(self) -> None:
        covered = self.pixels()
        super().check()
        if self.pixels() == covered:
            raise WrongResultError("The overlay is not drawn")
