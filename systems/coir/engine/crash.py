"""The crash report: written when an exception ends the game, and for the first fault that it survives."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from coir.core.declaration import MASK
from coir.core.errors import CoirError
from coir.core.secret_names import is_secret_number, looks_secret
from coir.engine.reports import write_report, write_report_file
from coir.render.columns import OPACITY
from coir.scene.access import row_of
from coir.scene.nodes.node import Node
from coir.scene.nodes.text_node import TextNode

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem


def write_crash_report(engine: EngineSystem, error: Exception, user_dir: Path, *, survived: bool) -> None:
    """Never raises. The game may be in any state, so a file that cannot be made does not stop the others."""
    outcome = "survived a fault" if survived else "crashed"
    when = f"in frame {engine.clock.frame}, with seed {engine.seed}"
    headline = f"{engine.variables['app.title']} {outcome} {when}."
    log, storage = engine.logger.get("engine"), engine.ports.storage
    folder = write_report(error, headline, engine.logger, storage, user_dir).folder
    if folder is None:
        return
    strict, engine.faults.strict = engine.faults.strict, False
    with suppress(Exception):
        stats = _masked(json.loads(json.dumps(engine.stats(), default=str)), engine.logger.masked)
        write_report_file(storage, folder / "stats.json", json.dumps(stats, indent=2))
    with suppress(Exception), _secrets_hidden(engine):
        engine.screenshot().save(png := BytesIO(), "PNG", compress_level=1)
        write_report_file(storage, folder / "screenshot.png", png.getvalue())
    engine.faults.strict = strict
    # A CoirError is a mistake that the user can correct, so its own message is the only one shown.
    log_at_level = log.debug if isinstance(error, CoirError) else log.info if survived else log.error
    log_at_level("a crash report was written", folder=folder)


@contextmanager
def _secrets_hidden(engine: EngineSystem) -> Iterator[None]:
    """Makes nodes that show a secret transparent. It writes to the store, so that no watcher is called."""
    stage = engine.stage
    stage.settle()
    with ExitStack() as undo:
        for node in (*stage.scene.subtree(), *stage.interface.subtree()):
            if _shows_secret(node, engine.logger.masked):
                row = row_of(node)
                undo.callback(stage.store.write, OPACITY, row, stage.store.cells[OPACITY][row])
                stage.store.write(OPACITY, row, 0.0)
        yield


def _shows_secret(node: Node, mask: Callable[[str], str]) -> bool:
    """A password field may be showing its text, and its on-screen keyboard has the last key lit."""
    if isinstance(node, TextNode):
        return node.block is not None and mask(node.block.text) != node.block.text
    return any(getattr(node, mark, False) for mark in ("holds_secret", "for_secret"))


def _masked(value: object, mask: Callable[[str], str]) -> object:
    if isinstance(value, dict):
        return {name: MASK if _is_secret(name, each) else _masked(each, mask) for name, each in value.items()}
    if isinstance(value, list):
        return [_masked(each, mask) for each in value]
    return mask(value) if isinstance(value, str) else value


def _is_secret(name: str, value: object) -> bool:
    """A number such as `token_count` is not a secret."""
    return looks_secret(name) if isinstance(value, str | dict | list) else is_secret_number(name, value)
