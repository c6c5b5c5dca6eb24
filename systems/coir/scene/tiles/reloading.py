"""Updates a TileMap from its reloaded file, and keeps the changes that the game has made to it."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from coir.formats.tiled.cells import CHUNK
from coir.formats.tiled.model import LayerData, MapObject
from coir.scene.access import order_children, show_mesh
from coir.scene.nodes.drawing import set_quads
from coir.scene.nodes.node import Node
from coir.scene.tiles.layer import Layer
from coir.scene.tiles.object_layer import ObjectLayer, TileObject
from coir.scene.tiles.tile_layer import TileLayer
from coir.scene.tiles.tile_map import LAYERS, TileMap
from coir.scene.tiles.tile_quads import LoadedMap, TileQuads

_SET_BY = {
    "name": ("name",),
    "visible": ("visible",),
    "color": ("tint",),
    "opacity": ("opacity", "tint"),
    "blend": ("blend",),
    "parallax": ("parallax",),
    "anchor": (),
    "_shift": (),
}
"""A layer's values, each with the fields of the file that give it."""
_OF_OBJECTS = ("name", "position", "rotation", "anchor", "visible", "opacity", "size")
_EMPTY = np.zeros((CHUNK, CHUNK), np.uint32)


def switch_to(level: TileMap, loaded: LoadedMap) -> None:
    before, level._layers = level._layers, []
    level._tiles.clear()
    level._bodies.clear()
    level._loaded, level._grid, level._tiles = (
        loaded,
        loaded.data.grid,
        TileQuads(loaded, level._stage.meshes),
    )
    level.size = level._grid.size
    _reload_layer(level, loaded.data.root)
    _follow_group(level, before)
    for layer in [layer for layer in before if layer.alive and layer not in level._layers]:
        own = set(getattr(layer, "nodes", {}).values())
        for child in layer.children:
            if not isinstance(child, Layer) and child not in own:
                child.parent = level
        layer.destroy()
    level._refilter()
    level._invalidate()


def _follow_group(group: Layer, before: list[Layer]) -> None:
    """Matches old layers to new ones by name. A renamed layer is matched by its place."""
    level, holder = group._map, None if group is group._map else group
    spare, layers = [layer for layer in before if layer._group is holder], []
    names = {data.name for data in group._data.layers}
    for data in group._data.layers:
        alike = [layer for layer in spare if layer._data.kind == data.kind]
        known = [layer for layer in alike if layer._data.name == data.name]
        known += [layer for layer in alike if layer._data.name not in names]
        if known:
            spare.remove(layer := known[0])
        else:
            (layer := LAYERS[data.kind](parent=group))._load(data, level, holder)
        level._layers.append(layer)
        if layer.alive:
            if known:
                _reload_layer(layer, data)
            _follow_group(layer, before)
            layers.append(layer)
    order_children(group, layers)


def _reload_layer(layer: Layer, data: LayerData) -> None:
    old = layer._data
    unedited = (name for name, fields in _SET_BY.items() if all(_same(old, data, each) for each in fields))
    kept = {name: getattr(layer, name) for name in unedited}
    chunks, nodes = getattr(layer, "_chunks", {}), getattr(layer, "nodes", {})
    set_quads(layer, ())
    layer._load(data, layer._map, layer._group)
    for name, value in kept.items():
        setattr(layer, name, value)
    if isinstance(layer, TileLayer):
        for key in sorted(chunks.keys() | old.chunks.keys()):
            played, was = chunks.get(key, _EMPTY), old.chunks.get(key, _EMPTY)
            if played is not was:
                layer._chunks[key] = np.where(played != was, played, data.chunks.get(key, _EMPTY))
    elif isinstance(layer, ObjectLayer):
        _keep_nodes(layer, nodes)
        replaced = {item.id for item in old.objects if (item.tile or item.text) and item not in nodes}
        for item in [item for item in layer.nodes if item.id in replaced]:  # A prefab has replaced these.
            layer.nodes.pop(item).destroy()


def _keep_nodes(layer: ObjectLayer, before: Mapping[MapObject, Node]) -> None:
    """The game may have moved an object's node, destroyed it, or be listening to it."""
    by_id = {item.id: item for item in before}
    for item, fresh in layer.nodes.items():
        if (old := by_id.pop(item.id, None)) is None:
            continue
        node = before[old]
        if node.alive and not (isinstance(node, TileObject) and isinstance(fresh, TileObject)):
            continue
        if node.alive:
            show_mesh(node, int(fresh._store.mesh[fresh._row]), 1)
            for name in _OF_OBJECTS:
                if not _same(old, item, name):
                    setattr(node, name, getattr(item, name))
        layer.nodes[item] = node
        fresh.destroy()
    kept = set(layer.nodes.values())
    for node in before.values():
        if node not in kept:
            node.destroy()


def _same(old: object, new: object, field: str) -> bool:
    return bool(getattr(old, field) == getattr(new, field))
