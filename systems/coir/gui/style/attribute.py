"""Widget properties that a theme can set."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, overload

from coir.core.bad_numbers import holds_bad_number
from coir.core.errors import BadValueError
from coir.core.kinds import Kind
from coir.core.observable import unchanged
from coir.core.properties import Property, per_class
from coir.gui.kinds import is_distance

if TYPE_CHECKING:
    from coir.gui.widget import Widget

T = TypeVar("T")
Affects = Literal["look", "content", "box"]


class Attribute(Property[T]):
    """A widget's property. After a change, the widget's `refresh` runs before the next drawing.

    `affects` is "content" if a change can resize the widget's content, and "box" if it can also change how
    the parent sizes or places the widget.
    """

    is_same: Callable[..., bool] = staticmethod(unchanged)
    """`is_same(old, new)` says whether a new value needs no refresh. A subclass may compare differently."""

    def __init__(
        self, kind: Kind[T], default: T, doc: str, *, affects: Affects = "look", **limits: Any
    ) -> None:
        super().__init__(kind, default, doc, **limits)
        self.affects = affects
        self._is_distance = is_distance(kind)

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: Any, owner: type) -> Any:
        return self if instance is None else instance._values[self.name]

    def __set__(self, instance: Any, value: object) -> None:
        """NaN or infinity is reported once, and the widget keeps its last value."""
        try:
            checked = self.declaration.check(self.name, value)
        except BadValueError:
            if not holds_bad_number(value):
                raise
        else:
            if not (self._is_distance and holds_bad_number(checked)):
                self.assign(instance, checked)
                return
        instance.report_bad_number(self.name, value)

    def __delete__(self, widget: Widget) -> None:
        """Goes back to the theme's value."""
        if self.name in widget._style.own:
            del widget._style.own[self.name]
            if widget.alive:
                widget._style.apply(widget, widget._gui.theme)

    def assign(self, widget: Widget, value: T) -> None:
        """Gives the widget a value of its own, which has already been checked."""
        name, style = self.name, widget._style
        same = self.is_same(style.values[name], value)
        style.own[name] = style.values[name] = value
        if not same and widget.alive:
            self.notify(widget)

    def notify(self, widget: Widget) -> None:
        """Tells a widget that the value has changed, whether by assignment or through the theme."""
        widget._invalidate_for(self)
        widget._gui.layout.needs_refresh[widget] = None
        if self._changed:
            getattr(widget, self._changed)()


@per_class
def attributes(cls: type) -> Mapping[str, Attribute[Any]]:
    """The attributes of a widget class by name, including those that a subclass wraps in a `property`."""
    members = (member for base in reversed(cls.__mro__) for member in vars(base).values())
    return {member.name: member for member in members if isinstance(member, Attribute)}
