"""Where an exception from a game's callback goes."""

from collections import Counter, deque
from dataclasses import dataclass
from pathlib import Path
from traceback import walk_tb

from coir.core.errors import CoirError
from coir.core.protocols import Log

KEPT = 20
LOGGED_IN_FULL = 10


@dataclass(frozen=True, slots=True)
class Fault:
    summary: str
    place: str
    """`file:line` of the statement that raised, or empty where the summary names its own file."""


class Faults:
    """Logs each fault and keeps the latest for the overlay. While `strict`, a fault also fails the run."""

    def __init__(self, log: Log) -> None:
        self.strict = True
        self.count = 0
        self.recent: deque[Fault] = deque(maxlen=KEPT)
        self._log = log
        self._repeats: Counter[str] = Counter()

    def report(self, error: Exception, doing: str) -> None:
        """Call this from an `except` block, with your own state left whole: it may raise `error` again."""
        self.record(error, doing)
        if self.strict:
            raise error

    def record(self, error: Exception, doing: str) -> None:
        """Logs and shows `error` without ever failing the run."""
        if not is_recorded(error):
            vars(error)[_RECORDED] = True
            self._record(error, doing)

    def _record(self, error: Exception, doing: str) -> None:
        names_a_file = isinstance(error, CoirError) and error.path is not None
        place = "" if names_a_file else _raised_at(error)
        summary = str(error) if isinstance(error, CoirError) else f"{type(error).__name__}: {error}"
        self.count += 1
        self.recent.append(Fault(summary, place))
        if names_a_file:
            self._log.error(summary, doing=doing)
            return
        # A callback that fails every frame must not push the first failure out of the log.
        self._repeats[place] += 1
        repeats = self._repeats[place]
        if repeats <= LOGGED_IN_FULL or repeats.bit_count() == 1:
            self._log.error("callback failed", doing=doing, times=repeats, exc_info=error)


_RECORDED = "_coir_recorded"
_FRAMEWORK = Path(__file__).parents[1]


def is_recorded(error: BaseException) -> bool:
    """Whether `error` is in the log already, as one that passes through nested callbacks is."""
    return _RECORDED in vars(error)


def _raised_at(error: Exception) -> str:
    """The innermost line of the game's own code, else the innermost of all."""
    frames = [(Path(frame.f_code.co_filename), line) for frame, line in walk_tb(error.__traceback__)]
    theirs = [(path, line) for path, line in frames if not path.is_relative_to(_FRAMEWORK)]
    return "".join(f"{path.name}:{line}" for path, line in (theirs or frames)[-1:])
