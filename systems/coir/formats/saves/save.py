"""A saved game: `COIRSAVE`, a CRC-32 of what follows, and a MessagePack map.

Every later format keeps that much, and the fields of `SaveHeader`, so that an older game can tell a newer
save from a damaged one. From format 2 on, the map begins with an index, which a menu can read on its own.
"""

import os
import struct
from contextlib import suppress
from typing import Annotated, Any
from zlib import crc32

import msgspec
from msgspec.structs import asdict

from coir.core.errors import BadValueError
from coir.formats.saves.columns import Column, column_in
from coir.formats.saves.untyped import untyped
from coir.platform.backups import DamagedError
from coir.platform.storage import OpenFile

FORMAT = 2
MAX_BYTES = 256 * 2**20
MALFORMED = (ValueError, TypeError, LookupError, ArithmeticError, SyntaxError, RecursionError)
"""What reading raises for data that has a good checksum, but that no game wrote."""
_MAGIC = b"COIRSAVE"
_YEAR_3000 = 32_503_680_000
_BODY = len(_MAGIC) + 4
_INDEX_KEY = b"\xa5index\xc6"
"""In MessagePack, the key "index" and the start of a binary value with a 32-bit length."""
_INDEX = struct.Struct(f">{_BODY + 1}x{len(_INDEX_KEY)}sIII")
"""The key, the length of its value, the file's size and the CRC-32 of the `SaveIndex` that follows."""
_INDEX_NUMBERS = 8


class SaveHeader(msgspec.Struct, frozen=True):
    format: int
    name: str
    version: int
    saved_at: Annotated[float, msgspec.Meta(ge=0, le=_YEAR_3000)]


class SaveIndex(SaveHeader, frozen=True):
    writer: str
    """Tells one running copy of the game from another."""
    summary: msgspec.Raw

    def column(self, packed: msgspec.Raw) -> Column:
        """The column of the summary or of the data. Format 1 holds plain values only."""
        return [msgspec.msgpack.decode(packed)] if self.format == 1 else column_in(packed)


class Save(SaveIndex, frozen=True, omit_defaults=True):
    data: msgspec.Raw
    fields: dict[str, list[str]] = {}
    """The fields of each class in the data."""
    protected: list[str] = []
    """What loading undoes: "Class.field" if a constructor changes it, "del Class.field" if it was deleted."""
    carries: bool = False
    """Whether an object in the data has a field that its class lacked."""
    set_aside: list[tuple[str, msgspec.Raw]] = []
    """The path and column of each carried field whose object is no longer in the data."""


def decode_save(content: bytes) -> SaveHeader:
    """A `Save`, or only the header of a newer format."""
    body = memoryview(content)[_BODY:]
    if content[:_BODY] != _prefix(body):
        raise DamagedError
    try:
        header = msgspec.msgpack.decode(body, type=SaveHeader)
        return header if header.format > FORMAT else msgspec.msgpack.decode(body, type=Save)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise DamagedError from None


def read_index(file: OpenFile) -> SaveIndex | None:
    """Reads the index alone. None unless it is good and the file has the size that it gives."""
    with suppress(struct.error, ValueError, RecursionError):
        key, length, size, checksum = _INDEX.unpack(file.read(_INDEX.size))
        if key == _INDEX_KEY and _INDEX_NUMBERS <= length <= size == file.seek(0, os.SEEK_END):
            file.seek(_INDEX.size)
            content = file.read(length - _INDEX_NUMBERS)
            if crc32(content) == checksum:
                index = msgspec.msgpack.decode(content, type=SaveIndex)
                return index if index.format == FORMAT else None
    return None


def encode_save(save: SaveHeader) -> bytes:
    body = pack(save)
    if len(body) > MAX_BYTES:
        raise BadValueError(f"The save is larger than {MAX_BYTES >> 20} MB", "Split it between slots.")
    if not (isinstance(save, Save) and save.format == FORMAT):
        return _prefix(body) + body
    packed_index = pack(
        {name: value for name, value in asdict(save).items() if name in SaveIndex.__struct_fields__}
    )
    entries = memoryview(body)[1:]
    size = _INDEX.size + len(packed_index) + len(entries)
    index = _INDEX.pack(_INDEX_KEY, _INDEX_NUMBERS + len(packed_index), size, crc32(packed_index))[
        _BODY + 1 :
    ]
    # A map of fewer than 16 entries has their number in its first byte.
    start = bytes([body[0] + 1]) + index + packed_index
    return b"".join([_MAGIC, crc32(entries, crc32(start)).to_bytes(4, "big"), start, entries])


def pack(save: object) -> bytes:
    return msgspec.msgpack.encode(save)


def unpack(packed: bytes | msgspec.Raw, kind: Any = Any) -> Any:
    try:
        return msgspec.msgpack.decode(packed, type=kind)
    except (msgspec.DecodeError, TypeError, ValueError, RecursionError) as error:
        raise BadValueError(str(error)) from None


def plain_contents(body: bytes) -> list[Any] | None:
    """All the game's data in a packed `Save`, as lists, dicts and plain values. None if it cannot be read."""
    try:
        save = msgspec.msgpack.decode(body, type=Save)
        parts = [untyped(save.column(packed), "plain") for packed in (save.summary, save.data)]
        aside = [{path: untyped(column_in(packed), "plain")} for path, packed in save.set_aside]
    except MALFORMED:
        return None
    return [*parts, aside]


def _prefix(body: bytes | memoryview) -> bytes:
    return _MAGIC + crc32(body).to_bytes(4, "big")
