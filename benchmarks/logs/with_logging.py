"""The standard `logging`, with the look-ups off that its manual lists under Optimization."""

import logging
from itertools import repeat

from benchmarks.logs import workloads


class Written(workloads.Written):
    def open(self) -> logging.Logger:
        logging._srcfile = None
        logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
        logging.basicConfig(filename=self.file, level="INFO", format="%(asctime)s %(levelname)s %(message)s")
        return logging.getLogger("game")

    def step(self) -> None:
        log = self.log
        for _ in repeat(None, self.size):
            log("wave cleared wave=%d score=%d player=%r", 3, 1200, "Ada")


class Filtered(Written, workloads.Filtered):
    pass
