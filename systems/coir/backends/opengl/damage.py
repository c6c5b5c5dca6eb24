"""Which pixels a frame has to paint again. A software driver spends nearly all its time on pixels.

The vertex shader alone is run, and what it gives for each quad is compared with the last frame's. So every
cause of a change is found, and none of the shader's arithmetic is repeated here.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from coir.backends.opengl.gpu import Box, GLObjects
from coir.backends.opengl.program import OUTPUTS
from coir.render.draw_list import CLIP_QUAD, DrawList

Quads = NDArray[np.float32]
"""A line for each: the x and y of its corners, and then all else that its fragments are given."""
Bounds = NDArray[np.intp]
"""Rows of left, bottom, right and top, in pixels."""
Patch = tuple[Box, DrawList]
"""A part of the picture, and what lies in it."""

_VERTEX_WIDTH = sum(OUTPUTS.values())
_COMPARED = [
    *(n + corner * _VERTEX_WIDTH for n in (0, 1, 4, 5) for corner in range(4)),
    *range(6, _VERTEX_WIDTH),
]
"""Of a quad's outputs: each corner's position and `point`, and the rest once."""
_CHUNK = 4096
"""Quads that are captured at once."""
_CAPTURE_COST, _QUAD_COST, _CALL_COST = 20, 60, 5000
"""Capturing a quad, setting one up and making a draw call cost about as much as shading this many pixels."""
_SHORTEST_BACKOFF, _LONGEST_BACKOFF = 4, 32
"""After a frame that changed too much, this many are painted whole with no capture. The number doubles."""


class Damage:
    def __init__(self, objects: GLObjects, start_at: Callable[[int], None]) -> None:
        """`start_at` picks the first instance of the next draw call."""
        gl = self._gl = objects.gl
        self._start_at = start_at
        self._output = np.empty((_CHUNK, 4 * _VERTEX_WIDTH), np.float32)
        gl.glBindBufferBase(gl.GL_TRANSFORM_FEEDBACK_BUFFER, 0, objects.make("Buffer"))
        gl.glBufferData(gl.GL_TRANSFORM_FEEDBACK_BUFFER, self._output.nbytes, None, gl.GL_STREAM_READ)
        self._last: tuple[DrawList, Quads] | None = None
        self._backoff_left, self._next_backoff = 0, _SHORTEST_BACKOFF

    def forget(self) -> None:
        """Call this when a picture is painted with no capture: the last one cannot be compared with."""
        self._last = None

    def patches(self, drawn: DrawList, pixels: tuple[int, int], box: Box) -> list[Patch] | None:
        """The parts of `box` that have changed. None stands for all of it."""
        if self._backoff_left:
            self._backoff_left -= 1
            return None
        quads = self._capture(len(drawn.instances))
        last, self._last = self._last, (drawn, quads)
        if last is None:
            return None
        bands = _bands(_bounds(_differing(*last, drawn, quads), pixels), box)
        if (patches := _worthwhile_patches(bands, drawn, _bounds(quads, pixels), box)) is None:
            self.forget()
            self._backoff_left, self._next_backoff = (
                self._next_backoff,
                min(2 * self._next_backoff, _LONGEST_BACKOFF),
            )
        else:
            self._next_backoff = _SHORTEST_BACKOFF
        return patches

    def _capture(self, count: int) -> Quads:
        """Runs the vertex shader on that many instances, and paints nothing. It leaves the scissor empty."""
        gl, quads = self._gl, np.empty((count, len(_COMPARED)), np.float32)
        gl.glScissor(0, 0, 0, 0)
        for first in range(0, count, _CHUNK):
            output = self._output[: count - first]
            self._start_at(first)
            gl.glBeginTransformFeedback(gl.GL_POINTS)
            gl.glDrawArraysInstanced(gl.GL_POINTS, 0, 4, len(output))
            gl.glEndTransformFeedback()
            gl.glGetBufferSubData(gl.GL_TRANSFORM_FEEDBACK_BUFFER, 0, output.nbytes, output.ctypes.data)
            quads[first : first + _CHUNK] = output.take(_COMPARED, axis=1)
        return quads


def _worthwhile_patches(bands: list[Box], drawn: DrawList, bounds: Bounds, box: Box) -> list[Patch] | None:
    """A patch for each band, or None if it would be as quick to capture nothing and paint the whole box."""
    bounds = bounds * (drawn.instances[:, 1] != CLIP_QUAD)  # A clip shades nothing.
    saved = _cost(_cut_to(bounds, box)).sum() - _CAPTURE_COST * drawn.quads
    saved -= _CALL_COST * (1 + len(bands) * len(drawn.batches))
    patches = []
    for band in bands:
        if saved < 0:
            break
        cost = _cost(_cut_to(bounds, band))
        patches.append((band, drawn.only(cost > 0)))
        saved -= cost.sum()
    return None if saved < 0 else patches


def _cost(bounds: Bounds) -> NDArray[np.intp]:
    """What painting each quad costs, in pixels."""
    area = (bounds[2] - bounds[0]) * (bounds[3] - bounds[1])
    return area + _QUAD_COST * (area > 0)  # type: ignore[no-any-return]


def _cut_to(bounds: Bounds, box: Box) -> Bounds:
    x, y, width, height = box
    return np.minimum(np.maximum(bounds, [[x], [y]] * 2), [[x + width], [y + height]] * 2)


def _differing(old_list: DrawList, old: Quads, new_list: DrawList, new: Quads) -> Quads:
    """The quads that differ between two frames, both as they were and as they are."""
    if old_list is new_list:
        differs = (old.view(np.int64) != new.view(np.int64)).any(axis=1)
        return np.concatenate((old[differs], new[differs]))
    # With a new order, only what lies before the first difference and after the last one is sure.
    before, after = (
        np.hstack((each.instances, quads.view(np.int32)))
        for each, quads in ((old_list, old), (new_list, new))
    )
    head = _common_start(before, after)
    tail = _common_start(before[head:][::-1], after[head:][::-1])
    return np.concatenate((old[head : len(old) - tail], new[head : len(new) - tail]))


def _common_start(some: NDArray[np.int32], others: NDArray[np.int32]) -> int:
    """How many equal lines the two start with."""
    shared = min(len(some), len(others))
    return int(np.append((some[:shared] != others[:shared]).any(axis=1), True).argmax())


def _bounds(quads: Quads, pixels: tuple[int, int]) -> Bounds:
    """The pixels that each quad can reach, with one to spare. A corner that is NaN could be anywhere."""
    corners = np.ascontiguousarray(quads[:, :8].T).reshape(2, 4, -1)
    low, high = np.fmax(corners.min(axis=1), -2).clip(max=2), np.fmin(corners.max(axis=1), 2).clip(min=-2)
    half = np.array(pixels)[:, None] / 2
    return np.concatenate(((low + 1) * half - 1, (high + 1) * half + 2)).astype(np.intp)


def _bands(bounds: Bounds, box: Box) -> list[Box]:
    """Rectangles in `box`, one above another, that cover all of those bounds."""
    bounds = _cut_to(bounds, box)
    bounds = bounds[:, _cost(bounds) > 0]
    left, bottom, right, top = bounds[:, bounds[1].argsort()]
    # A band starts wherever one lies above all that came before it.
    [firsts] = (bottom > np.append(-1, np.maximum.accumulate(top))[:-1]).nonzero()
    left, bottom = np.minimum.reduceat(left, firsts), bottom[firsts]
    right, top = np.maximum.reduceat(right, firsts), np.maximum.reduceat(top, firsts)
    return list(zip(*np.array((left, bottom, right - left, top - bottom)).tolist(), strict=True))
