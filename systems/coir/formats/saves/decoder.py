"""Turns columns into values of the types that the game declares.

A value comes back as the type that it was saved as. It is converted to the declared type only where the
declaration has changed since the save: after a migration, or after the game changed an annotation.
"""

from collections import abc, deque
from collections.abc import Collection, Iterator, Mapping
from enum import Enum, Flag
from itertools import chain
from typing import Annotated, Any, NotRequired, get_origin, is_typeddict

import msgspec
import numpy as np

from coir.formats.saves.annotations import ANY, TypeUnion, UnionMember, describe, type_name, union_of
from coir.formats.saves.classes import hints_of, is_record, short_name
from coir.formats.saves.columns import (
    MAPPINGS,
    SEQUENCES,
    SIMPLE,
    Column,
    Layout,
    Mappings,
    Members,
    MismatchError,
    Mixed,
    Records,
    Scalars,
    Sequences,
    StoredObject,
    grouped,
    in_items,
    in_subset,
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
from coir.formats.saves.untyped import untyped

_ABSTRACT: dict[type, type] = {
    **dict.fromkeys((abc.Iterable, abc.Collection, abc.Sequence, abc.MutableSequence), list),
    **dict.fromkeys((abc.Set, abc.MutableSet), set),
    **dict.fromkeys((abc.Mapping, abc.MutableMapping), dict),
}
_ALSO_ACCEPTS: dict[type, tuple[type, ...]] = {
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
        left_out: Collection[tuple[type, str]] = (),
        is_migrated: bool = False,
    ) -> None:
        self.objects = ObjectDecoder(
            self.decode, saved=saved, protected=protected, left_out=left_out, is_migrated=is_migrated
        )

    def decode(self, column: Column, allowed: TypeUnion, scope: ClassScope) -> list[Any]:
        if isinstance(column, list):
            return column if allowed is ANY else self._plain(column, allowed, scope)
        if isinstance(column, Mixed):
            parts = []
            for number, part in enumerate(column.parts):
                try:
                    parts.append(self.decode(part, allowed, scope))
                except MismatchError as error:
                    error.index = grouped(column.order)[number][error.index]
                    raise
            return merged(column.order, parts)
        if allowed is ANY and not scope.finds_classes:
            return untyped(column, "standard")
        if isinstance(column, Scalars):
            return self._plain(untyped(column, "stored"), allowed, scope)
        if isinstance(column, Sequences):
            return self._sequences(column, allowed, scope)
        if isinstance(column, Mappings):
            return self._mappings(column, allowed, scope)
        if isinstance(column, Members):
            return self._members(column, allowed, scope)
        return self._records(column, allowed, scope)

    def _plain(self, values: list[Any], allowed: TypeUnion, scope: ClassScope) -> list[Any]:
        """Decodes scalars, and lists and dicts of plain values."""
        kinds = set(map(type, values))
        if allowed is ANY or all(_is_unconstrained(kind, allowed) for kind in kinds):
            return values
        if len(kinds) > 1:
            groups = list(grouped(map(type, values)).values())
            return self.decode(Mixed(order_of(groups), [picked(values, it) for it in groups]), allowed, scope)
        if kinds <= {list, tuple}:
            lengths, items = list(map(len, values)), list(chain.from_iterable(values))
            return self._sequences(Sequences(kinds.pop().__name__, lengths, items), allowed, scope)
        if kinds == {dict}:
            keys = list(chain.from_iterable(values))
            items = list(chain.from_iterable(map(dict.values, values)))
            return self._mappings(Mappings("dict", list(map(len, values)), keys, items), allowed, scope)
        fitting = [option for option in allowed if _accepts(option, *kinds)]
        if not fitting:
            return self._convert(values, allowed, scope)
        for index, value in enumerate(values):
            if not any(_meets_constraints(option, value) for option in fitting):
                raise MismatchError(index, f"is {value!r:.40}, which its field's type does not allow")
        return values

    def _sequences(self, column: Sequences, allowed: TypeUnion, scope: ClassScope) -> list[Any]:
        kind = stored_kind = SEQUENCES[column.type]
        options = [option for option in allowed if not is_typeddict(option.kind) and _accepts(option, kind)]
        if not options:
            options = [it for it in allowed if _ABSTRACT.get(it.kind, it.kind) in SEQUENCES.values()]
            if not options and scope.converts and kind is list and _takes_table(column, allowed):
                keys = [key for length in column.lengths for key in range(1, length + 1)]
                return self._mappings(Mappings("dict", column.lengths, keys, column.items), allowed, scope)
            if not options:
                return self._as_objects(column, allowed, scope)
            kind = _ABSTRACT.get(options[0].kind, options[0].kind) if scope.converts else stored_kind
        if len(options) == 1 and _is_fixed_tuple(options[0]):
            items = self._tuple_items(column, options[0].arguments, scope)
        else:
            hints = [hint for it in options for hint in it.arguments or [Any] if hint is not Ellipsis]
            with in_items(column.lengths):
                items = self.decode(column.items, union_of(*hints), scope)
        try:
            return sequences_of(kind, items, column)
        except TypeError:
            raise MismatchError(0, "holds what cannot be in a set") from None

    def _tuple_items(self, column: Sequences, hints: tuple[Any, ...], scope: ClassScope) -> list[Any]:
        size = len(hints)
        if set(column.lengths) - {size}:
            index = next(index for index, length in enumerate(column.lengths) if length != size)
            raise MismatchError(index, f"has {column.lengths[index]} items, where {size} are declared")
        with in_items(column.lengths):
            if all(hint == hints[0] for hint in hints):
                return self.decode(column.items, union_of(hints[0]), scope)
            items = list(untyped(column.items, "stored"))
            for place, hint in enumerate(hints):
                with in_subset(range(place, len(items), size)):
                    part = _recoded(items[place::size], column.items)
                    items[place::size] = self.decode(part, union_of(hint), scope)
            return items

    def _mappings(self, column: Mappings, allowed: TypeUnion, scope: ClassScope) -> list[Any]:
        kind = MAPPINGS[column.type]
        typed_dicts = [option for option in allowed if is_typeddict(option.kind)]
        options = [option for option in allowed if option not in typed_dicts and _accepts(option, kind)]
        if not options and typed_dicts:
            return self._typed_dicts(column, typed_dicts, scope)
        if not options:
            if not (options := [option for option in allowed if option.kind in MAPPINGS.values()]):
                return self._as_objects(column, allowed, scope)
            kind = options[0].kind if scope.converts else kind
        key_hints, hints = zip(*((*option.arguments, Any, Any)[:2] for option in options), strict=True)
        with in_items(column.lengths, lambda *_: ".keys()"):
            if (allowed_keys := union_of(*key_hints)) is ANY and not scope.finds_classes:
                keys = untyped(column.keys, "key")
            else:
                keys = self.decode(column.keys, allowed_keys, scope)
        with in_items(column.lengths, lambda index, _: key_step(keys[index])):
            values = self.decode(column.values, union_of(*hints), scope)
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
                allowed = union_of(*(each[key] for each in hints if key in each))
                with in_subset(indexes):
                    part = self.decode(_recoded(picked(values, indexes), column.values), allowed, scope)
                deque(map(values.__setitem__, indexes, part), 0)
        dicts = mappings_of(MAPPINGS[column.type], keys, values, column)
        for index, each in enumerate(dicts):
            if all(missing := [names - each.keys() for names in required]):
                raise MismatchError(index, f"has no {min(missing[0])!r}")
        return dicts

    def _as_objects(self, column: Sequences | Mappings, allowed: TypeUnion, scope: ClassScope) -> list[Any]:
        """Makes objects from dicts or lists where a class is declared. Migrations and scripts leave those."""
        is_list = isinstance(column, Sequences)
        classes: list[Any] = [
            it.kind for it in allowed if is_record(it.kind) and (_is_positional(it.kind) or not is_list)
        ]
        if not classes:
            return self._convert(column, allowed, scope)
        stored = []
        for index, value in enumerate(untyped(column, "stored")):
            if is_list:
                names = getattr(classes[0], "_fields", None) or classes[0].__struct_fields__
                value = dict(zip([*names, *map(str, range(len(names), len(value)))], value, strict=False))
            if not all(type(key) is str for key in value):
                raise MismatchError(
                    index, f"has a key that is not text, where {describe(allowed)} is declared"
                )
            stored.append(StoredObject(Layout(()), dict(value)))
        objects = self.decode(Encoder().encode(stored), allowed, scope._replace(converts=True))
        return objects if scope.converts else self.decode(column, ANY, scope)

    def _members(self, column: Members, allowed: TypeUnion, scope: ClassScope) -> list[Any]:
        kind = self.objects.enum_for(column.type, allowed, scope)
        if kind is None:
            return self._convert(column, allowed, scope)
        members = list(_members_of(kind, column))
        fitting = [option for option in allowed if _accepts(option, kind)]
        for index, member in enumerate(members if all(it.choices for it in fitting) else ()):
            if not any(_meets_constraints(option, member) for option in fitting):
                raise MismatchError(index, f"is {member}, which its field's type does not allow")
        return members

    def _records(self, column: Records, allowed: TypeUnion, scope: ClassScope) -> list[Any]:
        if (objects := self.objects.decode(column, allowed, scope)) is not None:
            return objects
        stored = untyped(column, "stored")
        bare = [list(it.fields.values()) if column.layout.is_tuple else it.fields for it in stored]
        if not column.layout.lineage and allowed is not ANY and any(is_record(it.kind) for it in allowed):
            raise _mismatch("dict", allowed)
        values = self.decode(Encoder().encode(bare), allowed, scope)
        return values if scope.converts or allowed is ANY else self.decode(column, ANY, scope)

    def _convert(self, column: Column, allowed: TypeUnion, scope: ClassScope) -> list[Any]:
        """Converts values whose type is not declared to a type that is."""
        values = column if isinstance(column, list) else untyped(column, "standard")
        results = []
        for index, value in enumerate(values):
            try:
                results.append(converted(value, allowed))
            except ValueError:
                found = short_name(column.type) if isinstance(column, Members) else _described(value)
                raise _mismatch(found, allowed, index) from None
        return results if scope.converts else self.decode(column, ANY, scope)


def _mismatch(found: str, allowed: TypeUnion, index: int = 0) -> MismatchError:
    return MismatchError(index, f"is {found}, where {describe(allowed)} is declared")


def _described(value: object) -> str:
    return "None" if value is None else f"of type {type_name(type(value))}"


def _accepts(option: UnionMember, kind: type) -> bool:
    return not is_typeddict(option.kind) and issubclass(
        kind, (option.kind, *_ALSO_ACCEPTS.get(option.kind, ()))
    )


def _is_unconstrained(kind: type, allowed: TypeUnion) -> bool:
    is_scalar = kind not in (list, tuple, dict)
    return is_scalar and any(_accepts(it, kind) and not (it.choices or it.limits) for it in allowed)


def _meets_constraints(option: UnionMember, value: object) -> bool:
    if option.choices is not None and value not in option.choices:
        return False
    try:
        for limit in option.limits if type(value) in SIMPLE - {bool} else ():
            msgspec.convert(value, Annotated[option.kind, limit])
    except msgspec.ValidationError:
        return False
    return True


def _takes_table(column: Sequences, allowed: TypeUnion) -> bool:
    """Whether lists can stand for the declared type. Lua saves an empty table, or keys 1 to n, as a list."""
    if not any(column.lengths):
        return any(issubclass(it.kind, Mapping) or is_record(it.kind) for it in allowed)
    return any(issubclass(it.kind, Mapping) and it.arguments[:1] == (int,) for it in allowed)


def _is_fixed_tuple(option: UnionMember) -> bool:
    return option.kind is tuple and bool(option.arguments) and Ellipsis not in option.arguments


def _is_positional(kind: Any) -> bool:
    return issubclass(kind, tuple) or (issubclass(kind, msgspec.Struct) and kind.__struct_config__.array_like)


def _recoded(values: list[Any], source: Column) -> Column:
    """A column of some of the values of `source`."""
    return values if isinstance(source, list) else Encoder().encode(values)


def _members_of(kind: type[Enum], column: Members) -> Iterator[Enum]:
    """Finds members by name, so that they can be reordered, or else by value, so that they can be renamed."""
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
                yield _renamed(kind, name, value, column.all_names)
        except (ValueError, TypeError):
            cause = f"is {name or value}, which is not in {kind.__name__}"
            raise MismatchError(index, cause, "Put the member back, or add a migration.") from None


def _renamed(kind: type[Enum], name: str, value: object, all_names: tuple[str, ...]) -> Enum:
    """The member with that value. Raises ValueError if `auto()` may have passed the number to another one."""
    member = kind(value)
    if name and type(value) is int and member.value == value:
        was, now = set(name.split("|")), set((member.name or "").split("|"))
        has_moved = (now - was) & set(all_names) or (was - now) & kind.__members__.keys()
        if has_moved or len(kind) < len(all_names):
            raise ValueError
    return member
