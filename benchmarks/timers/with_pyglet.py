"""pyglet: a Clock of its own, which arcade and cocos2d use too."""

from pyglet.clock import Clock

from benchmarks.timers import workloads


class Fire(workloads.OnAClock):
    def open(self) -> None:
        self.clock = Clock(lambda: self.steps * workloads.DT)
        self.clock.tick()
