"""Starts, updates and stops the managers."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import TypeVar, cast

from coir.core.errors import UsageError
from coir.core.faults import Faults
from coir.core.system import System, snake_case
from coir.db.assets import Assets
from coir.db.manager import Manager

M = TypeVar("M", bound=Manager)


class DBSystem(System):
    name = "db"
    requires = ("variables",)
    runs_while_paused = True

    def __init__(self, assets: Assets, faults: Faults) -> None:
        self.assets = assets
        self._faults = faults
        self._managers: dict[type[Manager], Manager] = {}
        self._updating: tuple[Manager, ...] = ()

    def get(self, kind: type[M]) -> M:
        """The engine's one manager of that class, made and started at the first call."""
        return cast(M, self._managers[kind]) if kind in self._managers else self.add(kind())

    def add(self, manager: M) -> M:
        """Starts a manager whose constructor needs arguments."""
        if type(manager) in self._managers:
            raise UsageError(f"There is already a {type(manager).__name__}", "Fetch it with db.get().")
        manager.assets = self.assets
        manager.start()
        self._managers[type(manager)] = manager
        if type(manager).update is not Manager.update:
            self._updating += (manager,)
        return manager

    def update(self, dt: float) -> None:
        for manager in self._updating:
            try:
                manager.update(dt)
            except Exception as error:
                self._faults.report(error, f"updating {type(manager).__name__}")

    def stop(self) -> None:
        with ExitStack() as stack:
            for manager in self._managers.values():
                stack.callback(manager.stop)
            self._managers, self._updating = {}, ()

    def stats(self) -> dict[str, Mapping[str, int]]:
        managers = self._managers.items()
        return {snake_case(kind.__name__.removesuffix("Manager")): m.stats() for kind, m in managers}
