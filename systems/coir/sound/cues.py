"""Reads a file of named sounds."""

import re
from dataclasses import dataclass
from pathlib import Path

from coir.core.declaration import Declaration
from coir.core.errors import BadValueError, CoirError, ConfigError, Refuse, stop_at, suggest
from coir.core.kinds import BOOL
from coir.core.properties import declarations
from coir.core.xml import Element, local_name, read_xml
from coir.sound.settings import MusicSettings, Settings

_TAGS = {"cue": Settings, "music": MusicSettings}
_POSITIONAL = Declaration(BOOL, False)


@dataclass(frozen=True, slots=True)
class Cue:
    name: str
    files: tuple[str, ...]
    """Each play takes one of these."""
    settings: Settings
    play_on: tuple[str, ...] = ()
    stop_on: tuple[str, ...] = ()
    positional: bool = False
    """Whether an event's payload is its place."""
    path: Path | None = None
    line: int | None = None

    def error(self, cause: str, remedy: str) -> ConfigError:
        return ConfigError(cause, remedy, path=self.path, line=self.line)


def read_cues(path: Path, refuse: Refuse = stop_at) -> list[Cue]:
    """Raises a ConfigError that gives the file and line."""
    root = read_xml(path)
    if _folded(root.tag) != "cues":
        cause = f"The root element is <{_folded(root.tag)}>"
        raise ConfigError(cause, "A cue file has the root <cues>.", path=path, line=root.sourceline)
    cues = []
    for element in root:
        try:
            cues.append(_cue(element, path))
        except CoirError as error:
            refuse(ConfigError(error.cause, error.remedy, path=path, line=element.sourceline))
    return cues


def _cue(element: Element, path: Path) -> Cue:
    if (tag := _folded(element.tag)) not in _TAGS:
        raise BadValueError(f"<{tag}> is not a kind of cue", "Use <cue> or <music>.")
    if len(element) or (element.text or "").strip():
        raise BadValueError(f"<{tag}> holds nothing between its tags", 'Name the sound with file="...".')
    declared = declarations(_TAGS[tag])
    known = ["name", "file", "play_on", "stop_on", *declared]
    if tag == "cue":
        known.append("positional")
    given: dict[str, str] = {}
    for written, text in element.items():
        if written.startswith("{"):
            continue  # In a namespace, as an editor's xsi:schemaLocation is.
        if (key := _folded(written)) not in known:
            remedy = suggest(written, (name.replace("_", "-") for name in known))
            raise BadValueError(f"<{tag}> has no attribute {written!r}", remedy)
        if key in given:
            raise BadValueError(f"<{tag}> has the attribute {written!r} twice", "Remove one.")
        given[key] = text.strip()
    files = tuple(file for part in re.split("[,|]", given.get("file", "")) if (file := part.strip()))
    for key, value in ("name", given.get("name")), ("file", files):
        if not value:
            raise BadValueError(f"This <{tag}> has no {key}", f'Add {key}="...".')
    options = {
        key: declared[key].parse(key.replace("_", "-"), given[key]) for key in declared if key in given
    }
    play_on, stop_on = (_events(given.get(key, "")) for key in ("play_on", "stop_on"))
    positional = _POSITIONAL.parse("positional", given.get("positional", "false"))
    settings = _TAGS[tag]().changed(options)
    return Cue(given["name"], files, settings, play_on, stop_on, positional, path, element.sourceline)


def _events(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(r"[^\s,|;]+", text)))


def _folded(name: object) -> str:
    return local_name(name).casefold().replace("-", "_")
