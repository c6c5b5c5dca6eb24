"""The fields and methods that a script sees of each kind of Python object. It can reach nothing else."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from coir.core.declaration import Declaration
from coir.core.errors import BadValueError, UnknownNameError, UsageError, suggest
from coir.core.lifetime import Handle
from coir.core.observable import Model
from coir.core.properties import declarations, settable
from coir.gui import IWindow, Widget
from coir.scene.actions.action import Action
from coir.script import voices
from coir.script.scope import ScriptScope
from coir.script.signatures import Function, lua_type_of

_KIND_TYPES = {
    "bool": "boolean",
    "int": "integer",
    "float": "number",
    "string": "string",
    "vector": "number[]",
    "color": "string|number[]",
    "items": "any[]",
    "edges": "number|number[]",
    "length": "number|string|nil",
}


class BoundField(NamedTuple):
    type: str
    doc: str
    writable: bool = False


@dataclass(frozen=True, slots=True)
class TypeBinding:
    name: str
    fields: dict[str, BoundField] = field(default_factory=dict)
    methods: dict[str, Function] = field(default_factory=dict)
    """Each takes the script's scope and the object first."""

    def read(self, target: object, name: Any) -> object:
        if name not in self.fields:
            raise self._unknown(name)
        return getattr(target, name)

    def write(self, target: object, name: Any, value: object) -> None:
        if (declared := self.fields.get(name)) is None:
            raise self._unknown(name)
        if not declared.writable:
            raise UsageError(f"{self.name}.{name} cannot be set", "It is only for reading.")
        if declared.type == "string" and type(value) in (int, float):
            value = str(value)
        setattr(target, name, value)

    def _unknown(self, name: object) -> UnknownNameError:
        known = [*self.fields, *self.methods]
        remedy = suggest(str(name), known) or "Scripts can only pass it on. Give them a dict or a dataclass."
        return UnknownNameError(f"{self.name} has no property or method {name!r}", remedy)


class _WidgetBinding(TypeBinding):
    """Gives each value in a form that can be written back."""

    def read(self, target: object, name: Any) -> object:
        if name not in self.fields:
            raise self._unknown(name)
        value = getattr(target, "name" if name == "id" else name)
        if isinstance(value, tuple) and name != "item":
            return str(value) if self.fields[name].type == _KIND_TYPES["length"] else list(value)
        return value


class _ModelBinding(TypeBinding):
    """Any public name can be set, and one that is not set is nil."""

    def read(self, target: object, name: Any) -> object:
        value = getattr(target, self._public(name), None)
        return None if getattr(value, "__self__", None) is target else value

    def write(self, target: object, name: Any, value: object) -> None:
        setattr(target, self._public(name), value)

    def _public(self, name: object) -> str:
        if not isinstance(name, str) or name.startswith("_"):
            raise BadValueError(f"{name!r} cannot name a field", "Begin the name with a letter.")
        return name


def _methods(**targets: Callable[..., Any]) -> dict[str, Function]:
    return {name: Function(name, target, skipped=2) for name, target in targets.items()}


def _find(scope: ScriptScope, parent: IWindow | Widget, id: str) -> Widget:
    """The descendant widget that has that id."""
    found: Widget = parent[id]
    return found


def _close(scope: ScriptScope, window: IWindow, result: object = None) -> None:
    """Closes the window. Whoever waits for it gets `result`."""
    window.close(result)


def _listen(
    scope: ScriptScope, widget: Widget, event: str, callback: Callable[[Any], object], *, once: bool = False
) -> Handle:
    """Calls `callback(widget)` for each of this widget's events of that name."""
    return scope.keep(widget.on(event, callback, once=once, owner=scope.window))


def _run(scope: ScriptScope, widget: Widget, action: Action, *, game_time: bool = False) -> Handle:
    """Starts an action. Unless `game_time` is set, it goes on while the game is paused."""
    if not isinstance(action, Action):
        raise BadValueError(f"run was given {lua_type_of(action)}", "Give an action, such as FadeIn(0.3).")
    return scope.keep(widget.run(action, real_time=not game_time, owner=scope.window))


def _stop_actions(scope: ScriptScope, widget: Widget) -> None:
    """Stops the widget's actions where they are."""
    widget.stop_actions()


def _cancel(scope: ScriptScope, handle: Handle) -> None:
    """Ends it now. Doing so twice is harmless."""
    handle.cancel()


def _forever(scope: ScriptScope, action: Action) -> Action:
    """An action that repeats this one for ever."""
    return action.forever()


def _reversed(scope: ScriptScope, action: Action) -> Action:
    """The action that undoes this one."""
    return action.reversed()


_FIXED_BINDINGS: dict[type, TypeBinding] = {
    IWindow: TypeBinding(
        "Window",
        {
            "name": BoundField("string", "The name that it is opened by."),
            "args": BoundField("table", "A copy of the arguments that it was opened with."),
            "data": BoundField("table<string, any>", "Fields that the layout's bindings show."),
            "root": BoundField("coir.Widget", "The widget that holds all the others."),
            "is_open": BoundField("boolean", "False once it begins to close."),
            "result": BoundField("any", "What it was closed with."),
        },
        _methods(find=_find, close=_close),
    ),
    voices.Voice: TypeBinding(
        "Voice",
        {
            "name": BoundField("string", "The cue or file that was asked for."),
            "alive": BoundField("boolean", "False once it has ended."),
            "paused": BoundField("boolean", "Whether it waits, for whatever reason."),
            "time": BoundField("number", "Seconds into the file."),
            "volume": BoundField("number", "From 0 to 1, before its bus.", True),
            "pan": BoundField("number", "From -1 on the left to 1 on the right.", True),
        },
        _methods(
            stop=voices.stop, pause=voices.pause, resume=voices.resume, fade_to=voices.fade_to, cancel=_cancel
        ),
    ),
    Handle: TypeBinding(
        "Handle", {"alive": BoundField("boolean", "False once it has ended.")}, _methods(cancel=_cancel)
    ),
    Action: TypeBinding("Action", {}, _methods(forever=_forever, reversed=_reversed)),
    Model: _ModelBinding("Model"),
}


def _make_binding(kind: type) -> TypeBinding:
    if issubclass(kind, Widget):
        return _widget_binding(kind)
    return next(
        (binding for base, binding in _FIXED_BINDINGS.items() if issubclass(kind, base)),
        TypeBinding(kind.__name__),
    )


binding_of: Callable[[type], TypeBinding] = cache(_make_binding)
"""The binding of a class. One that is not exposed to scripts has no fields and no methods."""


def _widget_binding(kind: type[Widget]) -> TypeBinding:
    fields = {
        "id": BoundField("string", "Its id in the layout."),
        "item": BoundField("any", "The data of the list row that it is in, or nil."),
    }
    for name, declaration in declarations(kind).items():
        fields[name] = BoundField(_declared_type(declaration), declaration.doc, name in settable(kind))
    methods = _methods(find=_find, on=_listen, run=_run, stop_actions=_stop_actions)
    methods |= {name: _own_method(kind, name) for name in kind.methods}
    return _WidgetBinding(kind.__name__, fields, methods)


def _own_method(kind: type, name: str) -> Function:
    method = getattr(kind, name)
    function = Function(name, method, skipped=1)
    function.target = lambda scope, *arguments, **options: method(*arguments, **options)
    return function


def _declared_type(declaration: Declaration[Any]) -> str:
    if declaration.choices and declaration.kind.name == "string":
        return "|".join(f'"{choice}"' for choice in declaration.choices)
    return _KIND_TYPES.get(declaration.kind.name, "any")
