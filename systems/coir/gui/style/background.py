"""What lies behind a widget's content. Widgets that look alike share one mesh, whatever their size."""

from typing import NamedTuple

from coir.core.cache import CountedCache
from coir.core.kinds import Color, Vector
from coir.gui.kinds import Edges
from coir.render.meshes import Quad, panel_quad
from coir.scene.nodes.nine_slice import nine_slices
from coir.scene.stage import Stage

CLEAR = (0, 0, 0, 0)
_KEPT_UNUSED = 64


class Background(NamedTuple):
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


class Mesh(NamedTuple):
    first: int
    quads: int
    skin: str


def backgrounds(stage: Stage) -> CountedCache[Background, Mesh]:
    def load(look: Background) -> Mesh:
        quads = _shapes(look) + (_skin(stage, look) if look.skin else [])
        return Mesh(stage.meshes.add(quads, len(quads)) if quads else 0, len(quads), look.skin)

    def unload(mesh: Mesh) -> None:
        if mesh.quads:
            stage.meshes.remove(mesh.first, mesh.quads)
        if mesh.skin:
            stage.images.release(mesh.skin)

    # An unused skin goes at once, since it holds an image.
    return CountedCache(load, unload, lambda mesh: _KEPT_UNUSED + 1 if mesh.skin else 1, _KEPT_UNUSED)


def shaded(color: Color, shade: float) -> Color:
    """Mixed with white for a positive shade, and with black for a negative one."""
    towards = 255 if shade > 0 else 0
    red, green, blue = (round(part + (towards - part) * abs(shade)) for part in color[:3])
    return red, green, blue, color[3]


def _shapes(look: Background) -> list[Quad]:
    quads = []
    if look.ring_width and look.ring_color[3]:
        out = 2 * look.ring_width
        quads.append(
            panel_quad(CLEAR, look.ring_color, look.ring_width, look.radius + out, (-out, -out, out, out))
        )
    if look.shadow_color[3]:
        across, down = look.shadow_offset
        offsets = across, -down, across, -down
        quads.insert(0, panel_quad(look.shadow_color, CLEAR, 0, look.radius, offsets, look.shadow_blur))
    if not look.skin and (look.fill[3] or (look.border_width and look.border_color[3])):
        quads.append(
            panel_quad(shaded(look.fill, look.shade), look.border_color, look.border_width, look.radius)
        )
    return quads


def _skin(stage: Stage, look: Background) -> list[Quad]:
    top, right, bottom, left = look.skin_insets
    image = stage.images.acquire(look.skin)
    try:
        return nine_slices(image, (left, bottom, right, top) if any(look.skin_insets) else None)
    except BaseException:
        stage.images.release(look.skin)
        raise
