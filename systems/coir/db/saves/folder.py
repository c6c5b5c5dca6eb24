"""The files of the save slots."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from coir.core.errors import SaveError
from coir.core.protocols import Log
from coir.core.safe_file import DamagedError, backup_of, locked, recover, write_with_backup
from coir.formats.saves.save import Heading, Save, encode_save, read_save


class SaveFolder:
    def __init__(self, user_dir: Path, log: Log) -> None:
        self.path = user_dir / "saves"
        self._log = log

    def file_for(self, name: str) -> Path:
        """Whatever the name holds, the file is in the folder, is legal everywhere, and is its alone."""
        hint = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:24] or "slot"
        return self.path / f"{hint}-{sha256(name.encode()).hexdigest()[:16]}.save"

    def files(self) -> list[Path]:
        """Each slot's own file, even where only its backup is left."""
        found = [
            *self.path.glob("[!.]*.save"),
            *(p.with_suffix("") for p in self.path.glob("[!.]*.save.bak")),
        ]
        return sorted(set(found))

    def read(self, file: Path) -> Heading | None:
        """Needs no lock and no right to write, unless there is something to mend."""
        try:
            with suppress(DamagedError):
                if (save := read_save(file)) is not None or not backup_of(file).exists():
                    return save
            with suppress(SaveError), self.turn(file):
                return self.mended(file)
            return self.read_either(file)
        except OSError as error:
            cause = f"The save cannot be read ({error.strerror})"
            raise SaveError(cause, "Check its permissions.", path=file) from None

    @contextmanager
    def turn(self, file: Path) -> Iterator[None]:
        """Keeps other copies of the game out while `file` is changed."""
        try:
            with locked(self.path / "saves.lock"):
                yield
        except TimeoutError:
            raise SaveError("Another copy of the game is busy saving", "Try again.", path=file) from None
        except OSError as error:
            remedy = "What was saved before is safe. Free some space, or check the folder's permissions."
            raise SaveError(f"The save cannot be changed ({error.strerror})", remedy, path=file) from None

    # These are for use within a turn.

    def mended(self, file: Path) -> Heading | None:
        save = recover(file, read_save, self._log, "a save was")
        if isinstance(save, Save) and not file.exists():
            with suppress(OSError):  # The backup serves until there is room.
                write_with_backup(file, backup_of(file).read_bytes())
        return save

    def write(self, save: Save) -> None:
        write_with_backup(self.file_for(save.name), encode_save(save))

    def remove(self, file: Path) -> None:
        # The backup goes first, or a crash in between would bring an older save back.
        backup_of(file).unlink(missing_ok=True)
        file.unlink(missing_ok=True)

    def read_either(self, file: Path) -> Heading | None:
        """The file or its backup. It changes nothing, and needs no turn."""
        for path in (file, backup_of(file)):
            try:
                if (save := read_save(path)) is not None:
                    return save
            except DamagedError:
                self._log.warning("a damaged save cannot be set aside, and is passed over", file=path)
        return None
