"""The types that a declared value can have. Each checks Python values and reads typed text."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Generic, TypeVar

T = TypeVar("T")

Vector = tuple[float, float]
Color = tuple[int, int, int, int]
"""Red, green, blue and alpha, each from 0 to 255."""
ColorLike = str | tuple[float, ...]

_HEX_COLOR = re.compile(r"#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")


@dataclass(frozen=True, slots=True)
class Kind(Generic[T]):
    name: str
    expected: str
    """Completes "Expected ..." in an error message."""
    coerce: Callable[[Any], T]
    """Takes a Python value. Raises TypeError or ValueError."""
    parse: Callable[[str], T]
    """Takes text from a file or a command line. Raises ValueError."""


def comma_list(text: str) -> list[str]:
    """The names between commas, trimmed. Empty ones are left out."""
    return [name for name in map(str.strip, text.split(",")) if name]


def choice_list(text: str) -> tuple[str, ...]:
    """Like `comma_list`, for alternatives, which may also be separated by `|`."""
    return tuple(comma_list(text.replace("|", ",")))


def typed_numbers(text: str) -> list[float]:
    """The numbers in `text`, which commas, semicolons or spaces separate."""
    return [float(part) for part in re.split(r"[\s,;]+", text.strip())]


def _to_bool(value: Any) -> bool:
    if isinstance(value, str) or value not in (True, False):
        raise TypeError
    return bool(value)


def _parse_bool(text: str) -> bool:
    word = text.strip().casefold()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError
    return word in ("true", "yes", "on", "1")


def _to_int(value: Any) -> int:
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not whole or not math.isfinite(value):
        raise TypeError
    return int(value)


NUMBERS = float, int, Real
"""For `isinstance`. `float` and `int` come first because checking against `Real` is slow."""


def _to_float(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, NUMBERS) or not math.isfinite(value):
        raise TypeError
    return float(value)


def _parse_float(text: str) -> float:
    # "0,5" can only be a decimal comma. "1,500" could be either, so it is refused.
    if re.fullmatch(r"\s*[-+]?(0,\d+|\d+,(\d{1,2}|\d{4,}))\s*", text):
        text = text.replace(",", ".")
    return _to_float(float(text))


def _to_string(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return str.__str__(value)


def _to_vector(value: Any) -> Vector:
    x, y = value
    return _to_float(x), _to_float(y)


def _parse_vector(text: str) -> Vector:
    return _to_vector(typed_numbers(text))


def _to_color(value: Any) -> Color:
    if isinstance(value, str) and (digits := _HEX_COLOR.fullmatch(value)):
        value = bytes.fromhex(digits[1] if len(digits[1]) > 4 else "".join(2 * digit for digit in digits[1]))
    elif isinstance(value, str):  # Only names and rgb() are worth importing Pillow for.
        from PIL.ImageColor import getrgb

        value = getrgb(value.strip())
    red, green, blue, alpha = (round(part) for part in (value if len(value) == 4 else (*value, 255)))
    if min(red, green, blue, alpha) < 0 or max(red, green, blue, alpha) > 255:
        raise ValueError
    return red, green, blue, alpha


BOOL = Kind("bool", "true or false", _to_bool, _parse_bool)
INT = Kind("int", "a whole number, such as 1500", _to_int, int)
FLOAT = Kind("float", "a number, such as 1.5 or 1500", _to_float, _parse_float)
STRING = Kind("string", "text", _to_string, str)
VECTOR = Kind("vector", "two numbers, such as (10, 20)", _to_vector, _parse_vector)
COLOR = Kind("color", 'a colour, such as "#ff8800", "tomato" or (255, 136, 0)', _to_color, _to_color)
PLAIN_KINDS: dict[type, Kind[Any]] = {bool: BOOL, int: INT, float: FLOAT, str: STRING}
