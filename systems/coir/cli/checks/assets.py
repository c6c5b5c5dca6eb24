"""Reads every file under assets/, and checks that names have the same letter case as their files."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from coir.cli.checks.findings import Findings, LetterCaseError
from coir.cli.checks.project_index import ProjectIndex, folded
from coir.cli.checks.tables import read_table
from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.source import SourceLocation
from coir.db.managers.maps import MapManager
from coir.db.managers.tilesets import read_tileset_file
from coir.db.sources.assets import unmarked
from coir.db.sources.source import Folder
from coir.engine.project import Project
from coir.formats.tiled.model import MapData
from coir.formats.tiled.problems import map_problems, tileset_problems
from coir.sound.cues import read_cues
from coir.sound.system import CUE_FILE

_READ_ELSEWHERE = re.compile(r"(ui|prefabs)/.*\.xml|translations/.*", re.IGNORECASE)


class ExactFolder(Folder):
    """A folder that is case-sensitive on every system, and that lists its files only once."""

    def __init__(self, path: Path, findings: Findings) -> None:
        super().__init__(path)
        self._listing = cache(lambda folder, deep: sorted(Folder.names(self, folder, deep)))
        self._exact = set(self.names("", True))
        self._spellings: dict[str, str] = {}
        for name in self.names("", True):
            if (other := self._spellings.setdefault(folded(name), name)) != name:
                cause = f"On Windows and macOS this is the same file as {other}"
                findings.add(
                    "case", SourceLocation(path / name, None), AssetError(cause, "Rename one of them.")
                )

    def has(self, name: str) -> bool:
        if name in self._exact:
            return True
        if other := self._spellings.get(folded(name)):
            cause = f"{name!r} is not spelt as its file is, which works only on Windows or macOS"
            raise LetterCaseError(cause, f"Write {other!r}, or rename the file.")
        return super().has(name)

    def names(self, folder: str, deep: bool) -> Iterator[str]:
        return iter(self._listing(folder, deep))


def check_folders(project: Project, findings: Findings) -> bool:
    """Reports standard folders and files in the wrong letter case. Returns whether any of them exists."""
    places = project.client, project.config, project.assets, project.scripts
    within = [
        project.assets / name for name in ("ui", "ui/components", "ui/theme.xml", "tables", "translations")
    ]
    found = False
    for wanted in (*places, project.client / "main.py", *within):
        for path in sorted(wanted.parent.iterdir()) if wanted.parent.is_dir() else ():
            if folded(path.name) == wanted.name:
                found = True
                if path.name != wanted.name:
                    cause = "With this letter case it is found only on Windows or macOS"
                    findings.add(
                        "case", SourceLocation(path, None), AssetError(cause, f"Rename it {wanted.name}.")
                    )
    return found


def match_case(index: ProjectIndex) -> None:
    """Makes every asset folder case-sensitive. Call it again after adding a search path."""
    assets = index.engine.db.assets
    index.findings.packs = {source.path.name for source in assets.sources if not isinstance(source, Folder)}
    assets.sources = tuple(
        ExactFolder(place.path, index.findings) if type(place) is Folder else place
        for place in assets.sources
    )


def read_all(index: ProjectIndex) -> None:
    db = index.engine.db
    for name in db.assets.names(""):
        if not _READ_ELSEWHERE.fullmatch(name):
            place = SourceLocation(index.project.assets / name, None)
            with index.findings.at("table" if name.startswith("tables/") else "asset", place):
                _read(index, name, db.assets.file(name))
    with index.findings.at("asset", place := SourceLocation(index.project.assets / CUE_FILE, None)):
        if db.assets.exists(CUE_FILE):
            index.add_reference("cues", CUE_FILE, place)
    for _, name, place in {each.name: each for each in index.references if each.kind == "cues"}.values():
        with index.findings.at("asset", place):
            _read_cues(index, db.assets.file(name))


def _read(index: ProjectIndex, name: str, path: AssetFile) -> None:
    db, place = index.engine.db, SourceLocation(path, None)
    if (kind := db.kinds.of(path)) is None:
        return
    if kind.name == "table":
        read_table(index, name, path)
    elif kind.name == "tileset":
        _report(index, place, tileset_problems(read_tileset_file(db.assets, name)))
    elif kind.manager is None or kind.name == "sound":  # Music is streamed, and may be too long to decode.
        kind.facts(db.assets, name)
    else:
        manager = db.resources(kind.name)
        data: Any = manager.read(name)
        for needed in manager.needs(data):
            index.add_reference("image" if kind.name in ("map", "particle") else "file", needed, place)
        if kind.name == "atlas":
            index.supplied["image"].update(data.spellings)
            index.frames[unmarked(name)] = set(data.spellings)
            _report(index, place, data.problems)
        elif kind.name == "font":
            _report(index, place, data.file.problems)
        elif kind.name == "map":
            index.map_objects[path] = [item for layer in data.root.walk() for item in layer.objects]
            _report(index, place, map_problems(data))
            _check_tiles(index, name, data, place)
        elif kind.name == "animation":
            _report(index, place, data.bad.values())
            for frame in dict.fromkeys(frame for each in data.values() for frame in each.frames):
                index.add_reference("image", frame, place)


def _report(index: ProjectIndex, place: SourceLocation, problems: Iterable[AssetError]) -> None:
    for problem in dict.fromkeys(problems):
        index.findings.add("asset", place, problem)


def _check_tiles(index: ProjectIndex, name: str, data: MapData, place: SourceLocation) -> None:
    """Tiles outside their tileset's image are only a warning, since Tiled itself opens such a map."""
    maps, assets = index.engine.db.get(MapManager), index.engine.db.assets
    for picture in data.pictures():
        if not picture.name:
            with index.findings.at("asset", place):
                maps.embedded(name, picture)
    with suppress(AssetError):  # A missing image is reported elsewhere, so its tiles are skipped.
        for image in maps.needs(data):
            assets.variant_file(image)
        for problem in maps.differences(name):
            index.findings.add("asset", place, problem, "warning")


def _read_cues(index: ProjectIndex, path: AssetFile) -> None:
    for cue in read_cues(path, refuse := index.findings.reporter("asset", SourceLocation(path, None))):
        index.supplied["sound"].add(cue.name)
        if cue.problem is not None:
            refuse(cue.problem)
        for file in filter(None, cue.files):
            index.add_reference("file", file, cue.source or SourceLocation(path, None))
