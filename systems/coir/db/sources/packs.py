"""The places where assets are looked for: folders and zip packs."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from threading import Lock
from typing import TYPE_CHECKING
from unicodedata import normalize

from coir.core.errors import UNPACKED, AssetError

if TYPE_CHECKING:
    from zipfile import ZipInfo

MAX_FILES = 200_000
MAX_FILE_BYTES = 1 << 30
MAX_PACK_BYTES = 8 << 30
_SAYS_UTF8 = 1 << 11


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
        """Hidden files and folders are left out."""
        for parent, folders, files in os.walk(self.path / folder):
            folders[:] = [each for each in folders if deep and not each.startswith(".")]
            under = f"{Path(parent).relative_to(self.path).as_posix()}/".removeprefix("./")
            yield from (under + file for file in files if not file.startswith("."))

    def close(self) -> None:
        pass


class Pack:
    """A file is unpacked at its first use, into a private folder that goes when the pack closes."""

    def __init__(self, path: Path) -> None:
        from tempfile import TemporaryDirectory
        from zipfile import BadZipFile, ZipFile

        self.path = path
        self._lock = Lock()
        self._unpacked: dict[str, Path] = {}
        try:
            self._zip = ZipFile(path)
        except (OSError, BadZipFile, ValueError, NotImplementedError) as error:
            raise AssetError(f"The pack cannot be read ({error})", "Zip it again.", path=path) from None
        try:
            self._members = self._checked_members()
        except AssetError:
            self._zip.close()
            raise
        self._scratch = TemporaryDirectory(prefix=UNPACKED, ignore_cleanup_errors=True)

    def has(self, name: str) -> bool:
        return normalize("NFC", name) in self._members

    def file(self, name: str) -> Path:
        if (name := normalize("NFC", name)) not in self._unpacked:
            with self._lock:
                if name not in self._unpacked:
                    self._unpacked[name] = self._unpack(name)
        return self._unpacked[name]

    def names(self, folder: str, deep: bool) -> Iterator[str]:
        start = f"{folder}/" if folder else ""
        return (n for n in self._members if n.startswith(start) and (deep or "/" not in n[len(start) :]))

    def close(self) -> None:
        with self._lock:
            self._zip.close()
            self._scratch.cleanup()

    def _checked_members(self) -> dict[str, ZipInfo]:
        """Each asset name with its entry in the zip. Reading never yields more than the stated size."""
        infos = [info for info in self._zip.infolist() if info.filename[-1:] not in ("", "/", "\\")]
        if len(infos) > MAX_FILES or sum(info.file_size for info in infos) > MAX_PACK_BYTES:
            cause = f"The pack holds more than {MAX_FILES} files or {MAX_PACK_BYTES >> 30} GB"
            raise AssetError(cause, "Split it up.", path=self.path)
        members = {}
        for info in infos:
            parts = (written := PureWindowsPath(_name_of(info))).parts
            if written.anchor or ".." in parts:
                raise AssetError(f"{info.filename!r} leads out of the pack", "Zip it again.", path=self.path)
            if not any(part.startswith(".") or part == "__MACOSX" for part in parts):
                members["/".join(parts)] = info
        if all(name.startswith("assets/") for name in members):  # The folder itself was zipped.
            return {name.removeprefix("assets/"): info for name, info in members.items()}
        return members

    def _unpack(self, name: str) -> Path:
        from shutil import copyfileobj

        if ":" in name:  # Windows would take it for a drive, or for a stream of another file.
            raise AssetError(
                f"{name!r} has a colon in its name", "Rename it, and zip it again.", path=self.path
            )
        if self._members[name].file_size > MAX_FILE_BYTES:
            cause = f"{name!r} is larger than {MAX_FILE_BYTES >> 30} GB"
            raise AssetError(cause, "Split it up.", path=self.path)
        target = Path(self._scratch.name, self.path.name, name)
        try:
            with self._zip.open(self._members[name]) as packed:
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as file:
                    copyfileobj(packed, file)
        except Exception as error:  # Each compression method fails in its own way.
            cause = f"{name!r} cannot be unpacked ({error})"
            raise AssetError(cause, "Zip it again, with no password.", path=self.path) from None
        return target


def _name_of(info: ZipInfo) -> str:
    """As it is typed. macOS writes UTF-8 without saying so, and keeps accents apart from their letters."""
    name = info.filename
    if not info.flag_bits & _SAYS_UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return normalize("NFC", name)
