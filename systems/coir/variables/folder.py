"""The game's config folder, with the last good version of each file."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from coir.core.errors import CoirError, ConfigError, Refuse, stop_at
from coir.variables.catalog import Catalog
from coir.variables.reader import ConfigEntry, read_entries

Files = Mapping[Path, tuple[ConfigEntry, ...]]


def config_files(folder: Path | None) -> list[Path]:
    """In name order. Hidden files, which editors and archivers leave behind, do not count."""
    try:
        paths = sorted(folder.iterdir()) if folder else []
    except FileNotFoundError:
        return []
    except OSError as error:
        cause = f"The folder cannot be read ({error.strerror})"
        raise ConfigError(cause, "Check its name and permissions.", path=folder) from None
    return [path for path in paths if path.suffix.lower() == ".xml" and not path.name.startswith(".")]


@lru_cache(maxsize=4)
def _read_defaults(*paths: Path) -> Sequence[ConfigEntry]:
    return [entry for path in paths for entry in read_entries(path)]


class ConfigFolder:
    def __init__(self, defaults: Sequence[Path], path: Path | None, refuse: Refuse = stop_at) -> None:
        self.refuse = refuse
        self.path = path
        self._defaults = _read_defaults(*defaults)
        self._good: Files = {}

    @cached_property
    def catalog(self) -> Catalog:
        """Holds only the defaults until `read` is called."""
        return Catalog(self._defaults)

    def read(self) -> list[CoirError]:
        """Brings `catalog` up to date, and returns the errors. A broken file does not block the others."""
        try:
            paths = config_files(self.path)
        except ConfigError as error:
            return [error]
        problems: list[CoirError] = []
        files = {path: self._good[path] for path in paths if path in self._good}
        edits: dict[Path, tuple[ConfigEntry, ...]] = {}
        for path in paths:
            try:
                if (entries := read_entries(path, self.refuse)) != files.get(path):
                    edits[path] = entries
            except ConfigError as error:
                problems.append(error)
        # All edits are tried together first, since a key may have moved from one file to another.
        if self._apply({**files, **edits}) is not None:
            self._apply(files)
            problems += self._apply_one_by_one(edits)
        return problems

    def _apply_one_by_one(self, edits: Files) -> list[ConfigError]:
        """One edit may resolve another's conflict, so refused edits are tried again while any succeeds."""
        outcomes = {path: self._apply({**self._good, path: entries}) for path, entries in edits.items()}
        refused = {path: error for path, error in outcomes.items() if error is not None}
        if len(refused) == len(edits):
            return list(refused.values())
        return self._apply_one_by_one({path: edits[path] for path in refused})

    def _apply(self, files: Files) -> ConfigError | None:
        if files == self._good:
            return None
        try:
            shipped = [entry for path in sorted(files) for entry in files[path]]
            self.catalog = Catalog(self._defaults, shipped, self.refuse)
        except ConfigError as error:
            return error
        self._good = files
        return None
