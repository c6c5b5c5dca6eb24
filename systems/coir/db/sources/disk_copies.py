"""Temporary copies of packed files, for a game that asks `assets.find` for a real path."""

from pathlib import Path
from shutil import copyfileobj
from tempfile import NamedTemporaryFile, TemporaryDirectory

from coir.core.asset_file import AssetFile
from coir.core.errors import UNPACKED, AssetError


class DiskCopies:
    """The copies of one source's files, laid out as they are in the source."""

    def __init__(self, source_name: str) -> None:
        self._temporary = TemporaryDirectory(prefix=UNPACKED, ignore_cleanup_errors=True)
        self._root = Path(self._temporary.name, source_name)

    def path_of(self, name: str, file: AssetFile) -> Path:
        """Copies the file at the first call. It is renamed into place, so no thread sees half of it."""
        if not (path := self._root / name).exists():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                with (
                    file.open("rb") as stream,
                    NamedTemporaryFile(dir=self._temporary.name, delete=False) as copy,
                ):
                    copyfileobj(stream, copy)
                Path(copy.name).replace(path)
            except OSError as error:
                if not path.exists():  # Windows cannot replace a copy that another thread has opened.
                    cause = f"The file cannot be copied to a temporary folder ({error.strerror})"
                    raise AssetError(cause, "Read it through assets.file(name).", path=file) from None
        return path

    def remove(self) -> None:
        self._temporary.cleanup()
