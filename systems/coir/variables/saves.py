"""When and how the game's changes reach the user folder."""

from pathlib import Path
from time import monotonic

from coir.core.protocols import Log
from coir.platform.backups import DamagedError, backup_of, read_decoded, recover, write_with_backup
from coir.platform.storage import LOCK_TIMEOUT, Storage
from coir.variables.save_file import NewerFormatError, Saved, decode_saves, encode_saves

INTERVAL = 1.0
"""The least real time between two saves, in seconds. A change that comes later than this is saved at once."""


class SavedVariables:
    """Each save merges into the file as it then is, under a lock, so it keeps every key it did not change.

    A storage error is logged and never raised; the changes wait for the next try.
    """

    def __init__(self, storage: Storage, folder: Path | None, log: Log) -> None:
        self._storage = storage
        self.dirty = False
        self.count = 0
        self._path = folder / "variables.json" if folder else None
        self._log = log
        self._changes: dict[str, Saved | None] = {}
        self._outdated: dict[str, Saved] = {}
        self._not_before = 0.0
        self._failing = self._closed = False

    def load(self) -> dict[str, Saved]:
        if self._path is None:
            return {}
        saves: dict[str, Saved] | None = None
        try:
            for path in (self._path, backup_of(self._path)):
                try:
                    if (saves := read_decoded(self._storage, path, decode_saves)) is not None:
                        self.dirty |= path != self._path
                        break
                except (DamagedError, OSError) as error:
                    self._log.warning("saved variables cannot be read", file=path, reason=str(error))
                    self.dirty = True
        except NewerFormatError:
            self._stop_saving()
        self.flush()
        return saves or {}

    def put(self, key: str, saved: Saved | None) -> None:
        """None takes the key out of the file."""
        if self._path is not None:
            self._changes[key] = saved
            self.dirty = True
            if self._closed:
                self.flush()

    def discard_outdated(self, key: str, saved: Saved) -> None:
        """Takes the key out of the file, unless another copy of the game has changed it since."""
        if key in self._changes:
            self._changes[key] = None
        elif self._path is not None:
            self._outdated[key] = saved
            self.dirty = True

    def close(self) -> None:
        """No frame is left to wait for, so a later change is written at once."""
        self._closed = True
        self.flush()

    def flush_if_due(self) -> None:
        if monotonic() >= self._not_before:
            self.flush(timeout=0)

    def flush(self, timeout: float = LOCK_TIMEOUT) -> bool:
        """Writes the waiting changes. Returns whether none is left."""
        if not self.dirty or self._path is None:
            return True
        try:
            with self._storage.lock(self._path.with_suffix(".lock"), timeout):
                self._merge(self._path)
        except NewerFormatError:
            self._stop_saving()
            return False
        except OSError as error:
            if timeout or not isinstance(error, TimeoutError):
                self._note_failure(error)
            return False
        if self._failing:
            self._log.info("variables are being saved again", file=self._path)
        self._changes.clear()
        self._outdated.clear()
        self.dirty = self._failing = False
        self.count += 1
        self._not_before = monotonic() + INTERVAL
        return True

    def _merge(self, path: Path) -> None:
        saves = recover(self._storage, path, decode_saves, self._log, "saved variables were") or {}
        for key, outdated in self._outdated.items():
            if saves.get(key) == outdated:
                del saves[key]
        for key, saved in self._changes.items():
            if saved is None:
                saves.pop(key, None)
            else:
                saves[key] = saved
        write_with_backup(self._storage, path, encode_saves(saves))

    def _note_failure(self, error: OSError) -> None:
        if not self._failing:
            self._log.error("variables cannot be saved; will keep trying", file=self._path, reason=str(error))
        self._failing = True
        self._not_before = monotonic() + INTERVAL

    def _stop_saving(self) -> None:
        message = "a newer version wrote the saved variables; they are left alone and this run saves nothing"
        self._log.warning(message, file=self._path)
        self._path = None
        self._changes.clear()
        self.dirty = False
