"""Notices edits to the config folder."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from coir.core.errors import ConfigError
from coir.core.inbox import Inbox
from coir.core.watcher import Watcher
from coir.variables.folder import config_files

SETTLE = 0.3
"""Seconds that an editor gets to put back a file that it has emptied or moved away."""

Stamps = dict[Path, tuple[int, int]]


@dataclass(frozen=True, slots=True)
class ConfigEdited:
    """A file in the config folder was saved, added or deleted."""


class ConfigWatcher(Watcher):
    """Make this before reading the folder: it then misses no edit, however late its thread begins."""

    recursive = False

    def __init__(self, folder: Path, inbox: Inbox) -> None:
        super().__init__("config", inbox)
        self._folder = folder
        self._seen = self._stamps()

    def folders(self) -> list[Path]:
        return [self._folder]

    def notice(self, paths: list[Path]) -> None:
        # The stamps catch what no notice tells of: an early edit, a linked file, a replaced folder.
        stamps = self._stamps()
        if stamps != self._seen or any(path.suffix.lower() == ".xml" for path in paths):
            if self._seen.keys() - stamps.keys() or any(size == 0 for size, _ in stamps.values()):
                self._stopping.wait(SETTLE)
            self._seen = self._stamps()
            self._inbox.put(ConfigEdited())

    def _stamps(self) -> Stamps:
        stamps: Stamps = {}
        with suppress(ConfigError):
            for path in config_files(self._folder):
                with suppress(OSError):
                    status = path.stat()
                    stamps[path] = status.st_size, status.st_mtime_ns
        return stamps
