"""What a contender implements for a row. This runs in the peers' environments: standard library only."""

import os
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

USUAL_SAMPLES, MOST_SAMPLES = 5, 300
PATIENCE = 2
"""Budgets after which a very slow contender makes do with fewer than the usual samples."""
_DRAWN_WARM_UP = 10
_RASTERIZER_DISCARD = 0x8C89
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

    def write(self, name: str, text: str) -> None:
        """A file under `folder`."""
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def measure(self, budget: float) -> float:
        """The median CPU seconds of a call, over as many steps as fit in `budget` seconds."""
        self.warm_up()
        samples = [self._timed_step()]
        while len(samples) < MOST_SAMPLES:
            if sum(samples) >= (budget if len(samples) >= USUAL_SAMPLES else budget * PATIENCE):
                break
            samples.append(self._timed_step())
        return median(samples) / self.calls_per_step

    def warm_up(self) -> None:
        """A long one would take minutes to rasterise in software, so its middle is not."""
        for left in reversed(range(self.warm_up_steps)):
            self._timed_step()
            if self.warm_up_steps > 3 * _DRAWN_WARM_UP and left >= _DRAWN_WARM_UP:
                _set_rasterising(left == _DRAWN_WARM_UP)

    def _timed_step(self) -> float:
        self.steps += 1
        self.prepare()
        start = time.thread_time()
        self.step()
        return time.thread_time() - start


def _set_rasterising(on: bool) -> None:
    """For whichever library has a context, if the runner has asked for software drawing."""
    from ctypes import CDLL

    if os.environ.get("GALLIUM_NOOP") == "0":
        with suppress(OSError):  # The contender has no OpenGL.
            gl = CDLL("libGL.so.1", os.RTLD_NOLOAD)
            (gl.glDisable if on else gl.glEnable)(_RASTERIZER_DISCARD)
