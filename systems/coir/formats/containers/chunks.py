"""WAV and AIFF, which are lists of named chunks."""

import re
from pathlib import Path
from typing import BinaryIO, Literal

from coir.core.files import read_bytes
from coir.formats.containers.contents import MAX_BYTES, Contents, cut_short
from coir.formats.containers.mpeg import mpeg_contents

MAGICS = b"RIFF", b"RIFX", b"RF64", b"FORM"

_UNSET = 0x7E00_0000
"""A tool that writes to a pipe cannot go back for the size. It writes 0, or nearly 2 GB or 4 GB."""
_MOST_CHUNKS = 4096
_MPEG_FORMAT = 0x55
_CHUNK_NAME = re.compile(rb"[\w ]{4}")


def chunked_contents(file: BinaryIO, path: Path) -> Contents:
    end, header = path.stat().st_size, file.read(12)
    order: Literal["little", "big"] = "big" if header.startswith((b"RIFX", b"FORM")) else "little"
    stated_end, long_size, is_mpeg = 8 + int.from_bytes(header[4:8], order), 0, False
    at = 12
    for _ in range(_MOST_CHUNKS):
        file.seek(at)
        if len(chunk := file.read(24)) < 8:
            if at > 12 and end < stated_end:
                raise cut_short("it ends before its samples begin", path)
            break
        name, size, start = chunk[:4], int.from_bytes(chunk[4:8], order), at + 8
        if name == b"ds64":
            long_size = int.from_bytes(chunk[16:24], order)
        elif name == b"fmt ":
            is_mpeg = int.from_bytes(chunk[8:10], order) == _MPEG_FORMAT
        elif name in (b"data", b"SSND"):
            size, held = long_size or size, end - start
            unset = not size or (size >= _UNSET and not long_size)
            # Some tools put the size of the whole file here. One whose outer size is true is whole too.
            if size > held and not (unset or stated_end == end or (start < 64 and size in (end, end - 8))):
                raise cut_short(f"it holds {held:,} of the {size:,} bytes that its header states", path)
            if is_mpeg:
                file.seek(start)
                data = file.read(held if unset else size)
                return Contents(mpeg_contents(data, path, data).parts)
            if name == b"data" and not size and held and not _is_chunk(chunk[8:16], held, order):
                data = read_bytes(path, MAX_BYTES)
                sized = header[:4], (end - 8).to_bytes(4, order), data[8 : start - 4], held.to_bytes(4, order)
                return Contents((b"".join((*sized, data[start:])),), streamable=False)
            break
        at = start + size + size % 2
        if size % 2:  # Some tools leave out the byte that pads a chunk to an even size.
            file.seek(at - 1)
            at -= _CHUNK_NAME.fullmatch(file.read(4)) is not None
    return Contents((path,))


def _is_chunk(header: bytes, room: int, order: Literal["little", "big"]) -> bool:
    return bool(_CHUNK_NAME.match(header)) and 8 + int.from_bytes(header[4:], order) <= room
