"""Finds bad numbers in bulk, so that a write such as `node.x = 5` needs no check of its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from coir.core.bad_numbers import LARGEST, BadNumbers, all_usable, usable_each
from coir.render import columns as c
from coir.render.table import ChangeReader, spans_of
from coir.scene.store.node_store import NodeStore, Rows
from coir.scene.store.row import NodeRow

if TYPE_CHECKING:
    from coir.scene.nodes.node import Node

_NAMES = {
    channel: name
    for name, channels in sorted(NodeRow.channels.items(), key=lambda item: -len(item[1]))
    for channel in channels
}
"""The narrowest property that covers each channel, such as x rather than position."""
_FEW_ROWS = 2048
"""Up to this many rows, a sum of squares is the quickest test. For more, BLAS would start threads."""


class NumberCheck:
    """Reports the bad numbers in the blocks of the store that its change log names."""

    def __init__(self, store: NodeStore, roots: Sequence[Node], bad_numbers: BadNumbers) -> None:
        self._store, self._roots, self._bad_numbers = store, roots, bad_numbers
        self._changes = ChangeReader()
        self._reported = np.zeros(0)
        """By row, the arrival of the node that `_reported_channels` is about."""
        self._reported_channels = np.zeros(0, np.int64)
        """By row, a bit for each reported channel, so that a lasting bad number is looked up only once."""

    def run(self) -> None:
        table, capacity = self._store.table, self._store.capacity
        if not (changes := self._changes.take(table)):
            return
        for start, stop in spans_of(changes, 0, (c.BOX + 1) * capacity):
            values = table.values[start:stop]
            if stop - start <= _FEW_ROWS and np.vdot(values, values) <= LARGEST**2:
                continue
            if not all_usable(values):
                places, parts = (~usable_each(values)).nonzero()
                columns, rows = np.divmod(places + start, capacity)
                self._report(rows, 4 * columns + parts)
        for start, stop in spans_of(changes, c.ORDER * capacity, (c.ORDER + 1) * capacity):
            # An infinite z has a meaning: in front of all, or behind all.
            if len(places := np.isnan(table.values[start:stop, c.Z % 4]).nonzero()[0]):
                self._report(places + start % capacity, np.full(len(places), c.Z))

    def _report(self, rows: Rows, channels: Rows) -> None:
        store = self._store
        if more := store.capacity - len(self._reported):
            self._reported = np.pad(self._reported, (0, more))
            self._reported_channels = np.pad(self._reported_channels, (0, more))
        arrivals, bits = store.channels[c.ARRIVAL][rows], np.int64(1) << channels
        self._reported_channels[rows[self._reported[rows] != arrivals]] = 0
        is_new = (arrivals > 0) & (self._reported_channels[rows] & bits == 0)
        if not is_new.any():
            return
        self._reported[rows] = arrivals
        np.bitwise_or.at(self._reported_channels, rows, bits)
        rows, channels = rows[is_new], channels[is_new]
        nodes = self._nodes_at(rows)
        for row, channel in zip(rows.tolist(), channels.tolist(), strict=True):
            self._bad_numbers.report(nodes[row], _NAMES[channel], store.cells[channel][row])

    def _nodes_at(self, rows: Rows) -> dict[int, Node]:
        """The store cannot map a row to its node, so this searches the branches that lead to those rows."""
        on_the_way: set[int] = set()
        for row in rows.tolist():
            while row and row not in on_the_way:
                on_the_way.add(row)
                row = int(self._store.parent[row])
        nodes, pending = {}, list(self._roots)
        while pending:
            node = pending.pop()
            nodes[node._row] = node
            pending += (child for child in node._children or () if child._row in on_the_way)
        return nodes
