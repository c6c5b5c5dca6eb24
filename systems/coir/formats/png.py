"""Undamaged PNGs of the usual kinds, through libspng, which imports and runs faster than Pillow.

Whatever it might read otherwise than Pillow is left to Pillow, which also names what is wrong with a file.
"""

import re
from io import FileIO
from pathlib import Path
from struct import Struct, error as struct_error
from threading import current_thread, main_thread
from zlib import crc32

import numpy as np
import pyspng  # type: ignore[import-untyped]

from coir.formats.pixels import MAX_SIDE, Pixels

_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_PAIR, _WORD = Struct(">II"), Struct(">I")
_CHUNK_HEAD = Struct(">I4s")
_FIRST_READ = 1 << 15
_MOST_METADATA = 1 << 20
_MOST_PIXELS_ON_A_WORKER = 128 * 128
"""pyspng keeps the interpreter's lock, so a larger image would hold up the game's frames."""
_TEXTS = b"tEXt", b"zTXt", b"iTXt"
_MAY_TURN = re.compile(rb"exif\0|adobe\.xmp\0\x01|tiff:Orientation(?:=\"|>)[2-8]")
_DEPTH_AT, _COLOR_TYPE_AT, _INDEXED = 24, 25, 3
_BLACK_PALETTE = np.tile(np.array((0, 0, 0, 255), np.uint8), (256, 1))
_COUNTING = np.arange(256, dtype=np.uint8).repeat(3).tobytes()


def read_usual_png(path: Path) -> Pixels | None:
    """RGBA, with its colours as they are in the file."""
    try:
        with FileIO(path) as file:
            data = file.read(_FIRST_READ)
            if not (data.startswith(_START) and _suits(size := _PAIR.unpack_from(data, len(_START)))):
                return None
            if len(data) == _FIRST_READ:
                data += file.read(8 * size[0] * size[1] + _MOST_METADATA)
        chunks = _chunks(data)
        return None if chunks is None else _decoded(data, chunks)
    except (OSError, struct_error, RuntimeError, ValueError):
        return None


def _suits(size: tuple[int, ...]) -> bool:
    is_brief = size[0] * size[1] <= _MOST_PIXELS_ON_A_WORKER
    return max(size) <= MAX_SIDE and (is_brief or current_thread() is main_thread())


def _chunks(data: bytes) -> dict[bytes, slice] | None:
    """Where each kind's contents lie, unless one is damaged or may turn the picture."""
    chunks, at, view = dict[bytes, slice](), 8, memoryview(data)
    while b"IEND" not in chunks:
        length, kind = _CHUNK_HEAD.unpack_from(data, at)
        start, end = at + 8, at + 8 + length
        if _WORD.unpack_from(data, end)[0] != crc32(view[at + 4 : end]):  # pyspng checks none.
            return None
        if kind == b"eXIf" or (kind in _TEXTS and _MAY_TURN.search(data, start, end)):
            return None
        chunks[kind], at = slice(start, end), end + 4
    return chunks


def _decoded(data: bytes, chunks: dict[bytes, slice]) -> Pixels | None:
    if b"tRNS" not in chunks:
        return _rgba(data)
    if data[_COLOR_TYPE_AT] != _INDEXED or b"PLTE" not in chunks:
        return None
    # pyspng ignores a palette's alphas. Given a palette that counts up, it tells each pixel's index.
    where, alphas = chunks[b"PLTE"], np.frombuffer(data[chunks[b"tRNS"]], np.uint8)
    colors = np.frombuffer(data[where], np.uint8).reshape(-1, 3)
    palette = _BLACK_PALETTE.copy()
    palette[: len(colors), :3], palette[: len(alphas), 3] = colors, alphas
    counting = _COUNTING[: 3 << data[_DEPTH_AT]]
    chunk = _CHUNK_HEAD.pack(len(counting), b"PLTE") + counting
    indices = _rgba(data[: where.start - _CHUNK_HEAD.size] + chunk + data[where.stop :])[..., 0]
    return palette.take(indices, axis=0)


def _rgba(data: bytes) -> Pixels:
    rgba: Pixels = pyspng.load(data, "RGBA")
    return rgba
