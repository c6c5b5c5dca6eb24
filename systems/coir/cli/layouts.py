"""Opens a layout file in an engine, for `coir inspect` and `coir preview`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coir.cli.scratch import scratch_engine
from coir.core.errors import CoirError
from coir.db.sources.assets import unmarked

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem


@contextmanager
def engine_for(file: Path, *, in_game: bool, **options: Any) -> Iterator[EngineSystem]:
    """An engine that finds `file`. `in_game` adds its game's config and assets, but runs no client code."""
    game = (
        next((folder.parent for folder in file.parents if folder.name == "assets"), None) if in_game else None
    )
    with scratch_engine(game, strict=True, **options) as engine:
        if game is None:
            engine.db.assets.add_path(file.parent)
        yield engine


def preview_layout(engine: EngineSystem, name: str) -> None:
    engine.variables["gui.transition_time"] = 0
    if engine.project:
        _offer_frames(engine)
    engine.gui.open(name)


def _offer_frames(engine: EngineSystem) -> None:
    """Registers the frames of every atlas by their bare names, as the game's code would.

    No texture is decoded until one of its frames is shown.
    """
    from coir.db.managers.sheets import read_atlas

    assets, kind = engine.db.assets, engine.db.kinds["atlas"]
    files = (name for name in assets.names("") if name.lower().endswith(kind.suffixes))
    for name in dict.fromkeys(unmarked(file) for file in files if kind.claims(assets.file(file))):
        with suppress(CoirError):  # A frame that is then missing gets its own error.
            atlas = read_atlas(assets.variant_file(name)[0])
            for bare, frame in atlas.frame_names.items():
                engine.images.add_bare_name(bare, f"{name}#{frame}")
