"""Layouts as a kind of asset, for `coir inspect` and `coir preview`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from coir.cli.scratch import scratch_engine
from coir.core.errors import CoirError
from coir.core.files import head
from coir.core.xml import read_xml
from coir.db import AssetKind, Assets
from coir.db.assets import unmarked
from coir.engine.engine import EngineSystem


@contextmanager
def engine_for(file: Path, *, in_game: bool, **options: Any) -> Iterator[EngineSystem]:
    """With `in_game`, it has the config and assets of the game that holds the file. No client code runs."""
    game = (
        next((folder.parent for folder in file.parents if folder.name == "assets"), None) if in_game else None
    )
    with scratch_engine(game, strict=True, **options) as engine:
        if game is None:
            engine.db.assets.add_path(file.parent)
        yield engine


def _facts(assets: Assets, name: str) -> dict[str, Any]:
    path = assets.find(name)
    with engine_for(path, in_game=True, render=False) as engine:
        engine.gui._loader.layouts.get(name)
    root = read_xml(path)
    tags = Counter(str(element.tag) for element in root.iter())
    ids = [element.get("id") for element in root.iter() if element.get("id")]
    return {"script": root.get("script"), "ids": ids, "tags": dict(tags)}


def _preview(engine: EngineSystem, name: str) -> None:
    engine.variables["gui.transition_time"] = 0
    if engine.project:
        _hold_atlases(engine)
    engine.gui.open(name)


def _hold_atlases(engine: EngineSystem) -> None:
    """A layout gives frames by their bare names, and only the game's code knows from which atlas."""
    assets, kind = engine.db.assets, engine.db.kinds["atlas"]
    for name in assets.names(""):
        if name.lower().endswith(kind.suffixes) and kind.claims(assets.find(name)):
            with suppress(CoirError):  # It matters only if a frame is then missing, which is told.
                engine.atlases.acquire(unmarked(name))


def _claims(path: Path) -> bool:
    return b"<window" in head(path).replace(b"\0", b"").lower()


LAYOUT = AssetKind("layout", (".xml",), _claims, facts=_facts, preview=_preview)
