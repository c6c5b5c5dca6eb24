"""Notices edits to the config folder. The thread reads no XML and calls no game code."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from coir.core.errors import ConfigError
from coir.core.inbox import Inbox
from coir.variables.folder import config_files

START_DELAY = 0.25
"""Seconds before watchfiles is imported, so that the first frame does not wait for it."""
SETTLE = 0.3
"""Seconds that an editor gets to put back a file that it has emptied or moved away."""

Stamps = dict[Path, tuple[int, int]]


@dataclass(frozen=True, slots=True)
class ConfigEdited:
    """A file in the config folder was saved, added or deleted."""


@dataclass(frozen=True, slots=True)
class WatchFailed:
    reason: str


class FolderWatcher:
    """Make this before reading the folder: it then misses no edit, however late its thread begins."""

    def __init__(self, folder: Path, inbox: Inbox) -> None:
        self._folder = folder
        self._inbox = inbox
        self._seen = self._stamps()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="coir-config", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopping.wait(START_DELAY):
            try:
                if self._folder.is_dir():
                    self._watch()
            except FileNotFoundError:
                continue
            except (OSError, RuntimeError) as error:
                self._inbox.put(WatchFailed(str(error)))
                return

    def _watch(self) -> None:
        from watchfiles import watch

        # The time-outs catch what no notice tells of: an early edit, a linked file, a replaced folder.
        for changes in watch(
            self._folder,
            watch_filter=lambda _, path: path.lower().endswith(".xml"),
            step=30,
            debounce=300,
            rust_timeout=300,
            yield_on_timeout=True,
            recursive=False,
            stop_event=self._stopping,
        ):
            stamps = self._stamps()
            if changes or stamps != self._seen:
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
