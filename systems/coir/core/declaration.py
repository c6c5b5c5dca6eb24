"""The type, default and limits of a value. Node properties and XML variables are both built on this."""

import reprlib
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, TypeVar

from coir.core.errors import BadValueError, suggest
from coir.core.kinds import Kind
from coir.core.secret_names import looks_secret as looks_secret

T = TypeVar("T")

MASK = "***"
"""What is shown in place of a secret."""


@dataclass(frozen=True, slots=True)
class Declaration(Generic[T]):
    kind: Kind[T]
    default: T
    doc: str = ""
    _: KW_ONLY
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[T, ...] = ()
    secret: bool = False
    """Whether errors leave the value out."""

    def check(self, name: str, value: object) -> T:
        """Converts `value` to this type, or raises a BadValueError that mentions `name`."""
        return self._accept(name, value, self.kind.coerce)

    def parse(self, name: str, text: str) -> T:
        """Parses and checks `text`. A choice may be typed in any letter case."""
        for choice in self.choices:
            if isinstance(choice, str) and text not in self.choices and _folded(choice) == _folded(text):
                return choice
        return self._accept(name, text, self.kind.parse)

    def _accept(self, name: str, given: object, convert: Callable[[Any], T]) -> T:
        try:
            value: Any = convert(given)
        except (TypeError, ValueError, OverflowError):
            raise self._refusal(name, given, f"Expected {self.kind.expected}.") from None
        if self.minimum is not None and value < self.minimum:
            raise self._refusal(name, given, f"The least it can be is {self.minimum}.")
        if self.maximum is not None and value > self.maximum:
            raise self._refusal(name, given, f"The most it can be is {self.maximum}.")
        if self.choices and value not in self.choices:
            if self.secret:
                raise self._refusal(name, given, "Use one of its declared choices.")
            raise self._refusal(name, given, suggest(str(value), map(str, self.choices)))
        return value  # type: ignore[no-any-return]

    def _refusal(self, name: str, given: object, remedy: str) -> BadValueError:
        too_long = isinstance(given, int) and given.bit_length() > 1024  # repr() may refuse it.
        shown = "the value given" if self.secret or too_long else reprlib.repr(given)
        return BadValueError(f"{name} cannot be {shown}", remedy)


def _folded(text: str) -> str:
    return text.strip().casefold()
