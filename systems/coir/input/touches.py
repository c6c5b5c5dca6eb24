"""Tracks each finger, and recognises gestures."""

import math
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from coir.core import input_events as e
from coir.core.clock import SLACK
from coir.core.kinds import Vector
from coir.input.pinch import FingerPair, P
from coir.input.router import Receivers, Router
from coir.scene.nodes.node import Node
from coir.scene.stage import Stage

T = TypeVar("T", bound=e.Touch)

VELOCITY_WINDOW = 0.1
"""The seconds over which a finger's velocity is measured."""
LEAST_SLOP_PIXELS = 4
FAR_SLOPS = 3
"""In tap slops: the least length of a swipe, and the greatest distance between a double tap's taps."""
MIRRORED = -1
"""The id of the simulated second finger, which lets a mouse pinch."""
MIRROR_REACH = 0.15
"""The distance from the mouse to the simulated pinch's centre, as a share of the screen's shorter side."""


@dataclass(slots=True)
class _Finger:
    id: int
    start: Vector
    began_at: float
    history: deque[tuple[float, Vector]]
    receivers: Receivers = field(default_factory=list)
    drag_receivers: Receivers = field(default_factory=list)
    dragging: bool = False
    held_long: bool = False
    can_tap: bool = True
    can_swipe: bool = True
    lifted: bool = False

    @property
    def position(self) -> Vector:
        return self.history[-1][1]

    @property
    def arbiter(self) -> e.GestureArbiter | None:
        """An arbiter swallows the touch, so it is always the last receiver."""
        last = self.receivers[-1] if self.receivers else None
        return last if isinstance(last, e.GestureArbiter) else None


class _LastTap(NamedTuple):
    time: float
    position: Vector
    receivers: Receivers


class TouchTracker:
    """Times are real time, so gestures work in a paused game."""

    def __init__(self, router: Router, stage: Stage) -> None:
        self.fingers: dict[int, _Finger] = {}
        self.settings: Mapping[str, Any] = {}
        self._router = router
        self._stage = stage
        self._last_tap: _LastTap | None = None
        self._pair: FingerPair | None = None
        self._mirror: Vector = (0, 0)

    def down(self, number: int, position: Vector) -> None:
        self.cancel(number)
        finger = self._add_finger(number, position)
        self._router.claim(self._event(e.TouchBegan, finger), finger.receivers, lambda: not finger.lifted)
        self._pair_finger(finger)

    def add_mirror(self) -> None:
        """Gives the mouse a second finger that moves the opposite way. Only pinch listeners hear it."""
        mouse = self.fingers.get(0)
        if mouse is None or self._pair is not None or not (receivers := self._pinch_receivers(mouse, mouse)):
            return
        self._mirror = mouse.position[0] - MIRROR_REACH * self._short_side(), mouse.position[1]
        finger = self._add_finger(MIRRORED, self._mirrored(mouse.position))
        finger.receivers, finger.can_tap = receivers, False
        self._pair_finger(finger)
        self._dispatch_while_down(e.TouchBegan, finger, receivers)

    def move(self, number: int, position: Vector) -> None:
        finger = self.fingers.get(number)
        if finger is None or position == finger.position:
            return
        before = finger.position
        finger.history.append((self._stage.clock.real_time, position))
        self._dispatch_while_down(e.TouchMoved, finger, finger.receivers, before)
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
        # The gestures' receivers are chosen first, since that decides whether lifting also clicks.
        gestures = [(kind, self._gesture_receivers(finger, kind)) for kind in self._final_gestures(finger)]
        self._lift(number, e.TouchEnded)
        for kind, receivers in [(kind, _shown(receivers)) for kind, receivers in gestures]:
            self._dispatch(kind, finger, receivers)

    def cancel(self, number: int) -> None:
        self._lift(number, e.TouchCancelled)

    def update(self) -> None:
        for finger in list(self.fingers.values()):
            held = self._stage.clock.real_time - finger.began_at + SLACK
            if finger.can_tap and not finger.held_long and held >= self.settings["long_press_time"]:
                self._long_press(finger)

    def reset(self) -> None:
        self.fingers.clear()
        self._pair = None

    def _add_finger(self, number: int, position: Vector) -> _Finger:
        now = self._stage.clock.real_time
        finger = self.fingers[number] = _Finger(number, position, now, deque([(now, position)], maxlen=256))
        return finger

    def _gesture_receivers(
        self, finger: _Finger, kind: type[e.Touch], listened_as: tuple[type, ...] = ()
    ) -> Receivers:
        """The receivers of one of the finger's gestures, after arbitration."""
        return self._arbitrated(finger, self._event(kind, finger), listened_as or (kind,), finger.receivers)

    def _arbitrated(
        self, finger: _Finger, gesture: e.Touch, kinds: tuple[type, ...], receivers: Receivers
    ) -> Receivers:
        if (arbiter := finger.arbiter) is None:
            return receivers
        listeners = [node for node in self._listeners(receivers, kinds) if node is not finger.receivers[-1]]
        losers = arbiter.arbitrate(gesture, listeners)
        return [node for node in receivers if node not in losers]

    def _listeners(self, receivers: Iterable[Node | None], kinds: tuple[type, ...]) -> Receivers:
        return [node for node in receivers if any(self._router.listens([node], kind) for kind in kinds)]

    def _long_press(self, finger: _Finger) -> None:
        finger.held_long = True
        if finger.lifted or (self._pair is not None and finger.id in self._pair.starts):
            return  # Two fingers that rest before they pinch do not make long presses.
        receivers = _shown(self._gesture_receivers(finger, e.LongPress))
        finger.can_tap = not self._router.listens(receivers, e.LongPress)
        self._dispatch_while_down(e.LongPress, finger, receivers)

    def _drag(self, finger: _Finger, before: Vector) -> None:
        if not (finger.dragging or finger.lifted) and math.dist(finger.position, finger.start) > self._slop():
            finger.dragging, finger.can_tap, before = True, False, finger.start
            finger.drag_receivers = self._gesture_receivers(finger, e.DragBegan, e.DRAG_EVENTS)
            self._dispatch_while_down(e.DragBegan, finger, finger.drag_receivers)
        if finger.dragging:
            self._dispatch_while_down(e.Drag, finger, finger.drag_receivers, before)

    def _lift(self, number: int, kind: type[e.Touch]) -> None:
        if self._pair is not None and number in self._pair.starts:
            self._end_pinch(self._pair)
        if finger := self.fingers.pop(number, None):
            finger.lifted, end = True, self._event(kind, finger)
            for node in finger.receivers:
                # If a listener stops the end, the receivers below it get a cancellation instead.
                if self._router.dispatch([node], end):
                    end = self._event(e.TouchCancelled, finger)
            if finger.dragging:
                self._dispatch(e.DragEnded, finger, finger.drag_receivers)
            last = self._last_tap
            same_receivers = last is not None and finger.receivers == last.receivers
            if same_receivers and not (finger.can_tap and kind is e.TouchEnded):
                self._last_tap = None
        if number == 0:
            self._lift(MIRRORED, kind)

    def _pair_finger(self, finger: _Finger) -> None:
        if finger.lifted or self._pair is not None:
            return
        for other in self.fingers.values():
            if other is not finger and (receivers := self._pinch_receivers(other, finger)):
                self._pair = FingerPair({other.id: other.position, finger.id: finger.position}, receivers)
                return

    def _pinch_receivers(self, one: _Finger, other: _Finger) -> Receivers:
        if any(finger.arbiter and not finger.arbiter.can_pinch(finger.id) for finger in (one, other)):
            return []
        return self._listeners((node for node in one.receivers if node in other.receivers), e.PINCH_EVENTS)

    def _pinch(self, pair: FingerPair) -> None:
        fingers = [self.fingers[number] for number in pair.starts]
        if not pair.begun:
            if all(math.dist(finger.position, pair.starts[finger.id]) <= self._slop() for finger in fingers):
                return
            for finger in fingers:
                dragged = finger.dragging and not finger.lifted
                finger.can_tap = finger.can_swipe = finger.dragging = False
                if dragged:
                    self._dispatch(e.DragEnded, finger, finger.drag_receivers)
            began = pair.event(e.PinchBegan, pair.starts, (0, 0))
            for finger in fingers:
                for_finger = replace(began, id=finger.id)
                pair.receivers = self._arbitrated(finger, for_finger, e.PINCH_EVENTS, pair.receivers)
            pair.begun = self._pair is pair
            self._dispatch_while_paired(pair, began)
        if self._pair is pair:
            self._dispatch_while_paired(pair, self._pinch_event(e.Pinch, pair))

    def _end_pinch(self, pair: FingerPair) -> None:
        self._pair = None
        if pair.begun:
            for number in pair.starts:  # The finger that stays can start a new drag from where it is.
                self.fingers[number].start = self.fingers[number].position
            self._router.dispatch(pair.receivers, self._pinch_event(e.PinchEnded, pair))

    def _pinch_event(self, kind: type[P], pair: FingerPair) -> P:
        fingers = [self.fingers[number] for number in pair.starts]
        (x, y), (other_x, other_y) = map(self._velocity, fingers)
        positions = {finger.id: finger.position for finger in fingers}
        return pair.event(kind, positions, ((x + other_x) / 2, (y + other_y) / 2))

    def _dispatch_while_paired(self, pair: FingerPair, event: e.TwoFingers) -> None:
        self._router.dispatch(takewhile(lambda _: self._pair is pair, pair.receivers), event)

    def _mirrored(self, point: Vector) -> Vector:
        return 2 * self._mirror[0] - point[0], 2 * self._mirror[1] - point[1]

    def _final_gestures(self, finger: _Finger) -> tuple[type[e.Touch], ...]:
        """The gestures that lifting the finger completes."""
        last = self._last_tap
        if not finger.can_tap:
            return (e.Swipe,) if finger.dragging and finger.can_swipe and self._is_swipe(finger) else ()
        second = (
            last is not None
            and not finger.held_long
            and 0 <= finger.began_at - last.time <= self.settings["double_tap_time"]
            and math.dist(finger.position, last.position) <= FAR_SLOPS * self._slop()
            and finger.receivers == last.receivers
        )
        if second:
            self._last_tap = None
            return e.Tap, e.DoubleTap
        self._last_tap = _LastTap(self._stage.clock.real_time, finger.position, finger.receivers)
        return (e.Tap,)

    def _is_swipe(self, finger: _Finger) -> bool:
        far = math.dist(finger.position, finger.start) >= FAR_SLOPS * self._slop()
        least_speed: float = self.settings["swipe_speed"] * self._short_side()
        return far and math.hypot(*self._velocity(finger)) >= least_speed

    def _dispatch(self, kind: type[e.Touch], finger: _Finger, receivers: Receivers) -> None:
        self._router.dispatch(receivers, self._event(kind, finger))

    def _dispatch_while_down(
        self, kind: type[e.Touch], finger: _Finger, receivers: Receivers, since: Vector | None = None
    ) -> None:
        """Stops at once if a listener of this event cancels the touch."""
        self._router.dispatch(
            takewhile(lambda _: not finger.lifted, receivers), self._event(kind, finger, since)
        )

    def _event(self, kind: type[T], finger: _Finger, since: Vector | None = None) -> T:
        (x, y), (from_x, from_y) = finger.position, since or finger.position
        return kind(finger.id, (x, y), finger.start, (x - from_x, y - from_y), self._velocity(finger))

    def _velocity(self, finger: _Finger) -> Vector:
        """Over the last VELOCITY_WINDOW seconds, or since the finger came down if that is later."""
        clock = self._stage.clock
        window_start = clock.real_time - VELOCITY_WINDOW
        while len(finger.history) > 1 and finger.history[1][0] <= window_start + SLACK:
            finger.history.popleft()
        (then, (from_x, from_y)), (x, y) = finger.history[0], finger.position
        seconds = max(clock.real_time - max(then, window_start), clock.real_dt, 0.001)
        return (x - from_x) / seconds, (y - from_y) / seconds

    def _slop(self) -> float:
        least = LEAST_SLOP_PIXELS / self._stage.viewport.scale
        return max(float(self.settings["tap_slop"]) * self._short_side(), least)

    def _short_side(self) -> float:
        return min(self._stage.viewport.visible[2:])


def _shown(receivers: Receivers) -> Receivers:
    """A node that was hidden during the touch gets no gesture, and does not pass it on either."""
    return [node for node in receivers if node is None or node.shown]
