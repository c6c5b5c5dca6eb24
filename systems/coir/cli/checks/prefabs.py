"""Checks every prefab, and the values that maps give them. None is spawned, so no component runs."""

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

_REFERENCES = (
    ((Sprite, NineSlice, Particles), "image", "image"),
    (Particles, "effect", "file"),
    (TileMap, "file", "file"),
    (Label, "font", "font"),
)
"""Node classes, one of their properties, and the kind of thing that its value refers to."""


def read_all(index: ProjectIndex) -> None:
    prefabs = index.engine.objects.prefabs
    for name in prefabs.names():
        index.supply("prefab", name)
        place = SourceLocation(index.project.assets / FOLDER / f"{name}.xml", None)
        with index.findings.at("prefab", place):
            for part in prefabs.read(name, index.findings.reporter("prefab", place)).parts:
                _add_references(index, part.cls, part.values, part.place)


def check_map_objects(index: ProjectIndex) -> None:
    """Checks Tiled objects against the prefabs that their classes name, if the game calls `spawn_map`."""
    if not index.appears_in_code("spawn_map"):
        return
    names = index.engine.objects.prefabs.names()
    for path, items in index.map_objects.items():
        by_class: dict[str, list[MapObject]] = {}
        for item in items:
            by_class.setdefault(item.type, []).append(item)
        for kind, alike in by_class.items():
            with index.findings.at("prefab", place := SourceLocation(path, None)):
                if name := prefab_named(kind, names, display_path(path)):
                    with suppress(CoirError):  # An unreadable prefab has been reported already.
                        _check_objects(index, index.engine.objects.prefabs.get(name), alike, place)
                elif near := nearest_prefab(kind, names):
                    cause = f"Object {alike[0].id}: The class {kind!r} names no prefab"
                    typo = place.error(cause, f"Did you mean {near!r}?")
                    index.findings.add("prefab", place, typo, "warning")


def _check_objects(
    index: ProjectIndex, prefab: Prefab, items: list[MapObject], place: SourceLocation
) -> None:
    """Reports a mistake only for its first object, since thousands may inherit it from one tile."""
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
        _add_references(index, part.cls, {name: value}, place)


def _add_references(
    index: ProjectIndex, cls: type, values: Mapping[str, object], place: SourceLocation
) -> None:
    for classes, key, kind in _REFERENCES:
        if issubclass(cls, classes):
            index.add_reference(kind, values.get(key), place)
