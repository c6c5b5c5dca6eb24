"""Flattens a type annotation into the union of types that it allows."""

import types
import typing
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, get_args, get_origin

import msgspec

_WRAPPERS = typing.Final, typing.Required, typing.NotRequired, typing.ClassVar


class UnionMember(NamedTuple):
    """One of the types that an annotation allows."""

    kind: type
    arguments: tuple[Any, ...] = ()
    choices: tuple[Any, ...] | None = None
    """A `Literal`'s values of this type."""
    limits: tuple[msgspec.Meta, ...] = ()


TypeUnion = tuple[UnionMember, ...]
ANY: TypeUnion = (UnionMember(object),)


def union_of(*hints: Any) -> TypeUnion:
    """The union of `hints`."""
    options = tuple(option for hint in hints for option in _options(hint))
    return ANY if not options or any(option.kind is object for option in options) else options


def with_arguments(hint: Any, arguments: Mapping[Any, Any]) -> Any:
    """`hint` with each type variable replaced by its argument."""
    if isinstance(hint, typing.TypeVar):
        return arguments.get(hint, hint)
    if arguments and get_origin(hint) and (variables := getattr(hint, "__parameters__", ())):
        return hint[tuple(arguments.get(each, each) for each in variables)]
    return hint


def describe(allowed: TypeUnion) -> str:
    names = (
        " or ".join(map(repr, option.choices)) if option.choices else type_name(option.kind)
        for option in allowed
    )
    return " or ".join(dict.fromkeys(names))


def type_name(kind: type) -> str:
    return "None" if kind is type(None) else kind.__name__


def _options(hint: Any) -> Iterator[UnionMember]:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is typing.Union or origin is types.UnionType:
        yield from union_of(*arguments)
    elif origin is typing.Annotated:
        limits = tuple(each for each in arguments[1:] if isinstance(each, msgspec.Meta))
        yield from (option._replace(limits=limits) for option in _options(arguments[0]))
    elif origin in _WRAPPERS:
        yield from _options(arguments[0])
    elif origin is typing.Literal:
        for kind in dict.fromkeys(map(type, arguments)):
            yield UnionMember(kind, choices=tuple(each for each in arguments if type(each) is kind))
    elif isinstance(hint, typing.NewType):
        yield from _options(hint.__supertype__)
    elif isinstance(hint, typing.TypeVar):
        yield from union_of(*([hint.__bound__] if hint.__bound__ else hint.__constraints__))
    elif hasattr(alias := origin or hint, "__value__"):  # From a `type` statement.
        given = dict(zip(alias.__type_params__, arguments, strict=False))
        yield from _options(with_arguments(alias.__value__, given))
    elif hint is None:
        yield UnionMember(type(None))
    elif isinstance(alias, type) and alias is not Any and not _is_protocol(alias):
        yield UnionMember(alias, arguments)
    else:
        yield UnionMember(object)


def _is_protocol(kind: type) -> bool:
    bases: tuple[object, ...] = kind.__bases__
    return typing.Protocol in bases
