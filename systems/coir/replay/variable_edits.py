"""Variables that are changed through the debugger, whose own input never enters the inbox."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from coir.core.errors import CoirError
from coir.core.phases import EventPhase
from coir.replay.start import is_local, take_variables
from coir.variables.watches import VariableChanged

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem

BEFORE, AFTER = "debugger before", "debugger after"
"""The debugger runs last in a frame, and between frames while it has paused the game."""


def watch_variable_edits(engine: EngineSystem) -> dict[str, None]:
    """The keys that it changes from now on are added to the result."""
    keys: dict[str, None] = {}

    def notice(change: VariableChanged) -> None:
        if engine.debugger.overlay_is_running:
            keys[change.key] = None

    engine.events.on(VariableChanged, notice, phase=EventPhase.FIRST)
    return keys


def record_variable_edits(engine: EngineSystem, when: str, keys: dict[str, None]) -> None:
    if keys and (taken := take_variables(engine.variables, keys)):
        engine.inbox.ask(when, dict[str, Any], lambda: {key: value for key, (value, _) in taken.items()})
    keys.clear()


def repeat_variable_edits(engine: EngineSystem, when: str) -> None:
    for key, value in engine.inbox.ask(when, dict[str, Any], dict).items():
        with suppress(CoirError):  # A watcher of an earlier key may have set it already.
            if not is_local(key) and engine.variables.get(key) != value:
                engine.variables.override(key, value)
