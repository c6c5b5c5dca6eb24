"""The nodes that have some components."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from coir.core.bad_numbers import LARGEST, all_usable
from coir.core.errors import BadValueError, UnknownNameError, UsageError, suggest
from coir.core.kinds import VECTOR
from coir.logic.objects.fields import Column, ColumnStorage
from coir.scene.access import allow_array_writes, row_of
from coir.scene.group import Group
from coir.scene.nodes.node import Node
from coir.scene.store.node_store import NodeStore
from coir.scene.store.row_arrays import Listing, RowArrays, changed, write_where

if TYPE_CHECKING:
    from coir.logic.objects.component import Component

Item = TypeVar("Item", bound=tuple[Any, ...])
Field = str | Column[Any]
"""A column, or the name of a column or of one of `Node.channels`."""


class _Snapshot(list[Any]):
    """The items that a loop iterates over. An item that leaves the query is set to None, and skipped."""

    @cached_property
    def _places(self) -> dict[Node, int]:
        return {item[0]: place for place, item in enumerate(self)}

    def blank(self, node: Node) -> None:
        if node in self._places:
            self[self._places[node]] = None


class Query(Group[Node], Generic[Item]):
    """A group that keeps itself up to date, in the order in which its nodes joined."""

    _store: NodeStore
    _members: dict[Node, Any]
    """Each node's row in the store."""

    def __init__(
        self,
        store: NodeStore,
        cells: Mapping[Column[Any], ColumnStorage],
        kinds: tuple[type[Component], ...],
        wanted: list[dict[Node, Component]],
        unwanted: list[dict[Node, Component]],
    ) -> None:
        super().__init__()
        self.kinds = kinds
        self._store, self._cells, self._wanted, self._unwanted = store, cells, wanted, unwanted
        self._columns = dict.fromkeys(column for kind in kinds for column in kind._columns)
        self._fields: dict[Field, Column[Any] | None] = {}
        self._items: dict[Node, Item] = {}
        self._snapshot: _Snapshot | None = None
        self._snapshots: list[ref[_Snapshot]] = []
        """The current snapshot, and any older one that a loop is still iterating over."""
        self._observers: list[dict[Node, None]] = []
        """For each observer, the nodes that may have joined or left."""
        for node in wanted[0]:
            self._refresh(node)

    def __repr__(self) -> str:
        return f"<Query of {', '.join(kind.__name__ for kind in self.kinds)}: {len(self)} nodes>"

    def items(self) -> Iterator[Item]:
        """Each node with its components, as in `for node, health, team in query.items()`.

        A node that leaves during the loop is skipped, and one that joins appears in the next loop.
        """
        if self._snapshot is None:
            self._snapshot = _Snapshot(self._items.values())
            self._snapshots.append(ref(self._snapshot, self._snapshots.remove))
        return filter(None, self._snapshot)

    def read(self, field: Field) -> NDArray[Any]:
        """A copy of one of the arrays that `edit` gives."""
        if column := self._column(field):
            return _per_member(self._cells[column].gather(self._list().picks))
        return getattr(self._arrays(), str(field))  # type: ignore[no-any-return]

    def move_along(self, velocity: Field, dt: float) -> None:
        """`move_by(read(velocity) * dt)` for a VECTOR column, without the copy."""
        column = self._column(velocity)
        if column is None or column.declaration.kind is not VECTOR:
            name = getattr(velocity, "name", velocity)
            raise BadValueError(f"{name!r} is not a column of vectors", "Use move_by() with an array.")
        if not abs(dt) <= LARGEST:
            raise BadValueError(f"dt cannot be {dt}", "Give the seconds to move for.")
        cells, listing = self._cells[column], self._list().in_row_order
        if cells.has_held_bad_number:
            across, up = self._list().without_bad(column.name, cells.gather(self._list().picks))
            self._shift(self._list(), across * dt, up * dt)
        else:
            across, up = cells.axes
            self._shift(listing, across[listing.picks] * dt, up[listing.picks] * dt)

    if TYPE_CHECKING:

        @contextmanager
        def edit(self) -> Iterator[QueryArrays]: ...

    def add(self, node: Node) -> NoReturn:
        raise UsageError("A query chooses its own members", "Add, pause or destroy a component.")

    remove = add

    def _arrays(self) -> QueryArrays:
        return QueryArrays(self)

    def _column(self, field: Field) -> Column[Any] | None:
        """The column that `field` names, or None if it names one of the node's own arrays."""
        if field not in self._fields:
            found: list[Any] = [column for column in self._columns if field in (column, column.name)]
            found += [None] * (field in Node.channels)
            if not found:
                name, names = getattr(field, "name", field), [column.name for column in self._columns]
                remedy = suggest(str(name), [*names, *Node.channels], "Declare it as a Column.")
                raise UnknownNameError(f"The query has no array named {name!r}", remedy)
            if len(found) > 1:
                owner = next(kind for kind in self.kinds if found[0] in kind._columns)
                remedy = f"Rename one, or give the column itself, as in rows[{owner.__name__}.{field}]."
                raise UsageError(f"The query has {len(found)} arrays named {field!r}", remedy)
            self._fields[field] = found[0]
        return self._fields[field]

    def _match(self, node: Node) -> Any:
        """The node with its components, paused or not, or None if it does not match the query."""
        if not node.alive:
            return None
        item: list[object] = [node]
        for members in self._wanted:
            if node not in members:
                return None
            item.append(members[node])
        for members in self._unwanted:
            if node in members:
                return None
        return tuple(item)

    def _refresh(self, node: Node) -> None:
        item, before = self._match(node), self._items.get(node)
        if item is None and before is None and not self._observers:
            return
        for dirty in self._observers:
            dirty[node] = None
        for component in item[1:] if item else ():
            if component.suspended:
                item = None
        if before == item:
            return
        self._listed = self._snapshot = None
        if before:
            del self._members[node], self._items[node]
            if self._snapshots:
                self._blank_in_snapshots(node)
        if item:
            allow_array_writes(node)
            self._members[node], self._items[node] = row_of(node), item

    def _blank_in_snapshots(self, node: Node) -> None:
        for reference in tuple(self._snapshots):
            if snapshot := reference():
                snapshot.blank(node)

    def _list(self) -> Listing[Node]:
        if self._listed is None:
            members = self._members
            self._listed = Listing(list(members), np.fromiter(members.values(), np.intp, len(members)))
        return self._listed


class QueryArrays(RowArrays[Node]):
    """Also has each column of the query's components, as `rows.speed` or `rows[Walker.speed]`."""

    _query: Query[Any]
    _fields: dict[Column[Any], tuple[NDArray[Any], NDArray[Any], int]]
    """For each column: the values to edit, a copy of the original values, and `removals` at that time."""

    def __init__(self, query: Query[Any]) -> None:
        super().__init__(query._store, query._list())
        vars(self).update(_query=query, _fields={})

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except UnknownNameError as error:
            raise AttributeError(str(error)) from None

    def __getitem__(self, field: Field) -> Any:
        if (column := self._query._column(field)) is None:
            return super().__getattr__(str(field))
        if column not in self._fields:
            cells = self._query._cells[column]
            values = cells.gather(self._listing.picks)
            self._fields[column] = values, values.copy(), cells.removals
        return _per_member(self._fields[column][0])

    def __setitem__(self, field: Field, value: Any) -> None:
        if isinstance(field, str):
            setattr(self, field, value)
        else:
            self[field][...] = value

    def _write_back(self) -> None:
        super()._write_back()
        for column, (values, original, removals) in self._fields.items():
            cells, wanted = self._query._cells[column], changed(original, values)
            if not wanted.any():
                continue
            if cells.removals != removals:  # A node may have a new component, with values of its own.
                wanted &= cells.kept_since(removals, self._listing.picks)
            low, high = column.declaration.minimum, column.declaration.maximum
            kept = values if low is None and high is None else np.clip(values, low, high)
            for axis, part, where in zip(cells.axes, kept, wanted, strict=True):
                write_where(where, axis, self._listing.picks, part)
            if not all_usable(kept):
                cells.has_held_bad_number = True
                self._listing.report_bad(column.name, kept)


def _per_member(axes: NDArray[Any]) -> NDArray[Any]:
    return axes.T if len(axes) > 1 else axes[0]
