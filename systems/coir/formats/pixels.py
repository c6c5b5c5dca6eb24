"""The one form that pictures take in memory."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_SIDE = 8192
PVR_SUFFIXES = (".pvr", ".pvr.gz", ".ccz")
GPU_CONTAINERS = (".ktx", ".ktx2", ".pkm", ".astc", ".dds", ".basis")
"""Files of compressed textures, which are refused by name."""

Pixels = NDArray[np.uint8]
"""Height x width x 4, top row first, with colour already multiplied by alpha."""

_BAND = 1 << 14
"""So many pixels at a time stay in the processor's cache."""
_OPAQUE = 0xFF000000


class Picture(NamedTuple):
    """Pixels, and how they are meant to be shown."""

    pixels: Pixels
    density: float = 1
    """Pixels in a design unit."""
    full_size: tuple[int, int] | None = None
    """In pixels, before clear edges were trimmed away."""
    corner: tuple[int, int] = (0, 0)
    """Where the bottom left of the pixels lies in that."""
    pivot: tuple[float, float] | None = None


def premultiply(rgba: Pixels) -> Pixels:
    """Changes a contiguous array in place, and rounds as Pillow does."""
    words = rgba.reshape(-1).view("<u4")
    for start in range(0, len(words), _BAND):
        band = words[start : start + _BAND]
        if band[band.argmin()] < _OPAQUE:
            factors = (band >> 24) * 0x010101 | _OPAQUE
            products = np.multiply(parts := band.view(np.uint8), factors.view(np.uint8), dtype=np.uint16)
            products += 127
            products //= 255
            parts[:] = products
    return rgba
