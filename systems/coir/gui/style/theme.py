"""Themes: rules that give widgets their properties by type, class and state."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from coir.core.asset_file import AssetFile
from coir.core.errors import CoirError, ConfigError, Refuse, UnknownNameError, stop_at, suggest
from coir.core.properties import declarations, per_class, settable
from coir.core.reading.source import SourceLocation, attribute_value, attributes_of, substitute, tag_of
from coir.core.reading.xml import Element, read_xml
from coir.gui.kinds import scaled
from coir.gui.style.attribute import attributes
from coir.gui.style.widget_style import STATES
from coir.gui.widget import Widget

DEFAULT_THEME = Path(__file__).with_name("theme.xml")
_MOST_STYLES = 10_000
_SELECTOR = re.compile(r"(?P<type>\w*)(?P<classes>(?:\.[\w-]+)*)(?P<states>(?::[\w-]+)*)")


class Style(NamedTuple):
    attributes: Mapping[str, Any]
    """A value for every attribute of the class."""
    node_properties: Mapping[str, Any]
    """The values that rules give to plain node properties, such as opacity."""


class _Rule(NamedTuple):
    type_name: str
    classes: frozenset[str]
    states: frozenset[str]
    texts: Mapping[str, str]
    place: SourceLocation


class Theme:
    """A rule with more classes and states wins; then a later state, a narrower type, and a later rule."""

    def __init__(self, files: Iterable[AssetFile], scale: float, refuse: Refuse = stop_at) -> None:
        self.scale = scale
        self._report = refuse
        self._reported: set[str] = set()
        self._earlier_constants: dict[str, str] = {}
        """The constants before the last file was read. They replace any that the last file defines badly."""
        self._constants: dict[str, str] = {}
        self._defined_at: dict[str, SourceLocation] = {}
        self._rules: list[_Rule] = []
        self._styles: dict[tuple[type, str, frozenset[str]], Style] = {}
        for path in files:
            self._earlier_constants = dict(self._constants)
            self._read(path)

    def style(self, cls: type, classes: str, states: frozenset[str]) -> Style:
        key = cls, classes, states
        if key not in self._styles:
            if len(self._styles) > _MOST_STYLES:
                self._styles.clear()
            self._styles[key] = self._resolve(cls, set(classes.split()), _effective_states(states))
        return self._styles[key]

    @property
    def classes(self) -> list[str]:
        """The classes that the theme's selectors name."""
        return sorted({name for rule in self._rules for name in rule.classes})

    def texts_of(self, name: str) -> Iterator[tuple[str, SourceLocation]]:
        """Each value that a rule gives that property, and where it is written."""
        for rule in self._rules:
            if text := rule.texts.get(name):
                with suppress(UnknownNameError):  # `check` tells of an undefined constant.
                    yield substitute(text, self._constants), self._defined_at.get(text, rule.place)

    def check(self, widgets: Iterable[type]) -> None:
        """Refuses a rule with an unknown widget or property, or a value that cannot be used."""
        types = dict.fromkeys(base for cls in widgets for base in _selectable(cls))
        for rule in self._rules:
            named = tuple(cls for cls in types if rule.type_name.casefold() in ("", cls.__name__.casefold()))
            if not named:
                remedy = suggest(rule.type_name, (cls.__name__ for cls in types))
                self._refuse(rule.place.error(f"There is no widget named {rule.type_name!r}", remedy))
                continue
            matching = [cls for cls in types if issubclass(cls, named)]
            for name in rule.texts:
                self._check_value(matching, rule, name)

    def _refuse(self, error: CoirError, text: str = "") -> None:
        """Reports each mistake once, however many rules and widgets meet it. `text` is the bad value."""
        mistake = text if text in self._defined_at else str(error)
        if mistake not in self._reported:
            self._report(error)
            self._reported.add(mistake)

    def _check_value(self, matching: list[type], rule: _Rule, name: str) -> None:
        """Refuses a value only if it suits none of the widgets that the rule can match."""
        refusal = None
        for cls in matching:
            if name in _styleable(cls):
                try:
                    self._value(cls, rule, name, self._constants)
                    return
                except ConfigError as error:
                    refusal = error
        known = {known for cls in matching for known in _styleable(cls)}
        if refusal:
            self._refuse(refusal, rule.texts[name])
        else:
            self._refuse(rule.place.unknown_attribute("this selector", name, sorted(known)))

    def _resolve(self, cls: type, classes: set[str], states: frozenset[str]) -> Style:
        depth = {base.__name__.casefold(): rank for rank, base in enumerate(_selectable(cls))} | {"": -1}
        rules = [
            r
            for r in self._rules
            if r.type_name.casefold() in depth and r.classes <= classes and r.states <= states
        ]
        rules.sort(
            key=lambda rule: (
                len(rule.classes) + len(rule.states),
                max(map(STATES.index, rule.states), default=-1),
                depth[rule.type_name.casefold()],
            )
        )
        declared, own = _styleable(cls), attributes(cls)
        values: dict[str, Any] = {}
        for rule in reversed(rules):
            for name in rule.texts:
                if name in declared and name not in values:
                    values |= self._usable_value(cls, rule, name)
        return Style(
            {name: values.get(name, attribute.declaration.default) for name, attribute in own.items()},
            {name: value for name, value in values.items() if name not in own},
        )

    def _usable_value(self, cls: type, rule: _Rule, name: str) -> dict[str, Any]:
        """Returns `{name: value}`, or nothing for a bad value, so that the next rule decides."""
        try:
            return {name: self._value(cls, rule, name, self._constants)}
        except ConfigError as error:
            self._refuse(error, rule.texts[name])
        with suppress(ConfigError):
            return {name: self._value(cls, rule, name, self._earlier_constants)}
        return {}

    def _value(self, cls: type, rule: _Rule, name: str, constants: Mapping[str, str]) -> Any:
        declaration, text = declarations(cls)[name], rule.texts[name]
        # The error points at a bad constant, and not at the default theme's rule that uses it.
        with self._defined_at.get(text, rule.place):
            value = attribute_value(declaration, name, substitute(text, constants))
        return scaled(declaration.kind, value, self.scale)

    def _read(self, path: AssetFile) -> None:
        root = read_xml(path)
        if tag_of(root).casefold() != "theme":
            raise SourceLocation(path, root.sourceline).error(
                f"The root is <{tag_of(root)}>", "A theme's is <theme>."
            )
        for element in root:
            try:
                self._take(element, path)
            except ConfigError as error:
                self._refuse(error)

    def _take(self, element: Element, path: AssetFile) -> None:
        place, texts, tag = (
            SourceLocation(path, element.sourceline),
            attributes_of(element, path),
            tag_of(element),
        )
        if tag.casefold() == "define" and set(texts) == {"name"}:
            with place:
                self._constants[texts["name"]] = substitute((element.text or "").strip(), self._constants)
            self._defined_at[f"${texts['name']}"] = place
        elif tag.casefold() == "style" and "select" in texts and not len(element):
            for selector in texts.pop("select").split(","):
                try:
                    self._rules.append(_rule(selector.strip(), texts, place))
                except ConfigError as error:
                    self._refuse(error)
        else:
            remedy = 'A theme holds <define name="...">value</define> and <style select="..." .../>.'
            raise place.error(f"This <{tag}> is not understood", remedy)


def _selectable(cls: type) -> list[type]:
    """The classes whose names a selector can use for `cls`, from Widget down."""
    return [base for base in reversed(cls.__mro__) if issubclass(base, Widget)]


@per_class
def _styleable(cls: type) -> frozenset[str]:
    return frozenset(settable(cls)) - {"classes", "name"}


def _effective_states(states: frozenset[str]) -> frozenset[str]:
    return states & {"checked", "disabled"} if "disabled" in states else states


def _rule(selector: str, texts: Mapping[str, str], place: SourceLocation) -> _Rule:
    if not (parts := _SELECTOR.fullmatch(selector)) or not selector:
        raise place.error(f"{selector!r} is not a selector", "Write it like Button.primary:pressed.")
    states = frozenset(parts["states"].casefold().split(":")[1:])
    if unknown := states - set(STATES):
        state = min(unknown)
        raise place.error(f"There is no state named {state!r}", suggest(state, STATES))
    return _Rule(parts["type"], frozenset(parts["classes"].split(".")[1:]), states, texts, place)
