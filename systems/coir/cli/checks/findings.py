"""The errors and warnings that `coir check` collects."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from coir.core.asset_file import display_path
from coir.core.errors import UNPACKED, AssetError, CoirError, Refuse, TableError
from coir.core.faults import raised_at
from coir.core.reading.source import SourceLocation
from coir.logger.record import printable

Severity = Literal["error", "warning"]


class LetterCaseError(AssetError):
    """A name matches its file only on a case-insensitive file system."""


class Finding(NamedTuple):
    file: str
    line: int
    """1 for a file as a whole."""
    severity: Severity
    kind: str
    message: str

    @property
    def is_error(self) -> bool:
        return self.severity == "error"

    def __str__(self) -> str:
        return printable(f"{self.file}:{self.line}: {'' if self.is_error else 'warning: '}{self.message}")


class Findings:
    """Collects findings without repeats. Paths start with `given`, the game's folder as it was typed."""

    def __init__(self, given: Path, root: Path) -> None:
        self._given, self._root = given, root
        self._found: dict[tuple[str, int, str], Finding] = {}
        self.packs: set[str] = set()
        """The names of the mounted packs, with which the paths of their files start."""

    def add(
        self, kind: str, place: SourceLocation, error: BaseException, severity: Severity = "error"
    ) -> None:
        """Adds `error` at its own file and line. `place` is used if it names no file, or a missing one."""
        if isinstance(error, TableError):
            for problem in error.problems:
                self.add(kind, place, problem, severity)
            return
        if isinstance(error, SyntaxError) and error.filename:
            error = CoirError(error.msg, path=error.filename, line=error.lineno)
        elif not isinstance(error, CoirError):
            in_game = raised_at(error, game_only=True) if isinstance(error, Exception) else None
            place = SourceLocation(*in_game) if in_game else place
            error = CoirError(f"{type(error).__name__}: {error}")
        cause = error.cause.rstrip(".")
        if error.path is not None:
            if error.line or Path(error.path) == display_path(place.path) or self._exists(error.path):
                place = SourceLocation(Path(error.path), error.line)
            elif Path(error.path).name not in cause:
                cause = f"{cause}: {self._inner(Path(error.path))}"
        kind = "case" if isinstance(error, LetterCaseError) else kind
        message = f"{cause}. {error.remedy}".rstrip()
        finding = Finding(self._shown(display_path(place.path)), place.line or 1, severity, kind, message)
        self._found.setdefault((finding.file, finding.line, message), finding)

    def reporter(self, kind: str, place: SourceLocation) -> Refuse:
        return partial(self.add, kind, place)

    @contextmanager
    def at(self, kind: str, place: SourceLocation, severity: Severity = "error") -> Iterator[None]:
        """An exception inside becomes a finding, and the check goes on."""
        try:
            yield
        except Exception as error:
            self.add(kind, place, error, severity)

    def in_order(self) -> list[Finding]:
        return sorted(self._found.values())

    def _exists(self, file: Path | str) -> bool:
        return Path(self._root, file).is_file() or not self.packs.isdisjoint(Path(file).parts[:1])

    def _shown(self, path: Path) -> str:
        return (self._given / self._inner(path)).as_posix()

    def _inner(self, path: Path) -> str:
        inner = path.relative_to(self._root) if path.is_relative_to(self._root) else path
        return re.sub(rf".*{UNPACKED}\w+/", "", inner.as_posix())
