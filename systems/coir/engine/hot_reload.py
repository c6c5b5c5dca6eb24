"""Watches a game's assets and scripts. Each system follows `FilesSaved` for its own files."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from coir.core.protocols import FilesSaved
from coir.core.system import System
from coir.core.watcher import Watcher

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem


class HotReloadSystem(System):
    def start(self) -> None:
        self._watcher = _GameWatcher(self.engine)
        self._watcher.start()

    def stop(self) -> None:
        self._watcher.stop()


class _GameWatcher(Watcher):
    recursive = True

    def __init__(self, engine: EngineSystem) -> None:
        super().__init__("assets", engine.inbox)
        self._assets, self._project = engine.db.assets, engine.project

    def folders(self) -> list[Path]:
        return [*self._assets.paths, *([self._project.scripts] if self._project else [])]

    def notice(self, paths: list[Path]) -> None:
        if saved := tuple(dict.fromkeys(filter(_has_content, _files_in(paths)))):
            self._inbox.put(FilesSaved(saved))


def _files_in(paths: list[Path]) -> Iterator[Path]:
    """A folder that is moved into place brings no notice of its files."""
    for path in paths:
        yield path
        for folder, _, names in sorted(os.walk(path)):
            yield from (Path(folder, name) for name in sorted(names))


def _has_content(path: Path) -> bool:
    """An editor may delete or empty a file on its way to saving it."""
    with suppress(OSError):
        return path.is_file() and path.stat().st_size > 0
    return False
