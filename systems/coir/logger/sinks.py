"""Where a record goes: the ring buffer, the console and the files."""

import sys
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from coir.logger.files import RotatingFile
from coir.logger.logger import LEVELS
from coir.logger.record import FORMATS, Record
from coir.platform.storage import Storage

EVERY_LOGGER = "all"


class Sinks:
    """Until `configure`, there is only the ring buffer and stderr."""

    def __init__(self, warn: Callable[..., None], on_error: Callable[[], object]) -> None:
        self.ring: deque[Record] = deque(maxlen=1000)
        self.count = self.errors = 0
        self._warn, self._on_error = warn, on_error
        self._console_level = self._file_level = LEVELS["trace"]
        self._console_format = self._file_format = FORMATS["text"]
        self._files: dict[str, RotatingFile] = {}

    @property
    def lost(self) -> int:
        return sum(file.lost for file in self._files.values())

    def configure(self, settings: Mapping[str, Any], storage: Storage, folder: Path | None) -> None:
        self._console_level = LEVELS[settings["console.level"]]
        self._console_format = FORMATS[settings["console.format"]]
        self._file_level = LEVELS[settings["file.level"]]
        self._file_format = FORMATS[settings["file.format"]]
        if self.ring.maxlen != settings["ring.size"]:
            self.ring = deque(self.ring, settings["ring.size"])
        self.close()
        if folder is None:
            return
        prefix = "file.separate."
        separate = [
            key[len(prefix) :].casefold() for key, on in settings.items() if on and key.startswith(prefix)
        ]
        limits = settings["file.max_bytes"], settings["file.count"]
        self._files = {
            name: self._files.get(name) or RotatingFile(storage, folder / f"{name}.log", *limits, self._warn)
            for name in (EVERY_LOGGER, *separate)
        }
        for file in self._files.values():
            file.max_bytes, file.count = limits

    def write(self, record: Record) -> None:
        self.count += 1
        if record.level == "error":
            self.errors += 1
            self._on_error()
        self.ring.append(record)
        if LEVELS[record.level] >= self._console_level:
            # A windowed program has no stderr, and a pipe may have closed.
            with suppress(AttributeError, OSError, ValueError):
                sys.stderr.write(f"{self._console_format(record)}\n")
        self.write_to_files(record)

    def write_to_files(self, record: Record) -> None:
        if self._files and LEVELS[record.level] >= self._file_level:
            line = self._file_format(record)
            for name, file in self._files.items():
                if name == EVERY_LOGGER or f"{record.logger.casefold()}.".startswith(f"{name}."):
                    file.write(line)

    def write_last(self, record: Record, storage: Storage, folder: Path) -> None:
        """Writes to the files and closes them. Before `configure`, it writes to all.log and never rotates."""
        if not self._files:
            path = folder / f"{EVERY_LOGGER}.log"
            self._files = {EVERY_LOGGER: RotatingFile(storage, path, sys.maxsize, 1, self._warn)}
        self.write_to_files(record)
        self.close()

    def close(self) -> None:
        """Closes the files. Each opens again for its next line."""
        for file in self._files.values():
            file.close()
