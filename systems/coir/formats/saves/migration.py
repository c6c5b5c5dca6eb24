"""A save's data while it is migrated."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from coir.formats.saves.columns import SEQUENCES, SIMPLE, Column, Layout, StoredMember, StoredObject
from coir.formats.saves.scalars import scalar_for
from coir.formats.saves.untyped import hashable, untyped


class MigrationData:
    """Plain data for migrations to edit. A value that they keep or move regains its type afterwards."""

    def __init__(self, column: Column) -> None:
        self._origins: dict[int, tuple[Any, Any]] = {}
        """For each plain value that was made, by its id: itself, and the stored value that it stands for."""
        self._keys: dict[int, dict[Any, Any]] = {}
        self._was_plain = isinstance(column, list)
        [self.stored] = untyped(column, "stored")
        self.data = self.stored if self._was_plain else self._plain(self.stored)

    def typed(self) -> object:
        """`data`, with `StoredObject` and `StoredMember` for the objects and enum members in it."""
        return self.data if self._was_plain else self._typed(self.data, self.stored)

    def _plain(self, stored: Any) -> Any:
        kind = type(stored)
        if kind in SIMPLE:
            return stored
        plain: Any
        if kind is StoredMember:
            plain = self._plain(stored.value)
        elif scalar := scalar_for(kind):
            plain = scalar.plain(stored)
        elif isinstance(children := self._children(stored), dict):
            plain = {key: self._plain(value) for key, value in children.items()}
        else:
            plain = list(map(self._plain, children or ()))
        # Python shares small ints and single letters, so an id does not tell where one came from.
        if type(plain) in (list, dict, float) or (type(plain) in (str, bytes) and len(plain) > 1):
            self._origins[id(plain)] = plain, stored
        return plain

    def _children(self, stored: Any) -> dict[Any, Any] | list[Any] | None:
        """What a stored value holds, under the keys of its plain form."""
        if type(stored) is StoredObject:
            return list(stored.fields.values()) if stored.layout.is_tuple else stored.fields
        if isinstance(stored, Mapping):
            keys = {hashable(self._plain(key)): key for key in stored}
            # Keys that differ only in type, such as a date and its text, stay as they are.
            self._keys[id(stored)] = keys = keys if len(keys) == len(stored) else {key: key for key in stored}
            return dict(zip(keys, stored.values(), strict=True))
        return list(stored) if type(stored) in SEQUENCES.values() else None

    def _typed(self, value: Any, previous: Any) -> Any:
        is_original = id(value) in self._origins
        stored = self._origins[id(value)][1] if is_original else previous
        if _is_typed_leaf(stored):
            plain = self._plain(stored)
            # NaN is not equal to itself, but its text is.
            if type(plain) is type(value) and (plain == value or repr(plain) == repr(value)):
                return stored
            stored, is_original = None, False
        if type(value) not in (list, dict):
            return value
        children = self._children(stored)
        if type(value) is list:
            before = children if isinstance(children, list) else []
            return self._typed_list(value, before, stored if is_original else None)
        fields = children if isinstance(children, dict) else {}
        gone = [it for key, it in fields.items() if key not in value and _is_typed_leaf(it)]
        renamed = {repr(self._plain(it)): it for it in gone}
        moved = {key: renamed.get(repr(value[key])) for key in value if renamed and key not in fields}
        typed = {key: self._typed(item, fields.get(key, moved.get(key))) for key, item in value.items()}
        if type(stored) is StoredObject:
            is_same = is_original or (fields and fields.keys() <= typed.keys())
            if is_same and all(type(key) is str for key in typed):
                return StoredObject(replace(stored.layout, declared=()), typed, stored.carried)
            return typed
        keys = self._keys.get(id(stored), {})
        typed = {keys.get(key, key): item for key, item in typed.items()}
        if is_original and type(stored) is not dict:
            (same_type := stored.copy()).clear()
            for key, item in typed.items():
                same_type[key] = item
            return same_type
        return typed

    def _typed_list(self, value: list[Any], before: list[Any], stored: Any) -> Any:
        # Items that are not lists or dicts are known by their value, wherever they have moved to.
        leaves = {repr(self._plain(it)): it for it in before if _is_typed_leaf(it)}
        hints = before if len(before) == len(value) else [None] * len(value)
        items = [self._typed(item, hint) for item, hint in zip(value, hints, strict=True)]
        if leaves and not any(type(it) in SIMPLE for it in before):
            items = [leaves.get(repr(it), it) if type(it) in SIMPLE else it for it in items]
        if type(stored) is StoredObject:
            if len(items) != len(stored.fields):
                return items
            layout = Layout(stored.layout.lineage, is_tuple=True)
            return StoredObject(layout, dict(zip(stored.fields, items, strict=True)), stored.carried)
        if stored is None:
            return items
        try:
            return type(stored)(items, stored.maxlen) if hasattr(stored, "maxlen") else type(stored)(items)
        except TypeError:  # The migration put into a set what cannot be hashed.
            return items


def _is_typed_leaf(stored: object) -> bool:
    return type(stored) is StoredMember or (type(stored) not in SIMPLE and bool(scalar_for(type(stored))))
