"""Lets actions animate properties that are not in the store. A spare row is the proxy for each."""

from __future__ import annotations

from functools import partial
from math import isfinite
from typing import TYPE_CHECKING, Any

from coir.core.cache import CountedCache
from coir.core.declaration import Declaration
from coir.core.errors import UsageError
from coir.core.faults import DeferredFaults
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


class _PropertyProxy:
    def __init__(self, store: NodeStore, node: Node, name: str) -> None:
        self._declaration = tweenable(type(node), name)
        self._store, self._node, self._name = store, node, name
        self.channels = tuple(range(_WIDTHS[self._declaration.kind.name]))
        self.row = store.take_row()
        self._property: Any = None
        self._cells: list[float] = []

    def read(self) -> None:
        """Copies the property to the row, only if the game changed it: an int would drop the fractions."""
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
    """Runs that animate the same property of a node share one proxy, so that their changes add up."""

    def __init__(self, store: NodeStore, errors: DeferredFaults) -> None:
        self._store, self._errors = store, errors
        self._in_use: dict[_PropertyProxy, None] = {}
        self._cache: CountedCache[tuple[Node, str], _PropertyProxy] = CountedCache(
            self._make, self._drop, lambda proxy: 1, budget=0
        )

    def borrow(self, run: Run, name: str) -> tuple[int, tuple[int, ...]]:
        proxy = self._cache.acquire((run.node, name))
        Finalizer(partial(self._cache.release, (run.node, name)), run)
        return proxy.row, proxy.channels

    def read(self) -> None:
        for proxy in list(self._in_use):
            if proxy in self._in_use:  # A property's getter or setter may have ended a run.
                self._errors.call(proxy.read)

    def write(self) -> None:
        for proxy in list(self._in_use):
            if proxy in self._in_use:
                self._errors.call(proxy.write)

    def _make(self, key: tuple[Node, str]) -> _PropertyProxy:
        proxy = _PropertyProxy(self._store, *key)
        self._in_use[proxy] = None
        return proxy

    def _drop(self, proxy: _PropertyProxy) -> None:
        del self._in_use[proxy]
        self._store.released.append(proxy.row)
