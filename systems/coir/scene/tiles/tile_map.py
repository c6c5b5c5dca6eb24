"""A map from the Tiled editor."""

from __future__ import annotations

from math import inf
from os import PathLike, fspath
from typing import Any

from coir.core.clock import Stopwatch
from coir.core.errors import BadValueError, UnknownNameError, suggest
from coir.core.geometry import Rect
from coir.core.kinds import STRING, Color, Vector
from coir.core.properties import Property
from coir.formats.tiled.grid import MapGrid
from coir.formats.tiled.model import LayerData, MapObject, Tile, Tileset
from coir.render.columns import FILTERS
from coir.scene.checks import checked_count
from coir.scene.frame_callbacks import before_draw
from coir.scene.nodes.node import Node
from coir.scene.spatial.view import View, visible_area
from coir.scene.tiles.image_layer import ImageLayer
from coir.scene.tiles.layer import GroupLayer, Layer
from coir.scene.tiles.object_layer import ObjectLayer, TileObject
from coir.scene.tiles.solids import Box, Moved, Solid, move, walk
from coir.scene.tiles.sweep import Obstacle
from coir.scene.tiles.tile_layer import TileLayer
from coir.scene.tiles.tile_quads import LoadedMap, TileQuads

LAYERS: dict[str, type[Layer]] = {
    "tilelayer": TileLayer,
    "objectgroup": ObjectLayer,
    "imagelayer": ImageLayer,
    "group": GroupLayer,
}
_DRAWN = TileLayer, ImageLayer


class TileMap(Layer):
    """`file` is a TMX or JSON map under assets/, or an absolute path. Its position is its bottom left."""

    __slots__ = (
        "_age",
        "_bodies",
        "_file",
        "_filter",
        "_grid",
        "_layers",
        "_loaded",
        "_stale",
        "_tiles",
    )

    _grid: MapGrid
    _loaded: LoadedMap
    _tiles: TileQuads

    filter = Property(
        STRING,
        "linear",
        "Of all its layers. Use nearest for pixel art.",
        choices=FILTERS,
        changed="_refilter",
    )

    def __init__(self, file: str | PathLike[str], *, parent: Node, **properties: Any) -> None:
        if not isinstance(file, str | PathLike):
            raise BadValueError(f"{file!r} does not name a map", "Give a .tmx or .tmj file under assets/.")
        super().__init__(parent=parent)
        self._file = fspath(file)
        self._layers: list[Layer] = []
        self._bodies: dict[int, tuple[Tile | None, list[Obstacle]]] = {}
        self._age, self._stale = Stopwatch(self._stage.clock, self.suspended, self._in_gui), True
        with self._or_destroyed():
            self._loaded = self._stage.resources("map").acquire(self._file)
            self._grid = self._loaded.data.grid
            self._tiles = TileQuads(self._loaded, self._stage.meshes)
            self._load(self._loaded.data.root, self, None)
            self.size = self._grid.size
            self._add_layers(self, self._data)
            before_draw(self, self._refresh)
        self._configure(properties)

    @property
    def orientation(self) -> str:
        return self._loaded.data.orientation

    @property
    def infinite(self) -> bool:
        return self._loaded.data.infinite

    @property
    def grid_size(self) -> tuple[int, int]:
        """Columns and rows. An infinite map can have tiles outside them."""
        return self._grid.columns, self._grid.rows

    @property
    def tile_size(self) -> tuple[int, int]:
        return self._grid.tile_width, self._grid.tile_height

    @property
    def bounds(self) -> Rect:
        """Of the grid, or of an infinite map's chunks that have tiles. It suits `camera.bounds`."""
        return self._loaded.data.bounds([layer._chunks for layer in self._tile_layers()])

    @property
    def background(self) -> Color | None:
        """The colour that Tiled shows behind it. It is not drawn."""
        return self._loaded.data.background

    @property
    def tilesets(self) -> tuple[Tileset, ...]:
        return self._loaded.data.tilesets

    @property
    def layers(self) -> list[Layer]:
        """From the bottom up, each group before the layers in it."""
        return [layer for layer in self._layers if layer.alive]

    @property
    def objects(self) -> list[MapObject]:
        """Of all the layers, in the file's order."""
        return [item for layer in self.layers for item in layer._data.objects]

    def __getitem__(self, name: str) -> Any:
        """The first layer with that name. "town/roofs" is "roofs" in the group "town"."""
        for layer in self.layers:
            if _path(layer).endswith(f"/{name}"):
                return layer
        self._loaded.data.check_layer(str(name))
        names = (layer.name for layer in self.layers)
        raise UnknownNameError(f"{self._file} has no layer named {name!r}", suggest(str(name), names))

    def __contains__(self, name: str) -> bool:
        return any(_path(layer).endswith(f"/{name}") for layer in self.layers)

    def object(self, key: str | int) -> MapObject:
        """The first with that name, or the one with that id."""
        objects = self.objects
        if found := next((item for item in objects if key in (item.name, item.id)), None):
            return found
        self._loaded.data.check_object(key)
        names = (item.name for item in objects if item.name)
        raise UnknownNameError(f"{self._file} has no object {key!r}", suggest(str(key), names))

    def tile(self, key: int | str, tileset: str | None = None) -> Tile:
        """By its id or its class, as Tiled shows them, from the named tileset or the first that has it."""
        tilesets = [one for one in self.tilesets if tileset in (None, one.name)]
        if tileset is not None and not tilesets:
            names = (one.name for one in self.tilesets)
            raise UnknownNameError(f"{self._file} has no tileset {tileset!r}", suggest(str(tileset), names))
        if isinstance(key, str):
            described = [Tile(one, number) for one in tilesets for number in one.details]
            matches = [tile for tile in described if tile.type == key]
        else:
            described, number = [], int(checked_count("A tile's id", key))
            matches = [Tile(one, number) for one in tilesets]
        for tile in matches:
            if self._tiles.has_picture(tile):
                return tile
        remedy = suggest(str(key), (tile.type for tile in described if tile.type), "Look it up in Tiled.")
        raise UnknownNameError(f"{self._file} has no tile {key!r}", remedy)

    def move(self, box: Box, by: Vector, *, solid: Solid | None = None) -> Moved:
        """Moves a node, or a rectangle in the map's coordinates, up to solid tiles and then along them.

        A tile is solid if it or its layer has the property `solid`, or else if it has collision shapes.
        `solid` names another property, or is a function of a tile.
        """
        return move(self, self._tile_layers(), box, by, solid)

    def walk(self, box: Box, by: Vector, *, solid: Solid | None = None) -> Moved:
        """Like `move`, seen from the side: it keeps its pace on a slope, stays on it, and does not slip."""
        return walk(self, self._tile_layers(), box, by, solid)

    def _tile_layers(self) -> list[TileLayer]:
        return [layer for layer in self._layers if isinstance(layer, TileLayer) and layer.alive]

    def _add_layers(self, group: Layer, data: LayerData) -> None:
        for inner in data.layers:
            layer = LAYERS[inner.kind](parent=group)
            layer._load(inner, self, None if group is self else group)
            self._layers.append(layer)
            self._add_layers(layer, inner)

    def _refilter(self) -> None:
        for node in self._parts():
            if isinstance(node, Layer | TileObject):
                node.filter = self.filter

    def _parts(self) -> list[Node]:
        groups = [layer.nodes.values() for layer in self._layers if isinstance(layer, ObjectLayer)]
        return [*self._layers, *(node for group in groups for node in group)]

    def _refresh(self, changed: bool) -> None:
        if changed or self._stale:
            self._stale = False
            self._follow(visible_area(self))
        if self._tiles.next_change < inf and (age := self._age.time) >= self._tiles.next_change:
            self._tiles.animate(age)

    def _follow(self, view: View | None) -> None:
        for layer in self._layers:
            if not layer.alive:
                continue
            if view and (layer._parallax != (1.0, 1.0) or layer._shift != (0.0, 0.0)):
                (left, bottom, right, top), (x, y) = view, self._loaded.data.parallax_origin
                layer._scroll(((left + right) / 2 - x, (bottom + top) / 2 - y))
            if isinstance(layer, _DRAWN):
                shared = layer._parent is self and _shares_parent_space(layer)
                own = view if shared else visible_area(layer)
                if own is not None:
                    layer._update_for_view(own)

    def _follow_suspension(self) -> None:
        self._age.hold(self.suspended)

    def _follow_clock(self) -> None:
        super()._follow_clock()
        self._age.switch(self._in_gui)

    def _follow_reload(self, before: Any) -> None:
        maps = self._stage.resources("map")
        loaded = maps.acquire(self._file)
        maps.release(self._file)
        if loaded is not self._loaded:
            from coir.scene.tiles.reloading import switch_to

            switch_to(self, loaded)

    def _release(self) -> None:
        for node in self._parts():  # The game may have given them other parents.
            node.destroy()
        if hasattr(self, "_tiles"):
            self._tiles.clear()
        if hasattr(self, "_loaded"):
            self._stage.resources("map").release(self._file)


def _shares_parent_space(node: Node) -> bool:
    """Whether the node is visible, and neither moved, rotated nor scaled."""
    store, row = node._store, node._row
    if store.x[row] or store.y[row] or store.rotation[row]:
        return False
    return store.scale_x[row] == store.scale_y[row] == store.visible[row] == 1.0  # type: ignore[no-any-return]


def _path(layer: Layer | None) -> str:
    return "" if layer is None else f"{_path(layer._group)}/{layer.name}"
