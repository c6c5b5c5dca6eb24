"""Keeps a bounds cache true to the store's change log, and decides when building a new one pays."""

import numpy as np

from coir.render import columns as c
from coir.render.meshes import Meshes
from coir.render.table import BLOCK, ChangeReader, Changes, flags_of
from coir.scene.spatial.bounds_cache import BoundsCache
from coir.scene.store.node_store import Flags, NodeStore

_FEWEST = 512
"""A new cache is built only once this many nodes have come to rest."""
_LEAST_SHARE = 1 / 8
"""Those nodes must also be this share of all nodes."""
_LONGEST_PERIOD = 128
"""In frames. A block is at rest once a period has passed with no change. The first periods double from 1."""
_BOUNDS_COLUMNS = [c.POSE, c.STRETCH, c.BOX, c.LOOK, c.ORDER]


class BoundsTracker:
    """It builds no cache until a search asks for one, and starts again whenever the store grows."""

    def __init__(self, store: NodeStore, meshes: Meshes) -> None:
        self._store, self._meshes = store, meshes
        self._changes = ChangeReader()
        self._reset()

    def _reset(self) -> None:
        self.cache: BoundsCache | None = None
        self._capacity, self._frames = self._store.capacity, 0
        self._this_period: Flags = np.ones(self._capacity // BLOCK, np.bool_)
        """By block, whether a column that bounds depend on was written in that time."""
        self._last_period, self._since_cached = self._this_period.copy(), self._this_period.copy()
        self._last_read: Changes = b""
        self._periods_to_decide = 1
        """Culling is reconsidered at the end of a period with changes, and of the period after it."""
        self._is_due: bool | None = False
        """None until it has been decided in this period."""

    def for_touch(self) -> BoundsCache | None:
        """A cache that is true to the nodes as they are now, even between two frames."""
        self._read_changes()
        if self.is_due():
            self.renew()
        return self.cache

    def count_frame(self) -> bool:
        """Brings `cache` up to date. Returns whether it is time to decide whether culling pays."""
        if self.cache or self._store.capacity != self._capacity:
            self._read_changes()
        frames = self._frames = self._frames + 1
        if frames % _LONGEST_PERIOD and frames.bit_count() != 1:
            return False
        self._read_changes()
        self._periods_to_decide -= 1
        self._last_period, self._this_period = self._this_period, np.zeros_like(self._this_period)
        self._last_read, self._is_due = b"", None
        return self._periods_to_decide >= 0

    def is_due(self) -> bool:
        """Whether a new cache would be much better than the last. This is decided once in a period."""
        if self._is_due is None:
            settled = self._since_cached > (self._last_period | self._this_period)
            alive = self._store.channels[c.ARRIVAL].reshape(-1, BLOCK) > 0
            least = max(_FEWEST, np.count_nonzero(alive) * _LEAST_SHARE)
            self._is_due = bool(np.count_nonzero(alive[settled]) >= least)
        return self._is_due

    def renew(self) -> None:
        self._read_changes()
        self.cache = BoundsCache(self._store, self._meshes)
        self._since_cached[:] = False
        self._last_read, self._is_due = b"", False

    def _read_changes(self) -> None:
        if self._store.capacity != self._capacity:
            self._reset()
        changes = self._changes.take(self._store.table)
        if changes and changes != self._last_read:  # Most frames change the same blocks as the last one.
            self._last_read, self._periods_to_decide = changes, 2
            blocks = flags_of(changes).reshape(c.COLUMNS, -1)[_BOUNDS_COLUMNS].any(axis=0)
            self._this_period |= blocks
            self._since_cached |= blocks
            if self.cache:
                self.cache.mark_dirty(self._since_cached)
