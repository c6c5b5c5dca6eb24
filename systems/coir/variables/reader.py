"""Reads one variables file. Checks that need the other files are left to the catalog."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from coir.core.declaration import Declaration
from coir.core.errors import BadValueError, ConfigError, Refuse, stop_at, suggest
from coir.core.kinds import BOOL, FLOAT, INT, STRING, Kind, choice_list
from coir.core.reading.xml import Element, local_name, read_xml
from coir.variables.keys import ANY, SPELLING, is_key

KINDS: dict[str, Kind[Any]] = {kind.name: kind for kind in (BOOL, INT, FLOAT, STRING)}

_FLAGS = ("player", "saved", "secret", "closed")
_COMMON = ("name", "doc", "player", "saved", "secret")
_ATTRIBUTES = {
    "variables": (),
    "group": (*_COMMON, "closed"),
    "bool": _COMMON,
    "int": (*_COMMON, "min", "max", "choices"),
    "float": (*_COMMON, "min", "max", "choices"),
    "string": (*_COMMON, "choices"),
}
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class ConfigEntry(NamedTuple):
    """A variable as one file wrote it, or a group if it has no `kind`."""

    key: str
    path: Path
    line: int | None
    flags: Mapping[str, bool]
    kind: Kind[Any] | None = None
    text: str = ""
    doc: str = ""
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[Any, ...] = ()

    def error(self, cause: str, remedy: str) -> ConfigError:
        return ConfigError(cause, remedy, path=self.path, line=self.line)


def read_entries(path: Path, refuse: Refuse = stop_at) -> tuple[ConfigEntry, ...]:
    """The file's groups and variables in order. Raises a ConfigError that gives the file and line."""
    root = read_xml(path)
    if _tag(root) != "variables":
        remedy = "Each XML file in this folder has the root <variables>; keep other files under assets/."
        raise ConfigError(f"The root element is <{_tag(root)}>", remedy, path=path, line=root.sourceline)
    return tuple(_walk(root, "", path, refuse))


def _walk(element: Element, group: str, path: Path, refuse: Refuse) -> Iterator[ConfigEntry]:
    entry = None
    try:
        if element.getparent() is None:
            _attributes(element)  # Only to refuse them: the root has none.
        else:
            entry = _entry(element, group, path)
    except BadValueError as error:
        refuse(ConfigError(error.cause, error.remedy, path=path, line=element.sourceline))
        return
    if entry is not None:
        yield entry
    if entry is None or entry.kind is None:
        _refuse_stray_text(element.text, element, path, refuse)
        for child in element:
            yield from _walk(child, entry.key if entry else "", path, refuse)
            _refuse_stray_text(child.tail, child, path, refuse)


def _entry(element: Element, group: str, path: Path) -> ConfigEntry:
    tag = _tag(element)
    if tag != "group" and tag not in KINDS:
        raise BadValueError(f"<{tag}> is not a type of variable", suggest(tag, [*KINDS, "group"]))
    attributes = _attributes(element)
    key = _key(tag, attributes.get("name", ""), group)
    flags = {flag: _read(BOOL, flag, key, attributes[flag]) for flag in _FLAGS if flag in attributes}
    if tag == "group":
        return ConfigEntry(key, path, element.sourceline, flags)
    if len(element):
        remedy = "Write < as &lt; in text, and use <group> to hold other variables."
        raise BadValueError(f"{key} holds an element where its value should be", remedy)
    kind, text = KINDS[tag], element.text or ""
    minimum, maximum = (
        _read(kind, bound, key, attributes[bound]) if bound in attributes else None
        for bound in ("min", "max")
    )
    choices = choice_list(attributes.get("choices", ""))
    return ConfigEntry(
        key,
        path,
        element.sourceline,
        flags,
        kind,
        text if element.get(_XML_SPACE) == "preserve" else text.strip(),
        attributes.get("doc", ""),
        minimum,
        maximum,
        tuple(_read(kind, "choices", key, choice) for choice in choices),
    )


def _key(tag: str, name: str, group: str) -> str:
    if not name:
        raise BadValueError(f"This <{tag}> has no name", 'Add name="...".')
    if not is_key(name) and not (name == ANY and group and tag in KINDS):
        raise BadValueError(f"{name!r} cannot be a name", SPELLING)
    return f"{group}.{name}" if group else name


def _attributes(element: Element) -> dict[str, str]:
    tag = _tag(element)
    found: dict[str, str] = {}
    for written, text in element.items():
        name = written.casefold()
        if name.startswith("{"):
            continue  # In a namespace, as xml:space and an editor's xsi:schemaLocation are.
        if name == "value":
            raise BadValueError(f"<{tag}> has no attribute 'value'", "Write the value between the tags.")
        if name not in _ATTRIBUTES[tag]:
            remedy = suggest(name, _ATTRIBUTES[tag]) or "Remove it."
            raise BadValueError(f"<{tag}> has no attribute {written!r}", remedy)
        if name in found:
            raise BadValueError(f"<{tag}> has the attribute {name!r} twice", "Remove one.")
        found[name] = text.strip()
    return found


def _read(kind: Kind[Any], attribute: str, key: str, text: str) -> Any:
    return Declaration(kind, None).parse(f"The attribute {attribute!r} of {key}", text)


def _refuse_stray_text(text: str | None, near: Element, path: Path, refuse: Refuse) -> None:
    if text and text.strip():
        remedy = "Put it between a variable's tags, or in a <!-- comment -->."
        refuse(
            ConfigError("There is text outside any variable here", remedy, path=path, line=near.sourceline)
        )


def _tag(element: Element) -> str:
    return local_name(element.tag).casefold()
