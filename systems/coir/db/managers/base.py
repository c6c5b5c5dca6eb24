"""The contract between DBSystem and a manager."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, cast

from coir.core.cache import CountedCache
from coir.core.lifetime import Owner
from coir.db.sources.assets import Assets

if TYPE_CHECKING:
    from coir.db.edit import Edit
    from coir.db.system import DBSystem

T = TypeVar("T")
Gradual = Generator[int, None, T]
"""Work that is spread over frames. It yields the number of bytes that it has just uploaded."""


def run_to_end(work: Gradual[T]) -> T:
    try:
        while True:
            next(work)
    except StopIteration as stop:
        result: T = stop.value
        return result


class Manager:
    """Looks after one kind of data. An engine has one instance. Every method is optional."""

    assets: Assets
    db: DBSystem
    """Both are set before `start`."""

    def start(self) -> None:
        """Runs when the manager is added, or first asked for."""

    def update(self, dt: float) -> None:
        """Runs once a frame."""

    def reload(self, edit: Edit) -> None:
        """Runs when files have been saved. `edit.touches(names)` tells whether they are yours."""

    def stop(self) -> None:
        """Runs when the engine closes, newest manager first."""

    def stats(self) -> Mapping[str, int]:
        return {"items": 0, "references": 0, "bytes": 0}

    def listing(self) -> Iterable[tuple[str, int, int]]:
        """Each item's name, references and bytes, for the debugger."""
        return ()


class ResourceManager(Manager, Generic[T]):
    """Loads by name, once, and counts references.

    A subclass overrides `load`. For background loading it overrides `read` instead, which a group runs as a
    job, and also `make` if the item is more than the data that was read.
    """

    unused_bytes: ClassVar[int] = 0
    """How many bytes of unreferenced items are kept, in case they are wanted again."""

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

    @contextmanager
    def holding(self, name: str) -> Iterator[T]:
        item = self.acquire(name)
        try:
            yield item
        finally:
            self.release(name)

    def adopt(self, name: str, item: T) -> T:
        """Acquires an item that the caller made. If `name` was loaded meanwhile, that item wins."""
        return self._cache.adopt(name, item)

    def acquire_gradually(self, name: str, data: Any) -> Gradual[T]:
        """Makes and acquires an item from what `read` returned. It is cached only once it is complete."""
        if name in self:
            return self.acquire(name)
        return self.adopt(name, (yield from self.make_gradually(name, data)))

    def keep_unused(self, megabytes: float) -> None:
        self._cache.set_budget(int(megabytes * 2**20))

    def __contains__(self, name: object) -> bool:
        """Whether it is in memory."""
        return name in self._cache

    def load(self, name: str) -> T:
        return self.make(name, self.read(name))

    def read(self, name: str) -> Any:
        """The file as plain data. It may run on any thread, so it touches nothing but `assets`."""

    def needs(self, data: Any) -> Iterable[str]:
        """The assets that `data` refers to, which a group loads first. It may run on any thread."""
        return ()

    def make(self, name: str, data: Any) -> T:
        """The item, from what `read` returned: by default, just that. It runs on the main thread."""
        if type(self).load is not ResourceManager.load:
            return self.load(name)
        if type(self).read is ResourceManager.read:
            raise NotImplementedError(f"{type(self).__name__} needs load() or read()")
        return cast(T, data)

    def make_gradually(self, name: str, data: Any) -> Gradual[T]:
        """What a group calls in place of `make`, for items that take more than a frame."""
        yield 0
        return self.make(name, data)

    def unload(self, item: T) -> None:
        """Runs when the item leaves memory."""

    def weigh(self, item: T) -> int:
        """The item's size in bytes."""
        return 0

    def sources(self, name: str, item: T) -> Iterable[str]:
        """The names of the assets that the item must be reloaded for."""
        return (name,)

    def renew(self, name: str, item: T, edit: Edit) -> None:
        """Updates an item that is in use after its files were saved. By default it is left as it is."""

    def reload(self, edit: Edit) -> None:
        for name in list(self._cache):
            if name in self and edit.touches(self.sources(name, item := self._cache[name])):
                self._cache.forget(name)
                edit.include(name)
                if name in self:
                    with self.db.faults.recorded(f"reloading {name}"):
                        self.renew(name, item, edit)

    def stop(self) -> None:
        self._cache.clear()

    def stats(self) -> Mapping[str, int]:
        return self._cache.stats()

    def listing(self) -> Iterable[tuple[str, int, int]]:
        return self._cache.listing()


class PixelManager(ResourceManager[T]):
    """A manager whose budget for unused items is `app.unused_image_mb`."""

    def start(self) -> None:
        self._watches = Owner()
        self.db.variables.follow("app.unused_image_mb", float, self.keep_unused, owner=self._watches)

    def stop(self) -> None:
        """Unloads the unused items only, since images and texts still have to release the others."""
        self._watches.cancel_owned()
        self.keep_unused(0)
