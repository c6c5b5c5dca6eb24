"""`size` objects, each with a position and a velocity of its own. A step moves them all. None is drawn."""

import math
import random
from collections import deque
from pathlib import Path

from benchmarks.workload import Workload, WrongResultError

DT = 1 / 60


class Move(Workload):
    """A contender gives `open`, `make`, `destroy`, `frame` and `position`."""

    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        self._chance = random.Random(1)
        self.open()
        self.objects = deque(self._spawn(0) for _ in range(size))
        """Each with its starting values, and the number of steps before it came."""

    def step(self) -> None:
        self.frame()

    def check(self) -> None:
        for made, (x, y, across, up), born in self.objects:
            seconds = (self.steps - born) * DT
            if math.dist(self.position(made), (x + across * seconds, y + up * seconds)) > 1e-6:
                raise WrongResultError(f"An object is at {self.position(made)} after {self.steps} steps")

    def _spawn(self, born: int) -> tuple[object, tuple[float, ...], int]:
        chance = self._chance.random
        values = chance() * 1000, chance() * 1000, chance() * 100, chance() * 100
        return self.make(*values), values, born


class MoveScattered(Move):
    """As late in a game: half of the objects, chosen by chance, have been replaced, twice."""

    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        for _ in range(2):
            self._chance.shuffle(self.objects)
            for _ in range(size // 2):
                self.destroy(self.objects.popleft()[0])
            self.objects.extend(self._spawn(0) for _ in range(size // 2))


class Churn(Move):
    """Each step also destroys the oldest twentieth, and makes as many."""

    def replaced(self) -> int:
        return self.size // 20

    def step(self) -> None:
        for _ in range(self.replaced()):
            self.destroy(self.objects.popleft()[0])
            self.objects.append(self._spawn(self.steps - 1))
        self.frame()


class Trickle(Churn):
    """Each step replaces one object."""

    def replaced(self) -> int:
        return 1
