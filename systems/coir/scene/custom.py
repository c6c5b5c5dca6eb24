"""The interface for writing a new kind of node. docs/custom-nodes.md describes it."""

from coir.render.image import Image
from coir.render.meshes import arc_quad, image_quads, panel_quad, picture_quad, shape_quad
from coir.scene.access import row_of, rows_of, show_mesh, stage_of
from coir.scene.frame_callbacks import before_draw, every_frame
from coir.scene.nodes.drawing import Drawing, set_quads
from coir.scene.spatial.view import visible_area

__all__ = [
    "Drawing",
    "Image",
    "arc_quad",
    "before_draw",
    "every_frame",
    "image_quads",
    "panel_quad",
    "picture_quad",
    "row_of",
    "rows_of",
    "set_quads",
    "shape_quad",
    "show_mesh",
    "stage_of",
    "visible_area",
]
