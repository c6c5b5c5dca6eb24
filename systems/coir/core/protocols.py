"""What lower layers need from the systems above them."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol, Self, TypedDict, TypeVar

from coir.core.lifetime import Handle, Owner
from coir.core.phases import EventPhase

T_co = TypeVar("T_co", covariant=True)


class Log(Protocol):
    """A named logger. `message` is fixed text; whatever varies goes in `fields`."""

    def trace(self, message: str, /, **fields: object) -> None: ...
    def debug(self, message: str, /, **fields: object) -> None: ...
    def info(self, message: str, /, **fields: object) -> None: ...
    def warning(self, message: str, /, **fields: object) -> None: ...
    def error(self, message: str, /, **fields: object) -> None: ...


class Gates(Protocol):
    """Feature switches."""

    def gate(self, key: str, switch: Callable[[bool], object], *, owner: Owner | None = None) -> Handle:
        """Calls `switch` with the bool variable `key`, now and after each change."""


class Options(TypedDict, total=False):
    """The keyword options of every listener."""

    phase: EventPhase
    """The default is `GAME`, which comes after Coir's own listeners."""
    priority: float
    """Within a phase, higher goes first, then older. The default is 0."""
    once: bool
    owner: Owner | None
    feature: str | None
    """A bool variable. The listener is skipped while it is false."""


class Dispatcher(Protocol):
    """Events addressed to one object."""

    def on_target(
        self, target: Owner, event: str | type, callback: Callable[[Any], object], **options: Any
    ) -> Handle: ...
    def emit_to(self, target: Owner, event: object, payload: object = None) -> bool: ...
    def timed(
        self, callback: Callable[..., Any], cause: object, owner: object = None
    ) -> Callable[..., Any]: ...


LuaLocation = tuple[str, str, int]
"""A Lua function's name, file and first line."""


class Relay(partial[object]):
    """A listener of Coir's own, which passes an event on to a game's functions, commands or coroutines."""

    targets: tuple[object, ...] = ()
    """The game's callbacks, which the debugger lists in place of the relay."""

    def to(self, *targets: object) -> Self:
        self.targets = targets
        return self


class CallProfiler(Protocol):
    """Times a game's callbacks. It is attached only while the profiler measures."""

    def timed(
        self,
        callback: Callable[..., Any],
        cause: object,
        owner: object = None,
        place: LuaLocation | None = None,
    ) -> Callable[..., Any]:
        """A wrapper that times `callback`. `cause` is an event, or a word such as "timer"."""

    def run_sampled(
        self,
        run: Callable[[], object],
        calls: dict[Any, Callable[..., Any]],
        classes: Iterable[Collection[Any]],
        cause: object,
    ) -> None:
        """Calls `run()`, which makes the `calls`, after wrapping a few from each of `classes` in timers."""

    def sample(self, place: LuaLocation) -> None:
        """Within a timed call, charges the time since the last sample to the function that runs now."""


class Translator(Protocol):
    """Source texts in the player's language. `{field}` placeholders are left for the caller to fill."""

    def gettext(self, text: str, context: str | None = None) -> str: ...
    def ngettext(self, singular: str, plural: str, n: float, context: str | None = None) -> str: ...


@dataclass(frozen=True, slots=True)
class LanguageChanged:
    """The translator now answers in another language, or from an edited file."""

    language: str


@dataclass(frozen=True, slots=True)
class FilesSaved:
    """Assets or scripts have changed on disk. Listeners hear it after the reload."""

    paths: tuple[Path, ...]


class Resources(Protocol[T_co]):
    """Things loaded by name and counted by reference: one `release` for each `acquire`."""

    def acquire(self, name: str) -> T_co: ...
    def release(self, name: str) -> None: ...


class WindowMixin:
    """The base of a class, such as Mediator, that a game may mix into a window without the GUI knowing it."""

    __slots__ = ()

    def _window_opening(self) -> None:
        """Runs each time the window opens, before its `on_open`."""


def notify_window_opening(window: object) -> None:
    if isinstance(window, WindowMixin):
        window._window_opening()
