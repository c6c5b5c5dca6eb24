"""Leaves out of the draw list the nodes that are at rest far off screen."""

import numpy as np

from coir.render import columns as c
from coir.render.draw_list import DrawList
from coir.render.meshes import Meshes
from coir.render.overhang import FRINGE
from coir.render.table import ChangeReader
from coir.render.viewport import Viewport
from coir.scene.spatial.bounds_cache import BoundsCache
from coir.scene.spatial.bounds_tracker import BoundsTracker
from coir.scene.spatial.view import View, view_from
from coir.scene.store.node_store import Flags, NodeStore
from coir.scene.store.transform import to_world

_SLACK = 1 / 4
"""The share of its size that a view can move by before the nodes in it are picked again."""
_MOST_KEPT = 3 / 4
"""Culling that would keep more of the list than this is not worth its cost in each frame."""
_SAMPLE = 32
"""This many nodes are enough to tell whether most lie off screen."""


class Culler:
    """It decides whether culling pays at the end of each of the bounds tracker's periods."""

    def __init__(self, store: NodeStore, meshes: Meshes) -> None:
        self.bounds = BoundsTracker(store, meshes)
        self._store, self._meshes = store, meshes
        self._is_culling = False
        self._kept: Flags = np.ones(store.capacity, np.bool_)
        self._areas: dict[int, View | None] = {}
        """By the row of each space, the part of it whose nodes are kept."""
        self._cache: BoundsCache | None = None
        self._version = 0
        """The cache that `_kept` came from, and its version then."""
        self._mesh_changes = ChangeReader()
        self._whole = self._culled = DrawList()

    def culled(self, whole: DrawList, viewport: Viewport) -> DrawList:
        """A shorter list that paints the same picture. The same object is returned while it stays valid."""
        deciding = self.bounds.count_frame()
        if deciding and self.bounds.is_due() and self._seems_spread(whole, viewport):
            self.bounds.renew()
        if not (deciding or self._is_culling) or (cache := self.bounds.cache) is None:
            return whole
        if changes := self._mesh_changes.take(self._meshes.table):
            cache.follow_meshes(changes)
        if deciding or cache is not self._cache or not self._areas_cover(viewport):
            slack = FRINGE + max(viewport.pixels) * _SLACK
            self._areas = {space: view_from(self._store, space, viewport, slack) for space in cache.spaces()}
            self._keep(cache.maybe_in(self._areas), whole, cache)
        elif cache.version != self._version or whole is not self._whole:
            self._keep(self._kept | cache.dirty, whole, cache)
        self._cache, self._version = cache, cache.version
        self._is_culling = self._culled is not whole
        return self._culled

    def _seems_spread(self, whole: DrawList, viewport: Viewport) -> bool:
        """Whether most of a sample is off screen. A scene that fits the screen needs no bounds cache."""
        rows = whole.instances[:: len(whole.instances) // _SAMPLE + 1, 0].astype(np.intp)
        with np.errstate(all="ignore"):
            x, y = to_world(self._store, rows, *np.zeros((2, len(rows))), screen=True)
        return sum(map(viewport.visible.contains, zip(x.tolist(), y.tolist(), strict=True))) < len(rows) / 2

    def _areas_cover(self, viewport: Viewport) -> bool:
        for space, area in self._areas.items():
            view = view_from(self._store, space, viewport, FRINGE)
            if view and area:
                if view[0] < area[0] or view[1] < area[1] or view[2] > area[2] or view[3] > area[3]:
                    return False
            elif view or area:  # It has been hidden, shown or destroyed.
                return False
        return True

    def _keep(self, kept: Flags, whole: DrawList, cache: BoundsCache) -> None:
        if whole is self._whole and cache is self._cache and np.array_equal(kept, self._kept):
            return
        self._kept, self._whole = kept, whole
        drawn = kept.take(rows := whole.instances[:, 0])
        if cache.has_blends and not drawn.all():
            # The highest blend mode picks a software driver's program, and programs round differently.
            drawn[np.where(drawn, -1, self._store.channels[c.BLEND][rows]).argmax()] = True
        self._culled = whole.only(drawn) if np.count_nonzero(drawn) < len(drawn) * _MOST_KEPT else whole
