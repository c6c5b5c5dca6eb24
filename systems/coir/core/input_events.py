"""What the input system emits, and other systems listen to. Positions are design units on the screen."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from coir.core.kinds import Vector


@dataclass(slots=True)
class Touch:
    """What all touch events and gestures carry. The mouse is finger 0."""

    id: int
    position: Vector
    start: Vector
    """Where the finger came down."""
    delta: Vector
    """How far it has moved since the last event of this kind."""
    velocity: Vector
    """Design units a second, over the last tenth of a second."""


@dataclass(slots=True)
class TouchBegan(Touch):
    declined: bool = field(default=False, init=False)

    def decline(self) -> None:
        """Called by a node's listener: the node does not claim the touch, which goes on to those below."""
        self.declined = True


class TouchMoved(Touch):
    __slots__ = ()


class TouchEnded(Touch):
    __slots__ = ()


class TouchCancelled(Touch):
    """Comes in place of TouchEnded when the window loses focus."""

    __slots__ = ()


class Tap(Touch):
    """The finger lifted without having moved far."""

    __slots__ = ()


class DoubleTap(Touch):
    """Follows the second of two taps that are close in time and place."""

    __slots__ = ()


class LongPress(Touch):
    """The finger has stayed still. If anything listens to this, no Tap follows."""

    __slots__ = ()


class DragBegan(Touch):
    __slots__ = ()


class Drag(Touch):
    """The deltas of one drag add up to the whole way from `start`."""

    __slots__ = ()


class DragEnded(Touch):
    """Ends every drag, a cancelled one too."""

    __slots__ = ()


class Swipe(Touch):
    """A drag that was still fast when the finger lifted."""

    __slots__ = ()

    @property
    def direction(self) -> Literal["left", "right", "up", "down"]:
        across, up = self.velocity
        if abs(across) >= abs(up):
            return "right" if across > 0 else "left"
        return "up" if up > 0 else "down"


@dataclass(slots=True)
class TwoFingers(Touch):
    """What the events of a pinch carry. `position` and `start` are midway between the fingers."""

    scale: float
    """The distance between the fingers, over what it was at first."""
    rotation: float
    """Degrees clockwise since the start. It counts whole turns."""
    scale_delta: float
    """The factor since the last event."""
    rotation_delta: float

    @property
    def center(self) -> Vector:
        return self.position


class PinchBegan(TwoFingers):
    __slots__ = ()


class Pinch(TwoFingers):
    """One of the two fingers moved."""

    __slots__ = ()


class PinchEnded(TwoFingers):
    """Ends every pinch, a cancelled one too."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Hover:
    """The mouse moved with no button held."""

    position: Vector


@dataclass(frozen=True, slots=True)
class HoverEnded:
    """Sent to a node that heard the last Hover, and does not hear this one."""


@dataclass(frozen=True, slots=True)
class Wheel:
    position: Vector
    notches: Vector
    """Right and away from the player are positive."""


@dataclass(frozen=True, slots=True)
class KeyPressed:
    """Comes once, however long the key is held."""

    key: str
    modifiers: frozenset[str] = field(default=frozenset(), compare=False)
    """Those of "shift", "ctrl", "alt" and "command" that are held."""


class KeyRepeated(KeyPressed):
    """Comes again and again while the latest key stays down."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class KeyReleased:
    key: str


@dataclass(frozen=True, slots=True)
class TextTyped:
    text: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class StickMoved:
    side: str
    """Which stick: left or right."""
    value: Vector
    """At most 1 long, with y up. It is (0, 0) inside the dead zone."""


@dataclass(frozen=True, slots=True)
class ActionPressed:
    """The first of a named action's keys went down."""

    name: str


@dataclass(frozen=True, slots=True)
class ActionReleased:
    name: str


@dataclass(frozen=True, slots=True)
class Tilt:
    """Gravity in the device's axes, in g: x to the right, y to the top, z out of the screen."""

    x: float
    y: float
    z: float


class GestureArbiter:
    """A node that takes touches for the nodes in it, and decides which of them hears each gesture."""

    __slots__ = ()

    def arbitrate(self, gesture: Touch, listeners: Collection[object]) -> Collection[object]:
        """Called before the gesture is sent, while its finger is down. Returns those that do not hear it."""
        raise NotImplementedError

    def can_pinch(self, finger: int) -> bool:
        raise NotImplementedError


DRAG_EVENTS = (DragBegan, Drag, DragEnded)
PINCH_EVENTS = (PinchBegan, Pinch, PinchEnded)
TOUCH_EVENTS = (
    *PINCH_EVENTS,
    *(TouchBegan, TouchMoved, TouchEnded, TouchCancelled),
    *(Tap, DoubleTap, LongPress, DragBegan, Drag, DragEnded, Swipe),
)
