"""How far quad.vert can put a quad outside its node's box, in that node's units."""

import numpy as np
from numpy.typing import NDArray

from coir.render import meshes as m

FRINGE = 4
"""The pixels that smooth edges and snapping can add to that."""


def overhangs(quads: NDArray[np.float32]) -> NDArray[np.float32]:
    """Infinite for particles, for the cells of a map, and for quads whose overhang grows with the box."""
    parts = np.ascontiguousarray(quads.T)
    fractions, offsets, kind, blur = parts[:4], parts[m.OFFSETS], parts[m.KIND], parts[-1]
    across, up, corner, box = parts[:2], parts[2:4], offsets[:2], parts[-2:]
    low, high = (corner + end(across, 0) + end(up, 0) for end in (np.minimum, np.maximum))
    tile_fits = ((low >= 0) & (high <= box)).all(axis=0)
    fits = ((fractions >= 0) & (fractions <= 1)).all(axis=0)
    moved = np.abs(offsets).max(axis=0)
    return np.select(
        [(kind == m.TILE) & tile_fits, ((kind == m.PICTURE) | (kind == m.GLYPH)) & fits, kind >= m.SHAPE],
        [np.float32(0), moved, moved + np.abs(blur)],
        np.float32(np.inf),
    )
