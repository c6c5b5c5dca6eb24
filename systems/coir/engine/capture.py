"""Draws an area of any size on a transparent background, one tile at a time."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

from coir.backends.opengl.renderer import Renderer
from coir.core.errors import BadValueError
from coir.core.geometry import Rect
from coir.scene.stage import Stage

if TYPE_CHECKING:
    import PIL.Image

MAX_PIXELS = 1 << 29
_TILE_SIZE = 2048


def capture_area(stage: Stage, renderer: Renderer, area: Rect) -> PIL.Image.Image:
    import PIL.Image

    x, y, width, height = (
        math.floor(area.x),
        math.floor(area.y),
        math.ceil(area.width),
        math.ceil(area.height),
    )
    if min(width, height) < 1 or width * height > MAX_PIXELS:
        cause = f"A picture cannot be {width:,} by {height:,} pixels"
        raise BadValueError(cause, f"It can have from 1 to {MAX_PIXELS:,} in all.")
    picture = PIL.Image.new("RGBA", (width, height))
    across, down = size = min(width, _TILE_SIZE), min(height, _TILE_SIZE)
    screen = stage.viewport
    try:
        for left, top in product(range(0, width, across), range(0, height, down)):
            corner = x + left, y + height - top - down
            origin = -corner[0], -corner[1]
            stage.viewport = replace(
                screen, pixels=size, scale=1, origin=origin, visible=Rect(*corner, *size)
            )
            draw_list = stage.draw_list()
            renderer.draw(stage.store.table, draw_list, stage.viewport, (0, 0, 0, 0))
            tile = PIL.Image.frombytes("RGBa", size, renderer.read().tobytes())
            picture.paste(tile.convert("RGBA"), (left, top))
    finally:
        stage.viewport = screen
    return picture
