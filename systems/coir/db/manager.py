"""The contract between DBSystem and a manager."""

from collections.abc import Mapping
from typing import ClassVar, Generic, TypeVar

from coir.core.cache import CountedCache
from coir.db.assets import Assets

T = TypeVar("T")


class Manager:
    """Looks after one kind of data. An engine has one instance. Every method is optional."""

    assets: Assets
    """Set before `start`."""

    def start(self) -> None:
        """Runs when the manager is added, or first asked for."""

    def update(self, dt: float) -> None:
        """Runs once a frame."""

    def stop(self) -> None:
        """Runs when the engine closes, newest manager first."""

    def stats(self) -> Mapping[str, int]:
        return {"items": 0, "references": 0, "bytes": 0}


class ResourceManager(Manager, Generic[T]):
    """Loads by name, once, and counts references. A subclass gives `load`, and may give the other two."""

    unused_bytes: ClassVar[int] = 0
    """How much that has no references is kept, in case it is wanted again."""

    def __init__(self) -> None:
        self._cache: CountedCache[str, T] = CountedCache(
            self.load, self.unload, self.weigh, self.unused_bytes
        )
        self.acquire = self._cache.acquire
        """`acquire(name)` returns the item, and holds it until `release(name)`."""
        self.release = self._cache.release

    def load(self, name: str) -> T:
        raise NotImplementedError

    def unload(self, item: T) -> None:
        """Runs when the item leaves memory."""

    def weigh(self, item: T) -> int:
        """The item's size in bytes."""
        return 0

    def stop(self) -> None:
        self._cache.clear()

    def stats(self) -> Mapping[str, int]:
        return self._cache.stats()
