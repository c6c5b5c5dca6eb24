"""Finds a game's files."""

import os
import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path, PureWindowsPath

from coir.core.errors import AssetError, suggest
from coir.db.sources.packs import Folder, Pack

DENSITIES = {"": 1, "@1x": 1, "@2x": 2, "-hd": 2, "@3x": 3, "@4x": 4, "-ipadhd": 4}
_STRETCH_ALLOWED = 1.15
_MOST_COMPARED = 20_000
_SUFFIX = r"((?:\.pvr)?\.\w+)$"
_MARK = f"(?:{'|'.join(filter(None, DENSITIES))})(?={_SUFFIX})"
_PLAIN_NAME = re.compile(r"\w[\w@.-]*(?:/\w[\w@.-]*)*")
"""Needs no parsing as a path, which takes as long as decoding an icon."""
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class MissingFileError(AssetError):
    def __init__(self, name: str, known: list[str], path: Path) -> None:
        super().__init__("There is no such file", path=path)
        self._name, self._known = name, known
        self.consider(())

    def consider(self, others: Iterable[str]) -> None:
        """Has the remedy look for the nearest name among these too."""
        self.remedy = suggest(self._name, chain(self._known, others), "Check the name.")


class Assets:
    """Looking up is safe on any thread."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.density = 1.0
        """The screen's pixels in a design unit, which chooses between variants."""
        self._places: tuple[Folder | Pack, ...] = (Folder(folder),) if folder else ()

    @property
    def paths(self) -> list[Path]:
        """In the order in which they are searched."""
        return [place.path for place in self._places]

    def add_path(self, path: str | Path, *, first: bool = True) -> None:
        """Adds a folder or a zip pack. A relative path starts at the game's folder."""
        path = (self.folder.parent / path if self.folder else Path(path)).absolute()
        if not path.exists():
            raise AssetError("There is no such folder or pack", "Check the name.", path=path)
        if path not in self.paths:
            place = Folder(path) if path.is_dir() else Pack(path)
            self._places = (place, *self._places) if first else (*self._places, place)

    def find(self, name: str | Path) -> Path:
        """An absolute path stands for itself. Any other is under a search path, and cannot leave it."""
        places, inner = self._searched(name)
        for place in places:
            if place.has(inner):
                return place.file(inner)
        if not places:
            cause = f"There is no project to find {str(name)!r} in"
            raise AssetError(cause, "Give the engine a game's folder, or use an absolute path.")
        known = chain.from_iterable(place.names("", not Path(name).is_absolute()) for place in places)
        raise MissingFileError(inner, list(islice(known, _MOST_COMPARED)), (self.folder or Path()) / name)

    def exists(self, name: str | Path) -> bool:
        places, inner = self._searched(name)
        return any(place.has(inner) for place in places)

    def variant(self, name: str) -> tuple[str, int]:
        """The name and density of the variant that suits the screen, from the first path that has any."""
        place, _, mark = self._best(name)
        return (_marked(name, mark), DENSITIES[mark]) if place else (name, 1)

    def find_variant(self, name: str) -> tuple[Path, int]:
        """The file and density of that variant."""
        place, inner, mark = self._best(name)
        return place.file(inner) if place else self.find(name), DENSITIES[mark]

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

    def names(self, pattern: str) -> list[str]:
        """The sorted names under a folder, or that match `*`, `?` and `**`, in all search paths."""
        fixed, *wild = re.split(r"(\*\*/?|\*|\?)", pattern.replace("\\", "/"))
        folder, _, start = fixed.rpartition("/") if wild else (fixed, "", "")
        parts = [start, *wild] if wild else ["**"]
        rest = "".join(parts)
        matches = re.compile("".join(_WILDCARDS.get(part, re.escape(part)) for part in parts)).fullmatch
        places, inner = self._searched(folder)
        deep, cut = "/" in rest or "**" in rest, len(inner) + bool(inner)
        found = {name[cut:] for place in places for name in place.names(inner, deep)}
        under = folder.rstrip("/") if Path(folder).is_absolute() else inner
        return sorted(posixpath.join(under, name) for name in found if matches(name))

    def files_in(self, folder: str) -> list[Path]:
        return [self.find(name) for name in self.names(f"{folder}/*")]

    def close(self) -> None:
        for place in self._places:
            place.close()

    def _best(self, name: str) -> tuple[Folder | Pack | None, str, str]:
        """Where the best variant is, its name there, and its mark."""
        places, inner = self._searched(name)
        for place in places:
            for mark in _best_first(self.density):
                if place.has(marked := _marked(inner, mark)):
                    return place, marked, mark
        return None, inner, ""

    def _searched(self, name: str | Path) -> tuple[tuple[Folder | Pack, ...], str]:
        """Where to look, and for what."""
        if isinstance(name, str) and _PLAIN_NAME.fullmatch(name):
            return self._places, name
        if (path := Path(name)).is_absolute():
            return (Folder(path.parent),), path.name
        written = PureWindowsPath(name)  # Takes both kinds of slash.
        if ".." in written.parts or written.anchor:
            raise AssetError(f"{str(name)!r} leads out of assets/", "Move the file there.")
        return self._places, "/".join(written.parts)


def unmarked(name: str) -> str:
    """The name that stands for all the variants of a file."""
    return re.sub(_MARK, "", name)


def marked_like(name: str, model: str) -> str:
    """The variant of `name` that goes with the variant `model`."""
    stem = re.sub(_SUFFIX, "", model)
    return _marked(name, next((mark for mark in DENSITIES if mark and stem.endswith(mark)), ""))


@lru_cache(maxsize=8)
def _best_first(density: float) -> list[str]:
    """The marks from the least that is sharp enough upwards, and then the others downwards."""
    sharp = [mark for mark, each in DENSITIES.items() if each * _STRETCH_ALLOWED >= density]
    return sharp + [mark for mark in reversed(DENSITIES) if mark not in sharp]


def _marked(name: str, mark: str) -> str:
    suffix = re.search(_SUFFIX, name) if mark else None
    return name[: suffix.start()] + mark + suffix[0] if suffix else name
