"""The accessibility tree, which a back end gives to the platform's screen readers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from coir.core.errors import UnknownNameError, suggest

# Groups of roles.
TOGGLES = ("check-box", "switch", "radio")
CHOICES = ("tab", "option")
GAUGES = ("slider", "progress")
FIELDS = ("field", "password")
LIVE = ("status", "alert")


@dataclass(slots=True)
class Element:
    """A snapshot of one item. Two are equal if they tell a screen reader the same, ignoring children."""

    node: Any = field(repr=False)
    """The scene node that it describes. A back end only compares it."""
    role: str
    name: str = ""
    part: int = 0
    """Tells apart the elements of one node, such as the links in a text."""
    hint: str = ""
    value: str | float | None = None
    limits: tuple[float, float] | None = None
    selection: tuple[int, int] | None = None
    """A field's anchor and caret."""
    place: int | None = None
    """Its index among the items of a list."""
    count: int | None = None
    """The number of items in a list, including those that have no row now."""
    states: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    bounds: tuple[float, ...] = (0, 0, 0, 0)
    """Left, top, right and bottom, in pixels from the window's top left."""
    children: list[Element] = field(default_factory=list, compare=False, repr=False)

    @property
    def key(self) -> tuple[Any, int]:
        """Identifies the element across snapshots."""
        return self.node, self.part

    def subtree(self) -> Iterator[Element]:
        """Yields this element and its descendants, in reading order."""
        pending = [self]
        while pending:
            yield (element := pending.pop())
            pending += reversed(element.children)

    def find(self, name: str, role: str | None = None) -> Element:
        """Returns the first element of that name, and of that role if one is given."""
        candidates = [element for element in self.subtree() if role in (None, element.role)]
        for element in candidates:
            if element.name == name:
                return element
        remedy = suggest(name, (element.name for element in candidates if element.name))
        raise UnknownNameError(f"A screen reader finds no {role or 'element'} named {name!r}", remedy)

    def __str__(self) -> str:
        """An outline, with a line for each element."""
        value = None if self.value is None else f"= {self.value!r}"
        states = self.states and f"({', '.join(self.states)})"
        line = " ".join(part for part in (self.role, self.name and repr(self.name), value, states) if part)
        return "\n".join(
            [line, *(f"  {below}" for child in self.children for below in str(child).split("\n"))]
        )
