"""Game time and real time."""

import math

from coir.core.kinds import FLOAT
from coir.core.properties import Property

SLACK = 1e-6
"""A deadline counts as reached this many seconds early, so that sixty steps of 1/60 make one second."""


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
        self._accumulator = 0.0

    def advance(self, dt: float, real_dt: float) -> None:
        self.frame += 1
        self.real_dt = real_dt
        self.real_time += real_dt
        self.dt = 0.0 if self.paused else dt * self._scale
        self.time += self.dt
        self._accumulator += self.dt

    def now(self, real_time: bool) -> float:
        return self.real_time if real_time else self.time

    def take_tick(self) -> bool:
        """Uses up one fixed tick, if game time has run that far ahead."""
        if self.paused or self._accumulator + SLACK < self.tick:
            return False
        self._accumulator -= self.tick
        return True

    @property
    def tick_fraction(self) -> float:
        """How far game time is into the next tick, from 0 to 1, for drawing between two ticks."""
        return min(max(self._accumulator / self.tick, 0.0), 1.0)


class Stopwatch:
    """Measures game time or real time since it was made. A suspended node holds its stopwatch still."""

    __slots__ = ("_clock", "_real_time", "held_at", "start")

    def __init__(self, clock: Clock, held: bool, real_time: bool = False) -> None:
        self._clock, self._real_time = clock, real_time
        self.start = clock.now(real_time)
        """The clock's time at the start, plus the length of every hold since."""
        self.held_at = self.start if held else math.inf

    @property
    def now(self) -> float:
        """The clock's time, or its time when the current hold began."""
        return min(self._clock.now(self._real_time), self.held_at)

    @property
    def time(self) -> float:
        return self.now - self.start

    def hold(self, held: bool) -> float:
        """Stops or restarts it. Returns how many seconds it was held for since the last call."""
        now = self._clock.now(self._real_time)
        lost = max(now - self.held_at, 0.0)
        self.start, self.held_at = self.start + lost, now if held else math.inf
        return lost

    def switch(self, real_time: bool) -> float:
        """Changes clocks and keeps `time`. Returns how far the new clock is ahead of the old one."""
        ahead = self._clock.now(real_time) - self._clock.now(self._real_time)
        self._real_time, self.start, self.held_at = real_time, self.start + ahead, self.held_at + ahead
        return ahead
