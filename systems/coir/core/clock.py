"""Game time and real time."""

from coir.core.kinds import FLOAT
from coir.core.properties import Property

SLACK = 1e-6
"""Seconds early that a deadline may be met, so that sixty steps of 1/60 reach one second."""


class Clock:
    """Real time always runs. Game time follows it, scaled, and stands still while paused."""

    scale = Property(FLOAT, 1.0, "Game seconds in each real second.", minimum=0, maximum=1000)

    def __init__(self, tick: float) -> None:
        self.tick = tick
        self.paused = False
        self.frame = 0
        self.time = self.dt = 0.0
        self.real_time = self.real_dt = 0.0
        self._scale = 1.0
        self._unticked = 0.0

    def advance(self, dt: float, real_dt: float) -> None:
        self.frame += 1
        self.real_dt = real_dt
        self.real_time += real_dt
        self.dt = 0.0 if self.paused else dt * self._scale
        self.time += self.dt
        self._unticked += self.dt

    def take_tick(self) -> bool:
        """Uses up one fixed tick, if game time has run that far ahead."""
        if self.paused or self._unticked + SLACK < self.tick:
            return False
        self._unticked -= self.tick
        return True

    @property
    def tick_fraction(self) -> float:
        """How far game time is into the next tick, from 0 to 1, for drawing between two ticks."""
        return min(max(self._unticked / self.tick, 0.0), 1.0)
