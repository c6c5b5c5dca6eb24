"""Caches the bounds of every node, so that culling and hit tests need not compute them for nodes at rest.

A node that holds much of the tree, such as a camera, is a space. Each node's bounds are kept in the nearest
space above it, so moving a space spoils no bounds. A node is dirty once it may have left its bounds.
"""

from collections.abc import Mapping

import numpy as np

from coir.render import columns as c
from coir.render.meshes import QUAD_WIDTH, Meshes
from coir.render.overhang import overhangs
from coir.render.table import BLOCK, Changes, flags_of
from coir.scene.order.flatten import instances_of
from coir.scene.spatial.view import View
from coir.scene.store.node_store import TOP, Flags, NodeStore, Rows, rows_of_blocks
from coir.scene.store.transform import Floats, to_parent

_SMALLEST_SPACE = 128
"""Each space adds to the cost of a search, which fewer nodes than this do not repay."""
_SPACE_SHARE = 1 / 16
"""A space also holds at least this share of all nodes."""
_ROUNDING = 1e-6
"""The share of a number that 32-bit sums can lose, in the shader and here."""


class BoundsCache:
    def __init__(self, store: NodeStore, meshes: Meshes) -> None:
        alive = store.channels[c.ARRIVAL] > 0
        parents = (store.channels[c.PARENT] * alive).astype(np.intp)
        is_space = _subtree_sizes(parents, alive) >= max(_SMALLEST_SPACE, int(alive.sum()) * _SPACE_SHARE)
        is_space[TOP] = True
        spaces, self._hops = _climb(parents, is_space)
        self._has_parents = np.zeros(store.capacity // BLOCK, np.bool_)
        """By block: whether it holds a parent that is no space, and so moves its children's bounds."""
        self._has_parents[parents[~is_space[parents]] // BLOCK] = True
        self.has_blends = bool(store.channels[c.BLEND].any())
        """Whether any node had a blend mode other than "normal"."""
        self._store, self._meshes = store, meshes
        with np.errstate(all="ignore"):
            bounds = _bounds(store, self._hops, self._measure_meshes(store, alive))
        self.dirty: Flags = np.ones(store.capacity, np.bool_)
        self.version = 0
        """Counts the changes to `dirty`."""
        self._dirty_blocks = np.zeros_like(self._has_parents)
        self._buckets: dict[int, tuple[Rows, Floats]] = {}
        """By the row of each space, its nodes and their bounds. Nodes that are in none stay dirty."""
        for space in np.flatnonzero(np.bincount(spaces[alive]) >= _SMALLEST_SPACE).tolist():
            [rows] = ((spaces == space) & alive).nonzero()
            self._buckets[space] = rows, bounds.take(rows, axis=1)
            self.dirty[rows] = False

    def spaces(self) -> list[int]:
        """The rows of the spaces that are still in the tree. The nodes of the others are dead or dirty."""
        return list(filter(self._store.is_in_tree, self._buckets))

    def maybe_in(self, views: Mapping[int, View | None]) -> Flags:
        """Flags every row that could meet the view of its space. A view of None includes every row."""
        flags = self.dirty.copy()
        for space, view in views.items():
            rows, bounds = self._buckets[space]
            if view:
                left, bottom, right, top = view
                with np.errstate(over="ignore"):
                    apart = bounds > np.array((right, top, -left, -bottom), np.float32)[:, None]
                rows = rows[~(apart[0] | apart[1] | apart[2] | apart[3])]
            flags[rows] = True
        return flags

    def mark_dirty(self, blocks: Flags) -> None:
        """Marks as dirty the nodes in these blocks, and the descendants whose bounds move with them."""
        [fresh] = (blocks > self._dirty_blocks).nonzero()
        if not len(fresh):
            return
        self.version += 1
        self._dirty_blocks[fresh] = self.dirty.reshape(-1, BLOCK)[fresh] = True
        if self._has_parents[fresh].any():
            for rows, above in self._hops:
                self.dirty[rows[self.dirty[above]]] = True

    def follow_meshes(self, changes: Changes) -> None:
        """Marks as dirty the nodes whose quads have been rewritten. `changes` are the mesh table's."""
        table, blocks = self._meshes.table, self._mesh_blocks
        [picks] = flags_of(changes)[blocks].nonzero()
        if not len(picks):
            return
        now = table.values.reshape(-1, BLOCK, QUAD_WIDTH)[blocks[picks]]
        rewritten = (now != self._quads[picks]).any(axis=2) & self._is_watched[picks]
        if rewritten.any():
            quads = rows_of_blocks(blocks[picks])[rewritten]
            self._is_watched[picks] &= ~rewritten
            # A node is dirty if one of those lies between the two ends of its mesh.
            self.dirty |= quads.searchsorted(self._mesh_starts) < quads.searchsorted(self._mesh_stops)
            self.version += 1

    def _measure_meshes(self, store: NodeStore, alive: Flags) -> Floats:
        """How far each row's quads reach outside its box. Keeps a copy of the quads, to detect rewrites."""
        counts = (store.channels[c.QUADS] * alive).astype(np.intp)
        self._mesh_starts = store.channels[c.MESH].astype(np.intp)
        self._mesh_stops = self._mesh_starts + counts
        rows, numbers = instances_of(np.arange(store.capacity), counts).T
        quads, values = self._mesh_starts[rows] + numbers, self._meshes.table.values
        [used] = np.bincount(quads).nonzero()
        overhang = np.full(len(values), np.inf)
        overhang[used] = overhangs(values[used])
        is_watched = np.isfinite(overhang).reshape(-1, BLOCK)  # Infinite bounds need no watching.
        blocks = self._mesh_blocks = np.flatnonzero(is_watched.any(axis=1))
        self._is_watched, self._quads = is_watched[blocks], values.reshape(-1, BLOCK, QUAD_WIDTH)[blocks]
        furthest = np.zeros(store.capacity)
        np.maximum.at(furthest, rows, overhang[quads])
        return furthest


# The next two functions use pointer jumping: the stride doubles at each step, so a deep tree takes few.


def _subtree_sizes(parents: Rows, alive: Flags) -> Floats:
    """Each row's count of nodes, itself included. TOP's comes out too large."""
    sizes = alive.astype(np.float64)
    while parents.any():
        sizes += np.bincount(parents, sizes, len(sizes))
        parents = parents[parents]
    return sizes


def _climb(parents: Rows, is_space: Flags) -> tuple[Rows, list[tuple[Rows, Rows]]]:
    """Each row's space. Also the hops that lead there, each as rows and the ancestors that they reach."""
    reached, hops = parents.copy(), []
    while len(rows := np.flatnonzero(~is_space[reached])):
        hops.append((rows, above := reached[rows]))
        reached[rows] = reached[above]
    return reached, hops


def _bounds(store: NodeStore, hops: list[tuple[Rows, Rows]], overhang: Floats) -> Floats:
    """Each row's left, bottom, -right and -top in its space, so that one comparison tests them all."""
    channels = store.channels
    turn = 0.0, 0.0, channels[c.ROTATION], channels[c.SCALE_X], channels[c.SCALE_Y]
    frames = np.empty((3, 2, store.capacity))  # The x and y of two axes and an origin.
    frames[:2, 0], frames[:2, 1] = to_parent(turn, np.array([[1], [0]]), np.array([[0], [1]]), np)
    frames[2] = channels[c.X], channels[c.Y]
    for rows, above in hops:
        inner, (across, up, origin) = frames.take(rows, axis=2), frames.take(above, axis=2)
        outer = inner[:, :1] * across + inner[:, 1:] * up
        outer[2] += origin
        frames[..., rows] = outer
    middle, reach = frames[2], np.zeros((2, store.capacity))
    for axis, side, anchor in (frames[0], c.WIDTH, c.ANCHOR_X), (frames[1], c.HEIGHT, c.ANCHOR_Y):
        length = np.maximum(channels[side], 0)
        middle += axis * (length * (0.5 - channels[anchor]))
        reach += np.abs(axis) * (length / 2 + overhang)
    reach += (reach + np.abs(middle)) * _ROUNDING
    return np.concatenate((middle - reach, -middle - reach), dtype=np.float32)
