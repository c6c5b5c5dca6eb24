"""Moves a rectangle against solid tiles, sliding along what it hits."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from typing import TYPE_CHECKING, NamedTuple

from coir.core.bad_numbers import usable
from coir.core.errors import BadValueError
from coir.core.geometry import Rect
from coir.core.kinds import Vector
from coir.formats.tiled.cells import Cell
from coir.formats.tiled.model import Tile
from coir.scene.checks import checked_point, checked_rect
from coir.scene.nodes.node import Node
from coir.scene.tiles.sweep import SKIN, Hit, Obstacle
from coir.scene.tiles.tile_quads import TileQuads

if TYPE_CHECKING:
    from coir.scene.tiles.tile_layer import TileLayer

Solid = str | Callable[[Tile], object]
"""The name of a property that solid tiles or their layers have, or a test for a tile."""

MAX_BOX_CELLS = 256
MAX_MOVE_CELLS = 16_384
"""The limits on a side of the box and on the length of a move, in cells."""
_STRIDE = 4
"""Cells that are crossed in one sweep, so that a long move looks only at those near its path."""
_MOST_SLIDES = 8
_PROBE = 0.0, -0.001
"""A box stands on a floor if this small move brings it into contact with one."""


class TileContact(NamedTuple):
    layer: TileLayer
    cell: Cell
    tile: Tile
    normal: Vector
    """Out of the tile."""


class Moved(NamedTuple):
    """Where the rectangle ended, and which of its sides were stopped."""

    rect: Rect
    left: bool = False
    right: bool = False
    bottom: bool = False
    top: bool = False
    contacts: tuple[TileContact, ...] = ()


Box = Node | Sequence[float]
"""A node, which is moved, or x, y, width and height."""
_Turn = Callable[[Vector, float, float], Vector]
"""What is left of a move, after it has met a surface with that normal."""


def move(level: Node, layers: Sequence[TileLayer], box: Box, by: Vector, solid: Solid | None) -> Moved:
    start, by = _checked(level, layers, box, by, solid)
    if not usable(*start):
        return Moved(start)
    return _moved(level, box, start, *_sweep(layers, start, by, solid, _slide))


def walk(level: Node, layers: Sequence[TileLayer], box: Box, by: Vector, solid: Solid | None) -> Moved:
    """Moves across first and then up or down, so that a slope changes neither the pace nor a jump."""
    start, (dx, dy) = _checked(level, layers, box, by, solid)
    if not usable(*start):
        return Moved(start)
    across, walls = _sweep(layers, start, (dx, 0), solid, _climb)
    end, contacts = _sweep(layers, across, (0, dy), solid, _land)
    if dy <= 0 and not _has_floor(contacts) and _has_floor(_sweep(layers, start, _PROBE, solid, _land)[1]):
        drop = abs(dx) + max(across.y - start.y, 0) - _PROBE[1]
        lower, below = _sweep(layers, end, (0, -drop), solid, _land)
        if _has_floor(below):
            end, contacts = lower, below
    return _moved(level, box, start, end, [wall for wall in walls if not _has_floor([wall])] + contacts)


def _sweep(
    layers: Sequence[TileLayer], rect: Rect, by: Vector, solid: Solid | None, turn: _Turn
) -> tuple[Rect, list[TileContact]]:
    cell, (dx, dy) = _cell_side(layers), by
    contacts: list[TileContact] = []
    while (dx or dy) and len(contacts) < _MOST_SLIDES:
        share = min(_STRIDE * cell / math.hypot(dx, dy), 1)
        step = dx * share, dy * share
        hits = (found for layer in layers for found in _hits(layer, rect, step, solid))
        hit, contact = min(hits, key=lambda found: found[0][:2], default=(None, None))
        share *= hit.time if hit else 1
        x, y = rect.x + dx * share, rect.y + dy * share
        dx, dy = dx * (1 - share), dy * (1 - share)
        if contact:
            x, y, dx, dy = (round(part, 9) for part in (x, y, *turn(contact.normal, dx, dy)))
            contacts.append(contact)
        rect = Rect(x, y, rect.width, rect.height)
    return rect, contacts


def _slide(normal: Vector, dx: float, dy: float) -> Vector:
    across, up = normal
    into = dx * across + dy * up
    return dx - into * across, dy - into * up


def _climb(normal: Vector, dx: float, dy: float) -> Vector:
    return (dx, -dx * normal[0] / normal[1]) if _side(*normal) == "bottom" else (0, 0)


def _land(normal: Vector, dx: float, dy: float) -> Vector:
    return (0, 0) if _side(*normal) in ("bottom", "top") else _slide(normal, dx, dy)


def _has_floor(contacts: Sequence[TileContact]) -> bool:
    return any(_side(*contact.normal) == "bottom" for contact in contacts)


def _moved(level: Node, box: Box, start: Rect, end: Rect, contacts: list[TileContact]) -> Moved:
    if isinstance(box, Node):
        (x, y), (from_x, from_y) = box.world_position, level.to_world(start[:2])
        to_x, to_y = level.to_world(end[:2])
        if usable(*(goal := (x + to_x - from_x, y + to_y - from_y))):
            box.world_position = goal
    sides = {_side(*contact.normal) for contact in contacts}
    left, right, bottom, top = (side in sides for side in ("left", "right", "bottom", "top"))
    return Moved(end, left, right, bottom, top, tuple(dict.fromkeys(contacts)))


def _cell_side(layers: Sequence[TileLayer]) -> float:
    return min(layers[0]._map._grid.cell_size) if layers else math.inf


def _checked(
    level: Node, layers: Sequence[TileLayer], box: Box, by: Vector, solid: object
) -> tuple[Rect, Vector]:
    if isinstance(box, Node):
        area = box.world_bounds
        box = Rect.around(map(level.to_local, product((area.left, area.right), (area.bottom, area.top))))
        if not usable(*box, *area):  # The node stays as it is while it or the map has a bad number.
            return Rect(*[math.nan] * 4), checked_point("by", by)
    rect, by = checked_rect("box", box), checked_point("by", by)
    cell, distance = _cell_side(layers), math.hypot(*by)
    if not 0 <= min(rect[2:]) <= max(rect[2:]) <= MAX_BOX_CELLS * cell:
        remedy = f"Give a width and a height from 0 to {MAX_BOX_CELLS} cells."
        raise BadValueError(f"box cannot be {rect.width:g} by {rect.height:g}", remedy)
    if distance > MAX_MOVE_CELLS * cell:
        raise BadValueError(f"A move of {distance:g} is too long", f"The limit is {MAX_MOVE_CELLS:,} cells.")
    if not (solid is None or isinstance(solid, str) or callable(solid)):
        raise BadValueError(f"solid cannot be {solid!r}", "Give a property's name, or a function of a tile.")
    return rect, by


def _side(across: float, up: float) -> str:
    """A slope of up to 45 degrees is a floor or a ceiling."""
    if abs(up) + SKIN >= abs(across):
        return "bottom" if up > 0 else "top"
    return "left" if across > 0 else "right"


def _hits(layer: TileLayer, box: Rect, by: Vector, solid: Solid | None) -> Iterator[tuple[Hit, TileContact]]:
    grid, (shift_x, shift_y) = layer._map._grid, layer._collision_offset()
    if not usable(shift_x, shift_y):  # Such a layer is not drawn either.
        return
    # A line has no thickness, and a box with none either would pass through it.
    grown = max(4 * SKIN - min(box.width, box.height), 0)
    box = Rect(
        box.x - shift_x - grown / 2, box.y - shift_y - grown / 2, box.width + grown, box.height + grown
    )
    swept = Rect(
        box.x + min(by[0], 0), box.y + min(by[1], 0), box.width + abs(by[0]), box.height + abs(by[1])
    )
    for cell in product(*grid.around(swept.inset(*[-layer._map._tiles.overhang - SKIN] * 4))):
        if gid := layer._gid(*cell):
            tile, obstacles = _body(layer, gid)
            if tile and _is_solid(layer, tile, solid):
                for obstacle in obstacles:
                    hit = obstacle.sweep(grid.corner(*cell), box, by)
                    if hit and (not _is_one_way(layer, tile) or _side(*hit.normal) == "bottom"):
                        yield hit, TileContact(layer, cell, tile, hit.normal)


def _is_solid(layer: TileLayer, tile: Tile, solid: Solid | None) -> object:
    if callable(solid):
        return solid(tile)
    name = solid or "solid"
    implied = solid is None and (tile.shapes or _is_one_way(layer, tile))
    return tile.properties.get(name, layer.properties.get(name, implied))


def _is_one_way(layer: TileLayer, tile: Tile) -> object:
    return tile.properties.get("one_way", layer.properties.get("one_way"))


def _body(layer: TileLayer, gid: int) -> tuple[Tile | None, list[Obstacle]]:
    """The tile's collision shapes, or else its whole cell."""
    bodies, tile_quads = layer._map._bodies, layer._map._tiles
    if gid not in bodies:
        tile = tile_quads.tile(gid)
        outlines = list(_outlines(tile, tile_quads) if tile else ()) or [layer._map._grid.outline]
        bodies[gid] = tile, [Obstacle(outline) for outline in outlines]
    return bodies[gid]


def _outlines(tile: Tile, tile_quads: TileQuads) -> Iterator[Sequence[Vector]]:
    for shape in tile.shapes:
        points = tile_quads.placed(tile, shape.points)
        if shape.shape in ("polygon", "polyline"):  # These may be concave, so each edge stands alone.
            yield from pairwise(points + points[:1] if shape.shape == "polygon" else points)
        elif shape.shape != "point":
            yield points
