"""A log file that rotates by size, can be shared by two processes, and outlasts a full disk."""

import errno
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic

from coir.platform.storage import OpenFile, Storage

RECHECK_SECONDS = 1.0
"""Seconds between checks for a rotation by another process, and between tries after a failed write."""


class RotatingFile:
    """`all.log` is the newest, then `all.log.1`. It is created at the first line, and is unbuffered."""

    def __init__(
        self, storage: Storage, path: Path, max_bytes: int, count: int, warn: Callable[..., None]
    ) -> None:
        self._storage = storage
        self.path = path
        self.max_bytes = max_bytes
        self.count = count
        self.lost = 0
        self._warn = warn
        self._file: OpenFile | None = None
        self._size = 0
        self._recheck_at = 0.0
        self._lost_in_a_row = 0

    def write(self, line: str) -> None:
        data = f"{line}\n".encode()
        file = self._file
        due = monotonic() >= self._recheck_at
        if self._lost_in_a_row and not due:
            self._count_lost_line()
            return
        try:
            if due or file is None or self._size + len(data) > self.max_bytes:
                file = self._open_with_room(len(data))
            if file.write(data) != len(data):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except OSError as error:
            self.close()
            self._recheck_at = monotonic() + RECHECK_SECONDS
            self._count_lost_line()
            if self._lost_in_a_row == 1:
                self._warn(
                    "the log file cannot be written; will keep trying", file=self.path, reason=str(error)
                )
            return
        self._size += len(data)
        if self._lost_in_a_row:
            lost, self._lost_in_a_row = self._lost_in_a_row, 0
            self._warn("the log file is being written again", file=self.path, lines_lost=lost)

    def close(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            with suppress(OSError):
                file.close()

    def _count_lost_line(self) -> None:
        self.lost += 1
        self._lost_in_a_row += 1

    def _open_with_room(self, needed: int) -> OpenFile:
        """Opens by name again, since another process may have added to the file or rotated it."""
        self.close()
        self._recheck_at = monotonic() + RECHECK_SECONDS
        file = self._open()
        if self._size and self._size + needed > self.max_bytes:
            self.close()
            lock = self._storage.lock(self.path.parent.with_suffix(".lock"), timeout=0)
            # While another program holds the file or the lock, the file grows beyond its limit.
            with suppress(FileNotFoundError, PermissionError, TimeoutError), lock:
                if self._storage.size(self.path) >= self._size:  # Else another process has rotated it.
                    self._rotate()
            file = self._open()
        return file

    def _open(self) -> OpenFile:
        file = self._file = self._storage.open_for_appending(self.path)
        self._size = file.seek(0, os.SEEK_END) if file.seekable() else 0
        if self._size:
            file.seek(self._size - 1)
            if file.read(1) != b"\n":  # A full disk cut the last line short.
                self._size += file.write(b"\n")
        return file

    def _rotate(self) -> None:
        storage = self._storage
        # Windows refuses this while a viewer has the file open, and then no older file is deleted in vain.
        storage.rename(self.path, self.path, wait=False)
        numbered = re.compile(rf"{re.escape(self.path.name)}(?:\.(\d+))?")
        found = map(numbered.fullmatch, storage.names(self.path.parent))
        for age, name in sorted(((int(match[1] or 0), match[0]) for match in found if match), reverse=True):
            path = self.path.with_name(name)
            with suppress(FileNotFoundError):  # Another process got there first.
                if age + 1 >= self.count:
                    storage.delete(path)
                else:
                    storage.rename(path, Path(f"{self.path}.{age + 1}"), wait=False)
