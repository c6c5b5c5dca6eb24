"""The XML files that only a game's own classes give a meaning to, as kinds for `coir inspect`."""

from collections import Counter
from functools import cached_property, partial
from typing import Any

from coir.core.asset_file import AssetFile, display_path
from coir.core.errors import CoirError
from coir.core.reading.source import attributes_of, tag_of
from coir.core.reading.xml import Element, read_xml
from coir.db import AssetKind, Assets


def outline(root: Element, path: AssetFile, **listed: str) -> dict[str, Any]:
    """`listed` gives the attribute whose values are listed under each title."""
    given = [attributes_of(element, path) for element in root.iter()]
    lists = {title: [each[key] for each in given if key in each] for title, key in listed.items()}
    return {**lists, "tags": dict(Counter(map(tag_of, root.iter())))}


class Outlined:
    """One file, which is parsed once for all the kinds that it may be."""

    def __init__(self, path: AssetFile) -> None:
        self._path = path
        self.kinds = [
            AssetKind(name, (".xml",), claims, facts=partial(self._facts, listed))
            for name, claims, listed in (
                ("prefab", self._is_prefab, {"names": "name", "sources": "source"}),
                ("component", lambda _: self._tag == "component", {"ids": "id"}),
                ("theme", lambda _: self._tag == "theme", {"selectors": "select"}),
            )
        ]

    @cached_property
    def _root(self) -> Element:
        return read_xml(self._path)

    @cached_property
    def _tag(self) -> str:
        try:
            return tag_of(self._root).casefold()
        except CoirError:
            return ""

    def _is_prefab(self, path: AssetFile) -> bool:
        """Its root may be a node of the game's own."""
        from coir.logic.objects.prefabs import BUILT_IN, FOLDER

        is_among_prefabs = any(
            folder.parts[-2:] == ("assets", FOLDER) for folder in display_path(path).parents
        )
        return is_among_prefabs or self._tag in map(str.casefold, ("Prefab", *BUILT_IN))

    def _facts(self, listed: dict[str, str], assets: Assets, name: str) -> dict[str, Any]:
        return {"root": tag_of(self._root), **outline(self._root, self._path, **listed)}
