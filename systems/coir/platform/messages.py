"""What a window puts in the inbox. Positions are in its pixels, from the bottom left."""

from dataclasses import dataclass, field
from typing import Literal

from coir.core.kinds import Vector


@dataclass(frozen=True, slots=True)
class RawInput:
    """Only the input system reads these. Games listen to the events that it makes of them."""


@dataclass(frozen=True, slots=True)
class RawTouch(RawInput):
    phase: Literal["down", "move", "up"]
    id: int
    pixel: Vector


@dataclass(frozen=True, slots=True)
class RawHover(RawInput):
    pixel: Vector


@dataclass(frozen=True, slots=True)
class RawWheel(RawInput):
    pixel: Vector
    notches: Vector


@dataclass(frozen=True, slots=True)
class RawKey(RawInput):
    key: str
    down: bool


@dataclass(frozen=True, slots=True)
class RawText(RawInput):
    text: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class RawTilt(RawInput):
    gravity: tuple[float, float, float]


@dataclass(frozen=True, slots=True)
class RawPadButton(RawInput):
    pad: int
    key: str
    down: bool


@dataclass(frozen=True, slots=True)
class RawPadStick(RawInput):
    pad: int
    side: str
    value: Vector
    """x and y are each from -1 to 1, with y up."""


@dataclass(frozen=True, slots=True)
class RawPadTrigger(RawInput):
    pad: int
    key: str
    value: float


@dataclass(frozen=True, slots=True)
class PadConnected:
    """Also comes for each gamepad that was plugged in before the game started."""

    pad: int
    """The pad's number, which is the lowest that no other pad has."""
    name: str


@dataclass(frozen=True, slots=True)
class PadDisconnected:
    pad: int


@dataclass(frozen=True, slots=True)
class WindowResized:
    pixels: tuple[int, int]


@dataclass(frozen=True, slots=True)
class FocusChanged:
    """The window gained or lost the keyboard."""

    focused: bool


@dataclass(frozen=True, slots=True)
class EnteredBackground:
    """The window was minimised or hidden."""


@dataclass(frozen=True, slots=True)
class EnteredForeground:
    """The window is on screen again."""


@dataclass(frozen=True, slots=True)
class CloseRequested:
    """The player asked to close the window. A listener that returns STOP keeps the game running."""
