"""The scroll offset along one axis, and its physics: drags, flings, glides and bounces."""

import math
from collections.abc import Callable

from coir.core.errors import BadValueError, suggest

FRICTION = 2.2
"""After t seconds, a fling has exp(-FRICTION * t) of its speed left."""
STIFFNESS = 18.0
"""The frequency of the critically damped spring that drives glides and bounces, in radians a second."""
STRETCH = 0.55
"""The share of the finger's movement that the content follows, just past an end."""
RESTING_SPEED = 12.0
RESTING_DISTANCE = 0.25
FASTEST_VIEWS = 12
"""The fastest fling, in lengths of the view a second."""
LONGEST_GLIDE_VIEWS = 3
FLYING_VIEWS = 0.08
"""In lengths of the view: a fling is flying above this speed a second, and a glide with this far to go."""
ALIGNMENTS = {"nearest": None, "start": 0.0, "center": 0.5, "end": 1.0}

Span = tuple[float, float]
"""Where something starts and ends along the content."""
Target = Callable[[], float]
"""Gives an offset to scroll to, which may change as the content is measured."""


def far_end() -> float:
    return math.inf


class ScrollPosition:
    """`offset` runs from 0 to `limit`, and a little past either while it bounces.

    `view` is the visible length. Motion is solved exactly, so it is the same at every frame rate.
    """

    def __init__(self) -> None:
        self.offset = self.velocity = self.limit = self.view = 0.0
        self.bounces = True
        self.held = False
        self._goal: float | None = None
        self._target: Target | None = None
        self._finger_offset = 0.0
        """The offset that the finger would give if the content had no ends."""
        self._sticky = False
        self._end = 0.0
        """An offset from here on counts as the end. It equals `limit`, except after a change of the content
        that `fit` has not seen yet, or that came while a finger held the view."""

    @property
    def moving(self) -> bool:
        return self._goal is not None or self.velocity != 0

    @property
    def flying(self) -> bool:
        """Whether the content moves too fast for a tap to hit what the player meant."""
        if self._goal is None:
            return abs(self.velocity) > self.view * FLYING_VIEWS
        if self._follows_end:
            return False  # A busy log is always gliding, and must still take taps.
        return abs(self.velocity) > self.view or abs(self._goal - self.offset) > self.view * FLYING_VIEWS

    @property
    def coasting(self) -> bool:
        """Whether a fling is slowing down, as opposed to a glide towards a goal."""
        return self._goal is None and self.velocity != 0

    @property
    def destination(self) -> float:
        return self.clamped(self.offset) if self._goal is None else self._goal

    @property
    def _follows_end(self) -> bool:
        return self._sticky and self._target is far_end

    @property
    def _is_at_end(self) -> bool:
        return (self.offset if self._goal is None else self._goal) >= self._end - 1e-6

    def clamped(self, offset: float) -> float:
        return min(max(offset, 0.0), self.limit)

    def can_go(self, distance: float) -> bool:
        return abs(self.clamped(self.destination + distance) - self.destination) > 1e-6

    def hides(self, span: Span) -> bool:
        return span[1] <= self.offset + 0.5 or span[0] >= self.offset + self.view - 0.5

    def target_for(self, span: Callable[[], Span], align: str, step: float) -> Target | None:
        """The target that brings a span into view. None if `align` is "nearest" and it is in view already.

        "nearest" leaves a margin of up to a third of a scroll `step` beside the span.
        """
        if align not in ALIGNMENTS:
            raise BadValueError(f"align cannot be {align!r}", suggest(str(align), ALIGNMENTS))
        share, margin = ALIGNMENTS[align], 0.0
        if share is None:
            start, end = span()
            margin = max(min(step / 3, (self.view - end + start) / 2), 0)
            if start - margin < self.destination or end - start > self.view:
                share = 0
            elif end + margin > self.destination + self.view:
                share = 1
            else:
                return None

        def target() -> float:
            start, end = span()
            return start - margin - (self.view - end + start - 2 * margin) * share

        return target

    def fit(self, view: float, length: float, *, sticky: bool = False) -> None:
        """Takes the lengths of the view and the content. If `sticky`, a view at the end stays at the end."""
        limit = length - view if length - view > 1e-6 else 0.0
        follows = (
            sticky and abs(limit - self._end) > 1e-6 and self._is_at_end and not (self._target or self.held)
        )
        glides = view == self.view and self.limit > 0 and limit > 0
        self.view, self.limit, self._sticky = view, limit, sticky
        self._end = min(self._end, limit) if self.held else limit
        if follows:
            self.follow(far_end, animate=glides)
        if self._goal is not None:
            self._goal = self.clamped(self._target() if self._target else self._goal)
        elif not (self.held or self.velocity):
            self.offset = self.clamped(self._target() if self._target else self.offset)

    def go(self, offset: float, *, animate: bool) -> None:
        self._target, goal = None, self.clamped(offset)
        if animate and not self.held:
            reach = self.view * LONGEST_GLIDE_VIEWS
            self.offset, self._goal = min(max(self.offset, goal - reach), goal + reach), goal
        else:
            self.offset, self._finger_offset, self._goal, self.velocity = goal, goal, None, 0.0

    def follow(self, target: Target, *, animate: bool) -> None:
        """Goes to a target, which each `fit` evaluates again until `drop_reached_target` forgets it."""
        self.go(target(), animate=animate)
        self._target = target

    def stick_if_at_end(self) -> None:
        """Call this before content is added, so that a sticky view that is heading for the end follows it."""
        if self.view and self._is_at_end and self._target is not far_end:
            self._target = None

    def drop_reached_target(self) -> None:
        if self._goal is None:
            self._target = None

    def shift(self, distance: float) -> None:
        """The content before the view grew by that much. What is in view stays, and keeps its motion."""
        self.offset += distance
        self._finger_offset += distance
        self._end += distance
        if self._goal is not None:
            self._goal += distance

    def grab(self) -> None:
        if self._follows_end:
            self._end = min(self._end, self.offset)
        self.held, self.velocity, self._goal, self._target = True, 0.0, None, None
        inside = self.clamped(self.offset)
        over = self.offset - inside
        self._finger_offset = inside + over / STRETCH / max(1 - abs(over) / (self.view or 1), 0.01)

    def drag(self, distance: float) -> None:
        self._finger_offset += distance
        inside = self.clamped(self._finger_offset)
        if not (self.bounces and self.limit):
            self._finger_offset = inside
        over = (self._finger_offset - inside) * STRETCH
        self.offset = inside + over / (1 + abs(over) / (self.view or 1))

    def release(self, velocity: float) -> None:
        self.held, fastest = False, self.view * FASTEST_VIEWS
        if self.offset != (inside := self.clamped(self.offset)):
            self._goal = inside
        elif self._sticky and self._is_at_end and velocity >= 0 and self.can_go(1):
            self.follow(far_end, animate=True)
        elif self.limit and abs(velocity) > 4 * RESTING_SPEED:
            self.velocity = min(max(velocity, -fastest), fastest)
        self._end = self.limit

    def boost(self, velocity: float) -> None:
        """Gives a glide the finger's speed, limited so that it does not overshoot its goal."""
        if self._goal is not None and (distance := self._goal - self.offset) * velocity > 0:
            self.velocity = math.copysign(min(abs(velocity), abs(distance) * STIFFNESS), distance)

    def advance(self, dt: float) -> None:
        if self._goal is not None:
            self._spring(self._goal, dt)
        elif self.velocity:
            self._coast(dt)

    def _coast(self, dt: float) -> None:
        left = self.velocity * math.exp(-FRICTION * dt)
        reached = self.offset + (self.velocity - left) / FRICTION
        inside = self.clamped(reached)
        if inside == reached:
            self.offset, self.velocity = reached, left if abs(left) > RESTING_SPEED else 0.0
            return
        at_end = self.velocity - (inside - self.offset) * FRICTION
        spent = math.log(self.velocity / at_end) / FRICTION if at_end * self.velocity > 0 else dt
        self.offset, self.velocity, self._goal = inside, at_end, inside
        self._spring(inside, dt - min(max(spent, 0), dt))

    def _spring(self, goal: float, dt: float) -> None:
        away, decay = self.offset - goal, math.exp(-STIFFNESS * dt)
        drift = self.velocity + STIFFNESS * away
        away, self.velocity = (away + drift * dt) * decay, (self.velocity - STIFFNESS * drift * dt) * decay
        self.offset = goal + away
        stopped = not self.bounces and self.offset != self.clamped(self.offset)
        if stopped or (abs(away) < RESTING_DISTANCE and abs(self.velocity) < RESTING_SPEED):
            self.offset, self.velocity, self._goal = goal, 0.0, None
