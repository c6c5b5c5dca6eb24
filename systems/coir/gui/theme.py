"""Themes: rules that give widgets their properties by type, class and state."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from coir.core.errors import suggest
from coir.core.properties import declarations
from coir.core.xml import read_xml
from coir.gui.kinds import scaled
from coir.gui.markup.source import Place, attributes_of, substitute, tag_of
from coir.gui.styled import STATES, attributes

DEFAULT_THEME = Path(__file__).with_name("theme.xml")
_SELECTOR = re.compile(r"(?P<type>\w*)(?P<classes>(?:\.[\w-]+)*)(?P<states>(?::[\w-]+)*)")


class Style(NamedTuple):
    attributes: Mapping[str, Any]
    """A value for every attribute of the class."""
    others: Mapping[str, Any]
    """The properties of plain nodes, such as opacity, that a rule sets."""


@dataclass(frozen=True, slots=True)
class _Rule:
    type_name: str
    classes: frozenset[str]
    states: frozenset[str]
    texts: Mapping[str, str]
    place: Place


class Theme:
    """A rule with more classes and states wins; then a later state, a narrower type, and a later rule."""

    def __init__(self, files: Iterable[Path], scale: float) -> None:
        self.scale = scale
        self._constants: dict[str, str] = {}
        self._rules: list[_Rule] = []
        self._styles: dict[tuple[type, str, frozenset[str]], Style] = {}
        for path in files:
            self._read(path)

    def style(self, cls: type, classes: str, states: frozenset[str]) -> Style:
        key = cls, classes, states
        if key not in self._styles:
            if len(self._styles) > 10_000:
                self._styles.clear()
            self._styles[key] = self._resolve(cls, set(classes.split()), states)
        return self._styles[key]

    def check(self, widgets: Iterable[type]) -> None:
        """Raises for a rule with an unknown widget or property, or a value that cannot be used."""
        types = {base.__name__.casefold(): base for cls in widgets for base in cls.__mro__[:-1]}
        for rule in self._rules:
            if rule.type_name and rule.type_name not in types:
                remedy = suggest(rule.type_name, (cls.__name__ for cls in types.values()))
                raise rule.place.error(f"There is no widget named {rule.type_name!r}", remedy)
            matching = [
                cls for cls in types.values() if not rule.type_name or issubclass(cls, types[rule.type_name])
            ]
            known = {name: cls for cls in matching for name in declarations(cls)}
            for name in rule.texts:
                if name not in known:
                    raise rule.place.unknown_attribute("this selector", name, known)
                self._value(known[name], rule, name)

    def _resolve(self, cls: type, classes: set[str], states: frozenset[str]) -> Style:
        depth = {base.__name__.casefold(): rank for rank, base in enumerate(reversed(cls.__mro__))} | {"": 0}
        rules = [
            r for r in self._rules if r.type_name in depth and r.classes <= classes and r.states <= states
        ]
        rules.sort(
            key=lambda rule: (
                len(rule.classes) + len(rule.states),
                max(map(STATES.index, rule.states), default=-1),
                depth[rule.type_name],
            )
        )
        declared, own = declarations(cls), attributes(cls)
        winners = {name: rule for rule in rules for name in rule.texts if name in declared}
        values = {name: self._value(cls, rule, name) for name, rule in winners.items()}
        return Style(
            {name: values.get(name, attribute.declaration.default) for name, attribute in own.items()},
            {name: value for name, value in values.items() if name not in own},
        )

    def _value(self, cls: type, rule: _Rule, name: str) -> Any:
        declaration = declarations(cls)[name]
        with rule.place:
            value = declaration.parse(name.replace("_", "-"), substitute(rule.texts[name], self._constants))
        return scaled(declaration.kind, value, self.scale)

    def _read(self, path: Path) -> None:
        root = read_xml(path)
        if tag_of(root).casefold() != "theme":
            raise Place(path, root.sourceline).error(f"The root is <{tag_of(root)}>", "A theme's is <theme>.")
        for element in root:
            place, texts, tag = Place(path, element.sourceline), attributes_of(element, path), tag_of(element)
            if tag.casefold() == "define" and set(texts) == {"name"}:
                with place:
                    self._constants[texts["name"]] = substitute((element.text or "").strip(), self._constants)
            elif tag.casefold() == "style" and "select" in texts and not len(element):
                self._rules += _rules(texts.pop("select"), texts, place)
            else:
                remedy = 'A theme holds <define name="...">value</define> and <style select="..." .../>.'
                raise place.error(f"This <{tag}> is not understood", remedy)


def _rules(selectors: str, texts: Mapping[str, str], place: Place) -> Iterator[_Rule]:
    for selector in selectors.split(","):
        if not (parts := _SELECTOR.fullmatch(selector.strip())) or not selector.strip():
            raise place.error(
                f"{selector.strip()!r} is not a selector", "Write it like Button.primary:pressed."
            )
        states = frozenset(parts["states"].casefold().split(":")[1:])
        for state in sorted(states - set(STATES)):
            raise place.error(f"There is no state named {state!r}", suggest(state, STATES))
        yield _Rule(
            parts["type"].casefold(), frozenset(parts["classes"].split(".")[1:]), states, texts, place
        )
