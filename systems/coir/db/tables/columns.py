"""Reads a table's column declarations from its row class."""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from coir.core.errors import UsageError

_OPTIONS = "coir.column"


@dataclass(frozen=True, slots=True)
class ColumnOptions:
    key: bool = False
    unique: bool = False
    index: bool = False
    refers: str | None = None
    heading: str | None = None
    min: Any = None
    max: Any = None
    separator: str | None = None
    parse: Callable[[Any], Any] | None = None


def column(
    *,
    default: Any = MISSING,
    key: bool = False,
    unique: bool = False,
    index: bool = False,
    refers: str | None = None,
    heading: str | None = None,
    min: Any = None,
    max: Any = None,
    separator: str | None = None,
    parse: Callable[[Any], Any] | None = None,
) -> Any:
    """A dataclass field with options for its column."""
    options = ColumnOptions(key, unique, index, refers, heading, min, max, separator, parse)
    if isinstance(default, list | set | dict):
        return field(default_factory=default.copy, metadata={_OPTIONS: options})
    return field(default=default, metadata={_OPTIONS: options})


@dataclass(frozen=True, slots=True)
class TableColumn:
    name: str
    kind: Any
    options: ColumnOptions = ColumnOptions()
    when_empty: Callable[[], Any] | None = None
    """Makes the value of an empty cell. If it is None, an empty cell is a mistake."""
    may_be_absent: bool = False
    by_keyword: bool = False
    may_be_none: bool = False

    @property
    def heading(self) -> str:
        return self.options.heading or self.name


def columns_of(row_class: Any) -> list[TableColumn]:
    if not (isinstance(row_class, type) and is_dataclass(row_class)):
        raise UsageError(f"{row_class!r} cannot describe a row", "Give a class that is marked @dataclass.")
    try:
        hints = get_type_hints(row_class)
    except NameError as error:
        cause = f"A type in {row_class.__name__} cannot be found ({error})"
        raise UsageError(cause, "Define or import it at the top of the module.") from None
    columns = []
    for each in (each for each in fields(row_class) if each.init):
        kind, when_empty = _kind_and_empty(hints[each.name])
        may_be_none = when_empty is not None and when_empty() is None
        factory = _constant(each.default) if each.default is not MISSING else each.default_factory
        options = each.metadata.get(_OPTIONS, ColumnOptions())
        when_empty = when_empty if factory is MISSING else factory
        columns.append(
            TableColumn(
                each.name,
                kind,
                options,
                when_empty,
                factory is not MISSING,
                each.kw_only is True,
                may_be_none,
            )
        )
    return columns


def _kind_and_empty(hint: Any) -> tuple[Any, Callable[[], Any] | None]:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType) and NoneType in parts:
        others = tuple(part for part in parts if part is not NoneType)
        return Union[others], _constant(None)  # noqa: UP007
    is_list = origin in (list, set, frozenset) or (origin is tuple and (not parts or parts[-1] is ...))
    return hint, origin if is_list else None


def _constant(value: object) -> Callable[[], Any]:
    return lambda: value
