"""Turns columns into values of the types that the game declares.

A value comes back as the type that it was saved as. It is converted to the declared type only where the
declaration is not the one it was saved under: after a migration, or after the game changed an annotation.
"""

from collections import abc, deque
from collections.abc import Collection, Iterator, Mapping
from enum import Enum, Flag
from itertools import chain
from typing import Annotated, Any, NotRequired, get_origin, is_typeddict

import msgspec
import numpy as np

from coir.formats.saves.classes import hints_of, is_record, short
from coir.formats.saves.columns import (
    MAPPINGS,
    SEQUENCES,
    SIMPLE,
    Column,
    Layout,
    Mappings,
    Members,
    MisfitError,
    Mixed,
    Records,
    Scalars,
    Sequences,
    StoredObject,
    among,
    grouped,
    in_items,
    key_step,
    mappings_of,
    merged,
    order_of,
    picked,
    sequences_of,
)
from coir.formats.saves.convert import converted
from coir.formats.saves.encoder import Encoder
from coir.formats.saves.objects import ClassScope, ObjectDecoder
from coir.formats.saves.shapes import ANY, Shape, UnionMember, shape_of, spoken, type_name
from coir.formats.saves.untyped import untyped

_ABSTRACT: dict[type, type] = {
    **dict.fromkeys((abc.Iterable, abc.Collection, abc.Sequence, abc.MutableSequence), list),
    **dict.fromkeys((abc.Set, abc.MutableSet), set),
    **dict.fromkeys((abc.Mapping, abc.MutableMapping), dict),
}
_STANDS_FOR: dict[type, tuple[type, ...]] = {
    float: (int, np.floating, np.integer),
    int: (np.integer,),
    bool: (np.bool_,),
    complex: (int, float, np.number),
    bytes: (bytearray,),
}
"""What a field of each type takes besides its own instances."""


class Decoder:
    def __init__(
        self,
        *,
        saved: Mapping[str, type] | None = None,
        protected: Collection[str] = (),
        is_migrated: bool = False,
    ) -> None:
        self.objects = ObjectDecoder(self.decode, saved=saved, protected=protected, is_migrated=is_migrated)

    def decode(self, column: Column, shape: Shape, scope: ClassScope) -> list[Any]:
        if isinstance(column, list):
            return column if shape is ANY else self._plain(column, shape, scope)
        if isinstance(column, Mixed):
            parts = []
            for number, part in enumerate(column.parts):
                try:
                    parts.append(self.decode(part, shape, scope))
                except MisfitError as error:
                    error.index = grouped(column.order)[number][error.index]
                    raise
            return merged(column.order, parts)
        if shape is ANY and not scope.finds_classes:
            return untyped(column, "standard")
        if isinstance(column, Scalars):
            return self._plain(untyped(column, "stored"), shape, scope)
        if isinstance(column, Sequences):
            return self._sequences(column, shape, scope)
        if isinstance(column, Mappings):
            return self._mappings(column, shape, scope)
        if isinstance(column, Members):
            return self._members(column, shape, scope)
        return self._records(column, shape, scope)

    def _plain(self, values: list[Any], shape: Shape, scope: ClassScope) -> list[Any]:
        """For scalars, and for lists and dicts of plain values."""
        kinds = set(map(type, values))
        if shape is ANY or all(_is_unlimited(kind, shape) for kind in kinds):
            return values
        if len(kinds) > 1:
            groups = list(grouped(map(type, values)).values())
            return self.decode(Mixed(order_of(groups), [picked(values, it) for it in groups]), shape, scope)
        if kinds <= {list, tuple}:
            lengths, items = list(map(len, values)), list(chain.from_iterable(values))
            return self._sequences(Sequences(kinds.pop().__name__, lengths, items), shape, scope)
        if kinds == {dict}:
            keys = list(chain.from_iterable(values))
            items = list(chain.from_iterable(map(dict.values, values)))
            return self._mappings(Mappings("dict", list(map(len, values)), keys, items), shape, scope)
        fitting = [option for option in shape if _takes(option, *kinds)]
        if not fitting:
            return self._convert(values, shape, scope)
        for index, value in enumerate(values):
            if not any(_is_within(option, value) for option in fitting):
                raise MisfitError(index, f"is {value!r:.40}, which its field's type does not allow")
        return values

    def _sequences(self, column: Sequences, shape: Shape, scope: ClassScope) -> list[Any]:
        kind = stored_kind = SEQUENCES[column.type]
        options = [option for option in shape if not is_typeddict(option.kind) and _takes(option, kind)]
        if not options:
            options = [it for it in shape if _ABSTRACT.get(it.kind, it.kind) in SEQUENCES.values()]
            if not options:
                return self._as_objects(column, shape, scope)
            kind = _ABSTRACT.get(options[0].kind, options[0].kind) if scope.converts else stored_kind
        if len(options) == 1 and _is_fixed_tuple(options[0]):
            items = self._tuple_items(column, options[0].arguments, scope)
        else:
            hints = [hint for it in options for hint in it.arguments or [Any] if hint is not Ellipsis]
            with in_items(column.lengths):
                items = self.decode(column.items, shape_of(*hints), scope)
        try:
            return sequences_of(kind, items, column)
        except TypeError:
            raise MisfitError(0, "holds what cannot be in a set") from None

    def _tuple_items(self, column: Sequences, hints: tuple[Any, ...], scope: ClassScope) -> list[Any]:
        size = len(hints)
        if set(column.lengths) - {size}:
            index = next(index for index, length in enumerate(column.lengths) if length != size)
            raise MisfitError(index, f"has {column.lengths[index]} items, where {size} are declared")
        with in_items(column.lengths):
            if all(hint == hints[0] for hint in hints):
                return self.decode(column.items, shape_of(hints[0]), scope)
            items = list(untyped(column.items, "stored"))
            for place, hint in enumerate(hints):
                with among(range(place, len(items), size)):
                    part = _recoded(items[place::size], column.items)
                    items[place::size] = self.decode(part, shape_of(hint), scope)
            return items

    def _mappings(self, column: Mappings, shape: Shape, scope: ClassScope) -> list[Any]:
        kind = MAPPINGS[column.type]
        typed_dicts = [option for option in shape if is_typeddict(option.kind)]
        options = [option for option in shape if option not in typed_dicts and _takes(option, kind)]
        if not options and typed_dicts:
            return self._typed_dicts(column, typed_dicts, scope)
        if not options:
            if not (options := [option for option in shape if option.kind in MAPPINGS.values()]):
                return self._as_objects(column, shape, scope)
            kind = options[0].kind if scope.converts else kind
        key_hints, hints = zip(*((*option.arguments, Any, Any)[:2] for option in options), strict=True)
        with in_items(column.lengths, lambda *_: ".keys()"):
            if (key_shape := shape_of(*key_hints)) is ANY and not scope.finds_classes:
                keys = untyped(column.keys, "key")
            else:
                keys = self.decode(column.keys, key_shape, scope)
        with in_items(column.lengths, lambda index, _: key_step(keys[index])):
            values = self.decode(column.values, shape_of(*hints), scope)
        return mappings_of(kind, keys, values, column)

    def _typed_dicts(self, column: Mappings, options: list[UnionMember], scope: ClassScope) -> list[Any]:
        """A key that is not declared stays in the dict."""
        kinds: list[Any] = [option.kind for option in options]
        hints = list(map(hints_of, kinds))
        # With postponed annotations, `__required_keys__` takes no notice of NotRequired.
        required = [
            {key for key in kind.__required_keys__ if get_origin(each.get(key)) is not NotRequired}
            for kind, each in zip(kinds, hints, strict=True)
        ]
        keys = self.decode(column.keys, ANY, scope)
        values = list(untyped(column.values, "stored"))
        with in_items(column.lengths, lambda index, _: key_step(keys[index])):
            for key, indexes in grouped(keys).items():
                shape = shape_of(*(each[key] for each in hints if key in each))
                with among(indexes):
                    part = self.decode(_recoded(picked(values, indexes), column.values), shape, scope)
                deque(map(values.__setitem__, indexes, part), 0)
        dicts = mappings_of(MAPPINGS[column.type], keys, values, column)
        for index, each in enumerate(dicts):
            if all(missing := [names - each.keys() for names in required]):
                raise MisfitError(index, f"has no {min(missing[0])!r}")
        return dicts

    def _as_objects(self, column: Sequences | Mappings, shape: Shape, scope: ClassScope) -> list[Any]:
        """For dicts and lists where a class is declared, as a migration or a script leaves them."""
        is_list = isinstance(column, Sequences)
        classes: list[Any] = [
            it.kind for it in shape if is_record(it.kind) and (_is_positional(it.kind) or not is_list)
        ]
        if not classes:
            return self._convert(column, shape, scope)
        stored = []
        for index, value in enumerate(untyped(column, "stored")):
            if is_list:
                names = getattr(classes[0], "_fields", None) or classes[0].__struct_fields__
                value = dict(zip([*names, *map(str, range(len(names), len(value)))], value, strict=False))
            if not all(type(key) is str for key in value):
                raise MisfitError(index, f"has a key that is not text, where {spoken(shape)} is declared")
            stored.append(StoredObject(Layout(()), dict(value)))
        objects = self.decode(Encoder().encode(stored), shape, scope._replace(converts=True))
        return objects if scope.converts else self.decode(column, ANY, scope)

    def _members(self, column: Members, shape: Shape, scope: ClassScope) -> list[Any]:
        kind = self.objects.enum_for(column.type, shape, scope)
        if kind is None:
            return self._convert(column, shape, scope)
        members = list(_members_of(kind, column))
        fitting = [option for option in shape if _takes(option, kind)]
        for index, member in enumerate(members if all(it.choices for it in fitting) else ()):
            if not any(_is_within(option, member) for option in fitting):
                raise MisfitError(index, f"is {member}, which its field's type does not allow")
        return members

    def _records(self, column: Records, shape: Shape, scope: ClassScope) -> list[Any]:
        if (objects := self.objects.decode(column, shape, scope)) is not None:
            return objects
        stored = untyped(column, "stored")
        bare = [list(it.fields.values()) if column.layout.is_tuple else it.fields for it in stored]
        if not column.layout.lineage and shape is not ANY and any(is_record(it.kind) for it in shape):
            raise _mismatch("dict", shape)
        values = self.decode(Encoder().encode(bare), shape, scope)
        return values if scope.converts or shape is ANY else self.decode(column, ANY, scope)

    def _convert(self, column: Column, shape: Shape, scope: ClassScope) -> list[Any]:
        """For values of a type that is not declared, but that could be converted to one that is."""
        values = column if isinstance(column, list) else untyped(column, "standard")
        results = []
        for index, value in enumerate(values):
            try:
                results.append(converted(value, shape))
            except ValueError:
                found = short(column.type) if isinstance(column, Members) else _described(value)
                raise _mismatch(found, shape, index) from None
        return results if scope.converts else self.decode(column, ANY, scope)


def _mismatch(found: str, shape: Shape, index: int = 0) -> MisfitError:
    return MisfitError(index, f"is {found}, where {spoken(shape)} is declared")


def _described(value: object) -> str:
    return "None" if value is None else f"of type {type_name(type(value))}"


def _takes(option: UnionMember, kind: type) -> bool:
    return not is_typeddict(option.kind) and issubclass(
        kind, (option.kind, *_STANDS_FOR.get(option.kind, ()))
    )


def _is_unlimited(kind: type, shape: Shape) -> bool:
    is_scalar = kind not in (list, tuple, dict)
    return is_scalar and any(_takes(it, kind) and not (it.choices or it.limits) for it in shape)


def _is_within(option: UnionMember, value: object) -> bool:
    if option.choices is not None and value not in option.choices:
        return False
    try:
        for limit in option.limits if type(value) in SIMPLE - {bool} else ():
            msgspec.convert(value, Annotated[option.kind, limit])
    except msgspec.ValidationError:
        return False
    return True


def _is_fixed_tuple(option: UnionMember) -> bool:
    return option.kind is tuple and bool(option.arguments) and Ellipsis not in option.arguments


def _is_positional(kind: Any) -> bool:
    return issubclass(kind, tuple) or (issubclass(kind, msgspec.Struct) and kind.__struct_config__.array_like)


def _recoded(values: list[Any], source: Column) -> Column:
    """A column of some of the values of `source`."""
    return values if isinstance(source, list) else Encoder().encode(values)


def _members_of(kind: type[Enum], column: Members) -> Iterator[Enum]:
    """By name, so that members can be reordered, and else by value, so that they can be renamed."""
    known = kind.__members__
    if known.keys() >= set(column.names):
        yield from map(known.__getitem__, column.names)
        return
    for index, (name, value) in enumerate(zip(column.names, untyped(column.values, "standard"), strict=True)):
        try:
            if name in known:
                yield known[name]
            elif issubclass(kind, Flag) and all(part in known for part in name.split("|")):
                yield kind(sum(known[part].value for part in name.split("|")))
            else:
                yield kind(value)
        except (ValueError, TypeError):
            raise MisfitError(index, f"is {name or value}, which is not in {kind.__name__}") from None
