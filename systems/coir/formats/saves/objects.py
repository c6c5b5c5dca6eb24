"""Chooses the class of each stored object, and makes the object.

A save only ever picks among classes that the game already has: the declared class and its subclasses, or,
where nothing is declared, one that can be made without calling any of its methods. Outside any object, it may
also pick one of the game's own classes that has a constructor.
"""

import re
from collections.abc import Callable, Collection, Mapping
from copy import deepcopy
from enum import Enum
from functools import cache, partial
from typing import Any, NamedTuple

import msgspec

from coir.core.observable import Model
from coir.formats.saves.annotations import ANY, TypeUnion, describe, union_of, with_arguments
from coir.formats.saves.classes import (
    RecordClass,
    find_among,
    find_in,
    is_record,
    package_of,
    short_name,
    with_subclasses,
)
from coir.formats.saves.columns import Column, MismatchError, Records, in_field
from coir.formats.saves.encoder import snapshot
from coir.formats.saves.untyped import untyped

Redecode = Callable[[], list[Any]]

_DECLARE = "Declare the type of the field that holds it, as in `bag: list[Item]`."


class ClassScope(NamedTuple):
    """The rules for finding classes at one place in the data."""

    packages: tuple[str, ...] = ()
    """Where the game's own classes are."""
    converts: bool = True
    """Whether a value is converted to its declared type. Otherwise it keeps the type that it was saved as."""
    finds_classes: bool = False
    """Whether an object of no declared class is still made. Otherwise it becomes a dict."""
    in_object: bool = False
    is_declared: bool = True
    """False inside an object whose class only the save named."""


class UnknownColumn(NamedTuple):
    """A stored field that its class does not have."""

    objects: list[Any]
    field: str
    values: list[Any]
    is_new: bool
    """False if an earlier run already found the field unknown, and carried it into this save."""


class ObjectDecoder:
    def __init__(
        self,
        decode: Callable[[Column, TypeUnion, ClassScope], list[Any]],
        *,
        saved: Mapping[str, type] | None = None,
        protected: Collection[str] = (),
        left_out: Collection[tuple[type, str]] = (),
        is_migrated: bool = False,
    ) -> None:
        """`saved` holds the classes of data that is about to be saved, and is being checked.

        `left_out` holds the attributes that its objects have, and that are not saved.
        """
        self.unknown: list[UnknownColumn] = []
        self.protected = set(protected)
        """What constructors were seen to do, and loading undoes. See `Save.protected`."""
        self._left_out = left_out
        self._decode = decode
        self._saved = saved
        self._is_migrated = is_migrated
        self._record: Callable[[type], RecordClass] = cache(RecordClass)

    def enum_for(self, name: str, allowed: TypeUnion, scope: ClassScope) -> Any:
        """The enum for a stored name, or None if `allowed` has none."""
        if allowed is ANY:
            return self._undeclared(name, scope)
        declared = [option.kind for option in allowed if issubclass(option.kind, Enum)]
        kind = find_among(name, (each for it in declared for each in with_subclasses(it)), scope.packages)
        if kind is None and self._saved is None and len(declared) == 1:
            return declared[0]
        return kind and self._confirmed(name, kind, allowed)

    def decode(self, column: Records, allowed: TypeUnion, scope: ClassScope) -> list[Any] | None:
        """The objects of the column, or None if `allowed` has no class for them."""
        lineage = column.layout.lineage
        if allowed is not ANY:
            kind = self._declared(column, allowed, scope)
        else:
            kind = self._undeclared(lineage[0], scope) if lineage else None
            is_ours = self._saved is not None or (kind and package_of(kind) in scope.packages)
            scope = scope._replace(is_declared=bool(is_ours) and not scope.in_object)
        if kind is None:
            return None
        record = self._record(kind)
        if record.runs_code and not scope.is_declared:
            cause = f"is a {kind.__name__} with a constructor of its own, where no class is declared"
            raise MismatchError(0, cause, _DECLARE)
        given = next((option.arguments for option in allowed if option.kind is kind), ())
        arguments = dict(zip(getattr(kind, "__parameters__", ()), given, strict=False))
        return self._make(record, column, arguments, scope)

    def _undeclared(self, name: str, scope: ClassScope) -> Any:
        if self._saved is not None and not scope.in_object:
            return self._saved[name]  # The class that will be given to `load` declares it.
        # `save` cannot tell what will be declared outside any object, so there it accepts any module's class.
        others = () if scope.in_object else (re.split(r"[.:]", name)[0],)
        kind = find_in(name, (*scope.packages, *others))
        if kind is None and self._is_migrated:
            return None
        if kind is None or (self._saved is not None and self._saved[name] is not kind):
            raise MismatchError(0, f"is a {short_name(name)}, a class that cannot be found again", _DECLARE)
        return kind

    def _declared(self, column: Records, allowed: TypeUnion, scope: ClassScope) -> Any:
        lineage = column.layout.lineage
        bases = [
            option.kind for option in allowed if option.kind.__module__ not in ("builtins", "collections.abc")
        ]
        declared = [kind for kind in bases if is_record(kind)]
        classes = list(dict.fromkeys(it for base in bases for it in with_subclasses(base) if is_record(it)))
        if lineage:
            if kind := find_among(lineage[0], classes, scope.packages):
                return self._confirmed(lineage[0], kind, allowed)
            if self._saved is not None and declared:
                raise MismatchError(
                    0, f"is a {short_name(lineage[0])}, where {describe(allowed)} is declared"
                )
            names = {kind.__name__ for kind in declared if kind is not Model}
            if not self._is_migrated and not names.isdisjoint(map(short_name, lineage)):
                cause = f"is a {short_name(lineage[0])}, and {describe(allowed)} has no subclass of that name"
                raise MismatchError(0, cause, "Import its module before loading, or add a migration.")
        return self._by_fields(column, declared, classes, allowed) if declared else None

    def _confirmed(self, name: str, kind: type, allowed: TypeUnion) -> type:
        if self._saved is not None and self._saved[name] is not kind:
            cause = (
                f"is a {short_name(name)}, but not the one that {describe(allowed)} would find by that name"
            )
            raise MismatchError(0, cause, "Rename one of the two classes.")
        return kind

    def _by_fields(
        self, column: Records, declared: list[type], classes: list[type], allowed: TypeUnion
    ) -> type:
        """Chooses a class for objects that name none of the game's: the nearest that has all their fields."""
        stored = column.fields.keys() - set(column.carried)
        tags = {it[0] for it in column.fields.values() if isinstance(it, list) and type(it[0]) is str}
        for kind in declared:
            config = getattr(kind, "__struct_config__", None)
            if config and config.tag in tags and config.tag_field in stored:
                return kind

        def fits(kind: type) -> bool:
            record = self._record(kind)
            names = {record.renamed.get(name, name) for name in stored}
            needed = set(record.fields) - record.defaults.keys() - record.not_in_init
            return needed <= names and (names <= set(record.fields) or record.is_plain_model)

        fitting = [kind for kind in declared if fits(kind)]
        if not fitting:  # A subclass needs exactly these fields, or a renamed field could pass for its own.
            fitting = [kind for kind in classes if set(self._record(kind).fields) == stored]
            fitting = [kind for kind in fitting if not any(base in fitting for base in kind.__mro__[1:])]
        if len({kind.__qualname__ for kind in fitting}) == 1:
            return fitting[-1]
        if len(declared) == 1:
            return declared[0]
        raise MismatchError(0, f"does not say whether it is {describe(allowed)}")

    def _make(
        self, record: RecordClass, column: Records, arguments: Mapping[Any, Any], scope: ClassScope
    ) -> list[Any]:
        kind, count = record.kind, column.count
        packages = tuple(dict.fromkeys((package_of(kind), *scope.packages)))
        scope = scope._replace(packages=packages, finds_classes=True, in_object=True)
        was, now = dict(column.layout.declared), dict(record.layout.declared)
        is_as_saved = bool(column.layout.lineage) and not self._is_migrated
        fields: dict[str, list[Any]] = {}
        unknown: dict[str, list[Any]] = {}
        redecoders: dict[str, Redecode | None] = {}
        undecoded: dict[str, MismatchError] = {}
        tag_field = getattr(getattr(kind, "__struct_config__", None), "tag_field", None)
        for stored_name, part in column.fields.items():
            name = (
                stored_name if stored_name in record.fields else record.renamed.get(stored_name, stored_name)
            )
            is_carried = stored_name in column.carried
            is_attribute = name in column.layout.attributes and name not in record.fields
            is_held = record.can_hold(name) if is_attribute else record.is_open
            if name not in record.fields and (is_carried or not is_held):
                if name != tag_field:
                    unknown[name] = untyped(part, "stored")
                continue
            allowed = union_of(with_arguments(record.hints.get(name, Any), arguments))
            converts = is_carried or not is_as_saved or was.get(name) != now.get(name)
            inner = scope._replace(converts=converts)
            if record.runs_code and not record.is_tuple and self._protects(record, name, is_as_saved):
                redecoders[name] = self._redecoder(part, allowed, inner)
            try:
                with in_field(name):
                    fields[name] = self._decode(part, allowed, inner)
            except MismatchError as error:
                if is_attribute:
                    undecoded[name] = error
                elif is_carried:  # A new field has taken an old one's name.
                    unknown[name] = untyped(part, "stored")
                else:
                    raise
                redecoders.pop(name, None)
        for name in record.fields:
            if name not in fields and name in record.defaults:
                fields[name] = [record.defaults[name]() for _ in range(count)]
            elif name not in fields and name not in record.not_in_init:
                raise MismatchError(0, f"has no {name!r}")
        objects = self._construct(record, fields, column, redecoders)
        for name, failure in undecoded.items():
            # Nothing is lost if the constructor has made the same value again.
            if self._saved is not None:
                if _snapshot_of(objects, name) != msgspec.msgpack.encode(column.fields[name]):
                    raise failure
            elif self._protects(record, name, is_as_saved) or not hasattr(objects[0], name):
                unknown[name] = untyped(column.fields[name], "stored")
        if column.layout.lineage:
            self._delete_again(record, objects, column)
        self.unknown += [
            UnknownColumn(objects, name, it, name not in column.carried) for name, it in unknown.items()
        ]
        return objects

    def _delete_again(self, record: RecordClass, objects: list[Any], column: Records) -> None:
        """Removes what the constructor sets, and the game had deleted. An attribute that is new stays."""
        prefix = f"del {record.kind.__name__}."
        if self._saved is not None and (record.runs_code or not column.fields.keys() >= set(record.fields)):
            made = set().union(*(getattr(each, "__dict__", ()) for each in objects)) - column.fields.keys()
            self.protected.update(prefix + it for it in made if (record.kind, it) not in self._left_out)
        deleted = {it.removeprefix(prefix) for it in self.protected if it.startswith(prefix)}
        for name in deleted - column.fields.keys():
            for each in objects:
                getattr(each, "__dict__", {}).pop(name, None)

    def _protects(self, record: RecordClass, name: str, is_as_saved: bool) -> bool:
        is_derived = name in record.not_in_init and not is_as_saved
        return self._saved is not None or is_derived or f"{record.kind.__name__}.{name}" in self.protected

    def _redecoder(self, part: Column, allowed: TypeUnion, scope: ClassScope) -> Redecode | None:
        """A function that decodes a copy of `part`, which a constructor cannot change. None while saving."""
        if self._saved is None:
            return partial(self._decode, deepcopy(part), allowed, scope)
        return None

    def _construct(
        self,
        record: RecordClass,
        fields: dict[str, list[Any]],
        column: Records,
        redecoders: dict[str, Redecode | None],
    ) -> list[Any]:
        before = {name: snapshot(fields[name]) for name in redecoders}
        try:
            objects = record.make(fields, column.count)
        except (TypeError, ValueError) as error:
            raise MismatchError(0, f"is refused by {record.kind.__name__} ({error})") from error
        for name, redecode in redecoders.items():
            # A constructor that only sets the links of the objects in a field leaves it as it was stored.
            after = _snapshot_of(objects, name)
            if after != before[name] and after != msgspec.msgpack.encode(column.fields.get(name)):
                self.protected.add(f"{record.kind.__name__}.{name}")
                record.set(objects, name, redecode() if redecode else fields[name])
        return objects


def _snapshot_of(objects: list[Any], name: str) -> bytes | None:
    return snapshot([getattr(each, name, None) for each in objects])
