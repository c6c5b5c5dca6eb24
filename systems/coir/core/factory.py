"""A registry that creates objects by name."""

from collections.abc import Callable, Iterator
from copy import copy, deepcopy
from functools import partial
from pkgutil import resolve_name
from typing import Any, Generic, Literal, Self, TypeVar, overload

from coir.core.errors import BadValueError, NameTakenError, UnknownNameError, UsageError, suggest
from coir.core.lifetime import Owner

T = TypeVar("T")
M = TypeVar("M", bound=Callable[..., Any])

Repeated = Literal["error", "replace", "keep"]


class Factory(Generic[T]):
    """Makes one kind of thing by name. `noun` names that kind in error messages.

    With a `base`, a class is registered only if it derives from that. `repeated` says what registering a
    name again does. `create` answers an unknown name with `unknown(name, ...)`, or else with an error.
    """

    def __init__(
        self,
        noun: str,
        *,
        base: type | None = None,
        repeated: Repeated = "error",
        unknown: Callable[..., T] | None = None,
    ) -> None:
        self._noun, self._base, self._unknown = noun, base, unknown
        self._repeated = _policy(repeated)
        self._makers: dict[str, Callable[..., T] | str] = {}

    @overload
    def register(self, name: str, maker: Callable[..., T] | str, *, repeated: Repeated = ...) -> object: ...
    @overload
    def register(self, name: str, *, repeated: Repeated = ...) -> Callable[[M], M]: ...
    @overload
    def register(self, name: M, *, repeated: Repeated = ...) -> M: ...
    def register(self, name: Any, maker: Any = None, *, repeated: Repeated | None = None) -> Any:
        """`maker` is a class or function, or a "module:name" that is imported at its first use.

        It also decorates: `@register("name")`, or `@register` for the maker's own name.
        """
        if maker is None and isinstance(name, str):
            return partial(self.register, name, repeated=repeated)
        if maker is None:
            name, maker = getattr(name, "__name__", name), name
        if not (isinstance(name, str) and name):
            raise BadValueError(f"{name!r} cannot name a {self._noun}", "Give the name first, as text.")
        if not (isinstance(maker, str) and ":" in maker):
            self._checked(maker)
        policy = _policy(repeated or self._repeated)
        if name not in self._makers or policy == "replace":
            self._makers[name] = maker
        elif policy == "error":
            raise NameTakenError(f"There is already a {self._noun} named {name!r}", "Choose another name.")
        return maker

    def register_prototype(self, name: str, prototype: T, *, repeated: Repeated | None = None) -> None:
        """After this, `create(name, **values)` clones the prototype's current state and sets the values."""
        self._check_class(type(prototype))
        if isinstance(prototype, Owner) and not hasattr(prototype, "clone"):
            cause = f"{prototype!r} belongs to an engine, and cannot be copied"
            raise UsageError(cause, "Give its class a clone() method, or register a function that makes one.")
        self.register(name, partial(_clone, prototype), repeated=repeated or self._repeated)

    def unregister(self, name: str) -> None:
        """Forgets the name, if it is registered. Objects that were already created are not affected."""
        self._makers.pop(name, None)

    def known(self, name: str) -> str:
        """Returns `name` if it is registered, and otherwise raises an error that suggests the nearest."""
        if name not in self._makers:
            remedy = suggest(str(name), self._makers) or "Register it first."
            raise UnknownNameError(f"There is no {self._noun} named {name!r}", remedy)
        return name

    def maker(self, name: str) -> Callable[..., T]:
        maker = self._makers[self.known(name)]
        if isinstance(maker, str):
            maker = self._makers[name] = self._checked(resolve_name(maker))
        return maker

    def create(self, name: str, /, *args: Any, **kwargs: Any) -> T:
        if self._unknown is not None and name not in self._makers:
            return self._unknown(name, *args, **kwargs)
        return self.maker(name)(*args, **kwargs)

    def copy(self) -> Self:
        """An independent factory with the same names and policies."""
        duplicate = copy(self)
        duplicate._makers = dict(self._makers)
        return duplicate

    def __contains__(self, name: object) -> bool:
        return name in self._makers

    def __iter__(self) -> Iterator[str]:
        """The names, oldest first."""
        return iter(list(self._makers))

    def _checked(self, maker: M) -> M:
        if not callable(maker):
            kind = "a class" if self._base is None else f"a subclass of {self._base.__name__}"
            raise BadValueError(
                f"{maker!r} cannot be registered", f'Give {kind}, a function or "module:name".'
            )
        if isinstance(maker, type):
            self._check_class(maker)
        return maker

    def _check_class(self, kind: type) -> None:
        if self._base is not None and not issubclass(kind, self._base):
            raise BadValueError(
                f"{kind!r} cannot be registered", f"Give a subclass of {self._base.__name__}."
            )


def _policy(repeated: Repeated) -> Repeated:
    if repeated not in ("error", "replace", "keep"):
        raise BadValueError(f"repeated cannot be {repeated!r}", "Use one of: error, keep, replace.")
    return repeated


def _clone(prototype: Any, /, **values: object) -> Any:
    duplicate = prototype.clone() if hasattr(prototype, "clone") else deepcopy(prototype)
    kind = type(prototype)
    if type(duplicate) is not kind:
        cause = f"A {kind.__name__} would be cloned as a {type(duplicate).__name__}"
        raise UsageError(cause, f"Give {kind.__name__} a clone() method that returns its own class.")
    for name, value in values.items():
        if not hasattr(duplicate, name):
            known = (each for each in dir(duplicate) if not each.startswith("_"))
            raise UnknownNameError(f"A {kind.__name__} has no {name!r}", suggest(name, known))
        setattr(duplicate, name, value)
    return duplicate
