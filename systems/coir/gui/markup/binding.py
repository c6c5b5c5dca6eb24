"""Keeps one property of a widget equal to an expression."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from coir.core.errors import CoirError, UnknownNameError, suggest
from coir.core.lifetime import Handle
from coir.core.observable import ANYTHING, ObservableList
from coir.core.reading.source import SourceLocation
from coir.gui.markup.expression import Names, Reader
from coir.gui.markup.scope import MISSING, PLAIN, Dependency, assign, member

if TYPE_CHECKING:
    from coir.gui.widget import Widget


class Binding(Handle):
    """Calls `apply(read)` now and after each change of what it read. What is missing reads as None."""

    __slots__ = ("_apply", "_dependencies", "_seen", "_translated", "_widget", "missing", "place")

    def __init__(
        self,
        widget: Widget,
        place: SourceLocation,
        apply: Callable[[Reader], object],
        *,
        translated: bool = False,
    ) -> None:
        self.place = place
        self.missing: Names | None = None
        self._widget, self._apply, self._translated = widget, apply, translated
        self._dependencies: list[Dependency] = []
        super().__init__(widget)
        self._evaluate()

    def write(self, names: Names, value: object) -> None:
        """Writes the player's change to the data. The widget then shows the data, which may correct it."""
        self._widget._gui.guarded(self._write, "writing to a binding", names, value)
        self._update(None)

    def describe_missing(self) -> CoirError:
        path, widget = ".".join(self.missing or ()), self._widget
        known = [*widget._gui.variables, *(name for data in widget._scope.models for name in vars(data))]
        remedy = suggest(path, known, "Set it in a variable, window.data or gui.data.")
        return self.place.error(f"Nothing is named {path}", remedy)

    def _release(self) -> None:
        self._widget._gui.unresolved.pop(self, None)

    def _update(self, _: object) -> None:
        if self._alive:
            self._widget._gui.guarded(self._evaluate, "updating a binding")

    def _evaluate(self) -> None:
        gui = self._widget._gui
        self._seen = seen = [(gui.language_watchers, ANYTHING)] if self._translated else []
        self.missing = None
        try:
            self._apply(self._read)
        except CoirError:
            with self.place:
                raise
        finally:
            if seen != self._dependencies and self._alive and seen is self._seen:
                self._dependencies = seen
                self.cancel_owned()
                for watchers, name in dict.fromkeys(seen):
                    watchers.add(name, self._update, self)
        if self.missing and self._alive:
            gui.unresolved[self] = None

    def _read(self, names: Names) -> Any:
        value, rest = self._resolve_prefix(names)
        for name in rest:
            if value is None or value is MISSING:
                break
            value = member(value, name, self._seen)
        if type(value) not in PLAIN and isinstance(value, ObservableList):
            self._seen.append((value.watchers, ANYTHING))
        if value is MISSING:
            self.missing = names
            return None
        return value

    def _resolve_prefix(self, names: Names) -> tuple[Any, Names]:
        """The value that the path's first names stand for, and the names that are left."""
        for data in self._widget._scope.models:
            if (value := member(data, names[0], self._seen)) is not MISSING:
                return value, names[1:]
        gui = self._widget._gui
        for length in range(len(names), 0, -1):
            key = ".".join(names[:length])
            self._seen.append((gui.variable_watchers, key))
            if key in gui.variables:
                return gui.variables[key], names[length:]
        if gui.variables.is_declared_group(names[0]):
            key = ".".join(names)
            raise UnknownNameError(f"There is no variable named {key!r}", suggest(key, gui.variables))
        return MISSING, ()

    def _write(self, names: Names, value: object) -> None:
        widget, key = self._widget, ".".join(names)
        holder = next(
            (data for data in widget._scope.models if member(data, names[0], []) is not MISSING), None
        )
        with self.place:
            if holder is not None and len(names) == 1:
                assign(holder, key, _keep_int(getattr(holder, key), value))
            elif holder is None and (key in widget._gui.variables or self._read(names[:-1] or names) is None):
                variables = widget._gui.variables
                declared = key in variables and variables.describe(key) is not None
                variables[key] = _keep_int(variables.get(key), value, strictly=declared)
            elif (holder := self._read(names[:-1])) is not None:
                assign(holder, names[-1], _keep_int(member(holder, names[-1], []), value))


def _keep_int(old: object, new: object, *, strictly: bool = False) -> object:
    """Rounds a float that replaces an int, if it is whole or if `strictly` is set, as for a declared int."""
    return (
        round(new) if type(old) is int and isinstance(new, float) and (strictly or new.is_integer()) else new
    )
