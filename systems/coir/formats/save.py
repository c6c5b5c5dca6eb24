"""A saved game: `COIRSAVE`, a CRC-32 of what follows, and a MessagePack map.

Every later format keeps that much, and the fields of `Heading`, so that an older game can tell a newer save
from a damaged one.
"""

from pathlib import Path
from typing import Annotated, Any, get_args, get_origin
from zlib import crc32

import msgspec

from coir.core.errors import BadValueError
from coir.core.observable import Model, ObservableList
from coir.core.safe_file import DamagedError

FORMAT = 1
MAX_BYTES = 256 * 2**20
_MAGIC = b"COIRSAVE"
_YEAR_3000 = 32_503_680_000
_BODY = len(_MAGIC) + 4


class Heading(msgspec.Struct, frozen=True):
    format: int
    name: str
    version: int
    saved_at: Annotated[float, msgspec.Meta(ge=0, le=_YEAR_3000)]


class Save(Heading, frozen=True):
    writer: str
    """Tells one running copy of the game from another."""
    summary: Any
    data: msgspec.Raw


def read_save(path: Path) -> Heading | None:
    """A `Save`, or only the heading of a newer format. None where there is no such file."""
    try:
        content = memoryview(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    body = content[_BODY:]
    if content[:_BODY] != _seal(body):
        raise DamagedError
    try:
        heading = msgspec.msgpack.decode(body, type=Heading)
        return heading if heading.format > FORMAT else msgspec.msgpack.decode(body, type=Save)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise DamagedError from None


def encode_save(save: Heading) -> bytes:
    body = pack(save)
    if len(body) > MAX_BYTES:
        raise BadValueError(f"The save is larger than {MAX_BYTES >> 20} MB", "Split it between slots.")
    return _seal(body) + body


def pack(data: object) -> bytes:
    try:
        return msgspec.msgpack.encode(data, enc_hook=_to_plain)
    except RecursionError:
        raise BadValueError("The data holds itself", "Save ids in place of the objects.") from None
    except (TypeError, ValueError, OverflowError) as error:
        remedy = "Use numbers of up to 64 bits, text, bytes, lists, dicts, enums, dates and dataclasses."
        raise BadValueError(f"The data cannot be saved ({error})", remedy) from None


def unpack(packed: bytes | msgspec.Raw, kind: Any = Any) -> Any:
    """Only `kind` decides which classes are made: the bytes never name one."""
    try:
        return msgspec.msgpack.decode(packed, type=kind, dec_hook=_from_plain)
    except (msgspec.DecodeError, TypeError, ValueError, RecursionError) as error:
        raise BadValueError(str(error)) from None


def _seal(body: bytes | memoryview) -> bytes:
    return _MAGIC + crc32(body).to_bytes(4, "big")


def _to_plain(value: Any) -> object:
    if isinstance(value, ObservableList):
        return list(value)
    if isinstance(value, Model):
        return {name: each for name, each in vars(value).items() if not name.startswith("_")}
    if type(value).__module__ == "numpy":
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}")


def _from_plain(kind: Any, value: Any) -> object:
    if (get_origin(kind) or kind) is ObservableList:
        items: Any = list.__class_getitem__(get_args(kind) or Any)
        return ObservableList(unpack(pack(value), items))
    if isinstance(kind, type) and issubclass(kind, Model):
        return kind(**value)
    if kind is object:
        return value
    raise TypeError(f"A {getattr(kind, '__name__', kind)} cannot be loaded")
