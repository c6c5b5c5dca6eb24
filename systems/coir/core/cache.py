"""A reference-counted cache that keeps unused items up to a budget."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from coir.core.errors import UsageError

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


@dataclass(slots=True)
class _Entry(Generic[V]):
    item: V
    references: int = 0


class CountedCache(Generic[K, V]):
    """When the unused items together weigh more than `budget`, the longest unused is unloaded first."""

    def __init__(
        self, load: Callable[[K], V], unload: Callable[[V], object], weigh: Callable[[V], int], budget: int
    ) -> None:
        self._load = load
        self._unload = unload
        self._weigh = weigh
        self._budget = budget
        self._entries: dict[K, _Entry[V]] = {}
        self._unused: dict[K, int] = {}
        self._unused_weight = 0

    def acquire(self, key: K) -> V:
        entry = self._entries.get(key)
        if entry is None:
            entry = self._entries[key] = _Entry(self._load(key))
        elif not entry.references:
            self._unused_weight -= self._unused.pop(key)
        entry.references += 1
        return entry.item

    def adopt(self, key: K, item: V) -> V:
        """Acquires an item made elsewhere. If `key` has been loaded meanwhile, `item` is unloaded."""
        if key not in self._entries:
            self._entries[key] = _Entry(item, 1)
            return item
        held = self.acquire(key)
        if held is not item:
            self._unload(item)
        return held

    def release(self, key: K) -> None:
        entry = self._entries.get(key)
        if entry is None or not entry.references:
            raise UsageError(f"{key!r} was released more often than it was acquired", "Pair the two calls.")
        entry.references -= 1
        if not entry.references:
            self._unused[key] = weight = max(self._weigh(entry.item), 1)
            self._unused_weight += weight
            self._trim()

    def set_budget(self, budget: int) -> None:
        self._budget = budget
        self._trim()

    def forget(self, key: K) -> None:
        """Unloads an unused item now. One that is in use stays."""
        if key in self._unused:
            self._unused_weight -= self._unused.pop(key)
            self._unload(self._entries.pop(key).item)

    def replace(self, key: K, item: V) -> None:
        """Swaps an item that is in use. The new item takes over its references, and the old is unloaded."""
        entry = self._entries[key]
        old, entry.item = entry.item, item
        self._unload(old)

    def __getitem__(self, key: K) -> V:
        return self._entries[key].item

    def clear(self) -> None:
        """Unloads everything, used or not. The newest goes first, since it may hold older ones."""
        while self._entries:
            key, entry = self._entries.popitem()
            self._unused_weight -= self._unused.pop(key, 0)
            self._unload(entry.item)

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[K]:
        return iter(self._entries)

    def listing(self) -> list[tuple[K, int, int]]:
        """Each item's key, references and weight."""
        return [(key, entry.references, self._weigh(entry.item)) for key, entry in self._entries.items()]

    def stats(self) -> dict[str, int]:
        entries = self._entries.values()
        return {
            "items": len(entries),
            "unused": len(self._unused),
            "references": sum(entry.references for entry in entries),
            "bytes": sum(self._weigh(entry.item) for entry in entries),
        }

    def _trim(self) -> None:
        while self._unused_weight > self._budget:
            self.forget(next(iter(self._unused)))
