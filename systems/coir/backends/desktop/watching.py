"""The file-watching port, with `watchfiles` on a thread that reads no file."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from time import time
from typing import ClassVar

from coir.core.errors import ConfigError
from coir.core.inbox import Inbox
from coir.core.protocols import FilesSaved
from coir.platform.watching import ConfigEdited, Watcher, WatchFailed
from coir.variables.folder import config_files

START_DELAY = 0.25
"""Seconds before watchfiles is imported, so that the first frame does not wait for it."""
FILE_CLOCK_TICK = 0.016
"""Seconds by which a file's time can lag behind the clock."""
EDITOR_DELAY = 0.3
"""Seconds that an editor gets to put back a config file that it has emptied or moved away."""


class ThreadWatching:
    def config_watcher(self, folder: Path, inbox: Inbox) -> Watcher:
        return _ConfigWatcher(folder, inbox)

    def tree_watcher(self, folders: Callable[[], Iterable[Path]], inbox: Inbox) -> Watcher:
        return _TreeWatcher("assets", folders, inbox)


class _ThreadWatcher:
    recursive: ClassVar[bool]

    def __init__(self, name: str, folders: Callable[[], Iterable[Path]], inbox: Inbox) -> None:
        self._folders, self._inbox = folders, inbox
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"coir-{name}", daemon=True)

    def notice(self, paths: list[Path]) -> None:
        """Is given the files and folders that have just changed, or an empty list a few times a second."""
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
        return {folder: folder.stat().st_ino for folder in self._folders() if folder.is_dir()}


class _TreeWatcher(_ThreadWatcher):
    recursive = True

    def notice(self, paths: list[Path]) -> None:
        if saved := tuple(dict.fromkeys(filter(_has_content, _files_in(paths)))):
            self._inbox.put(FilesSaved(saved))


class _ConfigWatcher(_ThreadWatcher):
    recursive = False

    def __init__(self, folder: Path, inbox: Inbox) -> None:
        super().__init__("config", lambda: [folder], inbox)
        self._folder = folder
        self._seen = self._sizes_and_times()

    def notice(self, paths: list[Path]) -> None:
        # Sizes and times catch what watchfiles misses: an early edit, a linked file, a replaced folder.
        files = self._sizes_and_times()
        if files != self._seen or any(path.suffix.lower() == ".xml" for path in paths):
            if self._seen.keys() - files.keys() or any(size == 0 for size, _ in files.values()):
                self._stopping.wait(EDITOR_DELAY)
            self._seen = self._sizes_and_times()
            self._inbox.put(ConfigEdited())

    def _sizes_and_times(self) -> dict[Path, tuple[int, int]]:
        files = {}
        with suppress(ConfigError):
            for path in config_files(self._folder):
                with suppress(OSError):
                    status = path.stat()
                    files[path] = status.st_size, status.st_mtime_ns
        return files


def _files_in(paths: list[Path]) -> Iterator[Path]:
    """Each path, and the files under it: a folder that is moved into place is reported without its files."""
    for path in paths:
        yield path
        for folder, _, names in sorted(os.walk(path)):
            yield from (Path(folder, name) for name in sorted(names))


def _has_content(path: Path) -> bool:
    """An editor may delete or empty a file on its way to saving it."""
    with suppress(OSError):
        return path.is_file() and path.stat().st_size > 0
    return False


def _edited_since(since: float, folders: Iterable[Path]) -> Iterator[Path]:
    """The files that were written or moved into place. One that is dated in the future does not count."""
    for top in folders:
        for folder, _, names in os.walk(top):
            for name in names:
                with suppress(OSError):
                    status = (path := Path(folder, name)).stat()
                    if any(since <= when <= time() for when in (status.st_mtime, status.st_ctime)):
                        yield path
