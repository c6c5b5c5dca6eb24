"""An XSD for layouts, components and themes, made from the property declarations."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from inspect import cleandoc
from typing import Any, NamedTuple

from lxml import etree

from coir.core.declaration import Declaration
from coir.core.kinds import STRING
from coir.core.properties import declarations, settable
from coir.core.reading.source import python_name, tag_of
from coir.core.reading.xml import Element
from coir.gui.markup.components import LayoutComponent
from coir.gui.markup.reader import RENAMED, xml_attributes
from coir.gui.markup.schema_types import XS, ValueTypes
from coir.gui.widget import Widget

_MANY = {"minOccurs": "0", "maxOccurs": "unbounded"}


class _Field(NamedTuple):
    """One XML attribute."""

    doc: str
    types: tuple[str, ...] = ("xs:string",)
    required: bool = False


class _Tag(NamedTuple):
    doc: str
    fields: dict[str, _Field]
    takes_children: bool = True


def layout_schema(widgets: Mapping[str, type[Widget]], components: Iterable[LayoutComponent] = ()) -> str:
    """The schema accepts only the usual spelling of names and values, though the reader ignores case."""
    types = ValueTypes()
    tags = {tag: _widget_tag(cls, types) for tag, cls in widgets.items()}
    tags |= _component_tags([each for each in components if each.name not in tags], tags)
    shared = {
        name: field
        for name, field in tags["Window"].fields.items()
        if all(tag.fields.get(name) == field for tag in tags.values())
    }
    schema: Element = XS.schema(
        XS.group(
            XS.choice(*(XS.element(ref=name) for name in (*tags, "Slot") if name != "Window")), name="widget"
        ),
        XS.attributeGroup(*_attributes(shared), name="shared"),
        *(_element(name, tag, shared) for name, tag in tags.items()),
        *_component_elements(),
        _theme_element(widgets.values(), types),
        *types.definitions(),
    )
    schema.addprevious(etree.Comment(" Written by `coir schema`. "))
    body = etree.tostring(schema.getroottree(), encoding="unicode", pretty_print=True)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{body}'


def _widget_tag(cls: type[Widget], types: ValueTypes) -> _Tag:
    declared = declarations(cls)
    docs = {"if": "A variable or a test. While it is false the widget is hidden."}
    docs |= {f"on_{event}": f"The event to emit. {doc}" for event, doc in cls.events.items()}
    docs |= {
        f"{name}_plural": f"The plural of {name}, chosen by its first binding." for name in cls.translated
    }
    fields = {}
    for name in xml_attributes(cls):
        declaration = declared.get(RENAMED.get(name, name)) or Declaration(STRING, "", docs.get(name, ""))
        fields[_spelled(name)] = _field([declaration], types, "binding", "reference")
    return _Tag(cleandoc(cls.__doc__ or ""), fields)


def _field(alternatives: list[Declaration[Any]], types: ValueTypes, *others: str) -> _Field:
    names = tuple(dict.fromkeys(map(types.name_for, alternatives)))
    first = alternatives[0]
    doc = f"{first.doc} Expects {first.kind.expected}." if first.kind is not STRING else first.doc
    return _Field(doc) if "xs:string" in names else _Field(doc, (*names, *others))


def _component_tags(components: list[LayoutComponent], widgets: Mapping[str, _Tag]) -> dict[str, _Tag]:
    """If several layouts define a component of the same name, its tag accepts what any of them does."""
    by_name = {component.name.casefold(): component for component in components}
    known = {name.casefold(): tag for name, tag in widgets.items()}

    def fields_of(component: LayoutComponent, within: tuple[LayoutComponent, ...]) -> dict[str, _Field]:
        root = tag_of(component.root).casefold()
        inherited = known[root].fields if root in known else {}
        if root in by_name and by_name[root] not in within:
            inherited = fields_of(by_name[root], (*within, by_name[root]))
        given = {_spelled(name) for name in component.root.attrib if isinstance(name, str)}
        return {
            name: f._replace(required=f.required and name not in given) for name, f in inherited.items()
        } | {
            _spelled(name): _Field(f"A parameter of {component.name}.", required=default is None)
            for name, default in component.defaults.items()
        }

    tags: dict[str, _Tag] = {}
    for component in components:
        fields, slot = fields_of(component, ()), component.has_slot
        if other := tags.get(component.name):
            both = other.fields | fields
            fields = {
                name: field if other.fields.get(name) == fields.get(name) else _Field(field.doc)
                for name, field in both.items()
            }
            slot = slot or other.takes_children
        tags[component.name] = _Tag(f"A component, in {component.path.name}.", fields, slot)
    return tags


def _element(name: str, tag: _Tag, shared: Mapping[str, _Field]) -> Element:
    children = [XS.group(ref="widget"), *([XS.element(ref="Component")] if name == "Window" else [])]
    content = XS.complexType(
        *([XS.choice(*children, **_MANY)] if tag.takes_children else [XS.sequence(XS.choice(minOccurs="0"))]),
        XS.attributeGroup(ref="shared"),
        *_attributes({name: field for name, field in tag.fields.items() if name not in shared}),
        mixed=str("text" in tag.fields).lower(),
    )
    return _documented(XS.element(content, name=name), tag.doc)


def _component_elements() -> list[Element]:
    parameter = {
        "name": _Field("Inside the component, $name stands for its value.", required=True),
        "default": _Field("Without one, the parameter must be given."),
    }
    component = XS.complexType(
        XS.sequence(
            XS.element(ref="Param", **_MANY), XS.group(ref="widget"), XS.element(ref="Param", **_MANY)
        ),
        *_attributes({"name": _Field("Its tag. One in a file of its own has the file's name.")}),
    )
    return [
        _documented(XS.element(component, name="Component"), "A reusable piece: parameters and one widget."),
        _documented(XS.element(XS.complexType(*_attributes(parameter)), name="Param"), "A parameter."),
        _documented(XS.element(XS.complexType(), name="Slot"), "Where a component's children go."),
    ]


def _theme_element(widgets: Iterable[type[Widget]], types: ValueTypes) -> Element:
    properties: dict[str, list[Declaration[Any]]] = {}
    for cls in widgets:
        for name, declaration in settable(cls).items():
            properties.setdefault(_spelled(name), []).append(declaration)
    fields = {name: _field(alternatives, types, "reference") for name, alternatives in properties.items()}
    fields["select"] = _Field("Selectors with commas between, such as Button.danger:pressed.", required=True)
    name_field = _attributes({"name": _Field("$name stands for the value.", required=True)})
    define = XS.complexType(XS.simpleContent(XS.extension(*name_field, base="xs:string")))
    rules = XS.choice(
        _documented(XS.element(define, name="define"), "A constant."),
        _documented(XS.element(XS.complexType(*_attributes(fields)), name="style"), "A rule."),
        **_MANY,
    )
    return _documented(XS.element(XS.complexType(rules), name="theme"), "Gives widgets their properties.")


def _attributes(fields: Mapping[str, _Field]) -> list[Element]:
    def attribute(name: str, field: _Field) -> Element:
        use = {"use": "required"} if field.required else {}
        if len(field.types) == 1:
            return _documented(XS.attribute(name=name, type=field.types[0], **use), field.doc)
        union = XS.simpleType(XS.union(memberTypes=" ".join(field.types)))
        return _documented(XS.attribute(union, name=name, **use), field.doc)

    return [attribute(name, field) for name, field in fields.items()]


def _documented(element: Element, doc: str) -> Element:
    if doc:
        element.insert(0, XS.annotation(XS.documentation(doc.strip())))
    return element


def _spelled(name: str) -> str:
    return python_name(name).replace("_", "-")
