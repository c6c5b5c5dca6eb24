"""Finds a game's files."""

import os
import posixpath
from itertools import islice
from pathlib import Path, PureWindowsPath

from coir.core.errors import AssetError, suggest

_MOST_COMPARED = 20_000


class Assets:
    def __init__(self, folder: Path | None) -> None:
        self.folder = folder

    def find(self, name: str | Path) -> Path:
        """An absolute path stands for itself. Any other is under the folder, and cannot leave it."""
        path = Path(name)
        if not path.is_absolute():
            parts = PureWindowsPath(name).parts  # Takes both kinds of slash.
            if ".." in parts or PureWindowsPath(name).anchor:
                raise AssetError(f"{str(name)!r} leads out of assets/", "Move the file there.")
            if self.folder is None:
                cause = f"There is no project to find {str(name)!r} in"
                raise AssetError(cause, "Give the engine a game's folder, or use an absolute path.")
            path = self.folder.joinpath(*parts)
        try:
            if path.is_file():
                return path
        except OSError as error:
            raise AssetError(f"The file cannot be read ({error.strerror})", path=path) from None
        raise AssetError("There is no such file", self._nearest(Path(name)), path=path)

    def beside(self, name: str | Path, relative: str) -> str:
        """The name of a file that the file `name` refers to. Beside an absolute name, it is absolute."""
        relative = relative.replace("\\", "/")
        if Path(name).is_absolute():
            return os.path.normpath(Path(name).parent / relative)
        joined = posixpath.normpath(posixpath.join(posixpath.dirname(str(name).replace("\\", "/")), relative))
        if PureWindowsPath(relative).anchor or joined.partition("/")[0] == "..":
            remedy = "Move that file there, and refer to it by a relative path."
            raise AssetError(f"{relative!r} leads out of assets/", remedy, path=name)
        return joined

    def _nearest(self, name: Path) -> str:
        if name.is_absolute() or self.folder is None:
            known = (str(path) for path in islice(name.parent.glob("*"), _MOST_COMPARED))
        else:
            folder = self.folder
            known = (p.relative_to(folder).as_posix() for p in islice(folder.rglob("*.*"), _MOST_COMPARED))
        return suggest(str(name), sorted(known), "Check the name.")
