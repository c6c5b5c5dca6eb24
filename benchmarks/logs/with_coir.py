"""Coir: a logger of a whole engine, with masking and the ring on. Like the peers, it does not rotate."""

from typing import Any

from benchmarks.logs import workloads
from coir import EngineSystem


class Written(workloads.Written):
    def open(self) -> Any:
        settings = {"log.console.level": "off", "log.file.max_bytes": 2**40}
        self.engine = EngineSystem(render=False, user_dir=self.folder, overrides=settings)
        self.file = self.folder / "logs" / "all.log"
        return self.engine.logger.get("game")

    def close(self) -> None:
        self.engine.close()


class Filtered(Written, workloads.Filtered):
    pass
