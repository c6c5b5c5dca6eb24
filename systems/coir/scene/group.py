"""Bulk work on many nodes at once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar
from weakref import ref

import numpy as np
from numpy.typing import ArrayLike

from coir.core.bad_numbers import all_usable, usable_each
from coir.core.errors import BadValueError, UsageError
from coir.core.kinds import Vector
from coir.core.lifetime import Handle, owned_by
from coir.render import columns as c
from coir.scene.checks import checked_amount, checked_point, checked_rect, has_bad_number
from coir.scene.nodes.node import Node
from coir.scene.spatial.neighbours import near_pairs, touching_pairs
from coir.scene.store import transform
from coir.scene.store.node_store import NodeStore, Rows
from coir.scene.store.row_arrays import Listing, RowArrays
from coir.scene.store.transform import Floats

N = TypeVar("N", bound=Node)
M = TypeVar("M", bound=Node)


class _Membership(Handle):
    """Refers to its group weakly, so that the members do not keep a temporary group alive."""

    __slots__ = ("_group", "_node")

    def __init__(self, group: Group[N], node: N) -> None:
        for handle in list(owned_by(node)):
            if isinstance(handle, _Membership) and handle._group() is None:
                handle.cancel()
        self._group: ref[Group[Any]] = ref(group)
        self._node = node
        group._members[node] = self
        group._listed = None
        super().__init__(node)

    def _release(self) -> None:
        if (group := self._group()) is not None:
            del group._members[self._node]
            group._listed = None


class Group(Generic[N]):
    """An ordered set of nodes, which a destroyed node leaves. Queries are in world units, hidden or not."""

    def __init__(self, nodes: Iterable[N] = ()) -> None:
        self._members: dict[N, _Membership] = {}
        self._listed: Listing[N] | None = None
        self._store: NodeStore | None = None
        for node in nodes:
            self.add(node)

    def add(self, node: N) -> N:
        if not isinstance(node, Node):
            raise BadValueError(f"{node!r} cannot join a group", "Give a node.")
        if self._members and node._store is not self._store:
            raise UsageError("A group cannot hold nodes of two engines", "Make one group for each.")
        self._store = node._store
        if node not in self._members:
            node._enter_bulk()
            _Membership(self, node)
        return node

    def remove(self, node: N) -> None:
        """Takes the node out of the group, if it is a member. The node is not destroyed."""
        if node in self._members:
            self._members[node].cancel()

    def destroy_all(self) -> None:
        for node in self:
            node.destroy()

    def __len__(self) -> int:
        return len(self._members)

    def __contains__(self, node: object) -> bool:
        return node in self._members

    def __getitem__(self, index: int) -> N:
        return self._list().nodes[index]

    def __iter__(self) -> Iterator[N]:
        """Skips a node that leaves during the iteration, and does not include one that joins."""
        return (node for node in self._list().nodes if node in self._members)

    @contextmanager
    def edit(self) -> Iterator[RowArrays[N]]:
        """Gives the members' properties as arrays. Writes back what the block changed, if it succeeds."""
        arrays = self._arrays()
        yield arrays
        arrays._write_back()

    def move_by(self, offset: ArrayLike) -> None:
        """One offset for all, or one for each. A member whose offset is a bad number stays where it is."""
        listing, given = self._list(), np.asarray(offset)
        offsets = np.broadcast_to(given, (len(self), 2)).T
        self._shift(listing, *(offsets if all_usable(given) else listing.without_bad("offset", offsets)))

    def nearest(self, point: Vector, within: float = np.inf) -> N | None:
        distances = self._distances(point)
        found = np.flatnonzero(distances <= within)
        return self[found[distances[found].argmin()]] if len(found) else None

    def within(self, point: Vector, radius: float) -> list[N]:
        """The members whose position is that near, nearest first."""
        distances = self._distances(point)
        found = np.flatnonzero(distances <= radius)
        return self._at(found[distances[found].argsort(kind="stable")])

    def overlapping(self, area: Node | tuple[float, float, float, float]) -> list[N]:
        """The members whose `world_bounds` overlap a rectangle or another node's. Touching is not enough."""
        rect = area.world_bounds if isinstance(area, Node) else area
        if has_bad_number(rect):
            return []
        x, y, width, height = checked_rect("area", rect)
        left, bottom, right, top = self._bounds()
        found = np.flatnonzero((left < x + width) & (right > x) & (bottom < y + height) & (top > y))
        return [node for node in self._at(found) if node is not area]

    def collisions(self, other: Group[M], *, distance: float | None = None) -> Iterator[tuple[N, M]]:
        """Pairs whose bounds overlap or, given `distance`, whose positions are nearer than that.

        A pair is skipped if either has left its group by its turn, so a bullet that is destroyed hits once.
        """
        mine, theirs = self.collision_indices(other, distance=distance)
        pairs = zip(self._at(mine), other._at(theirs), strict=True)
        return ((a, b) for a, b in pairs if a in self._members and b in other._members and a is not b)

    def collision_indices(self, other: Group[M], *, distance: float | None = None) -> tuple[Rows, Rows]:
        """The same pairs as places in the two groups, which index the arrays of `edit`."""
        if distance is None:
            mine, theirs = touching_pairs(self._bounds(), other._bounds())
        else:
            distance = checked_amount("distance", distance)
            mine, theirs = near_pairs(self._positions(), other._positions(), distance)
        if other is self:
            mine, theirs = mine[mine < theirs], theirs[mine < theirs]
        return mine, theirs

    def _shift(self, listing: Listing[N], across: Floats, up: Floats) -> None:
        if store := self._store:
            store.channels[c.X][listing.picks] += across
            store.channels[c.Y][listing.picks] += up
            store.marks[c.POSE][listing.blocks] = 1

    def _arrays(self) -> RowArrays[N]:
        return RowArrays(self._store, self._list())

    def _list(self) -> Listing[N]:
        if self._listed is None:
            self._listed = Listing.of(self._members)
        return self._listed

    def _at(self, indices: Rows) -> list[N]:
        nodes = self._list().nodes
        return [nodes[index] for index in indices.tolist()]

    def _positions(self) -> Floats:
        if not self._store:
            return np.zeros((2, 0))
        return _nan_if_bad(np.array(transform.world_positions(self._store, self._list().rows)))

    def _bounds(self) -> Floats:
        if not self._store:
            return np.zeros((4, 0))
        return _nan_if_bad(transform.world_bounds(self._store, self._list().rows))

    def _distances(self, point: Vector) -> Floats:
        if has_bad_number(point):
            return np.full(len(self), np.nan)
        (x, y), (point_x, point_y) = self._positions(), checked_point("point", point)
        squares: Floats = (x - point_x) ** 2 + (y - point_y) ** 2
        return np.sqrt(squares)


def _nan_if_bad(places: Floats) -> Floats:
    """Fills the column of each member that has a bad number with NaN.

    NaN fails every comparison, so no query finds such a member.
    """
    return places if all_usable(places) else np.where(usable_each(places).all(axis=0), places, np.nan)
