"""The geometry of a virtual list: which line each item is in, and where the lines lie."""

from collections.abc import Mapping

from coir.core.observable import ListChange
from coir.gui.widgets.scrolling.extents import Extents
from coir.gui.widgets.scrolling.item_source import index_after


class Lines:
    """A line holds one item of a list, or `per_line` items of a grid.

    The anchor is the item that must keep its place on the screen. A method that changes the lines returns how
    far that has moved the anchor, so that the caller can scroll by the same distance.
    """

    def __init__(self) -> None:
        self.extents = Extents()
        self.item_count, self.per_line = 0, 1
        self.anchor = 0

    @property
    def anchor_line(self) -> int:
        return self.anchor // self.per_line

    def anchor_in(self, line: int) -> None:
        """An anchor already in that line stays, so that undoing an edit leaves a grid where it was."""
        if self.anchor_line != line:
            self.anchor = line * self.per_line

    def items_in(self, line: int) -> range:
        return range(line * self.per_line, min((line + 1) * self.per_line, self.item_count))

    def reset(self, per_line: int, pitch: float) -> float:
        """Forgets the measured lengths, and makes every line `pitch` long."""
        before, self.per_line = self.extents.start(self.anchor_line), per_line
        self.extents = Extents(self._line_count(), pitch)
        return self.extents.start(self.anchor_line) - before

    def measure(self, lengths: Mapping[int, float]) -> tuple[float, bool]:
        """Records the lengths of some lines. It also returns whether any of them changed."""
        growths = {line: self.extents.measure(line, length) for line, length in lengths.items()}
        anchor = self.anchor_line
        return sum(growth for line, growth in growths.items() if line < anchor), any(growths.values())

    def splice(self, change: ListChange) -> float:
        """Follows an edit of the items. It sums only the lines that go, since many edits may follow."""
        extents, old = self.extents, self.anchor_line
        first, removed, added = change
        self.item_count += added - removed
        self.anchor = max(min(index_after(self.anchor, change), self.item_count - 1), 0)
        new = self.anchor_line
        if self.per_line > 1:  # Later lines get other items, and their old lengths are the best estimate.
            first = min(extents.count, self._line_count())
            removed, added = extents.count - first, self._line_count() - first
            gained = extents.excess(old, new) - extents.excess(new, old)
        else:
            gained = -extents.excess(min(first, new), min(first + removed, old))
        extents.splice(first, removed, added)
        return (new - old) * extents.pitch + gained

    def _line_count(self) -> int:
        return -(-self.item_count // self.per_line)
