"""Tilesets: one image cut into a grid, or a collection of images."""

import base64
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from types import MappingProxyType

from coir.core.errors import AssetError
from coir.formats.entries import Entries
from coir.formats.tiled.element import MAX_NUMBER, TiledElement
from coir.formats.tiled.model import ID_BITS, ImageReference, TileDetails, TileFrame, Tileset
from coir.formats.tiled.objects import place_object
from coir.formats.tiled.properties import NO_PROPERTIES, Beside, read_properties

_ANCHORS = {
    (vertical + horizontal or "center"): (x, y)
    for vertical, y in (("top", 1.0), ("", 0.5), ("bottom", 0.0))
    for horizontal, x in (("left", 0.0), ("", 0.5), ("right", 1.0))
}


def read_tileset(element: TiledElement, first_gid: int, beside: Beside) -> Tileset:
    picture, offset = read_picture(element, beside), element.child("tileoffset")
    least = 1 if picture else 0
    details: dict[int, TileDetails] = {}
    checked: Entries[int, None] = Entries()
    for index, tile in enumerate(_tiles(element)):
        with checked.reading(-1 - index):
            number = tile.whole("id", most=ID_BITS)
            details[number] = _details(tile, beside, partial(checked.reading, number))
    return Tileset(
        name=element.text("name"),
        type=element.text("class"),
        properties=read_properties(element, beside),
        first_gid=first_gid,
        tile_size=(element.whole("tilewidth", 0, least), element.whole("tileheight", 0, least)),
        picture=picture,
        margin=element.whole("margin", 0),
        spacing=element.whole("spacing", 0),
        offset=(offset.whole("x", 0, -MAX_NUMBER), -offset.whole("y", 0, -MAX_NUMBER)),
        anchor=_ANCHORS.get(element.choice("objectalignment", "unspecified", *_ANCHORS)),
        fits_grid=element.choice("tilerendersize", "tile", "grid") == "grid",
        keeps_aspect=element.choice("fillmode", "stretch", "preserve-aspect-fit") != "stretch",
        details=MappingProxyType(details),
        bad_tiles=checked.bad,
    )


def unreadable_tileset(name: str, first_gid: int, problem: AssetError) -> Tileset:
    return Tileset(
        name, "", NO_PROPERTIES, first_gid, (0, 0), None, 0, 0, (0, 0), None, False, False, {}, problem
    )


def read_picture(element: TiledElement, beside: Beside) -> ImageReference | None:
    transparent = element.color("transparentcolor")
    if element.text("image"):
        return ImageReference(referred(element, "image", beside), transparent)
    try:
        data = base64.b64decode(element.text("imagedata"))
    except ValueError as error:
        raise element.error(f"has a damaged image in it ({error})") from None
    return ImageReference("", transparent, data) if data else None


def referred(element: TiledElement, key: str, beside: Beside) -> str:
    """The name of the asset that an element's `key` refers to."""
    try:
        return beside(element.asset, element.text(key))
    except AssetError as error:
        raise element.error(f"cannot use its {key}: {error.cause}", error.remedy) from None


def _tiles(tileset: TiledElement) -> Iterator[TiledElement]:
    if not (isinstance(tileset.values.get("tiles"), dict) or "tileproperties" in tileset):
        yield from tileset.children("tiles", "tile")
        return
    # Before Tiled 1.2, JSON kept these in three tables by id.
    tiles, properties, types = map(tileset.child, ("tiles", "tileproperties", "tilepropertytypes"))
    for key in tiles.values | properties.values:
        extras = {"properties": properties.values.get(key), "propertytypes": types.values.get(key)}
        yield tiles.child(key).over({"id": key} | extras)


def _details(
    tile: TiledElement, beside: Beside, part: Callable[[], AbstractContextManager[None]]
) -> TileDetails:
    """Reads each part separately, so that a tile with a bad animation still has its properties."""
    properties, picture, shapes = NO_PROPERTIES, None, []
    frames: tuple[TileFrame, ...] = ()
    area = 0, 0, 0, 0
    with part():
        properties = read_properties(tile, beside)
    with part():
        listed = tile.children("animation", "frame")
        frames = tuple(
            TileFrame(frame.whole("tileid", most=ID_BITS), frame.whole("duration")) for frame in listed
        )
    with part():
        for one in tile.child("objectgroup").children("objects", "object"):
            with part():
                shapes.append(place_object(one, read_properties(one, beside), lambda x, y: (x, -y)))
    with part():
        width = tile.whole("width", 0) or tile.whole("imagewidth", 0)
        height = tile.whole("height", 0) or tile.whole("imageheight", 0)
        area, picture = (tile.whole("x", 0), tile.whole("y", 0), width, height), read_picture(tile, beside)
    return TileDetails(
        tile.text("type") or tile.text("class"), properties, frames, tuple(shapes), picture, area
    )
