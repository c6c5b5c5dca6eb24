"""Coir: the demo plays itself among `size` monsters, with every upgrade, and with its HUD and particles."""

from pathlib import Path
from statistics import quantiles

from benchmarks.contenders import ROOT
from benchmarks.workload import Workload, WrongResultError
from coir import EngineSystem

FRAMES = 1200


class Battle(Workload):
    warm_up_steps = 120

    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        overrides = {"features.autoplay": True, "battle.crowd": size, "app.window.width": 360}
        self.engine = EngineSystem(ROOT, headless=True, user_dir=folder, repeatable=True, overrides=overrides)
        self.engine.start_client()

    def step(self) -> None:
        self.engine.step()

    def measure(self, budget: float) -> float:
        """Where the slowest 1% of frames begin. The garbage collector stays on, and is counted."""
        for _ in range(self.warm_up_steps):
            self._timed_step()
        return quantiles([self._timed_step() for _ in range(FRAMES if budget else 2)], n=100)[-1]

    def check(self) -> None:
        monsters, quads = len(self.engine.get("horde").query), self.engine.stats()["render"]["quads"]
        if self.engine.flows.current.name != "battle" or not self.engine.facade["night"].kills:
            raise WrongResultError("No battle was fought")
        if not 0.75 * self.size <= monsters <= quads:
            raise WrongResultError(f"{monsters} monsters are alive, and {quads} quads were drawn")

    def close(self) -> None:
        self.engine.close()
