"""Errors that a user can fix. Each gives the file, line, cause and remedy. Bugs stay tracebacks."""

import re
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from pathlib import Path

from coir.core.asset_file import AssetFile, display_path

UNPACKED = "coir-unpacked-"
"""The prefix of the folder where `assets.find` copies packed files. Messages leave that folder out."""


class CoirError(Exception):
    """Reads as one line: `file:line: cause. Remedy.`"""

    def __init__(
        self, cause: str, remedy: str = "", *, path: AssetFile | str | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.path = path if path is None or isinstance(path, str) else display_path(path)
        self.line = line

    def __str__(self) -> str:
        return self._text(self.path and re.sub(rf".*{UNPACKED}\w+[\\/]", "", str(self.path)))

    @property
    def brief(self) -> str:
        """The same with the file's name alone, for a small screen."""
        return self._text(self.path and Path(self.path).name)

    def _text(self, file: Path | str | None) -> str:
        place = ":".join(str(part) for part in (file and _abridged(str(file)), self.line) if part)
        text = f"{_abridged(self.cause.rstrip('.'))}. {_abridged(self.remedy)}".rstrip()
        return f"{place}: {text}" if place else text


def _abridged(text: str) -> str:
    """Cuts the middle out of very long lines, since a message may quote a file."""
    return re.sub(r"(?m)^(.{400}).{5,}(.{200})$", r"\1 ... \2", text)


class ConfigError(CoirError):
    """A configuration file, or a setting given from outside, is wrong."""


class SettingError(ConfigError):
    """The system that reads the variable `key` cannot use its value."""

    def __init__(self, key: str, refusal: CoirError, *, path: Path | None, line: int | None) -> None:
        super().__init__(f"{key}: {refusal.cause}", refusal.remedy, path=path, line=line)
        self.key = key


class AssetError(CoirError):
    """An asset is missing, damaged or past a limit."""


class TableProblem(AssetError):  # noqa: N818
    """One mistake in a table, with its place there."""

    def __init__(
        self,
        cause: str,
        remedy: str,
        *,
        path: AssetFile,
        line: int | None,
        sheet: str,
        row: int | None,
        column: str,
    ) -> None:
        parts = {"sheet": sheet and repr(sheet), "row": not line and row, "column": column and repr(column)}
        place = ", ".join(f"{what} {which}" for what, which in parts.items() if which)
        super().__init__(f"{place}: {cause}" if place else cause, remedy, path=path, line=line)
        self.sheet, self.row, self.column = sheet, row, column


class TableError(AssetError):
    """Every mistake in the tables that were loaded together. It reads as a line for each."""

    _MOST_SHOWN = 100

    def __init__(self, problems: list[AssetError]) -> None:
        first = problems[0]
        super().__init__(first.cause, first.remedy, path=first.path, line=first.line)
        self.problems = problems

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[: self._MOST_SHOWN]]
        if hidden := len(self.problems) - len(lines):
            lines.append(f"And {hidden:,} more.")
        return "\n".join(lines)


class SaveError(CoirError):
    """A saved game cannot be read or written. What was saved before is as it was."""


class NewerSaveError(SaveError):
    """A later version of the game wrote the save."""


class RecordingError(CoirError):
    """A recording cannot be written or played."""


class DivergenceError(RecordingError):
    """A replay's state differs from the recorded checksums."""

    def __init__(self, cause: str, remedy: str, *, path: Path, frame: int) -> None:
        super().__init__(cause, remedy, path=path)
        self.frame = frame


class PlatformError(CoirError):
    """This machine cannot give what was asked for, such as a window or OpenGL 3.3."""


class UsageError(CoirError):
    """A call that cannot work in this state."""


class NameTakenError(UsageError):
    """Something else has been registered or declared under that name."""


class BadValueError(CoirError, ValueError):
    """A value has the wrong type or lies outside what was declared."""


class UnknownNameError(CoirError, KeyError):
    """Nothing goes by that name."""


class RunawayError(CoirError):
    """Work that keeps making more work, such as an event that emits itself."""


Refuse = Callable[[CoirError], object]
"""A reader's error handler. If it returns instead of raising, the reader skips that part and goes on."""


def stop_at(error: CoirError) -> None:
    raise error from None


SUGGESTIONS_LEFT: ContextVar[int | None] = ContextVar("suggestions_left", default=None)
"""How many more suggestions to compute. Each reads every known name, so `coir check` sets a limit."""


def suggest(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """The remedy for an unknown name: the nearest known one, else `otherwise`, else a short list."""
    from difflib import get_close_matches

    if (left := SUGGESTIONS_LEFT.get()) is not None:
        if not left:
            return otherwise
        SUGGESTIONS_LEFT.set(left - 1)
    by_folded = {candidate.casefold(): candidate for candidate in known}
    if nearest := get_close_matches(name.casefold(), by_folded, n=1):
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    if otherwise or not by_folded:
        return otherwise
    names = sorted(by_folded.values())
    return f"Use one of: {', '.join(names[:12])}{', ...' if len(names) > 12 else '.'}"
