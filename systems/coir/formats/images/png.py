"""What PNG needs beyond Pillow: its colour keys at every depth, and metadata that is damaged or huge."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL.PngImagePlugin import PngImageFile

SIGNATURE = b"\x89PNG\r\n\x1a\n"

_METADATA = frozenset(b"tEXt zTXt iTXt iCCP pHYs gAMA cHRM sRGB sBIT bKGD tIME".split())
_WHITES: dict[object, int] = {"L;2": 3, "L;4": 15}
"""The greatest sample of 2-bit and 4-bit grey, by Pillow's names for them."""


def without_metadata(data: bytes) -> bytes:
    """No pixel depends on these chunks, but Pillow refuses the file for a mistake in one."""
    kept, start, at = [], 0, len(SIGNATURE)
    while at + 8 <= len(data):
        name, end = data[at + 4 : at + 8], at + 12 + int.from_bytes(data[at : at + 4])
        if name == b"CgBI":
            raise ValueError("Xcode has converted it to a form that only iOS reads")
        if name in _METADATA:
            kept.append(memoryview(data)[start:at])
            start = end
        at = end
    return b"".join((*kept, memoryview(data)[start:])) if kept else data


def opaque_pixels(picture: PngImageFile) -> NDArray[np.bool_] | None:
    """Those that differ from a colour key which Pillow misreads. Call it before the pixels are loaded."""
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
    """Pillow keeps the high byte of each 16-bit sample. Read as little-endian, the file gives the other."""
    assert picture.fp is not None
    picture.fp.seek(0)
    with PngImageFile(BytesIO(picture.fp.read())) as again:
        again.tile = [tile._replace(args="RGB;16L") for tile in again.tile]
        return np.asarray(again)
