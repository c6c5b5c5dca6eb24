"""The GL objects that mirror what is in memory. Each sends only what has changed."""

import ctypes
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coir.core.errors import PlatformError
from coir.core.kinds import Color
from coir.render.atlas import Atlas
from coir.render.table import ChangeReader, Span, TrackedArray, spans_of

Box = tuple[int, int, int, int]
"""Left, bottom, width and height, in pixels."""

_STAGED_ROWS = 16384


class GLObjects:
    """Makes GL objects and deletes them all at the end, since engines share one object space."""

    def __init__(self, gl: Any) -> None:
        self.gl = gl
        self._made: list[tuple[str, int]] = []

    def make(self, kind: str) -> int:
        name = ctypes.c_uint()
        getattr(self.gl, f"glGen{kind}s")(1, ctypes.byref(name))
        self._made.append((kind, name.value))
        return name.value

    def check_memory(self, what: str) -> None:
        if self.gl.glGetError() in (self.gl.GL_OUT_OF_MEMORY, self.gl.GL_INVALID_VALUE):
            raise PlatformError(f"The graphics card has no room for {what}", "Use fewer or smaller ones.")

    def discard(self, kind: str, name: int) -> None:
        self._made.remove((kind, name))
        getattr(self.gl, f"glDelete{kind}s")(1, ctypes.byref(ctypes.c_uint(name)))

    def delete(self) -> None:
        while self._made:
            self.discard(*self._made[-1])


class _TableBuffer(NamedTuple):
    buffer: int
    texture: int
    changes: ChangeReader
    """Tells which rows this buffer lacks."""


class TableTexture:
    """The leading rows of a table, as a buffer texture of 32-bit floats on one texture unit.

    Two buffers take turns, since writing to the one that the last picture reads stalls some drivers,
    Apple's among them. Orphaning one buffer instead would send the whole table for each change.
    """

    def __init__(self, objects: GLObjects, unit: int) -> None:
        self._objects = objects
        self._unit = unit
        self._shown, self._spare = (
            _TableBuffer(objects.make("Buffer"), objects.make("Texture"), ChangeReader()) for _ in range(2)
        )
        self._table: TrackedArray | None = None

    def sync(self, table: TrackedArray, rows: int) -> bool:
        """Returns whether anything was sent."""
        if table is not self._table:
            self._allocate(table, rows)
            return True
        if not self._shown.changes.has_changes(table, 0, rows):
            return False
        self._shown, self._spare = self._spare, self._shown
        gl, (buffer, texture, changes) = self._objects.gl, self._shown
        self._send(table, spans_of(changes.take(table), 0, rows), buffer)
        gl.glActiveTexture(gl.GL_TEXTURE0 + self._unit)
        gl.glBindTexture(gl.GL_TEXTURE_BUFFER, texture)
        return True

    @np.errstate(over="ignore")  # What overflows becomes infinite, and the shader leaves its node out.
    def _send(self, table: TrackedArray, spans: list[Span], buffer: int) -> None:
        gl, size = self._objects.gl, self._row_bytes
        gl.glBindBuffer(gl.GL_TEXTURE_BUFFER, buffer)
        for first, end in spans:
            for start in range(first, end, _STAGED_ROWS):
                count = min(end - start, _STAGED_ROWS)
                self._staging[:count] = table.values[start : start + count]
                gl.glBufferSubData(gl.GL_TEXTURE_BUFFER, start * size, count * size, self._address)

    def _allocate(self, table: TrackedArray, rows: int) -> None:
        gl = self._objects.gl
        self._table = table
        self._staging = np.empty((min(rows, _STAGED_ROWS), table.values.shape[1]), np.float32)
        self._address, self._row_bytes = self._staging.ctypes.data, self._staging.strides[0]
        gl.glActiveTexture(gl.GL_TEXTURE0 + self._unit)
        for buffer, texture, changes in self._spare, self._shown:
            gl.glBindBuffer(gl.GL_TEXTURE_BUFFER, buffer)
            gl.glBufferData(gl.GL_TEXTURE_BUFFER, rows * self._row_bytes, None, gl.GL_DYNAMIC_DRAW)
            gl.glBindTexture(gl.GL_TEXTURE_BUFFER, texture)
            gl.glTexBuffer(gl.GL_TEXTURE_BUFFER, gl.GL_RGBA32F, buffer)
            self._objects.check_memory("this many nodes")
            self._send(table, spans_of(changes.take(table), 0, rows), buffer)


class AtlasTexture:
    """The atlas's pages, as the layers of one array texture."""

    def __init__(self, objects: GLObjects, unit: int) -> None:
        self._objects = objects
        self._unit = unit
        self._texture = objects.make("Texture")
        self._copier = objects.make("Framebuffer")
        self.shape = (0, 0, 0)

    def sync(self, atlas: Atlas) -> bool:
        """Returns whether anything was sent."""
        if not atlas.fresh and atlas.shape == self.shape:
            return False
        gl = self._objects.gl
        array, rgba = gl.GL_TEXTURE_2D_ARRAY, (gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
        gl.glActiveTexture(gl.GL_TEXTURE0 + self._unit)
        if atlas.shape != self.shape:
            self._reshape(atlas.shape)
        gl.glBindTexture(array, self._texture)
        for region in atlas.fresh:
            pixels = np.ascontiguousarray(region.pixels)
            place = region.x, region.y, region.page, region.width, region.height, 1
            gl.glTexSubImage3D(array, 0, *place, *rgba, pixels.ctypes.data)
        atlas.fresh.clear()
        return True

    def _reshape(self, shape: tuple[int, int, int]) -> None:
        """The graphics card copies the old pages itself, so nothing is uploaded twice."""
        gl, old = self._objects.gl, self._texture
        array, source = gl.GL_TEXTURE_2D_ARRAY, gl.GL_READ_FRAMEBUFFER
        width, height, pages = map(min, shape, self.shape)
        self.shape, self._texture = shape, self._objects.make("Texture")
        gl.glBindTexture(array, self._texture)
        gl.glTexImage3D(array, 0, gl.GL_RGBA8, *shape, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)
        gl.glTexParameteri(array, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR)
        for axis in gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T:
            gl.glTexParameteri(array, axis, gl.GL_CLAMP_TO_EDGE)
        self._objects.check_memory("the images in use")
        bound = ctypes.c_int()
        gl.glGetIntegerv(gl.GL_READ_FRAMEBUFFER_BINDING, ctypes.byref(bound))
        gl.glBindFramebuffer(source, self._copier)
        for page in range(pages):
            gl.glFramebufferTextureLayer(source, gl.GL_COLOR_ATTACHMENT0, old, 0, page)
            gl.glCopyTexSubImage3D(array, 0, 0, 0, page, 0, 0, width, height)
        self._objects.discard("Texture", old)
        gl.glBindFramebuffer(source, bound.value)


class Target:
    """The framebuffer that holds the latest picture, with a stencil for clips."""

    def __init__(self, objects: GLObjects, unit: int) -> None:
        self._objects = objects
        self._unit = unit
        self._framebuffer = objects.make("Framebuffer")
        self._color = objects.make("Texture")
        self._stencil = objects.make("Renderbuffer")
        self._size = (0, 0)

    def resize(self, size: tuple[int, int]) -> None:
        gl = self._objects.gl
        self._size = size
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._framebuffer)
        # An array of one layer, since a host that shares the context would draw with a plain texture.
        array, buffer = gl.GL_TEXTURE_2D_ARRAY, gl.GL_RENDERBUFFER
        gl.glActiveTexture(gl.GL_TEXTURE0 + self._unit)
        gl.glBindTexture(array, self._color)
        gl.glTexImage3D(array, 0, gl.GL_RGBA8, *size, 1, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)
        gl.glTexParameteri(array, gl.GL_TEXTURE_MIN_FILTER, gl.GL_NEAREST)
        gl.glFramebufferTextureLayer(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, self._color, 0, 0)
        gl.glBindRenderbuffer(buffer, self._stencil)
        gl.glRenderbufferStorage(buffer, gl.GL_DEPTH24_STENCIL8, *size)
        gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_STENCIL_ATTACHMENT, buffer, self._stencil)
        self._objects.check_memory("a window of this size")
        gl.glDisable(gl.GL_SCISSOR_TEST)
        gl.glClearColor(0, 0, 0, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)

    def wipe(self, box: Box, color: Color) -> None:
        """Fills `box` by uploading pixels, since a software driver shades each pixel of a partial clear."""
        gl, (x, y, width, height) = self._objects.gl, box
        if (width, height) == self._size:
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
            return
        pixels = np.full(width * height, np.frombuffer(bytes(color), np.uint32))
        place, rgba = (x, y, 0, width, height, 1), (gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
        gl.glActiveTexture(gl.GL_TEXTURE0 + self._unit)
        gl.glTexSubImage3D(gl.GL_TEXTURE_2D_ARRAY, 0, *place, *rgba, pixels.ctypes.data)

    def copy_to(self, framebuffer: int) -> None:
        self._blit(self._objects.gl.GL_DRAW_FRAMEBUFFER, framebuffer)

    def copy_from(self, framebuffer: int) -> None:
        self._blit(self._objects.gl.GL_READ_FRAMEBUFFER, framebuffer)

    def _blit(self, role: int, other: int) -> None:
        gl = self._objects.gl
        whole = 0, 0, *self._size
        gl.glDisable(gl.GL_SCISSOR_TEST)
        gl.glBindFramebuffer(role, other)
        gl.glBlitFramebuffer(*whole, *whole, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glBindFramebuffer(role, self._framebuffer)
        gl.glEnable(gl.GL_SCISSOR_TEST)

    def read(self) -> NDArray[np.uint8]:
        """RGBA, top row first."""
        gl = self._objects.gl
        pixels = np.zeros((self._size[1], self._size[0], 4), np.uint8)
        gl.glReadPixels(0, 0, *self._size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        return pixels[::-1]

    def read_red(self, box: Box) -> NDArray[np.uint8]:
        gl, (_, _, width, height) = self._objects.gl, box
        pixels = np.zeros((height, width + -width % 4), np.uint8)  # GL starts each row at a multiple of 4.
        gl.glReadPixels(*box, gl.GL_RED, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        return pixels[::-1, :width]
