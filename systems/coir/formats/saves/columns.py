"""Columns, the stored form of a save's data.

A column holds a list of values, grouped by type: a thousand dataclasses are one `Records` with a column for
each field. A bare list holds values that MessagePack keeps exactly. The names of these classes and of their
fields are part of the file format.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, islice, repeat
from typing import Any, TypeVar

import msgspec

from coir.core.observable import ObservableList

K = TypeVar("K", bound=Hashable)

SIMPLE = frozenset({type(None), bool, int, float, str, bytes})
SEQUENCES: dict[str, Any] = {
    kind.__name__: kind for kind in (list, tuple, set, frozenset, deque, ObservableList)
}
MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (dict, OrderedDict, defaultdict, Counter)}
FACTORIES: dict[str, Any] = SEQUENCES | MAPPINGS | {kind.__name__: kind for kind in SIMPLE} | {"": None}
"""What a defaultdict may make its missing values with."""


class _Column(msgspec.Struct, tag=str.lower, tag_field="column", omit_defaults=True):
    pass


class Mixed(_Column):
    """Values of several types, with a part for each type. `order` gives the part that each value is in."""

    order: list[int]
    parts: list[Column]


class Scalars(_Column):
    type: str
    values: list[Any]


class Sequences(_Column):
    type: str
    lengths: list[int]
    items: Column
    limits: list[int | None] = []
    """Each deque's `maxlen`."""


class Mappings(_Column):
    type: str
    lengths: list[int]
    keys: Column
    values: Column
    factories: list[str] = []


class Members(_Column):
    """Members of one enum."""

    type: str
    names: list[str]
    values: Column
    all_names: tuple[str, ...] = ()
    """Every member that the enum had, which tells a renamed member from a removed one."""


class Layout(msgspec.Struct, frozen=True):
    """What a class was like when it was saved."""

    lineage: tuple[str, ...]
    """Its name, and then those of its bases. Empty for a dict that is to be loaded as an object."""
    declared: tuple[tuple[str, str], ...] = ()
    """Each field's annotation."""
    is_tuple: bool = False
    attributes: tuple[str, ...] = ()
    """What a dataclass's instances held besides its fields."""


class Records(_Column):
    """Objects of one class that have the same fields."""

    layout: Layout
    count: int
    fields: dict[str, Column]
    carried: tuple[str, ...] = ()
    """The fields that came from an earlier save, and that the class did not have."""


Column = list[Any] | Mixed | Scalars | Sequences | Mappings | Members | Records


def column_in(packed: bytes | msgspec.Raw) -> Column:
    column: Column = msgspec.msgpack.decode(packed, type=Column)
    return column


class StoredObject:
    """A placeholder for an object whose class is not available. It is saved again as that object."""

    __slots__ = ("carried", "fields", "layout")

    def __init__(self, layout: Layout, fields: dict[str, Any], carried: tuple[str, ...] = ()) -> None:
        self.layout, self.fields, self.carried = layout, fields, carried


class StoredMember:
    """A placeholder for a member of an enum that is not available."""

    __slots__ = ("all_names", "name", "type", "value")

    def __init__(self, type: str, all_names: tuple[str, ...], name: str, value: object) -> None:
        self.type, self.all_names, self.name, self.value = type, all_names, name, value


class MismatchError(Exception):
    """The value at `index` of a column cannot be saved or loaded. Each outer column extends `path`."""

    def __init__(self, index: int, cause: str, remedy: str = "") -> None:
        self.index, self.cause, self.remedy, self.path = index, cause, remedy, ""

    def __str__(self) -> str:
        return f"${self.path} {self.cause}"


@contextmanager
def in_field(name: str) -> Iterator[None]:
    """Adds the field's name to an error's path."""
    try:
        yield
    except MismatchError as error:
        error.path = f".{name}{error.path}"
        raise


@contextmanager
def in_items(lengths: Sequence[int], step: Callable[[int, int], str] | None = None) -> Iterator[None]:
    """Adds the item's place to an error's path. `step` gets its index in the column and in its container."""
    try:
        yield
    except MismatchError as error:
        starts = [0, *accumulate(lengths)]
        container = bisect_right(starts, error.index) - 1
        place = error.index - starts[container]
        error.path = (step(error.index, place) if step else f"[{place}]") + error.path
        error.index = container
        raise


@contextmanager
def in_subset(indexes: Sequence[int]) -> Iterator[None]:
    """Maps an error's index back to the longer column from which `indexes` were picked."""
    try:
        yield
    except MismatchError as error:
        error.index = indexes[error.index]
        raise


def key_step(key: object) -> str:
    return f"[{key!r:.60}]"


def grouped(keys: Iterable[K]) -> dict[K, list[int]]:
    """The indexes at which each key occurs."""
    groups = defaultdict(list)
    for index, key in enumerate(keys):
        groups[key].append(index)
    return groups


def picked(values: Sequence[Any], indexes: Iterable[int]) -> list[Any]:
    return list(map(values.__getitem__, indexes))


def order_of(groups: Sequence[Sequence[int]]) -> list[int]:
    """For each index, the number of the group that it is in. `merged` undoes the grouping."""
    order = [0] * sum(map(len, groups))
    for number, indexes in enumerate(groups):
        for index in indexes:
            order[index] = number
    return order


def merged(order: Sequence[int], parts: Iterable[Iterable[Any]]) -> list[Any]:
    return list(map(next, picked(list(map(iter, parts)), order)))


def split(items: Iterable[Any], lengths: Sequence[int]) -> Iterator[Iterator[Any]]:
    """Consecutive runs of `items`. They share one iterator, so use each up before taking the next."""
    return map(islice, repeat(iter(items)), lengths)


def rows_of(fields: dict[str, list[Any]], count: int) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [{} for _ in range(count)]
    for name, values in fields.items():
        for row, value in zip(rows, values, strict=True):
            row[name] = value
    return rows


def sequences_of(kind: Any, items: list[Any], column: Sequences) -> list[Any]:
    runs = split(items, column.lengths)
    return list(map(deque, runs, column.limits) if kind is deque and column.limits else map(kind, runs))


def mappings_of(kind: Any, keys: list[Any], values: list[Any], column: Mappings) -> list[Any]:
    dicts = list(map(dict, split(zip(keys, values, strict=False), column.lengths)))
    if kind is defaultdict:
        factories = [FACTORIES[name] for name in column.factories] or [None] * len(dicts)
        return list(map(defaultdict, factories, dicts))
    return dicts if kind is dict else list(map(kind, dicts))
