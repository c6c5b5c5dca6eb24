"""What a contender implements for a row. This runs in the peers' environments: standard library only."""

import time
from pathlib import Path
from statistics import median

USUAL_SAMPLES, MOST_SAMPLES = 5, 300
PATIENCE = 1.5
"""Seconds after which a very slow contender makes do with fewer than the usual samples."""
PICTURE_FILE = "picture.ppm"


class WrongResultError(Exception):
    """The workload ran, but did not do the row's work."""


class Workload:
    """Sets up when it is made. `folder` is its own, and is deleted afterwards."""

    warm_up_steps = 1
    calls_per_step = 1
    """A call too short for the clock is repeated within a step, and the figure is for one call."""

    def __init__(self, size: int, folder: Path) -> None:
        self.size = size
        self.folder = folder
        self.steps = 0

    def prepare(self) -> None:
        """Runs before each step, and is not timed."""

    def step(self) -> None:
        """The timed work. `steps` already counts this one."""
        raise NotImplementedError

    def check(self) -> None:
        """Raises WrongResultError unless the steps so far did their work. It may leave a PICTURE_FILE."""
        raise NotImplementedError

    def close(self) -> None:
        pass

    def measure(self, budget: float) -> float:
        """The median CPU seconds of a call, over as many steps as fit in `budget` seconds."""
        for _ in range(self.warm_up_steps):
            self._timed_step()
        samples: list[float] = []
        while len(samples) < MOST_SAMPLES:
            if sum(samples) >= (budget if len(samples) >= USUAL_SAMPLES else PATIENCE):
                break
            samples.append(self._timed_step())
        return median(samples) / self.calls_per_step

    def _timed_step(self) -> float:
        self.steps += 1
        self.prepare()
        start = time.thread_time()
        self.step()
        return time.thread_time() - start
