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
        """Catches an AssetError in the block, and records it as this entry's error."""
        try:
            yield
        except LimitError:
            raise
        except AssetError as error:
            self.mark_bad(key, error)

    def mark_bad(self, key: K, error: AssetError) -> None:
        self.pop(key, None)
        self.bad[key] = without_traceback(error)

    def check(self, key: K) -> None:
        """Raises the entry's error, if it has one."""
        if key in self.bad:
            raise without_traceback(self.bad[key])

    @property
    def names(self) -> list[K]:
        """The keys of the good entries, and then of the bad ones."""
        return [*self, *self.bad]


def without_traceback(error: AssetError) -> AssetError:
    """A copy with no traceback. Raising a stored error itself would keep its stack frames alive."""
    return AssetError(error.cause, error.remedy, path=error.path, line=error.line)


def problem_facts(problems: Iterable[AssetError]) -> dict[str, list[str]]:
    """What `coir inspect` adds for a file that has bad entries."""
    texts = list(dict.fromkeys(problem.brief for problem in problems))
    return {"problems": texts} if texts else {}
