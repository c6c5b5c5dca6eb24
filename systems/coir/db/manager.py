"""The contract between DBSystem and a manager."""

from collections.abc import Mapping
from typing import ClassVar, Generic, Self, TypeVar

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

    _cache: CountedCache[str, T]

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        # Done here so that a subclass's constructor need not call ours.
        manager = super().__new__(cls)
        manager._cache = CountedCache(manager.load, manager.unload, manager.weigh, cls.unused_bytes)
        return manager

    def acquire(self, name: str) -> T:
        """Returns the item, and holds it until `release(name)`."""
        return self._cache.acquire(name)

    def release(self, name: str) -> None:
        self._cache.release(name)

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
