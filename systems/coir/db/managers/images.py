"""The image manager: files, atlas frames and Pillow images, placed in the runtime atlas."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from coir.core.errors import AssetError, UsageError
from coir.core.faults import LOADING_IMAGE
from coir.db.kinds import AssetKind, PreviewHost
from coir.db.managers.base import Gradual, ResourceManager
from coir.db.sources.assets import Assets, MissingFileError
from coir.formats.images.pixels import GPU_CONTAINERS, PVR_SUFFIXES, DecodedImage
from coir.render.atlas import Region
from coir.render.image import Image
from coir.render.meshes import picture_quad
from coir.scene.nodes.sprite import Sprite

if TYPE_CHECKING:
    import PIL.Image

    from coir.db.edit import Edit

FRAME_NAME = re.compile(r"(.+?\.(?:plist|json)(?=#)|.+#\d+x\d+(?:\+\d+\+\d+)?(?=/\d+$))[#/](.*)", re.I | re.S)
"""An atlas and a frame, as in "ui.json#play.png", or a grid and a cell, as in "hero.png#16x24/3"."""


def split_frame(name: str) -> tuple[str, str]:
    """Splits a name into its file or grid, and its frame or animation, which may be empty."""
    match = FRAME_NAME.fullmatch(name)
    return (match[1], match[2]) if match else (name, "")


class ImageManager(ResourceManager[Image]):
    """An image that cannot be loaded is reported as a fault, and is replaced by a chequered square."""

    def __init__(self) -> None:
        self._added: dict[str, DecodedImage] = {}
        self._bare_names: dict[str, list[str]] = {}
        """For each bare frame name, the full names that it stands for. Several make it ambiguous."""
        self._aliases: dict[Image, str] = {}
        """For each alias, the name of the image whose pixels it shares."""
        self._sheets_held: dict[Image, Callable[[], object]] = {}
        """For each frame, the function that releases its sprite sheet."""
        # Every sprite calls these two, so they go straight to the cache.
        vars(self).update(acquire=self._cache.acquire, release=self._cache.release)

    def add(self, name: str, picture: PIL.Image.Image) -> str:
        """Makes a Pillow image usable under `name`, until `remove`. Returns the name."""
        from coir.formats.images.image import premultiplied

        self._cache.forget(name)
        if name in self._added or name in self._cache:
            raise UsageError(f"An image named {name!r} is in use", "Choose another name, or remove it first.")
        self._added[name] = DecodedImage(premultiplied(picture))
        return name

    def remove(self, name: str) -> None:
        """Forgets an added image. Sprites that show it keep it until they are done."""
        self._added.pop(name, None)
        self._cache.forget(name)

    def add_bare_name(self, bare: str, full: str) -> None:
        """Makes `bare` a name for the image `full`, until `remove_bare_name`."""
        self._bare_names.setdefault(bare, []).append(full)
        self._cache.forget(bare)

    def remove_bare_name(self, bare: str, full: str) -> None:
        self._bare_names[bare].remove(full)
        if not self._bare_names[bare]:
            del self._bare_names[bare]
        self._cache.forget(bare)

    def needs_no_file(self, name: str) -> bool:
        return name in self._added or name in self._bare_names

    def load(self, name: str) -> Image:
        try:
            return self._loaded(name)
        except AssetError as error:
            if self._bare_names and isinstance(error, MissingFileError):
                error.suggest_also(self._bare_names)
            self.db.faults.report(error, LOADING_IMAGE)
            return self.make(name, _placeholder())

    def read(self, name: str) -> DecodedImage:
        from coir.formats.images.image import read_image

        path, density = self.assets.variant_file(str(name))
        return DecodedImage(read_image(path), density)

    def make(self, name: str, data: DecodedImage) -> Image:
        return self._image(name, data, self.db.atlas.add(data.pixels))

    def make_gradually(self, name: str, data: DecodedImage) -> Gradual[Image]:
        region = yield from self.db.atlas.add_gradually(data.pixels)
        return self._image(name, data, region)

    def unload(self, item: Image) -> None:
        if item in self._aliases:
            self.release(self._aliases.pop(item))
            return
        self.db.atlas.remove(item.region)
        self.db.meshes.remove(item.mesh, 1)
        if item in self._sheets_held:
            self._sheets_held.pop(item)()

    def weigh(self, item: Image) -> int:
        return item.region.pixels.nbytes

    def stats(self) -> Mapping[str, int]:
        stats = dict(super().stats())
        stats["bytes"] -= sum(map(self.weigh, self._aliases))
        return stats

    def reload(self, edit: Edit) -> None:
        edit.apply_to(self.db.resources("atlas"))
        super().reload(edit)

    def sources(self, name: str, item: Image) -> Iterable[str]:
        if item in self._aliases:
            return (self._aliases[item],)
        return () if name in self._added else (split_frame(name)[0],)

    def renew(self, name: str, item: Image, edit: Edit) -> None:
        fresh = self._loaded(name)
        try:
            if (item in self._aliases) != (fresh in self._aliases):
                raise AssetError(f"{name!r} has become an alias, or is one no longer", "Restart the game.")
            self.db.meshes.rewrite(item.mesh, self.db.meshes.table.values[fresh.mesh])
            item.trade_pixels(fresh)
            edit.images[item] = fresh
            if fresh in self._sheets_held and item not in self._sheets_held:  # It was a placeholder.
                self._sheets_held[item] = self._sheets_held.pop(fresh)
        finally:
            self.unload(fresh)

    def _loaded(self, name: str) -> Image:
        if name in self._added:
            return self.make(name, self._added[name])
        if name in self._bare_names:
            return self._by_bare_name(name)
        return self._frame(name) if FRAME_NAME.fullmatch(name) else self.make(name, self.read(name))

    def _image(self, name: str, picture: DecodedImage, region: Region) -> Image:
        width, height = picture.full_size or (region.width, region.height)
        (left, bottom), density = picture.corner, picture.density
        covers = (
            left / width,
            bottom / height,
            (left + region.width) / width,
            (bottom + region.height) / height,
        )
        mesh = self.db.meshes.add(picture_quad(region, fractions=covers), 1)
        pivot = None if picture.pivot == (0.5, 0.5) else picture.pivot
        size = width / density, height / density
        return Image(str(name), size, region, mesh, density, picture.corner, pivot)

    def _by_bare_name(self, bare: str) -> Image:
        full, *others = self._bare_names[bare]
        if others:
            raise AssetError(f"{bare!r} is in several atlases", f"Write {full!r} or {others[0]!r}.")
        return self._alias(bare, full)

    def _alias(self, name: str, original: str) -> Image:
        image = copy(self.acquire(original))
        image.name = name
        self._aliases[image] = original
        return image

    def _frame(self, name: str) -> Image:
        """Loads a frame. The frame holds its sprite sheet, so the sheet is decoded once for all frames."""
        from coir.db.managers.sheets import SheetManager

        sheets, (file, wanted) = self.db.get(SheetManager), split_frame(name)
        sheet = sheets.acquire(file)
        try:
            if (frame := sheet.frame_named(wanted)) != wanted:
                return self._alias(name, sheet.full_name(frame))
            image = self.make(name, sheet.decoded[frame])
            sheets.acquire(file)
            self._sheets_held[image] = partial(sheets.release, file)
            return image
        finally:
            sheets.release(file)


def _placeholder() -> DecodedImage:
    squares = np.indices((64, 64)) // 16
    return DecodedImage(np.array([(255, 0, 255, 255), (40, 0, 40, 255)], np.uint8)[squares.sum(axis=0) % 2])


def _facts(assets: Assets, name: str) -> dict[str, Any]:
    from coir.formats.images.image import read_image

    pixels = read_image(assets.file(name))
    return {"size": [pixels.shape[1], pixels.shape[0]], "opaque": bool(pixels[..., 3].min() == 255)}


def _preview(host: PreviewHost, name: str) -> Sprite:
    return Sprite(name, parent=host.scene)


SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", *PVR_SUFFIXES, *GPU_CONTAINERS)
KIND = AssetKind("image", SUFFIXES, manager=ImageManager, facts=_facts, preview=_preview)
