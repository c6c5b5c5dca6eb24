"""Chooses the class of each stored object, and makes the object.

A save only ever picks among classes that the game already has: the declared class and its subclasses, or,
where nothing is declared, one of the game's own that can be made without calling any of its methods.
"""

from collections.abc import Callable, Collection, Mapping
from copy import deepcopy
from enum import Enum
from functools import partial
from typing import Any, NamedTuple

from coir.core.observable import Model
from coir.formats.saves.classes import (
    RecordClass,
    family,
    find_among,
    find_in,
    is_record,
    package_of,
    short,
)
from coir.formats.saves.columns import Column, MisfitError, Records, in_field
from coir.formats.saves.encoder import snapshot
from coir.formats.saves.shapes import ANY, Shape, shape_of, spoken, with_arguments
from coir.formats.saves.untyped import untyped

Remake = Callable[[], list[Any]]

_DECLARE = "Declare the type of the field that holds it, as in `bag: list[Item]`."


class ClassScope(NamedTuple):
    """What holds for one place in the data."""

    packages: tuple[str, ...] = ()
    """Where the game's own classes are."""
    converts: bool = True
    finds_classes: bool = False
    """Whether an object of no declared class is still made. Otherwise it becomes a dict."""
    in_object: bool = False
    is_declared: bool = True
    """False inside an object whose class only the save named."""


class Unknown(NamedTuple):
    """A stored field that its class does not have."""

    objects: list[Any]
    field: str
    values: list[Any]
    is_new: bool
    """False if an earlier run found it, and saved it again."""


class ObjectDecoder:
    def __init__(
        self,
        decode: Callable[[Column, Shape, ClassScope], list[Any]],
        *,
        saved: Mapping[str, type] | None = None,
        protected: Collection[str] = (),
        is_migrated: bool = False,
    ) -> None:
        """`saved` holds the classes of data that is about to be saved, and is being checked."""
        self.unknown: list[Unknown] = []
        self.protected = set(protected)
        """Each "Class.field" that the class's constructor was seen to change, and that is put back."""
        self._decode = decode
        self._saved = saved
        self._is_migrated = is_migrated
        self._records: dict[type, RecordClass] = {}

    def enum_for(self, name: str, shape: Shape, scope: ClassScope) -> Any:
        """None if `shape` has no enum for it."""
        if shape is ANY:
            return self._undeclared(name, scope)
        declared = [option.kind for option in shape if issubclass(option.kind, Enum)]
        kind = find_among(name, (each for it in declared for each in family(it)), scope.packages)
        if kind is None and self._saved is None and len(declared) == 1:
            return declared[0]
        return kind and self._confirmed(name, kind, shape)

    def decode(self, column: Records, shape: Shape, scope: ClassScope) -> list[Any] | None:
        """None if `shape` has no class for them."""
        lineage = column.layout.lineage
        if shape is not ANY:
            kind = self._declared(column, shape, scope)
        else:
            kind = self._undeclared(lineage[0], scope) if lineage else None
            scope = scope._replace(is_declared=not scope.in_object)
        if kind is None:
            return None
        record = self._record(kind)
        if record.runs_code and not scope.is_declared:
            cause = f"is a {kind.__name__} with a constructor of its own, where no class is declared"
            raise MisfitError(0, cause, _DECLARE)
        given = next((option.arguments for option in shape if option.kind is kind), ())
        arguments = dict(zip(getattr(kind, "__parameters__", ()), given, strict=False))
        return self._make(record, column, arguments, scope)

    def _record(self, kind: type) -> RecordClass:
        if kind not in self._records:
            self._records[kind] = RecordClass(kind)
        return self._records[kind]

    def _undeclared(self, name: str, scope: ClassScope) -> Any:
        if self._saved is not None and not scope.in_object:
            return self._saved[name]  # The class that will be given to `load` declares it.
        kind = find_in(name, scope.packages)
        if kind is None and self._is_migrated:
            return None
        if kind is None or (self._saved is not None and self._saved[name] is not kind):
            raise MisfitError(0, f"is a {short(name)}, a class that cannot be found again", _DECLARE)
        return kind

    def _declared(self, column: Records, shape: Shape, scope: ClassScope) -> Any:
        lineage = column.layout.lineage
        bases = [
            option.kind for option in shape if option.kind.__module__ not in ("builtins", "collections.abc")
        ]
        declared = [kind for kind in bases if is_record(kind)]
        classes = list(dict.fromkeys(it for base in bases for it in family(base) if is_record(it)))
        if lineage:
            if kind := find_among(lineage[0], classes, scope.packages):
                return self._confirmed(lineage[0], kind, shape)
            if self._saved is not None and declared:
                raise MisfitError(0, f"is a {short(lineage[0])}, where {spoken(shape)} is declared")
            names = {kind.__name__ for kind in declared if kind is not Model}
            if not self._is_migrated and not names.isdisjoint(map(short, lineage)):
                cause = f"is a {short(lineage[0])}, and {spoken(shape)} has no subclass of that name"
                raise MisfitError(0, cause, "Import its module before loading, or add a migration.")
        return self._by_fields(column, declared, classes, shape) if declared else None

    def _confirmed(self, name: str, kind: type, shape: Shape) -> type:
        if self._saved is not None and self._saved[name] is not kind:
            cause = f"is a {short(name)}, but not the one that {spoken(shape)} would find by that name"
            raise MisfitError(0, cause, "Rename one of the two classes.")
        return kind

    def _by_fields(self, column: Records, declared: list[type], classes: list[type], shape: Shape) -> type:
        """For an object that names no class of the game's: the nearest class that has all its fields."""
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
        raise MisfitError(0, f"does not say whether it is {spoken(shape)}")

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
        remakes: dict[str, Remake | None] = {}
        tag_field = getattr(getattr(kind, "__struct_config__", None), "tag_field", None)
        for stored_name, part in column.fields.items():
            name = (
                stored_name if stored_name in record.fields else record.renamed.get(stored_name, stored_name)
            )
            is_carried = stored_name in column.carried
            if name not in record.fields and (is_carried or not record.is_open):
                if name != tag_field:
                    unknown[name] = untyped(part, "stored")
                continue
            shape = shape_of(with_arguments(record.hints.get(name, Any), arguments))
            converts = is_carried or not is_as_saved or was.get(name) != now.get(name)
            inner = scope._replace(converts=converts)
            if record.runs_code and not record.is_tuple and self._protects(record, name, is_as_saved):
                remakes[name] = self._remaker(part, shape, inner)
            try:
                with in_field(name):
                    fields[name] = self._decode(part, shape, inner)
            except MisfitError:
                if not is_carried:
                    raise
                unknown[name] = untyped(part, "stored")  # A new field has taken an old one's name.
                remakes.pop(name, None)
        for name in record.fields:
            if name not in fields and name in record.defaults:
                fields[name] = [record.defaults[name]() for _ in range(count)]
            elif name not in fields and name not in record.not_in_init:
                raise MisfitError(0, f"has no {name!r}")
        objects = self._construct(record, fields, count, remakes)
        self.unknown += [
            Unknown(objects, name, it, name not in column.carried) for name, it in unknown.items()
        ]
        return objects

    def _protects(self, record: RecordClass, name: str, is_as_saved: bool) -> bool:
        is_derived = name in record.not_in_init and not is_as_saved
        return self._saved is not None or is_derived or f"{record.kind.__name__}.{name}" in self.protected

    def _remaker(self, part: Column, shape: Shape, scope: ClassScope) -> Remake | None:
        """Decodes `part` as it is now, even if its lists are changed meanwhile. None in a check."""
        if self._saved is None:
            return partial(self._decode, deepcopy(part), shape, scope)
        return None

    def _construct(
        self,
        record: RecordClass,
        fields: dict[str, list[Any]],
        count: int,
        remakes: dict[str, Remake | None],
    ) -> list[Any]:
        before = {name: snapshot(fields[name]) for name in remakes}
        try:
            objects = record.make(fields, count)
        except (TypeError, ValueError) as error:
            raise MisfitError(0, f"is refused by {record.kind.__name__} ({error})") from error
        for name, remake in remakes.items():
            if snapshot([getattr(each, name, None) for each in objects]) != before[name]:
                self.protected.add(f"{record.kind.__name__}.{name}")
                record.set(objects, name, remake() if remake else fields[name])
        return objects
