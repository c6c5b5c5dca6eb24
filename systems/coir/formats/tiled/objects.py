"""Puts objects where Tiled shows them."""

import math
from collections.abc import Callable

from coir.core.kinds import Vector
from coir.formats.tiled.element import TiledElement
from coir.formats.tiled.model import MapObject, ObjectText, Tile
from coir.formats.tiled.properties import Properties, merged

SHAPES = ("ellipse", "capsule", "point", "polygon", "polyline", "text")
_QUARTER_STEPS = 8
"""The number of edges in a quarter of a round outline."""


def place_object(
    element: TiledElement,
    properties: Properties,
    project: Callable[[float, float], Vector],
    tile: Tile | None = None,
    tile_anchor: Vector = (0.0, 0.0),
) -> MapObject:
    """`project` turns Tiled's object units into the map's coordinates."""
    shape = "tile" if tile else next((name for name in SHAPES if element.values.get(name)), "rectangle")
    x, y, rotation = element.number("x"), element.number("y"), element.number("rotation")
    width, height = element.number("width"), element.number("height")
    position, anchor = project(x, y), (0.0, 1.0)
    if tile:
        anchor = tile.tileset.anchor or tile_anchor
        own_width, own_height = _stated_size(tile)
        width, height = width or own_width, height or own_height
        shift = tile.tileset.offset[0] * width / own_width, tile.tileset.offset[1] * height / own_height
        points = _box(position, (width, height), anchor, shift)
    elif shape == "text":  # Like a tile, it stands upright on an isometric map.
        points = _box(position, (width, height), anchor, (0, 0))
    else:
        points = [project(x + across, y + down) for across, down in _outline(element, shape, width, height)]
    return MapObject(
        id=element.whole("id", 0, most=1 << 31),
        name=element.text("name"),
        type=element.text("type") or element.text("class") or (tile.type if tile else ""),
        shape=shape,
        position=position,
        size=(width, height),
        anchor=anchor,
        rotation=rotation,
        points=tuple(turned(point, rotation, position) for point in points),
        visible=element.flag("visible", True),
        opacity=element.fraction("opacity"),
        properties=merged(tile.properties, properties) if tile and tile.properties else properties,
        tile=tile,
        text=_text(element.child("text")) if shape == "text" else None,
    )


def turned(point: Vector, degrees: float, about: Vector = (0, 0)) -> Vector:
    """Rotates a point clockwise. The result is exact at right angles."""
    if not degrees:
        return point
    cos, sin = round(math.cos(math.radians(degrees)), 15), round(math.sin(math.radians(degrees)), 15)
    x, y = point[0] - about[0], point[1] - about[1]
    return about[0] + x * cos + y * sin, about[1] - x * sin + y * cos


def _stated_size(tile: Tile) -> Vector:
    width, height = tile.details.part[2:]
    return width or tile.tileset.tile_size[0] or 1, height or tile.tileset.tile_size[1] or 1


def _box(position: Vector, size: Vector, anchor: Vector, shift: Vector) -> list[Vector]:
    left = position[0] - anchor[0] * size[0] + shift[0]
    bottom = position[1] - anchor[1] * size[1] + shift[1]
    return [
        (left, bottom + size[1]),
        (left + size[0], bottom + size[1]),
        (left + size[0], bottom),
        (left, bottom),
    ]


def _outline(element: TiledElement, shape: str, width: float, height: float) -> list[Vector]:
    match shape:
        case "point":
            return [(0, 0)]
        case "polygon" | "polyline":
            return [(point.number("x"), point.number("y")) for point in element.children(shape, "point")]
        case "ellipse":
            return _rounded(width, height, width / 2, height / 2)
        case "capsule":
            return _rounded(width, height, min(width, height) / 2, min(width, height) / 2)
    return [(0, 0), (width, 0), (width, height), (0, height)]


def _rounded(width: float, height: float, across: float, down: float) -> list[Vector]:
    middles = (width - across, down), (across, down), (across, height - down), (width - across, height - down)
    points = []
    for quarter, (x, y) in enumerate(middles):
        for step in range(_QUARTER_STEPS + 1):
            cos, sin = turned((1, 0), 90 * (quarter + step / _QUARTER_STEPS))
            points.append((x + across * cos, y + down * sin))
    return list(dict.fromkeys(points))


def _text(element: TiledElement) -> ObjectText:
    return ObjectText(
        text=element.text("text"),
        font_family=element.text("fontfamily", "sans-serif"),
        font_size=element.whole("pixelsize", 16),
        color=element.color("color") or (0, 0, 0, 255),
        bold=element.flag("bold"),
        italic=element.flag("italic"),
        wrap=element.flag("wrap"),
        align=element.choice("halign", "left", "center", "right", "justify"),
        vertical_align=element.choice("valign", "top", "center", "bottom"),
    )
