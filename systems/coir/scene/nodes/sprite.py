"""A node that shows an image."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from coir.core.kinds import BOOL, STRING, Vector
from coir.core.lifetime import Handle, Owner, owned_by
from coir.core.properties import declare
from coir.render import columns as c
from coir.render.image import Image
from coir.scene.checks import ImageName, checked_image_name
from coir.scene.nodes.node import Node
from coir.scene.store.row import CellProperty


class Sprite(Node):
    """`image` is a file under assets/, an absolute path, "atlas#frame", or a name from `images.add`."""

    __slots__ = ("_image",)
    _image: Image

    flip_x = CellProperty(BOOL, False, "Mirrors the image left to right, and not the children.", c.FLIP_X)
    flip_y = CellProperty(BOOL, False, "Mirrors the image top to bottom.", c.FLIP_Y)
    filter = CellProperty(STRING, "linear", "Use nearest for pixel art.", c.FILTER, choices=c.FILTERS)

    def __init__(
        self, image: ImageName, *, parent: Node, position: Vector | None = None, **properties: Any
    ) -> None:
        self._join(parent, position)
        try:
            name = image if type(image) is str else checked_image_name(image)
            self._image = loaded = self._stage.images.acquire(name)
        except BaseException:
            self.destroy()
            raise
        store, row = self._store, self._row
        store.mesh[row], store.quads[row] = loaded.mesh, 1.0
        store.width[row], store.height[row] = loaded.width, loaded.height
        if loaded.pivot:
            self.anchor = loaded.pivot
        if properties:
            self._configure(properties)

    @property
    @declare(STRING, "")
    def image(self) -> str:
        """The image on show. A new one sets `size` and `anchor` too, unless the sprite was given its own."""
        return self._on_show().name

    @image.setter
    def image(self, name: ImageName) -> None:
        if self._alive:
            natural, pivoted = self._has_natural_size(), self._has_natural_anchor()
            image = self._hold(checked_image_name(name))
            self._store.write(c.MESH, self._row, image.mesh)
            if natural:
                self.size = image.width, image.height
            if pivoted and image.anchor != self.anchor:
                self.anchor = image.anchor

    def _hold(self, name: str) -> Image:
        before, self._image = self._image, self._stage.images.acquire(name)
        self._stage.images.release(before.name)
        return self._image

    def _on_show(self) -> Image:
        """An animation writes only the mesh, so this looks for that mesh among the animation's frames."""
        if self._store.mesh[self._row] != self._image.mesh:
            for run in self._owned():
                for frames in owned_by(run):
                    if isinstance(frames, BorrowedFrames) and (image := frames.on_show()):
                        return image
        return self._image

    def _has_natural_size(self) -> bool:
        image = self._on_show()
        return self.size == (image.width, image.height)

    def _has_natural_anchor(self) -> bool:
        return self.anchor == self._on_show().anchor

    def _follow_reload(self, before: Mapping[Image, Image]) -> None:
        if was := before.get(image := self._on_show()):
            if self.size == (was.width, was.height):
                self.size = image.width, image.height
            if self.anchor == was.anchor:
                self.anchor = image.anchor

    def _release(self) -> None:
        try:
            name = self._image.name
        except AttributeError:  # The constructor could not load it.
            return
        self._stage.images.release(name)


class BorrowedFrames(Handle):
    """Holds an animation's images for as long as its run lasts. The sprite then keeps the one on show."""

    __slots__ = ("_sprite", "images")

    def __init__(self, sprite: Sprite, names: tuple[str, ...], run: Owner) -> None:
        self._sprite = sprite
        self.images: list[Image] = []
        super().__init__(run)
        for name in names:
            self.images.append(sprite._stage.images.acquire(name))

    def on_show(self) -> Image | None:
        mesh = self._sprite._store.mesh[self._sprite._row]
        return next((image for image in self.images if image.mesh == mesh), None)

    def _release(self) -> None:
        if shown := self.on_show():
            self._sprite._hold(shown.name)
        for image in self.images:
            self._sprite._stage.images.release(image.name)
