"""Writes PNG files, since not every peer has Pillow."""

import struct
import zlib
from collections.abc import Sequence


def png(rows: Sequence[bytes], *, alpha: bool) -> bytes:
    """The rows are RGB or RGBA, from the top."""
    width, color_type = (len(rows[0]) // 4, 6) if alpha else (len(rows[0]) // 3, 2)
    header = struct.pack(">2I5B", width, len(rows), 8, color_type, 0, 0, 0)
    data = zlib.compress(b"".join(b"\0" + row for row in rows))
    return b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header) + _chunk(b"IDAT", data) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
