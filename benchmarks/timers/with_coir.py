"""Coir: a whole `engine.step`, with no renderer."""

from benchmarks.timers import workloads
from coir import EngineSystem


class Fire(workloads.Fire):
    def open(self) -> None:
        self.engine = EngineSystem(render=False)
        self.every, self.after = self.engine.every, self.engine.after

    def step(self) -> None:
        self.engine.step(workloads.DT)

    def close(self) -> None:
        self.engine.close()
