"""Finds layouts by name, and keeps each until its files change."""

from collections.abc import Callable
from pathlib import Path

from coir.core.factory import Factory
from coir.gui.markup.blueprint import Blueprint
from coir.gui.markup.reader import LayoutReader
from coir.gui.widget import Widget

BUILT_IN = Path(__file__).parents[1] / "layouts"


class Layouts:
    """A game's `ui/gui.alert.xml` takes the place of the built-in one, and so on."""

    def __init__(
        self,
        files_in: Callable[[str], list[Path]],
        find_asset: Callable[[str], Path],
        widgets: Factory[Widget],
    ) -> None:
        self._files_in = files_in
        self._find_asset = find_asset
        self._widgets = widgets
        self._read: dict[str, tuple[Blueprint, list[Path], list[object]]] = {}

    def get(self, name: str) -> Blueprint:
        if (known := self._read.get(name)) and _stamps(known[1]) == known[2]:
            return known[0]
        reader = LayoutReader(self._widgets, self.component_files)
        blueprint = reader.read(self.path_of(name))
        self._read[name] = blueprint, reader.files, _stamps(reader.files)
        return blueprint

    def path_of(self, name: str) -> Path:
        file = name if name.lower().endswith(".xml") else f"{name}.xml"
        overridden = name.startswith("gui.") and any(path.name == file for path in self._files_in("ui"))
        if name.startswith("gui.") and "/" not in name and not overridden and (BUILT_IN / file).is_file():
            return BUILT_IN / file
        return self._find_asset(file if Path(file).is_absolute() else f"ui/{file}")

    def component_files(self) -> dict[str, Path]:
        return {path.stem: path for path in self._files_in("ui/components") if path.suffix.lower() == ".xml"}


def _stamps(paths: list[Path]) -> list[object]:
    try:
        return [(status.st_mtime_ns, status.st_size) for status in map(Path.stat, paths)]
    except OSError:
        return []
