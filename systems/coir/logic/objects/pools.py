"""Which nodes have which components, and the queries that depend on that."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from coir.core.errors import UsageError
from coir.logic.objects.component import Component, checked_kind
from coir.logic.objects.fields import Column, ColumnStorage
from coir.logic.objects.query import Query
from coir.scene.nodes.node import Node
from coir.scene.store.node_store import NodeStore

Kinds = tuple[type[Component], ...]


@dataclass(slots=True)
class _Pool:
    members: dict[Node, Component] = field(default_factory=dict)
    """Each node's oldest component of the class or a subclass."""
    queries: list[Query[Any]] = field(default_factory=list)


class Pools:
    """Keeps every query up to date as components come and go, so that a query never searches."""

    def __init__(self, store: NodeStore) -> None:
        self.count = 0
        self.cells: dict[Column[Any], ColumnStorage] = {}
        self.queries: dict[tuple[Kinds, Kinds], Query[Any]] = {}
        self._store = store
        self._pools: defaultdict[type, _Pool] = defaultdict(_Pool)
        self.nodes = self._pools[Component].members

    def components(self) -> Iterator[Component]:
        for kind, pool in self._pools.items():
            yield from (component for component in pool.members.values() if type(component) is kind)

    def query(self, kinds: Kinds, without: Kinds) -> Query[Any]:
        if (query := self.queries.get((kinds, without))) is None:
            if not kinds:
                raise UsageError("A query needs a class of component", "Give Component to get every object.")
            wanted, unwanted = ([self._pools[checked_kind(k)] for k in some] for some in (kinds, without))
            for kind in kinds:
                self._grow_columns(kind)
            query = self.queries[kinds, without] = Query(
                self._store, self.cells, kinds, [p.members for p in wanted], [p.members for p in unwanted]
            )
            for pool in *wanted, *unwanted:
                pool.queries.append(query)
        return query

    def reserve(self, kind: type[Component], node: Node, row: int) -> dict[Column[Any], ColumnStorage]:
        """Checks that the node can take a component of that class, and returns the columns for it."""
        if node in self.nodes and self._has_related_component(kind, node):
            for other in Component.all_of(node):
                if type(other) is kind or not set(kind._columns).isdisjoint(other._columns):
                    remedy = "Change or destroy that one, or give the new one a child node."
                    raise UsageError(f"{node!r} already has a {type(other).__name__}", remedy)
        for column in kind._columns:
            if column not in self.cells or self.cells[column].capacity <= row:
                self._grow_columns(kind)
        return self.cells

    def add(self, component: Component) -> None:
        self.count += 1
        node = component.node
        for kind in component._component_bases:
            pool = self._pools[kind]
            if node not in pool.members:
                pool.members[node] = component
                for query in pool.queries:
                    query._refresh(node)

    def remove(self, component: Component) -> None:
        self.count -= 1
        node = component.node
        for kind in component._component_bases:
            pool = self._pools[kind]
            if pool.members.get(node) is component:
                if node.alive and (successor := kind.find(node)):
                    pool.members[node] = successor
                else:
                    del pool.members[node]
                for query in pool.queries:
                    query._refresh(node)

    def refresh(self, component: Component) -> None:
        for kind in component._component_bases:
            for query in self._pools[kind].queries:
                query._refresh(component.node)

    def _has_related_component(self, kind: type[Component], node: Node) -> bool:
        return any(node in self._pools[base].members for base in kind._component_bases[:-1])

    def _grow_columns(self, kind: type[Component]) -> None:
        capacity = self._store.capacity
        for column in kind._columns:
            if column not in self.cells:
                self.cells[column] = ColumnStorage(column, capacity)
            elif self.cells[column].capacity < capacity:
                self.cells[column].grow(capacity)
