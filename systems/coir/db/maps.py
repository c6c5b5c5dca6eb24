"""The map manager: Tiled maps with their pictures."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import ExitStack
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np

from coir.core.errors import AssetError
from coir.core.geometry import Rect
from coir.db.assets import Assets
from coir.db.images import ImageManager
from coir.db.kinds import AssetKind
from coir.db.manager import ResourceManager
from coir.formats.tiled.files import is_map
from coir.formats.tiled.model import MapData, Picture
from coir.formats.tiled.reader import read_map
from coir.scene.node import Node
from coir.scene.tiles.looks import LoadedMap, Sheet

if TYPE_CHECKING:
    import PIL.Image

    from coir.db.edit import Edit
    from coir.engine.engine import EngineSystem
    from coir.scene.tiles.tile_map import TileMap


class MapManager(ResourceManager[LoadedMap]):
    def start(self) -> None:
        self._images = self.db.get(ImageManager)
        self._held: dict[LoadedMap, ExitStack] = {}

    def read(self, name: str) -> MapData:
        return read_map(name, self.assets.find, self.assets.beside)

    def needs(self, data: MapData) -> Iterable[str]:
        return [picture.name for picture in data.pictures() if picture.name]

    def make(self, name: str, data: MapData) -> LoadedMap:
        with ExitStack() as held:
            loaded = LoadedMap(
                data, {picture: self._sheet(name, picture, held) for picture in data.pictures()}
            )
            self._held[loaded] = held.pop_all()
        return loaded

    def unload(self, item: LoadedMap) -> None:
        self._held.pop(item).close()

    def sources(self, name: str, item: LoadedMap) -> Iterable[str]:
        return *item.data.files, *self.needs(item.data)

    def renew(self, name: str, item: LoadedMap, edit: Edit) -> None:
        """Even a map whose file is broken is made anew, since its images may have moved."""
        fresh = None
        with self.db.faults.recorded(f"reloading {name}"):
            fresh = self.load(name)
        self._cache.replace(name, fresh or self.make(name, item.data))

    def weigh(self, item: LoadedMap) -> int:
        return sum(chunk.nbytes for layer in item.data.root.walk() for chunk in layer.chunks.values())

    def _sheet(self, name: str, picture: Picture, held: ExitStack) -> Sheet:
        if picture.name:
            image = self._images.acquire(picture.name)
            held.callback(self._images.release, picture.name)
            if picture.transparent is None:
                return Sheet(image.region, image.width, image.height)
            pixels, size = image.region.pixels, (image.width, image.height)
        else:
            from coir.formats.image import opened_picture, premultiplied

            try:
                with opened_picture(BytesIO(picture.data), self.assets.find(name)) as embedded:
                    pixels = premultiplied(embedded)
            except AssetError as error:
                raise AssetError(f"In an embedded image: {error.cause}", error.remedy, path=name) from None
            size = pixels.shape[1], pixels.shape[0]
        if picture.transparent is not None:
            pixels = pixels * (pixels != (*picture.transparent[:3], 255)).any(axis=2, keepdims=True)
        region = self.db.atlas.add(pixels)
        held.callback(self.db.atlas.remove, region)
        return Sheet(region, *size)


def _facts(assets: Assets, name: str) -> dict[str, Any]:
    data = read_map(name, assets.find, assets.beside)
    layers = list(data.root.walk())
    return {
        "orientation": data.orientation,
        "size": [data.grid.columns, data.grid.rows],
        "tile_size": [data.grid.tile_width, data.grid.tile_height],
        "infinite": data.infinite,
        "tile_layers": [
            {"name": layer.name, "non_empty": int(sum(map(np.count_nonzero, layer.chunks.values())))}
            for layer in layers
            if layer.kind == "tilelayer"
        ],
        "object_count": sum(len(layer.objects) for layer in layers),
        "tilesets": [tileset.name for tileset in data.tilesets],
    }


def _preview(engine: EngineSystem, name: str) -> PIL.Image.Image:
    """As Tiled exports it: no parallax, and room for the layers' offsets."""
    from coir.scene.tiles.object_layer import ObjectLayer

    level = _flat_map(name, engine.scene)
    try:
        level.filter = "nearest"
        for layer in level.layers:
            layer.visible &= not isinstance(layer, ObjectLayer)
        shifts = Rect.around(
            [(0, 0), *(layer.offset for layer in level.layers if layer._data.kind != "group")]
        )
        margins = shifts.x, shifts.y, -shifts.right, -shifts.top
        return engine.screenshot(level.bounds.inset(*map(math.floor, margins)))
    finally:
        level.destroy()


def _live(engine: EngineSystem, name: str) -> Node:
    """With its tile objects, and its animations playing."""
    frame = Node(parent=engine.scene)
    level = _flat_map(name, frame)
    x, y, width, height = level.bounds
    frame.size, level.position = (width, height), (-x - width / 2, -y - height / 2)
    return frame


def _flat_map(name: str, parent: Node) -> TileMap:
    from coir.scene.tiles.tile_map import TileMap

    level = TileMap(name, parent=parent)
    for layer in level.layers:
        layer.parallax = 1, 1
    return level


KIND = AssetKind("map", (".tmx", ".tmj", ".json", ".xml"), is_map, MapManager, _facts, _preview, _live)
