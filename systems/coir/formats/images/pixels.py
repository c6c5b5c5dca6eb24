"""The in-memory form of every image."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PVR_SUFFIXES = (".pvr", ".pvr.gz", ".ccz")
GPU_CONTAINERS = (".ktx", ".ktx2", ".pkm", ".astc", ".dds", ".basis")
"""The suffixes of GPU-compressed textures. Such a file is refused without being opened."""

Pixels = NDArray[np.uint8]
"""Height x width x 4, top row first, with colour already multiplied by alpha."""


class DecodedImage(NamedTuple):
    """Pixels, and how they are meant to be shown."""

    pixels: Pixels
    density: float = 1
    """Pixels in a design unit."""
    full_size: tuple[int, int] | None = None
    """The size in pixels before transparent edges were trimmed away."""
    corner: tuple[int, int] = (0, 0)
    """The offset of the trimmed pixels' bottom left corner within `full_size`."""
    pivot: tuple[float, float] | None = None
