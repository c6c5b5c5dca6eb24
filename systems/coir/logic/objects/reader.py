"""Reads a prefab's file, and those that it builds on."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from inspect import Parameter
from typing import Any

from coir.core.asset_file import AssetFile
from coir.core.errors import CoirError, Refuse, stop_at, suggest
from coir.core.factory import Factory
from coir.core.reading.source import SourceLocation, attribute_value, attributes_of, tag_of
from coir.core.reading.xml import Element, read_xml
from coir.logic.objects.component import Component
from coir.logic.objects.prefab import PrefabEntry, arguments, attributes, overridden
from coir.scene.nodes.node import Node

MAX_DEPTH = 64
MAX_ELEMENTS = 10_000


@dataclass(eq=False)
class _Draft:
    cls: Any
    place: SourceLocation
    values: dict[str, object] = field(default_factory=dict)
    inside: list[_Draft] = field(default_factory=list)

    @property
    def identity(self) -> object:
        """The key by which an override finds it: a component's class, or a node's name."""
        return self.cls if issubclass(self.cls, Component) else self.values.get("name") or None


class PrefabReader:
    """Reads one prefab. `find` gives the file of a prefab's name."""

    def __init__(
        self, find: Callable[[str], AssetFile], *factories: Factory[Any], refuse: Refuse = stop_at
    ) -> None:
        self.files: dict[AssetFile, None] = {}
        """Every file that the prefab was read from."""
        self._refuse = refuse
        self._find = cache(find)
        self._root_of = cache(read_xml)
        self._tags = {tag.casefold(): (tag, factory) for factory in factories for tag in factory}
        self._reading: list[AssetFile] = []
        self._count = 0
        self._past_limit = False

    def read(self, name: str) -> list[PrefabEntry]:
        parts: list[PrefabEntry] = []
        _flatten(self._file(self._find(name), depth=0), -1, "", parts)
        return parts

    def _file(self, path: AssetFile, depth: int) -> _Draft:
        self._reading.append(path)
        self.files[path] = None
        draft = self._element(root := self._root_of(path), depth, {})
        if not issubclass(draft.cls, Node):
            remedy = "Put it inside a node, such as <Node> or <Sprite>."
            raise draft.place.error(f"The root is a component, <{tag_of(root)}>", remedy)
        self._reading.pop()
        return draft

    def _element(self, element: Element, depth: int, inherited: dict[object, _Draft]) -> _Draft:
        """Returns a new draft, or the one of `inherited` that the element overrides."""
        place, tag = SourceLocation(self._reading[-1], element.sourceline), tag_of(element)
        self._check_size(element, place, depth)
        texts = attributes_of(element, place.path)
        if tag.casefold() == "prefab":
            draft = self._included(texts.pop("source", "").strip(), place, depth)
        else:
            cls = self._class(tag, place)
            draft = inherited.get(cls if issubclass(cls, Component) else texts.get("name")) or _Draft(
                cls, place
            )
            if not issubclass(draft.cls, cls):
                cause = f"{texts['name']!r} is a <{draft.cls.__name__}> in the prefab that this builds on"
                raise place.error(cause, "Use that tag, or another name.")
        draft.values = overridden(draft.values, dict(self._values(texts, draft.cls, place)))
        for name, parameter in arguments(draft.cls).items():
            if parameter.default is Parameter.empty and name not in (*draft.values, *texts):
                raise place.error(f"<{tag}> has no {name}", f'Add {name.replace("_", "-")}="...".')
        if len(element) and issubclass(draft.cls, Component):
            raise place.error(f"<{tag}> is a component, and holds nothing", "Move its contents beside it.")
        self._fill(draft, element, depth + 1)
        return draft

    def _values(
        self, texts: dict[str, str], cls: type, place: SourceLocation
    ) -> Iterator[tuple[str, object]]:
        for name, text in texts.items():
            try:
                yield name, _parsed(name, text, cls, place)
            except CoirError as error:
                self._refuse(error)

    def _fill(self, draft: _Draft, element: Element, depth: int) -> None:
        inherited = {each.identity: each for each in draft.inside if each.identity}
        written: set[object] = set()
        files = len(self._reading)
        for child in element:
            try:
                inner = self._element(child, depth, inherited)
            except CoirError as error:
                if self._past_limit:
                    raise
                del self._reading[files:]
                self._refuse(error)
                continue
            if inner.identity and inner.identity in written:
                what = (
                    f"named {inner.identity!r}" if isinstance(inner.identity, str) else f"<{tag_of(child)}>"
                )
                place = SourceLocation(self._reading[-1], child.sourceline)
                raise place.error(f"The node already holds one {what}", "Keep one of them.")
            written.add(inner.identity)
            if (replaced := inherited.get(inner.identity)) is None:
                draft.inside.append(inner)
            elif replaced is not inner:
                draft.inside[draft.inside.index(replaced)] = inner

    def _included(self, source: str, place: SourceLocation, depth: int) -> _Draft:
        if not source:
            raise place.error("<Prefab> does not say which it builds on", 'Add source="name".')
        with place:
            path = self._find(source)
        if path in self._reading:
            cycle = " -> ".join(each.stem for each in (*self._reading[self._reading.index(path) :], path))
            raise place.error(f"These prefabs hold each other: {cycle}", "Spawn one from a component.")
        return self._file(path, depth + 1)

    def _class(self, tag: str, place: SourceLocation) -> type:
        if tag.casefold() not in self._tags:
            known = ["Prefab", *(name for name, _ in self._tags.values())]
            remedy = suggest(tag, known, f"Call engine.objects.register({tag}) first.")
            raise place.error(f"There is no node or component named <{tag}>", remedy)
        name, factory = self._tags[tag.casefold()]
        if not isinstance(cls := factory.maker(name), type):
            raise place.error(f"<{tag}> is made by a function, which declares nothing", "Register a class.")
        return cls

    def _check_size(self, element: Element, place: SourceLocation, depth: int) -> None:
        self._count += 1
        self._past_limit = depth > MAX_DEPTH or self._count > MAX_ELEMENTS
        if depth > MAX_DEPTH:
            raise place.error(f"The prefab is nested more than {MAX_DEPTH} deep", "Make some nodes siblings.")
        if self._count > MAX_ELEMENTS:
            raise place.error(f"The prefab has more than {MAX_ELEMENTS:,} elements", "Spawn them from a map.")
        if any(text and text.strip() for text in (element.text, element.tail)):
            raise place.error("There is loose text here", 'Put it in an attribute, such as text="...".')


def _parsed(name: str, text: str, cls: type, place: SourceLocation) -> object:
    declared = attributes(cls)
    if name not in declared and name in getattr(cls, "_attributes", ()):
        raise place.error(f"{cls.__name__}.{name} has no declared type", "Make it a Property or a Column.")
    if name not in declared:
        raise place.unknown_attribute(f"<{cls.__name__}>", name, declared)
    with place:
        return attribute_value(declared[name], name, text)


def _flatten(draft: _Draft, host: int, path: str | None, parts: list[PrefabEntry]) -> None:
    index = len(parts)
    parts.append(PrefabEntry(draft.cls, draft.values, draft.place, host, path, issubclass(draft.cls, Node)))
    for inner in draft.inside:
        if issubclass(inner.cls, Component):
            _flatten(inner, index, path, parts)
        else:
            named = inner.identity and path is not None
            _flatten(inner, index, f"{path}/{inner.identity}".lstrip("/") if named else None, parts)
