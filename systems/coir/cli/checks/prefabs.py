"""Reads every prefab, and what maps give them. None is spawned, since that would run its components."""

from collections.abc import Mapping
from contextlib import suppress

from coir.cli.checks.project_index import ProjectIndex
from coir.core.asset_file import display_path
from coir.core.errors import CoirError, UnknownNameError
from coir.core.properties import settable
from coir.core.reading.source import SourceLocation
from coir.formats.tiled.model import MapObject
from coir.logic.objects.prefab import Prefab
from coir.logic.objects.prefabs import FOLDER
from coir.logic.objects.tiled import flattened, nearest_prefab, override_value, prefab_named
from coir.scene.nodes.label import Label
from coir.scene.nodes.nine_slice import NineSlice
from coir.scene.nodes.sprite import Sprite
from coir.scene.particles.emitter import Particles
from coir.scene.tiles.tile_map import TileMap

_NAMING = (
    ((Sprite, NineSlice, Particles), "image", "image"),
    (Particles, "effect", "file"),
    (TileMap, "file", "file"),
    (Label, "font", "font"),
)
"""Classes, a property of theirs, and the kind of thing that it names."""


def read_all(index: ProjectIndex) -> None:
    prefabs = index.engine.objects.prefabs
    for name in prefabs.names():
        index.supply("prefab", name)
        place = SourceLocation(index.project.assets / FOLDER / f"{name}.xml", None)
        with index.findings.at("prefab", place):
            for part in prefabs.read(name, index.findings.refusing("prefab", place)).parts:
                _mention_names(index, part.cls, part.values, part.place)


def check_map_objects(index: ProjectIndex) -> None:
    """In a game that spawns no map, a class that is named like a prefab means nothing."""
    if not index.is_written("spawn_map"):
        return
    names = index.engine.objects.prefabs.names()
    for path, items in index.map_objects.items():
        by_class: dict[str, list[MapObject]] = {}
        for item in items:
            by_class.setdefault(item.type, []).append(item)
        for kind, alike in by_class.items():
            with index.findings.at("prefab", place := SourceLocation(path, None)):
                if name := prefab_named(kind, names, display_path(path)):
                    with suppress(CoirError):  # A prefab that cannot be read has been told of.
                        _check_objects(index, index.engine.objects.prefabs.get(name), alike, place)
                elif near := nearest_prefab(kind, names):
                    cause = f"Object {alike[0].id}: The class {kind!r} names no prefab"
                    slip = place.error(cause, f"Did you mean {near!r}?")
                    index.findings.add("prefab", place, slip, "warning")


def _check_objects(
    index: ProjectIndex, prefab: Prefab, items: list[MapObject], place: SourceLocation
) -> None:
    """A mistake is told for the first object that has it, since thousands may have it from their tile."""
    seen, unknown = set(), set()
    for item in items:
        for key, written in flattened(item.properties):
            if key in unknown or (given := (key, repr(written))) in seen:
                continue
            seen.add(given)
            try:
                _check_override(index, prefab, key, written, place)
            except CoirError as error:
                if isinstance(error, UnknownNameError):
                    unknown.add(key)
                told = CoirError(f"Object {item.id}: {error.cause}", error.remedy)
                index.findings.add("prefab", place, told, "warning" if key in unknown else "error")


def _check_override(
    index: ProjectIndex, prefab: Prefab, key: str, written: object, place: SourceLocation
) -> None:
    if (value := override_value(prefab, key, written)) is not None:
        number, name = prefab.target(key)
        part = prefab.parts[number]
        if part.is_node and (declared := settable(part.cls).get(name)):
            declared.check(name, value)
        _mention_names(index, part.cls, {name: value}, place)


def _mention_names(
    index: ProjectIndex, cls: type, values: Mapping[str, object], place: SourceLocation
) -> None:
    for classes, key, kind in _NAMING:
        if issubclass(cls, classes):
            index.add_reference(kind, values.get(key), place)
