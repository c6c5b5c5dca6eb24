"""Layouts as a kind of asset, for `coir inspect` and `coir preview`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coir.cli.outlines import outline
from coir.cli.scratch import scratch_engine
from coir.core.asset_file import AssetFile
from coir.core.errors import CoirError
from coir.core.reading.files import head
from coir.core.reading.xml import read_xml
from coir.db import AssetKind, Assets
from coir.db.sources.assets import unmarked

if TYPE_CHECKING:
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
    from coir.gui.access import layouts_of

    path = assets.find(name)
    with engine_for(path, in_game=True, render=False) as engine:
        layouts_of(engine.gui).get(name)
    root = read_xml(path)
    return {"script": root.get("script"), **outline(root, path, ids="id")}


def preview_layout(engine: EngineSystem, name: str) -> None:
    engine.variables["gui.transition_time"] = 0
    if engine.project:
        _offer_frames(engine)
    engine.gui.open(name)


def _offer_frames(engine: EngineSystem) -> None:
    """A layout gives frames by their bare names, and only the game's code knows from which atlas.

    No texture is decoded until one of its frames is shown.
    """
    from coir.db.managers.sheets import read_atlas

    assets, kind = engine.db.assets, engine.db.kinds["atlas"]
    files = (name for name in assets.names("") if name.lower().endswith(kind.suffixes))
    for name in dict.fromkeys(unmarked(file) for file in files if kind.claims(assets.file(file))):
        with suppress(CoirError):  # It matters only if a frame is then missing, which is told.
            atlas = read_atlas(assets.variant_file(name)[0])
            for bare, frame in atlas.frame_names.items():
                engine.images.add_bare_name(bare, f"{name}#{frame}")


def _claims(path: AssetFile) -> bool:
    return b"<window" in head(path).replace(b"\0", b"").lower()


LAYOUT = AssetKind("layout", (".xml",), _claims, facts=_facts)
