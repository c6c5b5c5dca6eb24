"""How particles lie in the mesh table. particle.vert works out from this where each is, and how it looks.

An emitter's mesh is a ring of particles, each written once, at birth. The quad before it is its header.
"""

import math

from coir.render.atlas import Region
from coir.render.meshes import KIND, SHAPE, WHOLE_BOX, Edges, Quad, picture_quad

FLYING, ORBITING = -1, -2
"""Kinds of quad."""

BIRTH, LIFE, ORIGIN_X, ORIGIN_Y = range(4)
PATH = slice(4, 8)
"""For FLYING: first offset and velocity. For ORBITING: first and last radius, angle and speed."""
SIZES, TURNS = slice(8, 10), slice(10, 12)
COLORS = slice(12, 15)
"""The first colour, the last colour and the two alphas, each as the bytes of a whole number."""
RADIAL, TANGENTIAL = KIND - 1, KIND + 1
GRAVITY = slice(18, 20)

OLDEST, ROOM = range(2)
"""In a header: the slot that is drawn first and written next, and the number of slots."""
LOOK = slice(2, None)

SPACES = ("world", "parent", "emitter")
_HELD = 2
"""The clock in a suspended emitter's header, which holds its own time. 0 is game time and 1 real time."""


def header(
    region: Region | None,
    space: str,
    aspect: float,
    real_time: bool,
    held_at: float,
    covers: Edges = WHOLE_BOX,
) -> Quad:
    """The LOOK of a header. With no region, a particle is a soft dot. A trimmed image `covers` part of it.

    The particles are frozen at the time `held_at`, unless that is infinite.
    """
    picture = picture_quad(region)[8:18] if region else (*[0] * 8, SHAPE, 0)
    hold = (_HELD, held_at) if math.isfinite(held_at) else (real_time, 0)
    return SPACES.index(space), aspect, *covers, *picture, *hold
