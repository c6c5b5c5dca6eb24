"""The image manager: files and Pillow images, placed in the atlas."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from coir.core.errors import AssetError, UsageError
from coir.core.faults import Faults
from coir.db.kinds import AssetKind
from coir.db.manager import ResourceManager
from coir.formats.pixels import Pixels
from coir.render.atlas import Atlas
from coir.render.image import Image
from coir.render.meshes import Meshes, picture_quad

if TYPE_CHECKING:
    import PIL.Image


class ImageManager(ResourceManager[Image]):
    """An image that cannot be loaded is reported as a fault, and a chequered square stands in for it."""

    def __init__(self, atlas: Atlas, meshes: Meshes, faults: Faults) -> None:
        self._atlas = atlas
        self._meshes = meshes
        self._faults = faults
        self._added: dict[str, Pixels] = {}
        # Sprites come and go by the thousand, so they call the cache with no step between.
        vars(self).update(acquire=self._cache.acquire, release=self._cache.release)

    def add(self, name: str, picture: PIL.Image.Image) -> str:
        """Makes a Pillow image usable under `name`, until `remove`. Returns the name."""
        from coir.formats.image import premultiplied

        self._cache.forget(name)
        if name in self._added or name in self._cache:
            raise UsageError(f"An image named {name!r} is in use", "Choose another name, or remove it first.")
        self._added[name] = premultiplied(picture)
        return name

    def remove(self, name: str) -> None:
        """Forgets an added image. Sprites that show it keep it until they are done."""
        self._added.pop(name, None)
        self._cache.forget(name)

    def keep_unused(self, megabytes: float) -> None:
        self._cache.set_budget(int(megabytes * 2**20))

    def load(self, name: str) -> Image:
        from coir.formats.image import read_image

        try:
            pixels = self._added[name] if name in self._added else read_image(self.assets.find(name))
        except AssetError as error:
            self._faults.report(error, "loading an image")
            pixels = _placeholder()
        region = self._atlas.add(pixels)
        mesh = self._meshes.add(picture_quad(region), 1)
        return Image(str(name), float(region.width), float(region.height), region, mesh)

    def unload(self, item: Image) -> None:
        self._atlas.remove(item.region)
        self._meshes.remove(item.mesh, 1)

    def weigh(self, item: Image) -> int:
        return item.region.pixels.nbytes


def _placeholder() -> Pixels:
    squares = np.indices((64, 64)) // 16
    return np.array([(255, 0, 255, 255), (40, 0, 40, 255)], np.uint8)[squares.sum(axis=0) % 2]  # type: ignore[no-any-return]


KIND = AssetKind("image", (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif"), manager=ImageManager)
