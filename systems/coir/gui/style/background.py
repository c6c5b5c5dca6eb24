"""The part of a widget that draws behind its content. Widgets that look alike share a mesh at any size."""

from __future__ import annotations

from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from coir.core.cache import CountedCache
from coir.core.kinds import Color, Vector
from coir.gui.kinds import Edges
from coir.render.meshes import Quad, panel_quad
from coir.scene.nodes.nine_slice import nine_slices
from coir.scene.stage import Stage

if TYPE_CHECKING:
    from coir.gui.widget import Widget

CLEAR = (0, 0, 0, 0)
_KEPT_UNUSED = 64


class BackgroundStyle(NamedTuple):
    """The values of the widget attributes with the same names."""

    fill: Color
    shade: float
    radius: float
    border_color: Color
    border_width: float
    ring_color: Color
    ring_width: float
    shadow_color: Color
    shadow_offset: Vector
    shadow_blur: float
    skin: str
    skin_insets: Edges


class BackgroundMesh(NamedTuple):
    first: int
    quads: int
    skin: str


_style_values = itemgetter(*BackgroundStyle._fields)


class Background:
    """Holds one reference to a shared mesh, which the widget's own node draws."""

    __slots__ = ("_shown", "is_outdated")

    def __init__(self) -> None:
        self.is_outdated = True
        self._shown: BackgroundStyle | None = None

    def update(self, widget: Widget) -> None:
        """A skin that fails to load is a fault, and is tried again at the next refresh."""
        if (values := _style_values(widget._values)) != self._shown:
            self._show(widget, BackgroundStyle._make(values))
        self.is_outdated = self._shown is None

    def reload_skin(self, widget: Widget) -> None:
        if self._shown and self._shown.skin:
            self.release(widget)
            widget.invalidate()

    def release(self, widget: Widget) -> None:
        if self._shown:
            widget._gui.backgrounds.release(self._shown)
        self._shown, self.is_outdated = None, True

    def _show(self, widget: Widget, style: BackgroundStyle) -> None:
        gui, before, self._shown = widget._gui, self._shown, None
        try:
            mesh = gui.backgrounds.acquire(style)
        except Exception as error:
            widget._show_background(0, 0)
            gui.layout.failed(widget, error)
        else:
            self._shown = style
            widget._show_background(mesh.first, mesh.quads)
        finally:
            if before:
                gui.backgrounds.release(before)


def background_meshes(stage: Stage) -> CountedCache[BackgroundStyle, BackgroundMesh]:
    def load(style: BackgroundStyle) -> BackgroundMesh:
        quads = _shapes(style) + (_skin(stage, style) if style.skin else [])
        return BackgroundMesh(stage.meshes.add(quads, len(quads)) if quads else 0, len(quads), style.skin)

    def unload(mesh: BackgroundMesh) -> None:
        if mesh.quads:
            stage.meshes.remove(mesh.first, mesh.quads)
        if mesh.skin:
            stage.images.release(mesh.skin)

    # An unused skin is unloaded at once, because it holds an image.
    return CountedCache(load, unload, lambda mesh: _KEPT_UNUSED + 1 if mesh.skin else 1, _KEPT_UNUSED)


def shaded(color: Color, shade: float) -> Color:
    """Mixed with white for a positive shade, and with black for a negative one."""
    towards = 255 if shade > 0 else 0
    red, green, blue = (round(part + (towards - part) * abs(shade)) for part in color[:3])
    return red, green, blue, color[3]


def _shapes(style: BackgroundStyle) -> list[Quad]:
    quads = []
    if style.ring_width and style.ring_color[3]:
        out = 2 * style.ring_width
        quads.append(
            panel_quad(CLEAR, style.ring_color, style.ring_width, style.radius + out, (-out, -out, out, out))
        )
    if style.shadow_color[3]:
        across, down = style.shadow_offset
        offsets = across, -down, across, -down
        quads.insert(0, panel_quad(style.shadow_color, CLEAR, 0, style.radius, offsets, style.shadow_blur))
    if not style.skin and (style.fill[3] or (style.border_width and style.border_color[3])):
        quads.append(
            panel_quad(shaded(style.fill, style.shade), style.border_color, style.border_width, style.radius)
        )
    return quads


def _skin(stage: Stage, style: BackgroundStyle) -> list[Quad]:
    top, right, bottom, left = style.skin_insets
    image = stage.images.acquire(style.skin)
    try:
        return nine_slices(image, (left, bottom, right, top) if any(style.skin_insets) else None)
    except BaseException:
        stage.images.release(style.skin)
        raise
