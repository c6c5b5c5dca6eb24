"""Finds layouts by name, and keeps each until its files change."""

from collections.abc import Callable
from pathlib import Path

from coir.core.asset_file import AssetFile
from coir.core.factory import Factory
from coir.core.reading.file_cache import FileCache
from coir.gui.markup.blueprint import Blueprint
from coir.gui.markup.reader import LayoutReader
from coir.gui.widget import Widget

BUILT_IN = Path(__file__).parents[1] / "layouts"


class Layouts(FileCache[Blueprint]):
    """A game's own file, such as `ui/gui.alert.xml`, replaces the built-in layout of that name."""

    def __init__(
        self,
        files_in: Callable[[str], list[AssetFile]],
        find_asset: Callable[[str], AssetFile],
        widgets: Factory[Widget],
    ) -> None:
        self._files_in = files_in
        self._find_asset = find_asset
        self._widgets = widgets
        super().__init__(self._from_files)

    def get(self, name: str) -> Blueprint:
        self.forget_if_edited(name)
        return super().get(name)

    def _from_files(self, name: str) -> tuple[Blueprint, list[AssetFile]]:
        reader = LayoutReader(self._widgets, self.component_files)
        return reader.read(self.path_of(name)), reader.files

    def path_of(self, name: str) -> AssetFile:
        file = name if name.lower().endswith(".xml") else f"{name}.xml"
        is_built_in = name.startswith("gui.") and "/" not in name and (BUILT_IN / file).is_file()
        if is_built_in and all(path.name != file for path in self._files_in("ui")):
            return BUILT_IN / file
        return self._find_asset(file if Path(file).is_absolute() else f"ui/{file}")

    def component_files(self) -> dict[str, AssetFile]:
        return {path.stem: path for path in self._files_in("ui/components") if path.suffix.lower() == ".xml"}
