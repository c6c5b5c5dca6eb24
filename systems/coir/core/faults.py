"""Reports the exceptions that a game's callbacks raise."""

import sys
import sysconfig
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from traceback import walk_tb
from typing import Any

from coir.core.bad_numbers import BadNumbers
from coir.core.errors import CoirError
from coir.core.protocols import Log

KEPT = 20
LOGGED_IN_FULL = 10
# The values of `doing` by which `coir check` sorts faults.
LOADING_IMAGE, LOADING_MAP, LOADING_CUES = "loading an image", "loading a map", "loading cues"
LOADING_TABLE, DRAWING_GLYPH = "loading a table", "drawing a glyph"
LOADING_TRANSLATION, USING_TRANSLATION = "loading a translation", "using a translation"


class Faults:
    """Logs each fault and keeps the latest for the overlay. While `strict`, a fault also fails the run."""

    def __init__(self, log: Log, mask: Callable[[str], str] = str) -> None:
        self.strict = True
        self.count = 0
        self.recent: deque[str] = deque(maxlen=KEPT)
        """Each as `file:line: what went wrong`."""
        self.survived: Exception | None = None
        """The first fault while not `strict`, until the engine takes it for a crash report."""
        self.on_fault: Callable[[], object] = bool
        self.intercept: Callable[[Exception, str], object] | None = None
        """If set, it is given each fault and its `doing`, and nothing is logged or counted."""
        self.bad_numbers = BadNumbers(log)
        """These are logged, and never fail the run."""
        self._has_survived = False
        self._log = log
        self._mask = mask
        self._repeats: Counter[str] = Counter()

    def report(self, error: Exception, doing: str) -> None:
        """Records `error`, and raises it again if `strict`. Make your own state consistent first."""
        self.record(error, doing)
        if self.strict:
            raise error

    def record(self, error: Exception, doing: str) -> None:
        """Logs and shows `error` without ever failing the run."""
        if self.intercept:
            self.intercept(error, doing)
        elif not is_recorded(error):
            vars(error)[_RECORDED] = True
            self._record(error, doing)

    @contextmanager
    def recorded(self, doing: str) -> Iterator[None]:
        """An exception inside is recorded, and goes no further."""
        try:
            yield
        except Exception as error:
            self.record(error, doing)

    def _record(self, error: Exception, doing: str) -> None:
        self.count += 1
        self.on_fault()
        if not (self.strict or self._has_survived):
            self.survived, self._has_survived = error, True
        if isinstance(error, CoirError) and error.path is not None:
            self.recent.append(error.brief)
            self._log.error(str(error), doing=doing)
            return
        path, line = raised_at(error) or (Path("unknown"), 0)
        place = f"{path.name}:{line}"
        self.recent.append(self._mask(f"{place}: {type(error).__name__}: {error}"))
        # A callback that fails every frame must not push the first failure out of the log.
        self._repeats[place] += 1
        repeats = self._repeats[place]
        if repeats <= LOGGED_IN_FULL or repeats.bit_count() == 1:
            self._log.error("callback failed", doing=doing, times=repeats, exc_info=error)


class DeferredFaults:
    """Logs each fault at once, but raises the first only in `report`, when the caller's state is consistent.

    `doing` is for the log. A `{}` in it is replaced by the name of the function that failed.
    """

    def __init__(self, faults: Faults, doing: str) -> None:
        self._faults, self._doing = faults, doing
        self.first: Exception | None = None

    def call(self, function: Callable[..., Any], /, *args: object, **keywords: object) -> Any:
        """Returns what `function` returns, or None if it fails."""
        try:
            return function(*args, **keywords)
        except Exception as error:
            self.record(error, function)
            return None

    def record(self, error: Exception, function: object = None) -> None:
        self._faults.record(error, self._doing.format(getattr(function, "__qualname__", function)))
        self.first = self.first or error

    def report(self) -> None:
        """Forgets the first fault, and raises it if the engine is strict."""
        first, self.first = self.first, None
        if first is not None and self._faults.strict:
            raise first


_RECORDED = "_coir_recorded"
_FRAMEWORK = Path(__file__).parents[1]


def is_recorded(error: BaseException) -> bool:
    """Whether `error` is in the log already, as one that passes through nested callbacks is."""
    return _RECORDED in vars(error)


def raised_at(error: Exception, *, game_only: bool = False) -> tuple[Path, int] | None:
    """The innermost line of the game's own code, else the innermost of all."""
    frames = [(Path(frame.f_code.co_filename), line) for frame, line in walk_tb(error.__traceback__)]
    in_game = [(path, line) for path, line in frames if _is_the_games(path)]
    return next(reversed(in_game if in_game or game_only else frames), None)


@cache
def _is_the_games(path: Path) -> bool:
    if path.is_relative_to(_FRAMEWORK):
        return path.is_relative_to(_FRAMEWORK / "demo")
    if getattr(sys, "frozen", False):
        return path.is_absolute()  # A packed game's libraries have no files.
    libraries = map(sysconfig.get_path, ("stdlib", "purelib", "platlib"))
    return not (path.name.startswith("<frozen") or any(map(path.is_relative_to, libraries)))
