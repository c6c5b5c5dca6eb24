"""The contract between DBSystem and a manager."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from coir.core.cache import CountedCache
from coir.db.assets import Assets

if TYPE_CHECKING:
    from coir.db.system import DBSystem

T = TypeVar("T")


class Manager:
    """Looks after one kind of data. An engine has one instance. Every method is optional."""

    assets: Assets
    db: DBSystem
    """Both are set before `start`."""

    def start(self) -> None:
        """Runs when the manager is added, or first asked for."""

    def update(self, dt: float) -> None:
        """Runs once a frame."""

    def stop(self) -> None:
        """Runs when the engine closes, newest manager first."""

    def stats(self) -> Mapping[str, int]:
        return {"items": 0, "references": 0, "bytes": 0}


class ResourceManager(Manager, Generic[T]):
    """Loads by name, once, and counts references.

    A subclass gives `load`, or else `read` and `make`, which lets a group do the slow half in the background.
    """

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
        return self.make(name, self.read(name))

    def read(self, name: str) -> Any:
        """The file as plain data. It may run on any thread, so it touches nothing but `assets`."""

    def needs(self, data: Any) -> Iterable[str]:
        """The assets that `data` refers to, which a group loads first. It may run on any thread."""
        return ()

    def make(self, name: str, data: Any) -> T:
        """The item, from what `read` returned. It runs on the main thread."""
        if type(self).load is ResourceManager.load:
            raise NotImplementedError(f"{type(self).__name__} needs load(), or read() and make()")
        return self.load(name)

    def unload(self, item: T) -> None:
        """Runs when the item leaves memory."""

    def weigh(self, item: T) -> int:
        """The item's size in bytes."""
        return 0

    def stop(self) -> None:
        self._cache.clear()

    def stats(self) -> Mapping[str, int]:
        return self._cache.stats()
