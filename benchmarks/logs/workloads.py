"""`size` log calls a step. A line has a time, a level, a message and three values, and is not buffered."""

from itertools import repeat
from pathlib import Path
from typing import Any

from benchmarks.workload import Workload, WrongResultError


class Written(Workload):
    level = "info"
    lines_per_call = 1

    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        self.calls_per_step = size
        self.file = folder / "all.log"
        self.log = getattr(self.open(), self.level)

    def open(self) -> Any:
        """A logger that writes info and above to `self.file`, and nowhere else."""
        raise NotImplementedError

    def step(self) -> None:
        log = self.log
        for _ in repeat(None, self.size):
            log("wave cleared", wave=3, score=1200, player="Ada")

    def check(self) -> None:
        lines = self.file.read_text().splitlines() if self.file.exists() else []
        found = sum(all(part in line for part in ("wave cleared", "1200", "Ada")) for line in lines)
        if found != (expected := self.steps * self.size * self.lines_per_call):
            raise WrongResultError(f"The file has {found} whole lines, and not {expected}")


class Filtered(Written):
    level = "debug"
    lines_per_call = 0
