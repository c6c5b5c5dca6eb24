"""Reads a file of named sounds."""

import re
from typing import NamedTuple

from coir.core.asset_file import AssetFile
from coir.core.declaration import Declaration
from coir.core.errors import BadValueError, CoirError, ConfigError, Refuse, stop_at
from coir.core.kinds import BOOL, choice_list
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
    """Whether an event's payload is the sound's position."""
    source: SourceLocation | None = None
    """None for a file that is played by its own name."""
    problem: ConfigError | None = None
    """The mistake in its entry, which playing it reports."""

    def error(self, cause: str, remedy: str) -> ConfigError:
        assert self.source is not None
        return self.source.error(cause, remedy)


def read_cues(path: AssetFile, refuse: Refuse = stop_at) -> list[Cue]:
    """Returns one cue for each name. An error in an entry that has no name is passed to `refuse`."""
    root = read_xml(path)
    if (tag := tag_of(root).casefold()) != "cues":
        raise SourceLocation(path, root.sourceline).error(
            f"The root element is <{tag}>", "A cue file has the root <cues>."
        )
    cues: dict[str, Cue] = {}
    for element in root:
        try:
            with (source := SourceLocation(path, element.sourceline)):
                cue = _cue(element, source)
        except CoirError as error:
            cue = _bad_cue(element, source, source.error(error.cause, error.remedy))
            if not cue.name:
                refuse(error)
                continue
        if (first := cues.get(cue.name)) and first.source:
            cause = f"There is already a cue named {cue.name!r}, on line {first.source.line}"
            if first.problem is not None:
                refuse(first.problem)
            events = tuple(dict.fromkeys(first.play_on + cue.play_on))
            cue = cue._replace(play_on=events, problem=cue.error(cause, "Choose another name."))
        cues[cue.name] = cue
    return list(cues.values())


def _bad_cue(element: Element, source: SourceLocation, problem: ConfigError) -> Cue:
    """A cue with a mistake keeps its name and its events, so that any use of it reports the mistake."""
    given = {python_name(str(key)): text.strip() for key, text in element.items()}
    settings = Settings() if tag_of(element).casefold() == "cue" else MusicSettings()
    play_on = _events(given.get("play_on", ""))
    return Cue(given.get("name", ""), ("",), settings, play_on, (), False, source, problem)


def _cue(element: Element, source: SourceLocation) -> Cue:
    if (tag := tag_of(element).casefold()) not in _TAGS:
        raise BadValueError(f"<{tag}> is not a kind of cue", "Use <cue> or <music>.")
    if len(element) or (element.text or "").strip():
        raise BadValueError(f"<{tag}> holds nothing between its tags", 'Name the sound with file="...".')
    declared = declarations(_TAGS[tag])
    known = ["name", "file", "play_on", "stop_on", *declared]
    if tag == "cue":
        known.append("positional")
    given = {key: text.strip() for key, text in attributes_of(element, source.path).items()}
    for key in given:
        if key not in known:
            raise source.unknown_attribute(f"<{tag}>", key, known)
    files = choice_list(given.get("file", ""))
    for key, value in ("name", given.get("name")), ("file", files):
        if not value:
            raise BadValueError(f"This <{tag}> has no {key}", f'Add {key}="...".')
    options = {
        key: declared[key].parse(key.replace("_", "-"), given[key]) for key in declared if key in given
    }
    play_on, stop_on = (_events(given.get(key, "")) for key in ("play_on", "stop_on"))
    positional = _POSITIONAL.parse("positional", given.get("positional", "false"))
    settings = _TAGS[tag]().changed(options)
    return Cue(given["name"], files, settings, play_on, stop_on, positional, source)


def _events(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(r"[^\s,|;]+", text)))
