"""A window's index of its widgets by id, which lets `find` skip a search of the tree."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coir.core.kinds import STRING
from coir.core.properties import Property

if TYPE_CHECKING:
    from coir.gui.widget import Widget


class IdIndex:
    """Several widgets can share an id, as those in the rows of a list do."""

    def __init__(self) -> None:
        self._widgets: dict[str, dict[Widget, None]] = {}

    def add(self, widget: Widget) -> None:
        if widget._name and widget.alive:
            self._widgets.setdefault(widget._name, {})[widget] = None

    def discard(self, widget: Widget) -> None:
        if widget in (widgets := self._widgets.get(widget._name, {})):
            del widgets[widget]
            if not widgets:
                del self._widgets[widget._name]

    def unique(self, name: str) -> Widget | None:
        """The widget with that id, if there is exactly one."""
        widgets = self._widgets.get(name, {})
        return next(iter(widgets)) if len(widgets) == 1 else None


class Id(Property[str]):
    """A widget's name. Setting it updates the window's index."""

    def __init__(self, changed: str | None = None) -> None:
        super().__init__(STRING, "", "For `find`. In XML it is `id`.", changed=changed)

    def _save(self, instance: Widget, value: str) -> None:
        index = instance.window.root._ids
        index.discard(instance)
        instance._name = value
        index.add(instance)
