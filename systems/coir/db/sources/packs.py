"""The source that reads assets straight from a zip file."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from io import BufferedIOBase, TextIOWrapper
from pathlib import Path, PureWindowsPath
from typing import IO, Literal, NamedTuple, cast
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile, ZipInfo

from coir.core.errors import AssetError

MAX_FILES = 200_000
MAX_FILE_BYTES = 1 << 30
MAX_PACK_BYTES = 8 << 30
_UTF8_FLAG = 1 << 11


class Pack:
    """Several threads can read at once: `zipfile` gives each stream a position of its own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._zip = ZipFile(path)
        except (OSError, BadZipFile, ValueError, NotImplementedError) as error:
            raise AssetError(f"The pack cannot be read ({error})", "Zip it again.", path=path) from None
        try:
            self._members = self._checked_members()
        except AssetError:
            self._zip.close()
            raise

    def has(self, name: str) -> bool:
        return normalize("NFC", name) in self._members

    def file(self, name: str) -> "PackedFile":
        info = self._members[name := normalize("NFC", name)]
        if ":" in name:  # Windows would take it for a drive, or for a stream of another file.
            cause = f"{name!r} has a colon in its name"
            raise AssetError(cause, "Rename it, and zip it again.", path=self.path)
        if info.file_size > MAX_FILE_BYTES:
            cause = f"{name!r} is larger than {MAX_FILE_BYTES >> 30} GB"
            raise AssetError(cause, "Split it up.", path=self.path)
        return PackedFile(self.path, name, self._zip, info)

    def names(self, folder: str, deep: bool) -> Iterator[str]:
        start = f"{folder}/" if folder else ""
        return (n for n in self._members if n.startswith(start) and (deep or "/" not in n[len(start) :]))

    def close(self) -> None:
        self._zip.close()

    def _checked_members(self) -> dict[str, ZipInfo]:
        """Each asset name with its entry in the zip. `zipfile` never reads past an entry's stated size."""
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


class _Status(NamedTuple):
    st_size: int
    st_mtime_ns: int = 0


@dataclass(frozen=True)
class PackedFile:
    """The `AssetFile` for a member of a zip."""

    pack: Path
    member: str
    archive: ZipFile = field(repr=False)
    info: ZipInfo = field(compare=False, repr=False)

    def __str__(self) -> str:
        return str(Path(self.pack.name, self.member))

    @property
    def name(self) -> str:
        return self.member.rpartition("/")[2]

    @property
    def stem(self) -> str:
        return Path(self.name).stem

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix

    def stat(self) -> _Status:
        return _Status(self.info.file_size)

    def open(self, mode: Literal["rb"]) -> IO[bytes]:
        with _reporting_damage(self):
            return cast(IO[bytes], _Stream(self, self.archive.open(self.info)))

    def read_bytes(self) -> bytes:
        with self.open("rb") as stream:
            return stream.read()

    def read_text(self, encoding: str | None = None) -> str:
        with TextIOWrapper(self.open("rb"), encoding) as text:
            return text.read()


class _Stream(BufferedIOBase):
    """A member's stream that raises an `AssetError` for damaged data, so no reader has to know about zips."""

    def __init__(self, file: PackedFile, stream: IO[bytes]) -> None:
        self._file, self._stream = file, stream

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def read(self, size: int | None = -1, /) -> bytes:
        with _reporting_damage(self._file):
            return self._stream.read(-1 if size is None else size)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        with _reporting_damage(self._file):
            return self._stream.seek(offset, whence)

    def close(self) -> None:
        self._stream.close()
        super().close()


@contextmanager
def _reporting_damage(file: PackedFile) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each compression method fails in its own way.
        cause = f"{file.member!r} cannot be unpacked ({error})"
        raise AssetError(cause, "Zip it again, with no password.", path=file.pack) from None


def _name_of(info: ZipInfo) -> str:
    """The name as a user types it. macOS writes UTF-8 without setting the flag, and decomposes accents."""
    name = info.filename
    if not info.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return normalize("NFC", name)
