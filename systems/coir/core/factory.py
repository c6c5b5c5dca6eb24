"""Create by name."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, Generic, TypeVar

from coir.core.errors import UnknownNameError, UsageError, suggest

T = TypeVar("T")


class Factory(Generic[T]):
    """Makes one kind of thing by name. `noun` names that kind in error messages."""

    def __init__(self, noun: str) -> None:
        self._noun = noun
        self._makers: dict[str, Callable[..., T] | str] = {}

    def register(self, name: str, maker: Callable[..., T] | str) -> None:
        """`maker` is a class or function, or a "module:name" that is imported at its first use."""
        if name in self._makers:
            raise UsageError(f"There is already a {self._noun} named {name!r}", "Choose another name.")
        self._makers[name] = maker

    def known(self, name: str) -> str:
        """`name`, or an error that suggests the nearest."""
        if name not in self._makers:
            raise UnknownNameError(f"There is no {self._noun} named {name!r}", suggest(name, self._makers))
        return name

    def maker(self, name: str) -> Callable[..., T]:
        maker = self._makers[self.known(name)]
        if isinstance(maker, str):
            maker = self._makers[name] = _imported(maker)
        return maker

    def create(self, name: str, /, *args: Any, **kwargs: Any) -> T:
        return self.maker(name)(*args, **kwargs)

    def __contains__(self, name: object) -> bool:
        return name in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)


def _imported(reference: str) -> Callable[..., Any]:
    module, _, attribute = reference.partition(":")
    maker: Callable[..., Any] = getattr(import_module(module), attribute)
    return maker
