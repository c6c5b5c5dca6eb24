"""The one form that pictures take in memory."""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""Height x width x 4, top row first, with colour already multiplied by alpha."""
