"""Decodes without classes: what a migration, a summary and a `load` with no class get."""

from typing import Any, Literal

from coir.formats.saves.columns import (
    MAPPINGS,
    SEQUENCES,
    Column,
    Mappings,
    Members,
    Mixed,
    Scalars,
    Sequences,
    StoredMember,
    StoredObject,
    mappings_of,
    merged,
    rows_of,
    sequences_of,
)
from coir.formats.saves.scalars import SCALARS, restore_all, scalar_for

Form = Literal["stored", "standard", "plain", "key"]
"""
- stored: every type is kept, with placeholders for objects and enum members.
- standard: standard types are kept. An object is a dict of plain values, and a member is its value.
- plain: only lists, dicts and plain values.
- key: as standard, with a tuple for an object, so that it can be hashed.
"""


def untyped(column: Column, form: Form) -> list[Any]:
    if isinstance(column, list):
        return column
    if isinstance(column, Mixed):
        return merged(column.order, [untyped(part, form) for part in column.parts])
    if isinstance(column, Scalars):
        scalar = SCALARS[column.type]
        values = restore_all(scalar, column.values)
        return list(map(scalar.plain, values)) if form == "plain" else values
    if isinstance(column, Sequences):
        kind = list if form == "plain" else SEQUENCES[column.type]
        items = untyped(column.items, form)
        try:
            return sequences_of(kind, items, column)
        except TypeError:  # A set cannot hold the dicts that stand for its objects.
            return sequences_of(list, items, column)
    if isinstance(column, Mappings):
        keys = untyped(column.keys, form if form == "stored" else "key")
        if form == "plain":
            keys = list(map(_plain_key, keys))
        kind = dict if form == "plain" else MAPPINGS[column.type]
        return mappings_of(kind, keys, untyped(column.values, form), column)
    if isinstance(column, Members):
        inner = untyped(column.values, form)
        if form == "stored":
            members = zip(column.names, inner, strict=True)
            return [StoredMember(column.type, column.all_names, *each) for each in members]
        return list(map(hashable, inner)) if form == "key" else inner
    is_tuple = column.layout.is_tuple
    inner_form: Form = "plain" if form == "standard" and not is_tuple else form
    rows = rows_of({name: untyped(each, inner_form) for name, each in column.fields.items()}, column.count)
    if form == "stored":
        return [StoredObject(column.layout, row, column.carried) for row in rows]
    if form == "key":
        return list(map(hashable, rows))
    if is_tuple:
        kind = list if form == "plain" else tuple
        return [kind(value for name, value in row.items() if name not in column.carried) for row in rows]
    return rows


def hashable(value: Any) -> Any:
    if isinstance(value, dict):
        value = list(value.values())
    return tuple(map(hashable, value)) if isinstance(value, list | tuple | set) else value


def _plain_key(key: Any) -> Any:
    if isinstance(key, tuple | frozenset):
        return tuple(map(_plain_key, key))
    scalar = scalar_for(type(key))
    return hashable(scalar.plain(key)) if scalar else key
