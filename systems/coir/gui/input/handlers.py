"""Keeps a widget from starting a handler again while that handler still waits."""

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
        """An item may move, or be replaced by an equal copy. Equal items are told apart by their index."""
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
    """A widget in a list is known by its item, since rows are reused and rebuilt as the list scrolls."""

    def __init__(self) -> None:
        self._running: dict[Routine, _Running] = {}
        self._clicked: Widget | None = None

    def blocks(self, widget: Widget, event: str) -> bool:
        """Whether a handler that `event` of this widget started has yet to end.

        A click that has begun goes on, though a handler of the change that it made may be waiting.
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
        """Gives a list for what the handlers of one event return."""
        results: list[object] = []
        cause = self._cause(widget, event)  # Found first, since a handler may destroy the widget.
        try:
            yield results
        finally:
            for result in results:
                if cause and isinstance(result, Routine) and result.alive:
                    self._add(result, cause)

    def _cause(self, widget: Widget, event: str) -> _Running | None:
        """None for an event that must never be dropped, such as a change of a slider or a text."""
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
    """The rows that it is in, and a path that is the same for its counterpart in every other row."""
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
