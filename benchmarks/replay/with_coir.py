"""Coir: `size` moving nodes and a moving mouse. Nothing is drawn, so the difference is the recording's."""

from pathlib import Path

from benchmarks.workload import Workload, WrongResultError
from coir import EngineSystem, MoveBy, Node, RecordingEngine, ReplayEngine
from coir.platform.messages import RawHover


class Plain(Workload):
    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        self.engine = self.open()
        self.last = self.populate(self.engine)

    def open(self) -> EngineSystem:
        return EngineSystem(render=False)

    def populate(self, engine: EngineSystem) -> Node:
        for number in range(self.size):
            (node := Node(parent=engine.scene, position=(0, number))).run(MoveBy((60_000, 0), 1000))
        return node

    def step(self) -> None:
        self.engine.inbox.put(RawHover((self.steps, 9)))
        self.engine.step()

    def check(self) -> None:
        if round(self.last.x) != self.steps:
            raise WrongResultError(f"A node is at {self.last.x} after {self.steps} frames")

    def close(self) -> None:
        self.engine.close()


class Recorded(Plain):
    def open(self) -> EngineSystem:
        return RecordingEngine(self.folder / "run.replay", render=False)

    def check(self) -> None:
        super().check()
        with ReplayEngine(self.folder / "run.replay", render=False) as replay:
            self.populate(replay)
            replay.run()
            if replay.clock.frame != self.steps:
                raise WrongResultError(f"The recording has {replay.clock.frame} of {self.steps} frames")
