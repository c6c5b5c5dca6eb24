"""Which parts of the shaders a frame needs.

A graphics card skips a branch that no pixel takes, so it gets one program that has every part. A software
driver runs all branches for all pixels, so it gets a program with only those that the frame takes.
"""

from enum import Flag, auto

import numpy as np

from coir.render import columns as c
from coir.render.draw_list import DrawList
from coir.render.meshes import ARC, KIND, PANEL, SHAPE, Meshes
from coir.render.table import TrackedArray


class Features(Flag):
    """Pictures, glyphs and tiles are always there. The shaders know each of these as `WITH_<name>`."""

    NONE = 0
    SHAPES = auto()
    ARCS = auto()
    PARTICLES = auto()
    TWO_COLORS = auto()
    """Dual-source blending. Without it there is only "normal", and "add" on an opaque picture."""
    ALL = SHAPES | ARCS | PARTICLES | TWO_COLORS


def features_in(nodes: TrackedArray, meshes: Meshes, draw_list: DrawList, opaque: bool) -> Features:
    rows, quads = draw_list.instances.T
    looks = nodes.values.reshape(c.COLUMNS, -1, 4)[c.LOOK].take(rows, axis=0)
    firsts, blends = looks[:, c.MESH % 4].astype(np.intp), looks[:, c.BLEND % 4]
    all_kinds = meshes.table.values[:, KIND]
    kinds = all_kinds[firsts + quads]
    features = Features.NONE
    if (particles := kinds < 0).any():
        features |= Features.PARTICLES
        kinds[particles] = all_kinds[firsts[particles] - 1]  # A particle's kind is in its header.
    if ((kinds == SHAPE) | (kinds == PANEL)).any():
        features |= Features.SHAPES
    if (kinds == ARC).any():
        features |= Features.ARCS
    if blends.max(initial=0) > c.BLEND_MODES.index("add" if opaque else "normal"):
        features |= Features.TWO_COLORS
    return features
