"""Reads every prefab. None is spawned, since that would run its components."""

from coir.cli.checks.survey import Survey
from coir.core.source import Place
from coir.logic.objects.prefabs import FOLDER
from coir.scene.label import Label
from coir.scene.nine_slice import NineSlice
from coir.scene.particles.emitter import Particles
from coir.scene.sprite import Sprite
from coir.scene.tiles.tile_map import TileMap

_NAMING = (
    ((Sprite, NineSlice, Particles), "image", "image"),
    (Particles, "effect", "file"),
    (TileMap, "file", "file"),
    (Label, "font", "font"),
)
"""Classes, a property of theirs, and the kind of thing that it names."""


def read_all(survey: Survey) -> None:
    prefabs = survey.engine.objects.prefabs
    for name in prefabs.names():
        survey.supply("prefab", name)
        place = Place(survey.project.assets / FOLDER / f"{name}.xml", None)
        with survey.findings.at("prefab", place):
            for part in prefabs.read(name, survey.findings.refusing("prefab", place)).parts:
                for classes, key, kind in _NAMING:
                    if issubclass(part.cls, classes):
                        survey.mention(kind, part.values.get(key), part.place)
