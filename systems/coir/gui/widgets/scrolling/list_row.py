"""A row of a list, which shows one item at a time and is reused for others."""

from __future__ import annotations

import math
from collections.abc import MutableSequence
from typing import TYPE_CHECKING, Any

from coir.core.input_events import Touch
from coir.core.observable import Model
from coir.core.phases import EventPhase
from coir.gui.layout.box import Area
from coir.gui.markup.scope import BindingScope
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.navigation import focusable_in
from coir.gui.widgets.text.label import Label
from coir.scene.nodes.node import Node

if TYPE_CHECKING:
    from coir.gui.markup.blueprint import Blueprint
    from coir.gui.widgets.scrolling.list_view import ListView

ROW_NAMES = ("item", "index", "ordinal", "is_selected")
"""The names that the bindings inside a row can use."""


class ListRow(Widget):
    """Holds one copy of the template. The list sizes it, so a change inside lays out nothing else."""

    index = -1
    """The index of its item, or -1 while the row is spare."""
    touched = False
    """Whether it has had a touch, hover or the focus. It may then hold player input, and is not reused."""
    length: float | None = None
    """Its length along the list, or None until it is measured and placed for its current item."""
    _binding = False

    def fill_from(self, owner: ListView, template: Blueprint | None, index: int, item: object) -> None:
        self._list, self.index = owner, index
        self._data = Model(**dict(zip(ROW_NAMES, (item, index, index + 1, False), strict=True)))
        self._scope = BindingScope(self._data, owner._scope)
        self._data.watch("item", self._write_item, owner=self)
        self._label = None if template else Label(parent=self, classes="list-text", text=str(item))
        content: Widget = template.build(self) if template else self._label  # type: ignore[assignment]
        self.part_of = content.part_of = owner
        if "click" in content.events:
            # Widget.on would make the template a control, just because of this listener.
            Node.on(content, "click", lambda _: self.try_activate(), phase=EventPhase.FIRST)
        if content.radius:
            self.radius = content.radius
        widgets = self.widgets_within()
        self._stateful = [each for each in widgets if type(each).start_over is not Widget.start_over]
        """The widgets that must be reset when the row shows another item."""

    @property
    def shown_item(self) -> Any:
        return vars(self._data)["item"]

    def show(self, index: int, item: object) -> None:
        """Every binding to the item is read again, even if the item equals the last."""
        self._binding, self.length = True, None
        try:
            vars(self._data)["item"] = item
            self.set_index(index)
            self._data.watchers.notify("item", item)
            if self._label is not None:
                self._label.text = str(item)
        finally:
            self._binding = False

    def set_index(self, index: int) -> None:
        self.index = self._data.index = index
        self._data.ordinal = index + 1

    def set_selected(self, selected: bool) -> None:
        if selected != ("checked" in self.states):
            self.set_state("checked", selected)
            self._data.is_selected = selected

    def recycle(self) -> None:
        for widget in self._stateful:
            if widget.alive:
                widget.start_over()

    def length_in(self, axis: int, breadth: float) -> float:
        """The length that it asks for along `axis`, given that much room across it."""
        if axis:
            return self.measure(breadth, math.inf)[1]
        return self.measure(math.inf, breadth)[0]

    def arrange(self, area: Area) -> None:
        super().arrange(area)
        self._list._virtual.row_changed(self)

    @property
    def interactive(self) -> bool:
        return self._list.selectable

    @property
    def focusable(self) -> bool:
        usable = all(child.enabled for child in self.children if isinstance(child, Widget))
        return super().focusable and usable and next(focusable_in(self), None) is None

    def catches_touch(self, touch: Touch) -> bool:
        self.touched = True
        return False

    def activate(self) -> None:
        if self.index >= 0 and self._list.selectable:
            self._list._choose(self.index)

    def _write_item(self, value: object) -> None:
        """Writes to the list when an input that is bound to `{item}` itself changes."""
        if not self._binding and self.index >= 0 and isinstance(self._list.items, MutableSequence):
            self._list.items[self.index] = value
