"""Leaves out of the draw list the still nodes that lie far off screen."""

import numpy as np

from coir.render import columns as c
from coir.render.draw_list import DrawList
from coir.render.meshes import Meshes
from coir.render.overhang import FRINGE
from coir.render.table import TrackedArray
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
    """Whether culling pays is judged at the end of each of the surveyor's periods."""

    def __init__(self, store: NodeStore, meshes: Meshes) -> None:
        self.surveyor = BoundsTracker(store, meshes)
        self._store, self._meshes = store, meshes
        self._is_culling = False
        self._kept: Flags = np.ones(store.capacity, np.bool_)
        self._areas: dict[int, View | None] = {}
        """By the row of each space, the part of it whose nodes are kept."""
        self._survey: BoundsCache | None = None
        self._loosenings = 0
        """The survey that `_kept` came from, and its count then."""
        self._mesh_table: TrackedArray | None = None
        self._whole = self._culled = DrawList()

    def culled(self, whole: DrawList, viewport: Viewport) -> DrawList:
        """A list that paints the same picture. It is the same object for as long as it can be."""
        judging = self.surveyor.count_frame()
        if judging and self.surveyor.is_due() and self._seems_spread(whole, viewport):
            self.surveyor.renew()
        if not (judging or self._is_culling) or (survey := self.surveyor.latest()) is None:
            return whole
        table = self._meshes.table
        saw_all_marks = self._is_culling and table is self._mesh_table
        if not saw_all_marks or 1 in table.changed:
            self._mesh_table = table
            survey.follow_meshes(only_marked=saw_all_marks)
        if judging or survey is not self._survey or not self._areas_cover(viewport):
            slack = FRINGE + max(viewport.pixels) * _SLACK
            self._areas = {space: view_from(self._store, space, viewport, slack) for space in survey.spaces()}
            self._keep(survey.maybe_in(self._areas), whole, survey)
        elif survey.loosenings != self._loosenings or whole is not self._whole:
            self._keep(self._kept | survey.loose, whole, survey)
        self._survey, self._loosenings = survey, survey.loosenings
        self._is_culling = self._culled is not whole
        return self._culled

    def _seems_spread(self, whole: DrawList, viewport: Viewport) -> bool:
        """Whether most of a sample is off screen. A scene that fits the screen is spared a survey."""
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

    def _keep(self, kept: Flags, whole: DrawList, survey: BoundsCache) -> None:
        if whole is self._whole and survey is self._survey and np.array_equal(kept, self._kept):
            return
        self._kept, self._whole = kept, whole
        drawn = kept.take(rows := whole.instances[:, 0])
        if survey.has_blends and not drawn.all():
            # The highest blend mode picks a software driver's program, and programs round differently.
            drawn[np.where(drawn, -1, self._store.channels[c.BLEND][rows]).argmax()] = True
        self._culled = whole.only(drawn) if np.count_nonzero(drawn) < len(drawn) * _MOST_KEPT else whole
