"""Reads and builds every layout and theme."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from coir.cli.checks.config import place_of
from coir.cli.checks.project_index import ProjectIndex, TranslatedText
from coir.core.asset_file import AssetFile
from coir.core.errors import CoirError
from coir.core.observable import Model
from coir.core.reading.source import SourceLocation, tag_of
from coir.core.reading.xml import read_xml
from coir.gui.access import layouts_of, trial_build
from coir.gui.markup.blueprint import Blueprint
from coir.gui.markup.components import LayoutComponent
from coir.gui.markup.expression import Names
from coir.gui.markup.reader import LayoutReader
from coir.gui.markup.template import Template
from coir.gui.markup.translation import TranslatableText
from coir.gui.style.theme import DEFAULT_THEME, Theme
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.list_row import ROW_NAMES
from coir.gui.widgets.scrolling.list_view import ListView
from coir.gui.widgets.text.rich_text import RichText
from coir.text.markup import parse_markup

_REFERENCES = {
    "src": "image",
    "icon": "image",
    "skin": "image",
    "font": "font",
    "opens": "window",
    "pushes": "window",
}
"""The properties whose value is a reference, and the kind of thing that each refers to."""


def read_all(index: ProjectIndex) -> list[Blueprint]:
    engine, findings = index.engine, index.findings
    components = cache(layouts_of(engine.gui).component_files)
    classes = index.supplied["class"]
    classes.update(Theme([DEFAULT_THEME], 1).classes)
    windows = []
    for name in engine.db.assets.names("ui"):
        if name.lower().endswith(".xml"):
            with findings.at("layout", place := SourceLocation(engine.db.assets.file(name), None)):
                root = read_xml(path := place.path)
                if (tag := tag_of(root).casefold()) == "theme":
                    with findings.at("theme", place):
                        classes.update(_read_theme(index, path))
                elif tag == "component" or name.startswith("ui/components/"):
                    LayoutComponent.read(root, path)
                elif tag == "window" or _is_meant_as_layout(index, tag):
                    index.layouts.append(name.removeprefix("ui/")[:-4])
                    reader = LayoutReader(engine.gui.widgets, components, findings.reporter("layout", place))
                    windows.append(reader.read(path))
    if chosen := engine.variables["gui.theme"]:
        index.add_reference("file", f"ui/{chosen.removesuffix('.xml')}.xml", place_of(index, "gui.theme"))
    # A list gives its rows the class "name-row" for each "name" of its own.
    classes |= {name.removesuffix("-row") for name in classes}
    for window in windows:
        if window.attributes.get("script"):
            index.scripted.add(window.place.path)
        for blueprint in tree_of(window):
            _note_names(index, blueprint)
    return windows


def check_bindings(index: ProjectIndex, windows: list[Blueprint]) -> None:
    """Reports bindings to unknown names. Call it after reading the code, which may supply them."""
    for window in windows:
        for names, place in _paths(window):
            if names[0] == "tables" and names[1:]:
                index.add_reference("table name", names[1], place)
            elif not _can_resolve(index, names):
                index.add_reference("binding", ".".join(names), place)


def build_all(index: ProjectIndex, windows: list[Blueprint]) -> None:
    """Builds each layout, as some mistakes show only then. No hook runs, and custom widgets are skipped."""
    for window in windows:
        with index.findings.at("layout", window.place):
            data = Model(**{names[0]: None for names, _ in _paths(window) if not _is_set(index, names)})
            trial_build(index.engine.gui, _pruned(window), data)


def tree_of(blueprint: Blueprint) -> Iterator[Blueprint]:
    yield blueprint
    for child in blueprint.children:
        yield from tree_of(child)


def _is_meant_as_layout(index: ProjectIndex, tag: str) -> bool:
    """Other XML, such as a bitmap font, may lie among the layouts."""
    return tag.startswith("win") or any(tag == known.casefold() for known in index.engine.gui.widgets)


def _read_theme(index: ProjectIndex, path: AssetFile) -> list[str]:
    widgets: Any = index.engine.gui.widgets
    theme = Theme([DEFAULT_THEME, path], 1, index.findings.reporter("theme", SourceLocation(path, None)))
    theme.check(map(widgets.maker, widgets))
    for name, kind in _REFERENCES.items():
        for text, place in theme.texts_of(name):
            index.add_reference(kind, text, place)
    return theme.classes


def _note_names(index: ProjectIndex, blueprint: Blueprint) -> None:
    place = blueprint.place
    for name, kind in _REFERENCES.items():
        index.add_reference(kind, blueprint.attributes.get(name), place)
    for name in blueprint.classes.split():
        index.add_reference("class", name, place)
    for translatable in blueprint.translatable_texts.values():
        index.texts.append(TranslatedText(translatable.text, None, place, translatable))
        if issubclass(blueprint.cls, RichText) and "{" not in translatable.text:
            with suppress(CoirError):  # Building the widget reports the error.
                for piece in parse_markup(translatable.text).pieces:
                    index.add_reference("image", piece.icon, place)


def _paths(blueprint: Blueprint, in_row: bool = False) -> Iterator[tuple[Names, SourceLocation]]:
    """The paths that a widget and its children bind to, except the names that a list gives its rows."""
    templates: list[Template | TranslatableText] = [
        *blueprint.bindings.values(),
        *blueprint.translatable_texts.values(),
    ]
    expressions = [field.expression for template in templates for field in template.fields]
    for expression in filter(None, (*expressions, blueprint.condition)):
        yield from (
            (names, blueprint.place) for names in expression.paths if not (in_row and names[0] in ROW_NAMES)
        )
    for child in blueprint.children:
        yield from _paths(child, in_row or blueprint.cls.takes_blueprints)


def _prefixes(names: Names) -> Iterator[str]:
    return (".".join(names[:length]) for length in range(1, len(names) + 1))


def _is_set(index: ProjectIndex, names: Names) -> bool:
    is_hidden = names[0] in index.supplied["data"]
    return not is_hidden and any(key in index.engine.variables for key in _prefixes(names))


def _can_resolve(index: ProjectIndex, names: Names) -> bool:
    root = names[0]
    if any(index.is_variable(key) for key in _prefixes(names)) or root in vars(index.engine.gui.data):
        return True
    if root in index.supplied["data"]:
        return True
    # A window's data can be set in too many ways to trace, but each has to spell out the name.
    return not index.is_group(root) and index.appears_in_code(root)


def _pruned(blueprint: Blueprint) -> Blueprint:
    def without_names(values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in values.items() if name not in _REFERENCES}

    attributes, bindings = without_names(blueprint.attributes), without_names(blueprint.bindings)
    if issubclass(blueprint.cls, ListView) and bindings.pop("items", None):
        attributes["items"] = (None,)
    ours = (child for child in blueprint.children if child.cls.__module__.startswith("coir.gui."))
    # The reader puts a plain Widget in place of a tag that it refused.
    children = tuple(_pruned(child) for child in ours if child.cls is not Widget)
    return replace(blueprint, attributes=attributes, bindings=bindings, children=children)
