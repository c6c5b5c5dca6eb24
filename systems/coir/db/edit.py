"""The set of saved files that hot reload passes to each manager."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from coir.db.sources.assets import unmarked

if TYPE_CHECKING:
    from coir.db.managers.base import Manager
    from coir.db.system import DBSystem
    from coir.render.image import Image


class Edit:
    """An asset that one manager reloads counts as edited for the managers that come after it."""

    def __init__(self, db: DBSystem, paths: Iterable[Path]) -> None:
        self.paths = [path.absolute() for path in paths]
        self.images: dict[Image, Image] = {}
        """Each image that has new pixels, with a copy of it as it was."""
        self._db = db
        self._reached: list[Manager] = []
        self._names = {_plain(str(path)) for path in self.paths}
        for folder in db.assets.paths:
            inside = (path.relative_to(folder) for path in self.paths if path.is_relative_to(folder))
            self._names.update(_plain(str(name)) for name in inside)

    def touches(self, names: Iterable[str]) -> bool:
        """Whether any of these assets, or a variant of one, has changed."""
        return any(_plain(str(name)) in self._names for name in names)

    def include(self, name: str) -> None:
        self._names.add(_plain(str(name)))

    def apply_to(self, manager: Manager) -> None:
        """Calls `manager.reload` once at most, so a manager can first reload those that it depends on."""
        if manager not in self._reached:
            self._reached.append(manager)
            with self._db.faults.recorded("reloading"):
                manager.reload(self)


def _plain(name: str) -> str:
    return unmarked(posixpath.normpath(name.replace("\\", "/")))
