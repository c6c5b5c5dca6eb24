"""What has been read from files by name, such as layouts and prefabs."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from coir.core.asset_file import AssetFile, display_path
from coir.core.faults import Faults

T = TypeVar("T")


@dataclass
class _Reading(Generic[T]):
    item: T
    files: list[AssetFile]
    behind: bool = False
    """Whether its files now hold something that could not be used."""

    def __post_init__(self) -> None:
        self.stamps = _stamps(self.files)


class FileCache(Generic[T]):
    """Each is read at its first use. A broken save leaves the last good version in use."""

    def __init__(self, read: Callable[[str], tuple[T, list[AssetFile]]]) -> None:
        """`read` also gives all the files that it has read."""
        self._read = read
        self._readings: dict[str, _Reading[T]] = {}

    def get(self, name: str) -> T:
        if (reading := self._readings.get(name)) is None:
            reading = self._readings[name] = _Reading(*self._read(name))
        return reading.item

    def forget_if_edited(self, name: str) -> None:
        """For an edit that `reload` was not told of."""
        if (reading := self._readings.get(name)) and reading.stamps != _stamps(reading.files):
            del self._readings[name]

    def reload(self, paths: Collection[Path], faults: Faults) -> None:
        """One that is behind is tried at every save, which may have brought the file that it lacked."""
        saved = {path.resolve() for path in paths}
        for name, reading in list(self._readings.items()):
            edited = any(display_path(file).resolve() in saved for file in reading.files)
            if edited or reading.behind:
                try:
                    self._readings[name] = _Reading(*self._read(name))
                except Exception as error:
                    self.restore(name, reading.item)
                    blamed = getattr(error, "path", None)
                    if edited or (blamed and Path(blamed).resolve() in saved):
                        faults.record(error, f"reloading {name}")

    def restore(self, name: str, item: T) -> None:
        """Goes back to `item`, as what its files now hold is of no use."""
        self._readings[name] = _Reading(item, self._readings[name].files, behind=True)


def _stamps(files: list[AssetFile]) -> list[object]:
    try:
        return [(status.st_mtime_ns, status.st_size) for status in (file.stat() for file in files)]
    except OSError:
        return []
