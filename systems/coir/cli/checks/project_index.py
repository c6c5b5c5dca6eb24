"""The names that a game's files refer to, and the names that its files and code define."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from coir.cli.checks.findings import Findings
from coir.core.asset_file import AssetFile
from coir.core.reading.source import SourceLocation
from coir.engine.engine import EngineSystem
from coir.engine.project import Project
from coir.formats.tiled.model import MapObject
from coir.gui.markup.translation import TranslatableText
from coir.variables.keys import groups_of

LOOKUP_CALLS = {
    "gui.open": "window",
    "gui.push": "window",
    "sound.play": "sound",
    "sound.play_music": "sound",
    "variables.watch": "variable",
    "variables.reset": "variable",
}
"""Calls in both Python and Lua that look up their first argument, and the kind of thing that it names."""


class NameReference(NamedTuple):
    kind: str
    name: str
    place: SourceLocation


class TranslatedText(NamedTuple):
    """A text of the game that needs a translation in each language."""

    text: str
    context: str | None
    place: SourceLocation
    translatable: TranslatableText | None = None


@dataclass
class RuntimeKeys:
    """The variables that exist at run time, though no file declares them."""

    set_by_code: set[str] = field(default_factory=set)
    groups: set[str] = field(default_factory=set)
    """The groups that contain a key of `set_by_code`."""
    open_groups: set[str] = field(default_factory=set)
    """The groups in which the code sets computed keys, so that any key may exist."""
    in_broken_files: set[str] = field(default_factory=set)
    """The last part of each key in a config file with errors, so that it is not also reported as missing."""


@dataclass
class ProjectIndex:
    engine: EngineSystem
    project: Project
    findings: Findings
    references: list[NameReference] = field(default_factory=list)
    texts: list[TranslatedText] = field(default_factory=list)

    supplied: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """By kind, the names that need no file of their own: frames, cues, theme classes, a window's data."""
    open_ended: set[str] = field(default_factory=set)
    """The kinds for which the code supplies computed names, so that any name may exist."""
    optional: set[str] = field(default_factory=set)
    """The files and variables whose existence the code tests, and which may therefore be absent."""
    keys: RuntimeKeys = field(default_factory=RuntimeKeys)
    strings: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    """The identifiers that Python and Lua use."""

    frames: dict[str, set[str]] = field(default_factory=dict)
    """The frame names of each atlas, in every spelling."""
    map_objects: dict[AssetFile, list[MapObject]] = field(default_factory=dict)
    layouts: list[str] = field(default_factory=list)
    scripted: set[AssetFile] = field(default_factory=set)
    """The layouts that have a script."""

    def add_reference(self, kind: str, name: object, place: SourceLocation) -> None:
        """Notes a name to look up later. A `name` that is not a string is computed at run time: skip it."""
        if isinstance(name, str) and name:
            self.references.append(NameReference(kind, name, place))

    def supply(self, kind: str, name: object) -> None:
        """Notes a name that the code defines. If it is not a string, any name of that kind may exist."""
        self.supplied[kind].add(name) if isinstance(name, str) else self.open_ended.add(kind)

    def appears_in_code(self, name: str) -> bool:
        return name in self.words or name in self.strings

    def set_variable(self, key: str, place: SourceLocation, *, declares: bool = False) -> None:
        """Notes that the code sets `key`. In a group that config/ declares, the key must be declared too."""
        if declares or not self.engine.variables.is_declared_group(key.partition(".")[0]):
            self.keys.set_by_code.add(key)
            self.keys.groups.update(groups_of(key))
        else:
            self.add_reference("variable", key, place)

    def is_variable(self, key: str) -> bool:
        variables, keys = self.engine.variables, self.keys
        return (
            key in variables
            or variables.catalog.find(key) is not None
            or key in keys.set_by_code
            or key.rpartition(".")[2] in keys.in_broken_files
            or any(group in keys.open_groups for group in groups_of(key))
        )

    def is_group(self, name: str) -> bool:
        return self.engine.variables.is_declared_group(name) or name in self.keys.groups


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
