"""A prefab that has been read: its nodes and components, in the order in which they are made."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from inspect import Parameter, signature
from typing import Any

from coir.core.declaration import Declaration
from coir.core.errors import BadValueError, CoirError, UnknownNameError, UsageError, suggest
from coir.core.kinds import BOOL, FLOAT, INT, STRING, VECTOR, Kind
from coir.core.properties import per_class, settable
from coir.core.reading.source import SourceLocation, python_name
from coir.logic.objects.component import Component, checked_value
from coir.scene.nodes.node import Node

_ANNOTATED: dict[str, Kind[Any]] = {
    "bool": BOOL,
    "int": INT,
    "float": FLOAT,
    "Vector": VECTOR,
    "tuple": VECTOR,
}


@per_class
def arguments(cls: type) -> Mapping[str, Parameter]:
    """What a node's constructor takes by name, besides its parent."""
    listed = () if issubclass(cls, Component) else signature(cls).parameters.values()
    named = Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY
    return {each.name: each for each in listed if each.kind in named and each.name != "parent"}


@per_class
def attributes(cls: type) -> Mapping[str, Declaration[Any]]:
    """The attributes of a class's tag. An argument that is not declared has the type of its annotation."""
    found = {}
    for name, parameter in arguments(cls).items():
        written = getattr(parameter.annotation, "__name__", str(parameter.annotation))
        found[name] = Declaration(_ANNOTATED.get(written.partition(" ")[0], STRING), None)
    return found | dict(settable(cls))


def overridden(values: Mapping[str, object], overrides: Mapping[str, object]) -> dict[str, object]:
    """The overrides come last, so that `scale` wins over an earlier `scale_x`."""
    dropped = ("x", "y") if "position" in overrides else ()
    return {n: v for n, v in values.items() if n not in overrides and n not in dropped} | {**overrides}


@dataclass(frozen=True, slots=True)
class PrefabEntry:
    cls: Any
    values: Mapping[str, object]
    place: SourceLocation
    host: int
    """The index of the part that is its parent or, for a component, its node. The root has -1."""
    path: str | None
    """The names that lead from the root to its node. None if that node has no name."""
    is_node: bool


class Prefab:
    def __init__(self, name: str, parts: list[PrefabEntry]) -> None:
        self.name = name
        self.parts = parts
        self._targets: dict[str, tuple[int, str]] = {}

    def spawn(self, parent: Node, overrides: Mapping[str, object]) -> Node:
        """Builds the nodes and components, and then calls each `awake`. A failure destroys them all."""
        given: dict[int, dict[str, object]] = {}
        for key, value in overrides.items():
            index, name = self._targets.get(key) or self.target(key)
            part = self.parts[index]
            given.setdefault(index, {})[name] = (
                value if part.is_node else checked_value(part.cls, name, value)
            )
        made: list[Any] = []
        components: list[Component] = []
        try:
            for index, part in enumerate(self.parts):
                host, values = made[part.host] if index else parent, part.values
                if part.is_node:
                    made.append(_node(part, host, given.get(index)))
                else:
                    made.append(component := part.cls.__new__(part.cls))
                    component._attach_to_node(host, {**values, **given[index]} if index in given else values)
                    components.append(component)
            for component in components:
                if component.alive:
                    component._call_awake()
        except BaseException:
            if made:
                made[0].destroy()
            raise
        return made[0]  # type: ignore[no-any-return]

    def target(self, key: str) -> tuple[int, str]:
        """The index of the part, and the name of the property, that an override refers to."""
        if key not in self._targets:
            path, _, last = key.rpartition("/")
            owner, _, name = last.rpartition(".")
            name = python_name(name.replace(" ", "_"))
            found = [
                index
                for index, part in enumerate(self.parts)
                if part.path == path and name in attributes(part.cls) and _is_of_class(part, owner)
            ]
            if not found:
                cause = f"The prefab {self.name!r} has no property {key!r}"
                raise UnknownNameError(cause, suggest(key, self._keys(qualified=bool(owner))))
            if len(found) > 1:
                keys = " or ".join(repr(_key(self.parts[index], name, True)) for index in found)
                raise UsageError(f"{key!r} could mean more than one thing in {self.name!r}", f"Write {keys}.")
            self._targets[key] = found[0], name
        return self._targets[key]

    def _keys(self, *, qualified: bool) -> list[str]:
        reachable = (part for part in self.parts if part.path is not None)
        return [_key(part, name, qualified) for part in reachable for name in attributes(part.cls)]


def _node(part: PrefabEntry, parent: Node, overrides: Mapping[str, object] | None) -> Node:
    try:
        values = overridden(part.values, overrides) if overrides else part.values
        return part.cls(parent=parent, **values)  # type: ignore[no-any-return]
    except CoirError as error:
        if isinstance(error, UsageError) or (overrides and isinstance(error, BadValueError)):
            raise  # The caller's mistake, and not the file's.
        raise part.place.locate(error) from None


def _is_of_class(part: PrefabEntry, owner: str) -> bool:
    return not owner or any(base.__name__.casefold() == owner.casefold() for base in part.cls.__mro__)


def _key(part: PrefabEntry, name: str, qualified: bool) -> str:
    key = f"{part.cls.__name__}.{name}" if qualified else name
    return f"{part.path}/{key}" if part.path else key
