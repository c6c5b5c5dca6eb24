"""What the graphics card holds of one stage, and the calls that paint it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from coir.backends.opengl.gpu import AtlasTexture, Box, GLObjects, TableTexture
from coir.backends.opengl.program import Programs
from coir.render.atlas import Atlas
from coir.render.columns import COLUMNS, DRAWN_COLUMNS
from coir.render.draw_list import DrawList, Pass
from coir.render.features import Features, features_in
from coir.render.meshes import Meshes
from coir.render.table import TrackedArray
from coir.render.viewport import Viewport

if TYPE_CHECKING:
    from coir.backends.opengl.damage import Damage

SAMPLERS = ("pages", "nodes", "meshes")
_INSTANCE_BYTES = 8


class LayerContents(NamedTuple):
    """The arguments of `RenderLayer.sync`."""

    atlas: Atlas
    meshes: Meshes
    nodes: TrackedArray
    draw_list: DrawList
    viewport: Viewport


class RenderLayer:
    """Layers share the programs. Each has texture units of its own, so changing over binds no texture."""

    def __init__(self, objects: GLObjects, programs: Programs, first_unit: int) -> None:
        self.box = (0, 0, 0, 0)
        """The left, bottom, width and height of the pixels that it may paint."""
        self.selected = False
        """Whether the program in use, and its uniforms, are this layer's."""
        self.needs_full_repaint = True
        """Whether the next picture will differ from the last for a reason that its quads do not show."""
        self._objects, self._gl = objects, objects.gl
        self._programs = programs
        self._features = Features.ALL
        self._first_unit = first_unit
        self._pages = AtlasTexture(objects, first_unit)
        self._nodes = TableTexture(objects, first_unit + 1)
        self._meshes = TableTexture(objects, first_unit + 2)
        self._instances = objects.make("Buffer")
        self._room = 0
        self._damage: Damage | None = None
        self._draw_list = DrawList()
        self._first_instance = -1
        self._times = [0.0, 0.0]
        self._painted_times: list[float] | None = None
        self._view: tuple[Viewport | None, int, tuple[int, int, int]] = None, 0, (0, 0, 0)

    def sync(
        self, atlas: Atlas, meshes: Meshes, nodes: TrackedArray, draw_list: DrawList, viewport: Viewport
    ) -> bool:
        """Sends what has changed, and returns whether anything has."""
        capacity = len(nodes.values) // COLUMNS
        changed = self._nodes.sync(nodes, DRAWN_COLUMNS * capacity)
        changed |= self._meshes.sync(meshes.table, len(meshes.table.values))
        if self._pages.sync(atlas):
            changed = self.needs_full_repaint = True
        if (view := (viewport, capacity, self._pages.shape)) != self._view:
            self._view, self.selected, changed = view, False, True
            self._placing, self._pixels = (*viewport.origin, viewport.scale), viewport.pixels
            self.box = _box_of(viewport)
        if meshes.times != self._times:
            self._times, changed = meshes.times.copy(), True
        if draw_list is not self._draw_list:
            self._send(draw_list)
            changed = True
        self._tables = nodes, meshes
        return changed

    def choose_features(self, opaque: bool) -> None:
        """Picks the shader features that the last synced frame needs. `opaque` describes the background."""
        if self._programs.in_software:
            features = features_in(*self._tables, self._draw_list, opaque)
            if features != self._features:
                self._features, self.selected = features, False

    def select(self, counting: bool = False) -> None:
        """While `counting`, each fragment only adds one to its pixel."""
        gl, (_, capacity, (width, height, _)) = self._gl, self._view
        uniform = self._programs.use(Features.ALL if counting else self._features).uniform
        self.selected, self.needs_full_repaint, self._first_instance = True, True, -1
        for unit, sampler in enumerate(SAMPLERS, self._first_unit):
            gl.glUniform1i(uniform(sampler), unit)
        gl.glUniform1i(uniform("counting"), counting)
        gl.glUniform1i(uniform("capacity"), capacity)
        gl.glUniform3f(uniform("view"), *self._placing)
        gl.glUniform2f(uniform("target"), *self._pixels)
        gl.glUniform2f(uniform("texel_size"), 1 / width, 1 / height)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._instances)
        gl.glScissor(*self.box)
        self._time_uniform, self._painted_times = uniform("times"), None

    def paint(self, before_each: Callable[[], object] | None = None) -> None:
        gl, batches = self._gl, self._draw_list.batches
        if self._times != self._painted_times:
            self._send_time()
        clipping = len(batches) > 1
        for kind, first, length, clips in batches:
            if clipping:
                self._set_pass(kind, clips)
            if first != self._first_instance:
                self._start_at(first)
            if before_each:
                before_each()
            gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, length)
        if clipping:
            self._set_pass(Pass.DRAW, 0)

    def repaint_damage(self, wipe: Callable[[Box], object]) -> bool:
        """Wipes and paints only the parts that have changed, or else returns False."""
        gl, whole = self._gl, self._draw_list
        if self.needs_full_repaint:
            self.needs_full_repaint = False
            if self._damage:
                self._damage.forget()
            return False
        if self._damage is None:
            from coir.backends.opengl.damage import Damage

            self._damage = Damage(self._objects, self._start_at)
        self._send_time()
        patches = self._damage.patches(whole, self._pixels, self.box)
        for box, part in patches or ():
            self._send(part)
            gl.glScissor(*box)
            wipe(box)
            self.paint()
        if patches:
            self._send(whole)
        gl.glScissor(*self.box)
        return patches is not None

    def _send(self, draw_list: DrawList) -> None:
        gl, instances, self._draw_list = self._gl, draw_list.instances, draw_list
        # Not through GL_ARRAY_BUFFER, which the selected layer holds.
        gl.glBindBuffer(gl.GL_COPY_WRITE_BUFFER, self._instances)
        if not self._room // 8 <= instances.nbytes <= self._room:  # A steady size lets the driver recycle.
            self._room = instances.nbytes * 5 // 4 + _INSTANCE_BYTES
        # Orphans the storage that earlier draws may still be reading, or the write would wait for them.
        gl.glBufferData(gl.GL_COPY_WRITE_BUFFER, self._room, None, gl.GL_STREAM_DRAW)
        gl.glBufferSubData(gl.GL_COPY_WRITE_BUFFER, 0, instances.nbytes, instances.ctypes.data)

    def _send_time(self) -> None:
        self._painted_times = self._times
        self._gl.glUniform2f(self._time_uniform, *self._times)

    def _start_at(self, first: int) -> None:
        self._first_instance = first
        self._gl.glVertexAttribIPointer(0, 2, self._gl.GL_INT, _INSTANCE_BYTES, first * _INSTANCE_BYTES)

    def _set_pass(self, kind: Pass, clips: int) -> None:
        """The stencil counts the open clips that cover each pixel, and ends every frame at zero."""
        gl = self._gl
        drawing = kind is Pass.DRAW
        (gl.glDisable if drawing and not clips else gl.glEnable)(gl.GL_STENCIL_TEST)
        gl.glStencilFunc(gl.GL_EQUAL, clips, 0xFF)
        step = gl.GL_KEEP if drawing else gl.GL_INCR if kind is Pass.OPEN_CLIP else gl.GL_DECR
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, step)
        gl.glColorMask(drawing, drawing, drawing, drawing)


def _box_of(viewport: Viewport) -> Box:
    shown = viewport.visible
    left, bottom = map(round, viewport.to_pixels((shown.x, shown.y)))
    right, top = map(round, viewport.to_pixels((shown.right, shown.top)))
    return left, bottom, right - left, top - bottom
