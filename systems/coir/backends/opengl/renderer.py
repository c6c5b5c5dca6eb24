"""Draws a draw list with OpenGL 3.3, using only calls that pyglet 1.5 and 2.1 both have."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coir.backends.opengl.gpu import Box, GLObjects, Target
from coir.backends.opengl.layer import SAMPLERS, LayerContents, RenderLayer
from coir.backends.opengl.program import Programs
from coir.core.kinds import Color
from coir.render.atlas import Atlas
from coir.render.draw_list import DrawList
from coir.render.meshes import Meshes
from coir.render.table import TrackedArray
from coir.render.viewport import Viewport

_NO_BACKGROUND = (0, 0, 0, 1)
"""A black that differs from every real background, so that the next `draw` sets its own again."""


class Renderer:
    """Every method needs the context that it was made in to be current."""

    def __init__(self, gl: Any, atlas: Atlas, meshes: Meshes) -> None:
        self.seconds_above = 0.0
        """How long the stage above the game took to draw, the last time that there was one."""
        self._gl = gl
        self._atlas = atlas
        self._meshes = meshes
        self._objects = GLObjects(gl)
        self._programs = Programs(gl)
        self.in_software = self._programs.in_software
        self._target = Target(self._objects, unit=2 * len(SAMPLERS))
        self._game = RenderLayer(self._objects, self._programs, first_unit=0)
        self._above: RenderLayer | None = None
        self._contents_above: LayerContents | None = None
        self._painted_above = self._opaque = False
        self._under: int | None = None
        self._view: tuple[Viewport | None, Color] = None, (0, 0, 0, 0)

        gl.glBindVertexArray(self._objects.make("VertexArray"))
        gl.glEnableVertexAttribArray(0)
        gl.glVertexAttribDivisor(0, 1)
        gl.glEnable(gl.GL_BLEND)

    def draw(
        self,
        nodes: TrackedArray,
        draw_list: DrawList,
        viewport: Viewport,
        background: Color,
        above: LayerContents | None = None,
        under: int | None = None,
    ) -> bool:
        """Brings the picture up to date. If nothing has changed, it returns False, and the last one stands.

        `above` is another stage, which is painted last and may cover the bars round the game too.
        `under` is a framebuffer whose picture takes the background's place.
        """
        changed = self._game.sync(self._atlas, self._meshes, nodes, draw_list, viewport)
        if under is not None or self._under is not None:
            self._under = under
            changed = self._game.needs_full_repaint = True
        self._opaque = under is None and background[3] == 255
        if (viewport, background) != self._view:
            self._set_view(viewport, background)
            changed = True
        if above is not None:
            return self._draw_both(above, changed)
        changed = changed or self._painted_above
        if changed:
            self._paint_game()
            self._gl.glFlush()
        return changed

    def copy_to_window(self, framebuffer: int = 0) -> None:
        self._target.copy_to(framebuffer)

    def read(self) -> NDArray[np.uint8]:
        return self._target.read()

    def count_fragments(self) -> tuple[list[int], NDArray[np.uint8]]:
        """Repaints the game's last picture to measure overdraw. The next `draw` restores it.

        Gives the fragments of each draw call, and how often each pixel was painted, up to 255, top row first.
        """
        gl, viewport = self._gl, self._view[0]
        if viewport is None:
            return [], np.zeros((0, 0), np.uint8)
        queries: list[ctypes.c_uint] = []

        def next_query() -> None:
            if queries:
                gl.glEndQuery(gl.GL_SAMPLES_PASSED)
            queries.append(ctypes.c_uint())
            gl.glGenQueries(1, queries[-1])
            gl.glBeginQuery(gl.GL_SAMPLES_PASSED, queries[-1])

        self._set_view(viewport, _NO_BACKGROUND)
        self._game.select(counting=True)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        self._game.paint(next_query)
        self._game.selected = False
        if queries:
            gl.glEndQuery(gl.GL_SAMPLES_PASSED)
        fragments, count = [], ctypes.c_uint()
        for query in queries:
            gl.glGetQueryObjectuiv(query, gl.GL_QUERY_RESULT, count)
            gl.glDeleteQueries(1, query)
            fragments.append(count.value)
        return fragments, self._target.read_red(self._game.box)

    def close(self) -> None:
        self._programs.delete()
        self._objects.delete()

    def _set_view(self, viewport: Viewport, background: Color) -> None:
        gl = self._gl
        if viewport != self._view[0]:
            self._target.resize(viewport.pixels)
        self._view, self._game.needs_full_repaint = (viewport, background), True
        gl.glClearColor(*(part / 255 for part in background))
        gl.glViewport(0, 0, *viewport.pixels)
        gl.glEnable(gl.GL_SCISSOR_TEST)

    def _paint_game(self) -> None:
        gl, game = self._gl, self._game
        if self._painted_above and self._above and self._above.box != game.box:
            # The stage above has painted on the bars, and its scissor is still set.
            gl.glClearColor(0, 0, 0, 1)
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
            gl.glClearColor(*(part / 255 for part in self._view[1]))
        game.choose_features(self._opaque)
        if self._painted_above or not game.selected:
            game.select()
        self._painted_above = False
        if self._under is not None:
            self._target.copy_from(self._under)
        elif not self.in_software:
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        elif game.repaint_damage(self._wipe):
            return
        else:
            self._wipe(game.box)
        game.paint()

    def _wipe(self, box: Box) -> None:
        self._target.wipe(box, self._view[1])

    def _draw_both(self, above: LayerContents, game_changed: bool) -> bool:
        self.seconds_above = 0.0
        with self._timing_above():
            if self._above is None:
                self._above = RenderLayer(self._objects, self._programs, first_unit=len(SAMPLERS))
            # The nodes must match the draw list, so changes made after `above` wait for the next list.
            changed = above is not self._contents_above and self._above.sync(*above)
            self._contents_above = above
        changed = changed or game_changed or not self._painted_above
        if changed:
            self._paint_game()
            with self._timing_above():
                self._above.choose_features(self._opaque)
                self._above.select()
                self._above.paint()
            self._painted_above = True
            self._gl.glFlush()
        return changed

    @contextmanager
    def _timing_above(self) -> Iterator[None]:
        began = perf_counter()
        yield
        self.seconds_above += perf_counter() - began
