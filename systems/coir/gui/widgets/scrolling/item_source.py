"""The sequence that a widget shows, and how its items move when it changes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from coir.core.lifetime import Handle, Owner
from coir.core.observable import ListChange, ObservableList
from coir.gui.kinds import ITEMS
from coir.gui.style.attribute import Attribute

FARTHEST_MOVE = 100
"""When the items are replaced, those in view are looked for up to this many places from where they were."""


class ItemsAttribute(Attribute[Sequence[Any]]):
    """Compares by identity: an equal list may hold other objects, and comparing would read them all."""

    def __init__(self, changed: str) -> None:
        super().__init__(ITEMS, (), "Any sequence. An ObservableList is followed.", changed=changed)

    def is_same(self, old: Sequence[Any], new: Sequence[Any]) -> bool:
        return new is old and isinstance(new, ObservableList | tuple)


class ItemSource:
    """Reports the edits of one sequence at a time, for as long as `owner` lives."""

    def __init__(self, owner: Owner, on_edit: Callable[[ListChange], object]) -> None:
        self._owner, self._on_edit = owner, on_edit
        self._watch: Handle | None = None

    def follow(self, items: Sequence[Any]) -> None:
        if self._watch is not None:
            self._watch.cancel()
        if isinstance(items, ObservableList):
            self._watch = items.watch(self._on_edit, owner=self._owner)


def split_replacement(change: ListChange, items: Sequence[Any], shown: Mapping[int, Any]) -> list[ListChange]:
    """If a replacement only moves the `shown` items, splits it into an insertion or removal and the rest.

    A capped log that is replaced for each new line then keeps its scroll position, and the press on a row.
    """
    start, removed, added = change
    if len(shown) < 2 or not added or min(shown) < start or max(shown) >= start + removed:
        return [change]
    moves = range(max(start - min(shown), -FARTHEST_MOVE), min(start + added - max(shown), FARTHEST_MOVE + 1))
    in_order = sorted(shown)
    for moved in sorted(moves, key=abs):
        if all(same_item(items[index + moved], shown[index]) for index in in_order):
            gone, new = max(-moved, 0), max(moved, 0)
            return [ListChange(start, gone, new), ListChange(start + new, removed - gone, added - new)]
    return [change]


def same_item(one: object, other: object) -> bool:
    """Equal items count as the same, because a script's tables are copies."""
    try:
        return one is other or (one == other) is True
    except ValueError:  # The item holds an array, which has no single truth value.
        return False


def index_after(index: int, change: ListChange) -> int:
    """An item's index after a change. For a removed item, it is the index of the gap."""
    start, removed, added = change
    return index + added - removed if index >= start + removed else min(index, start + added)
