"""The GL objects that mirror what is in memory. Each sends only what has changed."""

import ctypes
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coir.core.errors import PlatformError
from coir.render.atlas import Atlas, Region
from coir.render.table import Table

_STAGED_ROWS = 16384


class Objects:
    """Makes GL objects and deletes them all at the end, since engines share one object space."""

    def __init__(self, gl: Any) -> None:
        self.gl = gl
        self._bound_table = 0
        self._made: list[tuple[str, ctypes.c_uint]] = []

    def make(self, kind: str) -> int:
        name = ctypes.c_uint()
        getattr(self.gl, f"glGen{kind}s")(1, ctypes.byref(name))
        self._made.append((kind, name))
        return name.value

    def bind_table(self, buffer: int) -> None:
        if buffer != self._bound_table:
            self._bound_table = buffer
            self.gl.glBindBuffer(self.gl.GL_TEXTURE_BUFFER, buffer)

    def check_memory(self, what: str) -> None:
        if self.gl.glGetError() in (self.gl.GL_OUT_OF_MEMORY, self.gl.GL_INVALID_VALUE):
            raise PlatformError(f"The graphics card has no room for {what}", "Use fewer or smaller ones.")

    def delete(self) -> None:
        while self._made:
            kind, name = self._made.pop()
            getattr(self.gl, f"glDelete{kind}s")(1, ctypes.byref(name))


class TableTexture:
    """The leading rows of a table, as a buffer texture of 32-bit floats on one texture unit."""

    def __init__(self, objects: Objects, unit: int) -> None:
        self._objects = objects
        self._unit = unit
        self._buffer = objects.make("Buffer")
        self._texture = objects.make("Texture")
        self._table: Table | None = None

    def sync(self, table: Table, rows: int) -> bool:
        """Returns whether anything was sent."""
        if table is not self._table:
            self._allocate(table, rows)
        if 1 not in table.changed or not (spans := table.take_changes(0, rows, _STAGED_ROWS)):
            return False
        gl, size = self._objects.gl, self._row_bytes
        self._objects.bind_table(self._buffer)
        for start, stop in spans:
            self._staging[: stop - start] = table.values[start:stop]
            gl.glBufferSubData(gl.GL_TEXTURE_BUFFER, start * size, (stop - start) * size, self._address)
        return True

    def _allocate(self, table: Table, rows: int) -> None:
        gl = self._objects.gl
        self._table = table
        self._staging = np.empty((min(rows, _STAGED_ROWS), table.values.shape[1]), np.float32)
        self._address, self._row_bytes = self._staging.ctypes.data, self._staging.strides[0]
        table.mark(0, rows)
        self._objects.bind_table(self._buffer)
        gl.glBufferData(gl.GL_TEXTURE_BUFFER, rows * self._row_bytes, None, gl.GL_DYNAMIC_DRAW)
        gl.glActiveTexture(gl.GL_TEXTURE0 + self._unit)
        gl.glBindTexture(gl.GL_TEXTURE_BUFFER, self._texture)
        gl.glTexBuffer(gl.GL_TEXTURE_BUFFER, gl.GL_RGBA32F, self._buffer)
        self._objects.check_memory("this many nodes")


class AtlasTexture:
    """The atlas's pages, as the layers of one array texture."""

    def __init__(self, objects: Objects, unit: int) -> None:
        self._objects = objects
        self._unit = unit
        self._texture = objects.make("Texture")
        self.shape = (0, 0, 0)

    def sync(self, atlas: Atlas) -> bool:
        """Returns whether anything was sent."""
        if not atlas.fresh and atlas.shape == self.shape:
            return False
        gl = self._objects.gl
        array, rgba = gl.GL_TEXTURE_2D_ARRAY, (gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
        gl.glActiveTexture(gl.GL_TEXTURE0 + self._unit)
        gl.glBindTexture(array, self._texture)
        regions: Iterable[Region] = atlas.fresh
        if atlas.shape != self.shape:
            self.shape, regions = atlas.shape, atlas.contents()
            gl.glTexImage3D(array, 0, gl.GL_RGBA8, *self.shape, 0, *rgba, None)
            gl.glTexParameteri(array, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR)
            self._objects.check_memory("the images in use")
        for region in regions:
            pixels = np.ascontiguousarray(region.pixels)
            place = region.x, region.y, region.page, region.width, region.height, 1
            gl.glTexSubImage3D(array, 0, *place, *rgba, pixels.ctypes.data)
        atlas.fresh.clear()
        return True


class Target:
    """The framebuffer that holds the latest picture, with a stencil for clips."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._framebuffer = objects.make("Framebuffer")
        self._color = objects.make("Renderbuffer")
        self._stencil = objects.make("Renderbuffer")
        self._size = (0, 0)

    def resize(self, size: tuple[int, int]) -> None:
        gl = self._objects.gl
        self._size = size
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._framebuffer)
        for buffer, storage, attachment in (
            (self._color, gl.GL_RGBA8, gl.GL_COLOR_ATTACHMENT0),
            (self._stencil, gl.GL_DEPTH24_STENCIL8, gl.GL_DEPTH_STENCIL_ATTACHMENT),
        ):
            gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, buffer)
            gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, storage, *size)
            gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, attachment, gl.GL_RENDERBUFFER, buffer)
        self._objects.check_memory("a window of this size")
        gl.glDisable(gl.GL_SCISSOR_TEST)
        gl.glClearColor(0, 0, 0, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)

    def copy_to_window(self) -> None:
        gl = self._objects.gl
        whole = 0, 0, *self._size
        gl.glDisable(gl.GL_SCISSOR_TEST)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, 0)
        gl.glBlitFramebuffer(*whole, *whole, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._framebuffer)
        gl.glEnable(gl.GL_SCISSOR_TEST)

    def read(self) -> NDArray[np.uint8]:
        """RGBA, top row first."""
        gl = self._objects.gl
        pixels = np.zeros((self._size[1], self._size[0], 4), np.uint8)
        gl.glReadPixels(0, 0, *self._size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        return pixels[::-1]
