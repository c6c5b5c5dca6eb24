"""A script's functions for timers, events, variables and logs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from coir.core.lifetime import Handle
from coir.script.scope import ScriptScope

# Time


def after(
    scope: ScriptScope, seconds: float, callback: Callable[[], object], *, game_time: bool = False
) -> Handle:
    """Calls `callback` once. Unless `game_time` is set, time runs on while the game is paused."""
    callback = scope.in_active_load(callback)
    return scope.keep(scope.engine.after(seconds, callback, owner=scope.window, real_time=not game_time))


def every(
    scope: ScriptScope,
    seconds: float,
    callback: Callable[[], object],
    *,
    times: int | None = None,
    game_time: bool = False,
) -> Handle:
    """Calls `callback` once for each interval that passes."""
    callback = scope.in_active_load(callback)
    timer = scope.engine.every(seconds, callback, times=times, owner=scope.window, real_time=not game_time)
    return scope.keep(timer)


def now(scope: ScriptScope) -> float:
    """Real seconds since the engine started. It stands still within a frame."""
    return scope.engine.clock.real_time


# Events


def events_on(
    scope: ScriptScope,
    event: str,
    callback: Callable[[Any], object],
    *,
    once: bool = False,
    priority: float = 0,
) -> Handle:
    """Calls `callback(payload)` for each event of that name. A higher `priority` goes first."""
    listener = scope.engine.events.on(event, callback, once=once, priority=priority, owner=scope.window)
    return scope.keep(listener)


def events_emit(scope: ScriptScope, event: str, payload: object = None) -> None:
    """Delivers an event now."""
    scope.engine.events.emit(event, payload)


def events_post(scope: ScriptScope, event: str, payload: object = None) -> None:
    """Delivers an event at the start of the next frame."""
    scope.engine.events.post(event, payload)


# Variables


def variables_get(scope: ScriptScope, key: str, default: object = None) -> Any:
    """`variables[key]`. An unknown key is an error, unless there is a `default`."""
    variables = scope.engine.variables
    return variables[key] if default is None else variables.get(key, default)


def variables_set(scope: ScriptScope, key: str, value: object) -> None:
    """`variables[key] = value`. A declared variable is checked, and saved."""
    scope.engine.variables[key] = value


def variables_reset(scope: ScriptScope, key: str) -> None:
    """Goes back to the value that the game shipped with."""
    scope.engine.variables.reset(key)


def variables_watch(scope: ScriptScope, key: str, callback: Callable[[Any], object]) -> Handle:
    """Calls `callback(value)` after each change of a key, or with a table for a group."""
    return scope.keep(scope.engine.variables.watch(key, callback, owner=scope.window))


# Logs


def _log_function(level: str) -> Callable[..., None]:
    def write(scope: ScriptScope, message: str, fields: dict[str, Any] | None = None) -> None:
        getattr(scope.log, level)(message, **{str(name): value for name, value in (fields or {}).items()})

    write.__doc__ = f"Logs at the level {level}. Whatever varies goes in `fields`."
    return write


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "after": after,
    "every": every,
    "now": now,
    "events.on": events_on,
    "events.emit": events_emit,
    "events.post": events_post,
    "variables.get": variables_get,
    "variables.set": variables_set,
    "variables.reset": variables_reset,
    "variables.watch": variables_watch,
    **{f"log.{level}": _log_function(level) for level in ("trace", "debug", "info", "warning", "error")},
}
