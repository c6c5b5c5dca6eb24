"""PowerVR textures, versions 2 and 3, bare or in a gz or ccz wrapper."""

import struct
import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.files import read_bytes

MAX_BYTES = 384 << 20
"""Enough for the largest image with its mipmaps."""
EXPORT_PLAIN = "Export it as PNG, or as PVR with the pixel format RGBA8888."

_HEADER_BYTES = 52
_V2_TWIDDLED, _V2_FLIPPED, _V3_PREMULTIPLIED = 1 << 9, 1 << 16, 2
_V3_ORIENTATION = 3
_V2_PLAIN = {
    0x10: ("rgba", (4, 4, 4, 4)),
    0x11: ("rgba", (5, 5, 5, 1)),
    0x12: ("rgba", (8, 8, 8, 8)),
    0x13: ("rgb", (5, 6, 5)),
    0x15: ("rgb", (8, 8, 8)),
    0x16: ("l", (8,)),
    0x17: ("la", (8, 8)),
    0x1A: ("bgra", (8, 8, 8, 8)),
    0x1B: ("a", (8,)),
}
_V2_COMPRESSED = {"PVRTC": (0x0C, 0x0D, 0x18, 0x19, 0x1C, 0x1D), "DXT": range(0x20, 0x25), "ETC1": (0x36,)}
_V3_COMPRESSED = {
    "PVRTC": range(6),
    "ETC1": (6,),
    "DXT": range(7, 12),
    "BC": range(12, 16),
    "ETC2": range(22, 27),
    "ASTC": range(27, 51),
}
_TARGETS = {"r": [0], "g": [1], "b": [2], "a": [3], "l": [0, 1, 2], "i": [0, 1, 2], "x": []}


class _Header(NamedTuple):
    width: int
    height: int
    channels: str
    bits: tuple[int, ...]
    start: int
    bottom_up: bool
    premultiplied: bool = False


def read_pvr(file: AssetFile) -> tuple[NDArray[np.uint8], bool]:
    """RGBA with the top row first, and whether the file says that it is premultiplied."""
    try:
        data = _unwrapped(read_bytes(file, MAX_BYTES))
        header = _version_3(data) if data.startswith(b"PVR\3") else _version_2(data)
        return _decoded(data, header), header.premultiplied
    except AssetError as error:
        raise AssetError(error.cause, error.remedy, path=file) from None
    except (ValueError, struct.error, zlib.error) as error:
        raise AssetError(f"The texture cannot be read ({error})", "Export it again.", path=file) from None


def compressed(method: str, file: AssetFile | None = None) -> AssetError:
    return AssetError(f"The texture is GPU-compressed ({method})", EXPORT_PLAIN, path=file)


def _unwrapped(data: bytes) -> bytes:
    if data.startswith(b"CCZp"):
        raise AssetError("The texture is encrypted", "Export it without content protection.")
    if not data.startswith((b"CCZ!", b"\x1f\x8b")):
        return data
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    inflated = inflater.decompress(data[16:] if data.startswith(b"CCZ!") else data, MAX_BYTES)
    if inflater.unconsumed_tail:
        raise AssetError(f"The texture unpacks to more than {MAX_BYTES >> 20} MB", "Scale it down.")
    return inflated


def _version_2(data: bytes) -> _Header:
    if data[44:48] != b"PVR!":
        raise AssetError("The file is not a PVR texture", EXPORT_PLAIN)
    height, width, _, flags = struct.unpack_from("<4I", data, 4)
    if (code := flags & 0xFF) not in _V2_PLAIN:
        raise compressed(next((n for n, codes in _V2_COMPRESSED.items() if code in codes), f"type {code}"))
    if flags & _V2_TWIDDLED:
        raise AssetError("The texture is twiddled", EXPORT_PLAIN)
    return _Header(width, height, *_V2_PLAIN[code], _HEADER_BYTES, bool(flags & _V2_FLIPPED))


def _version_3(data: bytes) -> _Header:
    flags, order, sizes, _, channel_type, height, width, *_, extra = struct.unpack_from("<I4s4s9I", data, 4)
    if not any(sizes):
        code = int.from_bytes(order, "little")
        raise compressed(next((n for n, codes in _V3_COMPRESSED.items() if code in codes), f"type {code}"))
    channels, bits = order.rstrip(b"\0").decode("latin-1"), tuple(sizes.rstrip(b"\0"))
    packed = sum(bits) == 16 and max(bits) < 8
    if len(channels) != len(bits) or set(channels) - set(_TARGETS) or not (packed or set(bits) == {8}):
        layout = channels.upper() + "".join(map(str, bits))
        raise AssetError(f"The pixel format {layout!r} (type {channel_type}) cannot be read", EXPORT_PLAIN)
    bottom_up, at = False, _HEADER_BYTES
    while at + 12 <= _HEADER_BYTES + min(extra, 1 << 16):
        owner, key, size = struct.unpack_from("<4s2I", data, at)
        if (owner, key) == (b"PVR\3", _V3_ORIENTATION):
            bottom_up = any(data[at + 13 : at + 14])
        at += 12 + size
    return _Header(
        width, height, channels, bits, _HEADER_BYTES + extra, bottom_up, bool(flags & _V3_PREMULTIPLIED)
    )


def _decoded(data: bytes, header: _Header) -> NDArray[np.uint8]:
    count, bits = header.width * header.height, header.bits
    if not count:
        raise AssetError(f"The texture is {header.width}x{header.height} pixels", "Export it again.")
    if header.start + count * sum(bits) // 8 > len(data):
        raise AssetError("The texture is cut short", "Export it again.")
    if max(bits) == 8:
        planes = list(np.frombuffer(data, np.uint8, count * len(bits), header.start).reshape(-1, len(bits)).T)
    else:  # The first channel has the highest bits of a little-endian word.
        words = np.frombuffer(data, "<u2", count, header.start)
        tops = [(1 << size) - 1 for size in bits]
        planes = [((words >> sum(bits[n + 1 :]) & top) * 255 + top // 2) // top for n, top in enumerate(tops)]
    rgba = np.full((count, 4), 255, np.uint8)
    for channel, plane in zip(header.channels, planes, strict=True):
        for target in _TARGETS[channel]:
            rgba[:, target] = plane
    return rgba.reshape(header.height, header.width, 4)[:: -1 if header.bottom_up else 1]
