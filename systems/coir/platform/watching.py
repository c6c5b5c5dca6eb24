"""The file-watching port: notices edits to a game's files, and reports them through the inbox."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from coir.core.inbox import Inbox


@dataclass(frozen=True, slots=True)
class ConfigEdited:
    """A file in the config folder was saved, added or deleted."""


@dataclass(frozen=True, slots=True)
class WatchFailed:
    """A watcher has given up, so later edits are not noticed."""

    reason: str


class Watcher(Protocol):
    def start(self) -> None: ...
    def stop(self) -> None:
        """Nothing is reported after this returns."""


class Watching(Protocol):
    """A watcher follows folders that appear, disappear or are replaced, and calls no game code."""

    def config_watcher(self, folder: Path, inbox: Inbox) -> Watcher:
        """Reports `ConfigEdited`. It misses no edit that is made after this call, however late it starts."""

    def tree_watcher(self, folders: Callable[[], Iterable[Path]], inbox: Inbox) -> Watcher:
        """Reports `FilesSaved` for files at any depth. It misses no edit that is made after `start`."""


class NullWatching:
    """Notices nothing. It is also the watcher that it returns."""

    def config_watcher(self, folder: Path, inbox: Inbox) -> Watcher:
        return self

    def tree_watcher(self, folders: Callable[[], Iterable[Path]], inbox: Inbox) -> Watcher:
        return self

    def start(self) -> None:
        pass

    def stop(self) -> None:
        pass
