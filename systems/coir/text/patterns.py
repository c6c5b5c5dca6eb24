"""Regular expressions that know Unicode's properties. One line of Latin text never needs them."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regex import Pattern


@cache
def unicode_pattern(source: str) -> Pattern[str]:
    import regex

    return regex.compile(source, regex.VERSION1 | regex.VERBOSE | regex.DOTALL)
