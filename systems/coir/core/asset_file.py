"""The type of file that every reader takes, wherever its bytes are kept."""

from pathlib import Path
from typing import IO, Literal, Protocol


class FileStatus(Protocol):
    @property
    def st_size(self) -> int: ...

    @property
    def st_mtime_ns(self) -> int:
        """Changes when the file is saved. It is 0 for a file that cannot change."""


class AssetFile(Protocol):
    """The read-only part of `pathlib.Path`: a file in a folder is simply its `Path`.

    `str(file)` names the file in messages, such as `patch.zip/ui/shop.xml`. It is not always a path that
    the system can open. Two objects for the same file are equal, and can be dictionary keys.
    """

    @property
    def name(self) -> str: ...

    @property
    def stem(self) -> str: ...

    @property
    def suffix(self) -> str: ...

    def __hash__(self) -> int: ...

    def stat(self) -> FileStatus: ...

    def open(self, mode: Literal["rb"]) -> IO[bytes]:
        """A seekable stream. Seeking backwards in a compressed file decompresses it again from its start."""

    def read_bytes(self) -> bytes: ...

    def read_text(self, encoding: str | None = None) -> str: ...


def display_path(file: AssetFile) -> Path:
    """The path that names the file in messages. For a packed file it starts with the pack's name."""
    return file if isinstance(file, Path) else Path(str(file))
