"""`size` timers of 0.1 to 2 seconds. Half repeat, and half fire once and are then started again."""

from collections.abc import Callable
from pathlib import Path
from random import Random

from benchmarks.workload import Workload, WrongResultError

DT = 1 / 64
"""It adds up with no rounding, so every contender fires in the same frames."""


class Fire(Workload):
    """A contender gives `open`, `every`, `after` and `step`. Callbacks take the time passed, or nothing."""

    warm_up_steps = 130

    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        self.open()
        self.frames = Random(1).choices(range(6, 129), k=size)
        self.calls = [0] * size
        for number, frames in enumerate(self.frames):
            (self._repeat if number % 2 else self._chain)(number, frames * DT)

    def check(self) -> None:
        if self.calls != [self.steps // frames for frames in self.frames]:
            raise WrongResultError(f"The timers fired {sum(self.calls)} times, and not each when it was due")

    def _repeat(self, number: int, seconds: float) -> None:
        def fire(passed: float = 0) -> None:
            self.calls[number] += 1

        self.every(seconds, fire)

    def _chain(self, number: int, seconds: float) -> None:
        def fire(passed: float = 0) -> None:
            self.calls[number] += 1
            self.after(seconds, fire)

        self.after(seconds, fire)


class OnAClock(Fire):
    """For the peers, whose clocks have the same calls. `open` makes `clock`."""

    def every(self, seconds: float, callback: Callable[[float], None]) -> None:
        self.clock.schedule_interval(callback, seconds)

    def after(self, seconds: float, callback: Callable[[float], None]) -> None:
        self.clock.schedule_once(callback, seconds)

    def step(self) -> None:
        self.clock.tick()
