"""Collects what happens to a query's objects, for delivery once a frame."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coir.core.errors import UnknownNameError, UsageError, suggest
from coir.core.lifetime import Handle, Owner
from coir.core.observable import ANYTHING, Observable, Watchers
from coir.logic.objects.fields import Column, Reference
from coir.logic.objects.query import Query
from coir.scene.access import row_of, rows_of
from coir.scene.nodes.node import Node
from coir.scene.store.node_store import Rows

Item = tuple[Any, ...]


class Observer(Handle):
    """Properties announce their changes. Arrays are compared with a copy, so bulk writes stay fast."""

    def __init__(self, query: Query[Any], paths: Iterable[str], owner: Owner) -> None:
        self._query = query
        self._array_watches: list[_ArrayWatch] = []
        self._paths: list[tuple[int, list[str], str]] = []
        """For each watched path: its component's index in an item, its attribute names, and its text."""
        for path in paths:
            self._observe(path)
        self._known: dict[Node, Item] = {}
        self._watches: dict[Node, Handle] = {}
        self._listed: tuple[list[Node], Rows] | None = None
        self._changes: dict[Node, dict[str, None]] = {}
        self._dirty = dict.fromkeys(query._wanted[0])
        query._observers.append(self._dirty)
        super().__init__(owner)

    def reports(self) -> Iterator[tuple[str, Item]]:
        """Removals, additions and changes since the last call. What happens meanwhile waits for the next."""
        self._compare_arrays()
        changes, self._changes = self._changes, {}
        dirty, match, known = list(self._dirty), self._query._match, self._known
        self._dirty.clear()
        for node in dirty:
            if node in known and known[node] != match(node):
                changes.pop(node, None)
                yield "removed", self._forget(node)
        for node in dirty:
            if node not in known and (item := match(node)):
                yield "added", item
                self._follow(item)
        for node, paths in changes.items():
            if known[node] == match(node):
                yield "changed", (*known[node], list(paths))

    def _observe(self, path: str) -> None:
        query, (name, *below) = self._query, path.split(".")
        owners: list[tuple[type, Mapping[str, Any]]] = [(Node, Node.channels)]
        owners += [(kind, kind._properties) for kind in query.kinds]
        named = [place for place, (kind, _) in enumerate(owners) if kind.__name__ == name and below]
        if named:
            name, *below = below
        places = [place for place in named or range(len(owners)) if name in owners[place][1]]
        if not places:
            known = (each for _, members in owners for each in members)
            remedy = suggest(name, known, "Declare it as a Property, Column or Reference.")
            raise UnknownNameError(f"{path!r} cannot be watched", remedy)
        if len(places) > 1:
            paths = " or ".join(f"'{owners[place][0].__name__}.{path}'" for place in places)
            raise UsageError(f"{path!r} could mean more than one property", f"Write {paths}.")
        member = owners[places[0]][1][name]
        if below and not isinstance(member, Reference):
            raise UsageError(f"{path!r} cannot be watched", f"Watch {name!r} as a whole.")
        if isinstance(member, tuple):
            self._array_watches.append(
                _ArrayWatch(path, lambda: [query._store.channels[each] for each in member])
            )
        elif isinstance(member, Column):
            self._array_watches.append(_ArrayWatch(path, lambda: query._cells[member].axes))
        else:
            self._paths.append((places[0], [name, *below], path))

    def _follow(self, item: Item) -> None:
        node = item[0]
        self._known[node], self._listed = item, None
        for watch in self._array_watches:
            watch.remember(row_of(node))
        if self._paths:
            watches = self._watches[node] = Handle(self)
            for place, names, path in self._paths:
                component = item[place]
                component._watchers = component._watchers or Watchers()
                _watch_path(component, component._watchers, names, partial(self._note, node, path), watches)

    def _forget(self, node: Node) -> Item:
        self._listed = None
        self._changes.pop(node, None)
        if self._paths:
            self._watches.pop(node).cancel()
        return self._known.pop(node)

    def _note(self, node: Node, path: str) -> None:
        self._changes.setdefault(node, {})[path] = None

    def _compare_arrays(self) -> None:
        if not (self._array_watches and self._known):
            return
        if self._listed is None:
            self._listed = list(self._known), rows_of(self._known)
        nodes, rows = self._listed
        for watch in self._array_watches:
            for index in watch.find_changes(rows):
                self._note(nodes[index], watch.path)

    def _release(self) -> None:
        self._query._observers[:] = [each for each in self._query._observers if each is not self._dirty]


class _ArrayWatch:
    """The values of one array property as they were last reported, by row."""

    def __init__(self, path: str, axes: Callable[[], list[NDArray[Any]]]) -> None:
        self.path, self._axes = path, axes
        self._seen: list[NDArray[Any]] = [axis.copy() for axis in axes()]

    def remember(self, row: int) -> None:
        for index, axis in enumerate(self._axes()):
            if row >= len(seen := self._seen[index]):
                self._seen[index] = np.concatenate((seen, axis[len(seen) :]))
            self._seen[index][row] = axis[row]

    def find_changes(self, rows: Rows) -> list[int]:
        """Returns the indices in `rows` whose values have changed, and remembers the new values."""
        differs = np.zeros(len(rows), np.bool_)
        for axis, seen in zip(self._axes(), self._seen, strict=True):
            now, before = axis[rows], seen[rows]
            differs |= (now != before) & ((now == now) | (before == before))  # NaN is unequal to itself.
            seen[rows] = now
        return np.flatnonzero(differs).tolist()


def _watch_path(
    subject: object, watchers: Watchers, names: Sequence[str], callback: Callable[[], object], owner: Owner
) -> None:
    """Watches a dotted path, even as its objects are replaced. Any change inside its last object counts."""

    def follow() -> None:
        if isinstance(value := getattr(subject, names[0], None), Observable):
            _watch_path(value, value.watchers, names[1:] or [ANYTHING], callback, below)

    def changed(_: object) -> None:
        below.cancel_owned()
        follow()
        callback()

    below = Handle(owner)
    watchers.add(names[0], changed, owner)
    follow()
