"""Everything that Lua can ask of Python, by name. Each takes the script's scope and a list of arguments."""

import operator
from collections.abc import Callable
from functools import partial
from inspect import isroutine
from typing import Any

from coir.core.errors import BadValueError, UsageError
from coir.scene.actions.action import Action
from coir.script.api import ACTIONS, FUNCTIONS
from coir.script.bindings import binding_of
from coir.script.errors import ScriptError
from coir.script.scope import ScriptScope
from coir.script.signatures import Function, lua_type_of
from coir.script.sources import module_file
from coir.script.values import LuaCallback
from coir.script.waiting import wait_for

Service = Callable[[ScriptScope, list[Any]], object]

IS_METHOD = object()
"""The result of `_read` for a name that is a method."""

WAIT = Function("wait", wait_for, skipped=1)
_OPERATORS = {"+": operator.add, "|": operator.or_, "*": operator.mul}


def _read(scope: ScriptScope, arguments: list[Any]) -> object:
    target, name = arguments
    binding = binding_of(type(target))
    return IS_METHOD if name in binding.methods else binding.read(target, name)


def _write(scope: ScriptScope, arguments: list[Any]) -> None:
    target, name, value = arguments
    binding_of(type(target)).write(target, name, value)


def _invoke(scope: ScriptScope, arguments: list[Any]) -> object:
    target, name, *rest = arguments
    binding = binding_of(type(target))
    if name not in binding.methods:
        raise UsageError(f"{binding.name} has no method {name!r}", f"Call it with a colon: thing:{name}().")
    return binding.methods[name].call((scope, target), rest)


def _apply(scope: ScriptScope, arguments: list[Any]) -> object:
    target, *rest = arguments
    if not (isroutine(target) or isinstance(target, partial | LuaCallback)):
        raise UsageError(f"{_show(scope, [target])} is not a function", "Leave out the brackets.")
    return target(*rest)


def _combine(scope: ScriptScope, arguments: list[Any]) -> object:
    sign, left, right = arguments
    if not isinstance(left, Action):
        raise BadValueError(
            f"{sign} cannot follow {lua_type_of(left)}", "Write a + b, a | b or a * 3 of actions."
        )
    return _OPERATORS[sign](left, right)


def _show(scope: ScriptScope, arguments: list[Any]) -> str:
    [target] = arguments
    binding = binding_of(type(target))
    name = target.name if "name" in binding.fields else ""
    return f"{binding.name} {name!r}" if name else binding.name


def _find(scope: ScriptScope, arguments: list[Any]) -> object:
    return scope.find(str(arguments[0]))


def _module(scope: ScriptScope, arguments: list[Any]) -> list[str]:
    [name] = arguments
    try:
        source = scope.read(module_file(name))
    except ScriptError as error:
        # The error points at the `require`, unless it has a line in the module's own file.
        raise (error if error.line else ScriptError(error.cause, error.remedy)) from None
    return [source.name, source.text]


def _with_scope(function: Function) -> Service:
    return lambda scope, arguments: function.call((scope,), arguments)


def _without_scope(function: Function) -> Service:
    return lambda scope, arguments: function.call((), arguments)


GLOBALS = " ".join([*FUNCTIONS, *ACTIONS]).encode()
SERVICES: dict[bytes, Service] = {
    b"read": _read,
    b"write": _write,
    b"invoke": _invoke,
    b"apply": _apply,
    b"combine": _combine,
    b"show": _show,
    b"find": _find,
    b"module": _module,
    b"wait_for": _with_scope(WAIT),
    **{name.encode(): _with_scope(function) for name, function in FUNCTIONS.items()},
    **{name.encode(): _without_scope(function) for name, function in ACTIONS.items()},
}
