"""Starts, updates and stops the managers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, TypeVar, overload

from coir.core.errors import UsageError
from coir.core.factory import Factory
from coir.core.faults import Faults
from coir.core.inbox import Inbox
from coir.core.lifetime import Owner
from coir.core.protocols import Log
from coir.core.system import System, snake_case
from coir.db.kinds import BUILT_IN, AssetKinds
from coir.db.managers.base import Manager, ResourceManager
from coir.db.sources.assets import Assets
from coir.events import EventSystem
from coir.platform.jobs import Jobs
from coir.render.atlas import Atlas
from coir.render.meshes import Meshes
from coir.variables import VariableSystem

if TYPE_CHECKING:
    from pathlib import Path

    from coir.db.groups import AssetGroup
    from coir.db.loader import Loader
    from coir.render.image import Image

Name = str | PathLike[str]
M = TypeVar("M", bound=Manager)


class DBSystem(System):
    name = "db"
    requires = ("variables",)
    runs_while_paused = True

    def __init__(
        self,
        assets: Assets,
        *,
        atlas: Atlas,
        meshes: Meshes,
        events: EventSystem,
        variables: VariableSystem,
        inbox: Inbox,
        jobs: Jobs,
        faults: Faults,
        log: Log,
        repeatable: bool,
    ) -> None:
        self.assets = assets
        self.kinds = AssetKinds()
        self.managers: Factory[Manager] = Factory("manager", base=Manager)
        """The classes that `get` knows by name."""
        for _, manager in BUILT_IN.values():
            if manager:
                self.managers.register(_short_name(manager.partition(":")[2]), f"coir.db.{manager}")
        self.atlas = atlas
        self.meshes = meshes
        self.events = events
        self.variables = variables
        self.inbox = inbox
        self.jobs = jobs
        self.faults = faults
        self.log = log
        self.repeatable = repeatable
        self._loader: Loader | None = None
        self._managers: dict[type[Manager], Manager] = {}
        self._starting: list[type[Manager]] = []
        self._updating: tuple[Manager, ...] = ()

    @overload
    def get(self, kind: type[M]) -> M: ...
    @overload
    def get(self, kind: str) -> Any: ...
    def get(self, kind: Any) -> Any:
        """The engine's one manager of that class or name, made and started at the first call."""
        if isinstance(kind, str):
            kind = self.managers.maker(kind)
        return self._managers[kind] if kind in self._managers else self.add(kind())

    def load(self, *wanted: Name | Iterable[Name], owner: Owner | None = None) -> AssetGroup:
        """Loads files, folders and patterns in the background, and holds them until the group ends."""
        from coir.db.loader import Loader

        lists = ([each] if isinstance(each, str | PathLike) else each for each in wanted)
        self._loader = self.get(Loader)
        return self._loader.begin(tuple(fspath(name) for names in lists for name in names), owner)

    def resources(self, kind: str) -> ResourceManager[Any]:
        """The manager of a kind of asset, such as "image"."""
        if (manager := self.kinds[kind].manager) is None:
            raise UsageError(f"Assets of the kind {kind!r} have no manager", "Give its AssetKind one.")
        return self.get(manager)

    def add(self, manager: M) -> M:
        """Starts a manager whose constructor needs arguments."""
        if type(manager) in self._managers:
            raise UsageError(f"There is already a {type(manager).__name__}", "Fetch it with db.get().")
        if type(manager) in self._starting:
            cycle = " -> ".join(kind.__name__ for kind in (*self._starting, type(manager)))
            raise UsageError(f"These managers start each other: {cycle}", "Fetch one of them after start().")
        manager.assets, manager.db = self.assets, self
        self._starting.append(type(manager))
        try:
            manager.start()
        finally:
            self._starting.pop()
        self._managers[type(manager)] = manager
        if type(manager).update is not Manager.update:
            self._updating += (manager,)
        return manager

    def reload(self, paths: Iterable[Path]) -> Mapping[Image, Image]:
        """Has each manager reload the saved files. Returns each changed image with its earlier version."""
        from coir.db.edit import Edit

        edit = Edit(self, paths)
        for manager in list(self._managers.values()):
            edit.apply_to(manager)
        return edit.images

    def update(self, dt: float) -> None:
        for manager in self._updating:
            try:
                manager.update(dt)
            except Exception as error:
                self.faults.report(error, f"updating {type(manager).__name__}")

    def stop(self) -> None:
        with ExitStack() as stack:
            stack.callback(self.assets.close)
            stack.callback(self._managers.clear)  # Last, so that a `stop` can still fetch an older manager.
            for manager in self._managers.values():
                stack.callback(manager.stop)
            self._updating = ()
            if self._loader:
                self._loader.cancel_all()

    def stats(self) -> dict[str, Mapping[str, int]]:
        return {name: manager.stats() for name, manager in self.started.items()}

    @property
    def started(self) -> dict[str, Manager]:
        """The managers in use, by name."""
        return {_short_name(kind.__name__): manager for kind, manager in self._managers.items()}


def _short_name(class_name: str) -> str:
    return snake_case(class_name.removesuffix("Manager"))
