"""Finds a game's files by name, in the mounted sources."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError, suggest
from coir.db.sources.source import Folder, Source

if TYPE_CHECKING:
    from coir.db.sources.disk_copies import DiskCopies

DENSITIES = {"": 1, "@1x": 1, "@2x": 2, "-hd": 2, "@3x": 3, "@4x": 4, "-ipadhd": 4}
_STRETCH_ALLOWED = 1.15
_MOST_COMPARED = 20_000
_SUFFIX = r"((?:\.pvr)?\.\w+)$"
_MARK = f"(?:{'|'.join(filter(None, DENSITIES))})(?={_SUFFIX})"
_PLAIN_NAME = re.compile(r"\w[\w@.-]*(?:/\w[\w@.-]*)*")
"""A name of this form skips path parsing, which takes as long as decoding a small image."""
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class MissingFileError(AssetError):
    def __init__(self, name: str, known: list[str], path: Path) -> None:
        super().__init__("There is no such file", path=path)
        self._name, self._known = name, known
        self.suggest_also(())

    def suggest_also(self, others: Iterable[str]) -> None:
        """Adds names that are not files, such as atlas frames, to those that the remedy may suggest."""
        self.remedy = suggest(self._name, chain(self._known, others), "Check the name.")


class Assets:
    """Any thread may look up files."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.density = 1.0
        """Screen pixels per design unit. It decides which variant of an image is loaded."""
        self.sources: tuple[Source, ...] = (Folder(folder),) if folder else ()
        """The mounted sources, in the order in which they are searched."""
        self._copies: dict[Source, DiskCopies] = {}

    @property
    def paths(self) -> list[Path]:
        return [source.path for source in self.sources]

    def add_path(self, path: str | Path, *, first: bool = True) -> None:
        """Mounts a folder or a zip pack. A relative path starts at the game's folder."""
        path = (self.folder.parent / path if self.folder else Path(path)).absolute()
        if not path.exists():
            raise AssetError("There is no such folder or pack", "Check the name.", path=path)
        if path in self.paths:
            return
        if path.is_dir():
            self.mount(Folder(path), first=first)
        else:
            from coir.db.sources.packs import Pack

            self.mount(Pack(path), first=first)

    def mount(self, source: Source, *, first: bool = True) -> None:
        """Adds a source, to be searched before or after the others. It is closed with the engine."""
        self.sources = (source, *self.sources) if first else (*self.sources, source)

    def file(self, name: str | Path) -> AssetFile:
        """A relative name is looked up in the sources, and cannot leave them. An absolute one is a path."""
        source, inner = self._locate(name)
        return source.file(inner)

    def find(self, name: str | Path) -> Path:
        """The file as a real path, for code that needs one. A packed file is copied to a temporary folder."""
        source, inner = self._locate(name)
        if isinstance(file := source.file(inner), Path):
            return file
        if source not in self._copies:
            from coir.db.sources.disk_copies import DiskCopies

            if self._copies.setdefault(source, new := DiskCopies(source.path.name)) is not new:
                new.remove()  # Another thread was first.
        return self._copies[source].path_of(inner, file)

    def exists(self, name: str | Path) -> bool:
        sources, inner = self._searched(name)
        return any(source.has(inner) for source in sources)

    def variant(self, name: str) -> tuple[str, int]:
        """The name and density of the variant that suits the screen, from the first source that has any."""
        source, _, mark = self._best(name)
        return (_marked(name, mark), DENSITIES[mark]) if source else (name, 1)

    def variant_file(self, name: str) -> tuple[AssetFile, int]:
        """The file and density of the variant that suits the screen."""
        source, inner, mark = self._best(name)
        return source.file(inner) if source else self.file(name), DENSITIES[mark]

    def file_or_variant(self, name: str) -> AssetFile:
        """The file of exactly that name if there is one, or else its best variant."""
        return self.file(name) if self.exists(name) else self.variant_file(name)[0]

    def beside(self, name: str | Path, relative: str) -> str:
        """The name of a file that the file `name` refers to. It is absolute if `name` is."""
        relative = relative.replace("\\", "/")
        if Path(name).is_absolute():
            return os.path.normpath(Path(name).parent / relative)
        joined = posixpath.normpath(posixpath.join(posixpath.dirname(str(name).replace("\\", "/")), relative))
        if PureWindowsPath(relative).anchor or joined.partition("/")[0] == "..":
            remedy = "Move that file there, and refer to it by a relative path."
            raise AssetError(f"{relative!r} leads out of assets/", remedy, path=name)
        return joined

    def names(self, pattern: str) -> list[str]:
        """The sorted names under a folder, or that match `*`, `?` and `**`, in all sources."""
        fixed, *wild = re.split(r"(\*\*/?|\*|\?)", pattern.replace("\\", "/"))
        folder, _, start = fixed.rpartition("/") if wild else (fixed, "", "")
        parts = [start, *wild] if wild else ["**"]
        rest = "".join(parts)
        matches = re.compile("".join(_WILDCARDS.get(part, re.escape(part)) for part in parts)).fullmatch
        sources, inner = self._searched(folder)
        deep, cut = "/" in rest or "**" in rest, len(inner) + bool(inner)
        found = {name[cut:] for source in sources for name in source.names(inner, deep)}
        under = folder.rstrip("/") if Path(folder).is_absolute() else inner
        return sorted(posixpath.join(under, name) for name in found if matches(name))

    def files_in(self, folder: str) -> list[AssetFile]:
        return [self.file(name) for name in self.names(f"{folder}/*")]

    def close(self) -> None:
        for source in self.sources:
            source.close()
        while self._copies:
            self._copies.popitem()[1].remove()

    def _locate(self, name: str | Path) -> tuple[Source, str]:
        """The first source that has the file, and the file's name there."""
        sources, inner = self._searched(name)
        for source in sources:
            if source.has(inner):
                return source, inner
        if not sources:
            cause = f"There is no project to find {str(name)!r} in"
            raise AssetError(cause, "Give the engine a game's folder, or use an absolute path.")
        known = chain.from_iterable(source.names("", not Path(name).is_absolute()) for source in sources)
        raise MissingFileError(inner, list(islice(known, _MOST_COMPARED)), (self.folder or Path()) / name)

    def _best(self, name: str) -> tuple[Source | None, str, str]:
        """The source of the best variant, its name there, and its density mark, such as `@2x`."""
        sources, inner = self._searched(name)
        for source in sources:
            for mark in _best_first(self.density):
                if source.has(marked := _marked(inner, mark)):
                    return source, marked, mark
        return None, inner, ""

    def _searched(self, name: str | Path) -> tuple[tuple[Source, ...], str]:
        """The sources to search for `name`, and the normalised name to ask them for."""
        if isinstance(name, str) and _PLAIN_NAME.fullmatch(name):
            return self.sources, name
        if (path := Path(name)).is_absolute():
            return (Folder(path.parent),), path.name
        written = PureWindowsPath(name)  # Takes both kinds of slash.
        if ".." in written.parts or written.anchor:
            raise AssetError(f"{str(name)!r} leads out of assets/", "Move the file there.")
        return self.sources, "/".join(written.parts)


def unmarked(name: str) -> str:
    """The name that stands for all the variants of a file."""
    return re.sub(_MARK, "", name)


def marked_like(name: str, model: str) -> str:
    """`name` with the density mark that `model` has."""
    stem = re.sub(_SUFFIX, "", model)
    return _marked(name, next((mark for mark in DENSITIES if mark and stem.endswith(mark)), ""))


@lru_cache(maxsize=8)
def _best_first(density: float) -> list[str]:
    """The density marks by preference: those sharp enough, smallest first, then the rest, largest first."""
    sharp = [mark for mark, each in DENSITIES.items() if each * _STRETCH_ALLOWED >= density]
    return sharp + [mark for mark in reversed(DENSITIES) if mark not in sharp]


def _marked(name: str, mark: str) -> str:
    suffix = re.search(_SUFFIX, name) if mark else None
    return name[: suffix.start()] + mark + suffix[0] if suffix else name
