"""Reads a map, with the tilesets and templates that it refers to."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from coir.core.errors import AssetError
from coir.core.kinds import Vector
from coir.formats.tiled.cells import CellReader
from coir.formats.tiled.files import open_record
from coir.formats.tiled.grid import Grid, IsometricGrid, StaggeredGrid
from coir.formats.tiled.model import ID_BITS, LayerData, MapData, MapObject, Tile, Tileset
from coir.formats.tiled.objects import SHAPES, place_object
from coir.formats.tiled.properties import NO_PROPERTIES, Beside, Properties, merged, read_properties
from coir.formats.tiled.record import Record
from coir.formats.tiled.tilesets import read_picture, read_tileset, referred

MAX_TILE_SIDE = 8192
MAX_LAYERS = 4096
MAX_TILESETS = 1024
MAX_OBJECTS = 200_000
_ROOM_FOR_TILES = 1 << 20
"""Ids left to a tileset, before one that only a template names."""

_Template = tuple[Record, Properties, Tile | None]


def read_map(name: str, find: Callable[[str], Path], beside: Beside) -> MapData:
    return _MapReader(name, find, beside).read()


class _MapReader:
    def __init__(self, name: str, find: Callable[[str], Path], beside: Beside) -> None:
        self._find, self._beside, self._files = find, beside, [name]
        self._map = open_record(name, find(name), "map")
        self._orientation = self._map.choice(
            "orientation", "orthogonal", "isometric", "staggered", "hexagonal"
        )
        self._grid = _grid(self._map, self._orientation)
        self._cells = CellReader()
        self._tilesets: list[Tileset] = []
        self._external: dict[str, Tileset] = {}
        self._templates: dict[str, _Template] = {}
        self._counts: Counter[str] = Counter()

    def read(self) -> MapData:
        record = self._map
        for entry in record.children("tilesets", "tileset"):
            self._add_tileset(entry, entry.whole("firstgid", None, 1, ID_BITS))
        self._tilesets.sort(key=attrgetter("first_gid"))
        root = self._layer(record, "group", (0.0, 0.0))
        order = record.choice("renderorder", "right-down", "right-up", "left-down", "left-up")
        return MapData(
            orientation=self._orientation,
            render_order=order if self._orientation == "orthogonal" else "right-down",
            infinite=record.flag("infinite"),
            grid=self._grid,
            background=record.color("backgroundcolor"),
            parallax_origin=(
                record.number("parallaxoriginx"),
                self._grid.size[1] - record.number("parallaxoriginy"),
            ),
            tilesets=tuple(self._tilesets),
            root=root,
            files=tuple(self._files),
        )

    def _add_tileset(self, entry: Record, first_gid: int) -> Tileset:
        self._count(entry)
        if "source" not in entry:
            tileset = read_tileset(entry, first_gid, self._beside)
        elif known := self._external.get(referred(entry, "source", self._beside)):
            tileset = replace(known, first_gid=first_gid)
        else:
            file = self._open_other(entry, "source", "tileset")
            tileset = self._external[file.asset] = read_tileset(file, first_gid, self._beside)
        self._tilesets.append(tileset)
        return tileset

    def _layer(self, record: Record, kind: str, outer: Vector) -> LayerData:
        # Before Tiled 0.15, an image layer's offset was its x and y.
        x, y = (record.number("x"), record.number("y")) if kind == "imagelayer" else (0.0, 0.0)
        offset = outer[0] + record.number("offsetx", x), outer[1] - record.number("offsety", y)
        tint = record.color("tintcolor")
        layer = LayerData(
            kind=kind,
            name=record.text("name"),
            type=record.text("class"),
            properties=read_properties(record, self._beside),
            visible=record.flag("visible", True),
            opacity=record.fraction("opacity"),
            tint=tint if tint and "#" in record.text("tintcolor") else (255, 255, 255, 255),  # As in Tiled.
            blend=record.text("mode", "normal"),
            parallax=(record.number("parallaxx", 1.0), record.number("parallaxy", 1.0)),
            offset=offset,
        )
        match kind:
            case "tilelayer":
                sized = record.over({"width": self._grid.columns, "height": self._grid.rows})
                if (chunks := self._cells.read(sized)) and not self._tilesets:
                    raise record.error("has tiles, but the map has no tileset")
                return replace(layer, chunks=chunks)
            case "objectgroup":
                objects = tuple(self._object(entry, offset) for entry in record.children("objects", "object"))
                top_down = record.choice("draworder", "topdown", "index") == "topdown"
                return replace(layer, objects=objects, top_down=top_down)
            case "imagelayer":
                repeat = record.flag("repeatx"), record.flag("repeaty")
                return replace(layer, picture=read_picture(record, self._beside), repeat=repeat)
        layers = []
        for entry in record.children("layers", "layer"):
            self._count(entry)
            inner = entry.choice("type", "tilelayer", "objectgroup", "imagelayer", "group")
            layers.append(self._layer(entry, inner, offset))
        return replace(layer, layers=tuple(layers))

    def _object(self, record: Record, offset: Vector) -> MapObject:
        def project(x: float, y: float) -> Vector:
            x, y = self._grid.object_point(x, y)
            return x + offset[0], y + offset[1]

        self._count(record)
        gid = record.whole("gid", 0, most=2**32 - 1)
        if (tile := Tile.of(gid, self._tilesets)) is None and gid & ID_BITS:
            raise record.error(f"shows tile {gid & ID_BITS}, which is in none of the tilesets")
        properties = read_properties(record, self._beside)
        if "template" in record:
            template, inherited, own_tile = self._template(record)
            # An empty name or type overrides nothing, and a shape of its own replaces the template's.
            hidden = ("id", *(SHAPES if any(shape in record for shape in SHAPES) else ()))
            record = replace(record, values={key: v for key, v in record.values.items() if v != ""})
            record = record.over({key: v for key, v in template.values.items() if key not in hidden})
            tile, properties = tile or own_tile, merged(inherited, properties) or NO_PROPERTIES
        tile_anchor = (0.5, 0.0) if self._orientation == "isometric" else (0.0, 0.0)
        return place_object(record, properties, project, tile, tile_anchor)

    def _template(self, user: Record) -> _Template:
        if (key := user.text("template")) not in self._templates:
            file = self._open_other(user, "template", "template")
            record, entry, tile = file.child("object"), file.child("tileset"), None
            if gid := record.whole("gid", 0, most=2**32 - 1):
                last = self._tilesets[-1].first_gid if self._tilesets else 0
                tileset = self._external.get(referred(entry, "source", self._beside))
                tileset = tileset or self._add_tileset(entry, last + _ROOM_FOR_TILES)
                tile = Tile.of(gid - entry.whole("firstgid", 1) + tileset.first_gid, [tileset])
            self._templates[key] = record, read_properties(record, self._beside), tile
        return self._templates[key]

    def _open_other(self, user: Record, key: str, kind: str) -> Record:
        self._files.append(name := referred(user, key, self._beside))
        try:
            path = self._find(name)
        except AssetError as error:
            raise user.error(f"cannot open {user.text(key)!r}: {error.cause}", error.remedy) from None
        return open_record(name, path, kind)

    def _count(self, record: Record) -> None:
        limit = {"layer": MAX_LAYERS, "tileset": MAX_TILESETS, "object": MAX_OBJECTS}[record.kind]
        self._counts[record.kind] += 1
        if self._counts[record.kind] > limit:
            raise record.error(f"takes the map past {limit:,} {record.kind}s", "Split the map.")


def _grid(record: Record, orientation: str) -> Grid:
    staggers = orientation in ("staggered", "hexagonal")
    width, height = (
        record.whole(key, None, 1 + staggers, MAX_TILE_SIDE) for key in ("tilewidth", "tileheight")
    )
    sizes = record.whole("width"), record.whole("height"), width, height
    if not staggers:
        return IsometricGrid(*sizes) if orientation == "isometric" else Grid(*sizes)
    shifts_columns = record.choice("staggeraxis", "y", "x") == "x"
    side = record.whole("hexsidelength", 0) if orientation == "hexagonal" else 0
    return StaggeredGrid(*sizes, shifts_columns, record.choice("staggerindex", "odd", "even") == "even", side)
