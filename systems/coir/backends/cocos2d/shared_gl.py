"""Shares one legacy OpenGL context with a fixed-function engine."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_float, c_int, c_uint
from typing import NamedTuple

from pyglet import gl

from coir.platform.window import Size

_SAVED = (
    gl.GL_COLOR_BUFFER_BIT
    | gl.GL_ENABLE_BIT
    | gl.GL_POLYGON_BIT
    | gl.GL_SCISSOR_BIT
    | gl.GL_STENCIL_BUFFER_BIT
    | gl.GL_VIEWPORT_BIT
)
_UNWANTED = gl.GL_ALPHA_TEST, gl.GL_CULL_FACE, gl.GL_DEPTH_TEST, gl.GL_STENCIL_TEST, gl.GL_COLOR_LOGIC_OP
_UNPACKING = gl.GL_UNPACK_ROW_LENGTH, gl.GL_UNPACK_SKIP_PIXELS, gl.GL_UNPACK_SKIP_ROWS


class _Bindings(NamedTuple):
    """The state that OpenGL's attribute stack does not save."""

    framebuffer: int = 0
    program: int = 0
    vertex_array: int = 0
    array_buffer: int = 0
    texture_unit: int = gl.GL_TEXTURE0

    @classmethod
    def read(cls) -> "_Bindings":
        return cls(
            _number(gl.GL_DRAW_FRAMEBUFFER_BINDING),
            _number(gl.GL_CURRENT_PROGRAM),
            _number(gl.GL_VERTEX_ARRAY_BINDING),
            _number(gl.GL_ARRAY_BUFFER_BINDING),
            _number(gl.GL_ACTIVE_TEXTURE),
        )

    def bind(self) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.framebuffer)
        gl.glUseProgram(self.program)
        gl.glBindVertexArray(self.vertex_array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self.array_buffer)
        gl.glActiveTexture(self.texture_unit)


class SharedContext:
    """Saves and restores GL state, so that the renderer and the host each find it as they left it.

    Only the renderer's array and buffer textures stay bound, which fixed-function drawing cannot read.
    """

    def __init__(self) -> None:
        self._bindings = _Bindings()
        self._blend_destination = gl.GL_ZERO
        self._viewport, self._scissor, self._clear = (c_int * 4)(), (c_int * 4)(), (c_float * 4)()

    @contextmanager
    def borrow(self) -> Iterator[int]:
        """Yields the framebuffer that the host is drawing in."""
        host_bindings = _Bindings.read()
        gl.glPushAttrib(_SAVED)
        gl.glPushClientAttrib(gl.GL_CLIENT_PIXEL_STORE_BIT)
        try:
            self._resume()
            yield host_bindings.framebuffer
        finally:
            self._suspend()
            host_bindings.bind()
            gl.glPopClientAttrib()
            gl.glPopAttrib()

    def _resume(self) -> None:
        self._bindings.bind()
        for switch in _UNWANTED:
            gl.glDisable(switch)
        for setting in _UNPACKING:
            gl.glPixelStorei(setting, 0)
        gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_FILL)
        gl.glColorMask(True, True, True, True)
        gl.glEnable(gl.GL_SCISSOR_TEST)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendEquation(gl.GL_FUNC_ADD)
        gl.glBlendFunc(gl.GL_ONE, self._blend_destination)
        gl.glViewport(*self._viewport)
        gl.glScissor(*self._scissor)
        gl.glClearColor(*self._clear)

    def _suspend(self) -> None:
        self._bindings = _Bindings.read()
        self._blend_destination = _number(gl.GL_BLEND_DST_RGB)
        gl.glGetIntegerv(gl.GL_VIEWPORT, self._viewport)
        gl.glGetIntegerv(gl.GL_SCISSOR_BOX, self._scissor)
        gl.glGetFloatv(gl.GL_COLOR_CLEAR_VALUE, self._clear)


class Offscreen:
    """A framebuffer that replaces the window's, with the depth buffer that a window would have."""

    def __init__(self) -> None:
        self._framebuffer, self._buffers = c_uint(), (c_uint * 2)()
        self._size = 0, 0
        gl.glGenFramebuffers(1, byref(self._framebuffer))
        gl.glGenRenderbuffers(2, self._buffers)

    def bind(self, size: Size) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._framebuffer)
        if size != self._size:
            self._size = size
            color, depth = self._buffers
            for buffer, storage, attachment in (
                (color, gl.GL_RGBA8, gl.GL_COLOR_ATTACHMENT0),
                (depth, gl.GL_DEPTH_COMPONENT24, gl.GL_DEPTH_ATTACHMENT),
            ):
                gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, buffer)
                gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, storage, *size)
                gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, attachment, gl.GL_RENDERBUFFER, buffer)

    def delete(self) -> None:
        gl.glDeleteFramebuffers(1, byref(self._framebuffer))
        gl.glDeleteRenderbuffers(2, self._buffers)


def read_pixels(size: Size) -> bytes:
    """RGBA from the bound framebuffer, bottom row first."""
    pixels = (gl.GLubyte * (size[0] * size[1] * 4))()
    gl.glReadPixels(0, 0, *size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
    return bytes(pixels)


def _number(name: int) -> int:
    value = c_int()
    gl.glGetIntegerv(name, byref(value))
    return value.value
