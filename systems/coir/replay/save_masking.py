"""Masks secrets that only their field's name identifies. A save stores names and values apart."""

from collections.abc import Sequence
from typing import Any

from msgspec import Raw
from msgspec.structs import replace

from coir.formats.saves.columns import Column, Mappings, Mixed, Records, Sequences, column_in
from coir.formats.saves.save import Save, pack, unpack
from coir.formats.saves.untyped import untyped
from coir.replay.secrets import Secrets


def masked_save(body: bytes, secrets: Secrets) -> bytes:
    """Returns `body`, a valid packed `Save`, with its secrets masked."""

    def masked(packed: Raw, name: str = "") -> Raw:
        return Raw(pack(_masked(column_in(packed), [name], secrets)))

    save: Save = unpack(body, Save)
    if save.format == 1:
        return body
    aside = [(path, masked(packed, path)) for path, packed in save.set_aside]
    return pack(replace(save, summary=masked(save.summary), data=masked(save.data), set_aside=aside))


def _masked(column: Column, names: Sequence[Any], secrets: Secrets) -> Column:
    """`names` has the field's name or the key for each of the column's values."""
    if isinstance(column, list):
        return [secrets.masked(value, name) for value, name in zip(column, names, strict=True)]
    if isinstance(column, Mixed):
        shares: list[list[Any]] = [[] for _ in column.parts]
        for number, name in zip(column.order, names, strict=True):
            shares[number].append(name)
        column.parts = [_masked(*each, secrets) for each in zip(column.parts, shares, strict=True)]
    elif isinstance(column, Sequences):
        repeated = [name for name, length in zip(names, column.lengths, strict=True) for _ in range(length)]
        column.items = _masked(column.items, repeated, secrets)
    elif isinstance(column, Mappings):
        column.values = _masked(column.values, untyped(column.keys, "key"), secrets)
    elif isinstance(column, Records):
        fields = column.fields.items()
        column.fields = {name: _masked(each, [name] * column.count, secrets) for name, each in fields}
    return column
