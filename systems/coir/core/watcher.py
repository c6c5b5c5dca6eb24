"""Notices edits to folders, on a thread that reads no file and calls no game code."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import time
from typing import ClassVar

from coir.core.inbox import Inbox

START_DELAY = 0.25
"""Seconds before watchfiles is imported, so that the first frame does not wait for it."""
FILE_CLOCK_TICK = 0.016
"""Seconds by which a file's time can lag behind the clock."""


@dataclass(frozen=True, slots=True)
class WatchFailed:
    reason: str


class Watcher:
    """Follows folders that come, go or are replaced. A recursive one misses no edit after `start`."""

    recursive: ClassVar[bool]

    def __init__(self, name: str, inbox: Inbox) -> None:
        self._inbox = inbox
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"coir-{name}", daemon=True)

    def folders(self) -> Iterable[Path]:
        raise NotImplementedError

    def notice(self, paths: list[Path]) -> None:
        """Is given the files and folders that have just changed, or a few times a second an empty list."""
        raise NotImplementedError

    def start(self) -> None:
        self._unwatched_since = time()
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        watched: dict[Path, int] | None = None
        while not self._stopping.wait(START_DELAY):
            try:
                folders = self._existing()
                before = folders if watched is None else watched
                new = [path for path, inode in folders.items() if inode != before.get(path)]
                watched = folders
                if folders:
                    self._watch(folders, new)
            except FileNotFoundError:
                continue
            except (OSError, RuntimeError) as error:
                self._inbox.put(WatchFailed(str(error)))
                return

    def _watch(self, folders: dict[Path, int], new: list[Path]) -> None:
        from watchfiles import watch

        is_first = True
        for changes in watch(
            *folders,
            step=30,
            debounce=300,
            rust_timeout=300,
            yield_on_timeout=True,
            recursive=self.recursive,
            stop_event=self._stopping,
            ignore_permission_denied=True,
        ):
            if is_first and self.recursive:
                new += _edited_since(self._unwatched_since - FILE_CLOCK_TICK, folders)
            self._unwatched_since = time()
            self.notice(sorted({*new, *(Path(path) for _, path in changes)}))
            new, is_first = [], False
            if self._existing() != folders:
                return

    def _existing(self) -> dict[Path, int]:
        return {folder: folder.stat().st_ino for folder in self.folders() if folder.is_dir()}


def _edited_since(since: float, folders: Iterable[Path]) -> Iterator[Path]:
    """The files that were written or moved into place. One that is dated in the future does not count."""
    for top in folders:
        for folder, _, names in os.walk(top):
            for name in names:
                with suppress(OSError):
                    status = (path := Path(folder, name)).stat()
                    if any(since <= when <= time() for when in (status.st_mtime, status.st_ctime)):
                        yield path
