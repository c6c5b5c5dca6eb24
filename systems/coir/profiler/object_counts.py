"""Counts a game's objects by type."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from coir.render.columns import COLUMNS
from coir.scene.access import children_of
from coir.scene.nodes.node import Node
from coir.scene.stage import Stage

_ROW_BYTES = COLUMNS * 4 * 8


class ClassTotals(NamedTuple):
    """All the objects of one class."""

    name: str
    instances: int
    bytes: int
    """The objects and their rows in the store, estimated from one. What they refer to is not counted."""
    ms: float
    """The time per frame in their methods and in the callbacks that they own."""


def nodes_of(stage: Stage) -> list[Node]:
    """Every node of the scene and the interface, breadth first."""
    nodes: list[Node] = []
    level: Sequence[Node] = stage.scene, stage.interface
    while level := list(chain.from_iterable(map(children_of, level))):
        nodes += level
    return nodes


def by_class(objects: Sequence[object], ms: Mapping[type, float]) -> Iterable[ClassTotals]:
    kinds = list(map(type, objects))
    for kind, count in Counter(kinds).items():
        yield ClassTotals(kind.__name__, count, count * _size(objects[kinds.index(kind)]), ms.get(kind, 0.0))


def _size(thing: object) -> int:
    attributes = sys.getsizeof(vars(thing)) if hasattr(thing, "__dict__") else 0
    return sys.getsizeof(thing) + attributes + _ROW_BYTES * isinstance(thing, Node)
