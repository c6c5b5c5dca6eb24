"""One event with one argument, sent to `size` listeners that do nothing."""

from collections.abc import Callable
from cProfile import Profile
from itertools import repeat
from pathlib import Path

from benchmarks.workload import Workload, WrongResultError

EVENT = "on_hit"
Listener = Callable[[object], None]
Emitter = Callable[[str, object], object]


class Emit(Workload):
    calls_per_step = 1000

    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        self._listeners = [lambda payload: None for _ in range(size)]
        self._emit = self.connect(self._listeners)

    def connect(self, listeners: list[Listener]) -> Emitter:
        """Has each listener hear EVENT, and returns the library's own function that emits."""
        raise NotImplementedError

    def step(self) -> None:
        emit, event = self._emit, EVENT
        for _ in repeat(None, self.calls_per_step):
            emit(event, 1)

    def check(self) -> None:
        # A profiler does the counting, so that the timed listeners can stay empty.
        with Profile() as profile:
            self.step()
        heard = sum(each.callcount for each in profile.getstats() if each.code is self._listeners[0].__code__)
        if heard != (expected := self.size * self.calls_per_step):
            raise WrongResultError(f"The listeners were called {heard} times, and not {expected}")
