"""The base of widgets that show a sequence."""

from collections.abc import Sequence
from typing import Any

from coir.core.lifetime import Handle
from coir.core.observable import ListChange, ObservableList
from coir.gui.kinds import ITEMS
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget


class _Items(Attribute[Sequence[Any]]):
    """Goes by identity: an equal list may hold other objects, and comparing would read them all."""

    def is_same(self, old: Sequence[Any], new: Sequence[Any]) -> bool:
        return new is old and isinstance(new, ObservableList | tuple)


class ItemSource(Widget):
    """A subclass calls `_follow_items` at the end of `build`."""

    items = _Items(ITEMS, (), "Any sequence. An ObservableList is followed.", changed="_follow_items")

    _watch: Handle | None = None

    def _follow_items(self) -> None:
        if self._watch is not None:
            self._watch.cancel()
        if isinstance(self.items, ObservableList):
            self._watch = self.items.watch(self._items_changed, owner=self)
        self._items_replaced()

    def _items_replaced(self) -> None:
        self.invalidate()

    def _items_changed(self, change: ListChange) -> None:
        self.invalidate()
