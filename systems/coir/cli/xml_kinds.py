"""Layouts, prefabs, components and themes as kinds of asset, for `coir inspect` and `coir preview`."""

from collections import Counter
from functools import cached_property, partial
from typing import Any

from coir.cli.layouts import engine_for
from coir.core.asset_file import AssetFile, display_path
from coir.core.errors import CoirError
from coir.core.reading.files import head
from coir.core.reading.source import attributes_of, tag_of
from coir.core.reading.xml import Element, read_xml
from coir.db import AssetKind, Assets


class XmlKinds:
    """The kinds that one XML file may be. They share a single parse of it."""

    def __init__(self, path: AssetFile) -> None:
        self._path = path
        self.kinds = [
            AssetKind(name, (".xml",), claims, facts=facts)
            for name, claims, facts in (
                ("prefab", self._is_prefab, partial(self._facts, names="name", sources="source")),
                ("component", lambda _: self._tag == "component", partial(self._facts, ids="id")),
                ("theme", lambda _: self._tag == "theme", partial(self._facts, selectors="select")),
                (
                    "layout",
                    lambda _: b"<window" in head(path).replace(b"\0", b"").lower(),
                    self._layout_facts,
                ),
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
        """A prefab's root may be a game's own node class, so its folder counts too."""
        from coir.logic.objects.prefabs import BUILT_IN, FOLDER

        in_prefabs = any(folder.parts[-2:] == ("assets", FOLDER) for folder in display_path(path).parents)
        return in_prefabs or self._tag in map(str.casefold, ("Prefab", *BUILT_IN))

    def _facts(self, assets: Assets, name: str, **listed: str) -> dict[str, Any]:
        return {"root": tag_of(self._root), **self._outline(**listed)}

    def _layout_facts(self, assets: Assets, name: str) -> dict[str, Any]:
        from coir.gui.access import layouts_of

        with engine_for(assets.find(name), in_game=True, render=False) as engine:
            layouts_of(engine.gui).get(name)  # The game's own reader raises the layout's mistakes.
        return {"script": self._root.get("script"), **self._outline(ids="id")}

    def _outline(self, **listed: str) -> dict[str, Any]:
        """Counts the tags. Each keyword, such as `ids="id"`, also lists the values of that attribute."""
        given = [attributes_of(element, self._path) for element in self._root.iter()]
        lists = {title: [each[key] for each in given if key in each] for title, key in listed.items()}
        return {**lists, "tags": dict(Counter(map(tag_of, self._root.iter())))}
