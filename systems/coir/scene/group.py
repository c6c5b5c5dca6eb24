"""Bulk work on many nodes at once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from coir.core.errors import UsageError
from coir.core.kinds import Vector
from coir.core.lifetime import Handle
from coir.scene import transform
from coir.scene.neighbours import touching_pairs
from coir.scene.node import Node
from coir.scene.rows import RowArrays
from coir.scene.store import NodeStore, Rows
from coir.scene.transform import Floats

N = TypeVar("N", bound=Node)
M = TypeVar("M", bound=Node)


class _Membership(Handle):
    __slots__ = ("_group", "_node")

    def __init__(self, group: Group[N], node: N) -> None:
        self._group, self._node = group, node
        group._members[node] = self
        group._listed = None
        super().__init__(node)

    def _release(self) -> None:
        del self._group._members[self._node]
        self._group._listed = None


class Group(Generic[N]):
    """An ordered set of nodes, which a destroyed node leaves. Queries are in world units, hidden or not."""

    def __init__(self, nodes: Iterable[N] = ()) -> None:
        self._members: dict[N, _Membership] = {}
        self._listed: tuple[list[N], Rows] | None = None
        self._store: NodeStore | None = None
        for node in nodes:
            self.add(node)

    def add(self, node: N) -> N:
        if self._members and node._store is not self._store:
            raise UsageError("A group cannot hold nodes of two engines", "Make one group for each.")
        self._store = node._store
        if node not in self._members:
            _Membership(self, node)
        return node

    def remove(self, node: N) -> None:
        """Takes the node out, if it is in. It lives on."""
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
        return self._list()[0][index]

    def __iter__(self) -> Iterator[N]:
        """A node that leaves on the way is skipped, and one that joins waits for the next time."""
        return (node for node in self._list()[0] if node in self._members)

    @contextmanager
    def edit(self) -> Iterator[RowArrays[N]]:
        """Gives the members' properties as arrays, and writes them back unless the block raises."""
        arrays = RowArrays(self._store, *self._list())
        yield arrays
        arrays._write_back()

    def move_by(self, offset: ArrayLike) -> None:
        """One offset for all, or one for each."""
        with self.edit() as rows:
            rows.position += offset

    def nearest(self, point: Vector, within: float = np.inf) -> N | None:
        distances = self._distances(point)
        index = int(distances.argmin()) if len(distances) else None
        return self[index] if index is not None and distances[index] <= within else None

    def within(self, point: Vector, radius: float) -> list[N]:
        """The members whose position is that near, nearest first."""
        distances = self._distances(point)
        found = np.flatnonzero(distances <= radius)
        return self._at(found[distances[found].argsort(kind="stable")])

    def overlapping(self, area: Node | tuple[float, float, float, float]) -> list[N]:
        """The members whose `world_bounds` overlap a rectangle or another node's. Touching is not enough."""
        x, y, width, height = area.world_bounds if isinstance(area, Node) else area
        left, bottom, right, top = self._bounds()
        found = np.flatnonzero((left < x + width) & (right > x) & (bottom < y + height) & (top > y))
        return [node for node in self._at(found) if node is not area]

    def collisions(self, other: Group[M], *, distance: float | None = None) -> Iterator[tuple[N, M]]:
        """Pairs whose bounds overlap or, given `distance`, whose positions are nearer than that.

        A pair is skipped if either has left its group by its turn, so a bullet that is destroyed hits once.
        """
        if distance is None:
            mine, theirs = touching_pairs(self._bounds(), other._bounds())
        else:
            here, there = self._positions(), other._positions()
            mine, theirs = touching_pairs(
                np.vstack((here - distance, here + distance)), np.vstack((there, there))
            )
            near = np.hypot(*(here[:, mine] - there[:, theirs])) < distance
            mine, theirs = mine[near], theirs[near]
        if other is self:
            mine, theirs = mine[mine < theirs], theirs[mine < theirs]
        pairs = zip(self._at(mine), other._at(theirs), strict=True)
        return ((a, b) for a, b in pairs if a in self._members and b in other._members and a is not b)

    def _list(self) -> tuple[list[N], Rows]:
        if self._listed is None:
            self._listed = list(self._members), np.array([node._row for node in self._members], np.intp)
        return self._listed

    def _at(self, indices: Rows) -> list[N]:
        nodes = self._list()[0]
        return [nodes[index] for index in indices.tolist()]

    def _positions(self) -> Floats:
        return np.array(transform.world_positions(self._store, self._list()[1]) if self._store else [[], []])

    def _bounds(self) -> Floats:
        return transform.world_bounds(self._store, self._list()[1]) if self._store else np.zeros((4, 0))

    def _distances(self, point: Vector) -> Floats:
        x, y = self._positions()
        squares: Floats = (x - point[0]) ** 2 + (y - point[1]) ** 2
        return np.sqrt(squares)
