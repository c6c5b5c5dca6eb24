"""Gives items their rows, and uses those again."""

from __future__ import annotations

from operator import itemgetter

from coir.core.observable import ListChange
from coir.gui.widgets.scrolling.item_source import ItemSource
from coir.gui.widgets.scrolling.list_row import ListRow
from coir.gui.widgets.scrolling.scroller import Scroller, focusable_in

FARTHEST_MOVE = 100
"""How far from their old places the items in view are looked for, when the items are replaced."""


class RowPool(ItemSource, Scroller):
    """A row follows its item through edits. If the item goes, its focus passes to the one in its place."""

    def build(self) -> None:
        super().build()
        self._rows: dict[int, ListRow] = {}
        self._spare: list[ListRow] = []
        self._lost_focus: tuple[int, int] | None = None
        """The item that had the focus, and which of its controls."""

    def _hold_rows(self, wanted: list[int]) -> None:
        rows = self._rows
        for index in sorted(rows.keys() - wanted):
            self._retire(rows.pop(index))
        self._rows = {index: rows.get(index) or self._take_row(index) for index in wanted}

    def _take_row(self, index: int) -> ListRow:
        item = self.items[index]
        if row := self._spare_row():
            if not row._layout_box.takes_room:
                row.visible = True
            row.recycle()
            row.show(index, item)
        else:
            row = self._make_row(index, item)
        self._rows[index] = row
        return row

    def _spare_row(self) -> ListRow | None:
        while self._spare:
            if not (row := self._spare.pop()).handled:
                return row
            row.destroy()
        return None

    def _make_row(self, index: int, item: object) -> ListRow:
        raise NotImplementedError

    def _retire(self, row: ListRow) -> None:
        hovered = self.window.root.pointer.hovered
        row.index = -1
        row.handled |= hovered is not None and row in hovered.lineage()
        self._spare.append(row)

    def _split(self, change: ListChange) -> list[ListChange]:
        """A replacement that only moves the items in view, as an insertion or removal and then the rest.

        A capped log that is set anew with each line then keeps its place, and the press on a row.
        """
        start, removed, added = change
        shown = [(index, row.shown_item) for index, row in self._rows.items() if 0 <= index - start < removed]
        if len(shown) < 2 or len(shown) < len(self._rows) or not added:
            return [change]
        items, (first, first_item), last = self.items, min(shown, key=itemgetter(0)), max(self._rows)
        moves = range(max(start - first, -FARTHEST_MOVE), min(start + added - last, FARTHEST_MOVE + 1))
        for moved in sorted(moves, key=abs):
            found = same_item(items[first + moved], first_item)
            if found and all(same_item(items[index + moved], item) for index, item in shown):
                gone, new = max(-moved, 0), max(moved, 0)
                return [ListChange(start, gone, new), ListChange(start + new, removed - gone, added - new)]
        return [change]

    def _renumber(self, change: ListChange) -> None:
        start, removed, added = change
        if self._lost_focus:
            self._lost_focus = index_after(self._lost_focus[0], change), self._lost_focus[1]
        rows, self._rows, focused = self._rows, {}, self._focused_row()
        for index, row in rows.items():
            if not start <= index < start + removed:
                self._rows[index_after(index, change)] = row
                row.number(index_after(index, change))
            elif index < start + added and same_item(row.shown_item, self.items[index]):
                self._rows[index] = row
                row.show(index, self.items[index])
            else:
                if row is focused:
                    holder = self.window.root.focus_keeper.focused
                    self._lost_focus = index, [*focusable_in(row), holder].index(holder)
                self._retire(row)
            row.length = None

    def _tidy_rows(self, most_spare: int) -> None:
        for row in self._spare[most_spare:]:
            self._spare.remove(row)
            row.destroy()
        for row in self._spare:
            if row._layout_box.takes_room:
                row.visible = False
        # Tab and `find` go by this order.
        self._sheet._children = dict.fromkeys([*self._rows.values(), *(self._sheet._children or ())])

    # The focus

    def _focused_row(self) -> ListRow | None:
        focused = self.window.root.focus_keeper.focused
        for widget in focused.lineage() if focused else ():
            if isinstance(widget, ListRow) and widget._parent is self._sheet and widget.index >= 0:
                return widget
        return None

    def _focus_row(self, index: int, rank: int) -> None:
        if row := self._rows.get(index):
            choices = [row] if row.focusable else list(focusable_in(row))
            if choices:
                choices[min(rank, len(choices) - 1)].focus()

    def _restore_focus(self) -> None:
        if self._lost_focus:
            (index, rank), self._lost_focus = self._lost_focus, None
            self._focus_row(min(index, len(self.items) - 1), rank)


def same_item(one: object, other: object) -> bool:
    """The very item, or else its equal: a script's tables are copies."""
    try:
        return one is other or (one == other) is True
    except ValueError:  # It holds an array, which does not compare as a whole.
        return False


def index_after(index: int, change: ListChange) -> int:
    """Where an item is after a change. For one that has gone, where the gap is."""
    start, removed, added = change
    return index + added - removed if index >= start + removed else min(index, start + added)
