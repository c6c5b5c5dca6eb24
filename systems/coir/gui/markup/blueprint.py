"""One element of a layout, checked and ready to build."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from coir.core.declaration import Declaration
from coir.core.kinds import BOOL, STRING
from coir.core.properties import declarations
from coir.core.reading.source import SourceLocation
from coir.gui.markup.binding import Binding
from coir.gui.markup.expression import Expression, Reader
from coir.gui.markup.scope import BindingScope
from coir.gui.markup.template import Template
from coir.gui.markup.translation import TranslatableText
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget


@dataclass(slots=True, eq=False, repr=False)
class Blueprint:
    """Shared by all the widgets that are built from the element, such as the rows of a list."""

    cls: type[Widget]
    place: SourceLocation
    name: str = ""
    classes: str = ""
    attributes: dict[str, Any] = field(default_factory=dict)
    others: dict[str, Any] = field(default_factory=dict)
    """Values for properties that are not attributes."""
    translatable_texts: dict[str, TranslatableText] = field(default_factory=dict)
    bindings: dict[str, Template] = field(default_factory=dict)
    condition: Expression | None = None
    events: dict[str, str] = field(default_factory=dict)
    children: tuple[Blueprint, ...] = ()

    def build(self, parent: Widget, scope: BindingScope | None = None) -> Any:
        """Builds the widget and its children. `scope` adds names for bindings, such as a list row's item."""
        widget = self.cls.__new__(self.cls)
        with self.place:
            widget._enter(parent, self.classes, self.attributes)
        try:
            if scope is not None:
                widget._scope = scope
                widget.container._scope = scope
            self.fill_in(widget)
        except BaseException:
            widget.destroy()
            raise
        return widget

    def fill_in(self, widget: Widget) -> None:
        widget.source, widget._blueprint = self.place, self
        if self.events:
            widget._bound_events = self.events
        with self.place:
            if self.name:
                widget.name = self.name
            for name, value in self.others.items():
                setattr(widget, name, value)
            for name, translatable in self.translatable_texts.items():
                translatable.show_on(widget, name, self.place)
            if self.cls.takes_blueprints:
                widget.adopt_blueprints(self.children)
            else:
                for child in self.children:
                    child.build(widget)
            for name, template in self.bindings.items():
                self._bind(widget, name, template)
            if (condition := self.condition) is not None:
                Binding(widget, self.place, lambda read: widget._enable(bool(condition.evaluate(read))))

    def _bind(self, widget: Widget, name: str, template: Template) -> None:
        declaration = declarations(self.cls)[name]
        binding = Binding(widget, self.place, partial(_apply, widget, name, declaration, template))
        if name in widget.two_way and template.only_expression and template.only_expression.names:
            widget._write_backs = {
                **widget._write_backs,
                name: partial(binding.write, template.only_expression.names),
            }


def _apply(
    widget: Widget, name: str, declaration: Declaration[Any], template: Template, read: Reader
) -> None:
    kind, expression = declaration.kind, template.only_expression
    values = [expression.evaluate(read)] if expression else template.values(read)
    if expression and kind is STRING and type(values[0]) is str and not declaration.choices:
        setattr(widget, name, widget.escape(name, values[0]))  # The commonest binding by far.
        return
    if kind.name not in ("string", "any", "bool") and any(map(_is_not_finite, values)):
        widget.report_bad_number(name, values[0] if expression else values)  # It keeps its last value.
        return
    value: Any
    if expression and kind is not STRING:
        value = bool(values[0]) if kind is BOOL else values[0]
    elif name == "classes" or all(each is not None for each in values):
        value = widget._compose(name, template, values)
    else:
        value = None  # Half of "{health}%" or "icons/{name}.png" is no use.
    if value is None or (
        isinstance(value, str) and not value and (kind is not STRING or declaration.choices)
    ):
        unset(widget, name, declaration)
    elif isinstance(value, str) and (declaration.choices or kind.name not in ("string", "any")):
        setattr(widget, name, declaration.parse(name, value))
    else:
        setattr(widget, name, value)


def _is_not_finite(value: object) -> bool:
    return isinstance(value, float) and not math.isfinite(value)


def unset(widget: Widget, name: str, declaration: Declaration[Any]) -> None:
    """Resets a property to the theme's value, or to its default if it is not an attribute."""
    if isinstance(getattr(type(widget), name), Attribute):
        delattr(widget, name)
    else:
        setattr(widget, name, declaration.default)
