"""The arrays that `Group.edit` hands out."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from coir.core.bad_numbers import all_usable, usable_each
from coir.core.errors import suggest
from coir.render.table import BLOCK
from coir.scene.nodes.node import Node
from coir.scene.store.node_store import Flags, NodeStore, Rows
from coir.scene.store.transform import Floats

N = TypeVar("N", bound=Node)


class Listing(Generic[N]):
    """A snapshot of some nodes and their rows. Holding the nodes keeps their rows from being reused."""

    def __init__(self, nodes: list[N], rows: Rows) -> None:
        self.nodes, self.rows = nodes, rows

    @classmethod
    def of(cls, nodes: Iterable[N]) -> Listing[N]:
        listed = list(nodes)
        return cls(listed, np.array([node._row for node in listed], np.intp))

    def report_bad(self, name: str, values: NDArray[Any]) -> None:
        """Reports each node that has a bad number in `values`, which has a row for each axis."""
        for index in np.flatnonzero(~usable_each(values).all(axis=0)).tolist():
            node, parts = self.nodes[index], values[:, index].tolist()
            node._stage.bad_numbers.report(node, name, tuple(parts) if len(parts) > 1 else parts[0])

    def without_bad(self, name: str, values: NDArray[Any]) -> NDArray[Any]:
        """`values`, with zeros for each node that has a bad number there. Those nodes are reported."""
        if all_usable(values):
            return values
        self.report_bad(name, values)
        return np.where(usable_each(values).all(axis=0), values, 0)

    @cached_property
    def picks(self) -> Rows | slice:
        """An index for the rows. Evenly spaced rows give a slice, which is twice as quick as an array."""
        rows = self.rows
        if len(rows) > BLOCK and 0 < (step := int(rows[1] - rows[0])) <= BLOCK:  # noqa: SIM102
            if rows[-1] - rows[0] == step * (len(rows) - 1) and (np.diff(rows) == step).all():
                return slice(int(rows[0]), int(rows[-1]) + 1, step)
        return rows

    @cached_property
    def in_row_order(self) -> Listing[N]:
        """The rows alone, sorted, which causes fewer cache misses in work whose order does not matter."""
        return Listing([], np.flatnonzero(np.bincount(self.rows) > 0))

    @cached_property
    def blocks(self) -> Rows | slice:
        """An index for the dirty bytes of the rows."""
        if isinstance(picks := self.picks, slice):
            return slice(picks.start // BLOCK, (picks.stop - 1) // BLOCK + 1)
        return np.flatnonzero(np.bincount(picks // BLOCK))


class RowArrays(Generic[N]):
    """One row per member, in the order of `nodes`, for each name in `Node.channels`.

    `position`, `scale`, `size` and `anchor` have two columns and `color` three. The arrays are copies.
    """

    _store: NodeStore | None
    _listing: Listing[N]
    _columns: dict[int, Floats]
    """By column, the copies. Each channel is contiguous, since NumPy is much slower on interleaved pairs."""
    _originals: dict[int, Floats]
    """By channel, the values as they were handed out."""

    def __init__(self, store: NodeStore | None, listing: Listing[N]) -> None:
        vars(self).update(_store=store, _listing=listing, _columns={}, _originals={})

    @cached_property
    def nodes(self) -> list[N]:
        return self._listing.nodes.copy()

    def __len__(self) -> int:
        return len(self._listing.rows)

    def __getattr__(self, name: str) -> Any:
        if name not in Node.channels:
            raise AttributeError(f"A group has no array named {name!r}. {suggest(name, Node.channels)}")
        channels = Node.channels[name]
        column, first = divmod(channels[0], 4)
        if column not in self._columns:
            self._columns[column] = np.empty((4, len(self)))
        values = self._columns[column]
        for channel in channels:
            if self._store and channel not in self._originals:
                values[channel % 4] = self._store.channels[channel][self._listing.picks]
                self._originals[channel] = values[channel % 4].copy()
        return values[first : first + len(channels)].T if len(channels) > 1 else values[first]

    def __setattr__(self, name: str, value: Any) -> None:
        one_for_both_axes = name == "scale" and np.ndim(value) == 1 and not isinstance(value, tuple)
        self.__getattr__(name)[...] = np.asarray(value)[:, None] if one_for_both_axes else value

    def _write_back(self) -> None:
        if (store := self._store) is None:
            return
        for channel, original in self._originals.items():
            column, part = divmod(channel, 4)
            values = self._columns[column][part]
            if write_where(changed(original, values), store.channels[channel], self._listing.picks, values):
                store.marks[column][self._listing.blocks] = 1


def changed(original: NDArray[Any], values: NDArray[Any]) -> Flags:
    """Compares bits, so that a NaN that was left alone is no change."""
    bits = f"u{values.itemsize}"
    return values.view(bits) != original.view(bits)  # type: ignore[no-any-return]


def write_where(wanted: Flags, target: NDArray[Any], picks: Rows | slice, values: NDArray[Any]) -> bool:
    """`target[picks] = values`, for the wanted elements alone. Returns whether there were any."""
    if count := np.count_nonzero(wanted):
        target[picks] = values if count == len(wanted) else np.where(wanted, values, target[picks])
    return bool(count)
