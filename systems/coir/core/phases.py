"""The order of work: within a frame, and among the listeners of one event."""

from collections.abc import Callable
from enum import Enum, IntEnum, auto
from typing import Protocol

from coir.core.lifetime import Handle, Owner


class Phase(Enum):
    """The phases of a frame, in order. Within a phase, what joined first runs first."""

    POLL = auto()
    """The window puts its input in the inbox."""
    RECEIVE = auto()
    """The network puts what has arrived in the inbox."""
    EVENTS = auto()
    """The inbox is emitted, and then the posted events."""
    ACTIONS = auto()
    """Running actions advance."""
    TIMERS = auto()
    """The timers that are due fire, those on real time first."""
    TICKS = auto()
    """`on_tick` callbacks run, once for each fixed tick that is due."""
    SYSTEMS = auto()
    """Each system's `update` runs, in start order."""
    UPDATE = auto()
    """`on_update` callbacks run, unless the game is paused."""
    LATE_UPDATE = auto()
    """Each component's `late_update` runs."""
    REAL_TIME_UPDATE = auto()
    """`on_update(real_time=True)` callbacks run."""
    LAYOUT = auto()
    """The widgets that have changed are laid out."""
    CAMERAS = auto()
    """Cameras follow their targets."""
    DEBUG = auto()
    """The debugger's overlay has its own frame, and sees what is about to be drawn."""
    DRAW = auto()
    """The picture is drawn."""
    SEND = auto()
    """The network sends what the frame has queued."""
    PRESENT = auto()
    """The window shows the picture. The profiler does not count this wait as work."""


class EventPhase(IntEnum):
    """The groups in which one event's listeners are called. `priority` orders those within a group."""

    FIRST = auto()
    """Coir records the event, or a modal window blocks it."""
    SYSTEMS = auto()
    """Assets, the scene and sound follow the event."""
    GUI = auto()
    """Windows follow, now that their assets are up to date."""
    GAME = auto()
    """The default: the game's listeners, which find Coir up to date."""
    UNHANDLED = auto()
    """What happens if no listener has returned STOP, such as quitting on `CloseRequested`."""


class Phases(Protocol):
    """How a system joins a phase of the frame."""

    def add(
        self, phase: Phase, step: Callable[[], object], *, owner: Owner | None = None, label: str = ""
    ) -> Handle: ...
