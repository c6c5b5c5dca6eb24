"""The XML files that only a game's own classes give a meaning to, as kinds for `coir inspect`."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from coir.core.errors import CoirError
from coir.core.source import attributes_of, tag_of
from coir.core.xml import read_xml
from coir.db import AssetKind, Assets
from coir.logic.objects.prefabs import BUILT_IN, FOLDER

_PREFAB_ROOTS = {tag.casefold() for tag in ("Prefab", *BUILT_IN)}


def _root(path: Path) -> str:
    try:
        return tag_of(read_xml(path)).casefold()
    except CoirError:
        return ""


def _is_prefab(path: Path) -> bool:
    """Its root may be a node of the game's own."""
    return (
        any(folder.parts[-2:] == ("assets", FOLDER) for folder in path.parents)
        or _root(path) in _PREFAB_ROOTS
    )


def _outline(listed: dict[str, str], assets: Assets, name: str) -> dict[str, Any]:
    """`listed` gives the title under which the values of an attribute are listed."""
    root = read_xml(path := assets.find(name))
    given = [attributes_of(element, path) for element in root.iter()]
    lists = {title: [each[key] for each in given if key in each] for key, title in listed.items()}
    return {"root": tag_of(root), **lists, "tags": dict(Counter(map(tag_of, root.iter())))}


OUTLINES = [
    AssetKind(name, (".xml",), claims, facts=partial(_outline, listed))
    for name, claims, listed in (
        ("prefab", _is_prefab, {"name": "names", "source": "sources"}),
        ("component", lambda path: _root(path) == "component", {"id": "ids"}),
        ("theme", lambda path: _root(path) == "theme", {"select": "selectors"}),
    )
]
