"""The draw calls, overdraw and atlas pages of the game's last frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coir.formats.images.pixels import Pixels
from coir.profiler.object_counts import nodes_of
from coir.render.atlas import Atlas, Region
from coir.render.draw_list import DrawList, Pass
from coir.scene.access import lineage_of, row_of
from coir.scene.nodes.node import Node
from coir.scene.stage import Stage

HEAT = ("#05070b", "#1f4f9c", "#1fa58a", "#9bd34a", "#f5c451", "#f0802f", "#e5384f", "#ffffff")
"""The colour of a pixel that was painted 0, 1, 2… times. The last is for any higher count too."""
_PALETTE = np.frombuffer(bytes.fromhex("".join(color[1:] + "ff" for color in HEAT)), np.uint32)


class DrawCall(NamedTuple):
    reason: str
    """Why the batch before it ended."""
    quads: int
    pixels: int
    """0 for a call that only opens or closes a clip."""


@dataclass(frozen=True, eq=False)
class DrawReport:
    calls: list[DrawCall]
    layers: NDArray[np.uint8]
    """How often each pixel was painted, up to 255. The top row is first."""

    @property
    def vertices(self) -> int:
        return 4 * sum(call.quads for call in self.calls)

    @property
    def pixels_filled(self) -> int:
        """A pixel counts each time that it is painted, even by a transparent part of an image."""
        return sum(call.pixels for call in self.calls)

    @property
    def pixels_covered(self) -> int:
        return int(np.count_nonzero(self.layers))

    @property
    def overdraw(self) -> float:
        """The pixels filled, divided by the pixels of the screen."""
        return self.pixels_filled / max(self.layers.size, 1)

    def heat_map(self, step: int = 1) -> Pixels:
        """RGBA, of every `step`th pixel."""
        layers = self.layers[::step, ::step]
        return _PALETTE.take(layers, mode="clip").view(np.uint8).reshape(*layers.shape, 4)


def draw_report_of(
    stage: Stage, drawn: DrawList, fragments: Sequence[int], layers: NDArray[np.uint8]
) -> DrawReport:
    rows = {int(drawn.instances[batch.first, 0]) for batch in drawn.batches if batch.kind is not Pass.DRAW}
    names = {row_of(node): _named(node) for node in (nodes_of(stage) if rows else ()) if row_of(node) in rows}
    calls, following = [], "first of the frame"
    for (kind, first, length, _), pixels in zip(drawn.batches, fragments, strict=True):
        if kind is Pass.DRAW:
            calls.append(DrawCall(following, length, pixels))
            continue
        name = names.get(int(drawn.instances[first, 0]), "a node that has gone")
        opens = kind is Pass.OPEN_CLIP
        calls.append(DrawCall(f"{'opens' if opens else 'closes'} the clip of {name}", length, 0))
        following = f"{'inside' if opens else 'after'} the clip of {name}"
    return DrawReport(calls, layers)


def _named(node: Node) -> str:
    """The node's class and name, or else the name of its nearest named ancestor."""
    named = next(each for each in lineage_of(node) if each.name)
    return f"{type(node).__name__} {'' if named is node else 'in '}{named.name!r}"


@dataclass(frozen=True, eq=False)
class AtlasPage:
    size: tuple[int, int]
    regions: list[Region]

    @property
    def bytes(self) -> int:
        return 4 * self.size[0] * self.size[1]

    @property
    def used_bytes(self) -> int:
        return 4 * sum(region.width * region.height for region in self.regions)

    def pixels(self, step: int = 1) -> Pixels:
        """Premultiplied RGBA, of every `step`th pixel."""
        page = np.zeros((-(-self.size[1] // step), -(-self.size[0] // step), 4), np.uint8)
        for region in self.regions:
            part = region.pixels[-region.y % step :: step, -region.x % step :: step]
            top, left = -(-region.y // step), -(-region.x // step)
            page[top : top + part.shape[0], left : left + part.shape[1]] = part
        return page


def pages_of(atlas: Atlas) -> list[AtlasPage]:
    pages = [AtlasPage(atlas.page_size, []) for _ in range(atlas.shape[2])]
    for region in atlas.regions:
        pages[region.page].regions.append(region)
    return pages
