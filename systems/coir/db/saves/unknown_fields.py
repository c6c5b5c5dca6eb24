"""Stored fields that the game's classes do not have, which are carried from each save to the next."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from coir.formats.saves.columns import Column, StoredObject
from coir.formats.saves.encoder import Encoder, snapshot
from coir.formats.saves.objects import UnknownColumn
from coir.formats.saves.untyped import untyped

_IN_A_SEQUENCE = re.compile(r"\[\d+]|\.keys\(\)")


class UnknownFields(NamedTuple):
    """The unknown fields of one object."""

    path: str
    owner: object
    fields: dict[str, Any]


def unknown_fields_in(data: object, unknown: Iterable[UnknownColumn]) -> list[UnknownFields]:
    """Groups by object what the decoder found unknown in `data`, which has just been loaded."""
    fields: dict[int, dict[str, Any]] = {}
    for each in unknown:
        for owner, value in zip(each.objects, each.values, strict=True):
            fields.setdefault(id(owner), {})[each.field] = value
    owners = Encoder().objects_in(data) if fields else ()
    return [
        UnknownFields(path, owner, fields.pop(id(owner))) for path, owner in owners if id(owner) in fields
    ]


def carried_in(column: Column) -> list[UnknownFields]:
    """The fields that earlier saves carried, found without classes. They have no owners."""
    return [
        UnknownFields(path, None, {name: it.fields[name] for name in it.carried if name in it.fields})
        for path, it in Encoder().objects_in(untyped(column, "stored")[0])
        if type(it) is StoredObject and it.carried
    ]


def reassigned(orphans: list[UnknownFields], data: object, taken: set[int]) -> Iterator[UnknownFields]:
    """Gives fields whose owner has left `data` to the object that is at the same path, or else to none.

    An index does not identify an object, so within a list the new owner must also have the same values.
    """
    places = dict(Encoder().objects_in(data))
    for orphan in orphans:
        new_owner = places.get(orphan.path)
        fits = new_owner is not None and type(new_owner) is type(orphan.owner) and id(new_owner) not in taken
        if fits and _IN_A_SEQUENCE.search(orphan.path):
            fits = snapshot([new_owner]) == snapshot([orphan.owner])
        if fits:
            taken.add(id(new_owner))
        yield orphan._replace(owner=new_owner if fits else None)


def without_clashes(extras: Iterable[UnknownFields]) -> Iterator[UnknownFields]:
    """Detaches each unknown field from an owner that has a field of the same name."""
    encoder = Encoder()
    for each in extras:
        own = () if each.owner is None else encoder.names_in(each.owner)
        if clashes := {name: value for name, value in each.fields.items() if name in own}:
            yield UnknownFields(each.path, None, clashes)
        if rest := {name: value for name, value in each.fields.items() if name not in own}:
            yield each._replace(fields=rest)


def by_owner(extras: Iterable[UnknownFields]) -> dict[int, dict[str, Any]]:
    return {id(each.owner): each.fields for each in extras if each.owner is not None}
