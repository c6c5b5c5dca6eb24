"""Watches which nodes change, and decides when a survey of them pays."""

import numpy as np
from numpy.typing import NDArray

from coir.render import columns as c
from coir.render.meshes import Meshes
from coir.render.table import BLOCK
from coir.scene.spatial.bounds_cache import BoundsCache
from coir.scene.store.node_store import Flags, NodeStore

_FEWEST = 512
"""A survey waits until this many nodes have come to rest..."""
_LEAST_SHARE = 1 / 8
"""...and this share of them all."""
_LONGEST_PERIOD = 128
"""Frames. A block is at rest when a period has passed without a mark. The first periods double from 1."""
_PLACING = [c.POSE, c.STRETCH, c.BOX, c.LOOK, c.ORDER]


class BoundsTracker:
    """It lasts as long as the store's table. Nothing is surveyed until a search asks."""

    def __init__(self, store: NodeStore, meshes: Meshes) -> None:
        self.table = store.table
        self._store, self._meshes = store, meshes
        self._survey: BoundsCache | None = None
        self._this_period, self._last_period, self._since_survey = np.ones((3, *store.marks.shape), np.uint8)
        """The store's marks, gathered over those times."""
        self._noted = bytearray()
        """The marks that were last added to them."""
        self._frames = 0
        self._has_news = False
        """Whether marks have been noted that the survey has yet to be told of."""
        self._is_due: bool | None = False
        """None until it has been judged in this period."""

    def survey_for_touch(self) -> BoundsCache | None:
        """True to the nodes as they are now, between two pictures."""
        self._note_marks()
        if self.is_due():
            self.renew()
        return self.latest()

    def count_frame(self) -> bool:
        """Call this before the renderer takes the marks. Returns whether a period with changes is over."""
        frames = self._frames = self._frames + 1
        period_ends = frames % _LONGEST_PERIOD == 0 or frames.bit_count() == 1
        if period_ends or self._survey:  # Until there is one to keep true, a frame stands for its period.
            self._note_marks()
        if not period_ends:
            return False
        has_changed = bool(self._last_period.any() or self._this_period.any())
        self._last_period, self._this_period = self._this_period, np.zeros_like(self._this_period)
        self._noted, self._is_due = bytearray(), None
        return has_changed

    def is_due(self) -> bool:
        """Whether a new survey would be much better than the last. It is judged once in a period."""
        if self._is_due is None:
            settled = _placing(self._since_survey) > _placing(self._last_period | self._this_period)
            alive = self._store.channels[c.ARRIVAL].reshape(-1, BLOCK) > 0
            least = max(_FEWEST, np.count_nonzero(alive) * _LEAST_SHARE)
            self._is_due = bool(np.count_nonzero(alive[settled]) >= least)
        return self._is_due

    def renew(self) -> None:
        self._survey = BoundsCache(self._store, self._meshes)
        self._since_survey[:] = 0
        self._noted, self._is_due = bytearray(), False

    def latest(self) -> BoundsCache | None:
        """The last survey, in which every node that was noted to change since is loose."""
        if self._has_news and self._survey:
            self._has_news = False
            self._survey.loosen(_placing(self._since_survey))
        return self._survey

    def _note_marks(self) -> None:
        if self.table.changed != self._noted:  # Most frames mark the very blocks that the last one did.
            self._noted[:] = self.table.changed
            self._this_period |= self._store.marks
            self._since_survey |= self._store.marks
            self._has_news = True


def _placing(marks: NDArray[np.uint8]) -> Flags:
    """By block, whether a column that bounds depend on is marked."""
    return marks[_PLACING].max(axis=0) != 0  # type: ignore[no-any-return]
