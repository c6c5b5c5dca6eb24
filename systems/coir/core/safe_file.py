"""A player's file that outlasts crashes, full disks and other copies of the game."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from coir.core.protocols import Log

T = TypeVar("T")

PATIENCE = 2.0
"""How long a save that cannot be put off waits for another copy of the game to finish its own."""


class DamagedError(Exception):
    """What a reader raises for bytes that are not a whole file of its format."""


def backup_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.bak")


@contextmanager
def locked(lock: Path, patience: float = PATIENCE) -> Iterator[None]:
    """Makes the folder and takes its turn among processes. Raises TimeoutError, or another OSError."""
    from filelock import FileLock

    lock.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock).acquire(patience, poll_interval=0.005):
        yield


def write_with_backup(path: Path, data: bytes) -> None:
    """A reader finds the old bytes or the new, never a part. Hold the lock."""
    write_whole(path, data)
    with suppress(OSError):  # The file itself is safe, and the next write renews the backup.
        write_whole(backup_of(path), data, sync=False)


def recover(main: Path, read: Callable[[Path], T | None], log: Log, what: str) -> T | None:
    """What the file holds, or else its backup. Either is set aside if it is damaged. Hold the lock.

    `read` gives None for a missing file. `what` begins a log message, as in "saved variables were".
    """
    lost = False
    for path in (main, backup_of(main)):
        try:
            content = read(path)
        except DamagedError:
            log.warning("a damaged file was set aside", file=_set_aside(path))
            lost = True
            continue
        if content is not None:
            if path != main:
                log.warning(f"{what} restored from the backup", file=path)
            return content
    if lost:
        log.error(f"{what} lost: there is no good backup", file=main)
    return None


def write_whole(path: Path, data: bytes, *, sync: bool = True, mode: int = 0o600) -> None:
    draft = path.with_name(f"{path.name}.tmp")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    if sync:
        _sync_folder(path.parent)


def rename(path: Path, target: Path) -> None:
    """Windows refuses for as long as anyone has either open, as a virus scanner does with each new file."""
    for _ in range(10 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            path.replace(target)
            return
        time.sleep(0.02)
    path.replace(target)


def _sync_folder(folder: Path) -> None:
    """Makes a rename outlast a power cut. Windows cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _set_aside(path: Path) -> Path:
    """Renames a damaged file, never over an earlier one."""
    number = 1
    while (aside := path.with_name(f"{path.name}.damaged-{number}")).exists():
        number += 1
    rename(path, aside)
    return aside
