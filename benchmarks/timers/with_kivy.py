"""Kivy: its Clock, which is compiled, with no frame limit."""

import os
from collections.abc import Callable

os.environ.update(KIVY_NO_ARGS="1", KIVY_NO_FILELOG="1", KIVY_NO_CONFIG="1", KCFG_GRAPHICS_MAXFPS="0")

from kivy.clock import ClockBase

from benchmarks.timers import workloads


class Fire(workloads.Fire):
    def open(self) -> None:
        class Stepped(ClockBase):
            time = staticmethod(lambda: self.steps * workloads.DT)

        self.clock = Stepped()

    def every(self, seconds: float, callback: Callable[[float], None]) -> None:
        self.clock.schedule_interval(callback, seconds)

    def after(self, seconds: float, callback: Callable[[float], None]) -> None:
        self.clock.schedule_once(callback, seconds)

    def step(self) -> None:
        self.clock.tick()
