"""Reads a map, with the tilesets and templates that it refers to."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import attrgetter
from pathlib import PureWindowsPath
from typing import Any

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.kinds import Vector
from coir.formats.entries import Entries, LimitError, without_traceback
from coir.formats.tiled.cells import CellReader
from coir.formats.tiled.element import TiledElement
from coir.formats.tiled.files import open_element
from coir.formats.tiled.grid import IsometricGrid, MapGrid, StaggeredGrid
from coir.formats.tiled.model import ID_BITS, BadEntry, LayerData, MapData, MapObject, Tile, Tileset
from coir.formats.tiled.objects import SHAPES, place_object
from coir.formats.tiled.properties import NO_PROPERTIES, Beside, Properties, merged, read_properties
from coir.formats.tiled.tilesets import read_picture, read_tileset, referred, unreadable_tileset

MAX_TILE_SIDE = 8192
MAX_LAYERS = 4096
MAX_TILESETS = 1024
MAX_OBJECTS = 200_000
_ROOM_FOR_TILES = 1 << 20
"""The ids left free after the last tileset, when a template adds a tileset that the map lacks."""

_Template = tuple[TiledElement, Properties, Tile | None]


def read_map(name: str, find: Callable[[str], AssetFile], beside: Beside) -> MapData:
    return _MapReader(name, find, beside).read()


class _MapReader:
    def __init__(self, name: str, find: Callable[[str], AssetFile], beside: Beside) -> None:
        self._find, self._beside, self._files = find, beside, [name]
        self._map = open_element(name, find(name), "map")
        self._orientation = self._map.choice(
            "orientation", "orthogonal", "isometric", "staggered", "hexagonal"
        )
        self._grid = _grid(self._map, self._orientation)
        self._cells = CellReader()
        self._tilesets: list[Tileset] = []
        self._external: dict[str, Tileset] = {}
        self._templates: Entries[str, _Template] = Entries()
        self._bad_layers: list[BadEntry] = []
        self._bad_objects: list[BadEntry] = []
        self._counts: Counter[str] = Counter()

    def read(self) -> MapData:
        element = self._map
        for entry in element.children("tilesets", "tileset"):
            self._add_tileset(entry, entry.whole("firstgid", None, 1, ID_BITS))
        self._tilesets.sort(key=attrgetter("first_gid"))
        root = self._layer(element, "group", (0.0, 0.0), "")
        order = element.choice("renderorder", "right-down", "right-up", "left-down", "left-up")
        return MapData(
            orientation=self._orientation,
            render_order=order if self._orientation == "orthogonal" else "right-down",
            infinite=element.flag("infinite"),
            grid=self._grid,
            background=element.color("backgroundcolor"),
            parallax_origin=(
                element.number("parallaxoriginx"),
                self._grid.size[1] - element.number("parallaxoriginy"),
            ),
            tilesets=tuple(self._tilesets),
            root=root,
            files=tuple(self._files),
            bad_layers=tuple(self._bad_layers),
            bad_objects=tuple(self._bad_objects),
        )

    def _add_tileset(self, entry: TiledElement, first_gid: int) -> Tileset:
        self._count(entry)
        try:
            tileset = self._tileset(entry, first_gid)
        except LimitError:
            raise
        except AssetError as error:
            name = entry.text("name") or PureWindowsPath(entry.text("source")).stem
            tileset = unreadable_tileset(name, first_gid, without_traceback(error))
        self._tilesets.append(tileset)
        return tileset

    def _tileset(self, entry: TiledElement, first_gid: int) -> Tileset:
        if "source" not in entry:
            return read_tileset(entry, first_gid, self._beside)
        if known := self._external.get(referred(entry, "source", self._beside)):
            return replace(known, first_gid=first_gid)
        file = self._open_other(entry, "source", "tileset")
        tileset = self._external[file.asset] = read_tileset(file, first_gid, self._beside)
        return tileset

    def _layer(self, element: TiledElement, kind: str, outer: Vector, path: str) -> LayerData:
        # Before Tiled 0.15, an image layer's offset was its x and y.
        x, y = (element.number("x"), element.number("y")) if kind == "imagelayer" else (0.0, 0.0)
        offset = outer[0] + element.number("offsetx", x), outer[1] - element.number("offsety", y)
        tint = element.color("tintcolor")
        layer = LayerData(
            kind=kind,
            name=element.text("name"),
            type=element.text("class"),
            properties=read_properties(element, self._beside),
            visible=element.flag("visible", True),
            opacity=element.fraction("opacity"),
            tint=tint if tint and "#" in element.text("tintcolor") else (255, 255, 255, 255),  # As in Tiled.
            blend=element.text("mode", "normal"),
            parallax=(element.number("parallaxx", 1.0), element.number("parallaxy", 1.0)),
            offset=offset,
        )
        match kind:
            case "tilelayer":
                sized = element.over({"width": self._grid.columns, "height": self._grid.rows})
                if (chunks := self._cells.read(sized)) and not self._tilesets:
                    raise element.error("has tiles, but the map has no tileset")
                return replace(layer, chunks=chunks)
            case "objectgroup":
                top_down = element.choice("draworder", "topdown", "index") == "topdown"
                return replace(layer, objects=tuple(self._objects(element, offset)), top_down=top_down)
            case "imagelayer":
                repeat = element.flag("repeatx"), element.flag("repeaty")
                return replace(layer, picture=read_picture(element, self._beside), repeat=repeat)
        return replace(layer, layers=tuple(self._layers(element, offset, path)))

    def _layers(self, group: TiledElement, offset: Vector, path: str) -> Iterator[LayerData]:
        for values in group.listed("layers"):
            given = values if isinstance(values, dict) else {}
            self._count(group.nested(given, "layer"))
            inner = f"{path}/{given.get('name', '')}"
            try:
                entry = group.nested(values, "layer")
                kind = entry.choice("type", "tilelayer", "objectgroup", "imagelayer", "group")
                yield self._layer(entry, kind, offset, inner)
            except LimitError:
                raise
            except AssetError as error:
                self._bad_layers.append(BadEntry((inner,), without_traceback(error), _is_visible(given)))

    def _objects(self, layer: TiledElement, offset: Vector) -> Iterator[MapObject]:
        for values in layer.listed("objects"):
            given = values if isinstance(values, dict) else {}
            self._count(layer.nested(given, "object"))
            try:
                yield self._object(layer.nested(values, "object"), offset)
            except LimitError:
                raise
            except AssetError as error:
                number = str(given.get("id"))
                keys = str(given.get("name", "")), int(number) if re.fullmatch("[0-9]{1,10}", number) else 0
                if keys[1]:
                    error.cause = f"{error.cause} (object {keys[1]})"
                self._bad_objects.append(
                    BadEntry(tuple(filter(None, keys)), without_traceback(error), _is_visible(given))
                )

    def _object(self, element: TiledElement, offset: Vector) -> MapObject:
        def project(x: float, y: float) -> Vector:
            x, y = self._grid.object_point(x, y)
            return x + offset[0], y + offset[1]

        gid = element.whole("gid", 0, most=2**32 - 1)
        if (tile := Tile.of(gid, self._tilesets)) is None and gid & ID_BITS:
            raise element.error(f"shows tile {gid & ID_BITS}, which is in none of the tilesets")
        properties = read_properties(element, self._beside)
        if "template" in element:
            template, inherited, own_tile = self._template(element)
            # An empty name or type overrides nothing, and a shape of its own replaces the template's.
            hidden = ("id", *(SHAPES if any(shape in element for shape in SHAPES) else ()))
            element = replace(element, values={key: v for key, v in element.values.items() if v != ""})
            element = element.over({key: v for key, v in template.values.items() if key not in hidden})
            tile, properties = tile or own_tile, merged(inherited, properties) or NO_PROPERTIES
        tile_anchor = (0.5, 0.0) if self._orientation == "isometric" else (0.0, 0.0)
        return place_object(element, properties, project, tile, tile_anchor)

    def _template(self, user: TiledElement) -> _Template:
        if (key := user.text("template")) not in self._templates:
            self._templates.check(key)
            with self._templates.reading(key):
                self._templates[key] = self._read_template(user)
            self._templates.check(key)
        return self._templates[key]

    def _read_template(self, user: TiledElement) -> _Template:
        file = self._open_other(user, "template", "template")
        element, entry, tile = file.child("object"), file.child("tileset"), None
        if gid := element.whole("gid", 0, most=2**32 - 1):
            last = self._tilesets[-1].first_gid if self._tilesets else 0
            tileset = self._external.get(referred(entry, "source", self._beside))
            tileset = tileset or self._add_tileset(entry, last + _ROOM_FOR_TILES)
            tile = Tile.of(gid - entry.whole("firstgid", 1) + tileset.first_gid, [tileset])
        return element, read_properties(element, self._beside), tile

    def _open_other(self, user: TiledElement, key: str, kind: str) -> TiledElement:
        self._files.append(name := referred(user, key, self._beside))
        try:
            path = self._find(name)
        except AssetError as error:
            raise user.error(f"cannot open {user.text(key)!r}: {error.cause}", error.remedy) from None
        return open_element(name, path, kind)

    def _count(self, element: TiledElement) -> None:
        kind = element.kind
        limit = {"layer": MAX_LAYERS, "tileset": MAX_TILESETS, "object": MAX_OBJECTS}[kind]
        self._counts[kind] += 1
        if self._counts[kind] > limit:
            raise element.past_limit(f"takes the map past {limit:,} {kind}s", "Split the map.")


def _is_visible(values: dict[str, Any]) -> bool:
    return values.get("visible") not in (False, "0", "false")


def _grid(element: TiledElement, orientation: str) -> MapGrid:
    staggers = orientation in ("staggered", "hexagonal")
    width, height = (
        element.whole(key, None, 1 + staggers, MAX_TILE_SIDE) for key in ("tilewidth", "tileheight")
    )
    sizes = element.whole("width"), element.whole("height"), width, height
    if not staggers:
        return IsometricGrid(*sizes) if orientation == "isometric" else MapGrid(*sizes)
    shifts_columns = element.choice("staggeraxis", "y", "x") == "x"
    side = element.whole("hexsidelength", 0) if orientation == "hexagonal" else 0
    return StaggeredGrid(
        *sizes, shifts_columns, element.choice("staggerindex", "odd", "even") == "even", side
    )
