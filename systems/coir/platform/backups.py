"""A player's file with a backup beside it, on any storage. It outlasts crashes, damage and full disks."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

from coir.core.protocols import Log
from coir.platform.storage import Storage

T = TypeVar("T")


class DamagedError(Exception):
    """What a decoder raises for bytes that are not a whole file of its format."""


def backup_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.bak")


def read_decoded(storage: Storage, path: Path, decode: Callable[[bytes], T]) -> T | None:
    """`decode` of the file's bytes, or None if there is no such file."""
    try:
        content = storage.read(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return decode(content)


def write_with_backup(storage: Storage, path: Path, data: bytes) -> None:
    """Writes the file and then its backup. The caller holds the lock."""
    storage.write(path, data)
    with suppress(OSError):  # The file itself is safe, and the next write renews the backup.
        storage.write(backup_of(path), data, sync=False)


def recover(storage: Storage, main: Path, decode: Callable[[bytes], T], log: Log, what: str) -> T | None:
    """What the file holds, or else its backup. Either is renamed if it is damaged. The caller holds the lock.

    `what` begins a log message, as in "saved variables were".
    """
    lost = False
    for path in (main, backup_of(main)):
        try:
            content = read_decoded(storage, path, decode)
        except DamagedError:
            log.warning("a damaged file was set aside", file=_set_aside(storage, path))
            lost = True
            continue
        if content is not None:
            if path != main:
                log.warning(f"{what} restored from the backup", file=path)
            return content
    if lost:
        log.error(f"{what} lost: there is no good backup", file=main)
    return None


def _set_aside(storage: Storage, path: Path) -> Path:
    """Renames a damaged file, never over an earlier one."""
    numbered = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    target = next(each for each in numbered if not storage.exists(each))
    storage.rename(path, target)
    return target
