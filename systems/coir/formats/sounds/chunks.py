"""WAV and AIFF, which are lists of named chunks."""

import re
from collections.abc import Iterator
from typing import IO, Literal

from coir.core.asset_file import AssetFile
from coir.core.reading.files import read_bytes
from coir.formats.sounds.contents import MAX_BYTES, SoundContents, cut_short
from coir.formats.sounds.mpeg import mpeg_contents

MAGICS = b"RIFF", b"RIFX", b"RF64", b"FORM"

_Order = Literal["little", "big"]

_SAMPLES = b"data", b"SSND"
_UNSET = 0x7E00_0000
"""A tool that writes to a pipe cannot go back for the size. It writes 0, or nearly 2 GB or 4 GB."""
_MAX_CHUNKS = 4096
_MPEG_FORMAT = 0x55
_CHUNK_NAME = re.compile(rb"[A-Za-z_(][\w )]{3}")


def chunked_contents(file: IO[bytes], path: AssetFile) -> SoundContents:
    end, header = path.stat().st_size, file.read(12)
    order: _Order = "big" if header.startswith((b"RIFX", b"FORM")) else "little"
    stated_end, long_size, is_mpeg = 8 + int.from_bytes(header[4:8], order), 0, False
    names = set()
    for name, start, size in _chunks(file, order):
        names.add(name)
        if name == b"ds64":
            long_size = int.from_bytes(file.read(16)[8:], order)
        elif name == b"fmt ":
            is_mpeg = int.from_bytes(file.read(2), order) == _MPEG_FORMAT
        elif name in _SAMPLES:
            size, available = long_size or size, end - start
            unset = not size or (size >= _UNSET and not long_size)
            # Some tools put the size of the whole file here. A file whose outer size is right is whole too.
            is_misstated = stated_end == end or (stated_end <= end + 8 and size in (end, end - 8))
            if size > available and not (unset or is_misstated):
                raise cut_short(f"it holds {available:,} of the {size:,} bytes that its header states", path)
            if is_mpeg:
                data = file.read(available if unset else size)
                return SoundContents(mpeg_contents(data, path, data).parts)
            if not size and name == b"SSND":
                return SoundContents((path,), streamable=False)
            if not size and available and not _is_chunk(file.read(8), available, order):
                data = read_bytes(path, MAX_BYTES)
                sized = (
                    header[:4],
                    (end - 8).to_bytes(4, order),
                    data[8 : start - 4],
                    available.to_bytes(4, order),
                )
                return SoundContents((b"".join((*sized, data[start:])),), streamable=False)
    if names and names.isdisjoint(_SAMPLES) and end < stated_end:
        raise cut_short("it ends before its samples begin", path)
    return SoundContents((path,), has_loop_points=b"smpl" in names)


def _chunks(file: IO[bytes], order: _Order) -> Iterator[tuple[bytes, int, int]]:
    """Yields each chunk's name, start and stated size, with the file positioned at that start."""
    at = 12
    for _ in range(_MAX_CHUNKS):
        file.seek(at)
        if len(header := file.read(8)) < 8 or not _CHUNK_NAME.match(header):
            return
        yield header[:4], at + 8, (size := int.from_bytes(header[4:], order))
        at += 8 + size
        if size % 2:  # Some tools leave out the byte that pads a chunk to an even size.
            file.seek(at)
            at += not _CHUNK_NAME.match(file.read(4))


def _is_chunk(header: bytes, room: int, order: _Order) -> bool:
    return bool(_CHUNK_NAME.match(header)) and 8 + int.from_bytes(header[4:], order) <= room
