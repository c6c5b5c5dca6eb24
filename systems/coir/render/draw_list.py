"""What a frame draws: one instance per quad, in tree order."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

CLIP_QUAD = -1
"""An instance's quad number when it stands for the whole box of a clipping node."""


class Pass(Enum):
    DRAW = "draw"
    OPEN_CLIP = "open clip"
    CLOSE_CLIP = "close clip"


class Batch(NamedTuple):
    """One draw call. It touches only the pixels that lie inside `clips` open clips."""

    kind: Pass
    first: int
    length: int
    clips: int


@dataclass(frozen=True, slots=True, eq=False)
class DrawList:
    """A new object for each change of order. Moving, turning or tinting a node changes none of it."""

    instances: NDArray[np.int32] = field(default_factory=lambda: np.zeros((0, 2), np.int32))
    """A node's row, and the number of a quad in that node's mesh."""
    batches: tuple[Batch, ...] = ()
    quads: int = 0
