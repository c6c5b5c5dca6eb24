"""The arrays that `Group.edit` hands out."""

from typing import Any, Generic, TypeVar

import numpy as np

from coir.core.errors import suggest
from coir.render.table import BLOCK
from coir.scene.node import Node
from coir.scene.store import NodeStore, Rows
from coir.scene.transform import Floats

N = TypeVar("N", bound=Node)


class RowArrays(Generic[N]):
    """One row per member, in the order of `nodes`, for each name in `Node.channels`.

    `position`, `scale`, `size` and `anchor` have two columns and `color` three. The arrays are copies.
    """

    nodes: list[N]
    _store: NodeStore | None
    _rows: Rows
    _columns: dict[int, Floats]
    _touched: dict[int, None]

    def __init__(self, store: NodeStore | None, nodes: list[N], rows: Rows) -> None:
        vars(self).update(nodes=nodes.copy(), _store=store, _rows=rows, _columns={}, _touched={})

    def __len__(self) -> int:
        return len(self._rows)

    def __getattr__(self, name: str) -> Any:
        if name not in Node.channels:
            raise AttributeError(f"A group has no array named {name!r}. {suggest(name, Node.channels)}")
        channels = Node.channels[name]
        column, first = divmod(channels[0], 4)
        if column not in self._columns:
            store = self._store
            self._columns[column] = store.columns[column].take(self._rows, 0) if store else np.zeros((0, 4))
        self._touched.update(dict.fromkeys(channels))
        return self._columns[column][:, slice(first, first + len(channels)) if len(channels) > 1 else first]

    def __setattr__(self, name: str, value: Any) -> None:
        one_for_both_axes = name == "scale" and np.ndim(value) == 1 and not isinstance(value, tuple)
        getattr(self, name)[...] = np.asarray(value)[:, None] if one_for_both_axes else value

    def _write_back(self) -> None:
        if (store := self._store) is None:
            return
        for channel in self._touched:
            store.channels[channel][self._rows] = self._columns[channel // 4][:, channel % 4]
        for column in self._columns:
            store.marks[column][self._rows // BLOCK] = 1
