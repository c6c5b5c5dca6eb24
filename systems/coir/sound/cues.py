"""Reads a file of named sounds."""

import re
from typing import NamedTuple

from coir.core.asset_file import AssetFile
from coir.core.declaration import Declaration
from coir.core.errors import BadValueError, CoirError, ConfigError, Refuse, stop_at
from coir.core.kinds import BOOL
from coir.core.properties import declarations
from coir.core.reading.source import SourceLocation, attributes_of, python_name, tag_of
from coir.core.reading.xml import Element, read_xml
from coir.sound.settings import MusicSettings, Settings

_TAGS = {"cue": Settings, "music": MusicSettings}
_POSITIONAL = Declaration(BOOL, False)


class Cue(NamedTuple):
    name: str
    files: tuple[str, ...]
    """Each play takes one of these."""
    settings: Settings
    play_on: tuple[str, ...] = ()
    stop_on: tuple[str, ...] = ()
    positional: bool = False
    """Whether an event's payload is its place."""
    path: AssetFile | None = None
    line: int | None = None
    problem: ConfigError | None = None
    """The mistake in its entry, which playing it reports."""

    def error(self, cause: str, remedy: str) -> ConfigError:
        return ConfigError(cause, remedy, path=self.path, line=self.line)


def read_cues(path: AssetFile, refuse: Refuse = stop_at) -> list[Cue]:
    """One cue for each name. The mistake in an entry that has no name goes to `refuse`."""
    root = read_xml(path)
    if (tag := tag_of(root).casefold()) != "cues":
        raise SourceLocation(path, root.sourceline).error(
            f"The root element is <{tag}>", "A cue file has the root <cues>."
        )
    cues: dict[str, Cue] = {}
    for element in root:
        try:
            with (place := SourceLocation(path, element.sourceline)):
                cue = _cue(element, place)
        except CoirError as error:
            cue = _bad_cue(element, place, place.error(error.cause, error.remedy))
            if not cue.name:
                refuse(error)
                continue
        if first := cues.get(cue.name):
            cause = f"There is already a cue named {cue.name!r}, on line {first.line}"
            if first.problem is not None:
                refuse(first.problem)
            events = tuple(dict.fromkeys(first.play_on + cue.play_on))
            cue = cue._replace(play_on=events, problem=cue.error(cause, "Choose another name."))
        cues[cue.name] = cue
    return list(cues.values())


def _bad_cue(element: Element, place: SourceLocation, problem: ConfigError) -> Cue:
    """It keeps its name and the events that play it, so that using it in any way reports the mistake."""
    given = {python_name(str(key)): text.strip() for key, text in element.items()}
    settings = Settings() if tag_of(element).casefold() == "cue" else MusicSettings()
    play_on = _events(given.get("play_on", ""))
    return Cue(given.get("name", ""), ("",), settings, play_on, (), False, *place, problem)


def _cue(element: Element, place: SourceLocation) -> Cue:
    if (tag := tag_of(element).casefold()) not in _TAGS:
        raise BadValueError(f"<{tag}> is not a kind of cue", "Use <cue> or <music>.")
    if len(element) or (element.text or "").strip():
        raise BadValueError(f"<{tag}> holds nothing between its tags", 'Name the sound with file="...".')
    declared = declarations(_TAGS[tag])
    known = ["name", "file", "play_on", "stop_on", *declared]
    if tag == "cue":
        known.append("positional")
    given = {key: text.strip() for key, text in attributes_of(element, place.path).items()}
    for key in given:
        if key not in known:
            raise place.unknown_attribute(f"<{tag}>", key, known)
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
    return Cue(given["name"], files, settings, play_on, stop_on, positional, *place)


def _events(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(r"[^\s,|;]+", text)))
