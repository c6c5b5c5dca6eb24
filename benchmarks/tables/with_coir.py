"""Coir, which also finds the encoding, separator and header, and checks each value and key."""

from pathlib import Path

from benchmarks.tables import workloads
from coir import EngineSystem


class Load(workloads.Load):
    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        self.engine = EngineSystem(render=False)

    def prepare(self) -> None:
        super().prepare()
        self.engine.tables.unload(str(self.file))

    def step(self) -> None:
        self.items = self.engine.tables.load(str(self.file), workloads.Item)

    def close(self) -> None:
        self.engine.close()
