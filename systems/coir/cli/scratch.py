"""An engine for a command that only looks at a game."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem


@contextmanager
def scratch_engine(folder: Path | None, **options: Any) -> Iterator["EngineSystem"]:
    """An engine with a temporary user folder, so the player's saves are untouched. It watches no file."""
    from tempfile import TemporaryDirectory

    from coir.engine.engine import EngineSystem

    with (
        TemporaryDirectory() as saves,
        EngineSystem(folder, user_dir=saves, repeatable=True, **options) as engine,
    ):
        yield engine
