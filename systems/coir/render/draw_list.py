"""What a frame draws: one instance per quad, in tree order."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coir.core.errors import UsageError

Instances = NDArray[np.int32]
"""For each instance, a node's row and the number of a quad in that node's mesh."""

MAX_CLIPS = 255
CLIP_QUAD = -1
"""The quad number that stands for the whole box of a clipping node. It comes twice: to open and to close."""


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
    """It is replaced when the order changes. Moving, turning or tinting a node does not affect it."""

    instances: Instances = field(default_factory=lambda: np.zeros((0, 2), np.int32))
    batches: tuple[Batch, ...] = ()
    quads: int = 0

    @classmethod
    def of(cls, instances: Instances) -> "DrawList":
        """Splits the instances into batches. Only a clip starts a new batch."""
        breaks = clip_passes(instances)
        batches, first, clips = [], 0, 0
        for index, kind in breaks.items():
            batches += [Batch(Pass.DRAW, first, index - first, clips), Batch(kind, index, 1, clips)]
            first, clips = index + 1, clips + (1 if kind is Pass.OPEN_CLIP else -1)
            if clips > MAX_CLIPS:
                remedy = "Turn `clip` off on the outer nodes."
                raise UsageError(f"More than {MAX_CLIPS} clips are nested", remedy)
        batches.append(Batch(Pass.DRAW, first, len(instances) - first, clips))
        return cls(instances, tuple(batch for batch in batches if batch.length), len(instances) - len(breaks))

    def only(self, wanted: NDArray[np.bool_]) -> "DrawList":
        """A list with only the wanted instances, and every clip."""
        if self.quads < len(self.instances):
            wanted = wanted | (self.instances[:, 1] == CLIP_QUAD)
        return DrawList.of(self.instances.compress(wanted, axis=0))


def clip_passes(instances: Instances) -> dict[int, Pass]:
    """What each instance of a clip does, by its index."""
    if instances.min(initial=0) != CLIP_QUAD:  # A quick test for the usual case, a list with no clip.
        return {}
    [indices] = (instances[:, 1] == CLIP_QUAD).nonzero()
    passes, opened = {}, set()
    for index, row in zip(indices.tolist(), instances[indices, 0].tolist(), strict=True):
        passes[index] = Pass.CLOSE_CLIP if row in opened else Pass.OPEN_CLIP
        opened.add(row)
    return passes
