"""Stored data that the game's classes have no field for, on its way from one save to the next."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from coir.formats.saves.columns import Column, StoredObject
from coir.formats.saves.encoder import Encoder, snapshot
from coir.formats.saves.objects import Unknown
from coir.formats.saves.untyped import untyped

_IN_A_SEQUENCE = re.compile(r"\[\d+]|\.keys\(\)")


class Leftover(NamedTuple):
    """The unknown fields of one object."""

    path: str
    owner: object
    fields: dict[str, Any]


def leftovers_in(data: object, unknown: Iterable[Unknown]) -> list[Leftover]:
    """For `data` that has just been loaded."""
    fields: dict[int, dict[str, Any]] = {}
    for each in unknown:
        for owner, value in zip(each.objects, each.values, strict=True):
            fields.setdefault(id(owner), {})[each.field] = value
    owners = Encoder().objects_in(data) if fields else ()
    return [Leftover(path, owner, fields.pop(id(owner))) for path, owner in owners if id(owner) in fields]


def carried_in(column: Column) -> list[Leftover]:
    """What earlier saves carried, for data that no class can load."""
    return [
        Leftover(path, None, {name: it.fields[name] for name in it.carried if name in it.fields})
        for path, it in Encoder().objects_in(untyped(column, "stored")[0])
        if type(it) is StoredObject and it.carried
    ]


def adopted(orphans: list[Leftover], data: object, taken: set[int]) -> Iterator[Leftover]:
    """Gives each leftover whose owner is not in `data` the object that has its place, or else no owner.

    An index in a list says little, so there the object must also have the same values.
    """
    places = dict(Encoder().objects_in(data))
    for orphan in orphans:
        heir = places.get(orphan.path)
        fits = heir is not None and type(heir) is type(orphan.owner) and id(heir) not in taken
        if fits and _IN_A_SEQUENCE.search(orphan.path):
            fits = snapshot([heir]) == snapshot([orphan.owner])
        if fits:
            taken.add(id(heir))
        yield orphan._replace(owner=heir if fits else None)


def without_clashes(leftovers: Iterable[Leftover]) -> Iterator[Leftover]:
    """A field loses its owner if that has one of the same name."""
    encoder = Encoder()
    for each in leftovers:
        own = () if each.owner is None else encoder.names_in(each.owner)
        if clashes := {name: value for name, value in each.fields.items() if name in own}:
            yield Leftover(each.path, None, clashes)
        if rest := {name: value for name, value in each.fields.items() if name not in own}:
            yield each._replace(fields=rest)


def by_owner(leftovers: Iterable[Leftover]) -> dict[int, dict[str, Any]]:
    return {id(each.owner): each.fields for each in leftovers if each.owner is not None}
