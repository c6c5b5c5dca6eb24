"""Game time and real time."""

import math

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


class Stopwatch:
    """Game time from its making on, which stands still while it is held, as for a suspended node."""

    __slots__ = ("_clock", "held_at", "start")

    def __init__(self, clock: Clock, held: bool) -> None:
        self._clock = clock
        self.start = clock.time
        """Each hold puts it later."""
        self.held_at = clock.time if held else math.inf

    @property
    def time(self) -> float:
        return min(self._clock.time, self.held_at) - self.start

    def hold(self, held: bool) -> float:
        """Returns the seconds that it has lost since the last call."""
        now = self._clock.time
        lost = max(now - self.held_at, 0.0)
        self.start, self.held_at = self.start + lost, now if held else math.inf
        return lost
