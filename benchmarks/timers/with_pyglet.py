"""pyglet: a Clock of its own, which arcade and cocos2d use too."""

from collections.abc import Callable

from pyglet.clock import Clock

from benchmarks.timers import workloads


class Fire(workloads.Fire):
    def open(self) -> None:
        self.clock = Clock(lambda: self.steps * workloads.DT)
        self.clock.tick()

    def every(self, seconds: float, callback: Callable[[float], None]) -> None:
        self.clock.schedule_interval(callback, seconds)

    def after(self, seconds: float, callback: Callable[[float], None]) -> None:
        self.clock.schedule_once(callback, seconds)

    def step(self) -> None:
        self.clock.tick()
