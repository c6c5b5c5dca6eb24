"""The global functions of a script. Their signatures and docstrings are also its annotations."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from typing import TYPE_CHECKING, Any, TypeVar

from coir.core.errors import BadValueError, SaveError
from coir.core.kinds import Vector
from coir.core.lifetime import Finalizer, Handle, tie
from coir.core.observable import Model, ObservableList
from coir.scene.actions import action, paths, switches, tweens
from coir.script.bindings import face_of
from coir.script.network import NET_FUNCTIONS
from coir.script.scope import ScriptScope
from coir.script.signatures import Function, lua_type_of
from coir.script.voices import Voice
from coir.text.direction import isolated_in

if TYPE_CHECKING:
    from coir.db.tables.table import Table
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
def after(
    scope: ScriptScope, seconds: float, callback: Callable[[], object], *, game_time: bool = False
) -> Handle:
    """Calls `callback` once. Unless `game_time` is set, time runs on while the game is paused."""
    callback = scope.continuing(callback)
    return scope.keep(scope.engine.after(seconds, callback, owner=scope.window, real_time=not game_time))


@_named("every")
def every(
    scope: ScriptScope,
    seconds: float,
    callback: Callable[[], object],
    *,
    times: int | None = None,
    game_time: bool = False,
) -> Handle:
    """Calls `callback` once for each interval that passes."""
    callback = scope.continuing(callback)
    timer = scope.engine.every(seconds, callback, times=times, owner=scope.window, real_time=not game_time)
    return scope.keep(timer)


@_named("now")
def now(scope: ScriptScope) -> float:
    """Real seconds since the engine started. It stands still within a frame."""
    return scope.engine.clock.real_time


# Events


@_named("events.on")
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


@_named("events.emit")
def events_emit(scope: ScriptScope, event: str, payload: object = None) -> None:
    """Delivers an event now."""
    scope.engine.events.emit(event, payload)


@_named("events.post")
def events_post(scope: ScriptScope, event: str, payload: object = None) -> None:
    """Delivers an event at the start of the next frame."""
    scope.engine.events.post(event, payload)


# Variables


@_named("variables.get")
def variables_get(scope: ScriptScope, key: str, default: object = None) -> Any:
    """`variables[key]`. An unknown key is an error, unless there is a `default`."""
    variables = scope.engine.variables
    return variables[key] if default is None else variables.get(key, default)


@_named("variables.set")
def variables_set(scope: ScriptScope, key: str, value: object) -> None:
    """`variables[key] = value`. A declared variable is checked, and saved."""
    scope.engine.variables[key] = value


@_named("variables.reset")
def variables_reset(scope: ScriptScope, key: str) -> None:
    """Goes back to the value that the game shipped with."""
    scope.engine.variables.reset(key)


@_named("variables.watch")
def variables_watch(scope: ScriptScope, key: str, callback: Callable[[Any], object]) -> Handle:
    """Calls `callback(value)` after each change of a key, or with a table for a group."""
    return scope.keep(scope.engine.variables.watch(key, callback, owner=scope.window))


# Windows


@_named("gui.open")
def gui_open(scope: ScriptScope, name: str, args: dict[str, Any] | None = None) -> IWindow:
    """Opens a window, or returns it if it is open."""
    window: IWindow = scope.engine.gui.open(name, **args or {})
    return window


@_named("gui.push")
def gui_push(scope: ScriptScope, name: str, args: dict[str, Any] | None = None) -> IWindow:
    """Opens a window on top of the stack."""
    window: IWindow = scope.engine.gui.push(name, **args or {})
    return window


@_named("gui.pop")
def gui_pop(scope: ScriptScope, result: object = None) -> None:
    """Closes the top of the stack."""
    scope.engine.gui.pop(result)


@_named("gui.close")
def gui_close(scope: ScriptScope, name: str, result: object = None) -> None:
    """Closes the window of that name."""
    scope.engine.gui.close(name, result)


@_named("gui.alert")
def gui_alert(scope: ScriptScope, text: str, title: str = "") -> IWindow:
    """Shows a message with one button."""
    return scope.engine.gui.alert(text, title)


@_named("gui.confirm")
def gui_confirm(scope: ScriptScope, text: str, title: str = "") -> IWindow:
    """Asks a question. `wait(gui.confirm(text))` gives the answer."""
    return scope.engine.gui.confirm(text, title)


@_named("gui.toast")
def gui_toast(scope: ScriptScope, text: str) -> IWindow:
    """Shows a note that goes away by itself."""
    return scope.engine.gui.toast(text)


@_named("gui.loading")
def gui_loading(scope: ScriptScope, text: str = "") -> IWindow:
    """Covers the screen until the returned window is closed, or this one is."""
    veil = scope.engine.gui.loading(text)
    # A script that fails while the veil is up must not lock the player out.
    guard = scope.keep(Finalizer(veil.close, scope.window))
    veil.when_closed(lambda _: guard.cancel(), owner=guard)
    return veil


# Bound lists


@_named("lists.append")
def lists_append(
    scope: ScriptScope, data: Model, name: str, item: object, *, keep: int | None = None
) -> None:
    """Adds to the list `data[name]` without copying it. With `keep`, only that many of the newest stay."""
    if not isinstance(data, Model):
        raise BadValueError(f"lists.append was given {lua_type_of(data)}", "Give window.data, or a Model.")
    if keep is not None and keep < 1:
        raise BadValueError(f"keep cannot be {keep}", "Give 1 or more.")
    face = face_of(Model)
    items = face.read(data, name)
    if not isinstance(items, ObservableList | list | tuple | None):
        raise BadValueError(f"{name} is not a list", "Name a list, or a field that is not set.")
    if not isinstance(items, ObservableList):
        face.write(data, name, items := ObservableList(items or ()))
    items.append(item)
    if keep is not None and len(items) > keep:
        del items[:-keep]


# Tables


@_named("tables.rows")
def tables_rows(scope: ScriptScope, name: str, where: dict[str, Any] | None = None) -> list[Any]:
    """A copy of a table's rows, or of those that have all the values in `where`."""
    table = scope.engine.tables[name]
    return table.where(
        **{str(column): _member(table, column, value) for column, value in (where or {}).items()}
    )


@_named("tables.get")
def tables_get(scope: ScriptScope, name: str, key: object) -> Any:
    """A copy of the row with that key, or nil. A key of several columns is given as a list."""
    table = scope.engine.tables[name]
    given = key if isinstance(key, list) else [key]
    if len(given) != len(table.key):
        return table.get(key) if isinstance(key, int) else None
    parts = tuple(_member(table, column, part) for column, part in zip(table.key, given, strict=True))
    return table.get(parts if len(parts) > 1 else parts[0])


@_named("tables.count")
def tables_count(scope: ScriptScope, name: str) -> int:
    """How many rows a table has."""
    return len(scope.engine.tables[name])


@_named("tables.data")
def tables_data(scope: ScriptScope, name: str) -> Any:
    """Everything in a plist or JSON file, nested as it is written."""
    return scope.engine.tables.data(name)


def _member(table: Table[Any], column: str, value: object) -> object:
    """A script knows an enum's member by its name."""
    if isinstance(value, list | dict):
        raise BadValueError(f"{column} cannot be compared with a table", "Give one value.")
    if table.kind and isinstance(value, str):
        sample = next((each for each in table.index(column) if each is not None), None)
        return type(sample).__members__.get(value, value) if isinstance(sample, Enum) else value
    return value


# Saves


@_named("saves.save")
def saves_save(scope: ScriptScope, slot: str, data: object, *, summary: object = None) -> bool:
    """Returns true once `data` is on the disk, or else false, and logs why."""
    return _succeeds(scope, lambda: scope.engine.saves.save(slot, data, summary=summary))


@_named("saves.load")
def saves_load(scope: ScriptScope, slot: str, default: object = None) -> Any:
    """The slot's data, or `default` if it is empty. A save from a newer game is an error."""
    return scope.engine.saves.load(slot, default=default)


@_named("saves.exists")
def saves_exists(scope: ScriptScope, slot: str) -> bool:
    """Whether the slot holds a save."""
    return slot in scope.engine.saves


@_named("saves.slots")
def saves_slots(scope: ScriptScope) -> list[Any]:
    """Each save's `name`, `saved_at`, `version`, `summary` and `is_newer`, newest first."""
    return scope.engine.saves.slots()


@_named("saves.delete")
def saves_delete(scope: ScriptScope, slot: str, *, even_if_newer: bool = False) -> bool:
    """Returns true once the slot is empty, or else false, and logs why."""
    return _succeeds(scope, lambda: scope.engine.saves.delete(slot, even_if_newer=even_if_newer))


def _succeeds(scope: ScriptScope, change: Callable[[], None]) -> bool:
    """A full disk is no fault of the script's, so it goes on and can tell the player."""
    try:
        change()
    except SaveError as error:
        scope.log.error("a save was refused", file=error.path, reason=error.cause)
        return False
    return True


# Sound


@_named("sound.play")
def sound_play(
    scope: ScriptScope,
    name: str,
    *,
    bus: str | None = None,
    volume: float | None = None,
    pan: float | None = None,
    loop: bool | None = None,
    fade: float | None = None,
    pitch: float | None = None,
    pitch_variation: float | None = None,
    priority: int | None = None,
    limit: int | None = None,
    at: Vector | None = None,
) -> Voice:
    """Plays a cue or a file. A loop ends with the window; any other sound plays to its end."""
    options = _given(bus=bus, volume=volume, pan=pan, loop=loop, fade=fade, priority=priority, limit=limit)
    options |= _given(pitch=pitch, pitch_variation=pitch_variation)
    voice = scope.engine.sound.play(name, at=at, **options)
    if voice.loop and voice is not scope.engine.sound.music:
        tie(scope.keep(voice), scope.window)
    return voice


@_named("sound.play_music")
def sound_play_music(
    scope: ScriptScope,
    name: str,
    *,
    volume: float | None = None,
    loop: bool | None = None,
    fade: float | None = None,
) -> Voice:
    """Streams a cue or a file in place of the music before it. It outlasts the window."""
    return scope.engine.sound.play_music(name, **_given(volume=volume, loop=loop, fade=fade))


@_named("sound.stop_music")
def sound_stop_music(scope: ScriptScope, fade: float = 0) -> None:
    """Ends the music, after it has died away for `fade` seconds."""
    scope.engine.sound.stop_music(fade)


@_named("sound.stop_all")
def sound_stop_all(scope: ScriptScope, name: str | None = None, fade: float = 0) -> None:
    """Stops every sound, or those that were played by that name."""
    scope.engine.sound.stop_all(name, fade)


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


# Network

for _function in NET_FUNCTIONS:
    _named(f"net.{_function.__name__}")(_function)


# Translations


@_named("tr")
def tr(
    scope: ScriptScope, text: str, fields: dict[str, Any] | None = None, context: str | None = None
) -> str:
    """`text` in the player's language, with each `{name}` or `{name:,}` filled from `fields`."""
    return _filled(scope.engine.translations.gettext(text, context), fields or {})


@_named("trn")
def trn(
    scope: ScriptScope,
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
def language(scope: ScriptScope) -> str:
    """The language in use. Set the variable `preferences.language` to change it."""
    return scope.engine.translations.language


@_named("languages")
def languages(scope: ScriptScope) -> list[str]:
    """The languages that the game has."""
    return scope.engine.translations.languages


def _filled(text: str, fields: dict[str, Any]) -> str:
    """One pass, so a value is never read as a template. A translator's typo shows, and fails nothing."""

    def fill(match: re.Match[str]) -> str:
        if match[1] in fields:
            with suppress(TypeError, ValueError):
                return isolated_in(text, format(fields[match[1]], match[2] or ""))
        return match[0] if match[1] else match[0][0]

    return _PLACEHOLDER.sub(fill, text)


# Logs


def _add_log_function(level: str) -> None:
    def write(scope: ScriptScope, message: str, fields: dict[str, Any] | None = None) -> None:
        getattr(scope.log, level)(message, **{str(name): value for name, value in (fields or {}).items()})

    write.__doc__ = f"Logs at the level {level}. Whatever varies goes in `fields`."
    _named(f"log.{level}")(write)


for _level in ("trace", "debug", "info", "warning", "error"):
    _add_log_function(_level)
