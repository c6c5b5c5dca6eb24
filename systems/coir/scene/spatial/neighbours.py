"""Finds overlapping rectangles and near points without trying every pair."""

import numpy as np

from coir.scene.store.node_store import Rows
from coir.scene.store.transform import Floats

_LAST_CELL = 2**29
"""Cell numbers must fit in 32 bits."""


def touching_pairs(first: Floats, second: Floats) -> tuple[Rows, Rows]:
    """Indices, in order, of the pairs that overlap. Each argument is rows of left, bottom, right and top."""
    found = [np.zeros((2, 0), np.intp)]
    # One huge rectangle would make every cell huge, so each class of size gets a grid of its own.
    for some in _size_classes(first):
        for others in _size_classes(second):
            mine, theirs = _candidates(first[:, some], second[:, others])
            found.append(np.array((some[mine], others[theirs])))
    mine, theirs = np.hstack(found)
    a, b = first[:, mine], second[:, theirs]
    overlap = (a[0] < b[2]) & (a[2] > b[0]) & (a[1] < b[3]) & (a[3] > b[1])
    return _in_order(mine[overlap], theirs[overlap])


def near_pairs(first: Floats, second: Floats, distance: float) -> tuple[Rows, Rows]:
    """Indices, in order, of the pairs nearer than `distance`. Each argument is rows of x and y."""
    some, others = (np.flatnonzero(np.isfinite(points).all(axis=0)) for points in (first, second))
    if not (len(some) and len(others)):
        return some[:0], others[:0]
    here, there = first.take(some, 1), second.take(others, 1)
    mine, theirs = _candidates(np.vstack((here, here + distance)), np.vstack((there, there)))
    near = np.hypot(here[0][mine] - there[0][theirs], here[1][mine] - there[1][theirs]) < distance
    return _in_order(some[mine[near]], others[theirs[near]])


def _in_order(mine: Rows, theirs: Rows) -> tuple[Rows, Rows]:
    pairs = np.sort(mine << 32 | theirs)
    return pairs >> 32, pairs & 0xFFFFFFFF


def _size_classes(bounds: Floats) -> list[Rows]:
    usable = np.flatnonzero(np.isfinite(bounds).all(axis=0))
    classes = np.frexp((bounds[2:, usable] - bounds[:2, usable]).max(axis=0))[1] // 3
    return [usable[classes == number] for number in np.unique(classes)]


def _candidates(first: Floats, second: Floats) -> tuple[Rows, Rows]:
    """Pairs whose corners lie in the same or neighbouring cells of a grid as coarse as the largest."""
    largest = max((first[2:] - first[:2]).max(), (second[2:] - second[:2]).max())
    cell = max(largest, 1e-9)
    if max(np.abs(first).max(), np.abs(second).max()) > cell * _LAST_CELL:
        # The grid is stretched to hold most of them. Outliers share the cells at its edge.
        cell = max(cell, np.median(np.abs(np.hstack((first, second))).max(axis=0)) / _LAST_CELL * 1024)

    def cell_numbers(bounds: Floats) -> Rows:
        across, up = np.floor(bounds[:2] / cell).clip(-_LAST_CELL, _LAST_CELL).astype(np.intp)
        return (across << 32) + up  # type: ignore[no-any-return]

    cells = cell_numbers(second)
    order = cells.argsort()
    wanted = (cell_numbers(first)[:, None] + (np.array([-1, 0, 1]) << 32)).ravel()
    start, stop = cells[order].searchsorted(wanted - 1), cells[order].searchsorted(wanted + 2)
    counts = stop - start
    places = np.arange(counts.sum()) + (start - counts.cumsum() + counts).repeat(counts)
    return np.arange(len(wanted)).repeat(counts) // 3, order[places]
