"""Draws a draw list with OpenGL 3.3, using only calls that pyglet 1.5 and 2.1 both have."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from coir.core.kinds import Color
from coir.render.atlas import Atlas
from coir.render.columns import COLUMNS, DRAWN_COLUMNS
from coir.render.draw_list import DrawList, Pass
from coir.render.gpu import AtlasTexture, Objects, TableTexture, Target
from coir.render.meshes import Meshes
from coir.render.program import Program
from coir.render.table import Table
from coir.render.viewport import Viewport

_INSTANCE_BYTES = 8


class Renderer:
    """Every method needs the context that it was made in to be current."""

    def __init__(self, gl: Any, atlas: Atlas, meshes: Meshes) -> None:
        self._gl = gl
        self._atlas = atlas
        self._meshes = meshes
        self._objects = Objects(gl)
        self._program = Program(gl)
        self._target = Target(self._objects)
        self._pages = AtlasTexture(self._objects, unit=0)
        self._node_texture = TableTexture(self._objects, unit=1)
        self._mesh_texture = TableTexture(self._objects, unit=2)
        self._instances = self._objects.make("Buffer")
        self._draw_list: DrawList | None = None
        self._first_instance = -1
        self._time = 0.0
        self._view: tuple[object, ...] = ()
        self._viewport: Viewport | None = None

        gl.glUseProgram(self._program.id)
        for unit, sampler in enumerate(("pages", "nodes", "meshes")):
            gl.glUniform1i(self._program.uniform(sampler), unit)
        gl.glBindVertexArray(self._objects.make("VertexArray"))
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._instances)
        gl.glEnableVertexAttribArray(0)
        gl.glVertexAttribDivisor(0, 1)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_SRC1_COLOR)

    def draw(self, nodes: Table, draw_list: DrawList, viewport: Viewport, background: Color) -> None:
        """Brings the picture up to date. If nothing has changed, the last picture stands."""
        capacity = len(nodes.values) // COLUMNS
        changed = self._node_texture.sync(nodes, DRAWN_COLUMNS * capacity)
        changed |= self._mesh_texture.sync(self._meshes.table, len(self._meshes.table.values))
        changed |= self._pages.sync(self._atlas)
        view = viewport, background, capacity, self._pages.shape
        if view != self._view:
            self._view, changed = view, True
            self._set_view(viewport, background, capacity)
        if self._meshes.time != self._time:
            self._time, changed = self._meshes.time, True
            self._gl.glUniform1f(self._program.uniform("time"), self._time)
        if draw_list is not self._draw_list:
            self._draw_list, changed = draw_list, True
            gl, instances = self._gl, draw_list.instances
            gl.glBufferData(gl.GL_ARRAY_BUFFER, instances.nbytes, instances.ctypes.data, gl.GL_DYNAMIC_DRAW)
        if changed:
            self._paint(draw_list)

    def copy_to_window(self) -> None:
        self._target.copy_to_window()

    def read(self) -> NDArray[np.uint8]:
        return self._target.read()

    def close(self) -> None:
        self._gl.glUseProgram(0)
        self._program.delete()
        self._objects.delete()

    def _set_view(self, viewport: Viewport, background: Color, capacity: int) -> None:
        gl, uniform = self._gl, self._program.uniform
        if viewport != self._viewport:
            self._viewport = viewport
            self._target.resize(viewport.pixels)
        gl.glUniform1i(uniform("capacity"), capacity)
        gl.glUniform3f(uniform("view"), *viewport.origin, viewport.scale)
        gl.glUniform2f(uniform("target"), *viewport.pixels)
        gl.glUniform2f(uniform("page_size"), *self._atlas.page_size)
        gl.glClearColor(*(part / 255 for part in background))
        shown = viewport.visible
        left, bottom = map(round, viewport.to_pixels((shown.x, shown.y)))
        right, top = map(round, viewport.to_pixels((shown.right, shown.top)))
        gl.glViewport(0, 0, *viewport.pixels)
        gl.glScissor(left, bottom, right - left, top - bottom)
        gl.glEnable(gl.GL_SCISSOR_TEST)

    def _paint(self, draw_list: DrawList) -> None:
        gl = self._gl
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        clipping = len(draw_list.batches) > 1
        for kind, first, length, clips in draw_list.batches:
            if clipping:
                self._set_pass(kind, clips)
            if first != self._first_instance:
                self._first_instance = first
                gl.glVertexAttribIPointer(0, 2, gl.GL_INT, _INSTANCE_BYTES, first * _INSTANCE_BYTES)
            gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, length)
        if clipping:
            self._set_pass(Pass.DRAW, 0)
        gl.glFlush()

    def _set_pass(self, kind: Pass, clips: int) -> None:
        """The stencil counts the open clips that cover each pixel, and ends every frame at zero."""
        gl = self._gl
        drawing = kind is Pass.DRAW
        (gl.glDisable if drawing and not clips else gl.glEnable)(gl.GL_STENCIL_TEST)
        gl.glStencilFunc(gl.GL_EQUAL, clips, 0xFF)
        step = gl.GL_KEEP if drawing else gl.GL_INCR if kind is Pass.OPEN_CLIP else gl.GL_DECR
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, step)
        gl.glColorMask(drawing, drawing, drawing, drawing)
