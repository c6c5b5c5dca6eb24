"""The storage port on the file system."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coir.backends.desktop.appending import open_for_appending
from coir.backends.desktop.services import default_user_dir
from coir.platform.storage import LOCK_TIMEOUT, OpenFile


class FileStorage:
    def user_folder(self, app_id: str, game: Path, title: str) -> Path:
        if app_id:
            return default_user_dir(app_id)
        from coir.backends.desktop.user_folder import claim_user_folder

        return claim_user_folder(game, title, default_user_dir(game.name))

    def read(self, path: Path) -> bytes:
        return path.read_bytes()

    def open(self, path: Path) -> OpenFile:
        return path.open("rb")

    def write(self, path: Path, data: bytes, *, sync: bool = True, mode: int = 0o600) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary = path.with_name(f"{path.name}.tmp")
        try:
            with open(temporary, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                if sync:
                    file.flush()
                    os.fsync(file.fileno())
            self.rename(temporary, path)
        finally:
            temporary.unlink(missing_ok=True)
        if sync:
            _sync_folder(path.parent)

    def open_for_appending(self, path: Path) -> OpenFile:
        path.parent.mkdir(parents=True, exist_ok=True)
        return open_for_appending(path)

    def size(self, path: Path) -> int:
        return path.stat().st_size

    def exists(self, path: Path) -> bool:
        return path.exists()

    def names(self, folder: Path) -> list[str]:
        try:
            return sorted(path.name for path in folder.iterdir())
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return []

    def rename(self, path: Path, target: Path, *, wait: bool = True) -> None:
        """Windows refuses while either file is open, and a virus scanner opens each new file briefly."""
        for _ in range(10 if wait and sys.platform == "win32" else 0):
            with suppress(PermissionError):
                path.replace(target)
                return
            time.sleep(0.02)
        path.replace(target)

    def delete(self, path: Path) -> None:
        path.unlink(missing_ok=True)

    def delete_folder(self, folder: Path) -> None:
        import shutil

        shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def lock(self, path: Path, timeout: float = LOCK_TIMEOUT) -> Iterator[None]:
        from filelock import FileLock

        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path).acquire(timeout, poll_interval=0.005):
            yield


def _sync_folder(folder: Path) -> None:
    """Makes a rename outlast a power cut. Windows cannot open a folder, so there it does nothing."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
