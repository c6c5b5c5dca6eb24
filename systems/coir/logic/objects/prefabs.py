"""Finds prefabs by name, and knows the classes that they can use. It needs no engine."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Protocol

from coir.core.asset_file import AssetFile
from coir.core.errors import NameTakenError, Refuse, stop_at
from coir.core.factory import Factory
from coir.core.reading.file_cache import FileCache
from coir.logic.objects.component import Component, checked_kind
from coir.logic.objects.prefab import Prefab
from coir.logic.objects.reader import PrefabReader
from coir.scene.nodes.node import Node

FOLDER = "prefabs"
BUILT_IN = (
    "Node",
    "Sprite",
    "NineSlice",
    "Label",
    "Rectangle",
    "Circle",
    "Arc",
    "Line",
    "Particles",
    "Camera",
    "TileMap",
)
"""Each is imported at its first use."""


class Files(Protocol):
    """The part of `Assets` that prefabs use."""

    def file(self, name: str) -> AssetFile: ...
    def names(self, pattern: str) -> list[str]: ...


class Prefabs(FileCache[Prefab]):
    """`get(name)` raises a CoirError with the file and line of a mistake."""

    def __init__(self, assets: Files) -> None:
        self.components: Factory[Component] = Factory("component", base=Component)
        self.nodes: Factory[Node] = Factory("node", base=Node)
        for name in BUILT_IN:
            self.nodes.register(name, f"coir:{name}")
        self._assets = assets
        super().__init__(self._from_files)

    def register(self, *classes: type[Component | Node]) -> None:
        """Each class becomes a tag of its own name. Registering the same class again is harmless."""
        for cls in classes:
            is_node = isinstance(cls, type) and issubclass(cls, Node)
            factory: Factory[Any] = self.nodes if is_node else self.components
            name = (cls if is_node else checked_kind(cls)).__name__
            if name in factory and factory.maker(name) is cls:
                continue
            if name.casefold() in map(str.casefold, ("Prefab", *self.nodes, *self.components)):
                raise NameTakenError(f"Prefabs already have a tag <{name}>", "Rename the class.")
            factory.register(name, cls)

    def names(self) -> list[str]:
        """The names of all prefabs. One in a folder is named like "monsters/slime"."""
        files = (name.removeprefix(f"{FOLDER}/") for name in self._assets.names(FOLDER))
        return [name.removesuffix(".xml") for name in files if name.lower().endswith(".xml")]

    def read(self, name: str, refuse: Refuse = stop_at) -> Prefab:
        """Reads a prefab from its files, bypassing the cache."""
        return self._from_files(name, refuse)[0]

    def _from_files(self, name: str, refuse: Refuse = stop_at) -> tuple[Prefab, list[AssetFile]]:
        reader = PrefabReader(self._path, self.nodes, self.components, refuse=refuse)
        return Prefab(name, reader.read(name)), list(reader.files)

    def _path(self, name: str) -> AssetFile:
        file = name if name.lower().endswith(".xml") else f"{name}.xml"
        return self._assets.file(file if Path(file).is_absolute() else f"{FOLDER}/{file}")
