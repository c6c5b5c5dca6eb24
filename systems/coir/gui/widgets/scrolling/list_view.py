"""Lists and grids that are bound to data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from coir.core.errors import BadValueError
from coir.core.kinds import BOOL, INT, Vector
from coir.core.observable import ListChange
from coir.core.properties import declare
from coir.gui.kinds import ANY
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.item_source import (
    ItemsAttribute,
    ItemSource,
    index_after,
    same_item,
    split_replacement,
)
from coir.gui.widgets.scrolling.row_pool import RowPool
from coir.gui.widgets.scrolling.scroller import Scroller
from coir.gui.widgets.scrolling.virtual_layout import VirtualGrid, VirtualList

if TYPE_CHECKING:
    from coir.gui.markup.blueprint import Blueprint


class ListView(Scroller):
    """Shows its one child for each item. There, `item`, `index`, `ordinal` and `is_selected` can be bound."""

    events: ClassVar[Mapping[str, str]] = {
        **Scroller.events,
        "select": "The player chose a row: see `selected_item` and `selected_index`.",
        "change": "The player chose a row that was not the selected one.",
    }
    methods = (*Scroller.methods, "scroll_to_index", "focus_index", "row_at", "reload")
    two_way = ("selected_index",)
    takes_blueprints = True
    _virtual_class: ClassVar[type[VirtualList]] = VirtualList

    items = ItemsAttribute(changed="_follow_items")
    uniform = Attribute(BOOL, True, "Whether all rows are as long as the first.", affects="content")
    stick_to_end = Attribute(BOOL, False, "Opens at the end, and follows new items while it is there.")
    selectable = Attribute(BOOL, True, "Whether rows take taps and the focus.")
    selected_index = Attribute(INT, -1, "From 0, or -1 for none.", minimum=-1, changed="_selection_changed")

    _selected: object = None
    _target_index = 0
    """The current index of the item that `scroll_to_index` is heading for."""

    def build(self) -> None:
        super().build()
        self._content.size = 0, 0  # With a fixed size, adding and removing rows does not lay out the window.
        self._source = ItemSource(self, self._items_changed)
        self._pool = RowPool(self, self._content)
        self._virtual = self._virtual_class(self, self._controller, self._clip_view, self._pool)
        self._follow_items()

    def adopt_blueprints(self, blueprints: tuple[Blueprint, ...]) -> None:
        if len(blueprints) > 1:
            raise blueprints[1].place.error(
                f"A <{type(self).__name__}> holds one widget, its row", "Put these in a <Row> or a <Column>."
            )
        if self._pool.set_template(blueprints[0] if blueprints else None):
            self.reload()

    # For games

    @property
    @declare(ANY, None)
    def selected_item(self) -> Any:
        """The item at `selected_index`, if there is one."""
        return self.items[self.selected_index] if 0 <= self.selected_index < len(self.items) else None

    def clear(self) -> None:
        """Shows no items. The sequence that it showed is left as it is."""
        self.items = ()

    def reload(self) -> None:
        """Reads the items again, after a change that they did not announce."""
        self._items_changed(ListChange(0, self._virtual.item_count, len(self.items)))

    def row_at(self, index: int) -> Widget | None:
        """The template's copy for that item, if it has one now. Do not keep it: it is used again."""
        self._gui.settle()
        row = self._pool.rows.get(index)
        return row.children[0] if row and row.children else None  # type: ignore[return-value]

    def scroll_to_index(self, index: int, *, align: str = "nearest", animate: bool = True) -> None:
        """Brings an item into view. Indices begin at 0, and -1 is the last."""
        index, position = self._checked(index), self._controller.main
        opening = not position.view
        if len(self.items) != self._virtual.item_count:  # A plain list has changed without notice.
            self.reload()
        self._gui.settle()
        before, self._target_index = self._target_index, index
        if target := position.target_for(
            lambda: self._virtual.span_of(self._target_index), align, self.scroll_step
        ):
            self._controller.follow(self._controller.axis, target, animate and not opening)
        else:
            self._target_index = before  # A glide that is under way keeps its target.

    def focus_index(self, index: int) -> None:
        """Gives the focus to an item's row, or to the first control in it."""
        self._virtual.pinned = index = self._checked(index)
        self._invalidate_rows()
        self._gui.settle()
        self._pool.focus(index)
        self._virtual.pinned = None

    def _checked(self, index: int) -> int:
        count = len(self.items)
        if isinstance(index, bool) or not isinstance(index, int) or not -count <= index < count:
            raise BadValueError(f"There is no item {index!r}", f"The list has {count:,}, counted from 0.")
        return index % count

    # Layout

    def measure(self, width: float, height: float) -> Vector:
        return self._virtual.measure((width, height))

    def yields(self, axis: int) -> bool:
        return True

    def reveal(self, widget: Widget) -> None:
        if row := self._pool.focused_row():
            row.touched = True
        super().reveal(widget)
        self._invalidate_rows()

    def _arrange_content(self, area: Area) -> None:
        self._content.place(area.left, area.top, 0, 0)
        self._virtual.measure_row(area[3 - self._controller.axis])
        self._virtual.invalidate()

    def _update_view(self) -> None:
        if len(self.items) != self._virtual.item_count:
            self.reload()
            return
        self._virtual.update()
        super()._update_view()
        self._pool.restore_focus()

    def _invalidate_rows(self) -> None:
        self._virtual.invalidate()
        self.invalidate()

    # The items and the selection

    def _follow_items(self) -> None:
        self._source.follow(self.items)
        self.reload()

    def _items_changed(self, change: ListChange) -> None:
        old_count, count = self._virtual.item_count, len(self.items)
        if old_count + change.added - change.removed != count:  # Another watcher has edited them meanwhile.
            change = ListChange(0, old_count, count)
        shown = {index: row.shown_item for index, row in self._pool.rows.items()}
        for part in split_replacement(change, self.items, shown):
            self._virtual.splice(part)
            self._pool.splice(part)
            self._target_index = index_after(self._target_index, part)
        if change.removed == old_count:
            self._virtual.invalidate_row_size()
        self._invalidate_rows()
        self.invalidate_layout()
        if change.start <= self.selected_index < old_count:
            self._follow_selected(change)
        self._selection_changed()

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

    def _selection_changed(self) -> None:
        self._selected = self.selected_item
        self._invalidate_rows()

    def _choose(self, index: int) -> None:
        self.commit("selected_index", index)
        self.fire("select")


class GridView(ListView):
    """A list with several items in each line. Its cells share the line equally."""

    _virtual_class = VirtualGrid

    columns = Attribute(
        INT, 0, "Cells in a line. With 0, as many as fit.", minimum=0, maximum=1000, affects="content"
    )


def _find(item: object, items: Sequence[Any], indices: range) -> int:
    """The index of the object itself, or else of an equal one, or else -1."""
    same = next((index for index in indices if items[index] is item), -1)
    return same if same >= 0 else next((i for i in indices if same_item(items[i], item)), -1)
