"""Kivy: its Clock, which is compiled, with no frame limit."""

import os

os.environ.update(KIVY_NO_ARGS="1", KIVY_NO_FILELOG="1", KIVY_NO_CONFIG="1", KCFG_GRAPHICS_MAXFPS="0")

from kivy.clock import ClockBase

from benchmarks.timers import workloads


class Fire(workloads.OnAClock):
    def open(self) -> None:
        class Stepped(ClockBase):
            time = staticmethod(lambda: self.steps * workloads.DT)

        self.clock = Stepped()
