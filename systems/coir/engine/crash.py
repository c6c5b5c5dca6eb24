"""What is left behind when an exception ends the game, and by the first that it survives."""

from __future__ import annotations

import json
import platform
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from traceback import format_exception
from typing import TYPE_CHECKING

from coir.core.errors import CoirError
from coir.render.columns import OPACITY
from coir.scene.node import Node
from coir.scene.text_node import TextNode

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem

KEPT = 10
LOG_LINES = 200
_STAMP = "%Y%m%d-%H%M%S-%f"
_STAMPED = "[0-9]" * 8 + "-" + "[0-9]" * 6 + "-" + "[0-9]" * 6


def write_crash_report(engine: EngineSystem, error: Exception, reports: Path, *, survived: bool) -> None:
    """Never raises, and a part that cannot be made holds up no other: the game is in any state by now."""
    log, folder = engine.logger.get("engine"), reports / datetime.now(UTC).strftime(_STAMP)
    try:
        folder.mkdir(parents=True)
        report = _report(engine, error, "survived a fault" if survived else "crashed")
        (folder / "report.txt").write_text(report, "utf-8", "backslashreplace")
    except Exception as failure:
        shutil.rmtree(folder, ignore_errors=True)  # Or it would push a whole report out.
        log.debug("no crash report could be written", reason=str(failure))
        return
    strict, engine.faults.strict = engine.faults.strict, False
    with suppress(Exception):
        stats = _masked(json.loads(json.dumps(engine.stats(), default=str)), engine.logger.masked)
        (folder / "stats.json").write_text(json.dumps(stats, indent=2), "utf-8")
    with suppress(Exception), _secrets_unseen(engine):
        engine.screenshot().save(folder / "screenshot.png", compress_level=1)
    engine.faults.strict = strict
    for old in sorted(reports.glob(_STAMPED))[:-KEPT]:
        shutil.rmtree(old, ignore_errors=True)
    # A mistake that the user can mend ends in its one message, and no other.
    tell = log.debug if isinstance(error, CoirError) else log.info if survived else log.error
    tell("a crash report was written", folder=folder)


def _report(engine: EngineSystem, error: Exception, befell: str) -> str:
    release = "unknown"
    with suppress(PackageNotFoundError):
        release = version("coir")
    lines = [
        f"{engine.variables['app.title']} {befell} in frame {engine.clock.frame}, with seed {engine.seed}.",
        f"Coir {release}, Python {platform.python_version()}, {platform.platform()}",
        "",
        engine.logger.masked("".join(format_exception(error))),
        "The end of the log:",
        # A record may be older than the knowledge that it holds a secret.
        *(engine.logger.masked(str(record)) for record in list(engine.logger.ring)[-LOG_LINES:]),
    ]
    return "\n".join(lines) + "\n"


@contextmanager
def _secrets_unseen(engine: EngineSystem) -> Iterator[None]:
    """Through the store, so that a game which goes on cannot tell."""
    stage = engine._stage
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
        return {name: _masked(each, mask) for name, each in value.items()}
    if isinstance(value, list):
        return [_masked(each, mask) for each in value]
    return mask(value) if isinstance(value, str) else value
