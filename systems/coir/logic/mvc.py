"""Model, view and command: the three parts that the facade joins."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from coir.core.errors import BadValueError
from coir.core.lifetime import Owner, OwnerBase
from coir.core.observable import Model
from coir.core.protocols import WindowMixin
from coir.core.system import Engine

if TYPE_CHECKING:
    from coir.logic.facade import Facade

F = TypeVar("F", bound=Callable[..., Any])

_INTERESTS = "_interests"
"""The attribute in which `interest` lists a method's events."""


class Proxy(Model):
    """Holds data. Registered as "player", it emits "player.gold" with each new value of `gold`."""

    # Slots, so that these are no part of the data that is shown, copied and saved.
    __slots__ = ("_facade", "_registration")
    if TYPE_CHECKING:  # Loading a save evaluates the annotations that it finds.
        _facade: Facade
        _registration: Owner

    @property
    def facade(self) -> Facade:
        return self._facade

    @property
    def engine(self) -> Engine:
        return self._facade.engine

    @property
    def registration(self) -> Owner:
        """An owner that ends when the proxy is removed."""
        return self._registration

    def on_register(self) -> Any:
        """Runs once it is registered, when `facade` and `engine` are set."""

    def on_remove(self) -> None:
        """Runs once it is removed, when its changes have stopped being announced."""


def interest(*events: str | type) -> Callable[[F], F]:
    """Marks a mediator's method. It is called with the payload of each of these events."""
    if not (events and all(isinstance(event, str | type) for event in events)):
        raise BadValueError("An interest needs an event", 'Write @interest("player.gold"), or give a class.')

    def mark(method: F) -> F:
        vars(method)[_INTERESTS] = (*getattr(method, _INTERESTS, ()), *events)
        return method

    return mark


class Mediator(OwnerBase, WindowMixin):
    """Listens to its interests while it is registered. What it owns (`owner=self`) ends when it is removed.

    A window that also derives from this is its own mediator, and is registered while it is open.
    """

    opens: ClassVar[str | None] = None
    """A window that opens when this is registered. Closing it removes the mediator, and the reverse."""

    engine: Engine
    facade: Facade
    window: Any = None
    _registration: Owner

    def on_register(self) -> Any:
        """Runs once it is registered, when `facade` and `window` are set and its interests are heard."""

    def on_remove(self) -> None:
        """Runs once it is removed, when its interests are not heard any more."""

    @classmethod
    def interests(cls) -> list[tuple[str | type, str]]:
        """Each event with the name of its method. An undecorated override keeps its base's events."""
        events = {
            name: getattr(member, _INTERESTS)
            for base in reversed(cls.__mro__)
            for name, member in vars(base).items()
            if callable(member) and hasattr(member, _INTERESTS)
        }
        return [(event, name) for name in events for event in dict.fromkeys(events[name])]

    def _window_opening(self) -> None:
        """The GUI calls this as the window opens."""
        self.window = self
        self.engine.facade.register(self, name=getattr(self, "name", None))


class Command:
    """A new instance handles each event. A plain function of the payload can be a command too."""

    engine: Engine
    facade: Facade

    steps: ClassVar[Sequence[Step]] = ()
    """Commands that run after `execute`, in this order."""

    def execute(self, payload: Any) -> Any:
        """If it is `async def`, the next command waits for it. Returning STOP skips the rest."""


Step = type[Command] | Callable[[Any], object]
