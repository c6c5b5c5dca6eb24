"""The interface of a mounted source of assets, and the source that reads a folder."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError


class Source(Protocol):
    """A read-only tree of files. Names are relative, with forward slashes. Any thread may call it."""

    @property
    def path(self) -> Path:
        """Where the source is. It identifies the source, and hot reload watches it."""

    def has(self, name: str) -> bool:
        """Whether `name` is a file. A folder is not."""

    def file(self, name: str) -> AssetFile:
        """The file for a name that `has` accepts. Nothing is read yet."""

    def names(self, folder: str, deep: bool) -> Iterator[str]:
        """The files in `folder` ("" for the top), and in its subfolders if `deep`, but for hidden ones."""

    def close(self) -> None: ...


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def has(self, name: str) -> bool:
        try:
            return (self.path / name).is_file()
        except OSError as error:
            raise AssetError(f"The file cannot be read ({error.strerror})", path=self.path / name) from None

    def file(self, name: str) -> Path:
        return self.path / name

    def names(self, folder: str, deep: bool) -> Iterator[str]:
        for parent, folders, files in os.walk(self.path / folder):
            folders[:] = [each for each in folders if deep and not each.startswith(".")]
            under = f"{Path(parent).relative_to(self.path).as_posix()}/".removeprefix("./")
            yield from (under + file for file in files if not file.startswith("."))

    def close(self) -> None:
        pass
