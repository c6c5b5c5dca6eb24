"""The part of a widget that merges the theme's values with the widget's own."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from coir.core.observable import unchanged
from coir.core.properties import declaration_of
from coir.gui.style.attribute import attributes

if TYPE_CHECKING:
    from coir.gui.style.theme import Theme
    from coir.gui.widget import Widget

STATES = ("checked", "hover", "focused", "pressed", "disabled")
"""Where a theme's rules for two states disagree, the later state wins."""
_NO_STATES: frozenset[str] = frozenset()


class WidgetStyle:
    """The widget's type, `classes` and `states` select the theme's rules, and `own` overrides them."""

    __slots__ = ("classes", "node_properties", "own", "states", "values")

    def __init__(self, cls: type, theme: Theme, classes: str, own: Mapping[str, Any]) -> None:
        themed = theme.style(cls, classes, _NO_STATES)
        self.classes = classes
        self.states = _NO_STATES
        self.own = dict(own)
        """The attributes that a layout or the game has set."""
        self.values = {**themed.attributes, **own}
        """The value of every attribute. The dict is updated in place, so other parts can share it."""
        self.node_properties = themed.node_properties
        """What the theme last gave to properties that are not attributes, such as `opacity`."""

    def apply(self, widget: Widget, theme: Theme) -> None:
        """Looks the rules up again, and tells the widget of each value that has changed."""
        cls, values = type(widget), self.values
        themed = theme.style(cls, self.classes, self.states)
        before = values.copy()
        values |= themed.attributes
        values |= self.own
        old, new = self.node_properties, themed.node_properties
        self.node_properties = new
        for name, attribute in attributes(cls).items():
            if before[name] is not values[name] and not unchanged(before[name], values[name]):
                attribute.notify(widget)
        for name in {**old, **new}:
            default = declaration_of(cls, name).default
            # A value that the game has changed since the theme set it is left alone.
            if getattr(widget, name) == old.get(name, default):
                setattr(widget, name, new.get(name, default))
