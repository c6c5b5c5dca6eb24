"""The entries of one file, of which some may be bad. A bad entry is an error only when it is used."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from coir.core.errors import AssetError

K = TypeVar("K")
V = TypeVar("V")


class LimitError(AssetError):
    """The file as a whole is past a limit, so no single entry is to blame."""


class Entries(dict[K, V]):
    """Holds the good entries. `bad` has the error of each other one."""

    def __init__(self) -> None:
        self.bad: dict[K, AssetError] = {}

    @contextmanager
    def reading(self, key: K) -> Iterator[None]:
        """An AssetError inside makes this entry a bad one, and goes no further."""
        try:
            yield
        except LimitError:
            raise
        except AssetError as error:
            self.spoil(key, error)

    def spoil(self, key: K, error: AssetError) -> None:
        self.pop(key, None)
        self.bad[key] = fresh(error)

    def check(self, key: K) -> None:
        """Raises the entry's error, if it has one."""
        if key in self.bad:
            raise fresh(self.bad[key])

    @property
    def names(self) -> list[K]:
        """Of the good entries and then the bad."""
        return [*self, *self.bad]


def fresh(error: AssetError) -> AssetError:
    """A copy with no traceback. An error that is kept, and raised itself, would keep its frames alive."""
    return AssetError(error.cause, error.remedy, path=error.path, line=error.line)


def problem_facts(problems: Iterable[AssetError]) -> dict[str, list[str]]:
    """What `coir inspect` adds for a file that has bad entries."""
    texts = list(dict.fromkeys(problem.brief for problem in problems))
    return {"problems": texts} if texts else {}
