"""A node whose properties come from a theme, unless it is given its own."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, overload

from coir.core.errors import BadValueError, UnknownNameError, suggest
from coir.core.kinds import STRING, Kind
from coir.core.observable import unchanged
from coir.core.properties import Property, declaration_of, declare, per_class
from coir.gui.kinds import holds_bad_number, is_distance
from coir.scene.nodes.node import Node

if TYPE_CHECKING:
    from coir.core.reading.source import SourceLocation
    from coir.gui.context import Context
    from coir.gui.style.theme import Style

T = TypeVar("T")
Affects = Literal["look", "content", "box"]

STATES = ("checked", "hover", "focused", "pressed", "disabled")
"""Where a theme's rules for two states disagree, the later state wins."""


class Attribute(Property[T]):
    """A widget's property. After a change, the widget's `refresh` runs before the next drawing.

    `affects` is "content" if it can change the size of what is inside, and "box" if the parent must know.
    """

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
        """A bad number is reported once, and the widget keeps its last value."""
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

    def __delete__(self, instance: Styled) -> None:
        """Goes back to the theme's value."""
        if self.name in instance._own:
            del instance._own[self.name]
            if instance._alive:
                instance._take_on(instance._style)

    def assign(self, instance: Styled, value: T) -> None:
        name, values = self.name, instance._values
        same = unchanged(values[name], value)
        instance._own[name] = values[name] = value
        if not same and instance._alive:
            instance._attribute_changed(self)


@per_class
def attributes(cls: type) -> Mapping[str, Attribute[Any]]:
    """Those that a subclass has wrapped in a `property` count too."""
    members = (member for base in reversed(cls.__mro__) for member in vars(base).values())
    return {member.name: member for member in members if isinstance(member, Attribute)}


class Styled(Node):
    source: SourceLocation | None = None
    """The file and line that it was built from."""
    _gui: Context

    def _begin_styling(self, gui: Context, classes: str, own: Mapping[str, Any]) -> None:
        self._gui = gui
        self._classes = classes
        self._states: frozenset[str] = frozenset()
        self._own = dict(own)
        self._style = gui.theme.style(type(self), classes, self._states)
        self._values = {**self._style.attributes, **own}
        for name, value in self._style.others.items():
            setattr(self, name, value)
        gui.layout.stale[self] = None

    @property
    @declare(STRING, "")
    def classes(self) -> str:
        """Theme classes, with spaces between them. In XML it is `class`."""
        return self._classes

    @classes.setter
    def classes(self, classes: str) -> None:
        self._classes = declaration_of(Styled, "classes").check("classes", classes)
        self._restyle()

    @property
    def states(self) -> frozenset[str]:
        return self._states

    def set_state(self, state: str, on: bool) -> None:
        """For widgets' own use: picks the theme's rules for that state."""
        if (state in self._states) != bool(on):
            if state not in STATES:
                raise UnknownNameError(f"There is no state named {state!r}", suggest(state, STATES))
            self._states ^= {state}
            self._restyle()

    def refresh(self) -> None:
        """Brings the widget's own nodes in line with its properties and states."""

    def invalidate(self) -> None:
        """Asks for a `refresh`."""
        if self._alive:
            self._gui.layout.stale[self] = None

    def report_bad_number(self, name: str, value: object) -> None:
        """Logs one warning for each property, however often it is called."""
        self._gui.faults.bad_numbers.report(self, name, value)

    def _refresh_if_stale(self) -> None:
        gui = self._gui
        if self in gui.layout.stale and self._alive:
            del gui.layout.stale[self]
            faults = gui.faults.count
            try:
                self._refresh()
            except Exception as error:
                gui.layout.failed(self, error)
            else:
                # In a player's game a bad image is reported by its loader, which knows of no layout.
                if gui.faults.count != faults and self.source:
                    gui.warn_once(str(self.source.error("The fault above comes from this widget", "")))

    def _refresh(self) -> None:
        self.refresh()

    def _restyle(self) -> None:
        if self._alive:
            self._take_on(self._gui.theme.style(type(self), self._classes, self._states))
            self.invalidate()

    def _take_on(self, style: Style) -> None:
        before, old, self._style = self._values, self._style, style
        self._values = {**style.attributes, **self._own}
        for name, attribute in attributes(type(self)).items():
            if before[name] is not self._values[name] and not unchanged(before[name], self._values[name]):
                self._attribute_changed(attribute)
        for name in {**old.others, **style.others}:
            default = declaration_of(type(self), name).default
            # A value that the game has changed since is left alone.
            if getattr(self, name) == old.others.get(name, default):
                setattr(self, name, style.others.get(name, default))

    def _attribute_changed(self, attribute: Attribute[Any]) -> None:
        self._gui.layout.stale[self] = None
        if attribute._changed:
            getattr(self, attribute._changed)()
