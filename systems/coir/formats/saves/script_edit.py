"""A save's data while a script holds it: plain on the way out, and with its types again on the way back.

A Lua table has no class, holds no nil, and is a list if its keys are 1 to n. So the script's data is
compared with what it loaded.
"""

import re
from collections import deque
from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

from coir.formats.saves.annotations import union_of
from coir.formats.saves.classes import short_name
from coir.formats.saves.columns import SEQUENCES, SIMPLE, StoredMember, StoredObject, grouped
from coir.formats.saves.convert import converted
from coir.formats.saves.encoder import Encoder
from coir.formats.saves.scalars import scalar_for
from coir.formats.saves.untyped import hashable

_SEQUENCES = frozenset(SEQUENCES.values())
_ALLOWS_NONE = re.compile(r"\b(None|Optional|Any)\b")


def as_plain(stored: Any) -> Any:
    """What a script is given for a stored value."""
    kind = type(stored)
    if kind in SIMPLE:
        return stored
    if kind is StoredMember:
        return as_plain(stored.value)
    if scalar := scalar_for(kind):
        return scalar.plain(stored)
    if (entries := _entries(stored)) is None:
        return stored
    if kind in _SEQUENCES or (kind is StoredObject and stored.layout.is_tuple):
        return list(map(as_plain, entries.values()))
    return {hashable(as_plain(key)): as_plain(item) for key, item in entries.items()}


def has_same_keys(edited: object, stored: object) -> bool:
    return bool(_keys(edited)) and _keys(edited) == _keys(stored)


class ScriptEdit:
    def __init__(self) -> None:
        self.changed: set[str] = set()
        """Each "Class.field" that the script changed, and that a constructor must not reset."""

    def typed(self, edited: Any, stored: Any) -> Any:
        """`edited`, with the types of `stored`. A script that loads the result gets `edited` again."""
        if stored is None:
            return edited
        if _fingerprint(edited) == _fingerprint(stored):
            return stored
        kind, new, old = type(stored), _entries(edited), _entries(stored)
        if kind is bytes or (kind not in SIMPLE and scalar_for(kind)):
            with suppress(ValueError, TypeError, OverflowError):
                is_array = kind is np.ndarray
                value = np.array(edited, stored.dtype) if is_array else converted(edited, union_of(kind))
                if _fingerprint(value) == _fingerprint(edited):
                    return value
        if new is None or old is None:
            return edited
        if kind is StoredObject:
            return self._object(edited, new, stored)
        if kind in _SEQUENCES:
            return self._sequence(edited, new, stored)
        if type(edited) is list and edited and not any(type(as_plain(key)) is int for key in old):
            return edited
        if {key for key in old if type(key) is bool} != {key for key in new if type(key) is bool}:
            return edited  # Python would take a new key `true` for an old key 1.
        keys = {_fingerprint(key): key for key in old}
        new = {keys.get(_fingerprint(key), key): item for key, item in new.items()}
        (typed := stored.copy()).clear()
        for key in old | new:
            if key in new or old[key] is None:
                typed[key] = self.typed(new.get(key), old.get(key))
        return typed

    def _object(self, edited: Any, new: dict[Any, Any], stored: StoredObject) -> Any:
        layout, old = stored.layout, stored.fields
        if layout.is_tuple:
            names = dict(enumerate(old, 1))
            new = {names.get(key, 0): item for key, item in new.items()}
        if new.keys().isdisjoint(old) or not all(type(key) is str for key in new):
            return edited
        fields = {}
        for name in old | new:
            # A field that was set to nil is None if its type allows that. Otherwise it gets its default.
            if name in new or _may_be_none(stored, name):
                fields[name] = self.typed(new.get(name), old.get(name))
        for name, value in fields.items() if layout.lineage else ():
            # Putting back a field of objects would undo the links that a constructor gives them.
            if value is not old.get(name) and (
                name in layout.attributes or not any(Encoder().objects_in(value))
            ):
                self.changed.add(f"{short_name(layout.lineage[0])}.{name}")
        # With no annotations in the layout, loading converts each value to its declared type.
        return StoredObject(replace(layout, declared=()), fields, stored.carried)

    def _sequence(self, edited: Any, new: dict[Any, Any], stored: Any) -> Any:
        old = list(stored)
        if type(edited) is not list:  # It has holes, or other keys.
            if not any(it is None for it in old):
                return edited
            if not all(type(key) is int and 0 < key <= len(old) + len(new) for key in new):
                return edited
        length = max(new, default=0)
        if all(it is None for it in old[length:]):
            length = max(length, len(old))
        items = [new.get(key) for key in range(1, length + 1)]
        # An item is paired with an equal one, wherever it has moved to, or else with the next of its shape.
        pairs: dict[int, int] = {}
        for key_of in _fingerprint, _keys:
            taken = set(pairs.values())
            groups = grouped(map(key_of, old)).items()
            free = {key: deque(it for it in group if it not in taken) for key, group in groups}
            for index, item in enumerate(items):
                if index not in pairs and (candidates := free.get(key_of(item))):
                    pairs[index] = candidates.popleft()
        # What is left may have been edited in place, and have gained or lost a key.
        left = set(range(min(len(old), len(items)))) - pairs.keys() - set(pairs.values())
        pairs |= {it: it for it in left if _could_be(items[it], old[it])}
        items = [
            self.typed(it, old[pairs[index]]) if index in pairs else it for index, it in enumerate(items)
        ]
        with suppress(TypeError):  # A set cannot hold a new table.
            typed = deque(items, stored.maxlen) if type(stored) is deque else type(stored)(items)
            if len(typed) == len(items):
                return typed
        return items


def _may_be_none(stored: StoredObject, name: str) -> bool:
    declared = dict(stored.layout.declared).get(name)
    return stored.fields[name] is None or declared is None or bool(_ALLOWS_NONE.search(declared))


def _could_be(edited: Any, stored: Any) -> bool:
    """False if a table's keys show that it is not of the stored object's class."""
    if type(stored) is not StoredObject or type(edited) is not dict:
        return True
    lost = stored.fields.keys() - edited.keys()
    return edited.keys() <= stored.fields.keys() and all(_may_be_none(stored, name) for name in lost)


def _entries(value: Any) -> dict[Any, Any] | None:
    """What a container holds, with a sequence's items numbered from 1. None for any other value."""
    if type(value) is StoredObject:
        return dict(enumerate(value.fields.values(), 1)) if value.layout.is_tuple else value.fields
    if type(value) in _SEQUENCES:
        return dict(enumerate(_in_order(value) if isinstance(value, set | frozenset) else value, 1))
    return dict(value) if isinstance(value, Mapping) else None


def _in_order(items: Any) -> list[Any]:
    """A set's order differs between runs, and a script must see the same in each."""
    return sorted(items, key=lambda it: (0, it) if type(it) in (int, float) else (1, str(as_plain(it))))


def _keys(value: Any) -> Hashable:
    entries = _entries(value) or {}
    return frozenset(_fingerprint(key) for key, item in entries.items() if item is not None)


def _fingerprint(value: Any) -> Hashable:
    """Equal for two values that are the same in Lua."""
    kind = type(value)
    if kind is str:
        try:
            return bytes(value.encode("utf-8", "surrogateescape"))
        except UnicodeEncodeError:
            return bytes(value.encode("utf-8", "replace"))
    if kind is bytes:
        return bytes(value)
    if kind is int and not -(2**63) <= value < 2**63:
        return repr(float(value))
    if kind in SIMPLE:
        return repr(value)
    if (entries := _entries(value)) is not None:
        return frozenset(
            (_fingerprint(key), _fingerprint(it)) for key, it in entries.items() if it is not None
        )
    plain = as_plain(value)
    if plain is not value:
        return _fingerprint(plain)
    if kind is range:
        return _fingerprint(list(value))
    if hasattr(value, "isoformat"):
        return _fingerprint(value.isoformat())
    return repr(float(value)) if hasattr(value, "as_integer_ratio") else id(value)
