"""A cache of parsed files by name, such as layouts and prefabs, that follows hot reload."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from coir.core.asset_file import AssetFile, display_path
from coir.core.faults import Faults

T = TypeVar("T")


@dataclass
class _Entry(Generic[T]):
    item: T
    files: list[AssetFile]
    stale: bool = False
    """Whether the files were saved with a mistake, so that `item` is an earlier version."""

    def __post_init__(self) -> None:
        self.stamps = _stamps(self.files)


class FileCache(Generic[T]):
    """An item is read at its first use. After a broken save, the last good version stays in use."""

    def __init__(self, read: Callable[[str], tuple[T, list[AssetFile]]]) -> None:
        """`read(name)` returns the item, and all the files that it was read from."""
        self._read = read
        self._entries: dict[str, _Entry[T]] = {}

    def get(self, name: str) -> T:
        if (entry := self._entries.get(name)) is None:
            entry = self._entries[name] = _Entry(*self._read(name))
        return entry.item

    def forget_if_edited(self, name: str) -> None:
        """Drops the item if its files have changed on disk, for an edit that `reload` was not told of."""
        if (entry := self._entries.get(name)) and entry.stamps != _stamps(entry.files):
            del self._entries[name]

    def reload(self, paths: Collection[Path], faults: Faults) -> None:
        """Reads the items whose files are among `paths` again.

        A stale item is retried at every save, since that save may have added a file that it lacked.
        """
        saved = {path.resolve() for path in paths}
        for name, entry in list(self._entries.items()):
            edited = any(display_path(file).resolve() in saved for file in entry.files)
            if edited or entry.stale:
                try:
                    self._entries[name] = _Entry(*self._read(name))
                except Exception as error:
                    self.restore(name, entry.item)
                    blamed = getattr(error, "path", None)
                    if edited or (blamed and Path(blamed).resolve() in saved):
                        faults.record(error, f"reloading {name}")

    def restore(self, name: str, item: T) -> None:
        """Goes back to the earlier version `item`, because the current files cannot be used."""
        self._entries[name] = _Entry(item, self._entries[name].files, stale=True)


def _stamps(files: list[AssetFile]) -> list[object]:
    try:
        return [(status.st_mtime_ns, status.st_size) for status in (file.stat() for file in files)]
    except OSError:
        return []
