"""Assets that load together in the background, and are held together."""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, wraps
from posixpath import splitext
from typing import TYPE_CHECKING, Any

from coir.core.awaiting import Awaited, Cancelled, check_callback
from coir.core.errors import AssetError, CoirError
from coir.core.lifetime import Handle, Owner, tie
from coir.core.observable import Model
from coir.db.kinds import AssetKind
from coir.db.managers.base import ResourceManager
from coir.db.managers.images import ImageManager, split_frame
from coir.db.sources.assets import unmarked

if TYPE_CHECKING:
    from coir.db.loader import Loader

LoadTask = Generator[Callable[[], Any] | int, Any, None]
"""Loads one asset.

It yields a function to run on a worker, and is sent the result; or it yields the number of bytes that it has
just uploaded.
"""


@dataclass(frozen=True, slots=True)
class LoadProgressed:
    group: AssetGroup
    name: str
    progress: float


@dataclass(frozen=True, slots=True)
class LoadFinished:
    """Each asset of the group has loaded, or is among its `failures`."""

    group: AssetGroup


class AssetGroup(Handle, Awaited):
    """Holds what it has loaded until it is cancelled, or its owner ends."""

    _suspendable = False

    def __init__(self, loader: Loader, wanted: tuple[str, ...], owner: Owner | None) -> None:
        self.failures: dict[str, Exception] = {}
        self._loader, self._db = loader, loader.db
        self._held: list[tuple[ResourceManager[Any], str]] = []
        self._names = names = self._expanded(wanted)
        self.status = Model(progress=0.0, loaded=0, total=len(names), failed=0, current="", done=False)
        """An observable model, for a loading screen to bind to."""
        self._tasks = {self._task(name, matched): name for name, matched in names.items()}
        loader.groups[self] = None
        super().__init__(owner)

    @property
    def done(self) -> bool:
        return bool(self.status.done)

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return float(self.status.progress)

    def then(self, callback: Callable[[AssetGroup], object]) -> AssetGroup:
        """Calls `callback(group)` when it is done, which may be now, and never after a cancel."""
        check_callback(callback)
        if self.done and self.alive:
            callback(self)
        else:
            self._db.events.on_target(self, LoadFinished, wraps(callback)(lambda _: callback(self)))
        return self

    def finish(self) -> None:
        """Loads the rest now."""
        self._loader.finish(self)

    def _when_over(self, callback: Callable[[], object], wait: Owner) -> None:
        if self.done:
            callback()
        tie(self._db.events.on_target(self, LoadFinished, lambda _: callback()), wait, suspends=False)
        super()._when_over(callback, wait)

    def _outcome(self) -> AssetGroup:
        if not self.done:
            raise Cancelled
        return self

    def _expanded(self, wanted: tuple[str, ...]) -> dict[str, bool]:
        """Expands folders and patterns. Each name maps to True if it was only matched, not asked for."""
        assets, names = self._db.assets, dict[str, bool]()
        for name in wanted:
            file = split_frame(name)[0]
            try:
                found = [] if assets.exists(file) else assets.names(file)
            except AssetError:
                found = []  # Its task fails with the same error.
            for each in found:
                names.setdefault(each, True)
            if not found:
                names[file] = False
        return names

    def _renewed(self, task: LoadTask) -> LoadTask:
        """Closes a task, and returns a new one that starts the same asset again."""
        name = self._tasks.pop(task)
        task.close()
        self._tasks[fresh := self._task(name, self._names[name])] = name
        return fresh

    def _task(self, name: str, matched: bool) -> LoadTask:
        if (images := self._db.get(ImageManager)).needs_no_file(name):
            images.acquire(name)
            self._held.append((images, name))
            return
        kind, name = yield partial(self._identified, name, matched)
        if kind and kind.manager:
            yield from self._load(kind, name, (name,))

    def _load(self, kind: AssetKind, name: str, chain: tuple[str, ...]) -> LoadTask:
        manager = self._db.resources(kind.name)
        if name in manager:
            manager.acquire(name)
        else:
            data, needs = yield partial(_read, manager, name)
            for need in needs:
                with suppress(CoirError):  # `make` raises the same error later, with more context.
                    needed, need = yield partial(self._identified, need, False)
                    if needed.manager and need not in chain:
                        yield from self._load(needed, need, (*chain, need))
            yield from manager.acquire_gradually(name, data)
        self._held.append((manager, name))

    def _identified(self, name: str, matched: bool) -> tuple[AssetKind | None, str]:
        """The kind of an asset, and the name to load it by. It runs on a worker.

        A file that only matched a folder or pattern has no kind if it is not an asset, is the texture of an
        atlas or a font, or is a variant that the screen does not need.
        """
        assets, kinds = self._db.assets, self._db.kinds
        if "#" in name and not assets.exists(name):
            return kinds["atlas"], split_frame(name)[0]
        path = assets.file_or_variant(name)
        kind = kinds.of(path)
        if not matched:
            if kind is None:
                raise AssetError("This kind of file is unknown", "Add it with db.kinds.add().", path=path)
            return kind, name
        if kind and kind.name == "table" and path.suffix.lower() in (".json", ".xml", ".plist"):
            # Outside tables/ it is more likely a tileset, a theme or an editor's own file.
            return kind if "tables" in name.split("/")[:-1] else None, name
        if kind and kind.name == "image":
            stem = splitext(name)[0].removesuffix(".pvr")
            atlases = filter(assets.exists, (f"{stem}.plist", f"{stem}.json"))
            if assets.exists(f"{stem}.fnt") or any(kinds["atlas"].claims(assets.file(a)) for a in atlases):
                return None, name
        if kind and kind.name in ("image", "atlas", "font"):
            return kind if assets.variant(plain := unmarked(name))[0] == name else None, plain
        return kind, name

    def _ended(self, task: LoadTask, error: Exception | None) -> None:
        name, status = self._tasks.pop(task), self.status
        if error is not None:
            self.failures[name] = error
        loaded = status.total - len(self._tasks)
        status.current, status.failed, status.loaded = name, len(self.failures), loaded
        status.progress = loaded / status.total
        self._announce(LoadProgressed(self, name, status.progress))
        if error is not None:
            self._db.faults.report(error, f"loading {name}")

    def _conclude(self) -> None:
        if self.alive and not self._tasks and not self.done:
            self.status.progress, self.status.done = 1.0, True
            self._announce(LoadFinished(self))

    def _announce(self, event: object) -> None:
        if self.alive:
            self._db.events.emit_to(self, event)
        if self.alive:
            self._db.events.emit(event)

    def _release(self) -> None:
        self._loader.forget(self)
        self._let_go()

    def _let_go(self) -> None:
        while self._held:
            manager, name = self._held.pop()
            manager.release(name)


def _read(manager: ResourceManager[Any], name: str) -> tuple[Any, list[str]]:
    data = manager.read(name)
    return data, list(manager.needs(data))
