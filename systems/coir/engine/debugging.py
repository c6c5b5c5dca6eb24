"""`engine.debugger`: what a game adds to the overlay."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from coir.core.awaiting import check_callback
from coir.core.errors import BadValueError, UsageError
from coir.core.lifetime import Handle, Owner

T = TypeVar("T")


class Addition(Handle, Generic[T]):
    """A page, counter, curve or command that a game has added. Cancelling it removes it."""

    __slots__ = ("_table", "name", "value")

    def __init__(self, table: dict[str, Any], name: str, value: T, owner: Owner | None) -> None:
        self.name, self.value, self._table = name, value, table
        table[name] = self
        super().__init__(owner)

    def _release(self) -> None:
        del self._table[self.name]


class Debugging:
    """It exists even when the debugger is switched off, so a game can call it unconditionally."""

    def __init__(self) -> None:
        self.overlay_is_running = False
        """True during the overlay's own frame, so that a recording can tell its edits from the game's."""
        self.pages: dict[str, Addition[type | str]] = {}
        self.counters: dict[str, Addition[Callable[[], object]]] = {}
        self.curves: dict[str, Addition[Callable[[], float]]] = {}
        self.commands: dict[str, Addition[Callable[..., object]]] = {}
        self.on_edit: list[Callable[[Any, str, object], object]] = []
        """Each is given the node or component, the property and the value that the Inspector has set."""
        self.on_console: list[Callable[[], object]] = []
        """Each is called before the console runs a line."""

    def add_page(self, name: str, page: type | str, *, owner: Owner | None = None) -> Handle:
        """`page` is a subclass of `coir.debugger.Page`, or a "module:Class" that is imported when shown."""
        if not (isinstance(page, type) or (isinstance(page, str) and ":" in page)):
            raise BadValueError(f"{page!r} is not a page", 'Give a subclass of Page, or "module:Class".')
        return _add(self.pages, "page", name, page, owner)

    def counter(self, name: str, read: Callable[[], object], *, owner: Owner | None = None) -> Handle:
        """Shows `read()` under the overlay's bar. It is called only while the overlay is open."""
        return _add(self.counters, "counter", name, _function(read), owner)

    def curve(self, name: str, read: Callable[[], float], *, owner: Owner | None = None) -> Handle:
        """Plots `read()` in the overlay, once a frame while that is open."""
        return _add(self.curves, "curve", name, _function(read), owner)

    def command(self, name: str, run: Callable[..., object], *, owner: Owner | None = None) -> Handle:
        """The console calls `run` with the words after `name`, read as its annotations and defaults say."""
        if isinstance(name, str) and name.split() != [name]:
            raise BadValueError(f"{name!r} cannot name a command", "Give one word.")
        return _add(self.commands, "command", name, _function(run), owner)


def _function(given: T) -> T:
    check_callback(given)
    return given


def _add(table: dict[str, Addition[T]], noun: str, name: str, value: T, owner: Owner | None) -> Handle:
    if not (isinstance(name, str) and name):
        raise BadValueError(f"{name!r} cannot name a {noun}", "Give the name first, as text.")
    if name in table:
        raise UsageError(f"There is already a {noun} named {name!r}", "Give the first an owner to end with.")
    return Addition(table, name, value, owner)
