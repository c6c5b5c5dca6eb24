"""What the game's files ask for, and what its code supplies."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from coir.cli.checks.findings import Findings
from coir.core.asset_file import AssetFile
from coir.core.reading.source import SourceLocation
from coir.engine.engine import EngineSystem
from coir.engine.project import Project
from coir.formats.tiled.model import MapObject
from coir.gui.markup.translation import Phrase
from coir.variables.keys import groups_of

ASKING = {
    "gui.open": "window",
    "gui.push": "window",
    "sound.play": "sound",
    "sound.play_music": "sound",
    "variables.watch": "variable",
    "variables.reset": "variable",
}
"""Calls that Python and Lua share, and the kind of thing that the first argument names."""


class NameReference(NamedTuple):
    kind: str
    name: str
    place: SourceLocation


class TranslatedText(NamedTuple):
    """One that goes through the translations."""

    text: str
    context: str | None
    place: SourceLocation
    phrase: Phrase | None = None


@dataclass
class RuntimeKeys:
    """The variables that exist though no file declares them."""

    set_by_code: set[str] = field(default_factory=set)
    groups: set[str] = field(default_factory=set)
    """Those that hold such a key."""
    open_groups: set[str] = field(default_factory=set)
    """Those that get keys which only a run can tell."""
    in_broken_files: set[str] = field(default_factory=set)
    """Last names. An entry that was refused has been told of once, and is not also missing."""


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
    """The kinds of which the code supplies more, by names that only a run can tell."""
    optional: set[str] = field(default_factory=set)
    """Files and variables that the code tests for."""
    keys: RuntimeKeys = field(default_factory=RuntimeKeys)
    strings: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    """The identifiers that Python and Lua use."""

    frames: dict[str, set[str]] = field(default_factory=dict)
    """Each atlas's, in every spelling."""
    map_objects: dict[AssetFile, list[MapObject]] = field(default_factory=dict)
    layouts: list[str] = field(default_factory=list)
    scripted: set[AssetFile] = field(default_factory=set)
    """The layouts that have a script."""

    def add_reference(self, kind: str, name: object, place: SourceLocation) -> None:
        """Here and below, a name that is no string is one that only a run can tell."""
        if isinstance(name, str) and name:
            self.references.append(NameReference(kind, name, place))

    def supply(self, kind: str, name: object) -> None:
        self.supplied[kind].add(name) if isinstance(name, str) else self.open_ended.add(kind)

    def is_written(self, name: str) -> bool:
        return name in self.words or name in self.strings

    def set_variable(self, key: str, place: SourceLocation, *, declares: bool = False) -> None:
        """A group that comes from a file takes no key that nothing declares."""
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
