"""What a screen reader is told of one thing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from coir.core.errors import UnknownNameError, suggest
from coir.scene.nodes.node import Node


@dataclass(slots=True)
class Element:
    """A snapshot. Two are equal if a reader would be told the same, their children aside."""

    node: Node = field(repr=False)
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
    """Among the items of a list, from 0."""
    count: int | None = None
    """A list's items, with those that have no row now."""
    states: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    bounds: tuple[float, ...] = (0, 0, 0, 0)
    """Left, top, right and bottom, in pixels from the window's top left."""
    children: list[Element] = field(default_factory=list, compare=False, repr=False)

    @property
    def key(self) -> tuple[Node, int]:
        """The same in every snapshot."""
        return self.node, self.part

    def subtree(self) -> Iterator[Element]:
        """This one and all below it, in reading order."""
        pending = [self]
        while pending:
            yield (element := pending.pop())
            pending += reversed(element.children)

    def find(self, name: str, role: str | None = None) -> Element:
        """The first of that name."""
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
