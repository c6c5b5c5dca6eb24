"""Coir: the events of a whole engine."""

from benchmarks.events import workloads
from coir import EngineSystem


class Emit(workloads.Emit):
    def connect(self, listeners: list[workloads.Listener]) -> workloads.Emitter:
        self.engine = EngineSystem(render=False)
        for listener in listeners:
            self.engine.events.on(workloads.EVENT, listener)
        return self.engine.events.emit

    def close(self) -> None:
        self.engine.close()
