"""Reads a layout file into blueprints, with its components expanded."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from coir.core.asset_file import AssetFile
from coir.core.errors import CoirError, Refuse, stop_at, suggest
from coir.core.factory import Factory
from coir.core.properties import declarations, settable
from coir.core.reading.source import SourceLocation, attribute_value, attributes_of, substitute, tag_of
from coir.core.reading.xml import Element, read_xml
from coir.gui.markup.blueprint import Blueprint
from coir.gui.markup.components import LayoutComponent
from coir.gui.markup.expression import parse_expression
from coir.gui.markup.template import parse_template
from coir.gui.markup.translation import TranslatableText
from coir.gui.style.attribute import attributes
from coir.gui.widget import Widget

MAX_DEPTH = 64
MAX_WIDGETS = 50_000
_XML_SPACE = re.compile(r"[ \t\r\n]+")
RENAMED = {"id": "name", "class": "classes"}


class _Expansion(NamedTuple):
    """Where an element is being read: in the layout itself, or inside one use of a component."""

    path: AssetFile
    parameters: Mapping[str, str] | None = None
    slot: tuple[Element, _Expansion] | None = None
    """The element that uses the component, whose children fill its <Slot/>."""


class LayoutReader:
    def __init__(
        self,
        widgets: Factory[Widget],
        component_files: Callable[[], Mapping[str, AssetFile]],
        refuse: Refuse = stop_at,
    ) -> None:
        self._refuse = refuse
        self.files: list[AssetFile] = []
        """Every file that the layout was read from."""
        self._widgets = widgets
        self._tags = {tag.casefold(): tag for tag in widgets}
        self._component_files = cache(component_files)
        self._components: dict[str, LayoutComponent] = {}
        self._ids: set[str] = set()
        self._parsed: defaultdict[type, dict[tuple[str, str], object]] = defaultdict(dict)
        """A cache of parsed attribute values, since layouts repeat the same few sizes and colours."""
        self._count = 0
        self._past_limit = False

    def read(self, path: AssetFile) -> Blueprint:
        self.files.append(path)
        root = read_xml(path)
        if tag_of(root).casefold() != "window":
            raise SourceLocation(path, root.sourceline).error(
                f"The root is <{tag_of(root)}>", "A layout's is <Window>."
            )
        for element in [child for child in root if tag_of(child).casefold() == "component"]:
            component = LayoutComponent.read(element, path)
            if not component.name or component.name.casefold() in self._tags | self._components:
                raise SourceLocation(path, element.sourceline).error(
                    "The component needs a name of its own", 'Add name="Card".'
                )
            self._components[component.name.casefold()] = component
            root.remove(element)
        return self._element(root, _Expansion(path), {}, depth=0)

    def _element(
        self,
        element: Element,
        expansion: _Expansion,
        extra: Mapping[str, tuple[str, SourceLocation]],
        depth: int,
    ) -> Blueprint:
        """`extra` holds the attributes that were written on a component's tag, which go to its root."""
        place, tag = SourceLocation(expansion.path, element.sourceline), tag_of(element)
        self._count_one(place, depth)
        texts, known = self._texts(element, expansion, place), self._tags.get(tag.casefold())
        if known is None:
            given = {name: (text, place) for name, text in texts.items()} | dict(extra)
            try:
                component = self._component(tag, place)
                parameters = component.take_parameters(given, place)
                if len(element) and not component.has_slot:
                    raise place.error(f"<{tag}> has no place for children", "Put a <Slot/> in the component.")
            except CoirError as error:
                self._refuse(error)
                return Blueprint(Widget, place, children=tuple(self._children(element, expansion, depth + 1)))
            return self._element(
                component.root, _Expansion(component.path, parameters, (element, expansion)), given, depth + 1
            )
        if depth and known == "Window":
            raise place.error("A <Window> cannot be inside another", "Use a <Panel>, or a layout of its own.")
        cls: Any = self._widgets.maker(known)
        blueprint = Blueprint(cls, place)
        for name, (text, _) in extra.items():
            texts[name] = text
        parsed = self._parsed[cls]
        for name, text in texts.items():
            if (name, text) in parsed:
                blueprint.attributes[name] = parsed[name, text]
            elif name == "id" and "{" not in text:
                blueprint.name = text
            else:
                where = extra[name][1] if name in extra else place
                try:
                    with where:
                        _add(blueprint, name, text, texts, where)
                except CoirError as error:
                    self._refuse(error)
                if name in blueprint.attributes:
                    parsed[name, text] = blueprint.attributes[name]
        if len(element):
            blueprint.children = tuple(self._children(element, expansion, depth + cls.levels))
        return blueprint

    def _count_one(self, place: SourceLocation, depth: int) -> None:
        self._count += 1
        self._past_limit = depth > MAX_DEPTH or self._count > MAX_WIDGETS
        if depth > MAX_DEPTH:
            raise place.error(
                f"Widgets are nested more than {MAX_DEPTH} deep", "Does a component use itself?"
            )
        if self._count > MAX_WIDGETS:
            raise place.error(f"The layout has more than {MAX_WIDGETS:,} widgets", "Use a ListView.")

    def _children(self, element: Element, expansion: _Expansion, depth: int) -> Iterator[Blueprint]:
        for child in element:
            if child.tail and child.tail.strip():
                remedy = 'Put it in <Label text="..."/>.'
                self._refuse(
                    SourceLocation(expansion.path, child.sourceline).error("There is loose text here", remedy)
                )
            try:
                if expansion.slot and tag_of(child).casefold() == "slot":
                    self._count_one(SourceLocation(expansion.path, child.sourceline), depth)
                    yield from self._children(*expansion.slot, depth)
                else:
                    yield self._element(child, expansion, {}, depth)
            except CoirError as error:
                if self._past_limit:
                    raise
                self._refuse(error)

    def _texts(self, element: Element, expansion: _Expansion, place: SourceLocation) -> dict[str, str]:
        texts = attributes_of(element, expansion.path)
        if element.text and (content := _XML_SPACE.sub(" ", element.text).strip(" ")):
            if "text" in texts:
                raise place.error("The text is given twice", "Keep the attribute or the content.")
            texts["text"] = content
        if expansion.parameters is not None:
            with place:
                return {name: substitute(text, expansion.parameters) for name, text in texts.items()}
        if (name := texts.get("id")) is not None:
            if name in self._ids or "/" in name:
                self._refuse(
                    place.error(f"The id {name!r} is used twice or holds a slash", "Choose another.")
                )
            self._ids.add(name)
        return texts

    def _component(self, tag: str, place: SourceLocation) -> LayoutComponent:
        if tag.casefold() not in self._components:
            files = self._component_files()
            path = next((path for name, path in files.items() if name.casefold() == tag.casefold()), None)
            if path is None:
                known = [*self._widgets, *files, *(component.name for component in self._components.values())]
                raise place.error(f"There is no widget named <{tag}>", suggest(tag, known))
            self.files.append(path)
            self._components[tag.casefold()] = LayoutComponent.read(read_xml(path), path)
        return self._components[tag.casefold()]


def _add(blueprint: Blueprint, name: str, text: str, texts: Mapping[str, str], place: SourceLocation) -> None:
    cls, name = blueprint.cls, RENAMED.get(name, name)
    if name in cls.translated and not ("{" in text and parse_template(text).only_expression):
        plural = texts.get(f"{name}_plural")
        if plural is not None and not parse_template(text).fields + parse_template(plural).fields:
            raise place.error(
                "The plural has no number to follow", 'Write it like text-plural="{coins} coins".'
            )
        if "{" in text or "}" in text:
            parse_template(text)
        blueprint.translatable_texts[name] = TranslatableText(text, plural)
    elif name in declarations(cls):
        if name not in settable(cls):
            raise place.error(f"{name.replace('_', '-')} can only be read", "Remove the attribute.")
        if "{" in text:
            blueprint.bindings[name] = parse_template(text)
        elif name == "classes":
            blueprint.classes = text
        else:
            values = blueprint.attributes if name in attributes(cls) else blueprint.others
            values[name] = attribute_value(declarations(cls)[name], name, text)
    elif name == "if":
        blueprint.condition = parse_expression(text.strip().removeprefix("{").removesuffix("}"))
    elif name.startswith("on_") and (event := name[3:].replace("_", "-")) in cls.events:
        blueprint.events[event] = text.strip()
    elif not any(name == f"{singular}_plural" and singular in texts for singular in cls.translated):
        raise place.unknown_attribute(f"<{cls.__name__}>", name, xml_attributes(cls))


def xml_attributes(cls: type[Widget]) -> list[str]:
    """Every attribute that the widget's tag can have, in Python's spelling."""
    spelled = {name: alias for alias, name in RENAMED.items()}
    properties = [spelled.get(name, name) for name in settable(cls)]
    return [
        *properties,
        "if",
        *(f"on_{event}" for event in cls.events),
        *(f"{name}_plural" for name in cls.translated),
    ]
