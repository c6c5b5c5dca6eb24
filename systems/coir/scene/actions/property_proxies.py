"""Lets actions move properties that are not in the store, through a spare row that stands in for each."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import isfinite
from typing import TYPE_CHECKING, Any

from coir.core.cache import CountedCache
from coir.core.declaration import Declaration
from coir.core.errors import UsageError
from coir.core.kinds import COLOR, FLOAT, INT, VECTOR
from coir.core.lifetime import Finalizer
from coir.core.properties import declaration_of
from coir.scene.store.node_store import NodeStore

if TYPE_CHECKING:
    from coir.scene.actions.run import Run
    from coir.scene.nodes.node import Node

_WIDTHS = {FLOAT.name: 1, INT.name: 1, VECTOR.name: 2, COLOR.name: 4, "length": 1}


def tweenable(cls: type, name: str) -> Declaration[Any]:
    declaration = declaration_of(cls, name)
    if declaration.kind.name not in _WIDTHS or declaration.choices:
        raise UsageError(f"{name} has no values in between, so it cannot be tweened", "Set it from a Call.")
    return declaration


class _StandIn:
    def __init__(self, store: NodeStore, node: Node, name: str) -> None:
        self._declaration = tweenable(type(node), name)
        self._store, self._node, self._name = store, node, name
        self.channels = tuple(range(_WIDTHS[self._declaration.kind.name]))
        self.row = store.take_row()
        self._property: Any = None
        self._cells: list[float] = []

    def read(self) -> None:
        """Takes in a direct write. Without one the row keeps its fractions, which an int property drops."""
        if (value := getattr(self._node, self._name)) != self._property:
            self._property, self._cells = value, list(value) if len(self.channels) > 1 else [value]
            for channel, part in enumerate(self._cells):
                self._store.cells[channel][self.row] = part

    def write(self) -> None:
        cells = [self._store.cells[channel][self.row] for channel in self.channels]
        if self._property is not None and cells != self._cells and all(map(isfinite, cells)):
            self._cells = cells
            parts = [self._within_limits(part) for part in cells]
            setattr(self._node, self._name, tuple(parts) if len(parts) > 1 else parts[0])
            self._property = getattr(self._node, self._name)

    def _within_limits(self, value: float) -> float:
        """An easing may overshoot what the declaration allows."""
        declared = self._declaration
        low, high = (0, 255) if declared.kind is COLOR else (declared.minimum, declared.maximum)
        value = value if low is None else max(value, low)
        value = value if high is None else min(value, high)
        return round(value) if declared.kind is INT else value


class PropertyProxies:
    """Runs that move the same property of a node share one stand-in, so that they add up."""

    def __init__(self, store: NodeStore, failed: Callable[[Exception], None]) -> None:
        self._store, self._failed = store, failed
        self.in_use: dict[_StandIn, None] = {}
        self._cache: CountedCache[tuple[Node, str], _StandIn] = CountedCache(
            self._make, self._drop, lambda stand_in: 1, budget=0
        )

    def borrow(self, run: Run, name: str) -> tuple[int, tuple[int, ...]]:
        stand_in = self._cache.acquire((run.node, name))
        Finalizer(partial(self._cache.release, (run.node, name)), run)
        return stand_in.row, stand_in.channels

    def read(self) -> None:
        if self.in_use:
            self._each(_StandIn.read)

    def write(self) -> None:
        if self.in_use:
            self._each(_StandIn.write)

    def _each(self, method: Callable[[_StandIn], None]) -> None:
        for stand_in in list(self.in_use):
            try:
                if stand_in in self.in_use:
                    method(stand_in)
            except Exception as error:
                self._failed(error)

    def _make(self, key: tuple[Node, str]) -> _StandIn:
        stand_in = _StandIn(self._store, *key)
        self.in_use[stand_in] = None
        return stand_in

    def _drop(self, stand_in: _StandIn) -> None:
        del self.in_use[stand_in]
        self._store.released.append(stand_in.row)
