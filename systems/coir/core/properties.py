"""Declared properties, which actions, layouts, tools and the reference read from a class."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import wraps
from typing import Any, Generic, Self, TypeVar, overload
from weakref import WeakKeyDictionary

from coir.core.bad_numbers import holds_bad_number
from coir.core.declaration import Declaration
from coir.core.errors import BadValueError, UnknownNameError, suggest
from coir.core.kinds import Kind

T = TypeVar("T")
Getter = TypeVar("Getter", bound=Callable[..., Any])


class Property(Generic[T]):
    """A checked attribute, kept in `_name`. `changed` names a method to call after each change."""

    def __init__(
        self,
        kind: Kind[T],
        default: T,
        doc: str,
        *,
        minimum: float | None = None,
        maximum: float | None = None,
        choices: tuple[T, ...] = (),
        changed: str | None = None,
    ) -> None:
        self.declaration = Declaration(kind, default, doc, minimum=minimum, maximum=maximum, choices=choices)
        self._changed = changed

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self._slot = f"_{name}"
        self._announce = getattr(owner, "_announce_property", None)
        """If the class defines `_announce_property(name, value)`, that is called after every change."""

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: object, owner: type) -> Self | T:
        return self if instance is None else self._load(instance)

    def __set__(self, instance: object, value: object) -> None:
        try:
            checked = self.declaration.check(self.name, value)
        except BadValueError:
            if _report_if_bad_number(instance, self.name, value):
                return
            raise
        if checked != self._load(instance):
            self._save(instance, checked)
            if self._announce:
                self._announce(instance, self.name, checked)
            if self._changed:
                getattr(instance, self._changed)()

    def _load(self, instance: Any) -> T:
        return getattr(instance, self._slot, self.declaration.default)

    def _save(self, instance: Any, value: T) -> None:
        setattr(instance, self._slot, value)


def ignores_bad_numbers(setter: Callable[[Any, T], None]) -> Callable[[Any, T], None]:
    """Makes a hand-written setter treat a bad number that it refuses as a `Property` does."""

    @wraps(setter)
    def guarded(instance: Any, value: T) -> None:
        try:
            setter(instance, value)
        except BadValueError:
            if not _report_if_bad_number(instance, setter.__name__, value):
                raise

    return guarded


def _report_if_bad_number(instance: object, name: str, value: object) -> bool:
    """An object that defines `_ignore_bad_number`, as a node does, keeps its last value and gets no error."""
    if (ignore := getattr(instance, "_ignore_bad_number", None)) and holds_bad_number(value):
        ignore(name, value)
        return True
    return False


def per_class(function: Callable[[type], T]) -> Callable[[type], T]:
    """Caches a function's result for each class, without keeping a game's class alive."""
    known: WeakKeyDictionary[type, T] = WeakKeyDictionary()

    @wraps(function)
    def cached(cls: type) -> T:
        try:
            return known[cls]
        except KeyError:
            return known.setdefault(cls, function(cls))

    return cached


def declare(kind: Kind[T], default: T, **limits: Any) -> Callable[[Getter], Getter]:
    """Declares a hand-written `property`. Put it on the getter, whose docstring is the doc."""
    declaration = Declaration(kind, default, **limits)

    def attach(getter: Getter) -> Getter:
        vars(getter)["declaration"] = replace(declaration, doc=getter.__doc__ or "")
        return getter

    return attach


@per_class
def declarations(cls: type) -> Mapping[str, Declaration[Any]]:
    """Every declared property of `cls`, a base's first. An undeclared override hides the base's."""
    members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
    holders = {name: m.fget if isinstance(m, property) else m for name, m in members.items()}
    found = {name: getattr(holder, "declaration", None) for name, holder in holders.items()}
    return {name: declaration for name, declaration in found.items() if isinstance(declaration, Declaration)}


@per_class
def settable(cls: type) -> Mapping[str, Declaration[Any]]:
    """The declared properties that are not read-only."""
    return {
        name: each for name, each in declarations(cls).items() if getattr(getattr(cls, name), "fset", True)
    }


def declaration_of(cls: type, name: str) -> Declaration[Any]:
    declared = declarations(cls)
    if name not in declared:
        raise UnknownNameError(f"{cls.__name__} has no property {name!r}", suggest(name, declared))
    return declared[name]
