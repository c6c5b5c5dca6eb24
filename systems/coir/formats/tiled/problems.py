"""Lists the bad entries of a map or a tileset."""

from collections.abc import Iterator

from coir.core.errors import AssetError
from coir.formats.tiled.cells import distinct_gids
from coir.formats.tiled.model import ID_BITS, MapData, Tile, Tileset
from coir.formats.tiled.properties import problems_in


def map_problems(data: MapData) -> Iterator[AssetError]:
    """Every bad entry of the map, whether or not the map uses it."""
    yield from (entry.error for entry in (*data.bad_layers, *data.bad_objects))
    for layer in data.root, *data.root.walk():
        yield from problems_in((layer.properties, *(item.properties for item in layer.objects)))
    for tileset in data.tilesets:
        yield from tileset_problems(tileset)


def tileset_problems(tileset: Tileset) -> Iterator[AssetError]:
    if tileset.problem is not None:
        yield tileset.problem
    yield from tileset.bad_tiles.values()
    yield from problems_in(tileset.properties)
    for details in tileset.details.values():
        yield from problems_in((details.properties, *(shape.properties for shape in details.shapes)))


def tiles_in_use(data: MapData) -> dict[int, Tile | None]:
    """The tiles of the cells and objects, and of their animations' frames, by global id."""
    layers = list(data.root.walk())
    gids = distinct_gids(layer.chunks for layer in layers)
    gids.update(item.tile.gid for layer in layers for item in layer.objects if item.tile)
    tiles = {gid: Tile.of(gid, data.tilesets) for gid in sorted({gid & ID_BITS for gid in gids} - {0})}
    for tile in list(filter(None, tiles.values())):
        for frame in tile.details.frames:
            tiles.setdefault(tile.tileset.first_gid + frame.id, Tile(tile.tileset, frame.id))
    return tiles
