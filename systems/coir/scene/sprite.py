"""Nodes that show an image."""

from __future__ import annotations

from itertools import pairwise, product
from typing import Any

from coir.core.errors import BadValueError
from coir.core.kinds import BOOL, STRING, Vector
from coir.core.lifetime import Finalizer, Owner
from coir.core.properties import declare
from coir.render import columns as c
from coir.render.image import Image
from coir.render.meshes import Quad, picture_quad
from coir.scene.drawing import Drawing
from coir.scene.node import Node
from coir.scene.row import CellProperty


class Sprite(Node):
    """`image` is a file under assets/, an absolute path, or a name given to `engine.images.add`."""

    __slots__ = ("_image", "_key")

    flip_x = CellProperty(BOOL, False, "Mirrors the image left to right, and not the children.", c.FLIP_X)
    flip_y = CellProperty(BOOL, False, "Mirrors the image top to bottom.", c.FLIP_Y)
    filter = CellProperty(STRING, "linear", "Use nearest for pixel art.", c.FILTER, choices=c.FILTERS)

    def __init__(
        self, image: str, *, parent: Node, position: Vector | None = None, **properties: Any
    ) -> None:
        self._join(parent, position)
        self._key: str | None = None
        try:
            self._image = loaded = self._stage.images.acquire(image)
        except BaseException:
            self.destroy()
            raise
        self._key = image
        store, row = self._store, self._row
        store.mesh[row], store.quads[row] = loaded.mesh, 1
        store.width[row], store.height[row] = loaded.width, loaded.height
        if properties:
            self._configure(properties)

    @property
    @declare(STRING, "")
    def image(self) -> str:
        """The image on show. A new one sets `size` too, unless the sprite was given a size of its own."""
        return self._on_show().name

    @image.setter
    def image(self, name: str) -> None:
        if not self._alive:
            return
        image = self._stage.images.acquire(name)
        if self._has_natural_size():
            self.size = image.width, image.height
        self._release()
        self._key, self._image = name, image
        self._store.write(c.MESH, self._row, image.mesh)

    def _borrow_frames(self, names: tuple[str, ...], owner: Owner) -> list[Image]:
        """Holds the images for as long as `owner` lasts. The sprite then keeps the one that is on show."""

        def give_back() -> None:
            if self._on_show() is not self._image:
                self.image = self._on_show().name
            for name in names[: len(images)]:
                self._stage.images.release(name)

        images: list[Image] = []
        Finalizer(give_back, owner)
        for name in names:
            images.append(self._stage.images.acquire(name))
            self._stage.frames[images[-1].mesh] = images[-1]
        return images

    def _on_show(self) -> Image:
        mesh = self._store.mesh[self._row]
        return self._image if mesh == self._image.mesh else self._stage.frames.get(mesh, self._image)

    def _has_natural_size(self) -> bool:
        image = self._on_show()
        return self.size == (image.width, image.height)

    def _release(self) -> None:
        if self._key is not None:
            self._stage.images.release(self._key)


class NineSlice(Drawing):
    """An image whose corners keep their size, while its edges and middle stretch to `size`.

    `insets` are the borders' widths: one number, or left, bottom, right and top. The default is a third.
    """

    __slots__ = ("_key",)

    filter = Sprite.filter

    def __init__(
        self,
        image: str,
        *,
        parent: Node,
        insets: float | tuple[float, float, float, float] | None = None,
        **properties: Any,
    ) -> None:
        self._key: str | None = None
        super().__init__(parent=parent)
        with self._or_destroyed():
            loaded = self._stage.images.acquire(image)
            self._key = image
            self.size = loaded.width, loaded.height
            self._draw(_slices(loaded, insets))
        self._configure(properties)

    def _release(self) -> None:
        super()._release()
        if self._key is not None:
            self._stage.images.release(self._key)


def _slices(image: Image, insets: float | tuple[float, float, float, float] | None) -> list[Quad]:
    if insets is None:
        insets = image.width // 3, image.height // 3, image.width // 3, image.height // 3
    left, bottom, right, top = insets if isinstance(insets, tuple | list) else (insets,) * 4
    if min(left, bottom, right, top) < 0 or left + right >= image.width or bottom + top >= image.height:
        cause = f"Insets of {insets} leave no middle in {image.name}, which is {image.width}x{image.height}"
        raise BadValueError(cause, "Make them smaller.")
    density = image.region.width / image.width

    def cuts(near: float, far: float, side: float) -> list[tuple[float, float, float]]:
        """Each cut as a fraction of the box, an offset from that, and a place in the image."""
        return [
            (0, 0, 0),
            (0, near, near * density),
            (1, -far, (side - far) * density),
            (1, 0, side * density),
        ]

    quads = []
    for (x0, x1), (y0, y1) in product(
        pairwise(cuts(left, right, image.width)), pairwise(cuts(bottom, top, image.height))
    ):
        fractions, offsets, source = zip(x0, y0, x1, y1, strict=True)
        if source[0] < source[2] and source[1] < source[3]:
            quads.append(picture_quad(image.region, source, fractions, offsets, (left + right, bottom + top)))
    return quads
