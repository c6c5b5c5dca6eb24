"""Lists and grids that are bound to data."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from coir.core.errors import BadValueError
from coir.core.kinds import BOOL, INT
from coir.core.observable import ListChange
from coir.core.properties import declare
from coir.gui.kinds import ANY
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.list_row import ListRow
from coir.gui.widgets.scrolling.recycler import Recycler
from coir.gui.widgets.scrolling.row_pool import index_after, same_item

if TYPE_CHECKING:
    from coir.gui.markup.blueprint import Blueprint


class ListView(Recycler):
    """Shows its one child for each item. There, `item`, `index`, `ordinal` and `is_selected` can be bound."""

    events: ClassVar[Mapping[str, str]] = {
        **Recycler.events,
        "select": "The player chose a row: see `selected_item` and `selected_index`.",
        "change": "That row was not the selected one before.",
    }
    methods = (*Recycler.methods, "scroll_to_index", "focus_index", "row_at", "reload")
    two_way = ("selected_index",)
    takes_blueprints = True

    selectable = Attribute(BOOL, True, "Whether rows take taps and the focus.")
    selected_index = Attribute(INT, -1, "From 0, or -1 for none.", minimum=-1, changed="_note_selected")

    _template: Blueprint | None = None
    _selected: object = None
    _aimed_index = 0
    """Where the item is that `scroll_to_index` is heading for."""

    def adopt_blueprints(self, blueprints: tuple[Blueprint, ...]) -> None:
        if len(blueprints) > 1:
            raise blueprints[1].place.error(
                f"A <{type(self).__name__}> holds one widget, its row", "Put these in a <Row> or a <Column>."
            )
        self._template = blueprints[0] if blueprints else None
        if self._rows or self._spare:
            self._hold_rows([])
            self._tidy_rows(0)
            self.reload()

    @property
    @declare(ANY, None)
    def selected_item(self) -> Any:
        """The item at `selected_index`, if there is one."""
        return self.items[self.selected_index] if 0 <= self.selected_index < len(self.items) else None

    def clear(self) -> None:
        """Shows no items. The sequence that it showed is left as it is."""
        self.items = ()

    def row_at(self, index: int) -> Widget | None:
        """The template's copy for that item, if it has one now. Do not keep it: it is used again."""
        self._gui.settle()
        row = self._rows.get(index)
        return row.children[0] if row and row.children else None  # type: ignore[return-value]

    def scroll_to_index(self, index: int, *, align: str = "nearest", animate: bool = True) -> None:
        """Brings an item into view. Indices begin at 0, and -1 is the last."""
        index, opening = self._checked(index), not self._tracks[self._axis].view
        if len(self.items) != self._count:  # A plain list has grown, and `index` counts its new items.
            self.reload()
        self._gui.settle()
        before, self._aimed_index = self._aimed_index, index
        if aim := self._aim_at(self._axis, lambda: self._span_of_item(self._aimed_index), align):
            self._follow(self._axis, aim, animate and not opening)
        else:
            self._aimed_index = before  # A glide that is under way keeps its goal.

    def focus_index(self, index: int) -> None:
        """Gives the focus to an item's row, or to the first control in it."""
        self._kept = index = self._checked(index)
        self._rework()
        self._gui.settle()
        self._focus_row(index, 0)
        self._kept = None

    def _checked(self, index: int) -> int:
        count = len(self.items)
        if isinstance(index, bool) or not isinstance(index, int) or not -count <= index < count:
            raise BadValueError(f"There is no item {index!r}", f"The list has {count:,}, counted from 0.")
        return index % count

    def _make_row(self, index: int, item: object) -> ListRow:
        classes = " ".join(["list-row", *(f"{name}-row" for name in self.classes.split())])
        # A fixed size keeps changes inside the row out of the window's layout.
        row = ListRow(parent=self._sheet, classes=classes, width=0, height=0)
        try:
            row.fill_from(self, self._template, index, item)
        except BaseException:
            row.destroy()
            raise
        return row

    # The selection

    def _mark(self, row: ListRow) -> None:
        row.mark(row.index == self.selected_index)

    def _renumber(self, change: ListChange) -> None:
        super()._renumber(change)
        self._aimed_index = index_after(self._aimed_index, change)

    def _items_moved(self, change: ListChange, old_count: int) -> None:
        if change.start <= self.selected_index < old_count:
            self._follow_selected(change)
        self._note_selected()

    def _follow_selected(self, change: ListChange) -> None:
        start, removed, added = change
        index, items = self.selected_index, self.items
        if index >= start + removed:
            index += added - removed
        elif not (removed == added == 1 or (index < start + added and items[index] is self._selected)):
            index = _find(self._selected, items, range(start, start + added))
        if index != self.selected_index:
            self.selected_index = index
            if write_back := self._write_backs.get("selected_index"):
                write_back(index)

    def _note_selected(self) -> None:
        self._selected = self.selected_item
        self._rework()

    def _choose(self, index: int) -> None:
        self.commit("selected_index", index)
        self.fire("select")


class GridView(ListView):
    """A list with several items in each line. Its cells share the line equally."""

    columns = Attribute(
        INT, 0, "Cells in a line. With 0, as many as fit.", minimum=0, maximum=1000, affects="content"
    )

    def _cells_in(self, room: float, cell: float) -> int:
        fitting = int((room + self.gap) / (cell + self.gap) + 1e-6) if room < math.inf else 1
        return self.columns or max(fitting, 1)

    def _breadth_for(self, room: float, cell: float) -> float:
        if self.columns or not self._axis:
            return (self.columns or 1) * (cell + self.gap) - self.gap
        return min(self._count * (cell + self.gap) - self.gap, self._stage.viewport.visible.width)


def _find(item: object, items: Sequence[Any], indices: range) -> int:
    """The very item comes before its equals."""
    same = next((index for index in indices if items[index] is item), -1)
    return same if same >= 0 else next((i for i in indices if same_item(items[i], item)), -1)
