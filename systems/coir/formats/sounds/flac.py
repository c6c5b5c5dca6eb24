"""FLAC, whose header states no length when it was written to a pipe."""

import re

from coir.core.asset_file import AssetFile
from coir.formats.sounds.contents import cut_short

MAGIC = b"fLaC"
HEADER_BYTES = 42

_LENGTH = slice(21, 26)
_LENGTH_BITS = (1 << 36) - 1
_SYNC = re.compile(rb"\xff[\xf8\xf9]")
_LARGEST_FRAME = 2 << 20


def states_length(header: bytes) -> bool:
    return bool(int.from_bytes(header[_LENGTH]) & _LENGTH_BITS)


def with_length(data: bytes, path: AssetFile) -> bytes:
    """Returns the file with the length that its last frame implies. That frame may still be truncated."""
    if states_length(data):
        return data
    block = int.from_bytes(data[10:12])
    # Sound data can look like a header, so one counts only if it is the first or follows on from another.
    ends: dict[int, int] = {}
    for match in reversed(list(_SYNC.finditer(data, max(len(data) - _LARGEST_FRAME, HEADER_BYTES)))):
        if samples := _frame_samples(data[match.start() : match.start() + 16], block):
            if samples.stop in ends:
                return _with_length_field(data, ends[samples.stop])
            ends[samples.start] = samples.stop
    if 0 not in ends:
        raise cut_short("it ends before its samples begin", path)
    return _with_length_field(data, ends[0])


def _with_length_field(data: bytes, length: int) -> bytes:
    field = int.from_bytes(data[_LENGTH]) | length & _LENGTH_BITS
    return b"".join((data[: _LENGTH.start], field.to_bytes(5), memoryview(data)[_LENGTH.stop :]))


def _frame_samples(header: bytes, block: int) -> range | None:
    """The range of samples in the frame that has this header, or None if the header is invalid."""
    header = header.ljust(16, b"\0")
    size_code, rate_code = divmod(header[2], 16)
    # The frame's number, or else its first sample's, is coded as UTF-8 codes a character.
    ones = 8 - (header[4] ^ 0xFF).bit_length()
    if not size_code or ones in (1, 8):
        return None
    number, at = header[4] & 0x7F >> ones, 4 + max(ones, 1)
    for byte in header[5:at]:
        number = number << 6 | byte & 0x3F
    if size_code in (6, 7):
        size = 1 + int.from_bytes(header[at : at + size_code - 5])
        at += size_code - 5
    else:
        size = 192 if size_code == 1 else (144 if size_code < 6 else 1) << size_code
    at += {12: 1, 13: 2, 14: 2}.get(rate_code, 0)
    first = number if header[1] & 1 else number * block
    return range(first, first + size) if _crc8(header[:at]) == header[at] else None


def _crc8(data: bytes) -> int:
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = (crc << 1 ^ 0x107) if crc & 0x80 else crc << 1
    return crc
