"""Values that only their reader can check, such as a colour or a list of keys."""

from collections.abc import Callable, Mapping
from typing import Any

from coir.core.errors import BadValueError, CoirError


class Follower:
    """The last usable value of one key, or of each key in a group."""

    def __init__(self, name: str, parse: Callable[[Any], object]) -> None:
        self.problems: list[CoirError] = []
        self._parse = parse
        self._name = name
        self._usable: dict[str, object] = {}

    def covers(self, key: str) -> bool:
        return key == self._name or key.startswith(f"{self._name}.")

    def check(self, key: str, value: object) -> None:
        try:
            self._parse(value)
        except CoirError as error:
            raise BadValueError(f"{key}: {error.cause}", error.remedy) from None

    def read(self, values: Mapping[str, object], parsed: Callable[[str, Any], object]) -> Any:
        """The parsed value, or a dict for a group. A key that fails keeps its last value, or is left out."""
        before, self._usable, self.problems = self._usable, {}, []
        for key in filter(self.covers, list(values)):
            try:
                self._usable[key] = parsed(key, self._parse)
            except CoirError as error:
                self.problems.append(error)
                if key in before:
                    self._usable[key] = before[key]
        if self._name in self._usable:
            return self._usable[self._name]
        return {key.removeprefix(f"{self._name}."): value for key, value in self._usable.items()}
