"""An image that stretches in its middle."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise, product
from typing import Any

from coir.core.errors import BadValueError
from coir.render.image import Image
from coir.render.meshes import Quad, picture_quad
from coir.scene.checks import ImageName, checked_count, checked_image_name
from coir.scene.nodes.drawing import Drawing, set_quads
from coir.scene.nodes.node import Node
from coir.scene.nodes.sprite import Sprite

Cut = tuple[float, float, float]
"""A fraction of the box, an offset from that, and a place in the region."""


class NineSlice(Drawing):
    """An image whose corners keep their size, while its edges and middle stretch to `size`.

    `insets` are the borders' widths: one number, or left, bottom, right and top. The default is a third.
    """

    __slots__ = ("_image", "_insets")

    filter = Sprite.filter

    def __init__(
        self,
        image: ImageName,
        *,
        parent: Node,
        insets: float | Iterable[float] | None = None,
        **properties: Any,
    ) -> None:
        self._image: Image | None = None
        self._insets = tuple(insets) if isinstance(insets, Iterable) else insets
        super().__init__(parent=parent)
        with self._or_destroyed():
            loaded = self._image = self._stage.images.acquire(checked_image_name(image))
            self.size = loaded.width, loaded.height
            set_quads(self, nine_slices(loaded, self._insets))
        self._configure(properties)

    def _follow_reload(self, before: Mapping[Image, Image]) -> None:
        if self._image and self._image in before:
            set_quads(self, ())  # The insets may no longer fit.
            set_quads(self, nine_slices(self._image, self._insets))

    def _release(self) -> None:
        super()._release()
        if self._image is not None:
            self._stage.images.release(self._image.name)


def nine_slices(image: Image, insets: float | Iterable[float] | None) -> list[Quad]:
    if insets is None:
        insets = image.width // 3, image.height // 3, image.width // 3, image.height // 3
    sides = tuple(insets) if isinstance(insets, Iterable) else (insets,) * 4
    if len(sides) != 4:
        raise BadValueError(f"insets cannot be {insets}", "Give one number, or left, bottom, right and top.")
    left, bottom, right, top = (checked_count("An inset", side) for side in sides)
    if left + right >= image.width or bottom + top >= image.height:
        cause = (
            f"Insets of {insets} leave no middle in {image.name}, which is {image.width:g}x{image.height:g}"
        )
        raise BadValueError(cause, "Make them smaller.")
    region, quads = image.region, []
    for (x0, x1), (y0, y1) in product(
        _slices(left, right, image.width, image.density, image.corner[0], region.width),
        _slices(bottom, top, image.height, image.density, image.corner[1], region.height),
    ):
        fractions, offsets, source = zip(x0, y0, x1, y1, strict=True)
        quads.append(picture_quad(region, source, fractions, offsets, (left + right, bottom + top)))
    return quads


def _slices(
    near: float, far: float, side: float, density: float, start: int, kept: int
) -> Iterator[list[Cut]]:
    """The two ends of each slice along one axis, cut to the part of the image that trimming kept."""
    cuts = (0, 0, 0), (0, near, near * density), (1, -far, (side - far) * density), (1, 0, side * density)
    for (fraction, offset, low), (last_fraction, last_offset, high) in pairwise(cuts):
        ends = max(low, start), min(high, start + kept)
        if ends[0] < ends[1]:
            shares = [(end - low) / (high - low) for end in ends]
            yield [
                (fraction + (last_fraction - fraction) * t, offset + (last_offset - offset) * t, end - start)
                for t, end in zip(shares, ends, strict=True)
            ]
