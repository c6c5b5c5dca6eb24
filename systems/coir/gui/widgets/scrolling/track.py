"""How scrolled content moves along one axis. It knows nothing of widgets."""

import math
from collections.abc import Callable

FRICTION = 2.2
"""A fling loses its speed as e to the minus this each second."""
STIFFNESS = 18.0
"""Of the critically damped spring that glides and bounces, in radians a second."""
STRETCH = 0.55
"""How much of the finger's way the content follows, just past an end."""
RESTING_SPEED = 12.0
RESTING_DISTANCE = 0.25
FASTEST_VIEWS = 12
"""The fastest fling, in lengths of the view a second."""
LONGEST_GLIDE_VIEWS = 3
FLYING_VIEWS = 0.08
"""A fling's speed a second, or the way that a glide has left."""

Aim = Callable[[], float]


def far_end() -> float:
    return math.inf


class Track:
    """`position` runs from 0 to `limit`, and a little past either while it bounces.

    Motion is solved exactly, so it is the same at every frame rate.
    """

    def __init__(self) -> None:
        self.position = self.velocity = self.limit = self.view = 0.0
        self.bounces = True
        self.held = False
        self._goal: float | None = None
        self._aim: Aim | None = None
        self._pull = 0.0
        """Where the finger would have it, if there were no ends."""
        self._sticky = False
        self._end = 0.0
        """From here on it counts as at the end. It is `limit`, until content changes that `fit` has not seen,
        or that comes while a finger holds it."""

    @property
    def moving(self) -> bool:
        return self._goal is not None or self.velocity != 0

    @property
    def flying(self) -> bool:
        """Whether it moves too much for a finger to aim at its content."""
        if self._goal is None:
            return abs(self.velocity) > self.view * FLYING_VIEWS
        if self._follows_end:
            return False  # A busy log is always on its way, and must still take taps.
        return abs(self.velocity) > self.view or abs(self._goal - self.position) > self.view * FLYING_VIEWS

    @property
    def coasting(self) -> bool:
        """Whether it moves on from a fling, with no goal."""
        return self._goal is None and self.velocity != 0

    @property
    def destination(self) -> float:
        return self.clamped(self.position) if self._goal is None else self._goal

    @property
    def _follows_end(self) -> bool:
        return self._sticky and self._aim is far_end

    @property
    def _is_at_end(self) -> bool:
        return (self.position if self._goal is None else self._goal) >= self._end - 1e-6

    def clamped(self, position: float) -> float:
        return min(max(position, 0.0), self.limit)

    def can_go(self, way: float) -> bool:
        return abs(self.clamped(self.destination + way) - self.destination) > 1e-6

    def fit(self, view: float, length: float, *, sticky: bool = False) -> None:
        """Takes new sizes. If `sticky`, what was at the end stays there."""
        limit = length - view if length - view > 1e-6 else 0.0
        follows = (
            sticky and abs(limit - self._end) > 1e-6 and self._is_at_end and not (self._aim or self.held)
        )
        glides = view == self.view and self.limit > 0 and limit > 0
        self.view, self.limit, self._sticky = view, limit, sticky
        self._end = min(self._end, limit) if self.held else limit
        if follows:
            self.follow(far_end, animate=glides)
        if self._goal is not None:
            self._goal = self.clamped(self._aim() if self._aim else self._goal)
        elif not (self.held or self.velocity):
            self.position = self.clamped(self._aim() if self._aim else self.position)

    def go(self, position: float, *, animate: bool) -> None:
        self._aim, goal = None, self.clamped(position)
        if animate and not self.held:
            reach = self.view * LONGEST_GLIDE_VIEWS
            self.position, self._goal = min(max(self.position, goal - reach), goal + reach), goal
        else:
            self.position, self._pull, self._goal, self.velocity = goal, goal, None, 0.0

    def follow(self, aim: Aim, *, animate: bool) -> None:
        """Goes to a place that moves as the content is measured. Each `fit` asks again, until `arrive`."""
        self.go(aim(), animate=animate)
        self._aim = aim

    def keep_to_end(self) -> None:
        """Before content is added to a sticky track: if it is heading for the end, it will follow the end."""
        if self.view and self._is_at_end and self._aim is not far_end:
            self._aim = None

    def arrive(self) -> None:
        if self._goal is None:
            self._aim = None

    def shift(self, distance: float) -> None:
        """The content before the view grew by that much. What is in view stays, and keeps its motion."""
        self.position += distance
        self._pull += distance
        self._end += distance
        if self._goal is not None:
            self._goal += distance

    def grab(self) -> None:
        if self._follows_end:
            self._end = min(self._end, self.position)
        self.held, self.velocity, self._goal, self._aim = True, 0.0, None, None
        inside = self.clamped(self.position)
        over = self.position - inside
        self._pull = inside + over / STRETCH / max(1 - abs(over) / (self.view or 1), 0.01)

    def drag(self, distance: float) -> None:
        self._pull += distance
        inside = self.clamped(self._pull)
        if not (self.bounces and self.limit):
            self._pull = inside
        over = (self._pull - inside) * STRETCH
        self.position = inside + over / (1 + abs(over) / (self.view or 1))

    def release(self, velocity: float) -> None:
        self.held, fastest = False, self.view * FASTEST_VIEWS
        if self.position != (inside := self.clamped(self.position)):
            self._goal = inside
        elif self._sticky and self._is_at_end and velocity >= 0 and self.can_go(1):
            self.follow(far_end, animate=True)
        elif self.limit and abs(velocity) > 4 * RESTING_SPEED:
            self.velocity = min(max(velocity, -fastest), fastest)
        self._end = self.limit

    def hurry(self, velocity: float) -> None:
        """Gives a glide a finger's speed, as far as that does not take it past its goal."""
        if self._goal is not None and (way := self._goal - self.position) * velocity > 0:
            self.velocity = math.copysign(min(abs(velocity), abs(way) * STIFFNESS), way)

    def advance(self, dt: float) -> None:
        if self._goal is not None:
            self._spring(self._goal, dt)
        elif self.velocity:
            self._coast(dt)

    def _coast(self, dt: float) -> None:
        left = self.velocity * math.exp(-FRICTION * dt)
        reached = self.position + (self.velocity - left) / FRICTION
        inside = self.clamped(reached)
        if inside == reached:
            self.position, self.velocity = reached, left if abs(left) > RESTING_SPEED else 0.0
            return
        at_end = self.velocity - (inside - self.position) * FRICTION
        spent = math.log(self.velocity / at_end) / FRICTION if at_end * self.velocity > 0 else dt
        self.position, self.velocity, self._goal = inside, at_end, inside
        self._spring(inside, dt - min(max(spent, 0), dt))

    def _spring(self, goal: float, dt: float) -> None:
        away, decay = self.position - goal, math.exp(-STIFFNESS * dt)
        drift = self.velocity + STIFFNESS * away
        away, self.velocity = (away + drift * dt) * decay, (self.velocity - STIFFNESS * drift * dt) * decay
        self.position = goal + away
        stopped = not self.bounces and self.position != self.clamped(self.position)
        if stopped or (abs(away) < RESTING_DISTANCE and abs(self.velocity) < RESTING_SPEED):
            self.position, self.velocity, self._goal = goal, 0.0, None
