"""Looks up a binding's path: in a list row, the window's data, the GUI's data, and then the variables."""

from __future__ import annotations

from collections.abc import Mapping, MutableMapping, Sequence, Sized
from typing import Any

from coir.core.observable import ANYTHING, Model, ObservableList, Watchers

MISSING: Any = object()
PLAIN = frozenset((str, int, float, bool))
"""The types of most bound values. Testing for them first avoids slow checks against abstract classes."""
Dependency = tuple[Watchers, str]


class BindingScope:
    __slots__ = ("models",)

    def __init__(self, data: Model, outer: BindingScope | None = None) -> None:
        self.models: tuple[Model, ...] = (data, *(outer.models if outer else ()))
        """Innermost first."""

    def get(self, name: str) -> Any:
        return next((vars(data)[name] for data in self.models if name in vars(data)), None)


def member(holder: Any, name: str, seen: list[Dependency]) -> Any:
    """Reads an attribute, a key, an index or `length`, and adds what must be watched for it to `seen`."""
    if type(holder) is Model and type(value := vars(holder).get(name)) in PLAIN:
        seen.append((holder.watchers, name))
        return value
    if isinstance(holder, Model):
        # A computed property may depend on any of the others.
        computed = isinstance(getattr(type(holder), name, None), property)
        seen.append((holder.watchers, ANYTHING if computed else name))
    elif isinstance(holder, ObservableList):
        seen.append((holder.watchers, ANYTHING))
    if isinstance(holder, Mapping):
        value = holder.get(name, MISSING)
    elif isinstance(holder, Sequence) and name.isdecimal():
        value = holder[int(name)] if int(name) < len(holder) else None
    else:
        value = getattr(holder, name, MISSING)
    if value is MISSING and name == "length" and isinstance(holder, Sized):
        return len(holder)
    return MISSING if callable(value) else value


def assign(holder: Any, name: str, value: object) -> None:
    if isinstance(holder, MutableMapping):
        holder[name] = value
    elif name.isdecimal():
        holder[int(name)] = value
    else:
        setattr(holder, name, value)
