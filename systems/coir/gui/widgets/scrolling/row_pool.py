"""Creates the rows of a list, and reuses them for other items."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coir.core.observable import ListChange
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.item_source import index_after, same_item
from coir.gui.widgets.scrolling.list_row import ListRow
from coir.gui.widgets.scrolling.navigation import focusable_in
from coir.scene.access import list_children_first

if TYPE_CHECKING:
    from coir.gui.markup.blueprint import Blueprint
    from coir.gui.widgets.scrolling.list_view import ListView


class RowPool:
    """A row follows its item through edits. If the item is removed, the focus passes to its successor."""

    def __init__(self, view: ListView, parent: Widget) -> None:
        self._view, self._parent = view, parent
        self._template: Blueprint | None = None
        self.rows: dict[int, ListRow] = {}
        """The rows in use, by the index of their item."""
        self._spare: list[ListRow] = []
        self._lost_focus: tuple[int, int] | None = None
        """The index of a removed item that had the focus, and which of its row's controls had it."""

    def set_template(self, template: Blueprint | None) -> bool:
        """Destroys all rows. Returns whether there were any."""
        self._template, had_rows = template, bool(self.rows or self._spare)
        self.keep_only([])
        self.trim(0)
        return had_rows

    def keep_only(self, indices: list[int]) -> None:
        """Gives each of these items a row, and makes the other rows spare."""
        for index in sorted(self.rows.keys() - indices):
            self._retire(self.rows.pop(index))
        self.rows = {index: self.acquire(index) for index in indices}

    def acquire(self, index: int) -> ListRow:
        """The item's row: the one that it has, or else a spare one, or else a new one."""
        if row := self.rows.get(index):
            return row
        item = self._view.items[index]
        if row := self._take_spare():
            if not row._layout_box.takes_room:
                row.visible = True
            row.recycle()
            row.show(index, item)
        else:
            row = self._create(index, item)
        self.rows[index] = row
        return row

    def splice(self, change: ListChange) -> None:
        start, removed, added = change
        if self._lost_focus:
            self._lost_focus = index_after(self._lost_focus[0], change), self._lost_focus[1]
        rows, self.rows, focused, items = self.rows, {}, self.focused_row(), self._view.items
        for index, row in rows.items():
            if not start <= index < start + removed:
                self.rows[index_after(index, change)] = row
                row.set_index(index_after(index, change))
            elif index < start + added and same_item(row.shown_item, items[index]):
                self.rows[index] = row
                row.show(index, items[index])
            else:
                if row is focused:
                    holder = self._view.window.root.focus_manager.focused
                    self._lost_focus = index, [*focusable_in(row), holder].index(holder)
                self._retire(row)
            row.length = None

    def trim(self, most_spare: int) -> None:
        """Destroys surplus spare rows, hides the other spare ones, and sorts the rows in use."""
        for row in self._spare[most_spare:]:
            self._spare.remove(row)
            row.destroy()
        for row in self._spare:
            if row._layout_box.takes_room:
                row.visible = False
        list_children_first(self._parent, self.rows.values())  # Tab and `find` go by this order.

    def _create(self, index: int, item: object) -> ListRow:
        classes = " ".join(["list-row", *(f"{name}-row" for name in self._view.classes.split())])
        # A fixed size keeps changes inside the row out of the window's layout.
        row = ListRow(parent=self._parent, classes=classes, width=0, height=0)
        try:
            row.fill_from(self._view, self._template, index, item)
        except BaseException:
            row.destroy()
            raise
        return row

    def _take_spare(self) -> ListRow | None:
        while self._spare:
            if not (row := self._spare.pop()).touched:
                return row
            row.destroy()
        return None

    def _retire(self, row: ListRow) -> None:
        hovered = self._view.window.root.pointer.hovered
        row.index = -1
        row.touched |= hovered is not None and row in hovered.lineage()
        self._spare.append(row)

    # The focus

    @property
    def awaiting_focus(self) -> int | None:
        """The index of the item that `restore_focus` will give the focus to."""
        return self._lost_focus[0] if self._lost_focus else None

    def focused_row(self) -> ListRow | None:
        focused = self._view.window.root.focus_manager.focused
        for widget in focused.lineage() if focused else ():
            if isinstance(widget, ListRow) and widget._list is self._view and widget.index >= 0:
                return widget
        return None

    def focus(self, index: int, control: int = 0) -> None:
        """Focuses an item's row, or the control at that place among those in the row."""
        if row := self.rows.get(index):
            choices = [row] if row.focusable else list(focusable_in(row))
            if choices:
                choices[min(control, len(choices) - 1)].focus()

    def restore_focus(self) -> None:
        if self._lost_focus:
            (index, control), self._lost_focus = self._lost_focus, None
            self.focus(min(index, len(self._view.items) - 1), control)
