"""What is left behind when an exception ends the game, and by the first that it survives."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from coir.core.declaration import MASK
from coir.core.errors import CoirError
from coir.core.secret_names import is_secret_number, looks_secret
from coir.engine.reports import write_report
from coir.render.columns import OPACITY
from coir.scene.nodes.node import Node
from coir.scene.nodes.text_node import TextNode

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem


def write_crash_report(engine: EngineSystem, error: Exception, reports: Path, *, survived: bool) -> None:
    """Never raises, and a part that cannot be made holds up no other: the game is in any state by now."""
    befell = "survived a fault" if survived else "crashed"
    when = f"in frame {engine.clock.frame}, with seed {engine.seed}"
    headline = f"{engine.variables['app.title']} {befell} {when}."
    log, folder = engine.logger.get("engine"), write_report(error, headline, engine.logger, reports).folder
    if folder is None:
        return
    strict, engine.faults.strict = engine.faults.strict, False
    with suppress(Exception):
        stats = _masked(json.loads(json.dumps(engine.stats(), default=str)), engine.logger.masked)
        (folder / "stats.json").write_text(json.dumps(stats, indent=2), "utf-8")
    with suppress(Exception), _secrets_unseen(engine):
        engine.screenshot().save(folder / "screenshot.png", compress_level=1)
    engine.faults.strict = strict
    # A mistake that the user can mend ends in its one message, and no other.
    tell = log.debug if isinstance(error, CoirError) else log.info if survived else log.error
    tell("a crash report was written", folder=folder)


@contextmanager
def _secrets_unseen(engine: EngineSystem) -> Iterator[None]:
    """Through the store, so that a game which goes on cannot tell."""
    stage = engine.stage
    stage.settle()
    with ExitStack() as undo:
        for node in (*stage.scene.subtree(), *stage.interface.subtree()):
            if _shows_secret(node, engine.logger.masked):
                undo.callback(stage.store.write, OPACITY, node._row, stage.store.cells[OPACITY][node._row])
                stage.store.write(OPACITY, node._row, 0.0)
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
    """A figure such as `token_count` is none."""
    return looks_secret(name) if isinstance(value, str | dict | list) else is_secret_number(name, value)
