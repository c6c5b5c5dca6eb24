"""A game's own classes: what their fields are, what they are called in a save, and how they are found."""

import dataclasses
import inspect
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial
from typing import Any, get_type_hints

import msgspec

from coir.core.observable import Model
from coir.formats.saves.columns import Layout

_ENGINES_PACKAGE = re.compile(r"^_coir_(client_\d+|server_\d+\.client)(?=\.|$)")
"""Each engine imports client/ under a name of its own."""
_NOT_EVALUATED = NameError, AttributeError, TypeError


def is_record(kind: type) -> bool:
    is_named_tuple = issubclass(kind, tuple) and hasattr(kind, "_fields")
    return dataclasses.is_dataclass(kind) or issubclass(kind, msgspec.Struct | Model) or is_named_tuple


def name_of(kind: type) -> str:
    """The class's name in a save, which is the same in every engine and process."""
    module = "coir" if kind is Model else _ENGINES_PACKAGE.sub("", kind.__module__)
    return f"{module}:{kind.__qualname__}"


def short_name(name: str) -> str:
    return re.split(r"[:.]", name)[-1]


def package_of(kind: type) -> str:
    found = _ENGINES_PACKAGE.match(kind.__module__)
    return found[0] if found else kind.__module__.partition(".")[0]


def with_subclasses(kind: type) -> Iterator[type]:
    """The class and all that derive from it."""
    yield kind
    subclasses: list[type] = type.__subclasses__(kind)
    for subclass in subclasses:
        yield from with_subclasses(subclass)


def find_among(name: str, classes: Iterable[type], packages: Collection[str]) -> type | None:
    """The class of that name, even if it has moved to another module. `packages` tell engines apart."""
    candidates = [kind for kind in classes if kind.__name__ == short_name(name)]

    def rank(kind: type) -> tuple[bool, ...]:
        # `dataclass(slots=True)` leaves behind a second class of that name, which is not in its module.
        is_in_module = _look_up(kind.__module__, kind.__qualname__) is kind
        return name_of(kind) == name, package_of(kind) in packages, is_in_module

    return max(reversed(candidates), key=rank, default=None)


def find_in(name: str, packages: Iterable[str]) -> type | None:
    """Finds an enum in any loaded module, or a record class in `packages`. Nothing is imported."""
    if name == name_of(Model):
        return Model
    module, _, qualname = name.partition(":")
    if isinstance(enum := _look_up(module, qualname), type) and issubclass(enum, Enum):
        return enum
    for package in packages:
        if _ENGINES_PACKAGE.match(package) and module[:1] in ("", "."):
            kind = _look_up(package + module, qualname)
        else:
            kind = _look_up(module, qualname) if module.partition(".")[0] == package else None
        if isinstance(kind, type) and name_of(kind) == name and (is_record(kind) or issubclass(kind, Enum)):
            return kind
    return None


def _look_up(module: str, qualname: str) -> object:
    """What that name is bound to. It reads namespaces directly, since a module's `__getattr__` may import."""
    holder: object = sys.modules.get(module)
    for name in qualname.split("."):
        holder = getattr(holder, "__dict__", {}).get(name)
    return holder


class RecordClass:
    """A dataclass, Struct, named tuple or Model."""

    def __init__(self, kind: Any) -> None:
        self.kind = kind
        self.is_tuple = issubclass(kind, tuple)
        self.defaults: dict[str, Callable[[], object]] = {}
        self.not_in_init: set[str] = set()
        self.is_dataclass = dataclasses.is_dataclass(kind)
        self.fields = tuple(self._read_fields())
        self.is_plain_model = issubclass(kind, Model) and not self.is_dataclass
        self.is_open = self.is_plain_model or (self.is_dataclass and "__dataclass_fields__" not in vars(kind))
        """Whether it takes any stored name as an attribute."""
        self._slots = [
            name
            for base in kind.__mro__
            for name, value in vars(base).items()
            if inspect.ismemberdescriptor(value) and name[0] != "_"
        ]

    def _read_fields(self) -> Iterator[str]:
        if self.is_dataclass:
            for field in dataclasses.fields(self.kind):
                self._add_default(field, dataclasses.MISSING)
                self.not_in_init.update(() if field.init else [field.name])
                yield field.name
        elif issubclass(self.kind, msgspec.Struct):
            for info in msgspec.structs.fields(self.kind):
                self._add_default(info, msgspec.NODEFAULT)
                yield info.name
        elif self.is_tuple:
            self.defaults = {name: partial(_same, it) for name, it in self.kind._field_defaults.items()}
            yield from self.kind._fields

    def _add_default(self, field: Any, missing: object) -> None:
        if field.default_factory is not missing:
            self.defaults[field.name] = field.default_factory
        elif field.default is not missing:
            self.defaults[field.name] = partial(_same, field.default)

    @cached_property
    def renamed(self) -> dict[str, str]:
        """A Struct's field for each name under which msgspec writes one."""
        return dict(zip(getattr(self.kind, "__struct_encode_fields__", ()), self.fields, strict=False))

    @cached_property
    def hints(self) -> dict[str, Any]:
        return hints_of(self.kind)

    @cached_property
    def layout(self) -> Layout:
        lineage = tuple(name_of(base) for base in self.kind.__mro__ if is_record(base))
        declared = tuple((name, re.sub(r"[\w<>]+\.", "", repr(hint))) for name, hint in self.hints.items())
        return Layout(lineage, declared, self.is_tuple)

    @cached_property
    def runs_code(self) -> bool:
        """Whether making an instance calls a method that the game wrote."""
        if self.is_plain_model:
            return self.kind.__init__ is not Model.__init__
        return hasattr(self.kind, "__post_init__")

    def names_in(self, record: object) -> tuple[str, ...]:
        """The fields that are set, and the other attributes of a dataclass or Model."""
        if not (self.is_dataclass or self.is_plain_model):
            return self.fields
        names = dict.fromkeys([*self.fields, *self._slots, *getattr(record, "__dict__", ())])
        return tuple(name for name in names if name not in self._cached and hasattr(record, name))

    def have_only_fields(self, records: list[Any]) -> bool:
        """Whether each record is sure to have all the fields and nothing else. Quicker than `names_in`."""
        if self.is_open or self.not_in_init or not set(self._slots) <= set(self.fields):
            return False
        if not (self.is_dataclass and self.kind.__dictoffset__):
            return True
        return set(map(tuple, map(vars, records))) <= {
            tuple(it for it in self.fields if it not in self._slots)
        }

    def can_hold(self, name: str) -> bool:
        """Whether an instance can be given that attribute."""
        is_computed = isinstance(getattr(self.kind, name, None), property | cached_property)
        return name in self._slots or (bool(self.kind.__dictoffset__) and not is_computed)

    @cached_property
    def _cached(self) -> frozenset[str]:
        """A dataclass's cached properties, which compute themselves again."""
        members = inspect.getmembers_static(self.kind) if self.is_dataclass else []
        return frozenset(name for name, value in members if isinstance(value, cached_property))

    def make(self, fields: dict[str, list[Any]], count: int) -> list[Any]:
        """`fields` holds a column for each field, and for each other attribute."""
        kind = self.kind
        if self.is_tuple or issubclass(kind, msgspec.Struct):
            rows = zip(*(fields[name] for name in self.fields), strict=True) if fields else [()] * count
            if self.is_tuple:
                return [tuple.__new__(kind, row) for row in rows]
            return [kind(**dict(zip(self.fields, row, strict=True))) for row in rows]
        records: list[Any] = list(map(object.__new__, [kind] * count))
        given = self._initialise(records, fields) if self.is_plain_model and self.runs_code else []
        for name, values in fields.items():
            if name not in given or not hasattr(records[0], name):
                self.set(records, name, values)
        if self.is_dataclass and self.runs_code and (arguments := self._init_vars()) is not None:
            for record in records:
                record.__post_init__(*arguments)
        return records

    def set(self, records: list[Any], name: str, values: list[Any]) -> None:
        """Sets one field of each record. It works on frozen classes, and calls no watcher."""
        is_struct = issubclass(self.kind, msgspec.Struct)
        setter: Any = msgspec.structs.force_setattr if is_struct else object.__setattr__
        list(map(setter, records, [name] * len(records), values))

    def _initialise(self, records: list[Any], fields: dict[str, list[Any]]) -> list[str]:
        """Calls a Model's own `__init__` with the attributes that it takes, and returns their names.

        `__init__` is not called if it needs an argument that the save does not have.
        """
        signature = inspect.signature(self.kind.__init__)
        takes_all = any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values())
        names = [name for name in fields if name in signature.parameters or (takes_all and name[0] != "_")]
        try:
            signature.bind(None, **dict.fromkeys(names))
        except TypeError:
            return []
        for index, record in enumerate(records):
            record.__init__(**{name: fields[name][index] for name in names})
        return names

    def _init_vars(self) -> list[object] | None:
        """The defaults of the `InitVar`s. None if one has no default, since its value is not kept."""
        parameters = inspect.signature(self.kind.__init__).parameters
        names = [name for name in self.kind.__dataclass_fields__ if name in parameters]
        defaults = [parameters[name].default for name in names if name not in self.fields]
        return None if any(each is inspect.Parameter.empty for each in defaults) else defaults


def hints_of(kind: type) -> dict[str, Any]:
    """An annotation that cannot be evaluated, such as one imported for type checkers only, is left out."""
    with suppress(*_NOT_EVALUATED):
        return get_type_hints(kind, include_extras=True)
    hints: dict[str, Any] = {}
    for base in reversed(kind.__mro__):
        for name, annotation in inspect.get_annotations(base).items():
            alone = type("Field", (), {"__annotations__": {name: annotation}, "__module__": base.__module__})
            with suppress(*_NOT_EVALUATED):
                hints |= get_type_hints(alone, localns={base.__name__: base}, include_extras=True)
    return hints


def _same(value: object) -> object:
    return value
