"""Checks a frame's pixels against where the script puts the sprites."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.sprites.script import HEIGHT, WIDTH, Point
from benchmarks.workload import WrongResultError

_REACH = 8
"""Half the diagonal of a sprite, and some slack for rounding."""
_TOLERANCE = 0.03
"""cocos2d drops the left-over time at each repeat, so a few of its sprites lag."""
_LIT = bytes(level > 127 for level in range(256))


def check(rgb: bytes, centres: Sequence[Point]) -> None:
    """Each centre is lit, and nothing far from one is. The first row of `rgb` is the bottom one."""
    lit = bytearray(rgb[::3].translate(_LIT))
    offsets = [int(y) * WIDTH + int(x) for x, y in centres]
    if (missing := sum(not lit[offset] for offset in offsets)) > _TOLERANCE * len(centres):
        raise WrongResultError(f"{missing} of {len(centres)} sprites are not where they should be")
    drawn, dark = lit.count(1), bytes(2 * _REACH)
    for offset in offsets:
        for middle in range(offset - _REACH * WIDTH, offset + _REACH * WIDTH, WIDTH):
            lit[middle - _REACH : middle + _REACH] = dark
    if (stray := lit.count(1)) > _TOLERANCE * drawn:
        raise WrongResultError(f"{stray} of {drawn} lit pixels belong to no sprite")


def save(rgb: bytes, path: Path) -> None:
    stride = WIDTH * 3
    top_first = (rgb[y * stride : (y + 1) * stride] for y in reversed(range(HEIGHT)))
    path.write_bytes(f"P6 {WIDTH} {HEIGHT} 255\n".encode() + b"".join(top_first))


def read_framebuffer() -> bytes:
    """For the peers that draw through pyglet."""
    from pyglet import gl

    pixels = (gl.GLubyte * (WIDTH * HEIGHT * 3))()
    gl.glReadPixels(0, 0, WIDTH, HEIGHT, gl.GL_RGB, gl.GL_UNSIGNED_BYTE, pixels)
    return bytes(pixels)
