"""The files of the save slots."""

import fnmatch
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from coir.core.errors import SaveError
from coir.core.protocols import Log
from coir.formats.saves.save import Save, SaveHeader, decode_save, encode_save, read_index
from coir.platform.backups import DamagedError, backup_of, read_decoded, recover, write_with_backup
from coir.platform.storage import Storage

SAVES_FOLDER = "saves"


class SaveFolder:
    def __init__(self, storage: Storage, user_dir: Path, log: Log) -> None:
        self.path = user_dir / SAVES_FOLDER
        self._storage, self._log = storage, log

    def file_for(self, name: str) -> Path:
        """The slot's file. Whatever `name` holds, that is in the folder, legal everywhere and unique."""
        hint = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:24] or "slot"
        return self.path / f"{hint}-{sha256(name.encode()).hexdigest()[:16]}.save"

    def files(self) -> list[Path]:
        """Each slot's own file, even where only its backup is left."""
        names = {name.removesuffix(".bak") for name in self._storage.names(self.path)}
        return sorted(self.path / name for name in fnmatch.filter(names, "[!.]*.save"))

    def read(self, file: Path) -> SaveHeader | None:
        """Needs no lock and no right to write, unless the file has to be recovered."""
        try:
            with suppress(DamagedError):
                save = read_decoded(self._storage, file, decode_save)
                if save is not None or not self._storage.exists(backup_of(file)):
                    return save
            with suppress(SaveError), self.lock(file):
                return self.recover(file)
            return self.read_file_or_backup(file)
        except OSError as error:
            cause = f"The save cannot be read ({error.strerror})"
            raise SaveError(cause, "Check its permissions.", path=file) from None

    def read_header(self, file: Path) -> SaveHeader | None:
        """Like `read`, but it reads only the file's index if that is good."""
        with suppress(OSError), closing(self._storage.open(file)) as opened:
            if index := read_index(opened):
                return index
        return self.read(file)

    def read_file_or_backup(self, file: Path) -> SaveHeader | None:
        """Changes nothing, and so needs no lock."""
        for path in (file, backup_of(file)):
            try:
                if (save := read_decoded(self._storage, path, decode_save)) is not None:
                    return save
            except DamagedError:
                self._log.warning("a damaged save cannot be set aside, and is passed over", file=path)
        return None

    @contextmanager
    def lock(self, file: Path) -> Iterator[None]:
        """Keeps other copies of the game out while `file` is changed. An OSError becomes a SaveError."""
        try:
            with self._storage.lock(self.path / "saves.lock"):
                yield
        except TimeoutError:
            raise SaveError("Another copy of the game is busy saving", "Try again.", path=file) from None
        except OSError as error:
            remedy = "What was saved before is safe. Free some space, or check the folder's permissions."
            raise SaveError(f"The save cannot be changed ({error.strerror})", remedy, path=file) from None

    # The caller of these holds the lock.

    def recover(self, file: Path) -> SaveHeader | None:
        """Reads the save. If the file is damaged or missing, its backup takes its place."""
        save = recover(self._storage, file, decode_save, self._log, "a save was")
        if isinstance(save, Save) and not self._storage.exists(file):
            with suppress(OSError):  # The backup serves until there is room.
                write_with_backup(self._storage, file, self._storage.read(backup_of(file)))
        return save

    def write(self, save: Save) -> None:
        write_with_backup(self._storage, self.file_for(save.name), encode_save(save))

    def remove(self, file: Path) -> None:
        # The backup goes first, or a crash in between would bring an older save back.
        self._storage.delete(backup_of(file))
        self._storage.delete(file)
