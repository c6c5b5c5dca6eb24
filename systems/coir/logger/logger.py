"""Levels, and the named logger that a game holds."""

from collections.abc import Callable, Mapping
from typing import Any

LEVELS = {"trace": 5, "debug": 10, "info": 20, "warning": 30, "error": 40, "off": 100}
"""On the scale of the standard `logging` module."""

Submit = Callable[[str, str, str, dict[str, Any]], None]
"""Takes a record's level, logger, message and fields."""


def threshold_of(name: str, levels: Mapping[str, int]) -> int:
    """The nearest dotted ancestor's level. `levels` has case-folded names, and "" for the rest."""
    name = name.casefold()
    while name not in levels:
        name = name.rpartition(".")[0]
    return levels[name]


class Logger:
    """`message` is fixed text; whatever varies goes in `fields`. `exc_info=error` adds the traceback."""

    __slots__ = ("_submit", "name", "threshold")

    def __init__(self, name: str, threshold: int, submit: Submit) -> None:
        self.name = name
        self.threshold = threshold
        self._submit = submit

    def enabled(self, level: str) -> bool:
        """Lets a caller skip working out costly fields."""
        return self.threshold <= LEVELS[level]

    # The numbers are those of LEVELS, written out so that a filtered call is one comparison.

    def trace(self, message: str, /, **fields: object) -> None:
        if self.threshold <= 5:
            self._submit("trace", self.name, message, fields)

    def debug(self, message: str, /, **fields: object) -> None:
        if self.threshold <= 10:
            self._submit("debug", self.name, message, fields)

    def info(self, message: str, /, **fields: object) -> None:
        if self.threshold <= 20:
            self._submit("info", self.name, message, fields)

    def warning(self, message: str, /, **fields: object) -> None:
        if self.threshold <= 30:
            self._submit("warning", self.name, message, fields)

    def error(self, message: str, /, **fields: object) -> None:
        if self.threshold <= 40:
            self._submit("error", self.name, message, fields)
