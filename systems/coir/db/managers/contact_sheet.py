"""Images side by side with their names, for previews."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from coir.scene.nodes.label import Label
from coir.scene.nodes.node import Node
from coir.scene.nodes.sprite import Sprite

if TYPE_CHECKING:
    from coir.db.kinds import PreviewHost

_CELL, _GAP, _CAPTION = 160, 16, 24


def contact_sheet(host: PreviewHost, images: Mapping[str, str]) -> tuple[Node, list[Sprite]]:
    """`images` maps captions to image names. Small images are enlarged by a whole factor, unblurred."""
    across, down = _CELL + _GAP, _CELL + _GAP + _CAPTION
    columns = max(min(math.ceil(math.sqrt(len(images) * 2)), len(images)), 1)
    rows = math.ceil(len(images) / columns)
    root = Node(parent=host.scene, size=(columns * across, rows * down))
    sprites = [Sprite(image, parent=root, anchor=(0.5, 0.5)) for image in images.values()]
    zoom = max(_CELL // max((side for sprite in sprites for side in sprite.size), default=1), 1)
    for number, (caption, sprite) in enumerate(zip(images, sprites, strict=True)):
        x, y = (number % columns + 0.5 - columns / 2) * across, (rows / 2 - 1 - number // columns) * down
        sprite.position, sprite.scale = (x, y + _CAPTION + across / 2), min(zoom, _CELL / max(sprite.size))
        sprite.filter = "nearest" if zoom > 1 else "linear"
        label = Label(caption, parent=root, font_size=13, position=(x, y + _CAPTION / 2 + 4))
        label.scale = min(_CELL / max(label.size[0], 1), 1)
    return root, sprites
