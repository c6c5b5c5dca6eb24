"""Spawns the objects of a Tiled map as prefabs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from posixpath import basename

from coir.core.errors import AssetError, BadValueError, CoirError, UnknownNameError
from coir.core.faults import Faults
from coir.core.kinds import STRING
from coir.core.protocols import Log
from coir.core.reading.source import python_name
from coir.formats.tiled.model import MapObject
from coir.logic.objects.component import checked_value
from coir.logic.objects.prefab import Prefab, attributes
from coir.logic.objects.prefabs import Prefabs
from coir.scene.access import map_file_of
from coir.scene.nodes.node import Node
from coir.scene.tiles.layer import Layer
from coir.scene.tiles.object_layer import ObjectLayer


def spawn_map(
    source: Layer, parent: Node | None, prefabs: Prefabs, log: Log, faults: Faults
) -> dict[MapObject, Node]:
    """A bad property, object or prefab is a fault, and is skipped. If anything raises, nothing is spawned."""
    if not (isinstance(source, Layer) and source.alive):
        raise BadValueError(
            f"{source!r} has no objects to spawn", "Give a living TileMap, or a layer of one."
        )
    file, names = map_file_of(source), prefabs.names()
    reported: set[str] = set()

    @cache
    def warn(message: str, **fields: str) -> None:
        log.warning(message, map=file, **fields)

    @contextmanager
    def skipping_errors(item: MapObject) -> Iterator[None]:
        """Reports a mistake for the first object that has it, since thousands may share it with a tile."""
        try:
            yield
        except CoirError as error:
            if str(error) not in reported:
                reported.add(str(error))
                faults.report(error if error.path else _in_object(error, item, file), "spawning a map")

    @cache
    def prefab_of(kind: str) -> Prefab | None:
        if name := prefab_named(kind, names, file):
            return prefabs.get(name)
        if near := nearest_prefab(kind, names):
            warn("a class names no prefab", kind=kind, nearest=near)
        return None

    def overrides_of(item: MapObject, prefab: Prefab) -> dict[str, object]:
        overrides = {}
        for key, written in flattened(item.properties):
            with skipping_errors(item):
                try:
                    if (value := override_value(prefab, key, written)) is not None:  # None is "not set".
                        overrides[key] = value
                except UnknownNameError as error:
                    warn("a property overrides nothing", problem=str(error))
        return overrides

    spawned: dict[MapObject, Node] = {}
    layers = [layer for layer in source.subtree() if isinstance(layer, ObjectLayer)]
    with ExitStack() as undo:
        for layer, item in [(each, item) for each in layers for item in each.objects]:
            prefab = None
            with skipping_errors(item):
                prefab = prefab_of(item.type)
            if prefab is not None:
                overrides = overrides_of(item, prefab)
                with skipping_errors(item):
                    placement = _placement(item, prefab, layer, parent)
                    spawned[item] = prefab.spawn(parent or layer, placement | overrides)
                    undo.callback(spawned[item].destroy)
        undo.pop_all()
    for layer in layers:  # The object's tile or text was only a placeholder for the prefab.
        for item in [item for item in layer.nodes if item in spawned]:
            layer.nodes.pop(item).destroy()
    return spawned


def _in_object(error: CoirError, item: MapObject, file: str) -> AssetError:
    located = AssetError(f"Object {item.id}: {error.cause}", error.remedy, path=file)
    located.__cause__ = error
    return located


def prefab_named(kind: str, names: list[str], file: Path | str) -> str | None:
    """The prefab whose whole name is `kind`, or else the one with that name in any folder."""
    whole = [name for name in names if _folded(name) == _folded(kind)]
    found = whole or [name for name in names if _folded(basename(name)) == _folded(kind)]
    if len(found) > 1:
        cause = f"The class {kind!r} could be any of {', '.join(found)}"
        raise AssetError(cause, "Give its folder too.", path=file)
    return found[0] if found else None


def nearest_prefab(kind: str, names: list[str]) -> str | None:
    """The prefab whose name `kind` nearly matches. Any other class may simply not be meant for a prefab."""
    return next(iter(get_close_matches(_folded(kind), map(basename, names), n=1, cutoff=0.8)), None)


def override_value(prefab: Prefab, key: str, written: object) -> object:
    """The value of a Tiled property. Text is parsed as the type of the property that `key` refers to."""
    index, name = prefab.target(key)
    part = prefab.parts[index]
    declared = attributes(part.cls)[name]
    is_typed = isinstance(written, str) and declared.kind.name not in (STRING.name, "object")
    value = declared.parse(key, str(written)) if is_typed else written
    return value if value is None or part.is_node else checked_value(part.cls, name, value)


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
    receivers = (part for part in prefab.parts if part.path == "" and "map_object" in attributes(part.cls))
    return placed | {f"{part.cls.__name__}.map_object": item for part in receivers}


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
