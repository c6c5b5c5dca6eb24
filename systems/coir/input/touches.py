"""Follows each finger, and reads gestures from it."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, TypeVar

from coir.core.clock import SLACK
from coir.core.kinds import Vector
from coir.input import events as e
from coir.input.router import Audience, Router
from coir.scene.stage import Stage

T = TypeVar("T", bound=e.Touch)

VELOCITY_WINDOW = 0.1
LEAST_SLOP_PIXELS = 4


@dataclass(slots=True)
class _Finger:
    id: int
    start: Vector
    began_at: float
    trail: deque[tuple[float, Vector]]
    audience: Audience = field(default_factory=list)
    dragging: bool = False
    held_long: bool = False
    can_tap: bool = True
    lifted: bool = False

    @property
    def position(self) -> Vector:
        return self.trail[-1][1]


class Touches:
    """Times are real time, so gestures work in a paused game."""

    def __init__(self, router: Router, stage: Stage) -> None:
        self.fingers: dict[int, _Finger] = {}
        self.settings: Mapping[str, Any] = {}
        self._router = router
        self._stage = stage
        self._last_tap: tuple[float, Vector, Audience] | None = None

    def down(self, number: int, position: Vector) -> None:
        self.cancel(number)
        now = self._stage.clock.real_time
        finger = self.fingers[number] = _Finger(number, position, now, deque([(now, position)], maxlen=256))
        self._router.claim(self._event(e.TouchBegan, finger), finger.audience, lambda: not finger.lifted)

    def move(self, number: int, position: Vector) -> None:
        finger = self.fingers.get(number)
        if finger is None or position == finger.position:
            return
        before = finger.position
        finger.trail.append((self._stage.clock.real_time, position))
        self._tell_while_down(e.TouchMoved, finger, before)
        if not (finger.dragging or finger.lifted) and math.dist(position, finger.start) > self._slop():
            finger.dragging, finger.can_tap, before = True, False, finger.start
            self._tell_while_down(e.DragBegan, finger)
        if finger.dragging:
            self._tell_while_down(e.Drag, finger, before)

    def up(self, number: int, position: Vector) -> None:
        self.move(number, position)
        if (finger := self._lift(number, e.TouchEnded)) is None:
            return
        # A node that was hidden under the finger is not tapped, and does not pass the tap on either.
        finger.audience = [node for node in finger.audience if node is None or node.shown]
        if finger.can_tap:
            self._tap(finger)
        elif finger.dragging and self._is_swipe(finger):
            self._tell(e.Swipe, finger)

    def cancel(self, number: int) -> None:
        self._lift(number, e.TouchCancelled)

    def update(self) -> None:
        for finger in list(self.fingers.values()):
            held = self._stage.clock.real_time - finger.began_at + SLACK
            if finger.can_tap and not finger.held_long and held >= self.settings["long_press_time"]:
                finger.held_long = True
                finger.can_tap = not self._router.listens(finger.audience, e.LongPress)
                self._tell_while_down(e.LongPress, finger)

    def _lift(self, number: int, kind: type[e.Touch]) -> _Finger | None:
        if finger := self.fingers.pop(number, None):
            finger.lifted = True
            self._tell(kind, finger)
            if finger.dragging:
                self._tell(e.DragEnded, finger)
        return finger

    def _tap(self, finger: _Finger) -> None:
        last, now = self._last_tap, self._stage.clock.real_time
        second = (
            last is not None
            and finger.began_at - last[0] <= self.settings["double_tap_time"]
            and math.dist(finger.position, last[1]) <= 3 * self._slop()
            and finger.audience == last[2]
        )
        self._last_tap = None if second else (now, finger.position, finger.audience)
        self._tell(e.Tap, finger)
        if second:
            self._tell(e.DoubleTap, finger)

    def _is_swipe(self, finger: _Finger) -> bool:
        far = math.dist(finger.position, finger.start) >= 3 * self._slop()
        return (
            far and math.hypot(*self._velocity(finger)) >= self.settings["swipe_speed"] * self._short_side()
        )

    def _tell(self, kind: type[e.Touch], finger: _Finger, since: Vector | None = None) -> None:
        self._router.tell(finger.audience, self._event(kind, finger, since))

    def _tell_while_down(self, kind: type[e.Touch], finger: _Finger, since: Vector | None = None) -> None:
        """Nothing follows a cancellation, even one that a listener of this event makes."""
        audience = takewhile(lambda _: not finger.lifted, finger.audience)
        self._router.tell(audience, self._event(kind, finger, since))

    def _event(self, kind: type[T], finger: _Finger, since: Vector | None = None) -> T:
        (x, y), (from_x, from_y) = finger.position, since or finger.position
        return kind(finger.id, (x, y), finger.start, (x - from_x, y - from_y), self._velocity(finger))

    def _velocity(self, finger: _Finger) -> Vector:
        """Measured from where the finger was when the window opened, or from where it came down."""
        clock = self._stage.clock
        opened = clock.real_time - VELOCITY_WINDOW
        while len(finger.trail) > 1 and finger.trail[1][0] <= opened:
            finger.trail.popleft()
        (then, (from_x, from_y)), (x, y) = finger.trail[0], finger.position
        seconds = max(clock.real_time - max(then, opened), clock.real_dt, 0.001)
        return (x - from_x) / seconds, (y - from_y) / seconds

    def _slop(self) -> float:
        least = LEAST_SLOP_PIXELS / self._stage.viewport.scale
        return max(float(self.settings["tap_slop"]) * self._short_side(), least)

    def _short_side(self) -> float:
        return min(self._stage.viewport.visible[2:])
