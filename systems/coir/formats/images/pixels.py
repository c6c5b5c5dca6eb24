"""The one form that pictures take in memory."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PVR_SUFFIXES = (".pvr", ".pvr.gz", ".ccz")
GPU_CONTAINERS = (".ktx", ".ktx2", ".pkm", ".astc", ".dds", ".basis")
"""Files of compressed textures, which are refused by name."""

Pixels = NDArray[np.uint8]
"""Height x width x 4, top row first, with colour already multiplied by alpha."""


class DecodedImage(NamedTuple):
    """Pixels, and how they are meant to be shown."""

    pixels: Pixels
    density: float = 1
    """Pixels in a design unit."""
    full_size: tuple[int, int] | None = None
    """In pixels, before clear edges were trimmed away."""
    corner: tuple[int, int] = (0, 0)
    """Where the bottom left of the pixels lies in that."""
    pivot: tuple[float, float] | None = None
