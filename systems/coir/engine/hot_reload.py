"""Watches a game's assets and scripts. Each system follows `FilesSaved` for its own files."""

from collections.abc import Callable, Iterable
from pathlib import Path

from coir.core.inbox import Inbox
from coir.core.system import System
from coir.platform.watching import Watching


class HotReloadSystem(System):
    def __init__(self, watching: Watching, folders: Callable[[], Iterable[Path]], inbox: Inbox) -> None:
        self._watcher = watching.tree_watcher(folders, inbox)

    def start(self) -> None:
        self._watcher.start()

    def stop(self) -> None:
        self._watcher.stop()
