"""The global functions of a script. Their signatures and docstrings are also its annotations."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from coir.core.lifetime import Finalizer, Handle
from coir.scene.actions import action, paths, switches, tweens
from coir.script.scope import Scope
from coir.script.signatures import Function

if TYPE_CHECKING:
    from coir.gui import IWindow

F = TypeVar("F", bound=Callable[..., Any])

FUNCTIONS: dict[str, Function] = {}
"""By the name that a script calls. Each takes the script's scope first."""

ACTIONS = {
    kind.__name__: Function(kind.__name__, kind)
    for kind in (
        *(action.Call, action.Delay, action.Parallel, action.Repeat, action.Sequence, action.Speed),
        *(paths.BezierBy, paths.BezierTo, paths.JumpBy, paths.JumpTo),
        *(switches.Blink, switches.Hide, switches.Show),
        *(tweens.FadeIn, tweens.FadeOut, tweens.FadeTo, tweens.MoveBy, tweens.MoveTo, tweens.Place),
        *(tweens.RotateBy, tweens.RotateTo, tweens.ScaleBy, tweens.ScaleTo),
        *(tweens.TintBy, tweens.TintTo, tweens.Tween),
    )
}

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\w+)(?::((?:[^{}\d]|\d\d?(?!\d))*))?\}")


def _named(name: str) -> Callable[[F], F]:
    def register(target: F) -> F:
        FUNCTIONS[name] = Function(name, target, skipped=1)
        return target

    return register


# Time


@_named("after")
def after(scope: Scope, seconds: float, callback: Callable[[], object], *, game_time: bool = False) -> Handle:
    """Calls `callback` once. Unless `game_time` is set, time runs on while the game is paused."""
    return scope.keep(scope.engine.after(seconds, callback, owner=scope.window, real_time=not game_time))


@_named("every")
def every(
    scope: Scope,
    seconds: float,
    callback: Callable[[], object],
    *,
    times: int | None = None,
    game_time: bool = False,
) -> Handle:
    """Calls `callback` once for each interval that passes."""
    timer = scope.engine.every(seconds, callback, times=times, owner=scope.window, real_time=not game_time)
    return scope.keep(timer)


@_named("now")
def now(scope: Scope) -> float:
    """Real seconds since the engine started. It stands still within a frame."""
    return scope.engine.clock.real_time


# Events


@_named("events.on")
def events_on(
    scope: Scope, event: str, callback: Callable[[Any], object], *, once: bool = False, priority: float = 0
) -> Handle:
    """Calls `callback(payload)` for each event of that name. A higher `priority` goes first."""
    listener = scope.engine.events.on(event, callback, once=once, priority=priority, owner=scope.window)
    return scope.keep(listener)


@_named("events.emit")
def events_emit(scope: Scope, event: str, payload: object = None) -> None:
    """Delivers an event now."""
    scope.engine.events.emit(event, payload)


@_named("events.post")
def events_post(scope: Scope, event: str, payload: object = None) -> None:
    """Delivers an event at the start of the next frame."""
    scope.engine.events.post(event, payload)


# Variables


@_named("variables.get")
def variables_get(scope: Scope, key: str, default: object = None) -> Any:
    """`variables[key]`. An unknown key is an error, unless there is a `default`."""
    variables = scope.engine.variables
    return variables[key] if default is None else variables.get(key, default)


@_named("variables.set")
def variables_set(scope: Scope, key: str, value: object) -> None:
    """`variables[key] = value`. A declared variable is checked, and saved."""
    scope.engine.variables[key] = value


@_named("variables.reset")
def variables_reset(scope: Scope, key: str) -> None:
    """Goes back to the value that the game shipped with."""
    scope.engine.variables.reset(key)


@_named("variables.watch")
def variables_watch(scope: Scope, key: str, callback: Callable[[Any], object]) -> Handle:
    """Calls `callback(value)` after each change of a key, or with a table for a group."""
    return scope.keep(scope.engine.variables.watch(key, callback, owner=scope.window))


# Windows


@_named("gui.open")
def gui_open(scope: Scope, name: str, args: dict[str, Any] | None = None) -> IWindow:
    """Opens a window, or returns it if it is open."""
    window: IWindow = scope.engine.gui.open(name, **args or {})
    return window


@_named("gui.push")
def gui_push(scope: Scope, name: str, args: dict[str, Any] | None = None) -> IWindow:
    """Opens a window on top of the stack."""
    window: IWindow = scope.engine.gui.push(name, **args or {})
    return window


@_named("gui.pop")
def gui_pop(scope: Scope, result: object = None) -> None:
    """Closes the top of the stack."""
    scope.engine.gui.pop(result)


@_named("gui.close")
def gui_close(scope: Scope, name: str, result: object = None) -> None:
    """Closes the window of that name."""
    scope.engine.gui.close(name, result)


@_named("gui.alert")
def gui_alert(scope: Scope, text: str, title: str = "") -> IWindow:
    """Shows a message with one button."""
    return scope.engine.gui.alert(text, title)


@_named("gui.confirm")
def gui_confirm(scope: Scope, text: str, title: str = "") -> IWindow:
    """Asks a question. `wait(gui.confirm(text))` gives the answer."""
    return scope.engine.gui.confirm(text, title)


@_named("gui.toast")
def gui_toast(scope: Scope, text: str) -> IWindow:
    """Shows a note that goes away by itself."""
    return scope.engine.gui.toast(text)


@_named("gui.loading")
def gui_loading(scope: Scope, text: str = "") -> IWindow:
    """Covers the screen until the returned window is closed, or this one is."""
    veil = scope.engine.gui.loading(text)
    # A script that fails while the veil is up must not lock the player out.
    guard = scope.keep(Finalizer(veil.close, scope.window))
    veil.when_closed(lambda _: guard.cancel(), owner=guard)
    return veil


# Translations


@_named("tr")
def tr(scope: Scope, text: str, fields: dict[str, Any] | None = None, context: str | None = None) -> str:
    """`text` in the player's language, with each `{name}` or `{name:,}` filled from `fields`."""
    return _filled(scope.engine.translations.gettext(text, context), fields or {})


@_named("trn")
def trn(
    scope: Scope,
    singular: str,
    plural: str,
    n: float,
    fields: dict[str, Any] | None = None,
    context: str | None = None,
) -> str:
    """The same, in the form that goes with `n`, which also fills `{n}`."""
    text = scope.engine.translations.ngettext(singular, plural, n, context)
    return _filled(text, {"n": int(n) if n % 1 == 0 else n} | (fields or {}))


@_named("language")
def language(scope: Scope) -> str:
    """The language in use. Set the variable `preferences.language` to change it."""
    return scope.engine.translations.language


@_named("languages")
def languages(scope: Scope) -> list[str]:
    """The languages that the game has."""
    return scope.engine.translations.languages


def _filled(text: str, fields: dict[str, Any]) -> str:
    """One pass, so a value is never read as a template. A translator's typo shows, and fails nothing."""

    def fill(match: re.Match[str]) -> str:
        if match[1] in fields:
            with suppress(TypeError, ValueError):
                return format(fields[match[1]], match[2] or "")
        return match[0] if match[1] else match[0][0]

    return _PLACEHOLDER.sub(fill, text)


# Logs


def _add_log_function(level: str) -> None:
    def write(scope: Scope, message: str, fields: dict[str, Any] | None = None) -> None:
        getattr(scope.log, level)(message, **{str(name): value for name, value in (fields or {}).items()})

    write.__doc__ = f"Logs at the level {level}. Whatever varies goes in `fields`."
    _named(f"log.{level}")(write)


for _level in ("trace", "debug", "info", "warning", "error"):
    _add_log_function(_level)
