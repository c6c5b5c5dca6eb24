"""The map manager: Tiled maps with their tileset images."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from coir.core.errors import AssetError
from coir.core.faults import LOADING_MAP
from coir.core.geometry import Rect
from coir.db.kinds import AssetKind, PreviewHost
from coir.db.managers.base import ResourceManager
from coir.db.managers.images import ImageManager
from coir.db.sources.assets import Assets
from coir.formats.entries import problem_facts, without_traceback
from coir.formats.images.pixels import Pixels
from coir.formats.tiled.files import is_map
from coir.formats.tiled.model import ImageReference, MapData, Tile
from coir.formats.tiled.problems import map_problems, tiles_in_use
from coir.formats.tiled.reader import read_map
from coir.render.columns import BLEND_MODES
from coir.scene.nodes.node import Node
from coir.scene.tiles.tile_quads import LoadedMap, TileQuads, TilesetImage

if TYPE_CHECKING:
    import PIL.Image

    from coir.db.edit import Edit
    from coir.scene.tiles.tile_map import TileMap

_MOST_REPORTED = 20


class MapManager(ResourceManager[LoadedMap]):
    def start(self) -> None:
        self._images = self.db.get(ImageManager)
        self._held: dict[LoadedMap, ExitStack] = {}

    def read(self, name: str) -> MapData:
        return read_map(name, self.assets.file, self.assets.beside)

    def needs(self, data: MapData) -> Iterable[str]:
        return [picture.name for picture in data.pictures() if picture.name]

    def make(self, name: str, data: MapData) -> LoadedMap:
        """A bad entry that would be drawn is a fault, like a missing image. The rest is shown."""
        tiles = tiles_in_use(data)
        drawn = {layer.picture for layer in data.root.walk()}
        drawn.update(tile.tileset.picture or tile.details.picture for tile in tiles.values() if tile)
        with ExitStack() as held:
            self._report(data, filter(None, tiles.values()))
            images = {
                each: self._tileset_image_or_blank(name, each, held, each in drawn)
                for each in data.pictures()
            }
            loaded = LoadedMap(data, images)
            for problem in self._differences(name, loaded, tiles):
                self.db.log.warning(str(problem))
            self._held[loaded] = held.pop_all()
        return loaded

    def differences(self, name: str) -> list[AssetError]:
        """Where Coir draws the map differently: tiles with no image, and unsupported blend modes."""
        with self.holding(name) as loaded:
            return list(self._differences(name, loaded, tiles_in_use(loaded.data)))

    def embedded(self, name: str, picture: ImageReference) -> Pixels:
        """Decodes an image that is embedded in the map's file."""
        from coir.formats.images.image import decode_rgba, premultiplied

        try:
            return premultiplied(decode_rgba(picture.data, self.assets.file(name)))
        except AssetError as error:
            raise AssetError(f"In an embedded image: {error.cause}", error.remedy, path=name) from None

    def unload(self, item: LoadedMap) -> None:
        self._held.pop(item).close()

    def sources(self, name: str, item: LoadedMap) -> Iterable[str]:
        return *item.data.files, *self.needs(item.data)

    def renew(self, name: str, item: LoadedMap, edit: Edit) -> None:
        """If the new file is broken, the old data is built again, since its images may have moved."""
        renewed = None
        with self.db.faults.recorded(f"reloading {name}"):
            renewed = self.load(name)
        self._cache.replace(name, renewed or self.make(name, item.data))

    def weigh(self, item: LoadedMap) -> int:
        return sum(chunk.nbytes for layer in item.data.root.walk() for chunk in layer.chunks.values())

    def _report(self, data: MapData, tiles: Iterable[Tile]) -> None:
        """Reports bad layers, tiles and objects. A bad property raises its error when it is read."""
        drawn = [entry.error for entry in data.bad_layers if entry.visible]
        drawn += filter(None, (tile.tileset.problem or tile.tileset.bad_tiles.get(tile.id) for tile in tiles))
        for error in islice(dict.fromkeys(drawn), _MOST_REPORTED):
            self.db.faults.report(without_traceback(error), LOADING_MAP)
        # Code that iterates over objects or layers would not notice that one is missing, so log it.
        left_out = [*data.bad_objects, *(entry for entry in data.bad_layers if not entry.visible)]
        for entry in left_out[:_MOST_REPORTED]:
            self.db.faults.record(without_traceback(entry.error), LOADING_MAP)
        for tileset in data.tilesets:
            for error in islice(filter(None, (tileset.problem, *tileset.bad_tiles.values())), _MOST_REPORTED):
                if error not in drawn:
                    self.db.log.warning(str(error))

    def _differences(
        self, name: str, loaded: LoadedMap, tiles: dict[int, Tile | None]
    ) -> Iterator[AssetError]:
        for layer in loaded.data.root.walk():
            if layer.blend not in BLEND_MODES:
                cause = f"The layer {layer.name!r} has the blend mode {layer.blend!r}, and is drawn as normal"
                yield AssetError(cause, f"Use one of: {', '.join(BLEND_MODES)}.", path=self.assets.file(name))
        looks = TileQuads(loaded, self.db.meshes)
        blank = [
            f"{tile.id} of {tile.tileset.name!r}" if tile else str(gid)
            for gid, tile in tiles.items()
            if not (tile and (tile.tileset.problem or looks.has_picture(tile)))
        ]
        if not blank:
            return
        listed = ", ".join(blank[:5]) + (f" and {len(blank) - 5:,} more" if len(blank) > 5 else "")
        cause = f"These tiles are in no tileset's image, so they are not drawn: {listed}"
        yield AssetError(cause, "Replace them in Tiled.", path=self.assets.file(name))

    def _tileset_image_or_blank(
        self, name: str, picture: ImageReference, held: ExitStack, is_drawn: bool
    ) -> TilesetImage:
        try:
            return self._tileset_image(name, picture, held)
        except AssetError as error:
            (self.db.faults.report if is_drawn else self.db.faults.record)(error, LOADING_MAP)
        region = self.db.atlas.add(np.zeros((1, 1, 4), np.uint8))
        held.callback(self.db.atlas.remove, region)
        return TilesetImage(region, 1, 1)

    def _tileset_image(self, name: str, picture: ImageReference, held: ExitStack) -> TilesetImage:
        if picture.name:
            image = self._images.acquire(picture.name)
            held.callback(self._images.release, picture.name)
            if picture.transparent is None:
                return TilesetImage(image.region, image.width, image.height)
            pixels, size = image.region.pixels, (image.width, image.height)
        else:
            pixels = self.embedded(name, picture)
            size = pixels.shape[1], pixels.shape[0]
        if picture.transparent is not None:
            pixels = pixels * (pixels != (*picture.transparent[:3], 255)).any(axis=2, keepdims=True)
        region = self.db.atlas.add(pixels)
        held.callback(self.db.atlas.remove, region)
        return TilesetImage(region, *size)


def _facts(assets: Assets, name: str) -> dict[str, Any]:
    data = read_map(name, assets.file, assets.beside)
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
    } | problem_facts(map_problems(data))


def _preview(host: PreviewHost, name: str) -> PIL.Image.Image:
    """The map as Tiled's image export draws it: no parallax, and room for the layers' offsets."""
    from coir.scene.tiles.layer import GroupLayer
    from coir.scene.tiles.object_layer import ObjectLayer

    level = _flat_map(name, host.scene)
    try:
        level.filter = "nearest"
        for layer in level.layers:
            layer.visible &= not isinstance(layer, ObjectLayer)
        shifts = Rect.around(
            [(0, 0), *(layer.offset for layer in level.layers if not isinstance(layer, GroupLayer))]
        )
        margins = shifts.x, shifts.y, -shifts.right, -shifts.top
        return host.screenshot(level.bounds.inset(*map(math.floor, margins)))
    finally:
        level.destroy()


def _live(host: PreviewHost, name: str) -> Node:
    """The map as nodes, with its tile objects shown and its animations playing."""
    frame = Node(parent=host.scene)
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
