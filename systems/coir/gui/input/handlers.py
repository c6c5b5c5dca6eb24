"""Keeps a widget from starting an async handler again while that handler is still running."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from coir.core.awaiting import Routine
from coir.core.lifetime import Finalizer
from coir.gui.widgets.scrolling.item_source import same_item
from coir.gui.widgets.scrolling.list_row import ListRow

if TYPE_CHECKING:
    from coir.gui.widget import Widget


_NEARBY = 20
"""How many items on each side of a clicked one are remembered."""
_SEARCHED = 1000
"""How far on each side an item that has left its index is looked for. A list can hold millions."""


class _Entry:
    """A clicked item of a list. The items near it tell its replacement from an item that took its place."""

    def __init__(self, row: ListRow) -> None:
        items, index = row._list.items, row.index
        self._item, self._index, self._count = row.shown_item, index, len(items)
        self._others = {other: items[other] for other in _around(index, _NEARBY, items) if other != index}

    def is_shown_by(self, row: ListRow) -> bool:
        """Recognises an item that has moved, been copied or been replaced. Equal items differ by index."""
        items, item, others = row._list.items, self._item, self._others
        only_it_changed = len(items) == self._count and all(_is_at(items, *each) for each in others.items())
        if _is_at(items, self._index, item) or (only_it_changed and _is_among(others.values(), item)):
            return row.index == self._index
        if same_item(item, row.shown_item):
            return True
        if _is_among((items[index] for index in _around(self._index, _SEARCHED, items)), item):
            return False
        if only_it_changed:
            return row.index == self._index
        has_same_neighbour = any(
            self._index + side in others and _is_at(items, row.index + side, others[self._index + side])
            for side in (-1, 1)
        )
        is_new = not _is_among(others.values(), row.shown_item)
        return is_new and (row.index == self._index or has_same_neighbour)


class _Running(NamedTuple):
    event: str
    path: tuple[object, ...]
    entries: tuple[_Entry, ...]


class RunningHandlers:
    """The handlers that are running. A widget in a list is identified by its item, since rows are reused."""

    def __init__(self) -> None:
        self._running: dict[Routine, _Running] = {}
        self._clicked: Widget | None = None

    def blocks(self, widget: Widget, event: str) -> bool:
        """Whether a handler that `event` of this widget started has yet to end.

        A click in progress is never blocked, even by a handler of the "change" that the same click fired.
        """
        if not self._running or (widget is self._clicked and event == "click"):
            return False
        name, (path, rows) = _name(widget, event), _locate(widget)
        return any(
            (running.event, running.path) == (name, path)
            and all(map(_Entry.is_shown_by, running.entries, rows))
            for running in self._running.values()
        )

    @contextmanager
    def clicking(self, widget: Widget) -> Iterator[None]:
        """Handlers of what the click leads to, such as a list's "select", count as the click's own."""
        before, self._clicked = self._clicked, widget
        try:
            yield
        finally:
            self._clicked = before

    @contextmanager
    def collecting(self, widget: Widget, event: str) -> Iterator[list[object]]:
        """Yields a list for the results of an event's handlers, and tracks those that are still running."""
        results: list[object] = []
        cause = self._cause(widget, event)  # Found first, since a handler may destroy the widget.
        try:
            yield results
        finally:
            for result in results:
                if cause and isinstance(result, Routine) and result.alive:
                    self._add(result, cause)

    def _cause(self, widget: Widget, event: str) -> _Running | None:
        """What a running handler will block. None for events that are never dropped, such as "change"."""
        if event not in ("click", "link", "submit"):
            clicked = self._clicked
            if clicked is None or widget not in ((clicked,) if event == "change" else clicked.lineage()):
                return None
            widget, event = clicked, "click"
        path, rows = _locate(widget)
        return _Running(_name(widget, event), path, tuple(map(_Entry, rows)))

    def _add(self, routine: Routine, running: _Running) -> None:
        self._running[routine] = running
        Finalizer(lambda: self._running.pop(routine, None), routine)


def _name(widget: Any, event: str) -> str:
    """Each link of a text counts as a widget of its own."""
    return f"link {getattr(widget, 'link', '')}" if event == "link" else event


def _locate(widget: Widget) -> tuple[tuple[object, ...], list[ListRow]]:
    """A path that is the same for the widget's counterpart in every row, and the rows that it is in."""
    rows = [each for each in widget.lineage() if isinstance(each, ListRow)]
    if not rows:
        return (widget,), rows
    path: list[object] = []
    node: Any = widget
    while node is not rows[-1]:
        path.append(None if isinstance(node, ListRow) else node.parent.children.index(node))
        node = node.parent
    return (*path, rows[-1]._list), rows


def _around(index: int, reach: int, items: Sequence[Any]) -> range:
    return range(max(index - reach, 0), min(index + reach + 1, len(items)))


def _is_at(items: Sequence[Any], index: int, item: object) -> bool:
    return 0 <= index < len(items) and same_item(items[index], item)


def _is_among(items: Iterable[Any], item: object) -> bool:
    return any(same_item(each, item) for each in items)
