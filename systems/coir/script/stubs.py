"""Annotations for the Lua language server, made from the same declarations that scripts run on."""

from collections.abc import Iterator, Mapping

from coir.core.lifetime import Handle
from coir.gui import IWindow, Widget
from coir.scene.actions.action import Action
from coir.script.api import ACTIONS, FUNCTIONS
from coir.script.bindings import TypeBinding, binding_of
from coir.script.services import WAIT
from coir.script.signatures import Function, Parameter
from coir.script.voices import Voice

_RESERVED = ("and", "do", "end", "function", "goto", "local", "nil", "repeat", "then", "until")
_TAKEN = ("Action", "Handle", "Variables", "Voice", "Widget", "Window")
_OPERATORS = """\
---@operator add(coir.Action): coir.Action
---@operator bor(coir.Action): coir.Action
---@operator mul(integer): coir.Action"""
_GLOBALS = """\
---The window that this script belongs to.
---@type coir.Window
window = nil

---The window's widgets, by id. Put `--[[@as coir.Button]]` after one to name its class.
---@type table<string, coir.Widget|table<string, any>>
ui = nil

---The engine's variables, by dotted key.
---@class coir.Variables
---@field [string] any
variables = {}

events = {}
gui = {}
log = {}
net = {}
sound = {}
lists = {}
saves = {}
tables = {}

---Runs `body(...)` now, until its first wait, and then returns. `coroutine.close` cancels it.
---@param body function
---@param ... any
---@return thread
function spawn(body, ...) end
"""


def annotations(widgets: Mapping[str, type[Widget]]) -> str:
    """The text of a LuaLS definition file, with a class for each widget tag."""
    base = binding_of(Widget)
    blocks = ["---@meta\n-- Written by `coir stubs`. Edits will be lost.\n", _GLOBALS]
    blocks.append(_function("wait", WAIT, skipped=1, result="any, string?"))
    blocks += [_function(name, function) for name, function in FUNCTIONS.items()]
    blocks += [_function(name, function, result="coir.Action") for name, function in ACTIONS.items()]
    blocks += _class("Action", binding_of(Action), extra=_OPERATORS)
    blocks += _class("Handle", binding_of(Handle))
    blocks += _class("Voice", binding_of(Voice))
    blocks += _class("Window", binding_of(IWindow))
    blocks += _class("Widget", base)
    for tag, kind in sorted(widgets.items()):
        name = f"{tag}Widget" if tag in _TAKEN else tag
        events = "|".join(f'"{event}"' for event in kind.events)
        listen = (
            f"fun(self: coir.{name}, event: {events}, callback: fun(widget: coir.{name}), options?: table)"
        )
        extra = f"---@field on {listen}: coir.Handle" if events else ""
        blocks += _class(name, binding_of(kind), base, extra)
    return "\n".join(blocks)


def _class(
    name: str, binding: TypeBinding, base: TypeBinding | None = None, extra: str = ""
) -> Iterator[str]:
    """The annotations of one class, without the members that it inherits from `base`."""
    lines = [f"---@class coir.{name}{': coir.Widget' if base else ''}", *extra.splitlines()]
    for key, field in binding.fields.items():
        if base is None or base.fields.get(key) != field:
            doc = " ".join(field.doc.split()) + ("" if field.writable else " Read only.")
            lines.append(f"---@field {key} {field.type} # {doc}")
    methods = {
        key: method for key, method in binding.methods.items() if base is None or key not in base.methods
    }
    # A block for each, since a Lua file can have only 200 locals.
    inside = "".join(f"\n{_function(f'class:{key}', method)}" for key, method in methods.items())
    yield "\n".join(["do", *lines, f"local class = {{}}\n{inside}end\n"] if methods else [*lines, ""])


def _function(name: str, function: Function, skipped: int = 0, result: str = "") -> str:
    parameters = [each._replace(name=_lua_name(each.name)) for each in function.parameters[skipped:]]
    if function.rest:
        parameters.append(function.rest._replace(name="..."))
    if options := function.options.values():
        table = ", ".join(f"{_marked(option)}: {option.type}" for option in options)
        parameters.append(Parameter("options", f"{{{table}}}", all(each.optional for each in options)))
    lines = [f"---{line}" for line in function.doc.splitlines()]
    lines += [f"---@param {_marked(each)} {each.type}" for each in parameters]
    if (result := result or function.result) != "nil":
        lines.append(f"---@return {result}")
    return "\n".join([*lines, f"function {name}({', '.join(each.name for each in parameters)}) end\n"])


def _marked(parameter: Parameter) -> str:
    return f"{parameter.name}?" if parameter.optional else parameter.name


def _lua_name(name: str) -> str:
    return f"{name}_" if name in _RESERVED else name
