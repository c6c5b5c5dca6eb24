"""A recording's file: `COIRPLAY`, a 2-byte version, and one zlib stream of records.

A record is a 4-byte length, a CRC-32 and MessagePack. A `Start` is followed by `FrameRecord`s. The
stream is flushed after each, so a file that is cut anywhere still gives every record before the cut.
"""

import struct
import zlib
from collections.abc import Collection, Generator
from contextlib import suppress
from pathlib import Path
from typing import IO, Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from coir.core.errors import RecordingError
from coir.variables.catalog import Source

T = TypeVar("T")

VERSION = 2
MAX_RECORD = 64 << 20
MAX_ITEMS = 20_000
MAX_DT = 3600
MAX_REAL_DT = 30 * 86400
_MAGIC = b"COIRPLAY"
_HEAD = struct.Struct(">II")
_CHUNK = 1 << 16

Side = Annotated[int, Meta(ge=1, le=16384)]


class Start(Struct):
    size: tuple[Side, Side] | None
    repeatable: bool
    strict: bool
    variables: Annotated[dict[str, tuple[Any, Source]], Meta(max_length=MAX_ITEMS)]
    saves: Annotated[list[bytes], Meta(max_length=MAX_ITEMS)]
    """Packed saves. Each names its slot and never a path, so a replay cannot write outside its folder."""


class Checksums(Struct, array_like=True):
    """The checksums of a frame."""

    scene: list[int]
    layout: list[int] | None
    """Like `scene`, but for windows and texts. None while a text shows a secret."""
    fonts: int
    values: dict[str, dict[str | int, int | None]]
    """A CRC of each changed value, by part of the state and key. None means "do not compare"."""


class FrameRecord(Struct, array_like=True):
    """The input since the previous frame. Input after the last frame gets a final record with no `dt`."""

    dt: Annotated[float, Meta(ge=0, le=MAX_DT)] | None = None
    real_dt: Annotated[float, Meta(ge=0, le=MAX_REAL_DT)] = 0.0
    strict: bool = False
    messages: list[tuple[str, dict[str, Any]]] = []
    answers: dict[str, list[Any]] = {}
    checksum: list[int] | None = None
    """Format 1 has this in place of `state`."""
    state: Checksums | None = None
    """None for a frame that an exception ended, or that may have shown a secret before it was known."""


class RecordWriter:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("wb")
        self._begin()

    def write(self, record: bytes) -> None:
        if len(record) > MAX_RECORD:
            raise ValueError(f"the saves, or one frame, hold more than {MAX_RECORD >> 20} MB")
        self._file.write(self._zlib.compress(_HEAD.pack(len(record), zlib.crc32(record)) + record))

    def flush(self) -> None:
        """Once this returns, the records survive a crash of the process."""
        self._file.write(self._zlib.flush(zlib.Z_SYNC_FLUSH))
        self._file.flush()

    def start_over(self) -> None:
        """Empties the file. It is neither renamed nor opened again, which Windows may refuse."""
        self._file.seek(0)
        self._file.truncate()
        self._begin()

    def close(self) -> None:
        if not self._file.closed:
            with self._file:
                self._file.write(self._zlib.flush())

    def _begin(self) -> None:
        self._file.write(_MAGIC + VERSION.to_bytes(2, "big"))
        self._zlib = zlib.compressobj(1)


def read_records(path: Path) -> Generator[bytes]:
    try:
        with path.open("rb") as file:
            yield from records_in(file, path)
    except OSError as error:
        cause = f"The recording cannot be read ({error.strerror})"
        raise RecordingError(cause, "Give a file that --record wrote.", path=path) from None


def version_of(path: Path) -> int:
    """The format version of a file that `read_records` has accepted."""
    with path.open("rb") as file:
        return _check_version(file, path)


def records_in(file: IO[bytes], path: Path) -> Generator[bytes]:
    """Yields the records, keeping only one in memory at a time. `path` is for error messages."""
    _check_version(file, path)
    waiting = bytearray()
    try:
        for data in _unpacked(file):
            waiting += data
            while len(waiting) >= _HEAD.size:
                size, crc = _HEAD.unpack_from(waiting)
                if size > MAX_RECORD:
                    raise damaged(path, f"a record is larger than {MAX_RECORD >> 20} MB")
                if len(waiting) < (end := _HEAD.size + size):
                    break
                if zlib.crc32(record := bytes(waiting[_HEAD.size : end])) != crc:
                    raise damaged(path, "a record fails its check")
                del waiting[:end]
                yield record
    except zlib.error:
        raise damaged(path, "it cannot be unpacked") from None


def holds_any(path: Path, wanted: Collection[bytes]) -> bool:
    """Whether the decompressed file contains any of `wanted`. Far quicker than decoding the records."""
    overlap, data = max(map(len, wanted), default=0), b""
    with path.open("rb") as file, suppress(zlib.error):  # Ctrl-C may have cut the last record short.
        _check_version(file, path)
        for more in _unpacked(file, _CHUNK) if wanted else ():
            data = data[-overlap:] + more
            if any(each in data for each in wanted):
                return True
    return False


def decode(record: bytes, kind: type[T], path: Path) -> T:
    """Safe for an untrusted file: only `kind` decides which classes are created."""
    try:
        return msgspec.msgpack.decode(record, type=kind)
    except (msgspec.DecodeError, ValueError, OverflowError, RecursionError):
        raise damaged(path, f"a record is no {kind.__name__.lower()}, or is past a limit") from None


def damaged(path: Path, how: str) -> RecordingError:
    return RecordingError(f"The recording is damaged: {how}", "Copy it again, or record anew.", path=path)


def _check_version(file: IO[bytes], path: Path) -> int:
    magic, version = file.read(len(_MAGIC)), file.read(2)
    if not _MAGIC.startswith(magic):
        raise RecordingError("This is not a recording", "Give a file that --record wrote.", path=path)
    number = int.from_bytes(version, "big") if len(version) == 2 else VERSION
    if not 1 <= number <= VERSION:
        cause = f"The recording has format {number}, and this Coir plays formats 1 to {VERSION}"
        raise RecordingError(cause, "Play it with the version that made it.", path=path)
    return number


def _unpacked(file: IO[bytes], at_once: int = 256) -> Generator[bytes]:
    """Decompresses `at_once` bytes at a time. Damage loses its whole block, so the default is small."""
    stream = zlib.decompressobj()
    while not stream.eof:
        packed = stream.unconsumed_tail or file.read(at_once)
        if not (data := stream.decompress(packed, _CHUNK)) and not packed:
            return
        yield data
