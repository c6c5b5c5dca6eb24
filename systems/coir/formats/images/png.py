"""Makes up for Pillow's handling of PNG: colour keys at every depth, bad metadata and missing rows."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL.PngImagePlugin import PngImageFile

SIGNATURE = b"\x89PNG\r\n\x1a\n"

_METADATA = frozenset(b"tEXt zTXt iTXt iCCP pHYs gAMA cHRM sRGB sBIT bKGD tIME".split())
_WHITES: dict[object, int] = {"L;2": 3, "L;4": 15}
"""The greatest sample of 2-bit and 4-bit grey, by Pillow's names for them."""
_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
"""By colour type."""
_ADAM7 = (0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)
"""Each pass of an interlaced image: its first column and row, and its steps across and down."""
_SENTINEL = 0xA5


def without_metadata(data: bytes) -> bytes:
    """Drops the chunks that no pixel depends on, because Pillow refuses the file for a mistake in one."""
    kept, start = [], 0
    for name, at, end in _chunks(data):
        if name == b"CgBI":
            raise ValueError("Xcode has converted it to a form that only iOS reads")
        if name in _METADATA:
            kept.append(memoryview(data)[start:at])
            start = end
    return b"".join((*kept, memoryview(data)[start:])) if kept else data


@contextmanager
def checking_rows(picture: PngImageFile, data: bytes) -> Iterator[None]:
    """Load the pixels inside it. Raises ValueError if the data has too few rows, which Pillow leaves blank.

    Measuring the data means inflating it again. So a sentinel is put in the last pixel, and the data is
    measured only if decoding leaves that value there, or if interlacing writes another pixel last.
    """
    if picture.info.get("interlace"):
        yield
    else:
        picture.load_prepare()
        picture.im.putpixel(last := (picture.width - 1, picture.height - 1), _SENTINEL)
        sentinel = picture.im.getpixel(last)
        yield
        if picture.im.getpixel(last) != sentinel:
            return
    needed = _inflated_size(data)
    stream = b"".join(data[at + 8 : end - 4] for name, at, end in _chunks(data) if name == b"IDAT")
    with suppress(zlib.error):  # Pillow has read every row, or it would have raised the error itself.
        if len(zlib.decompressobj().decompress(stream, needed)) < needed:
            raise ValueError("its data ends before its last row")


def _chunks(data: bytes) -> Iterator[tuple[bytes, int, int]]:
    """Each chunk's name, start and end. A chunk has 8 bytes before its content and 4 after it."""
    at = len(SIGNATURE)
    while at + 8 <= len(data):
        end = at + 12 + int.from_bytes(data[at : at + 4])
        yield data[at + 4 : at + 8], at, end
        at = end


def _inflated_size(data: bytes) -> int:
    """The bytes of pixel data that the header calls for. Each row starts with a filter byte."""
    header = next(at + 8 for name, at, _ in _chunks(data) if name == b"IHDR")
    width, height, depth, color_type, interlaced = struct.unpack_from(">IIBB2xB", data, header)
    size = 0
    for x, y, across, down in _ADAM7 if interlaced else [(0, 0, 1, 1)]:
        if bits := len(range(x, width, across)) * depth * _CHANNELS[color_type]:
            size += len(range(y, height, down)) * (1 + (bits + 7) // 8)
    return size


def opaque_pixels(picture: PngImageFile) -> NDArray[np.bool_] | None:
    """The mask of opaque pixels, for a colour key that Pillow misreads; otherwise None.

    Call it before the pixels are loaded.
    """
    key = picture.info.get("transparency")
    layout = picture.tile[0].args if picture.tile else None
    opaque: NDArray[np.bool_] | None = None
    if key is None:
        return None
    if picture.mode.startswith("I;16"):
        opaque = np.asarray(picture) != key
    elif white := _WHITES.get(layout):
        opaque = np.asarray(picture) != (key & white) * (255 // white)
    elif layout == "RGB;16B":
        samples = _low_bytes(picture) | np.asarray(picture).astype(np.uint16) << 8
        opaque = np.logical_or.reduce(samples != key, axis=2)
    return opaque


def _low_bytes(picture: PngImageFile) -> NDArray[np.uint8]:
    """The low byte of each 16-bit sample. Pillow keeps the high byte, so decode it as little-endian."""
    assert picture.fp is not None
    picture.fp.seek(0)
    with PngImageFile(BytesIO(picture.fp.read())) as again:
        again.tile = [tile._replace(args="RGB;16L") for tile in again.tile]
        return np.asarray(again)
