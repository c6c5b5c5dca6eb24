"""Makes particles from recipes. A particle depends on its number, and not on the frame of its birth."""

from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coir.render import particles as p
from coir.render.meshes import KIND, QUAD_WIDTH
from coir.scene.particles.settings import EmitterSettings
from coir.scene.store.transform import Floats, quietly

Recipe = NDArray[np.float32]
"""An emitter's settings as numbers: the means of those that vary, their variances, and then the rest."""

SAME_AS_START = -1

_NUMBERS = (
    *("life", "angle", "speed", "radial_acceleration", "tangential_acceleration"),
    *("start_radius", "end_radius", "orbit_speed", "start_size", "end_size", "start_spin", "end_spin"),
)
_END_RADIUS, _END_SIZE = _NUMBERS.index("end_radius"), _NUMBERS.index("end_size")
_means = attrgetter(*_NUMBERS)
_variances = attrgetter(*(f"{name}_variance" for name in _NUMBERS))
_VARIED = len(_NUMBERS) + 10
RECIPE_WIDTH = 2 * _VARIED + 4
_WORDS = -(-_VARIED // 4)
"""The random 64-bit words that one particle needs. Each holds four 16-bit numbers."""
_BYTES = np.array([1, 1 << 8, 1 << 16], np.float32)


@quietly
def recipe_of(of: EmitterSettings) -> Recipe:
    means = *_means(of), 0, 0, *of.start_color, *of.end_color
    variances = *_variances(of), *of.position_variance, *of.start_color_variance, *of.end_color_variance
    return np.array([*means, *variances, *of.gravity, of.mode == "radius", of.face_direction], np.float32)


def make(recipes: Recipe, numbers: Floats, times: Floats, x: Floats, y: Floats) -> NDArray[np.float32]:
    """One quad for each recipe. `x` and `y` hold the emitter's origin, and the tips of its two axes."""
    means, variances = recipes[:, :_VARIED], recipes[:, _VARIED : 2 * _VARIED]
    gravity, (orbits, faces) = recipes[:, -4:-2], recipes[:, -2:].T != 0
    drawn = (means + variances * _random_values(numbers)).T
    life, angle, speed, radial, tangential, radius, end_radius, orbit_speed = drawn[:8]
    size, end_size, spin, end_spin, left, up = drawn[8:14]
    end_radius = np.where(means[:, _END_RADIUS] == SAME_AS_START, radius, end_radius)
    end_size = np.where(means[:, _END_SIZE] == SAME_AS_START, size, end_size)

    (xx, xy), (yx, yy) = x[1:] - x[0], y[1:] - y[0]
    area = xx * yy - xy * yx
    scale, handedness = np.sqrt(np.abs(area)), np.sign(area)
    cos, sin = np.cos(angle := np.radians(angle)), np.sin(angle)
    ahead_x, ahead_y = xx * cos + xy * sin, yx * cos + yy * sin
    heading = np.arctan2(ahead_y, ahead_x)
    upright = np.where(faces, -heading, np.arctan2(xy, yy))

    quads = np.empty((QUAD_WIDTH, len(recipes)), np.float32)
    quads[p.BIRTH], quads[p.LIFE], quads[p.ORIGIN_X], quads[p.ORIGIN_Y] = times, life, x[0], y[0]
    quads[KIND] = np.where(orbits, p.ORBITING, p.FLYING)
    quads[p.PATH] = xx * left + xy * up, yx * left + yy * up, ahead_x * speed, ahead_y * speed
    if np.count_nonzero(orbits):
        orbit = radius * scale, end_radius * scale, heading, np.radians(orbit_speed) * handedness
        quads[p.PATH] = np.where(orbits, orbit, quads[p.PATH])
    quads[p.SIZES] = np.maximum((size, end_size), 0) * scale
    quads[p.TURNS] = np.radians((spin, end_spin)) * handedness + upright
    quads[p.RADIAL], quads[p.TANGENTIAL] = radial * scale, tangential * scale * handedness
    quads[p.GRAVITY] = gravity.T * scale
    colors = np.rint(np.minimum(np.maximum(drawn[14:], 0), 255))
    quads[p.COLORS] = _BYTES @ colors[:3], _BYTES @ colors[4:7], _BYTES[:2] @ colors[3::4]
    return quads.T


def _random_values(numbers: Floats) -> NDArray[Any]:
    """For each number, a row of values from -1 to 1. They are its place in the SplitMix64 sequence."""
    words = numbers.astype(np.uint64)[:, None] * np.uint64(_WORDS) + np.arange(_WORDS, dtype=np.uint64)
    words *= np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        words ^= words >> np.uint64(shift)
        words *= np.uint64(factor)
    words ^= words >> np.uint64(31)
    return words.view(np.int16)[:, :_VARIED] * np.float32(2**-15)
