"""`Column` and `Reference`, the two kinds of declared property that only components have."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from coir.core.bad_numbers import LARGEST
from coir.core.errors import BadValueError
from coir.core.kinds import BOOL, FLOAT, INT, VECTOR, Kind
from coir.core.observable import unchanged
from coir.core.properties import Property
from coir.scene.store.node_store import Flags, Rows

if TYPE_CHECKING:
    from coir.logic.objects.component import Component

T = TypeVar("T")

_SHAPES: dict[Kind[Any], tuple[int, type]] = {
    FLOAT: (1, np.float64),
    INT: (1, np.int64),
    BOOL: (1, np.bool_),
    VECTOR: (2, np.float64),
}


def _refuse_text(text: str) -> Any:
    raise ValueError


_ANYTHING: Kind[Any] = Kind("object", "a value given from Python", lambda value: value, _refuse_text)


class Column(Property[T]):
    """A FLOAT, INT, BOOL or VECTOR that lives in an array, so that a query can edit all of them at once."""

    def __init__(
        self,
        kind: Kind[T],
        default: T,
        doc: str,
        *,
        minimum: float | None = None,
        maximum: float | None = None,
    ) -> None:
        if kind not in _SHAPES:
            remedy = "Use FLOAT, INT, BOOL or VECTOR, or else a Property."
            raise BadValueError(f"A column cannot hold a {getattr(kind, 'name', kind)}", remedy)
        if kind is VECTOR and (minimum, maximum) != (None, None):
            raise BadValueError("A column of vectors cannot have limits", "Use two FLOAT columns.")
        super().__init__(kind, default, doc, minimum=minimum, maximum=maximum)
        self._default = self.declaration.check("The default", default)

    def _load(self, instance: Component) -> Any:
        views, row = instance._cells[self].views, instance._cell_row
        return views[0][row] if len(views) == 1 else (views[0][row], views[1][row])

    def _save(self, instance: Component, value: Any) -> None:
        views, row = instance._cells[self].views, instance._cell_row
        try:
            if len(views) == 1:
                views[0][row] = value
            else:
                views[0][row], views[1][row] = x, y = value
                if abs(x) > LARGEST or abs(y) > LARGEST:
                    instance._cells[self].has_held_bad_number = True
        except ValueError:
            raise BadValueError(f"{self.name} does not fit in 64 bits", "Use a Property.") from None


class ColumnStorage:
    """One column's values in one engine, at the rows that their nodes have in the store."""

    __slots__ = ("_array", "axes", "capacity", "has_held_bad_number", "removals", "removed_at", "views")

    def __init__(self, column: Column[Any], capacity: int) -> None:
        width, dtype = _SHAPES[column.declaration.kind]
        self._array: NDArray[Any] = np.zeros((width, 0), dtype)
        self.capacity = self.removals = 0
        self.has_held_bad_number = False
        """Whether a vector in it has ever been a bad number. If not, `move_along` skips a check."""
        self.removed_at: NDArray[np.int64] = np.zeros(0, np.int64)
        """For each row, `removals` when a component last left it. It is empty until the first removal."""
        self.grow(capacity)

    def grow(self, capacity: int) -> None:
        """Enlarges the array, which replaces `axes` and `views`."""
        old, self._array = self._array, np.zeros((len(self._array), capacity), self._array.dtype)
        self._array[:, : self.capacity] = old
        self.capacity = capacity
        self.axes: list[NDArray[Any]] = list(self._array)
        self.views: list[Any] = [axis.data for axis in self.axes]

    def note_removal(self, row: int) -> None:
        self.removals += 1
        self._fit_removals()[row] = self.removals

    def kept_since(self, removals: int, picks: Rows | slice) -> Flags:
        """Whether each of those rows has had the same component since the count was `removals`."""
        return self._fit_removals()[picks] <= removals

    def _fit_removals(self) -> NDArray[np.int64]:
        if more := self.capacity - len(self.removed_at):
            self.removed_at = np.pad(self.removed_at, (0, more))
        return self.removed_at

    def gather(self, picks: Rows | slice) -> NDArray[Any]:
        """A copy of those rows, with one array for each axis."""
        return self._array[:, picks].copy() if isinstance(picks, slice) else self._array.take(picks, 1)


class Reference(Property[Any]):
    """Any Python value, such as a node, a table's row or a Model. `make` gives each component its own."""

    def __init__(self, doc: str, *, make: Callable[[], object] | None = None) -> None:
        super().__init__(_ANYTHING, None, doc)
        self.make = make

    def __set__(self, instance: Any, value: object) -> None:
        # Always saved, since an equal list or model is still a different object.
        before = self._load(instance)
        self._save(instance, value)
        if not unchanged(before, value):
            instance._announce_property(self.name, value)
