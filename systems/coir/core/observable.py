"""Change notification, and the game data that uses it.

`Watchers` is the one registry of callbacks behind models, lists, variables, bindings and components.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, MutableSequence
from reprlib import recursive_repr
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from coir.core.awaiting import check_callback
from coir.core.errors import RunawayError
from coir.core.lifetime import Handle, Owner

T = TypeVar("T")

ANYTHING = "*"
MAX_NESTING = 32
_UNSET = object()


def unchanged(old: object, new: object) -> bool:
    """Only hashable values are compared. A list or dict counts as changed, since it may have been edited."""
    if isinstance(new, Observable):
        return old is new
    try:
        return type(old) is type(new) and hash(old) == hash(new) and bool(old is new or old == new)
    except TypeError:
        return False


class Watch(Handle):
    """One callback in a `Watchers`."""

    __slots__ = ("_watchers", "callback", "name")

    def __init__(
        self, watchers: Watchers, name: str, callback: Callable[[Any], object], owner: Owner | None
    ) -> None:
        self.name, self.callback, self._watchers = name, callback, watchers
        watchers.by_name.setdefault(name, {})[self] = None
        super().__init__(owner)

    def _release(self) -> None:
        watches = self._watchers.by_name[self.name]
        del watches[self]
        if not watches:
            del self._watchers.by_name[self.name]


class Watchers:
    """Callbacks, each under the name of what it watches."""

    __slots__ = ("_depth", "by_name")

    def __init__(self) -> None:
        self.by_name: dict[str, dict[Watch, None]] = {}
        self._depth = 0

    def add(self, name: str, callback: Callable[[Any], object], owner: Owner | None) -> Watch:
        return Watch(self, name, callback, owner)

    def of(self, name: str) -> list[Watch]:
        """A copy, oldest first. Check `alive` before each call, since a callback may cancel other watches."""
        return list(self.by_name.get(name, ()))

    def all(self) -> list[Watch]:
        return [watch for watches in self.by_name.values() for watch in watches]

    def notify(self, name: str, value: object) -> None:
        """Calls the callbacks at once. They may cause further changes, nested up to MAX_NESTING deep."""
        if name not in self.by_name:
            return
        if self._depth >= MAX_NESTING:
            what = "The data" if name == ANYTHING else repr(name)
            raise RunawayError(f"{what} keeps being changed by what watches it", "Break the cycle.")
        self._depth += 1
        try:
            for watch in self.of(name):
                if watch.alive:
                    watch.callback(value)
        finally:
            self._depth -= 1


class Observable:
    """The base of data that can be watched. A copy or a pickle of it has no watchers."""

    __slots__ = ("__dict__", "__weakref__", "_watchers")
    _watchers: Watchers

    @property
    def watchers(self) -> Watchers:
        if not hasattr(self, "_watchers"):
            object.__setattr__(self, "_watchers", Watchers())
        return self._watchers

    def __getstate__(self) -> object:
        return vars(self)

    def _announce(self, name: str, value: object) -> None:
        if watchers := getattr(self, "_watchers", None):
            watchers.notify(name, value)


class Model(Observable):
    """An object whose attributes can be watched. Use it as it is, or as the base of a class or dataclass."""

    def __init__(self, /, **values: object) -> None:
        vars(self).update(values)

    @recursive_repr()
    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({values})"

    def __setattr__(self, name: str, value: object) -> None:
        old = getattr(self, name, _UNSET)
        object.__setattr__(self, name, value)
        if not unchanged(old, value):
            self._announce(name, value)
            self._announce(ANYTHING, name)

    def __delattr__(self, name: str) -> None:
        object.__delattr__(self, name)
        self._announce(name, None)
        self._announce(ANYTHING, name)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def watch(self, name: str, callback: Callable[[Any], object], *, owner: Owner | None = None) -> Handle:
        """Calls `callback(value)` after each change. Watching "*" gives the name of what changed."""
        check_callback(callback)
        if name == ANYTHING:
            return self.watchers.add(name, callback, owner)
        # The value is read again, because an earlier watcher may have corrected the value.
        return self.watchers.add(name, lambda _: callback(getattr(self, name, None)), owner)


class ListChange(NamedTuple):
    """At index `start`, `removed` items were replaced by `added` new ones."""

    start: int
    removed: int
    added: int


class ObservableList(Observable, MutableSequence[T]):
    """A list whose watchers get a `ListChange` after each edit."""

    __hash__ = None  # type: ignore[assignment]

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._items = list(items)

    def watch(self, callback: Callable[[ListChange], object], *, owner: Owner | None = None) -> Handle:
        check_callback(callback)
        return self.watchers.add(ANYTHING, callback, owner)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def __repr__(self) -> str:
        return f"ObservableList({self._items!r})"

    def __eq__(self, other: object) -> bool:
        return self._items == (other._items if isinstance(other, ObservableList) else other)

    def __getstate__(self) -> object:
        return vars(self) | {"_items": list(self._items)}

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        start, removed = self._covering_range(index)
        before = len(self._items)
        self._items[index] = value
        self._announce(ANYTHING, ListChange(start, removed, len(self._items) - before + removed))

    def __delitem__(self, index: Any) -> None:
        start, removed = self._covering_range(index)
        before = len(self._items)
        del self._items[index]
        self._announce(ANYTHING, ListChange(start, removed, len(self._items) - before + removed))

    def insert(self, index: int, value: T) -> None:
        self[index:index] = [value]

    def extend(self, values: Iterable[T]) -> None:
        self[len(self) :] = list(values)

    def clear(self) -> None:
        del self[:]

    def reverse(self) -> None:
        self[:] = self._items[::-1]

    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        self[:] = sorted(self._items, key=key, reverse=reverse)

    def _covering_range(self, index: int | slice) -> tuple[int, int]:
        """The start and length of a run of items that covers `index`."""
        covered = range(len(self._items))[index]
        if isinstance(covered, int):
            return covered, 1
        return (covered.start, len(covered)) if covered.step == 1 else (0, len(self._items))
