"""The storage port: where saves, saved variables, logs and crash reports are kept."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from io import BytesIO
from pathlib import Path
from typing import Protocol

LOCK_TIMEOUT = 2.0
"""Seconds that a save which cannot be put off waits for another copy of the game to finish its own."""


class OpenFile(Protocol):
    def read(self, size: int, /) -> bytes: ...
    def write(self, data: bytes, /) -> int: ...
    def seek(self, offset: int, whence: int = ..., /) -> int: ...
    def seekable(self) -> bool: ...
    def close(self) -> None: ...


class Storage(Protocol):
    """Files by path. A failure raises an OSError, and a missing file a FileNotFoundError.

    A folder is made by the first file that is written in it.
    """

    def user_folder(self, app_id: str, game: Path, title: str) -> Path:
        """The folder for the player's files. With no `app_id`, the game's folder and title identify it."""

    def read(self, path: Path) -> bytes: ...

    def open(self, path: Path) -> OpenFile:
        """For reading a part of a file."""

    def write(self, path: Path, data: bytes, *, sync: bool = True, mode: int = 0o600) -> None:
        """Replaces the file atomically: a reader finds the old bytes or the new, never a part.

        With `sync`, the bytes outlast a power cut. `mode` gives the permissions, where there are any.
        """

    def open_for_appending(self, path: Path) -> OpenFile:
        """Each write goes whole to the end of the file, unbuffered, even after a rename. It reads too."""

    def size(self, path: Path) -> int: ...

    def exists(self, path: Path) -> bool: ...

    def names(self, folder: Path) -> list[str]:
        """The files and folders in it, sorted. A folder that is missing or forbidden has none."""

    def rename(self, path: Path, target: Path, *, wait: bool = True) -> None:
        """Renames a file, replacing `target`. With `wait`, another program gets a moment to close it."""

    def delete(self, path: Path) -> None:
        """Deletes a file, if there is one."""

    def delete_folder(self, folder: Path) -> None:
        """Deletes as much of it as can be deleted, and never raises."""

    def lock(self, path: Path, timeout: float = LOCK_TIMEOUT) -> AbstractContextManager[None]:
        """Keeps out all others who lock `path`, such as other copies of the game. Raises TimeoutError."""


class MemoryStorage:
    """The null storage. Its files last as long as it does, so two engines in a row can share them."""

    def __init__(self) -> None:
        self._files: dict[Path, bytearray] = {}
        self._locks: set[Path] = set()

    def user_folder(self, app_id: str, game: Path, title: str) -> Path:
        return Path("/user", app_id or game.name)

    def read(self, path: Path) -> bytes:
        return bytes(self._content(path))

    def open(self, path: Path) -> OpenFile:
        return BytesIO(self._content(path))

    def write(self, path: Path, data: bytes, *, sync: bool = True, mode: int = 0o600) -> None:
        self._files[path] = bytearray(data)

    def open_for_appending(self, path: Path) -> OpenFile:
        return _Appender(self._files.setdefault(path, bytearray()))

    def size(self, path: Path) -> int:
        return len(self._content(path))

    def exists(self, path: Path) -> bool:
        return path in self._files or bool(self._files_in(path))

    def names(self, folder: Path) -> list[str]:
        return sorted({path.relative_to(folder).parts[0] for path in self._files_in(folder)})

    def rename(self, path: Path, target: Path, *, wait: bool = True) -> None:
        content = self._content(path)
        del self._files[path]
        self._files[target] = content

    def delete(self, path: Path) -> None:
        self._files.pop(path, None)

    def delete_folder(self, folder: Path) -> None:
        for path in self._files_in(folder):
            del self._files[path]

    @contextmanager
    def lock(self, path: Path, timeout: float = LOCK_TIMEOUT) -> Iterator[None]:
        if path in self._locks:  # Its holder is on this thread, so waiting would not help.
            raise TimeoutError(errno.ETIMEDOUT, "The lock is held", str(path))
        self._locks.add(path)
        try:
            yield
        finally:
            self._locks.remove(path)

    def _content(self, path: Path) -> bytearray:
        if path not in self._files:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
        return self._files[path]

    def _files_in(self, folder: Path) -> list[Path]:
        return [path for path in self._files if folder in path.parents]


class _Appender:
    def __init__(self, content: bytearray) -> None:
        self._content, self._position = content, len(content)

    def read(self, size: int, /) -> bytes:
        data = bytes(self._content[self._position : self._position + size])
        self._position += len(data)
        return data

    def write(self, data: bytes, /) -> int:
        self._content += data
        self._position = len(self._content)
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        self._position = offset + (0, self._position, len(self._content))[whence]
        return self._position

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        pass
