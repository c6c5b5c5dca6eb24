"""Turns values into columns, and refuses any that could not be loaded again."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property
from itertools import chain, repeat
from typing import Any

import msgspec
from msgspec.structs import replace

from coir.core.observable import Model
from coir.formats.saves.classes import RecordClass, is_record, name_of
from coir.formats.saves.columns import (
    FACTORIES,
    MAPPINGS,
    SEQUENCES,
    SIMPLE,
    Column,
    Mappings,
    Members,
    MismatchError,
    Mixed,
    Records,
    Scalars,
    Sequences,
    StoredMember,
    StoredObject,
    grouped,
    in_field,
    in_items,
    in_subset,
    key_step,
    order_of,
    picked,
)
from coir.formats.saves.scalars import Scalar, scalar_for

MAX_DEPTH = 200
"""An object counts as two levels, as it takes about twice the stack."""
_SEQUENCES, _MAPPINGS = frozenset(SEQUENCES.values()), frozenset(MAPPINGS.values())
_REMEDY = "Use numbers, text, bytes, standard containers, enums, dates, arrays, dataclasses and Models."


class Encoder:
    def __init__(self, carry: Mapping[int, Mapping[str, Any]] | None = None, *, wide: bool = False) -> None:
        """`carry` gives fields to add to objects, by `id`.

        `wide` is the slower mode that can store ints beyond 64 bits and text with lone surrogates.
        """
        self.classes: dict[str, type] = {}
        """Each of the game's classes that occurs in the data, by name."""
        self.fields: dict[str, set[str]] = defaultdict(set)
        """The fields that were written for each class, by its name."""
        self.carried: set[int] = set()
        self.left_out: set[tuple[type, str]] = set()
        """The class and name of each attribute that was not written, because it is a link."""
        self._carry = carry or {}
        self._wide = wide
        self._record: Callable[[type], RecordClass] = cache(RecordClass)
        self._acyclic: set[int] = set()
        self._cyclic: set[int] = set()

    def encode(self, values: list[Any], depth: int = 0) -> Column:
        """Returns `values` itself if they are all plain."""
        kinds = set(map(type, values))
        if kinds <= SIMPLE and self._fit_msgpack(values):
            return values
        if depth > MAX_DEPTH:
            self._refuse_cycles(values)
            raise MismatchError(0, "is nested too deeply", "Use a list, and not a chain.")
        if len(kinds) == 1:
            return self._of_type(kinds.pop(), values, depth)
        simple = frozenset() if self._wide else SIMPLE
        parts = {}
        for kind in sorted(kinds - simple, key=name_of):
            try:
                parts[kind] = self._of_type(kind, [it for it in values if type(it) is kind], depth)
            except MismatchError as error:
                error.index = grouped(map(type, values))[kind][error.index]
                raise
        typed = {kind: part for kind, part in parts.items() if not isinstance(part, list)}
        if not typed:
            return values
        numbers = dict.fromkeys(kinds, 0) | {kind: number for number, kind in enumerate(typed, 1)}
        plain = [it for it in values if type(it) not in typed]
        return Mixed(list(map(numbers.__getitem__, map(type, values))), [plain, *typed.values()])

    def children(self, value: Any) -> Iterator[tuple[str, Any]]:
        """What `value` holds, each with its step of a path."""
        kind = type(value)
        if kind in _SEQUENCES:
            yield from ((f"[{index}]", item) for index, item in enumerate(value))
        elif kind in _MAPPINGS:
            yield from ((".keys()", key) for key in value)
            yield from ((key_step(key), item) for key, item in value.items())
        elif kind is StoredObject:
            yield from ((f".{name}", item) for name, item in value.fields.items())
        elif kind not in SIMPLE and is_record(kind):
            yield from ((f".{name}", getattr(value, name)) for name in self.names_in(value))

    def objects_in(self, value: Any, path: str = "$") -> Iterator[tuple[str, Any]]:
        """Each record or `StoredObject` within `value`, with its path."""
        if type(value) is StoredObject or is_record(type(value)):
            yield path, value
        for step, child in self.children(value):
            if type(child) not in SIMPLE:
                yield from self.objects_in(child, path + step)

    def _fit_msgpack(self, values: list[Any]) -> bool:
        try:
            return not self._wide or bool(msgspec.msgpack.encode(values))
        except (OverflowError, UnicodeEncodeError):
            return False

    def _of_type(self, kind: type, values: list[Any], depth: int) -> Column:
        if kind in SIMPLE and self._fit_msgpack(values):
            return values
        if scalar := scalar_for(kind):
            return Scalars(scalar.name, list(_stored(scalar, values)))
        if kind is StoredMember:
            return self._stored_members(values, depth)
        if kind is StoredObject:
            return self._stored_objects(values, depth)
        if issubclass(kind, Enum):
            names = [member._name_ or "" for member in values]
            inner, all_names = self._enum_values(values, depth), tuple(it.name for it in kind)
            return Members(self._register_class(kind), names, inner, all_names)
        # A cycle that branches would multiply the values at each level, long before MAX_DEPTH stops it.
        if kind is not tuple and len(set(map(id, values))) < len(values):
            self._refuse_cycles(values)
        if kind in _SEQUENCES:
            return self._sequences(kind, values, depth + 1)
        if kind in _MAPPINGS:
            return self._mappings(kind, values, depth + 1)
        if is_record(kind):
            return self._objects(kind, values, depth + 2)
        raise MismatchError(0, f"is of type {kind.__name__}, which a save cannot hold", _REMEDY)

    def _sequences(self, kind: type, values: list[Any], depth: int) -> Column:
        lengths = list(map(len, values))
        with in_items(lengths):
            items = self.encode(_joined(values), depth)
        if kind is list and isinstance(items, list):
            return values
        return Sequences(kind.__name__, lengths, items, [it.maxlen for it in values] if kind is deque else [])

    def _mappings(self, kind: Any, values: list[Any], depth: int) -> Column:
        lengths, keys = list(map(len, values)), _joined(values)
        with in_items(lengths, lambda *_: ".keys()"):
            key_column = self.encode(keys, depth)
        with in_items(lengths, lambda index, _: key_step(keys[index])):
            items = self.encode(_joined(map(kind.values, values)), depth)
        if kind is dict and isinstance(key_column, list) and isinstance(items, list):
            return values
        factories = list(_factory_names(values)) if kind is defaultdict else []
        return Mappings(kind.__name__, lengths, key_column, items, factories)

    def _enum_values(self, members: list[Any], depth: int) -> Column:
        try:
            return self.encode([member._value_ for member in members], depth + 1)
        except MismatchError:  # Their names are enough to find them.
            return [member.name for member in members]

    def _objects(self, kind: type, values: list[Any], depth: int) -> Column:
        record, name = self._record(kind), self._register_class(kind)

        def column(names: tuple[str, ...], carried: tuple[str, ...], group: list[Any]) -> Column:
            fields = {field: list(map(getattr, group, repeat(field))) for field in names}
            fields |= {field: [self._carry[id(it)][field] for it in group] for field in carried}
            self.fields[name].update(names)
            self.carried.update(map(id, group) if carried else ())
            attributes = tuple(it for it in names if record.is_dataclass and it not in record.fields)
            layout = replace(record.layout, attributes=attributes)
            return Records(layout, len(group), self._fields(fields, depth), carried)

        if not self._carry and record.have_only_fields(values):
            return column(record.fields, (), values)
        groups = grouped((self.names_in(it), tuple(self._carry.get(id(it), ()))) for it in values)
        parts = []
        for (names, carried), indexes in groups.items():
            with in_subset(indexes):
                parts.append(column(names, carried, picked(values, indexes)))
        return _mixed(groups.values(), parts)

    def _stored_objects(self, values: list[StoredObject], depth: int) -> Column:
        groups, parts = grouped((it.layout, tuple(it.fields), it.carried) for it in values), []
        for (layout, names, carried), indexes in groups.items():
            fields = {name: [values[index].fields[name] for index in indexes] for name in names}
            with in_subset(indexes):
                parts.append(Records(layout, len(indexes), self._fields(fields, depth + 2), carried))
        return _mixed(groups.values(), parts)

    def _stored_members(self, values: list[StoredMember], depth: int) -> Column:
        groups, parts = grouped((it.type, it.all_names) for it in values), []
        for (name, all_names), indexes in groups.items():
            group = picked(values, indexes)
            inner = self.encode([it.value for it in group], depth + 1)
            parts.append(Members(name, [it.name for it in group], inner, all_names))
        return _mixed(groups.values(), parts)

    def _fields(self, fields: dict[str, list[Any]], depth: int) -> dict[str, Column]:
        columns = {}
        for name, values in fields.items():
            with in_field(name):
                columns[name] = self.encode(values, depth)
        return columns

    def names_in(self, value: object) -> tuple[str, ...]:
        """The fields of a record, and its other attributes but for links."""
        record, names = self._record(type(value)), []
        for name in record.names_in(value):
            if name in record.fields or not self._is_link(record, name, getattr(value, name)):
                names.append(name)
            else:
                self.left_out.add((record.kind, name))
        return tuple(names)

    def _is_link(self, record: RecordClass, name: str, value: object) -> bool:
        """Whether an attribute that is not a field is left out. A plain Model's public ones never are."""
        is_private = name[:1] == "_"
        if type(value) in SIMPLE or not (is_private or record.is_dataclass):
            return False
        return not self._probe.is_data(value, is_private)

    @cached_property
    def _probe(self) -> "_Probe":
        return _Probe()

    def _register_class(self, kind: type) -> str:
        name = name_of(kind)
        if self.classes.setdefault(name, kind) is not kind:
            raise MismatchError(0, f"is of one of two classes named {kind.__qualname__}", "Rename one.")
        return name

    def _refuse_cycles(self, values: list[Any]) -> None:
        for index, root in enumerate(values):
            if id(root) in self._acyclic:
                continue
            path = {id(root): ("", self.children(root))}
            while path:
                step, child = next(next(reversed(path.values()))[1], (None, None))
                if step is None:
                    self._acyclic.add(path.popitem()[0])
                elif id(child) in path or id(child) in self._cyclic:
                    self._cyclic.update(path)
                    error = MismatchError(index, "holds itself", "Save an id in place of the object.")
                    error.path = "".join(each for each, _ in path.values()) + step
                    raise error
                elif type(child) not in SIMPLE and id(child) not in self._acyclic:
                    path[id(child)] = step, self.children(child)


def encoded(values: list[Any], carry: Mapping[int, Mapping[str, Any]] | None = None) -> tuple[bytes, Encoder]:
    """The MessagePack of their column, and the encoder that made it."""
    try:
        encoder = Encoder(carry)
        return msgspec.msgpack.encode(encoder.encode(values)), encoder
    except (OverflowError, UnicodeEncodeError):
        encoder = Encoder(carry, wide=True)
        return msgspec.msgpack.encode(encoder.encode(values)), encoder


def snapshot(values: list[Any]) -> bytes | None:
    """Bytes by which to compare values that `==` cannot, such as arrays. None if they cannot be saved."""
    try:
        return encoded(values)[0]
    except MismatchError:
        return None


class _PublicWalk(Encoder):
    """Finds cycles through fields and public attributes."""

    def _is_link(self, record: RecordClass, name: str, value: object) -> bool:
        return name[:1] == "_"


class _PrivateWalk(Encoder):
    """Finds cycles through any attribute, and refuses Models."""

    def _is_link(self, record: RecordClass, name: str, value: object) -> bool:
        return False

    def names_in(self, value: object) -> tuple[str, ...]:
        if isinstance(value, Model):
            raise MismatchError(0, "is a Model")
        return super().names_in(value)


class _Probe(Encoder):
    """Tries to encode the values of attributes, each once."""

    def __init__(self) -> None:
        super().__init__()
        self._probe = self
        self._walks = {False: _PublicWalk(), True: _PrivateWalk()}
        self._is_data: dict[tuple[int, bool], bool] = {}

    def is_data(self, value: object, is_private: bool) -> bool:
        key = id(value), is_private
        if key not in self._is_data:
            self._is_data[key] = False
            with suppress(MismatchError):
                self._walks[is_private]._refuse_cycles([value])
                self.encode([value])
                self._is_data[key] = True
        return self._is_data[key]


def _joined(containers: Iterable[Iterable[Any]]) -> list[Any]:
    return list(chain.from_iterable(containers))


def _mixed(groups: Iterable[list[int]], parts: list[Any]) -> Column:
    return parts[0] if len(parts) == 1 else Mixed(order_of(list(groups)), parts)


def _stored(scalar: Scalar, values: list[Any]) -> Iterator[object]:
    for index, value in enumerate(values):
        try:
            yield scalar.store(value)
        except ValueError as error:
            raise MismatchError(index, str(error), "Convert it first.") from None


def _factory_names(values: list[defaultdict[Any, Any]]) -> Iterator[str]:
    for index, value in enumerate(values):
        name = getattr(value.default_factory, "__name__", "")
        if name not in FACTORIES or FACTORIES[name] is not value.default_factory:
            cause = "is a defaultdict whose factory is not a standard type, such as int or list"
            raise MismatchError(index, cause, "Save it as a dict.")
        yield name
