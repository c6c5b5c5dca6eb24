"""Follows each finger, and reads gestures from it."""

import math
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from coir.core import input_events as e
from coir.core.clock import SLACK
from coir.core.kinds import Vector
from coir.input.pinch import P, Pair
from coir.input.router import Audience, Router
from coir.scene.nodes.node import Node
from coir.scene.stage import Stage

T = TypeVar("T", bound=e.Touch)

VELOCITY_WINDOW = 0.1
LEAST_SLOP_PIXELS = 4
FAR_SLOPS = 3
"""A swipe is at least this long, and the taps of a double tap are no further apart."""
MIRRORED = -1
"""The id of the finger that a key adds to the mouse."""
MIRROR_REACH = 0.15
"""From the mouse to the mirror, as a share of the screen's shorter side."""


@dataclass(slots=True)
class _Finger:
    id: int
    start: Vector
    began_at: float
    trail: deque[tuple[float, Vector]]
    audience: Audience = field(default_factory=list)
    drag_audience: Audience = field(default_factory=list)
    dragging: bool = False
    held_long: bool = False
    can_tap: bool = True
    can_swipe: bool = True
    lifted: bool = False

    @property
    def position(self) -> Vector:
        return self.trail[-1][1]

    @property
    def arbiter(self) -> e.GestureArbiter | None:
        """It swallows the touch, so it is the last to hear it."""
        last = self.audience[-1] if self.audience else None
        return last if isinstance(last, e.GestureArbiter) else None


class _LastTap(NamedTuple):
    time: float
    position: Vector
    audience: Audience


class Touches:
    """Times are real time, so gestures work in a paused game."""

    def __init__(self, router: Router, stage: Stage) -> None:
        self.fingers: dict[int, _Finger] = {}
        self.settings: Mapping[str, Any] = {}
        self._router = router
        self._stage = stage
        self._last_tap: _LastTap | None = None
        self._pair: Pair | None = None
        self._mirror: Vector = (0, 0)

    def down(self, number: int, position: Vector) -> None:
        self.cancel(number)
        finger = self._land(number, position)
        self._router.claim(self._event(e.TouchBegan, finger), finger.audience, lambda: not finger.lifted)
        self._find_partner(finger)

    def add_mirror(self) -> None:
        """Gives the mouse a second finger that moves the opposite way. Only pinch listeners hear it."""
        mouse = self.fingers.get(0)
        if mouse is None or self._pair is not None or not (audience := self._pinch_audience(mouse, mouse)):
            return
        self._mirror = mouse.position[0] - MIRROR_REACH * self._short_side(), mouse.position[1]
        finger = self._land(MIRRORED, self._mirrored(mouse.position))
        finger.audience, finger.can_tap = audience, False
        self._find_partner(finger)
        self._tell_while_down(e.TouchBegan, finger, audience)

    def move(self, number: int, position: Vector) -> None:
        finger = self.fingers.get(number)
        if finger is None or position == finger.position:
            return
        before = finger.position
        finger.trail.append((self._stage.clock.real_time, position))
        self._tell_while_down(e.TouchMoved, finger, finger.audience, before)
        if number == 0 and MIRRORED in self.fingers:
            self.move(MIRRORED, self._mirrored(position))
        elif self._pair is not None and number in self._pair.starts:
            self._pinch(self._pair)
        else:
            self._drag(finger, before)

    def up(self, number: int, position: Vector) -> None:
        self.move(number, position)
        if (finger := self.fingers.get(number)) is None:
            return
        # Who hears them is settled first, since that decides whether the lifting also clicks.
        gestures = [(kind, self._award(finger, kind)) for kind in self._final_gestures(finger)]
        self._lift(number, e.TouchEnded)
        for kind, audience in [(kind, _shown(audience)) for kind, audience in gestures]:
            self._tell(kind, finger, audience)

    def cancel(self, number: int) -> None:
        self._lift(number, e.TouchCancelled)

    def update(self) -> None:
        for finger in list(self.fingers.values()):
            held = self._stage.clock.real_time - finger.began_at + SLACK
            if finger.can_tap and not finger.held_long and held >= self.settings["long_press_time"]:
                self._long_press(finger)

    def forget(self) -> None:
        self.fingers.clear()
        self._pair = None

    def _land(self, number: int, position: Vector) -> _Finger:
        now = self._stage.clock.real_time
        finger = self.fingers[number] = _Finger(number, position, now, deque([(now, position)], maxlen=256))
        return finger

    def _award(self, finger: _Finger, kind: type[e.Touch], heard_as: tuple[type, ...] = ()) -> Audience:
        """Those that hear a gesture of that finger."""
        return self._arbitrated(finger, self._event(kind, finger), heard_as or (kind,), finger.audience)

    def _arbitrated(
        self, finger: _Finger, gesture: e.Touch, kinds: tuple[type, ...], audience: Audience
    ) -> Audience:
        if (arbiter := finger.arbiter) is None:
            return audience
        listeners = [node for node in self._listeners(audience, kinds) if node is not finger.audience[-1]]
        losers = arbiter.arbitrate(gesture, listeners)
        return [node for node in audience if node not in losers]

    def _listeners(self, audience: Iterable[Node | None], kinds: tuple[type, ...]) -> Audience:
        return [node for node in audience if any(self._router.listens([node], kind) for kind in kinds)]

    def _long_press(self, finger: _Finger) -> None:
        finger.held_long = True
        if finger.lifted or (self._pair is not None and finger.id in self._pair.starts):
            return  # Two fingers that rest before they pinch are no long presses.
        audience = _shown(self._award(finger, e.LongPress))
        finger.can_tap = not self._router.listens(audience, e.LongPress)
        self._tell_while_down(e.LongPress, finger, audience)

    def _drag(self, finger: _Finger, before: Vector) -> None:
        if not (finger.dragging or finger.lifted) and math.dist(finger.position, finger.start) > self._slop():
            finger.dragging, finger.can_tap, before = True, False, finger.start
            finger.drag_audience = self._award(finger, e.DragBegan, e.DRAG_EVENTS)
            self._tell_while_down(e.DragBegan, finger, finger.drag_audience)
        if finger.dragging:
            self._tell_while_down(e.Drag, finger, finger.drag_audience, before)

    def _lift(self, number: int, kind: type[e.Touch]) -> None:
        if self._pair is not None and number in self._pair.starts:
            self._part(self._pair)
        if finger := self.fingers.pop(number, None):
            finger.lifted, end = True, self._event(kind, finger)
            for node in finger.audience:
                # A listener that stops the end takes the touch from those below, which must still let go.
                if self._router.tell([node], end):
                    end = self._event(e.TouchCancelled, finger)
            if finger.dragging:
                self._tell(e.DragEnded, finger, finger.drag_audience)
            last = self._last_tap
            came_between = last is not None and finger.audience == last.audience
            if came_between and not (finger.can_tap and kind is e.TouchEnded):
                self._last_tap = None
        if number == 0:
            self._lift(MIRRORED, kind)

    def _find_partner(self, finger: _Finger) -> None:
        if finger.lifted or self._pair is not None:
            return
        for other in self.fingers.values():
            if other is not finger and (audience := self._pinch_audience(other, finger)):
                self._pair = Pair({other.id: other.position, finger.id: finger.position}, audience)
                return

    def _pinch_audience(self, one: _Finger, other: _Finger) -> Audience:
        if any(finger.arbiter and not finger.arbiter.can_pinch(finger.id) for finger in (one, other)):
            return []
        return self._listeners((node for node in one.audience if node in other.audience), e.PINCH_EVENTS)

    def _pinch(self, pair: Pair) -> None:
        fingers = [self.fingers[number] for number in pair.starts]
        if not pair.begun:
            if all(math.dist(finger.position, pair.starts[finger.id]) <= self._slop() for finger in fingers):
                return
            for finger in fingers:
                dragged = finger.dragging and not finger.lifted
                finger.can_tap = finger.can_swipe = finger.dragging = False
                if dragged:
                    self._tell(e.DragEnded, finger, finger.drag_audience)
            began = pair.event(e.PinchBegan, pair.starts, (0, 0))
            for finger in fingers:
                its_part = replace(began, id=finger.id)
                pair.audience = self._arbitrated(finger, its_part, e.PINCH_EVENTS, pair.audience)
            pair.begun = self._pair is pair
            self._tell_while_paired(pair, began)
        if self._pair is pair:
            self._tell_while_paired(pair, self._pinch_event(e.Pinch, pair))

    def _part(self, pair: Pair) -> None:
        self._pair = None
        if pair.begun:
            for number in pair.starts:  # The finger that stays can start a new drag from where it is.
                self.fingers[number].start = self.fingers[number].position
            self._router.tell(pair.audience, self._pinch_event(e.PinchEnded, pair))

    def _pinch_event(self, kind: type[P], pair: Pair) -> P:
        fingers = [self.fingers[number] for number in pair.starts]
        (x, y), (other_x, other_y) = map(self._velocity, fingers)
        places = {finger.id: finger.position for finger in fingers}
        return pair.event(kind, places, ((x + other_x) / 2, (y + other_y) / 2))

    def _tell_while_paired(self, pair: Pair, event: e.TwoFingers) -> None:
        self._router.tell(takewhile(lambda _: self._pair is pair, pair.audience), event)

    def _mirrored(self, point: Vector) -> Vector:
        return 2 * self._mirror[0] - point[0], 2 * self._mirror[1] - point[1]

    def _final_gestures(self, finger: _Finger) -> tuple[type[e.Touch], ...]:
        """Those that its lifting makes."""
        last = self._last_tap
        if not finger.can_tap:
            return (e.Swipe,) if finger.dragging and finger.can_swipe and self._is_swipe(finger) else ()
        second = (
            last is not None
            and not finger.held_long
            and 0 <= finger.began_at - last.time <= self.settings["double_tap_time"]
            and math.dist(finger.position, last.position) <= FAR_SLOPS * self._slop()
            and finger.audience == last.audience
        )
        if second:
            self._last_tap = None
            return e.Tap, e.DoubleTap
        self._last_tap = _LastTap(self._stage.clock.real_time, finger.position, finger.audience)
        return (e.Tap,)

    def _is_swipe(self, finger: _Finger) -> bool:
        far = math.dist(finger.position, finger.start) >= FAR_SLOPS * self._slop()
        least_speed: float = self.settings["swipe_speed"] * self._short_side()
        return far and math.hypot(*self._velocity(finger)) >= least_speed

    def _tell(self, kind: type[e.Touch], finger: _Finger, audience: Audience) -> None:
        self._router.tell(audience, self._event(kind, finger))

    def _tell_while_down(
        self, kind: type[e.Touch], finger: _Finger, audience: Audience, since: Vector | None = None
    ) -> None:
        """Nothing follows a cancellation, even one that a listener of this event makes."""
        self._router.tell(takewhile(lambda _: not finger.lifted, audience), self._event(kind, finger, since))

    def _event(self, kind: type[T], finger: _Finger, since: Vector | None = None) -> T:
        (x, y), (from_x, from_y) = finger.position, since or finger.position
        return kind(finger.id, (x, y), finger.start, (x - from_x, y - from_y), self._velocity(finger))

    def _velocity(self, finger: _Finger) -> Vector:
        """Measured from where the finger was when the window opened, or from where it came down."""
        clock = self._stage.clock
        opened = clock.real_time - VELOCITY_WINDOW
        while len(finger.trail) > 1 and finger.trail[1][0] <= opened + SLACK:
            finger.trail.popleft()
        (then, (from_x, from_y)), (x, y) = finger.trail[0], finger.position
        seconds = max(clock.real_time - max(then, opened), clock.real_dt, 0.001)
        return (x - from_x) / seconds, (y - from_y) / seconds

    def _slop(self) -> float:
        least = LEAST_SLOP_PIXELS / self._stage.viewport.scale
        return max(float(self.settings["tap_slop"]) * self._short_side(), least)

    def _short_side(self) -> float:
        return min(self._stage.viewport.visible[2:])


def _shown(audience: Audience) -> Audience:
    """A node that was hidden under the finger hears no gesture, and does not pass it on either."""
    return [node for node in audience if node is None or node.shown]
