"""A map as plain, read-only data, in the map's own coordinates: from its bottom left, y up."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import NamedTuple

from coir.core.errors import AssetError
from coir.core.geometry import Rect
from coir.core.kinds import Color, Vector
from coir.formats.entries import without_traceback
from coir.formats.tiled.cells import CHUNK, Chunks
from coir.formats.tiled.grid import MapGrid
from coir.formats.tiled.properties import NO_PROPERTIES, Properties

FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
ID_BITS = TURN_120 - 1


class ImageReference(NamedTuple):
    name: str
    """The image's asset name. It is empty if the image is embedded in the map, as `data`."""
    transparent: Color | None = None
    data: bytes = b""


class TileFrame(NamedTuple):
    id: int
    milliseconds: int


@dataclass(frozen=True, slots=True)
class TileDetails:
    type: str = ""
    properties: Properties = field(default_factory=lambda: NO_PROPERTIES)
    frames: tuple[TileFrame, ...] = ()
    shapes: tuple[MapObject, ...] = ()
    picture: ImageReference | None = None
    part: tuple[int, int, int, int] = (0, 0, 0, 0)
    """The tile's rectangle in its own image, from the top left. No width or height means the whole image."""


_PLAIN = TileDetails()


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Tileset:
    name: str
    type: str
    properties: Properties
    first_gid: int
    tile_size: tuple[int, int]
    picture: ImageReference | None
    """The tileset's image. It is None for a collection, in which each tile has its own."""
    margin: int
    spacing: int
    offset: Vector
    anchor: Vector | None
    """The anchor of the objects that show its tiles."""
    fits_grid: bool
    keeps_aspect: bool
    details: Mapping[int, TileDetails]
    problem: AssetError | None = None
    """The error, if it could not be read. It then has no tiles, and only reserves its range of ids."""
    bad_tiles: Mapping[int, AssetError] = field(default_factory=dict)
    """The errors of bad tiles, by id.

    Such a tile keeps its readable details. A bad id gets a negative key.
    """

    def __repr__(self) -> str:
        return f"<Tileset {self.name!r}>"

    def pictures(self) -> list[ImageReference]:
        """The tileset's image, and then those of its tiles."""
        return list(filter(None, [self.picture, *(details.picture for details in self.details.values())]))


@dataclass(frozen=True, slots=True)
class Tile:
    """One tile of a tileset, and how it is flipped. On a hexagonal map, `flip_diagonal` turns it by 60°."""

    tileset: Tileset
    id: int
    flip_x: bool = False
    flip_y: bool = False
    flip_diagonal: bool = False
    turn_120: bool = False

    @classmethod
    def of(cls, gid: int, tilesets: Sequence[Tileset]) -> Tile | None:
        """`tilesets` are in the order of their first ids."""
        if not (index := bisect(tilesets, gid & ID_BITS, key=attrgetter("first_gid"))):
            return None
        flags = (bool(gid & flag) for flag in (FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120))
        return cls(tilesets[index - 1], (gid & ID_BITS) - tilesets[index - 1].first_gid, *flags)

    @property
    def gid(self) -> int:
        """The tile's global id in this map's layers, with its flip bits."""
        flips = FLIP_X * self.flip_x | FLIP_Y * self.flip_y | FLIP_DIAGONAL * self.flip_diagonal
        return self.tileset.first_gid + self.id | flips | TURN_120 * self.turn_120

    @property
    def details(self) -> TileDetails:
        return self.tileset.details.get(self.id, _PLAIN)

    @property
    def type(self) -> str:
        return self.details.type

    @property
    def properties(self) -> Properties:
        return self.details.properties

    @property
    def shapes(self) -> tuple[MapObject, ...]:
        """The shapes from Tiled's collision editor, relative to the unflipped tile's top left, y up."""
        return self.details.shapes

    def flipped(self, *, x: bool = False, y: bool = False, diagonal: bool = False) -> Tile:
        """The same tile with exactly these flips."""
        return replace(self, flip_x=bool(x), flip_y=bool(y), flip_diagonal=bool(diagonal))


@dataclass(frozen=True, slots=True)
class ObjectText:
    text: str
    font_family: str
    font_size: int
    color: Color
    bold: bool
    italic: bool
    wrap: bool
    align: str
    vertical_align: str


@dataclass(frozen=True, slots=True, eq=False)
class MapObject:
    id: int
    name: str
    type: str
    shape: str
    """rectangle, ellipse, capsule, point, polygon, polyline, tile or text."""
    position: Vector
    """The object's origin in Tiled, about which it rotates. It lies at `anchor` in the object's box."""
    size: Vector
    anchor: Vector
    rotation: float
    points: tuple[Vector, ...]
    """The outline as Tiled shows it: rotated, projected and offset."""
    visible: bool
    opacity: float
    properties: Properties
    tile: Tile | None
    text: ObjectText | None

    def __repr__(self) -> str:
        return f"<MapObject {self.id} {self.name or self.type!r}: {self.shape} at {self.position}>"

    @property
    def bounds(self) -> Rect:
        return Rect.around(self.points)

    @property
    def center(self) -> Vector:
        return self.bounds.center

    def contains(self, point: Vector) -> bool:
        """A point and a polyline contain nothing."""
        x, y = point
        edges = zip(self.points, self.points[1:] + self.points[:1], strict=True)
        crossed = (
            (ay > y) != (by > y) and x < ax + (y - ay) / (by - ay) * (bx - ax) for (ax, ay), (bx, by) in edges
        )
        return self.shape != "polyline" and sum(crossed) % 2 == 1


@dataclass(frozen=True, slots=True, eq=False)
class LayerData:
    """A layer of any kind. Of the fields that have defaults, only those for its `kind` are set."""

    kind: str
    """tilelayer, objectgroup, imagelayer or group."""
    name: str
    type: str
    properties: Properties
    visible: bool
    opacity: float
    tint: Color
    blend: str
    parallax: Vector
    offset: Vector
    """The layer's offset plus those of the groups around it."""
    chunks: Chunks = field(default_factory=dict)
    objects: tuple[MapObject, ...] = ()
    top_down: bool = True
    picture: ImageReference | None = None
    repeat: tuple[bool, bool] = (False, False)
    layers: tuple[LayerData, ...] = ()

    def walk(self) -> Iterator[LayerData]:
        """The layers inside this one, depth first."""
        for layer in self.layers:
            yield layer
            yield from layer.walk()


class BadEntry(NamedTuple):
    """A layer or an object that could not be read."""

    keys: tuple[str | int, ...]
    """A layer's path, as in "/town/roofs", or an object's name and id."""
    error: AssetError
    visible: bool


@dataclass(frozen=True, slots=True, eq=False)
class MapData:
    orientation: str
    render_order: str
    infinite: bool
    grid: MapGrid
    background: Color | None
    parallax_origin: Vector
    tilesets: tuple[Tileset, ...]
    root: LayerData
    """A group with the map's own properties and layers."""
    files: tuple[str, ...]
    """The assets that it was read from: its own, its tilesets and its templates."""
    bad_layers: tuple[BadEntry, ...] = ()
    bad_objects: tuple[BadEntry, ...] = ()

    def check_layer(self, name: str) -> None:
        """Raises the error of a bad layer that has this name or path, or that holds the path."""
        for (path,), error, _ in self.bad_layers:
            if str(path).endswith(f"/{name}") or name.startswith(f"{str(path).rpartition('/')[2]}/"):
                raise without_traceback(error)

    def check_object(self, key: str | int) -> None:
        """Raises the error of a bad object that has this name or id."""
        for keys, error, _ in self.bad_objects:
            if key in keys:
                raise without_traceback(error)

    def pictures(self) -> list[ImageReference]:
        found = [layer.picture for layer in self.root.walk()]
        for tileset in self.tilesets:
            found += tileset.pictures()
        return list(dict.fromkeys(filter(None, found)))

    def bounds(self, layers: Sequence[Chunks]) -> Rect:
        """The bounds of the grid or, on an infinite map, of the chunks of `layers`."""
        if not self.infinite:
            return Rect(0, 0, *self.grid.size)
        if not (keys := [key for chunks in layers for key in chunks]):
            return self.grid.bounds(0, 0, 1, 1)
        x, y, width, height = map(int, Rect.around(keys))
        return self.grid.bounds(x * CHUNK, y * CHUNK, (width + 1) * CHUNK, (height + 1) * CHUNK)
