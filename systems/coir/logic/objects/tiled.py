"""Spawns the objects of a Tiled map as prefabs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from posixpath import basename

from coir.core.errors import AssetError, BadValueError, CoirError, UnknownNameError
from coir.core.kinds import STRING
from coir.core.protocols import Log
from coir.core.reading.source import python_name
from coir.formats.tiled.model import MapObject
from coir.logic.objects.prefab import Prefab, attributes
from coir.logic.objects.prefabs import Prefabs
from coir.scene.nodes.node import Node
from coir.scene.tiles.layer import Layer
from coir.scene.tiles.object_layer import ObjectLayer


def spawn_map(source: Layer, parent: Node | None, prefabs: Prefabs, log: Log) -> dict[MapObject, Node]:
    """If one object fails, none is left behind."""
    if not (isinstance(source, Layer) and source.alive):
        raise BadValueError(
            f"{source!r} has no objects to spawn", "Give a living TileMap, or a layer of one."
        )
    file, names = source._map._file, prefabs.names()

    @cache
    def warn(message: str, **fields: str) -> None:
        log.warning(message, map=file, **fields)

    @cache
    def prefab_of(kind: str) -> Prefab | None:
        if name := prefab_named(kind, names, file):
            return prefabs.get(name)
        if near := nearest_prefab(kind, names):
            warn("a class names no prefab", kind=kind, nearest=near)
        return None

    def overrides_of(item: MapObject, prefab: Prefab) -> Iterator[tuple[str, object]]:
        for key, written in flattened(item.properties):
            try:
                value = override_value(prefab, key, written)
            except UnknownNameError as error:
                warn("a property overrides nothing", problem=str(error))
            else:
                if value is not None:  # A colour or an object that is not set.
                    yield key, value

    spawned: dict[MapObject, Node] = {}
    layers = [layer for layer in source.subtree() if isinstance(layer, ObjectLayer)]
    with ExitStack() as undo:
        for layer, item in [(each, item) for each in layers for item in each.objects]:
            if prefab := prefab_of(item.type):
                try:
                    overrides = _placement(item, prefab, layer, parent) | dict(overrides_of(item, prefab))
                    spawned[item] = prefab.spawn(parent or layer, overrides)
                except CoirError as error:
                    if error.path:
                        raise
                    raise AssetError(f"Object {item.id}: {error.cause}", error.remedy, path=file) from error
                undo.callback(spawned[item].destroy)
        undo.pop_all()
    for layer in layers:  # A tile or text only stood in for the prefab.
        for item in [item for item in layer.nodes if item in spawned]:
            layer.nodes.pop(item).destroy()
    return spawned


def prefab_named(kind: str, names: list[str], file: Path | str) -> str | None:
    """The one with that whole name, or else with that name in any folder."""
    whole = [name for name in names if _folded(name) == _folded(kind)]
    found = whole or [name for name in names if _folded(basename(name)) == _folded(kind)]
    if len(found) > 1:
        cause = f"The class {kind!r} could be any of {', '.join(found)}"
        raise AssetError(cause, "Give its folder too.", path=file)
    return found[0] if found else None


def nearest_prefab(kind: str, names: list[str]) -> str | None:
    """A class need not be meant for a prefab, so only a near miss is worth a word."""
    return next(iter(get_close_matches(_folded(kind), map(basename, names), n=1, cutoff=0.8)), None)


def override_value(prefab: Prefab, key: str, written: object) -> object:
    """Text is read as the type of the property that `key` means."""
    index, name = prefab.target(key)
    declared = attributes(prefab.parts[index].cls)[name]
    is_typed = isinstance(written, str) and declared.kind.name not in (STRING.name, "object")
    return declared.parse(key, str(written)) if is_typed else written


def _placement(item: MapObject, prefab: Prefab, layer: Layer, parent: Node | None) -> dict[str, object]:
    root = prefab.parts[0]
    position = item.position if item.shape in ("point", "polygon", "polyline") else item.center
    values: dict[str, object] = {
        "position": parent.to_local(layer.to_world(position)) if parent else position
    }
    if item.name:
        values["name"] = item.name
    if item.rotation:
        values["rotation"] = item.rotation
    if not item.visible:
        values["visible"] = False
    if item.opacity < 1:
        values["opacity"] = item.opacity
    if root.cls is Node and any(item.size):
        values["size"] = item.size
    placed = {f"Node.{name}": value for name, value in values.items()}
    asking = (part for part in prefab.parts if part.path == "" and "map_object" in attributes(part.cls))
    return placed | {f"{part.cls.__name__}.map_object": item for part in asking}


def flattened(properties: Mapping[str, object], above: str = "") -> Iterator[tuple[str, object]]:
    """The member `speed` of a class-typed property `Walker` is "Walker.speed"."""
    for name, value in properties.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{above}{name}.")
        else:
            yield f"{above}{name}".strip(), value


def _folded(name: str) -> str:
    """`FireImp`, `fire imp` and `fire-imp` are all the same."""
    return python_name(name.strip().replace(" ", "_"))
