"""Keeps a widget from starting an async handler again while that handler is still running."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from coir.core.awaiting import Routine
from coir.core.lifetime import Finalizer
from coir.gui.widgets.scrolling.list_row import ListRow

if TYPE_CHECKING:
    from coir.gui.widget import Widget


class _Entry(NamedTuple):
    """An item of a list, and the index that it had."""

    item: Any
    position: int

    def is_shown_by(self, row: ListRow) -> bool:
        """Recognises an item that has moved or been replaced by a copy. Equal items differ by index."""
        if not _equal(self.item, row.shown_item):
            return False
        items: Sequence[Any] = row._list.items
        has_moved = self.position >= len(items) or not _equal(self.item, items[self.position])
        return row.index == self.position or has_moved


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
        return _Running(_name(widget, event), path, tuple(_Entry(row.shown_item, row.index) for row in rows))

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


def _equal(first: object, second: object) -> bool:
    try:
        return first is second or bool(first == second)
    except ValueError:  # An item holds an array, which has no single truth value.
        return False
